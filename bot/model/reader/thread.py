"""What a thread has been about, read from its stored transcript and from nowhere else."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bot.agent import items
from store.chat.conversations import Entry
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.errands import ErrandNeeded
from tools.kit.finding import Shown
from tools.kit.registry import Registry, Tool
from tools.kit.results import Refusal, Result

# On a question of ours: the call that it is about, so that the next message can complete it. None ends the wait.
AWAITS = "awaits"
CONSENT = "consent"  # Among what is awaited: a yes to going ahead.


@dataclass(frozen=True)
class Call:
    tool: Tool | None  # None for what is no call but is a subject: a reminder, photos, an abandoned request.
    arguments: Json
    result: Json = field(default_factory=dict)
    call_id: str | None = None
    missing: Sequence[str] = ()  # Then it was not made: we asked for these.

    @property
    def is_open(self) -> bool:
        """Whether its card waits for a decision."""
        is_write = bool(self.tool and self.tool.is_a_write and self.call_id)
        return is_write and self.result.get("status") == items.AWAITING["status"]

    @property
    def is_dismissed(self) -> bool:
        return self.result.get("status") in ("rejected", "expired", "withdrawn")

    @property
    def is_a_refused_change(self) -> bool:
        return bool(self.tool and self.tool.is_a_write) and "error" in self.result

    @property
    def is_undone(self) -> bool:
        return bool(self.missing) or "error" in self.result or self.is_dismissed


class Thread:
    def __init__(self, transcript: Sequence[Entry], registry: Registry) -> None:
        self._tools = {tool.name: tool for tool in registry}
        self._calls: dict[object, Call] = {}
        for entry in transcript:
            self._read(entry)
        self.calls = list(reversed(self._calls.values()))  # The latest first.

    @property
    def latest(self) -> Call | None:
        return self.calls[0] if self.calls else None

    def to_follow(self, tool: Tool) -> Call | None:
        """The call of a tool that a message could change: a read, an open card, or one just refused or asked about."""
        call = next((each for each in self.calls if each.tool is tool), None)
        if not call or call.is_open or (call is self.latest and call.is_undone):
            return call
        return None if tool.is_a_write or call.missing else call

    def shown(self, ctx: ToolContext) -> list[Shown]:
        return [
            Shown(
                each.arguments,
                each.result,
                partial(_again, ctx, each),
                each.is_dismissed,
                each.tool.name if each.tool else None,
            )
            for each in self.calls
        ]

    def _read(self, entry: Entry) -> None:
        item, calls = entry.item, self._calls
        news = items.data_in(item)
        if item.get("type") == items.CALL and item["name"] in self._tools:
            calls[item["call_id"]] = Call(self._tools[item["name"]], items.arguments_of(item), {}, item["call_id"])
        elif item.get("type") == items.OUTPUT and item["call_id"] in calls:
            calls[item["call_id"]] = replace(calls[item["call_id"]], result=json.loads(item["output"]))
            self._note_withdrawals(item["call_id"])
        elif news.get("call_id") in calls:  # A card was decided after the talk had moved on.
            calls[news["call_id"]] = replace(calls.pop(news["call_id"]), result=news["result"])
        elif news.get("files"):  # Photos, which the message after them may say are of a listing.
            calls[entry.position] = Call(None, {"files": news["files"]})
        elif news.get("viewing_id"):
            calls[entry.position] = Call(None, {"viewing": news["viewing_id"]})
        elif (asked := item.get(AWAITS)) and asked["tool"] in self._tools:
            tool, about = self._tools[asked["tool"]], asked.get("about", {})
            calls[entry.position] = Call(tool, asked["arguments"], about, asked["replaces"], asked["missing"])
        elif AWAITS in item:
            self._abandon()

    def _abandon(self) -> None:
        """What was asked about or refused can no longer be completed, though "her" still means its client."""
        for at, call in list(self._calls.items()):
            if call.missing and call.call_id:  # It was to correct a card, which is the subject again.
                del self._calls[at]
            elif call.missing or call.is_a_refused_change:
                self._calls[at] = Call(None, call.arguments, call.result | {"status": "withdrawn"})

    def _note_withdrawals(self, call_id: str) -> None:
        """A call that withdrew cards is no subject itself. Their calls are, as if they had been rejected."""
        if "withdrawn" in (call := self._calls[call_id]).result and call.tool and not call.tool.is_a_write:
            del self._calls[call_id]
            for card in (each["call_id"] for each in call.result["withdrawn"] if each["call_id"] in self._calls):
                self._calls[card] = replace(self._calls[card], result={"status": "withdrawn"})


def _again(ctx: ToolContext, call: Call, changes: Json) -> Json:
    if not call.tool or call.tool.is_a_write:
        return {}
    try:
        result = call.tool.run(ctx, call.arguments | changes)
    except (Refusal, ErrandNeeded):
        return {}
    return result.as_json() if isinstance(result, Result) else {}
