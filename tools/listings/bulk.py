"""Choosing many listings, and changing them together."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from store.brokerage import listings, searching, stock
from store.brokerage.listings import PRIVATE, Market
from store.brokerage.stock import ListingValues, Stocked
from store.engine.database import to_json
from store.engine.db import Db
from store.engine.tables import Json, from_mills
from tools.kit.arguments import Lines
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import headers, rules, values
from tools.listings.changes import Change
from tools.listings.detail_finders import several_refs
from tools.listings.repricing import Repricing
from tools.listings.search import Search
from tools.listings.sheet import preview

Refs = Annotated[Lines, Finder(several_refs)]


def chosen(ctx: ToolContext, wanted: Json, phase: str | None, refs: Sequence[str], *, to_relist: bool) -> list[Stocked]:
    """A developer's new prices are not for what is already sold. A ref means its listing, whatever that is."""
    if not wanted and not refs:
        raise Refusal(_("Say which listings: by source, compound, developer, district, type or refs."))
    search = Search(ctx.db, wanted | {"status": "any" if refs else "off_market" if to_relist else "available"})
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


def changes_to(listings_chosen: Sequence[Stocked], given: Json, price: Repricing | None) -> list[Change]:
    if price and price.amount is not None and len({listings.market_of(each.listing) for each in listings_chosen}) > 1:
        raise Refusal(_("Those listings mix sales and rents, or currencies, so one amount cannot suit them all."))
    changed = []
    for stocked in listings_chosen:
        after = stocked.listing._replace(**given)
        if price and (after.price_mills or not price.direction):
            after = price.applied_to(after)
        if after != stocked.listing:
            changed.append(Change(stocked, after))
    if not changed:
        raise Refusal(_("That would change nothing in them."))
    return changed


def facts(changed: Sequence[Change], of: Sequence[Stocked]) -> dict[str, str]:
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
    shown, more = changed[: preview.MOST_CHANGES], len(changed) - preview.MOST_CHANGES
    listed = [*map(Change.in_words, shown), _("and {more:,} more", more=more) if more > 0 else None]
    said = {
        _("Listings"): _(
            "{changed:,} changed, {unchanged:,} unchanged", changed=len(changed), unchanged=len(of) - len(changed)
        ),
        _("Changes"): joined("\n", listed),
        _("Their prices in all"): joined("\n", lines),
    }
    return filled(said)


def with_column_moved(db: Db, header: str, *, private: bool) -> list[Change]:
    leaves, enters = ("extra_json", "private_json") if private else ("private_json", "extra_json")
    moved = []
    for stocked in (each for each in stock.everything(db) if getattr(each.listing, leaves)):
        old, new = (json.loads(getattr(stocked.listing, name) or "{}") for name in (leaves, enters))
        if going := {name: old.pop(name) for name in list(old) if key(name) == key(header)}:
            columns: Json = {leaves: to_json(old) if old else None, enters: to_json(new | going)}
            # What was read from it would give it away.
            columns |= dict.fromkeys(
                headers.names_of(header) & {*ListingValues._fields} - {*PRIVATE} if private else ()
            )
            moved.append(Change(stocked, stocked.listing._replace(**columns)))
    return moved
