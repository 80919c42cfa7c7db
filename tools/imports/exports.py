"""Customers, viewings and deals, written to a sheet. The first two import back."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from store.brokerage import customers, deals, losses, notes, viewings
from store.brokerage.deals import Role
from store.engine.tables import from_mills
from store.firm import members
from tools.customers.fields import BY_COLUMN, EXPORTED
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets import writing
from tools.sheets.writing import Cell
from tools.tenancies.sheet import export as tenancies

Rows = Iterator[dict[str, Cell]]  # By header.

_OF_A_CUSTOMER = ("id", *BY_COLUMN, "agent_id", "notes", "touched_at", "added_at")


def write(ctx: ToolContext, kind: str, path: Path) -> int:
    """Gives the number of rows written."""
    if not ctx.access.is_manager:
        raise Refusal(_("Only a manager can do that."))
    ctx.db.allow_slow_work()
    headers, read = SHEETS[kind]
    rows = [[row[header] for header in headers] for row in read(ctx)]
    writing.write(path, kind.title(), [headers, *rows])
    return len(rows)


def of_customers(ctx: ToolContext, ids: Container[int]) -> list[Sequence[Cell]]:
    return [EXPORTED, *([row[header] for header in EXPORTED] for row in _customers(ctx) if row["id"] in ids)]


def _customers(ctx: ToolContext) -> Rows:
    names = {member.id: member.name for member in members.every(ctx.db)}
    noted, reasons = defaultdict(list), losses.reasons(ctx.db)
    for customer_id, text in notes.written(ctx.db):
        noted[customer_id].append(text)
    for each in customers.values(ctx.db, _OF_A_CUSTOMER):
        yield {
            "id": each["id"],
            **{field.label: field.cell(each[name]) if each[name] else None for name, field in BY_COLUMN.items()},
            "Agent": names.get(each["agent_id"]),
            "Notes": "\n".join(filter(None, (each["notes"], *noted[each["id"]]))),
            "Last contact": _day(ctx, each["touched_at"]),
            "Added": _day(ctx, each["added_at"]),
            "Why lost": reasons.get(each["id"], "").replace("_", " "),
        }


def _viewings(ctx: ToolContext) -> Rows:
    for each in viewings.between(ctx.db, None):
        yield {
            "Date": _day(ctx, each.starts_at),
            "Time": f"{each.starts_at.astimezone(ctx.zone):%I:%M %p}",
            "Client": each.customer.name,
            "Phone": each.customer.phone,
            "Ref": each.listing.ref,
            "Agent": each.agent.name,
            "Status": each.outcome or str(each.status),
            "Feedback": each.notes,
        }


def _deals(ctx: ToolContext) -> Rows:
    for each in reversed(deals.matching(ctx.db)):
        yield {
            "Id": each.id,
            "Closed": _day(ctx, each.closed_at),
            "Ref": each.listing.ref,
            "Customer": each.customer.name if each.customer else None,
            "Agent": each.agent.name,
            "Holder": each.holder.name if each.holder else None,
            "Status": str(each.status),
            "Currency": each.currency,
            "Period": each.period,
            "Price": _amount(each.price_mills),
            "Commission": _amount(each.commission_mills),
            "VAT": _amount(each.vat_mills),
            "Agent's share": _amount(each.agent_mills),
            "Holder's share": _amount(each.holder_mills),
            "Firm's share": _amount(each.firm_mills),
            "Leader's share": _amount(each.shares_of(Role.LEADER)),
            "Partner's share": _amount(each.shares_of(Role.PARTNER)),
            "Partner": next((share.partner for share in each.shares if share.partner and share.portion), None),
        }


def _day(ctx: ToolContext, moment: datetime | None) -> str | None:
    return moment.astimezone(ctx.zone).date().isoformat() if moment else None


def _amount(mills: int) -> float:
    return float(from_mills(mills))


SHEETS: dict[str, tuple[list[str], Callable[[ToolContext], Rows]]] = {
    "customers": (EXPORTED, _customers),
    "viewings": (["Date", "Time", "Client", "Phone", "Ref", "Agent", "Status", "Feedback"], _viewings),
    "tenancies": (tenancies.HEADERS, tenancies.rows),
    "deals": (
        [
            *("Id", "Closed", "Ref", "Customer", "Agent", "Holder", "Status", "Currency", "Period", "Price"),
            *("Commission", "VAT", "Agent's share", "Holder's share", "Firm's share"),
            *("Leader's share", "Partner's share", "Partner"),
        ],
        _deals,
    ),
}
