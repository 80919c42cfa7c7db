"""The tools for tenancies and their cheques."""

from datetime import date, timedelta
from typing import Annotated

from store.brokerage import tenancies
from store.brokerage.tenancies import UNPAID, UNTIL, Cheque, ChequeState, Tenancy, holds_its_home
from store.engine.db import Condition
from store.engine.tables import Json, to_mills
from tools.deals.letting import Letting
from tools.deals.results import amount as in_units
from tools.kit import clock
from tools.kit.arguments import about
from tools.kit.context import ToolContext
from tools.kit.people import AgentFilter, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Spread
from tools.kit.views import filled, page_after
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.arguments import Page
from tools.tenancies import arguments, correcting, ending, renewing, rules
from tools.tenancies.arguments import ChequeRef, TenancyRef
from tools.tenancies.bands import RentRise
from tools.tenancies.cards import CHEQUE_STATES
from tools.tenancies.contract import Contract
from tools.tenancies.renewing import Renewal
from tools.tenancies.results import ChequeList, ChequeRow, Sum, TenancyList, TenancyRow

TENANCIES_A_PAGE = 10
CHEQUES_A_PAGE = 12
_LEAVERS = {"ending": _("the tenant is leaving"), "ended": _("the tenant has left")}


@tool("which tenancies end in the next 90 days?", "show Sara's tenancy", "العقود اللي هتخلص الشهر الجاي")
def list_tenancies(
    ctx: ToolContext,
    ending_within: arguments.DaysAhead | None = None,
    tenancy: arguments.TenancyFilter | None = None,
    agent: AgentFilter | None = None,
    day: Annotated[arguments.EndsFrom | None, about("ending on or from")] = None,
    until: arguments.EndsUntil | None = None,
    status: arguments.Leaving | None = None,
    page: Page = 1,
) -> TenancyList:
    """List tenancies, those that end soonest first. A single one has its cheques and earlier terms."""
    first, last = _span(ctx, day, until)
    if ending_within is not None:
        last = ctx.today + timedelta(ending_within)
    where = [*_whose(ctx, tenancy, agent), tenancies.between(UNTIL, first, last)]
    if status:
        where += [Tenancy.last_day.is_not(None), Tenancy.is_over == (status == "ended")]
    elif not tenancy:
        where.append(holds_its_home())
    total = tenancies.count(ctx.db, *where)
    found = tenancies.matching(ctx.db, *where, offset=(page - 1) * TENANCIES_A_PAGE, limit=TENANCIES_A_PAGE)
    return TenancyList(
        total=total,
        results=[TenancyRow.of(ctx, each, in_full=total == 1) for each in found],
        next_page=page_after(page, TENANCIES_A_PAGE, total),
        arguments=_as_arguments(first, last, tenancy=tenancy, agent=agent, status=status),
        filters=_in_words(first, last, tenancy, agent, _LEAVERS.get(status or "")),
    )


@tool("renew Sara's tenancy at 105k in 4 cheques", "جدد عقد سارة سنة كمان")
def renew_tenancy(ctx: ToolContext, tenancy: TenancyRef, given: Annotated[Renewal, Spread()]) -> Proposal:
    """Add a term to a tenancy. What is not given stays as it was, and there is no fee."""
    return renewing.propose(ctx, rules.find(ctx, tenancy), given)


@tool("Sara is moving out on 30 June", "end the tenancy of S1022", "سارة هتسيب الشقة آخر الشهر")
def end_tenancy(
    ctx: ToolContext,
    tenancy: TenancyRef,
    day: Annotated[arguments.LastDay | None, about("the tenant's last; by default, the term's")] = None,
) -> Proposal:
    """Record that a tenant is leaving or has left."""
    found = rules.find(ctx, tenancy)
    return ending.propose(ctx, found, clock.resolve_day(ctx, day) if day else found.ends)


@tool("the Ejari number for S1022 is 0120270001", "correct the deposit on Sara's tenancy to 6000")
def update_tenancy(
    ctx: ToolContext,
    tenancy: TenancyRef,
    *,
    given: Annotated[Letting, Spread()],
    rent: arguments.Rent | None = None,
    ends: arguments.LastDay | None = None,
    staying: arguments.Staying | None = None,
) -> Proposal:
    """Correct a tenancy's latest term."""
    found = rules.find(ctx, tenancy)
    if given.is_empty and rent is None and not (ends or staying):
        raise Refusal(_("What is to be corrected: its dates, rent, cheques, deposit or registration number?"))
    contract = Contract.of(found).ending_on(None) if staying else Contract.of(found)
    last = clock.resolve_day(ctx, ends) if ends else None
    return correcting.propose(ctx, found, correcting.amended(ctx, contract, given, rent, last))


