"""Correcting a tenancy's latest term, and recording what has become of a cheque."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from store.brokerage import tenancies
from store.brokerage.tenancies import SETTLED, UNPAID, Cheque, ChequeState, Tenancy
from store.engine.tables import Json, to_mills
from tools.customers.results import name_of
from tools.deals.letting import Letting
from tools.deals.results import money
from tools.kit import clock
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.tenancies import changes, dealings, rules, schedule
from tools.tenancies.cards import CHEQUE_STATES, cheques_in_words, differences, naming
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.results import ChequeRow, TenancyRow


def amended(ctx: ToolContext, before: Contract, given: Letting, rent: Sum | None, ends: date | None) -> Contract:
    """A term keeps its length when its start is moved."""
    after = before.but(**filled({"registration": given.registration, "yearly_rise": given.yearly_rise}))
    if given.starts or given.months or ends:
        starts = clock.resolve_day(ctx, given.starts) if given.starts else before.starts
        months = given.months or (int(before.months) if before.months.denominator == 1 else None)
        as_long = schedule.last_day(starts, months) if months else before.ends
        after = after.but(starts=starts, ends=ends or as_long)
    if after.ends < after.starts:
        raise Refusal(_("A term cannot end before it starts."))
    if rent is not None:
        after = rules.with_rent(after, rent)
    if given.deposit:
        given.deposit.require(after.currency)
        after = after.with_deposit(given.deposit)
    if given.cheques is None or given.cheques == len(before.own_cheques):
        return after.following(before)
    return rules.with_cheques(after, given.cheques)


def propose(ctx: ToolContext, tenancy: Tenancy, after: Contract) -> Proposal:
    before, home = Contract.of(tenancy), tenancy.listing
    if after.cells() == before.cells():
        raise Refusal(_("That is already recorded."))
    rules.require_the_home_free(ctx, home, after, tenancy)
    is_staying = bool(before.last_day) and not after.last_day
    if is_staying and tenancy.is_over and home.status not in ("available", "rented"):
        raise Refusal(_("{ref} is no longer available.", ref=home.ref))
    of_its_deal = dealings.repricing_its_deal(ctx, tenancy, after)

    def apply() -> TenancyRow:
        changes.save(ctx, tenancy, after)
        of_its_deal.apply()
        return TenancyRow.of(ctx, tenancy)

    facts = naming(ctx, tenancy) | differences(ctx, before, after) | of_its_deal.facts
    warnings = [*rules.doubts(after), *forgotten(before, after), facts.pop(WARNING, None)]
    if is_staying:
        facts |= changes.taking(ctx, [home]).facts
        warnings += _next_tenants(ctx, tenancy)
    facts |= filled({WARNING: joined("\n", warnings)})
    return Proposal(_("Correct tenancy"), facts, f"tenancy:{tenancy.id}", apply)


def propose_for_a_cheque(ctx: ToolContext, cheque: Cheque, status: ChequeState | None, details: Json) -> Proposal:
    """If it is being replaced, the details are those of the new one."""
    tenancy, old = cheque.tenancy, ChequeValues.model_validate(cheque)
    contract, replacement = Contract.of(tenancy), None
    if old.status == ChequeState.CANCELLED or (status == ChequeState.REPLACED and old.status not in UNPAID):
        raise Refusal(_("That cheque is {status}.", status=CHEQUE_STATES[old.status]))
    if status == ChequeState.REPLACED:
        new = old.but(status=status)
        replacement = ChequeValues(term=old.term, due=max(old.due, ctx.today), amount_mills=old.amount_mills)
        replacement = replacement.but(**details)
    else:
        new = old.but(status=status or old.status, **details)
    if new == old:
        raise Refusal(_("That is already recorded."))
    cheques = [new if row is cheque else ChequeValues.model_validate(row) for row in tenancy.cheques]
    after = contract.but(cheques=(*cheques, *filter(None, [replacement])))

    def apply() -> ChequeRow:
        changes.save(ctx, tenancy, after)
        row = ChequeRow.of(ctx, cheque)
        if replacement:
            row.replacement = ChequeRow.of(ctx, max(tenancy.cheques, key=lambda each: each.id))
        return row

    was, becomes = (cheques_in_words([each], contract.currency, with_states=False) for each in (old, new))
    facts = {
        **naming(ctx, tenancy),
        _("Cheque"): was if was == becomes else wording.change(was, becomes),
        _("Status"): wording.change(*(CHEQUE_STATES[each.status] for each in (old, new))) if status else None,
        _("New cheque"): cheques_in_words([replacement], contract.currency) if replacement else None,
        _("Bank"): details.get("bank"),
        WARNING: joined("\n", _about_a_cheque(ctx, contract, old, new, replacement)),
    }
    return Proposal(_("Update cheque"), filled(facts), f"cheque:{cheque.id}", apply)


def mills_of(cheque: Cheque, amount: Sum) -> int:
    amount.require(cheque.tenancy.currency, "")
    if not amount:
        raise Refusal(_("A cheque's amount must be above zero."))
    return to_mills(amount)


def _about_a_cheque(
    ctx: ToolContext, contract: Contract, old: ChequeValues, new: ChequeValues, replacement: ChequeValues | None
) -> Iterator[str]:
    if new.status != old.status and new.status in SETTLED and new.due > ctx.today:
        yield _("Its date is still to come.")
    if old.status == ChequeState.REPLACED and new.status != ChequeState.REPLACED:
        yield _("The cheque that replaced it stays too.")
    gap = (replacement or new).amount_mills - old.amount_mills
    if replacement and gap < 0:
        yield _("The new cheque is {amount} less than the one that it replaces.", amount=money(-gap, contract.currency))
    elif gap:
        yield _("That changes the sum of the cheques by {amount}.", amount=money(abs(gap), contract.currency))


def forgotten(before: Contract, after: Contract) -> Iterator[str]:
    """A warning if a cheque that has cleared or bounced would be lost, as with a new list of them."""

    def settled(contract: Contract) -> Counter[tuple[int, int]]:
        return Counter((each.term, each.amount_mills) for each in contract.cheques if each.status in SETTLED)

    if settled(before) - settled(after):
        yield _("Some of the cheques that this replaces had cleared or bounced.")


def _next_tenants(ctx: ToolContext, tenancy: Tenancy) -> Iterator[str]:
    for other in tenancies.matching(ctx.db, Tenancy.starts > tenancy.starts, listing_id=tenancy.listing_id):
        tenant = other.customer if rules.is_within_reach(ctx, other) else None
        yield _(
            "{ref} is let to {tenant} from {day}. This tenant cannot stay beyond that unless that letting is undone.",
            ref=tenancy.listing.ref,
            tenant=name_of(ctx, tenant) if tenant else _("another tenant"),
            day=wording.day(Contract.of(other).moved_in),
        )
