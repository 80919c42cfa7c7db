"""Keeping a request within its budget.

A trim frees much more than it must, so that many requests after it share one prefix, and the provider's cache holds.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.agent import items
from store.chat.approvals import Approval
from store.chat.conversations import Entry
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.views import filled

# English and JSON come to about four; Arabic, at two bytes a letter, to about the same.
BYTES_PER_TOKEN = 3
AFTER_TRIM = 0.6
RECAP = -1  # The position of the recap, which is no item of the transcript.

_SHRUNK = to_json({"left_out": "An old result. Call the tool again if it is needed."})
_WORTH_SHRINKING = 250


class Window(NamedTuple):
    start: int = 0
    shrunk_until: int = 0
    recap: Json = {}

    @classmethod
    def starting_at(cls, position: int) -> "Window":
        return cls(position, position, {"left_out": "The earlier messages."})

    def view(self, entries: Sequence[Entry], reader_id: int | None = None) -> list[Entry]:
        """What the model is shown."""
        shown = [self._shrunk(entry) for entry in entries if entry.position >= self.start]
        if self.recap:
            cards = [card for card in self.recap.get("open_cards", ()) if card.get("of") == reader_id]
            recap = filled(self.recap | {"open_cards": cards})
            shrunk = [each for each in shown if each.position <= self.shrunk_until]
            starts = [at for at, each in enumerate(shrunk) if items.begins_turn(each.item)]
            shown.insert(starts[-1] if starts else 0, Entry.of(RECAP, 0, items.data({"earlier": recap})))
        return shown

    def trimmed(self, entries: Sequence[Entry], room: int, pending: Sequence[Approval]) -> "Window":
        """Old results shrink first, then whole old turns go. The latest turn always stays."""
        entries = [entry for entry in entries if entry.position >= self.start]
        turns = [entry.position for entry in entries if items.begins_turn(entry.item)]
        window = self._shrunk_to(turns[-1], entries, pending)
        view = window.view(entries)
        excess, sizes = size(view) - room * AFTER_TRIM, {entry.position: entry.size for entry in view}
        for start in turns[1:]:
            if excess <= 0:
                break
            excess -= sum(sizes.get(position, 0) for position in range(window.start, start))
            window = window._replace(start=start)
        # One long turn: its own results go too, oldest first, all but the last.
        outputs = [entry.position for entry in entries if entry.item.get("type") == items.OUTPUT]
        for position in (each for each in outputs if each > window.shrunk_until):
            if size(window.view(entries)) > room:
                window = window._shrunk_to(position, entries, pending)
        return window

    def restarted(self, entries: Sequence[Entry]) -> "Window | None":
        """With only the latest turn, for when something before it cannot be used. None if there is nothing before."""
        starts = [each.position for each in entries if each.position > self.start and items.begins_turn(each.item)]
        return Window.starting_at(starts[-1]) if starts else None

    def _shrunk_to(self, position: int, entries: Sequence[Entry], pending: Sequence[Approval]) -> "Window":
        position = max(position, self.shrunk_until)
        recap = {name: value for name, value in self.recap.items() if name != "open_cards"}
        private_ids = {each.item.get("call_id") for each in entries if each.private_to and "output" in each.item}
        public = [each for each in entries if each.position < position and each.item.get("call_id") not in private_ids]
        for call, result in items.steps(public):
            if result and "results" in result:
                lists = recap.get("last_lists", {})
                recap = {"last_lists": lists | {call["name"]: _in_brief(call, result, lists.get(call["name"], {}))}}
        if pending:
            cards = [
                {"tool": each.tool, "arguments": each.arguments[:300], "of": each.requester_id} for each in pending
            ]
            recap["open_cards"] = cards
        return Window(self.start, position, recap)

    def _shrunk(self, entry: Entry) -> Entry:
        is_old_result = entry.position < self.shrunk_until and entry.item.get("type") == items.OUTPUT
        if not is_old_result or entry.size < _WORTH_SHRINKING:
            return entry
        item = entry.item | {"output": _SHRUNK}
        return entry._replace(item=item, size=len(_SHRUNK) + len(item["call_id"]) + 64)


def _in_brief(call: Json, result: Json, earlier: Json) -> Json:
    """Enough to narrow a list or to point into it. One that found nothing leaves the rows of the one before."""
    named = [row.get("ref") or row.get("id") for row in result["results"]]
    return {"arguments": items.arguments_of(call), "shown": list(filter(None, named)) or earlier.get("shown", [])}


def size(entries: Sequence[Entry]) -> int:
    return sum(entry.size + 1 for entry in entries)
