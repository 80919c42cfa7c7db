"""Ending a tenancy, on time or early."""

from datetime import date

from store.brokerage import tenancies
from store.brokerage.tenancies import UNPAID, ChequeState, Tenancy, holds_its_home
from tools.deals.results import money
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import STATUS_NAMES
from tools.tenancies import changes, rules
from tools.tenancies.cards import cheques_in_words, naming, term_in_words
from tools.tenancies.contract import Contract
from tools.tenancies.results import TenancyRow
from tools.tenancies.schedule import A_DAY


def propose(ctx: ToolContext, tenancy: Tenancy, last_day: date) -> Proposal:
    before = Contract.of(tenancy)
    if last_day == before.last_day:
        raise Refusal(_("That is already recorded."))
    if last_day < before.moved_in <= ctx.today:
        raise Refusal(_("That tenancy began only on {day}.", day=wording.day(before.moved_in)))
    after = before.ending_on(last_day)
    rules.require_the_home_free(ctx, tenancy.listing, after, tenancy)

    def apply() -> TenancyRow:
        changes.save(ctx, tenancy, after)
        return TenancyRow.of(ctx, tenancy)

    unpaid = [each for each in after.cheques if each.status in UNPAID and each.due <= ctx.today]
    warnings = [
        _("That is before the tenancy begins.") if last_day < before.moved_in else None,
        _("That is after the end of its term.") if last_day > before.ends + A_DAY else None,
    ]
    facts = {
        **naming(ctx, tenancy),
        _("Term"): term_in_words(before),
        _("Tenant's last day"): wording.day(last_day),
        **of_its_cheques(before, after),
        _("Cheques that have not cleared"): cheques_in_words(unpaid, after.currency),
        _("Security deposit"): money(after.deposit_mills, after.currency) if after.deposit_mills else None,
        _("Status"): _of_its_home(ctx, tenancy, after),
        WARNING: joined("\n", warnings),
    }
    return Proposal(_("End tenancy"), filled(facts), f"tenancy:{tenancy.id}", apply)


def of_its_cheques(before: Contract, after: Contract) -> dict[str, str]:
    changed = [new for old, new in zip(before.cheques, after.cheques, strict=True) if old != new]
    labels = {
        ChequeState.CANCELLED: _("Cheques that will be cancelled"),
        ChequeState.DUE: _("Cheques that are due again"),
    }
    facts = {
        label: cheques_in_words([each for each in changed if each.status == state], after.currency, with_states=False)
        for state, label in labels.items()
    }
    return filled(facts)


def _of_its_home(ctx: ToolContext, tenancy: Tenancy, after: Contract) -> str | None:
    others = tenancies.matching(ctx.db, holds_its_home(), Tenancy.id != tenancy.id, listing_id=tenancy.listing_id)
    if others:
        return _("It stays rented, as it has another tenancy.")
    if not changes.is_over(ctx, after):
        return _("On offer now, and vacant from {day}.", day=wording.day(after.until + A_DAY))
    return None if tenancy.is_over else wording.change(STATUS_NAMES["rented"], STATUS_NAMES["available"])
