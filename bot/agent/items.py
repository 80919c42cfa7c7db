"""The transcript's items, which are the Responses API's own."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from secrets import token_hex
from typing import NamedTuple

from store.chat.conversations import Entry
from store.engine.database import to_json
from store.engine.tables import Json

CALL, OUTPUT = "function_call", "function_call_output"
# On a call that corrects an open card: the call that the card was for.
REPLACES = "replaces"
AWAITING = {"status": "awaiting approval", "note": "Not done. Its card is still open; the outcome will come as data."}

_DATA = "[data] "
_CHECK = _DATA + '{"check":'
_WRITTEN = re.compile(r"wrote on \w+ (\S+) at (\S+) \S+:$")


class Step(NamedTuple):
    call: Json
    result: Json | None  # None while it waits for approval.


def said(text: str) -> Json:
    return {"type": "message", "role": "user", "content": text}


def data(content: Json) -> Json:
    """News for the model that no person typed. It never takes a role that could instruct."""
    return said(_DATA + to_json(content))


def check(reason: str, unsourced: list[str]) -> Json:
    """It sends an answer back to the model, within the same turn."""
    return data({"check": reason, "parts": unsourced})


def is_a_check(item: Json) -> bool:
    return item.get("role") == "user" and item["content"].startswith(_CHECK)


def data_in(item: Json) -> Json:
    is_data = begins_turn(item) and item["content"].startswith(_DATA)
    return dict(json.loads(item["content"].removeprefix(_DATA))) if is_data else {}


def result_in(item: Json) -> Json:
    """What a tool gave, at once or as later news."""
    return dict(json.loads(item["output"])) if item.get("type") == OUTPUT else data_in(item)


def typed_in(item: Json) -> str | None:
    """What a person wrote, without the line that says who and when. None for any other item."""
    if not begins_turn(item) or item["content"].startswith(_DATA):
        return None
    return str(item["content"].partition("]\n")[2])


def written_at(item: Json) -> datetime | None:
    """By the writer's own clock."""
    found = typed_in(item) is not None and _WRITTEN.search(item["content"].partition("]\n")[0])
    return datetime.fromisoformat(f"{found[1]}T{found[2]}") if found else None


def answer(text: str) -> Json:
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def call(name: str, arguments: Json) -> Json:
    return {"type": CALL, "call_id": f"call_{token_hex(12)}", "name": name, "arguments": to_json(arguments)}


def output(call_id: str, result: Json) -> Json:
    return {"type": OUTPUT, "call_id": call_id, "output": to_json(result)}


def begins_turn(item: Json) -> bool:
    """Every call is given an output before one of these, so a transcript may be cut here."""
    return item.get("role") == "user" and not is_a_check(item)


def spoken(items: Iterable[Json]) -> str:
    """What the model said to the user, without its commentary on its own work."""
    messages = (item for item in items if item.get("role") == "assistant" and item.get("phase") != "commentary")
    return "\n\n".join(filter(None, map(text_of, messages))).strip()


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text") or "" for part in content)


def unanswered(entries: Sequence[Entry]) -> list[Entry]:
    answered, calls = [], []
    for entry in reversed(entries):
        kind = entry.item.get("type")
        if begins_turn(entry.item):
            break
        if kind == OUTPUT:
            answered.append(entry.item["call_id"])
        elif kind == CALL and entry.item["call_id"] in answered:
            answered.remove(entry.item["call_id"])
        elif kind == CALL:
            calls.append(entry)
    return calls[::-1]


def steps(entries: Sequence[Entry]) -> list[Step]:
    found: list[Step] = []
    unanswered_at: dict[str, list[int]] = defaultdict(list)  # A server may give two calls one id.
    for entry in entries:
        item = entry.item
        if item.get("type") == CALL:
            unanswered_at[item["call_id"]].append(len(found))
            found.append(Step(item, None))
        elif item.get("type") == OUTPUT and unanswered_at[item["call_id"]]:
            at = unanswered_at[item["call_id"]].pop(0)
            found[at] = Step(found[at].call, json.loads(item["output"]))
    return found


def arguments_of(call: Json) -> Json:
    """Those that were given, or nothing if they are not an object."""
    try:
        given = json.loads(to_json(json.loads(call["arguments"])))  # An escape in it may be half of a character.
    except (ValueError, RecursionError):
        return {}
    return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else {}


def plain(item: Json) -> Json | None:
    """Without reasoning and without ids: what any server accepts from any other."""
    if item.get("role") == "assistant":
        phase = {"phase": item["phase"]} if item.get("phase") else {}
        return {"type": "message", "role": "assistant", "content": text_of(item), **phase}
    if item.get("type") == CALL:
        return {name: item[name] for name in ("type", "call_id", "name", "arguments")}
    return item if item.get("type") == OUTPUT or item.get("role") == "user" else None
