"""The last step of an event: its reply, its cards and its status leave in the commit that finishes it."""

from collections.abc import Callable

from bot.agent import cards, checking, corrections, items, replies
from bot.agent.turn import Turn
from bot.figures.check import Checked
from store.chat import approvals, outbox
from store.chat.approvals import CardState
from store.chat.events import Click, Message, Press
from store.chat.posts import Address, ClearDrafts, Home, Status
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import _, joined

Ending = Callable[[Db, Turn], None]

_SILENT = ("noted", "ignored", "turned_away", "over_limit")


def close(db: Db, turn: Turn, ending: Ending) -> None:
    corrections.end_what_was_corrected(db, turn)
    ending(db, turn)


def with_cautions(turn: Turn, checked: Checked) -> str:
    """A model's words with their marks. While the writer has a card open, code says so, whatever the model has said."""
    is_waiting = any(turn.requester and each.requester_id == turn.requester.id for each in turn.pending)
    waiting = _("(Nothing on an open card is done until it is approved.)") if is_waiting and checked.text else ""
    return joined("\n\n", [checked.marked, checking.FOOTNOTE if checked.doubts else "", waiting])


def answer(db: Db, turn: Turn, words: str) -> None:
    """The model has answered, or waits for its cards. What it looked up on its way to a card is not shown."""
    text = joined("\n\n", [words, _disclaimer(turn)])
    replies.post(db, turn, text, [] if turn.proposed else _what_was_read(turn), is_rated=True)
    _show_cards_and_finish(db, turn)


def report_results(db: Db, turn: Turn) -> None:
    """There is no model to word the results, so all are shown as they are."""
    text = joined("\n\n", [_done(turn), items.spoken(entry.item for entry in turn.own_entries)])
    replies.post(db, turn, text, turn.unshown)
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
    replies.post(db, turn, joined("\n\n", [_done(turn), reason]), _what_was_read(turn) if reason else [])
    finish(db, turn, outcome)


def finish(db: Db, turn: Turn, outcome: str) -> None:
    turn.change_the_event(outcome=outcome)
    if turn.unshown:
        turn.change(unshown=[])
    has_files = isinstance(turn.event.what, Message) and bool(turn.event.what.files)
    if turn.shows_status and (outcome not in _SILENT or has_files):
        turn.post(db, Status(status=replies.status(db, turn)))
    if turn.may_have_lost_a_draft and turn.uses_model and turn.address.thread_ts:
        turn.post(db, ClearDrafts(since=turn.event.at, status=replies.status(db, turn)))
    if isinstance(turn.event.what, Press) and turn.event.what.home and turn.author:
        outbox.put(db, Address.of(turn.author), Home())


def _what_was_read(turn: Turn) -> list[Json]:
    """The last result of each tool that reads. The model itself tells of refusals and of writes."""
    return list({each["tool"]: each for each in turn.unshown if each["is_a_read"]}.values())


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


def _show_cards_and_finish(db: Db, turn: Turn) -> None:
    for approval in turn.proposed:
        if len(together := cards.shown_together(approval, turn.proposed)) > 1:
            db.change(approval, batch_size=len(together))
        turn.post_card(db, approval)
    finish(db, turn, "paused" if turn.proposed else "answered")
