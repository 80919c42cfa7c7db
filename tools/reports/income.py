"""Putting the ledger's sums together into the report on deals and their commission."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from store.brokerage import deals, figures
from store.brokerage.deals import DealKind
from store.brokerage.figures import Days, Sums
from store.engine.tables import Json
from store.firm import members
from tools.deals.results import amount
from tools.language.phrases import _, joined
from tools.language.wording import number
from tools.reports import targets
from tools.reports.income_results import AgentsDeals, DealsReport, Figures, OtherDays, Rents, Totals
from tools.reports.results import first_of
from tools.reports.scope import Scope, months_from, months_in
from tools.reports.targets import Aim

_TARGET_FIELDS = {"commission": "target", "sales": "sales_target"}
_COMMISSION_FIELDS = {
    DealKind.SALE: "sales_commission",
    DealKind.LETTING: "rents_commission",
    DealKind.RENEWAL: "renewal_fees",
}

Whose = tuple[int | None, str]  # A member's id, or None for the firm or a team, and a currency.


def report(scope: Scope) -> DealsReport:
    ctx, agent_id = scope.ctx, scope.people.member.id if scope.people.member else None
    days = scope.days or months_from(ctx.today)
    stored = [each for each in deals.targets(ctx.db) if targets.concerns(each, scope.people)]
    aims = targets.over(stored, days)
    is_running = days.first <= ctx.today < days.last
    aims_by_today = targets.over(stored, Days(days.first, ctx.today)) if is_running else {}
    month = months_from(ctx.today)
    is_the_month_so_far = days == Days(month.first, ctx.today) and days != month
    aims_of_the_month = targets.over(stored, month) if is_the_month_so_far else {}
    sums = [*_by_member(scope, days), *([] if agent_id else _together(scope, days))]
    due = figures.still_due(ctx.db, *scope.moments(days), days, scope.agent_ids)
    names = {member.id: member.name for member in members.every(ctx.db)}

    totals, rows = [], []
    for (member_id, currency), theirs in _grouped(sums, aims).items():
        common = _figures(currency, theirs) | _targets(aims, member_id, currency)
        common |= _targets(aims_of_the_month, member_id, currency, "_for_the_month")
        common |= _left_to_targets(common)
        has_sold = any(each.deals or each.price or each.commission or each.collected for each in theirs)
        if member_id and (has_sold or common.keys() & _TARGET_FIELDS.values()):
            rows.append(AgentsDeals(agent=names[member_id], **common))
        if member_id == agent_id:
            common |= _targets(aims_by_today, member_id, currency, "_by_today")
            if agent_id and ctx.access.sees_pay_of(agent_id):
                common["earned"] = amount(sum(each.earned for each in theirs))
            lost = sum(each.fell_through for each in theirs)
            totals.append(Totals(due=amount(due.get(currency, 0)), fell_through=lost, **common))
    totals.sort(key=lambda each: (-each.deals, each.currency))
    rows.sort(key=lambda each: (each.currency, -each.commission, each.agent))

    is_part_of_a_month = days.first.day != 1 or days.last != months_from(days.last).last
    counts = [
        _("Deals count on the day they closed, and money on the day it came in. All before VAT."),
        _("A target counts what is earned at closing, collected or not.") if aims else None,
        _("Targets are pro rata, by days.") if aims and is_part_of_a_month and not aims_of_the_month else None,
    ]
    return DealsReport(
        total=sum(each.deals for each in totals),
        counts=joined(" ", counts),
        totals=totals,
        **first_of(rows, scope.most_rows),
        **scope.described(days),
    )


def compared(scope: Scope, first: date, last: date | None) -> DealsReport:
    """Against the days from `first`: by default as many days, or as many whole months."""
    today, made = scope.ctx.today, report(scope)
    days = scope.days or months_from(today)
    months = list(months_in(days))
    if not last and first.day == 1 and days == (months[0].first, months[-1].last):
        last = months_from(first, len(months)).last
    others = Days(first, last or first + (days.last - days.first))
    made.against = _other_days(scope, others)
    so_far = Days(first, first + (today - days.first))
    if days.first <= today <= days.last and so_far.last < others.last:
        made.against_so_far = _other_days(scope, so_far)
    return made


def _other_days(scope: Scope, days: Days) -> OtherDays:
    sums = _by_member(scope, days) if scope.people.member else _together(scope, days)
    totals = [Figures(**_figures(currency, theirs)) for (_id, currency), theirs in _grouped(sums, ()).items()]
    return OtherDays(day=days.first, until=days.last, totals=sorted(totals, key=lambda each: each.currency))


def _by_member(scope: Scope, days: Days) -> list[Sums]:
    found, access = figures.by_member(scope.ctx.db, days, scope.agent_ids), scope.ctx.access
    return [each if access.sees_pay_of(each.member_id) else each._replace(earned=0) for each in found]


def _together(scope: Scope, days: Days) -> list[Sums]:
    db = scope.ctx.db
    return figures.of_a_team(db, days, scope.agent_ids) if scope.agent_ids else figures.of_the_firm(db, days)


def _grouped(sums: Iterable[Sums], aims: Iterable[Aim]) -> dict[Whose, list[Sums]]:
    """Whoever has a target is there, even with no deal."""
    grouped: dict[Whose, list[Sums]] = defaultdict(list, {(aim.member_id, aim.currency): [] for aim in aims})
    for each in sums:
        if each.deals or each.price or each.commission or each.collected or each.earned or each.fell_through:
            grouped[each.member_id, each.currency].append(each)
    return grouped


def _figures(currency: str, sums: Sequence[Sums]) -> Json:
    sales = [each for each in sums if each.kind == DealKind.SALE]
    lettings = (each for each in sums if each.kind == DealKind.LETTING and (each.deals or each.price))
    rents = [Rents(period=each.period or None, deals=each.deals, value=amount(each.price)) for each in lettings]
    by_kind = {
        name: amount(sum(each.commission for each in sums if each.kind == kind))
        for kind, name in _COMMISSION_FIELDS.items()
    }
    return {
        "currency": currency,
        "deals": sum(each.deals for each in sums),
        "sales": sum(each.deals for each in sales),
        "value": amount(sum(each.price for each in sales)),
        "rents": sorted(rents, key=lambda each: each.period or ""),
        "commission": amount(sum(each.commission for each in sums)),
        "collected": amount(sum(each.collected for each in sums)),
        **by_kind,
    }


def _left_to_targets(figures: Json) -> Json:
    """A month that is under way is measured against its whole target."""
    left = {}
    for name, done in (("target", figures["commission"]), ("sales_target", figures["value"])):
        if target := figures.get(f"{name}_for_the_month") or figures.get(name):
            left[f"left_to_{name}"] = number(max(Decimal(0), Decimal(str(target)) - Decimal(str(done))))
    return left


def _targets(aims: dict[Aim, int], member_id: int | None, currency: str, suffix: str = "") -> Json:
    theirs = {name: aims.get(Aim(member_id, currency, measure)) for measure, name in _TARGET_FIELDS.items()}
    return {name + suffix: amount(mills) for name, mills in theirs.items() if mills}
