"""Correcting a tenancy's latest term, and recording what has become of a cheque."""

from collections.abc import Iterator
from datetime import date

from store.brokerage.tenancies import UNPAID, Cheque, ChequeState, Tenancy
from store.engine.tables import Json, to_mills
from tools.deals.letting import Letting
from tools.deals.results import money
from tools.kit import clock
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.tenancies import changes, rules, schedule
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.results import CHEQUE_STATES, ChequeRow, TenancyRow, cheques_in_words, facts_of, naming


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
        after = rules.with_deposit(after, given.deposit)
    return after.following(before) if given.cheques is None else rules.with_cheques(after, given.cheques)


def propose(ctx: ToolContext, tenancy: Tenancy, after: Contract) -> Proposal:
    before, home = Contract.of(tenancy), tenancy.listing
    if after.cells() == before.cells():
        raise Refusal(_("That is already recorded."))
    rules.require_the_home_free(ctx, home, after, tenancy)
    is_staying = bool(before.last_day) and not after.last_day
    if is_staying and tenancy.is_over and home.status not in ("available", "rented"):
        raise Refusal(_("{ref} is no longer available.", ref=home.ref))

    def apply() -> TenancyRow:
        changes.save(ctx, tenancy, after)
        return TenancyRow.of(ctx, tenancy)

    facts = naming(ctx, tenancy) | differences(ctx, before, after)
    facts |= changes.taking(ctx, [home]).facts if is_staying else {}
    warnings = joined("\n", [*rules.doubts(after), *_forgotten(before, after)])
    return Proposal(_("Correct tenancy"), facts | filled({WARNING: warnings}), f"tenancy:{tenancy.id}", apply)


def differences(ctx: ToolContext, before: Contract, after: Contract) -> dict[str, str]:
    """Cheques are shown only as they will be."""
    old, new, found = facts_of(ctx, before), facts_of(ctx, after), {}
    for label in (each for each in new | old if old.get(each) != new.get(each)):
        was, becomes = old.get(label), new.get(label, _("none"))
        found[label] = wording.change(was, becomes) if was and label != _("Cheques") else becomes
    return found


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
        WARNING: joined("\n", _about_a_cheque(ctx, contract, old, new)),
    }
    return Proposal(_("Update cheque"), filled(facts), f"cheque:{cheque.id}", apply)


def mills_of(cheque: Cheque, amount: Sum) -> int:
    amount.require(cheque.tenancy.currency, "")
    if not amount:
        raise Refusal(_("A cheque's amount must be above zero."))
    return to_mills(amount)


def _about_a_cheque(ctx: ToolContext, contract: Contract, old: ChequeValues, new: ChequeValues) -> Iterator[str]:
    if new.status != old.status and new.status in (ChequeState.CLEARED, ChequeState.BOUNCED) and new.due > ctx.today:
        yield _("Its date is still to come.")
    if old.status == ChequeState.REPLACED != new.status:
        yield _("The cheque that replaced it stays too.")
    if gap := new.amount_mills - old.amount_mills:
        yield _("That changes the sum of the cheques by {amount}.", amount=money(abs(gap), contract.currency))


def _forgotten(before: Contract, after: Contract) -> Iterator[str]:
    def settled(contract: Contract) -> int:
        return sum(each.status in (ChequeState.CLEARED, ChequeState.BOUNCED) for each in contract.cheques)

    if settled(after) < settled(before):
        yield _("Some of the cheques that this replaces had cleared or bounced.")
