"""How a tenancy, its terms and its cheques are worded on cards."""

from collections.abc import Sequence

from store.brokerage.tenancies import ChequeState, Tenancy
from store.engine.tables import from_mills
from tools.customers.results import name_and_phone
from tools.deals.results import money
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings import privacy
from tools.listings.wording import place
from tools.tenancies import notices
from tools.tenancies.contract import ChequeValues, Contract, Term
from tools.tenancies.schedule import WHOLE_TERM

MOST_CHEQUES_SHOWN = 12
CHEQUE_STATES = {
    ChequeState.DUE: _("due"),
    ChequeState.CLEARED: _("cleared"),
    ChequeState.BOUNCED: _("bounced"),
    ChequeState.REPLACED: _("replaced"),
    ChequeState.CANCELLED: _("void"),
}


def rent_in_words(mills: int, currency: str, period: str) -> str:
    if period == WHOLE_TERM:
        return _("{amount} for the whole term", amount=money(mills, currency))
    return wording.money(from_mills(mills), currency, period)


def term_in_words(term: Term) -> str:
    span = _("{first} to {last}", first=wording.day(term.starts), last=wording.day(term.ends))
    months = plural("{n} month", "{n} months", int(term.months)) if term.months.denominator == 1 else None
    return joined(" · ", [span, months])


def cheques_in_words(
    cheques: Sequence[ChequeValues], currency: str, *, with_states: bool = True, between: str = "\n"
) -> str:
    lines: list[str] = []
    for each in sorted(cheques, key=lambda each: each.due):
        state = CHEQUE_STATES[each.status] if with_states and each.status != ChequeState.DUE else None
        number = _("no. {number}", number=each.number) if each.number else None
        lines.append(joined(" · ", [wording.day(each.due), money(each.amount_mills, currency), number, state]))
    return _first_few(lines, between)


def facts_of(ctx: ToolContext, contract: Contract) -> dict[str, str]:
    """The facts of its latest term."""
    currency, notice = contract.currency, notices.last_day_for_notice(ctx, contract)
    facts = {
        _("Term"): term_in_words(contract),
        _("Rent"): rent_in_words(contract.rent_mills, currency, contract.period),
        _("Yearly rise"): f"{contract.yearly_rise:g}%" if contract.yearly_rise else None,
        _("Rent for the term"): money(contract.total_mills, currency)
        if contract.total_mills != contract.rent_mills
        else None,
        _("Cheques"): cheques_in_words(contract.own_cheques, currency),
        _("Security deposit"): money(contract.deposit_mills, currency) if contract.deposit_mills else None,
        _("Registration number"): contract.registration,
        _("Last day for notice"): wording.day(notice) if notice else None,
        _("Tenant's last day"): wording.day(contract.last_day) if contract.last_day else None,
    }
    return filled(facts)


def differences(ctx: ToolContext, before: Contract, after: Contract, between: str = "\n") -> dict[str, str]:
    """The facts of the latest term that change."""
    old, new, found = facts_of(ctx, before), facts_of(ctx, after), {}
    for label in (each for each in new | old if old.get(each) != new.get(each) and each != _("Cheques")):
        was, becomes = old.get(label), new.get(label, _("none"))
        found[label] = wording.change(was, becomes) if was else becomes
    return found | _of_its_cheques(before, after, between)


def _of_its_cheques(before: Contract, after: Contract, between: str) -> dict[str, str]:
    """Each that changes, or else both lists, if they cannot be paired."""
    is_renewed = len(before.terms) != len(after.terms)
    old, new, currency = [] if is_renewed else before.own_cheques, after.own_cheques, after.currency
    if len(old) != len(new):
        lists = {_("Cheques until now"): old, _("Cheques"): new}
        return filled({label: cheques_in_words(each, currency, between=between) for label, each in lists.items()})
    lines: list[str] = []
    for pair in (each for each in zip(old, new, strict=True) if each[0] != each[1]):
        days, sums = [wording.day(each.due) for each in pair], [money(each.amount_mills, currency) for each in pair]
        states, numbers = [CHEQUE_STATES[each.status] for each in pair], [each.number or _("none") for each in pair]
        shown = [days, sums, *(each for each in (states, numbers) if each[0] != each[1])]
        lines.append(joined(" · ", [was if was == now else wording.change(was, now) for was, now in shown]))
    return filled({_("Cheques"): _first_few(lines, between)})


def _first_few(lines: Sequence[str], between: str) -> str:
    return joined(between, [*lines[:MOST_CHEQUES_SHOWN], wording.and_more(len(lines) - MOST_CHEQUES_SHOWN)])


def naming(ctx: ToolContext, tenancy: Tenancy) -> dict[str, str]:
    """The facts that tell a person which tenancy is meant."""
    tenant = name_and_phone(ctx, tenancy.customer) if tenancy.customer else _("erased")
    return {_("Property"): home_in_words(ctx, tenancy), _("Tenant"): tenant}


def home_in_words(ctx: ToolContext, tenancy: Tenancy) -> str:
    ctx.db.has_shown_secrets = True
    home = tenancy.listing
    unit = home.unit_number if privacy.is_trusted_with(ctx, home) else None
    return joined(" · ", [home.ref, place(home.compound, home.district or home.city), unit])
