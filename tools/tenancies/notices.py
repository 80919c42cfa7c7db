"""When a tenancy's agent is reminded of it. What each reminder says is in `hooks.py`."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from store.brokerage import reminders, tenancies
from store.brokerage.reminders import Reminder
from store.brokerage.tenancies import ChequeState, Tenancy, holds_its_home
from store.firm import members
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.tenancies.contract import Contract
from tools.tenancies.schedule import A_DAY

# The kinds of reminder. The text of each is the day that it is about.
CHEQUE, RENEWAL, VACANT = "cheque", "renewal", "vacant"
REMINDED_AT = time(9)
DUBAIS_NOTICE_DAYS = 90


def plan(ctx: ToolContext, tenancy: Tenancy, contract: Contract) -> None:
    """Only what lies ahead is planned again, so no reminder comes twice."""
    db = ctx.db
    db.delete(Reminder, Reminder.tenancy_id == tenancy.id, Reminder.due_at > db.now)
    agents = [db.one(Member, tenancy.agent_id)] if tenancy.agent_id else []
    managers = [each for each in members.every(db) if each.is_manager and each not in agents]
    planned = []
    for kind, about, day in sorted(set(_occasions(ctx, contract, is_over=tenancy.is_over))):
        due_at = datetime.combine(day, REMINDED_AT, ctx.zone).astimezone(UTC)
        if due_at <= db.now:
            continue
        # A home must come back on the market even if its agent has left by then.
        needs_a_manager = kind == VACANT or not any(each.is_staff for each in agents)
        for member in (agents + managers) if needs_a_manager else agents:
            to = {"member_id": member.id, "surface": member.surface, "tenancy_id": tenancy.id}
            planned.append({"kind": kind, "due_at": due_at, "text": about.isoformat(), **to})
    db.insert(Reminder, *planned)


def plan_all(ctx: ToolContext) -> None:
    """For when the firm's reminder days or its time zone have changed."""
    for tenancy in tenancies.matching(ctx.db, holds_its_home()):
        plan(ctx, tenancy, Contract.of(tenancy))


def is_wanted(ctx: ToolContext, reminder: Reminder, tenancy: Tenancy) -> bool:
    """A manager's copy is only for a tenancy that no agent looks after. After downtime, only the latest comes."""
    if tenancy.agent and tenancy.agent.is_staff and tenancy.agent_id != reminder.member_id:
        return False
    same = {name: getattr(reminder, name) for name in ("tenancy_id", "kind", "text", "member_id")}
    return not any(reminder.due_at < each.due_at <= ctx.db.now for each in reminders.matching(ctx.db, **same))


def last_day_for_notice(ctx: ToolContext, contract: Contract) -> date | None:
    """Of a change in the rent or the terms. Unless the firm has set a period, only a rent in dirhams has one."""
    days = ctx.org.notice_days
    if days is None:
        days = DUBAIS_NOTICE_DAYS if contract.currency == "AED" else 0
    day = contract.ends - timedelta(days)
    return day if days and day >= contract.starts and not contract.last_day else None


def days_in(setting: str) -> list[int]:
    return [int(each) for each in setting.split(",") if each.isdecimal()]


def _occasions(ctx: ToolContext, contract: Contract, *, is_over: bool) -> Iterator[tuple[str, date, date]]:
    """(kind, the day that it is about, the day on which it comes)."""
    for cheque in (each for each in contract.cheques if each.status == ChequeState.DUE):
        yield from ((CHEQUE, cheque.due, cheque.due - timedelta(days)) for days in days_in(ctx.org.cheque_days))
    if contract.last_day:
        if not is_over:
            yield VACANT, contract.last_day, contract.last_day + A_DAY
        return
    ahead = (contract.ends - timedelta(days) for days in days_in(ctx.org.renewal_days))
    yield from ((RENEWAL, contract.ends, day) for day in (*ahead, contract.ends + A_DAY) if day > contract.starts)
