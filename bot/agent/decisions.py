"""A click, an expiry, or a card that could not be shown: each ends an approval, once."""

from collections.abc import Callable

from structlog.contextvars import bound_contextvars

from bot.agent import calls, cards, closing, discretion, erasing, items
from bot.agent.turn import Turn
from bot.app.telemetry import log
from store.chat import approvals, inbox
from store.chat.approvals import Approval, CardState
from store.chat.events import Click
from store.chat.posts import PrivateNote, Reply
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import access, usage
from store.firm.members import Member
from tools.kit.invoke import Consent, invoke
from tools.kit.registry import Outcome
from tools.kit.results import Proposal, Refusal, Result
from tools.language.phrases import _, joined, say


def click(db: Db, turn: Turn, clicker: Member, decision: Click) -> None:
    approval = turn.approval
    assert approval
    if approval.status != CardState.PENDING:
        turn.post_card(db, approval)
        _tell_privately(db, turn, joined(" ", [_("That card was already closed."), cards.ending_of(approval)]))
    elif not access.of(db, clicker).may_decide_for(turn.access):
        _tell_privately(db, turn, _("Only the person who asked, their team's leader or a manager can decide that."))
    elif approval.expires_at <= db.now:
        withdraw(db, turn, CardState.EXPIRED)
    elif decision.all:
        _approve_all(db, turn, approval, clicker)
    elif decision.approve:
        _approve(db, turn, approval, clicker)
    else:
        _end(db, turn, approval, CardState.REJECTED, clicker)
        _tell_the_model(db, turn, approval, {"status": "rejected", "by": clicker.name, "note": "Not done."})
        _resume_or_close(db, turn, approval)


def withdraw(db: Db, turn: Turn, ending: CardState) -> None:
    """The model is told, but not woken: nobody is there to read its answer."""
    approval = turn.approval
    if not approval or approval.status != CardState.PENDING:
        closing.finish(db, turn, "ignored")
        return
    _end(db, turn, approval, ending)
    _tell_the_model(db, turn, approval, {"status": ending, "note": "Not done."})
    if ending == CardState.WITHDRAWN:
        title = approval.view["title"]
        unseen = _("I could not show the card for “{title}”, so nothing was changed. Please ask again.", title=title)
        turn.post(db, Reply(text=say(unseen, turn.language)))
    closing.finish(db, turn, ending)


def _approve(db: Db, turn: Turn, approval: Approval, clicker: Member) -> None:
    forgetting = erasing.Forgetting(db, turn, approval)
    with bound_contextvars(call=approval.call_id):
        outcome = calls.guarded(db, lambda: _apply(db, turn, approval, clicker, forgetting.empty_the_conversation))
    if isinstance(outcome, Proposal):
        _end(db, turn, approval, CardState.CHANGED, clicker)
        fresh = calls.propose(db, turn, _call_of(approval), approval.position, approval.batch, outcome)
        turn.post_card(db, fresh)
    elif isinstance(outcome, Refusal):
        _end_as_refused(db, turn, approval, clicker, outcome)
    elif forgetting.proposal:
        _end(db, turn, approval, CardState.APPLIED, clicker)
        forgetting.start_afresh(outcome)
        return
    else:
        _end_as_applied(db, turn, approval, clicker, outcome)
    _resume_or_close(db, turn, approval)


def _approve_all(db: Db, turn: Turn, clicked: Approval, clicker: Member) -> None:
    """In one transaction. If any of them cannot be done as its card says, none is, and all stay open."""
    batch = cards.shown_together(clicked, turn.pending)

    def work() -> list[Result]:
        results = []
        for number, approval in enumerate(batch, 1):
            try:
                is_open = approval.expires_at > db.now
                outcome = _apply(db, turn, approval, clicker, erasing.refuse_among_others) if is_open else None
                if not isinstance(outcome, Result):
                    raise Refusal(_("Its details have changed.") if outcome else _("It has expired."))
            except Refusal as refusal:
                about = {"number": number, "title": approval.view["title"], "reason": refusal.reason}
                raise Refusal(
                    _("Nothing was changed, because of card {number}, “{title}”. {reason}", **about)
                ) from None
            results.append(outcome)
        return results

    outcomes = calls.guarded(db, work)
    if isinstance(outcomes, Refusal):
        words = joined(" ", [outcomes.reason, _("You can still decide them one at a time.")])
        post = turn.post_to_the_asker if clicked.is_confidential else turn.post
        post(db, Reply(text=say(words, turn.language)))
        closing.finish(db, turn, "decided")
        return
    for approval, result in zip(batch, outcomes, strict=True):
        _end_as_applied(db, turn, approval, clicker, result)
    _resume_or_close(db, turn, clicked)


