"""Every way in which a call can go wrong, as one of the loop's few kinds of trouble."""

import re
from typing import Any

import openai

from bot.agent import items
from bot.agent.ports import ModelError, Trouble, Usage
from store.engine.tables import Json

_NO_CREDIT = re.compile("insufficient_quota|credit_balance_exhausted|billing_not_active|spend_limit_exceeded")
_TOO_LONG = re.compile("context_length_exceeded|exceed_context_size|context (length|window|size)", re.IGNORECASE)
_WAIT = re.compile(r"(?:try again in|retry after) (?:(\d+)m(?!s))?(?:(\d+(?:\.\d+)?) ?(ms|s))?", re.IGNORECASE)
_NO_SUCH_PATH = re.compile(
    r"^(?:404 )?(?:(?:file|page|resource|route) )?(?:not found)?\W*$"
    r"|/responses\b|(?:unknown|invalid) (?:\w+ )?(?:url|path)",
    re.IGNORECASE,
)
_BY_STATUS: dict[int, Trouble] = {
    401: "wrong_key",
    403: "wrong_key",
    408: "timeout",
    409: "busy",
    413: "too_long",
    429: "busy",
}


def from_exception(error: openai.OpenAIError) -> ModelError:
    if isinstance(error, openai.APIConnectionError):
        return ModelError("timeout" if isinstance(error, openai.APITimeoutError) else "down")
    if not isinstance(error, openai.APIStatusError):
        return from_body(getattr(error, "body", None), "failed")
    status, wait = error.status_code, error.response.headers.get("retry-after", "")
    found = from_body(error.body, "down" if status >= 500 else _BY_STATUS.get(status, "rejected"))
    found.detail = f"{status} {found.detail}".strip()
    if re.fullmatch(r"\d+(\.\d+)?", wait):
        found.wait = float(wait)
    return found


def lacks_the_route(error: openai.OpenAIError) -> bool:
    """Whether it is the address that the server does not know, and not a model, an item or a conversation."""
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (404, 405, 501):
        return False
    if error.status_code != 404:
        return True
    words = from_body(error.body, "rejected").servers_words
    return words.lstrip().startswith("<") or bool(_NO_SUCH_PATH.search(words))


def from_body(body: Any, otherwise: Trouble) -> ModelError:
    """The detail is for the log, so it holds the error's codes and never its message, which may quote the request."""
    error = body if isinstance(body, dict) else {"message": body}
    if isinstance(error.get("error"), dict):
        error = error["error"]
    message = str(error.get("message") or error.get("detail") or "")
    codes = " ".join(str(error[name])[:60] for name in ("type", "code", "param") if error.get(name))
    trouble = otherwise
    if _NO_CREDIT.search(codes):
        trouble = "no_credit"
    elif "model_not_found" in codes:
        trouble = "no_model"
    elif _TOO_LONG.search(f"{codes} {message}"):
        trouble = "too_long"
    elif "rate_limit_exceeded" in codes:  # It may come inside a stream, with no status and no Retry-After.
        trouble = "busy"
    found = ModelError(trouble, codes, wait=_wait_in(message))
    found.servers_words, found.parameter = message[:500], str(error.get("param") or "")
    return found


def _wait_in(message: str) -> float:
    """As in "Please try again in 1m2.5s"."""
    if not (said := _WAIT.search(message)):
        return 0
    minutes, amount, unit = said.groups("0")
    return 60 * int(minutes) + float(amount) / (1000 if unit == "ms" else 1)


def usable_output(response: Json) -> list[Json]:
    """A failure, a cut-off answer and a refusal all arrive with status 200."""
    output = response.get("output") or []
    if response.get("status") == "incomplete":
        reason = str((response.get("incomplete_details") or {}).get("reason"))
        raise ModelError("refused" if reason == "content_filter" else "incomplete", reason)
    if response.get("status") not in ("completed", None):
        raise from_body(response.get("error"), "failed")
    parts = (part for item in output if isinstance(item.get("content"), list) for part in item["content"])
    if any(part.get("type") == "refusal" for part in parts):
        raise ModelError("refused")
    calls = [item for item in output if item.get("type") == items.CALL]
    if not all(isinstance(call.get(name), str) for call in calls for name in ("call_id", "name", "arguments")):
        raise ModelError("failed", "malformed call")
    if len({call["call_id"] for call in calls}) < len(calls):
        raise ModelError("failed", "two calls with one id")
    if not calls and not items.spoken(output):
        raise ModelError("failed", "empty answer")
    return output


def usage_of(response: Json) -> Usage:
    usage = response.get("usage") or {}
    cached = (usage.get("input_tokens_details") or {}).get("cached_tokens")
    return Usage(usage.get("input_tokens") or 0, cached or 0, usage.get("output_tokens") or 0)
