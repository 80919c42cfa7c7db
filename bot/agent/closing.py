"""The last step of an event: its reply, its cards and its status leave in the commit that finishes it."""

import json
from collections.abc import Iterator
from typing import Any

from bot.agent import items
from bot.agent.turn import Turn
from bot.phrases import say
from store import approvals, outbox, properties
from store.db import Db
from store.posts import Address, Card, Home, Reply, Status
from store.tables import Event, Json

_LINK_FIELDS = ("url", "map", "whatsapp")
_SILENT = ("noted", "ignored", "turned_away", "over_limit")


def answer(db: Db, turn: Turn) -> None:
    """The model has answered, or waits for its cards."""
    own = [entry.item for entry in turn.own_entries]
    # What it said before an earlier round of calls was a preamble.
    rounds = (at for at, item in enumerate(own) if item.get("type") == items.OUTPUT and items.spoken(own[at:]))
    text = items.spoken(own[max(rounds, default=0) :])
    _reply(db, turn, "\n\n".join(filter(None, (text, _disclaimer(turn)))))
    _show_cards(db, turn)
    finish(db, turn, "paused" if turn.proposed else "answered")


def report_results(db: Db, turn: Turn) -> None:
    """There is no model to word the results, so they are shown as they are."""
    payload, replies = turn.event.payload, []
    if payload.get("ending") == "applied":
        replies.append(Reply(text=_done(turn), result=payload["result"]))
    for call, result in items.steps(turn.own_entries):
        if result is not None and ("error" in result or not payload.get("confirmed")):
            search = _search_card(db, call, result)
            replies.append(Reply(search=search, result=None if search else result))
    if text := items.spoken(entry.item for entry in turn.own_entries):
        replies[0].text = text
    if turn.event.stream_ts:
        replies = replies or [Reply()]
        replies[0].stream_ts = turn.event.stream_ts
    for reply in replies:
        turn.post(db, reply)
    _show_cards(db, turn)
    finish(db, turn, "paused" if turn.proposed else "answered")


def abandon(db: Db, turn: Turn, /, outcome: str, phrase: str, **values: object) -> None:
    """End early, leaving the thread usable: no call stays open, no card follows, and any write is reported."""
    for approval in turn.proposed:
        approvals.end(db, approval, "withdrawn")
        turn.pending.remove(approval)
    if turn.own_entries:
        waiting = {approval.position for approval in turn.pending}
        unrun = (call for call in items.unanswered(turn.entries) if call.position not in waiting)
        turn.append(*(items.output(call.item["call_id"], {"error": f"Not run: {outcome}."}) for call in unrun))
    text = "\n\n".join(filter(None, (_done(turn), say(turn.address.language, phrase, **values))))
    _reply(db, turn, text, rated=False)
    finish(db, turn, outcome)


def finish(db: Db, turn: Turn, outcome: str) -> None:
    event = turn.event
    db.change(event, outcome=outcome)
    if outcome not in _SILENT and turn.uses_model and turn.address.thread_ts:
        waiting_in = {db.one(Event, each.origin_id).thread_ts for each in turn.pending}  # A DM has many threads.
        turn.post(db, Status(status="suspended" if turn.address.thread_ts in waiting_in else "active"))
    if event.payload.get("home") and turn.author:
        outbox.put(db, Address.of(turn.author), Home())


def _done(turn: Turn) -> str:
    payload, language = turn.event.payload, turn.address.language
    if payload.get("ending") != "applied":
        return ""
    return say(language, "Done: {title}.", title=say(language, payload["title"]))


def _disclaimer(turn: Turn) -> str:
    """A model may say "booked" of a write that was refused before it had a card."""
    writes = {tool.name for tool in turn.rules.registry if tool.requires_confirmation}
    tried = any(call["name"] in writes for call, _ in items.steps(turn.own_entries))
    return say(turn.address.language, "(Nothing was changed.)") if tried and not (turn.proposed or _done(turn)) else ""


def _reply(db: Db, turn: Turn, text: str, *, rated: bool = True) -> None:
    cards = (_search_card(db, call, result) for call, result in reversed(list(items.steps(turn.own_entries))))
    search = next(filter(None, cards), None)
    if text or search or turn.event.stream_ts:
        links = sorted(set(_links(turn))) if "://" in text else []
        rated_event = turn.event.id if rated and text else None
        reply = Reply(text=text, links=links, search=search, stream_ts=turn.event.stream_ts, rated_event=rated_event)
        turn.post(db, reply)


def _show_cards(db: Db, turn: Turn) -> None:
    for approval in turn.proposed:
        turn.post(db, Card(approval_id=approval.id))


def _search_card(db: Db, call: Json, result: Json | None) -> Json | None:
    if call["name"] != "search_properties" or not result or "results" not in result:
        return None
    media = properties.media(db, [each["ref"] for each in result["results"]])
    rows = [each | media.get(each["ref"], {}) for each in result["results"]]
    return result | {"results": rows, "arguments": items.arguments_of(call)}


def _links(turn: Turn) -> Iterator[str]:
    """Those in a field that a tool fills from the org's rows or builds itself, never those inside free text."""

    def walk(value: Any) -> Iterator[str]:
        for each in value if isinstance(value, list) else ():
            yield from walk(each)
        for name, inner in value.items() if isinstance(value, dict) else ():
            if name in _LINK_FIELDS and isinstance(inner, str):
                yield inner
            elif name != "other":
                yield from walk(inner)

    yield from walk(turn.event.payload.get("result"))
    for entry in turn.entries:
        if entry.item.get("type") == items.OUTPUT and "://" in entry.item["output"]:
            yield from walk(json.loads(entry.item["output"]))
