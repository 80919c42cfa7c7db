"""Running one call. A read gives its result; a write becomes an approval."""

import json
from collections.abc import Callable
from typing import TypeVar

from structlog.contextvars import bound_contextvars

from bot.agent import checking, corrections, discretion, items
from bot.agent.turn import Turn
from bot.app.telemetry import log, report
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Entry
from store.engine.database import to_json
from store.engine.db import Db, Stale
from store.engine.failures import is_outage
from store.engine.tables import Json
from store.firm.access import Rank
from tools.kit.annotations import Verbatim
from tools.kit.cards import CardsWithdrawn
from tools.kit.errands import ErrandNeeded
from tools.kit.invoke import Consent, invoke
from tools.kit.registry import Outcome, Tool
from tools.kit.results import Proposal, Refusal
from tools.language.phrases import _
from tools.language.text import shorten

T = TypeVar("T")

MAX_OUTPUT = 12_000
MAX_CALLS_A_TURN = 50
SAME_CALL_LIMIT = 3


def run(db: Db, turn: Turn, entry: Entry) -> Json | None:
    """Gives the result, or None if the call now waits for approval."""
    call = entry.item

    def work() -> Outcome:
        nonlocal call
        if repeats(turn, entry) > 1 + checking.was_refused_for_its_sentences(turn):
            raise Refusal(_("You have already made this very call."), hint="Use its result, or answer the user.")
        if len(_calls_up_to(turn, entry)) > MAX_CALLS_A_TURN:
            raise Refusal(_("Only {limit} calls are run for one message.", limit=MAX_CALLS_A_TURN))
        tool = turn.rules.registry.find(call["name"], for_model=turn.uses_model)
        if turn.uses_model:
            call = checking.written_out(turn, call)
            _require_verbatim(turn, tool, call)
        return invoke(db, turn.caller, tool, call["arguments"], Consent() if turn.is_decided_already else None)

    with bound_contextvars(call=call["call_id"]):
        outcome = guarded(db, work)
        log.info("call", tool=call["name"][:64], refused=isinstance(outcome, Refusal))
    if isinstance(outcome, Proposal):
        propose(db, turn, call, entry.position, turn.event.id, outcome)
        return None
    if isinstance(outcome, CardsWithdrawn):
        ids = {each.id for each in outcome.withdrawn}
        corrections.end(db, turn, (each for each in turn.open_cards if each.id in ids), CardState.WITHDRAWN)
    confidential = discretion.is_confidential(db, turn, call, outcome)
    if isinstance(outcome, Refusal) or not turn.is_shown_at_home:
        turn.keep_for_the_reply(db, call["name"], outcome, confidential=confidential)
    result = capped(outcome.as_json(), turn)
    known = turn.rules.registry.get(call["name"])
    is_private = bool(db.customers_shown) or db.has_shown_secrets
    is_private |= not known or known.is_a_write or known.needs > Rank.AGENT
    turn.append(
        items.output(call["call_id"], result), private=is_private or "error" in result, confidential=confidential
    )
    return result


def _require_verbatim(turn: Turn, tool: Tool, call: Json) -> None:
    for name in tool.marked(Verbatim):
        written = (each.item["content"] for each in turn.visible(turn.entries) if items.begins_turn(each.item))
        given = str(items.arguments_of(call).get(name, "")).strip()
        if not any(given in text for text in written):
            raise Refusal(_("I fetch only an address that somebody has written here."), hint="Ask the user for it.")


def guarded(db: Db, work: Callable[[], T]) -> T | Refusal:
    """Gives a tool's refusal or fault as a value. It must come before any other write of its transaction."""
    try:
        return work()
    except Refusal as refusal:
        db.rollback()
        return refusal
    except Exception as error:
        if isinstance(error, Stale | ErrandNeeded) or is_outage(error):
            raise
        db.rollback()
        reference = report("tool failed", error)
        return Refusal(_("The tool failed, and nothing was changed. Reference: {reference}", reference=reference))


def propose(db: Db, turn: Turn, call: Json, position: int, batch: int, proposal: Proposal) -> Approval:
    assert turn.requester
    outdated = (each for each in turn.open_cards if each.subject == proposal.subject and each.batch != batch)
    corrections.end(db, turn, outdated, CardState.REPLACED)
    expires_at = db.now + turn.rules.card_expiry
    confidential = discretion.is_confidential(db, turn, call, proposal)
    view = proposal.view(in_a_channel=turn.is_in_a_channel and not confidential)
    approval = Approval(
        conversation_id=turn.conversation.id,
        origin_id=turn.origin.id,
        batch=batch,
        position=position,
        call_id=call["call_id"],
        tool=call["name"],
        arguments=call["arguments"],
        title=str(proposal.title),
        facts=proposal.facts,
        view=checking.on_a_card(turn, position, view).stored(turn.language),
        is_confidential=confidential,
        subject=proposal.subject,
        requester_id=turn.requester.id,
        expires_at=min(expires_at, proposal.expires_at or expires_at),
    )
    turn.pending.append(db.add(approval))
    return approval


def repeats(turn: Turn, entry: Entry) -> int:
    """How often this call has been made in this turn, counting this time."""
    name, arguments = entry.item["name"], items.arguments_of(entry.item)
    return sum(call["name"] == name and items.arguments_of(call) == arguments for call in _calls_up_to(turn, entry))


def _calls_up_to(turn: Turn, last: Entry) -> list[Json]:
    earlier = [each.item for each in turn.own_entries if each.position <= last.position]
    return [item for item in earlier if item.get("type") == items.CALL]


def capped(result: Json, turn: Turn) -> Json:
    """Within the cap, saying what was left out. Rows go first, from the end, so that what remains is whole."""
    cap = min(MAX_OUTPUT, turn.rules.context_tokens // 2)
    text = to_json(result)
    if len(text) <= cap:
        return dict(json.loads(text))
    rows = result.get("results", [])
    for kept in reversed(range(1, len(rows))):
        note = f"The last {len(rows) - kept} results, for size. Ask for fewer at a time."
        shorter = to_json(result | {"results": rows[:kept], "left_out": note})
        if len(shorter) <= cap:
            return dict(json.loads(shorter))
    return _with_its_large_fields_cut(json.loads(text), cap)


def _with_its_large_fields_cut(result: Json, cap: int) -> Json:
    """The small fields and the error stay fields, as code reads them too. The others become the start of one text."""
    share = cap // 4 // len(result)
    kept = {name: value for name, value in result.items() if len(to_json(value)) <= share}
    large = to_json({name: value for name, value in result.items() if name not in kept})
    if "error" in result:
        kept["error"] = shorten(result["error"], share)
    room = (cap - len(to_json(kept))) // 2 - 50  # Escapes may double it, and the note needs room.
    return kept | {"start": large[:room], "left_out": f"The last {len(large[room:]):,} characters, for size."}
