"""Running one call. A read gives its result; a write becomes an approval."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from structlog.contextvars import bound_contextvars

from bot.agent import items
from bot.agent.turn import Turn
from bot.telemetry import log, report
from store import approvals, audit, members
from store.conversations import Entry
from store.database import is_outage, to_json
from store.db import Db, Stale
from store.posts import Card
from store.tables import Approval, Json, Member
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import Outcome, Tool

T = TypeVar("T")

MAX_OUTPUT = 12_000
MAX_CALLS_A_TURN = 50
SAME_CALL_LIMIT = 3


def run(db: Db, turn: Turn, entry: Entry) -> Json | None:
    """Gives the result, or None if the call now waits for approval."""
    call = entry.item

    def work() -> Outcome:
        if repeats(turn, entry) > 1:
            raise Refusal("You have already made this very call. Use its result, or answer the user.")
        if len(_calls_up_to(turn, entry)) > MAX_CALLS_A_TURN:
            raise Refusal(f"Only {MAX_CALLS_A_TURN} calls are run for one message.")
        tool = turn.rules.registry.find(call["name"], for_model=turn.uses_model)
        ctx = context(db, turn, call)
        # A switch or a settings form has been decided by the click that sent it.
        return perform(tool, ctx, ctx.user) if turn.event.payload.get("confirmed") else tool(ctx)

    with bound_contextvars(call=call["call_id"]):
        outcome = guarded(db, work)
        log.info("call", tool=call["name"][:64], refused=isinstance(outcome, dict) and "error" in outcome)
    if isinstance(outcome, Proposal):
        propose(db, turn, call, entry.position, turn.event.id, outcome)
        return None
    turn.append(items.output(call["call_id"], result := capped(outcome, turn)))
    return result


def context(db: Db, turn: Turn, call: Json | None = None) -> ToolContext:
    requester = members.find(db, turn.origin.author or "")
    if not requester or not requester.is_staff:
        raise Refusal("The person who asked for this is no longer a member here.")
    call = call or {"call_id": "", "name": "", "arguments": "{}"}
    about = (call["call_id"], call["name"], call["arguments"], [entry.item for entry in turn.entries])
    return ToolContext(db, requester, turn.origin.at, turn.rules.policy, turn.address, *about)


def perform(
    tool: Tool,
    ctx: ToolContext,
    approver: Member,
    shown: dict[str, str] | None = None,
    before_applying: Callable[[Proposal], None] | None = None,
) -> Outcome:
    """The one place where a write is applied. Gives its result, or a fresh proposal if `shown` is out of date.

    The tool checks without a lock, as that can be slow. Only if the org was written to meanwhile does it check again.
    """
    seen = ctx.org.revision
    proposal = tool(ctx)
    if not ctx.db.take_write_turn(seen):
        proposal = tool(ctx)
    if not isinstance(proposal, Proposal) or (shown is not None and not proposal.facts.items() <= shown.items()):
        return proposal
    if before_applying:
        before_applying(proposal)
    ctx.db.journal.clear()
    result = proposal.apply()
    audit.record(ctx.db, tool.name, proposal.facts, ctx.user, approver)
    return result


def guarded(db: Db, work: Callable[[], T]) -> T | Json:
    """Turn a tool's refusal or fault into a result. It must come before any other write of its transaction."""
    try:
        return work()
    except Refusal as refusal:
        db.rollback()
        return refusal.result
    except Exception as error:
        if isinstance(error, Stale) or is_outage(error):
            raise
        db.rollback()
        return {"error": f"The tool failed, and nothing was changed. Reference: {report('tool failed', error)}"}


def propose(db: Db, turn: Turn, call: Json, position: int, batch: int, proposal: Proposal) -> Approval:
    assert turn.requester
    for earlier in list(turn.pending):
        is_corrected = earlier.subject == proposal.subject or earlier.call_id == call.get(items.REPLACES)
        if is_corrected and earlier.requester_id == turn.requester.id and earlier.batch != batch:
            approvals.end(db, earlier, "replaced")
            turn.pending.remove(earlier)
            turn.post(db, Card(approval_id=earlier.id))
    expires_at: datetime = min(filter(None, (db.now + turn.rules.card_expiry, proposal.expires_at)))
    approval = Approval(
        conversation_id=turn.conversation.id,
        origin_id=turn.origin.id,
        batch=batch,
        position=position,
        call_id=call["call_id"],
        tool=call["name"],
        arguments=call["arguments"],
        title=proposal.title,
        facts=proposal.facts,
        subject=proposal.subject,
        requester_id=turn.requester.id,
        expires_at=expires_at,
    )
    turn.pending.append(db.add(approval))
    return approval


def repeats(turn: Turn, entry: Entry) -> int:
    """How often this call has been made in this turn, counting this time."""
    name, arguments = entry.item["name"], items.arguments_of(entry.item)
    return sum(call["name"] == name and items.arguments_of(call) == arguments for call in _calls_up_to(turn, entry))


def _calls_up_to(turn: Turn, last: Entry) -> list[Json]:
    earlier = (each.item for each in turn.own_entries if each.position <= last.position)
    return [item for item in earlier if item.get("type") == items.CALL]


def capped(result: Json, turn: Turn) -> Json:
    """Within the cap, saying what was left out. Rows go first, from the end, so that what remains is whole."""
    cap = min(MAX_OUTPUT, turn.rules.context_tokens // 2)
    text = to_json(result)
    rows = result.get("results")
    for kept in range(len(rows) - 1, 0, -1) if len(text) > cap and isinstance(rows, list) else ():
        note = f"The last {len(result['results']) - kept} results, for size. Ask for fewer at a time."
        if len(shorter := to_json(result | {"results": result["results"][:kept], "left_out": note})) <= cap:
            text = shorter
            break
    if len(text) > cap:
        return {"start": text[: cap // 2], "left_out": f"The last {len(text) - cap // 2:,} characters, for size."}
    return dict(json.loads(text))
