"""From a pressed button back to the action that it stands for, and to the post that it was drawn for."""

import json
import re
from typing import Any

from store.chat.post_tokens import Origin
from store.engine.tables import Json
from tools.kit.views import Action

ACTS = "^act:"
LINKS = "^open:"
THUMBS = "^feedback(@|$)"
# A card's own buttons are not among these, as they carry its token.
_TO_STAMP = re.compile(r"act:\d+|feedback")


def stamped(blocks: list[Json], stamp: str) -> list[Json]:
    """The blocks, with a stamp in the id of each button that names rows. `store.chat.post_tokens` says why."""

    def with_the_stamp(node: Any) -> Any:
        if isinstance(node, list):
            return [with_the_stamp(each) for each in node]
        if not isinstance(node, dict):
            return node
        if _TO_STAMP.fullmatch(node.get("action_id", "")):
            return node | {"action_id": f"{node['action_id']}@{stamp}"}
        return {name: with_the_stamp(value) for name, value in node.items()}

    return [with_the_stamp(block) for block in blocks]


def origin_of(press: Json) -> Origin:
    stamp = press["actions"][0]["action_id"].partition("@")[2]
    edited = (press.get("message") or {}).get("edited") or {}
    ts = edited.get("ts") or (press.get("container") or {}).get("message_ts")
    return Origin(stamp or None, float(ts) if ts else None)


def action_of(button: Json) -> Action:
    return Action(**json.loads(button["value"]))