@tool("which cheques are due next week?", "bounced cheques", "الشيكات المستحقة الأسبوع الجاي")
def list_cheques(
    ctx: ToolContext,
    day: arguments.DueFrom | None = None,
    until: arguments.DueUntil | None = None,
    status: arguments.StateFilter | None = None,
    tenancy: arguments.TenancyFilter | None = None,
    agent: AgentFilter | None = None,
    page: Page = 1,
) -> ChequeList:
    """List rent cheques by date. With no first day, status or tenancy, only the unpaid."""
    first, last = _span(ctx, day, until)
    where = [*_whose(ctx, tenancy, agent), tenancies.between(Cheque.due, first, last)]
    if status:
        where.append(Cheque.status == ChequeState(status))
    elif not tenancy:
        where.append(Cheque.status != ChequeState.CANCELLED if first else Cheque.status.in_(UNPAID))
    sums = tenancies.cheque_sums(ctx.db, *where)
    total = sum(count for _currency, count, _mills in sums)
    found = tenancies.cheques(ctx.db, *where, offset=(page - 1) * CHEQUES_A_PAGE, limit=CHEQUES_A_PAGE)
    return ChequeList(
        total=total,
        results=[ChequeRow.of(ctx, each) for each in found],
        unpaid=[Sum(amount=in_units(int(mills)), currency=currency) for currency, _count, mills in sums if mills],
        next_page=page_after(page, CHEQUES_A_PAGE, total),
        arguments=_as_arguments(first, last, tenancy=tenancy, agent=agent, status=status),
        filters=_in_words(first, last, tenancy, agent, status and CHEQUE_STATES[ChequeState(status)]),
    )


@tool("Sara's cheque bounced", "cheque 3 cleared", "شيك سارة اتصرف")
def update_cheque(
    ctx: ToolContext,
    cheque: ChequeRef,
    status: arguments.NewState | None = None,
    day: Annotated[arguments.ChequesDay | None, about("its date")] = None,
    amount: arguments.Rent | None = None,
    number: arguments.ChequesNumber | None = None,
    bank: arguments.Bank | None = None,
) -> Proposal:
    """Record what became of a rent cheque, or correct it. With `replaced`, the rest is of the new cheque."""
    found = rules.find_cheque(ctx, cheque, status)
    details: Json = {"due": clock.resolve_day(ctx, day) if day else None, "number": number, "bank": bank}
    details = filled(details | {"amount_mills": None if amount is None else correcting.mills_of(found, amount)})
    if not (status or details):
        raise Refusal(_("Did it clear, did it bounce, or was it replaced?"))
    return correcting.propose_for_a_cheque(ctx, found, ChequeState(status) if status else None, details)


@tool("the index is 130k, how much can the rent of S1022 go up?", "المؤشر ١٣٠ ألف، كم أقدر أزيد إيجار سارة؟")
def calculate_rent_rise(
    ctx: ToolContext, index: arguments.Index, tenancy: TenancyRef | None = None, rent: arguments.Rent | None = None
) -> RentRise:
    """Work out the rise that Dubai's bands allow, for a tenancy or a rent."""
    if rent is not None:
        currency = rent.currency or index.currency or "AED"
        return RentRise.of(to_mills(rent), currency, rent.period or index.period or "year", index)
    if not tenancy:
        raise Refusal(_("Which tenancy? Name its tenant or its listing."))
    contract = Contract.of(rules.find(ctx, tenancy))
    return RentRise.of(contract.latest_rent_mills, contract.currency, contract.period, index)


def _whose(ctx: ToolContext, tenancy: str | None, agent: str | None) -> list[Condition]:
    where = rules.within_reach(ctx)
    if agent and (ids := whose(ctx, agent).ids):
        where.append(tenancies.of_agents(ids, or_the_firms=False))
    if tenancy:
        where.append(Tenancy.id.in_([each.id for each in rules.named(ctx, tenancy)]))
    return where


def _span(ctx: ToolContext, day: str | None, until: str | None) -> tuple[date | None, date | None]:
    """With only a last day, it takes in all that went before."""
    if not day:
        return None, clock.resolve_day(ctx, until) if until else None
    both = clock.as_arguments(ctx, day, until)
    return date.fromisoformat(both["day"]), date.fromisoformat(both["until"])


def _as_arguments(first: date | None, last: date | None, **others: str | None) -> Json:
    return filled({"day": first and first.isoformat(), "until": last and last.isoformat(), **others})


def _in_words(first: date | None, last: date | None, tenancy: str | None, agent: str | None, state: str | None) -> str:
    """Every filter that is in force."""
    which = _("tenancy {id}", id=tenancy) if tenancy and tenancy.isdecimal() else tenancy
    return joined(" · ", [which, agent, state, _span_in_words(first, last)])


def _span_in_words(first: date | None, last: date | None) -> str:
    if not last:
        return ""
    if not first:
        return _("up to {day}", day=wording.day(last))
    return (
        wording.day(last) if first == last else _("{first} to {last}", first=wording.day(first), last=wording.day(last))
    )
