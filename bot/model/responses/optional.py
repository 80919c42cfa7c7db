"""The parts of a request that it can do without, for servers that refuse them."""

import re
from collections.abc import Collection

from bot.agent.ports import ModelError
from store.engine.tables import Json

PARAMETERS = ("include", "prompt_cache_key", "safety_identifier", "reasoning", "stream", "store")
STRICT_SCHEMAS = "strict schemas"
STRICT = "strict"  # The key itself, for a server that does not know it.

_LINKS = ("conversation", "previous_response_id")
_UNKNOWN = re.compile(
    r"unsupported|not (?:\w+ )?(?:support|allow|permit|implement)|n't support|unknown|unrecogni[sz]ed|unexpected|extra",
    re.IGNORECASE,
)
_OF_A_VALUE = re.compile(r"\b(?:value|true|false)\b", re.IGNORECASE)
_OF_STRICTNESS = re.compile(r"strict\b|union type|compiled grammar|invalid schema for", re.IGNORECASE)


def without(parts: Collection[str], body: Json) -> Json:
    kept = {name: value for name, value in body.items() if name not in parts}
    if STRICT in parts:
        kept["tools"] = [{key: value for key, value in tool.items() if key != STRICT} for tool in body["tools"]]
    elif STRICT_SCHEMAS in parts:
        kept["tools"] = [tool | {STRICT: False} for tool in body["tools"]]
    return kept


def refused(error: ModelError, body: Json) -> set[str]:
    """The optional parts of a request that its rejection names."""
    if error.trouble != "rejected":
        return set()
    parts = {name for name in PARAMETERS if name in body and _names(error, name)}
    words = f"{error.parameter} {error.servers_words}"
    if not _is_unknown(error) or _OF_A_VALUE.search(words):
        parts.discard("store")  # A server that knows it would keep the conversation, were it left out.
    if _OF_STRICTNESS.search(words) and any(tool.get(STRICT) for tool in body["tools"]):
        parts.add(STRICT_SCHEMAS)
    elif _names(error, STRICT) and any(STRICT in tool for tool in body["tools"]):
        parts.add(STRICT)
    return parts


def refuses_state(error: ModelError) -> bool:
    """Whether the server keeps no state at all. One that has only lost or locked this thread's names it too."""
    if error.trouble != "rejected":
        return False
    return _names(error, "store") or (_is_unknown(error) and any(_names(error, name) for name in _LINKS))


def _is_unknown(error: ModelError) -> bool:
    return bool(_UNKNOWN.search(f"{error.detail} {error.servers_words}"))


def _names(error: ModelError, name: str) -> bool:
    """Few servers fill in `param`. In a message, a name that is also a plain word must be quoted or called unknown."""
    if error.parameter:
        return name in re.findall(r"\w+", error.parameter)
    words = error.servers_words
    if not re.search(rf"\b{name}(?:ing)?\b(?!\W* items?\b)", words, re.IGNORECASE):
        return False
    return "_" in name or bool(_UNKNOWN.search(words) or re.search(rf"[`'\"]{name}\b|\b{name}\s*[:=]", words))
