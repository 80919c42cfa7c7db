"""Choosing many listings, and changing them together."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from store.brokerage import listings, searching, stock
from store.brokerage.listings import Market
from store.brokerage.stock import Stocked
from store.engine.tables import Json, from_mills
from tools.kit.arguments import Lines
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.members import find_member
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import cards, changes, rules, values
from tools.listings.changes import Change
from tools.listings.detail_finders import several_refs
from tools.listings.filters import Filter
from tools.listings.plans import carrying
from tools.listings.repricing import Repricing
from tools.listings.results import ListingsChanged
from tools.listings.search import Search

Refs = Annotated[Lines, Finder(several_refs)]


def chosen(
    ctx: ToolContext, wanted: Filter, phase: str | None, refs: Sequence[str], *, to_relist: bool
) -> list[Stocked]:
    """A developer's new prices are not for what is already sold. A ref means its listing, whatever that is."""
    if not wanted.given and not refs:
        raise Refusal(_("Say which listings: by source, compound, developer, district, type or refs."))
    search = Search(ctx.db, wanted.but(status="any" if refs else "off_market" if to_relist else "available"))
    if search.places.unknown:
        about = {"name": search.places.unknown[0], "near": joined(", ", search.places.suggestions()) or _("no place")}
        raise Refusal(_("No place called {name} is known. Try: {near}.", **about))
    ids = searching.ids(ctx.db, search.criteria, search.markets)
    if refs:
        ids &= {rules.find(ctx.db, ref).id for ref in refs}
    found = stock.with_ids(ctx.db, ids)
    found = [each for each in found if not phase or key(each.listing.phase or "") == key(values.phase(phase))]
    if not found:
        raise Refusal(joined(" ", [_("No available listings match."), *search.notes]))
    return found


def propose(
    ctx: ToolContext,
    of: Sequence[Stocked],
    subject: str,
    price: Repricing | None,
    status: str | None,
    agent: str | None,
) -> Proposal:
    holder = find_member(ctx, agent) if agent else None
    given: Json = filled({"status": status, "holder": holder and holder.name, "holder_id": holder and holder.id})
    changed = _changes_to(of, given, price)

    def apply() -> ListingsChanged:
        changes.save(ctx, changes=changed, by_person=True)
        return ListingsChanged(changed=len(changed))

    facts = _facts(changed, of) | changes.consequences(ctx, changed).facts | cards.warning(changed)
    return Proposal(_("Update listings"), facts, subject, apply)


def _changes_to(listings_chosen: Sequence[Stocked], given: Json, price: Repricing | None) -> list[Change]:
    if price and price.amount is not None and len({listings.market_of(each.listing) for each in listings_chosen}) > 1:
        raise Refusal(_("Those listings mix sales and rents, or currencies, so one amount cannot suit them all."))
    changed = []
    for stocked in listings_chosen:
        after = stocked.listing._replace(**given)
        if price and (after.price_mills or not price.direction):
            after = price.applied_to(after)
            carrying.require_sound_plans(stocked.listing, after)
        if after != stocked.listing:
            changed.append(Change(stocked, after))
    if not changed:
        raise Refusal(_("That would change nothing in them."))
    return changed


def _facts(changed: Sequence[Change], of: Sequence[Stocked]) -> dict[str, str]:
    """The sums cover the rows that are too many to list, so that a change to any of them calls for a new card."""
    sums: dict[Market, list[int]] = defaultdict(lambda: [0, 0])
    for each in changed:
        total = sums[listings.market_of(each.after)]
        total[0] += each.before.price_mills or 0
        total[1] += each.after.price_mills or 0
    lines = []
    for market, totals in sums.items():
        before, after = (wording.money(from_mills(each), market.currency, market.period) for each in totals)
        lines.append(before if before == after else wording.change(before, after))
    shown = changed[: cards.MOST_CHANGES]
    listed = [*map(cards.change_in_words, shown), wording.and_more(len(changed) - len(shown))]
    said = {
        _("Listings"): _(
            "{changed:,} changed, {unchanged:,} unchanged", changed=len(changed), unchanged=len(of) - len(changed)
        ),
        _("Changes"): joined("\n", listed),
        _("Their prices in all"): joined("\n", lines),
    }
    return filled(said)
