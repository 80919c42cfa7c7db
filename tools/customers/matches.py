"""Telling agents when a listing has come to meet a customer's saved needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from store.brokerage import customers, listings, reminders, searching
from store.brokerage.customers import OPEN, Customer
from store.brokerage.listings import Listing, Market, market_of
from store.brokerage.needs import agents_with_needs, customers_by_needs
from store.brokerage.reminders import Reminder
from store.engine.db import Condition, Db
from store.engine.tables import MILLS, Json
from store.firm.members import Member
from tools.kit.arguments import alternatives
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language.phrases import _, joined, plural
from tools.language.text import fold
from tools.language.wording import and_more
from tools.listings.filters import Filter
from tools.listings.search import Search, describe_match

MOST_SHOWN = 3
MOST_CUSTOMERS = 20
_TOLD_WITHOUT_A_SEARCH = {"city", "district", "purpose", "type", "min_bedrooms", "min_price", "max_price"}
_STILL_LOOKING = customers.those(stage=OPEN)


class Profile(NamedTuple):
    """What most saved needs ask of a listing, apart from its price."""

    city: str | None
    district: str | None
    compound: str | None
    type: str | None
    bedrooms: int | None
    market: Market


class Fall(NamedTuple):
    """A listing's price before a write and after it, in mills."""

    before: int | None  # None for a listing that is new on the market.
    now: int | None


class Candidates(NamedTuple):
    profiles: list[Profile]
    is_unsure: bool  # The place may be part of an address, and a profile has none.


def announce(db: Db) -> None:
    """Have each agent told what this write has brought for their customers."""
    for agent_id in agents_with_needs(db, _STILL_LOOKING):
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
        if (lines := _new_for(db, Filter.of(**needs), reminder.revision)) and ctx.reveal(customer):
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
    return joined("\n", [*lines, and_more(sum(counts.values()) - len(found))])


def _wanting(
    db: Db, on_offer: dict[Profile, list[Fall]], among: Sequence[Condition], **criteria: Any
) -> list[tuple[int, Json]]:
    """Each one's id and needs, the oldest customer first."""
    sieve = _Sieve(db, on_offer, criteria)
    found = customers_by_needs(db, [*_STILL_LOOKING, *among], sieve.may_meet)
    wanting = {each: needs for needs, ids in found if sieve.meets(needs) for each in ids}
    return sorted(wanting.items())


class _Sieve:
    """Tells whether what is on offer meets someone's needs, mostly without a search."""

    def __init__(self, db: Db, on_offer: dict[Profile, list[Fall]], criteria: Json) -> None:
        self._db, self._on_offer, self._criteria = db, on_offer, criteria
        self._in_area = cache(self._find_in_area)
        self._of_a_kind = cache(self._find_of_a_kind)

    def may_meet(self, outline: Json) -> bool:
        return bool(self._candidates(outline).profiles)

    def meets(self, saved: Json) -> bool:
        wanted, is_unsure = self._candidates(saved)
        if not wanted:
            return False
        needs = Filter.of(**saved)
        has_rents = any(each.market.period for each in wanted)
        is_of_a_plan = not saved.keys().isdisjoint(("max_down_payment", "max_monthly", "min_years"))
        falls = (fall for each in wanted for fall in self._on_offer[each])
        if not (has_rents or is_of_a_plan or any(_is_within_budget(needs, fall) for fall in falls)):
            return False
        only_a_search_can_tell = is_unsure or has_rents or not saved.keys() <= _TOLD_WITHOUT_A_SEARCH
        return not only_a_search_can_tell or _finds_any(self._db, needs, self._criteria)

    def _candidates(self, needs: Json) -> Candidates:
        return self._of_a_kind(*map(needs.get, ("type", "min_bedrooms", "city", "district", "purpose")))

    def _find_of_a_kind(self, types: str | None, min_bedrooms: int | None, *area: str | None) -> Candidates:
        found = self._in_area(*area)
        return found._replace(profiles=[each for each in found.profiles if _is_wanted(each, types, min_bedrooms)])

    def _find_in_area(self, city: str | None, district: str | None, purpose: str | None) -> Candidates:
        search = Search(self._db, Filter.of(city=city, district=district, purpose=purpose))
        in_no_address = set(map(fold, search.places.unknown))
        by_name = [each for each in search.criteria.areas if in_no_address.issuperset(each.in_address)]
        profiles = [
            each
            for each in self._on_offer
            if each.market in search.markets
            and all({each.city, each.district, each.compound}.intersection(area.names) for area in by_name)
        ]
        return Candidates(profiles, is_unsure=len(by_name) < len(search.criteria.areas))


def _finds_any(db: Db, needs: Filter, criteria: Json) -> bool:
    search = Search(db, needs)
    return any(searching.count(db, replace(search.criteria, **criteria), market).total for market in search.markets)


def _is_wanted(profile: Profile, types: str | None, min_bedrooms: int | None) -> bool:
    is_a_studio = (profile.type, profile.bedrooms) == ("apartment", 0)  # As in a search.
    its_types = {profile.type, "studio"} if is_a_studio else {profile.type}
    is_of_a_type = not types or not its_types.isdisjoint(alternatives(types))
    return is_of_a_type and (profile.bedrooms or 0) >= (min_bedrooms or 0)


def _is_within_budget(needs: Filter, fall: Fall) -> bool:
    """Now, and not before."""
    least = (needs.min_price or 0) * MILLS
    if needs.max_price is None:
        return fall.before is None and (fall.now or 0) >= least
    most = needs.max_price * MILLS
    return fall.now is not None and least <= fall.now <= most and (fall.before is None or fall.before > most)
