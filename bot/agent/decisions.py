"""A click, an expiry, or a card that could not be shown: each ends an approval, once."""

from structlog.contextvars import bound_contextvars

from bot.agent import calls, closing, items
from bot.agent.turn import Turn
from bot.phrases import say
from bot.telemetry import log
from store import approvals, usage
from store.approvals import Ending
from store.db import Db
from store.posts import Card, Reply, Whisper
from store.tables import Approval, Json, Member
from tools.kit.context import Proposal


def click(db: Db, turn: Turn, clicker: Member) -> None:
    approval_id = turn.event.payload["approval"]
    approval = next((each for each in turn.pending if each.id == approval_id), None)
    if not approval:
        ended = db.one(Approval, approval_id)
        turn.post(db, Card(approval_id=approval_id))
        standing = say(clicker.language, approvals.ENDINGS[ended.status], who=ended.decided_by)
        _tell_privately(db, turn, f"{say(clicker.language, 'That card was already closed.')} {standing}")
    elif not (clicker.id == approval.requester_id or clicker.is_manager):
        _tell_privately(db, turn, say(clicker.language, "Only the person who asked, or a manager, can decide that."))
    elif approval.expires_at <= db.now:
        withdraw(db, turn, "expired")
    elif turn.event.payload["approve"]:
        _approve(db, turn, approval, clicker)
    else:
        _end(db, turn, approval, "rejected", {"status": "rejected", "by": clicker.name, "note": "Not done."}, clicker)
        _resume_or_close(db, turn, approval)


def withdraw(db: Db, turn: Turn, ending: Ending) -> None:
    """The model is told, but not woken: nobody is there to read its answer."""
    if approval := next((each for each in turn.pending if each.id == turn.event.payload["approval"]), None):
        _end(db, turn, approval, ending, {"status": ending, "note": "Not done."})
        if ending == "withdrawn":
            unseen = "I could not show the card for “{title}”, so nothing was changed. Please ask again."
            turn.post(db, Reply(text=say(turn.address.language, unseen, title=approval.title)))
    closing.finish(db, turn, ending if approval else "ignored")


def _approve(db: Db, turn: Turn, approval: Approval, clicker: Member) -> None:
    call = {"call_id": approval.call_id, "name": approval.tool, "arguments": approval.arguments}

    def work() -> Json | Proposal:
        ctx = calls.context(db, turn, call)
        outcome = calls.perform(turn.rules.registry.find(approval.tool), ctx, clicker, approval.facts)
        return outcome if isinstance(outcome, Proposal) else {"done": outcome}

    with bound_contextvars(call=approval.call_id):
        outcome = calls.guarded(db, work)
    if isinstance(outcome, Proposal):
        _end(db, turn, approval, "changed", None, clicker)
        fresh = calls.propose(db, turn, call, approval.position, approval.batch, outcome)
        turn.post(db, Card(approval_id=fresh.id))
    elif "done" in outcome:
        _end(db, turn, approval, "applied", {"approved_by": clicker.name, **outcome["done"]}, clicker)
    else:
        _end(db, turn, approval, "refused", outcome, clicker, outcome["error"])
    _resume_or_close(db, turn, approval)


def _end(
    db: Db,
    turn: Turn,
    approval: Approval,
    ending: Ending,
    result: Json | None,
    by: Member | None = None,
    detail: str | None = None,
) -> None:
    approvals.end(db, approval, ending, by, detail)
    log.info("approval", approval=approval.id, call=approval.call_id, ending=ending)
    turn.pending.remove(approval)
    if by or approval.card_ts or ending == "expired":
        turn.post(db, Card(approval_id=approval.id))
    if result is None:
        return
    result = calls.capped(result, turn)
    if any(call.position == approval.position for call in items.unanswered(turn.entries)):
        turn.append(items.output(approval.call_id, result))
    else:
        turn.append(items.data({"outcome_of": approval.tool, "call_id": approval.call_id, "result": result}))
    db.change(turn.event, payload=turn.event.payload | {"ending": ending, "title": approval.title, "result": result})


def _resume_or_close(db: Db, turn: Turn, approval: Approval) -> None:
    if any(each.batch == approval.batch for each in turn.pending):
        closing.finish(db, turn, "decided")
    elif not turn.uses_model or usage.tokens_today(db) >= turn.rules.daily_tokens:
        closing.report_results(db, turn)


def _tell_privately(db: Db, turn: Turn, text: str) -> None:
    turn.post(db, Whisper(text=text), turn.address_of(turn.event, turn.author))
    closing.finish(db, turn, "ignored")