def _apply(db: Db, turn: Turn, approval: Approval, clicker: Member, before: Callable[[Proposal], None]) -> Outcome:
    tool = turn.rules.registry.find(approval.tool)
    return invoke(db, turn.caller, tool, approval.arguments, Consent(clicker, approval.facts, before))


def _end_as_applied(db: Db, turn: Turn, approval: Approval, clicker: Member, result: Result) -> None:
    _end(db, turn, approval, CardState.APPLIED, clicker)
    confidential = approval.is_confidential or (turn.is_in_a_channel and db.has_shown_secrets)
    told = {"approved_by": clicker.name, **result.as_json()}
    if result.is_public and turn.is_in_a_channel:
        _tell_the_model(db, turn, approval, told, private=False)
    else:
        _tell_the_model(db, turn, approval, told, confidential=confidential)
    turn.keep_for_the_reply(db, approval.tool, result, confidential=confidential)


def _end_as_refused(db: Db, turn: Turn, approval: Approval, clicker: Member, refusal: Refusal) -> None:
    """The card gives the reason, unless the channel can see the card and may not hear the reason."""
    confidential = approval.is_confidential or discretion.is_confidential(db, turn, _call_of(approval), refusal)
    if confidential and not approval.is_confidential:
        _end(db, turn, approval, CardState.REFUSED, clicker)
        turn.post_to_the_asker(db, Reply(views=[refusal.view().stored(turn.language)]))
    else:
        _end(db, turn, approval, CardState.REFUSED, clicker, say(refusal.reason, turn.language))
    _tell_the_model(db, turn, approval, refusal.as_json(), confidential=confidential)


def _call_of(approval: Approval) -> Json:
    return {"call_id": approval.call_id, "name": approval.tool, "arguments": approval.arguments}


def _end(
    db: Db, turn: Turn, approval: Approval, ending: CardState, by: Member | None = None, detail: str | None = None
) -> None:
    approvals.end(db, approval, ending, by, detail)
    log.info("approval", approval=approval.id, call=approval.call_id, ending=ending)
    turn.pending.remove(approval)
    if by or approval.card_ts or ending == CardState.EXPIRED:
        turn.post_card(db, approval)


def _tell_the_model(
    db: Db, turn: Turn, approval: Approval, result: Json, *, private: bool = True, confidential: bool = False
) -> None:
    result = calls.capped(result, turn)
    if any(call.position == approval.position for call in items.unanswered(turn.entries)):
        turn.append(items.output(approval.call_id, result), private=private, confidential=confidential)
    else:  # The talk has moved on, and the call was answered with "awaiting approval".
        news = {"outcome_of": approval.tool, "call_id": approval.call_id, "result": result}
        turn.append(items.data(news), private=private, confidential=confidential)
    if isinstance(turn.event.what, Click):
        inbox.revise(db, turn.event, turn.event.what.model_copy(update={"ending": approval.status, "result": result}))


def _resume_or_close(db: Db, turn: Turn, approval: Approval) -> None:
    """The model resumes when all the cards of a batch are decided, if whoever asked is still there to be answered."""
    is_waiting = any(each.batch == approval.batch for each in turn.pending)
    has_left = not (turn.requester and turn.requester.is_staff)
    if has_left or (is_waiting and (turn.uses_model or approval.status == CardState.CHANGED)):
        closing.finish(db, turn, "decided")
    elif not turn.uses_model or usage.tokens_today(db) >= turn.rules.daily_tokens:
        closing.report_results(db, turn)


def _tell_privately(db: Db, turn: Turn, words: str) -> None:
    address = turn.address_of(turn.event, turn.author)
    turn.post(db, PrivateNote(text=say(words, address.language)), address)
    closing.finish(db, turn, "ignored")
