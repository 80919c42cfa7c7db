"""Which of a shared thread's items a person's model may be sent.

An item is private if it holds a customer's details or a manager's, or if the model wrote it having read some.
It is stored with its reader's circle, so that a demotion, or the loss of a team's member, takes it away.
"""

import json
from collections.abc import Iterator, Sequence

from bot.agent import items
from store.chat.conversations import Entry
from store.firm.access import Access
from tools.kit.registry import Registry

_WITHHELD = items.data({"left_out": "An exchange that this person may not see."})


def hidden_from(reader: Access, entries: Sequence[Entry]) -> list[int]:
    private = (entry for entry in entries if entry.private_to is not None)
    return [entry.position for entry in private if not reader.may_read(entry.private_to)]


def without(hidden: Sequence[int], entries: Sequence[Entry], registry: Registry) -> list[Entry]:
    """Still a transcript that a server accepts: each call has its output, and no item lacks its reasoning."""
    if not hidden:
        return list(entries)
    secret = set(hidden)
    shown: list[Entry] = []
    for turn in _turns(entries):
        shown += turn if secret.isdisjoint(each.position for each in turn) else _public_part(turn, secret, registry)
    return shown


def _turns(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    turn: list[Entry] = []
    for entry in entries:
        if turn and items.begins_turn(entry.item):
            yield turn
            turn = []
        turn.append(entry)
    yield turn


def _public_part(turn: list[Entry], secret: set[int], registry: Registry) -> list[Entry]:
    """Its reads of what anyone may see, such as a search. The message too, if those were all that it asked for.

    Of a public change there is only the result, since the call may have set a private value too.
    """
    first = turn[0]
    calls = [each for each in turn if each.item.get("type") == items.CALL]
    outputs = {each.item["call_id"]: each for each in turn if each.item.get("type") == items.OUTPUT}
    reads, changes = [], []
    for call in calls:
        tool, output = registry.get(call.item["name"]), outputs.get(call.item["call_id"])
        if not tool or not output or output.position in secret:
            continue
        if not tool.is_a_write:
            reads += [call._replace(item=items.plain(call.item) or {}, is_confidential=False), output]
        elif "approved_by" in (result := json.loads(output.item["output"])):
            news = items.data({"outcome_of": tool.name, "result": result})
            changes.append(Entry.of(output.position, output.event_id, news))
    is_an_outcome = "outcome_of" in items.data_in(first.item)
    if first.position in secret or (len(reads) < 2 * len(calls) and not is_an_outcome):
        first = Entry.of(first.position, first.event_id, _WITHHELD)
    return [first, *reads, *changes]
