"""Telling agents when a listing has come to meet a customer's saved needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from store.brokerage import customers, listings, reminders, searching
from store.brokerage.customers import Customer
from store.brokerage.listings import Listing, Market, market_of
from store.brokerage.reminders import Reminder
from store.engine.database import to_json
from store.engine.db import Condition, Db
from store.engine.tables import MILLS, Json
from store.firm.members import Member
from tools.kit.arguments import alternatives
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language.phrases import _, joined, plural
from tools.listings.filters import Filter
from tools.listings.search import Search, describe_match

MOST_SHOWN = 3
MOST_CUSTOMERS = 20
_SIFTED = {"city", "district", "purpose", "type", "min_bedrooms", "min_price", "max_price"}


class Profile(NamedTuple):
    """What most saved needs ask of a listing, apart from its price."""

    city: str | None
    district: str | None
    compound: str | None
    type: str | None
    bedrooms: int | None
    market: Market


class Fall(NamedTuple):
    before: int | None  # None for a listing that is new on the market.
    now: int | None


def announce(db: Db) -> None:
    """Have each agent told what this write has brought for their customers."""
    for agent_id in customers.agents_with_needs(db):
        reminders.add(db, "matches", db.one(Member, agent_id), db.now, revision=db.org.revision)


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    db, others = ctx.db, 0
    news: dict[Profile, list[Fall]] = defaultdict(list)
    for city, district, compound, type_, bedrooms, *market, before, now in listings.news(db, reminder.revision or 0):
        news[Profile(city, district, compound, type_, bedrooms, Market(*market))].append(Fall(before, now))
    facts: dict[str, str] = {}
    theirs = customers.those(agent_id=reminder.member_id)
    for customer_id, needs in _wanting(db, news, theirs, new_in_revision=reminder.revision) if news else ():
        if len(facts) == MOST_CUSTOMERS:
            others += 1
            continue
        customer = db.one(Customer, customer_id)
        if (lines := _new_for(db, needs, reminder.revision)) and ctx.reveal(customer):
            facts[f"{customer.name} #{customer.id}"] = lines
    more = plural("There is news for {n} more customer.", "There is news for {n} more customers.", others)
    notes: list[str] = [more] if others else []
    return View(_("New matches for your customers"), facts=facts, notes=notes, is_card=True) if facts else None


def who_would_want(db: Db, listing: Listing, among: Sequence[Condition]) -> list[int]:
    its = Profile(listing.city, listing.district, listing.compound, listing.type, listing.bedrooms, market_of(listing))
    wanting = _wanting(db, {its: [Fall(None, listing.price_mills)]}, among, status=None, only=listing.id)
    return [customer_id for customer_id, _needs in wanting]


def _new_for(db: Db, needs: Filter, revision: int | None) -> str:
    search = Search(db, needs)
    search.criteria = replace(search.criteria, new_in_revision=revision)
    if not (counts := search.counts(by_price=needs.has_budget)):
        return ""
    found = searching.page(db, search.criteria, list(counts), "price_asc", 0, MOST_SHOWN)
    lines = (describe_match(each, search.criteria) for each in found)
    more = sum(counts.values()) - len(found)
    return joined("\n", [*lines, _("and {more:,} more", more=more) if more else None])


def _wanting(
    db: Db, on_offer: dict[Profile, list[Fall]], among: Sequence[Condition], **criteria: Any
) -> Iterator[tuple[int, Filter]]:
    """A sieve, so that there need not be a search for each customer. Those who want the same share its work."""
    by_area: dict[tuple[object, ...], list[Profile]] = {}
    by_wish: dict[tuple[object, ...], tuple[list[Fall], bool]] = {}
    searched: dict[str, bool] = {}
    for customer_id, saved in customers.needs(db, *among):
        needs = Filter.of(**saved)
        area = (needs.city, needs.district, needs.purpose)
        wish = (area, needs.type, saved.get("min_bedrooms"))
        if area not in by_area:
            by_area[area] = _in_area(db, list(on_offer), needs)
        if wish not in by_wish:
            wanted = [each for each in by_area[area] if _is_wanted(each, *wish[1:])]
            by_wish[wish] = (
                [fall for each in wanted for fall in on_offer[each]],
                any(each.market.period for each in wanted),
            )
        falls, has_rents = by_wish[wish]
        is_of_a_plan = not saved.keys().isdisjoint(("max_down_payment", "max_monthly", "min_years"))
        if not falls or not (has_rents or is_of_a_plan or any(_is_within_budget(needs, fall) for fall in falls)):
            continue
        if has_rents or not saved.keys() <= _SIFTED:  # Only a search can tell.
            if (asked := to_json(saved)) not in searched:
                searched[asked] = _finds_any(db, needs, criteria)
            if not searched[asked]:
                continue
        yield customer_id, needs


def _finds_any(db: Db, needs: Filter, criteria: Json) -> bool:
    search = Search(db, needs)
    return any(searching.count(db, replace(search.criteria, **criteria), market).total for market in search.markets)


def _in_area(db: Db, profiles: list[Profile], needs: Filter) -> list[Profile]:
    search = Search(db, Filter.of(city=needs.city, district=needs.district, purpose=needs.purpose))
    profiles = [each for each in profiles if each.market in search.markets]
    for area in (each for each in search.criteria.areas if not each.in_address or search.places.unknown):
        profiles = [each for each in profiles if not {each.city, each.district, each.compound}.isdisjoint(area.names)]
    return profiles


def _is_wanted(profile: Profile, types: str | None, min_bedrooms: int | None) -> bool:
    is_of_a_type = not types or profile.type in alternatives(types)
    return is_of_a_type and (profile.bedrooms or 0) >= (min_bedrooms or 0)


def _is_within_budget(needs: Filter, fall: Fall) -> bool:
    """Now, and not before."""
    least = (needs.min_price or 0) * MILLS
    if needs.max_price is None:
        return fall.before is None and (fall.now or 0) >= least
    most = needs.max_price * MILLS
    return fall.now is not None and least <= fall.now <= most and (fall.before is None or fall.before > most)
