"""The last step of an event: its reply, its cards and its status leave in the commit that finishes it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from bot.agent import checking, items
from bot.agent.turn import Turn
from store.chat import approvals, outbox
from store.chat.approvals import CardState
from store.chat.events import Click, Message, Press
from store.chat.inbox import Event
from store.chat.posts import Address, Card, ClearDrafts, Handout, Home, Reply, Status
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import _, joined, say

_LINK_FIELDS = ("url", "map", "whatsapp")
_SILENT = ("noted", "ignored", "turned_away", "over_limit")


def answer(db: Db, turn: Turn, doubts: Sequence[checking.Doubt]) -> None:
    """The model has answered, or waits for its cards. What it looked up on its way to a card is not shown."""
    words = checking.marked(turn.last_words, doubts)
    text = joined("\n\n", [words, checking.FOOTNOTE if doubts else "", _disclaimer(turn)])
    _reply(db, turn, text, [] if turn.proposed else _what_was_read(turn), is_rated=True)
    _show_cards_and_finish(db, turn)


def report_results(db: Db, turn: Turn) -> None:
    """There is no model to word the results, so all are shown as they are."""
    text = joined("\n\n", [_done(turn), items.spoken(entry.item for entry in turn.own_entries)])
    _reply(db, turn, text, [each["view"] for each in turn.unshown])
    _show_cards_and_finish(db, turn)


def abandon(db: Db, turn: Turn, outcome: str, reason: str) -> None:
    """End early, leaving the thread usable: no call stays open, no card follows, and any write is reported."""
    for approval in turn.proposed:
        approvals.end(db, approval, CardState.WITHDRAWN)
        turn.pending.remove(approval)
    if turn.own_entries:
        waiting = {approval.position for approval in turn.pending}
        for call in items.unanswered(turn.entries):
            if call.position not in waiting:
                turn.append(items.output(call.item["call_id"], {"error": f"Not run: {outcome}."}))
    _reply(db, turn, joined("\n\n", [_done(turn), reason]), _what_was_read(turn) if reason else [])
    finish(db, turn, outcome)


def finish(db: Db, turn: Turn, outcome: str) -> None:
    db.change(turn.event, outcome=outcome)
    if turn.unshown:
        turn.change(unshown=[])
    has_files = isinstance(turn.event.what, Message) and bool(turn.event.what.files)
    if turn.shows_status and (outcome not in _SILENT or has_files):
        turn.post(db, Status(status=_status(db, turn)))
    if turn.may_have_lost_a_draft and turn.uses_model and turn.address.thread_ts:
        turn.post(db, ClearDrafts(since=turn.event.at, status=_status(db, turn)))
    if isinstance(turn.event.what, Press) and turn.event.what.home and turn.author:
        outbox.put(db, Address.of(turn.author), Home())


def _status(db: Db, turn: Turn) -> Literal["active", "suspended"]:
    waiting_in = {db.one(Event, each.origin_id).thread_ts for each in turn.pending}  # A DM has many threads.
    return "suspended" if turn.address.thread_ts in waiting_in else "active"


def _what_was_read(turn: Turn) -> list[Json]:
    """The last result of each tool that reads. The model itself tells of refusals and of writes."""
    return list({each["tool"]: each["view"] for each in turn.unshown if each["is_a_read"]}.values())


def _done(turn: Turn) -> str:
    click = turn.event.what
    if isinstance(click, Click) and click.ending == CardState.APPLIED and turn.approval:
        return _("Done: all of them.") if click.all else _("Done: {title}.", title=turn.approval.view["title"])
    return ""


def _disclaimer(turn: Turn) -> str:
    """A model may say "booked" of a write that was refused before it had a card."""
    if turn.proposed or _done(turn):
        return ""
    tried = any(turn.is_a_write(entry.item) for entry in turn.own_entries)
    return _("(Nothing was changed.)") if tried else ""


def _reply(db: Db, turn: Turn, words: str, views: list[Json], *, is_rated: bool = False) -> None:
    text = say(words, turn.language)
    if text or views or turn.event.stream_ts:
        links = sorted(set(_links(turn))) if "://" in text else []
        rated_event = turn.event.id if is_rated and text else None
        reply = Reply(text=text, links=links, views=views, rated_event=rated_event)
        if turn.event.stream_ts:
            reply.stream_ts, reply.status = turn.event.stream_ts, _status(db, turn)
        turn.post(db, reply)
    for kept in turn.unshown if not turn.is_stopped else ():
        if "handout" in kept:
            turn.post(db, Handout(**kept["handout"]))


def _show_cards_and_finish(db: Db, turn: Turn) -> None:
    for approval in turn.proposed:
        if len(turn.proposed) > 1:
            db.change(approval, batch_size=len(turn.proposed))
        turn.post(db, Card(approval_id=approval.id))
    finish(db, turn, "paused" if turn.proposed else "answered")


def _links(turn: Turn) -> Iterator[str]:
    if isinstance(turn.event.what, Click):
        yield from _links_in(turn.event.what.result)
    for entry in turn.entries:
        if entry.item.get("type") == items.OUTPUT and "://" in entry.item["output"]:
            yield from _links_in(json.loads(entry.item["output"]))


def _links_in(value: Any) -> Iterator[str]:
    """Those in a field that a tool fills from the org's rows or builds itself, never those inside free text."""
    if isinstance(value, list):
        for each in value:
            yield from _links_in(each)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name in _LINK_FIELDS and isinstance(inner, str):
                yield inner
            elif name != "other":
                yield from _links_in(inner)
