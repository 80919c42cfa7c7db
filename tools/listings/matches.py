"""Telling agents when a listing has come to meet a customer's saved needs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from store.brokerage import customers, listings, reminders, searching
from store.brokerage.customers import Customer
from store.brokerage.listings import Market
from store.brokerage.reminders import Reminder
from store.engine.db import Db
from store.engine.tables import Json, to_mills
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language.phrases import _, joined, plural
from tools.listings.search import Search, saved_needs
from tools.listings.wording import describe

MOST_SHOWN = 3
MOST_CUSTOMERS = 20


class Kind(NamedTuple):
    """All that saved needs can ask of a listing, apart from its price."""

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
    facts: dict[str, str] = {}
    for customer_id in _customers_with_news(db, reminder):
        if len(facts) == MOST_CUSTOMERS:
            others += 1
            continue
        customer = db.one(Customer, customer_id)
        if (lines := _new_for(db, customer, reminder)) and ctx.reveal(customer):
            facts[f"{customer.name} #{customer.id}"] = lines
    more = plural("There is news for {n} more customer.", "There is news for {n} more customers.", others)
    notes: list[str] = [more] if others else []
    return View(_("New matches for your customers"), facts=facts, notes=notes, is_card=True) if facts else None


def _new_for(db: Db, customer: Customer, reminder: Reminder) -> str:
    search = Search(db, saved_needs(customer.needs))
    search.criteria = replace(search.criteria, new_in_revision=reminder.revision)
    if not (counts := search.counts(by_price=search.has_budget)):
        return ""
    found = searching.page(db, search.criteria, list(counts), "price_asc", 0, MOST_SHOWN)
    more = sum(counts.values()) - len(found)
    return joined("\n", [*map(describe, found), _("and {more:,} more", more=more) if more else None])


def _customers_with_news(db: Db, reminder: Reminder) -> Iterator[int]:
    """A sieve, so that there need not be a search for each customer. Those who want the same share its work."""
    news: dict[Kind, list[Fall]] = defaultdict(list)
    for city, district, compound, type_, bedrooms, *market, before, now in listings.news(db, reminder.revision or 0):
        news[Kind(city, district, compound, type_, bedrooms, Market(*market))].append(Fall(before, now))
    by_area: dict[tuple[str, ...], list[Kind]] = {}
    by_wish: dict[tuple[object, ...], list[Fall]] = {}
    for customer_id, needs in customers.needs_of(db, reminder.member_id) if news else ():
        area = tuple(needs.get(name, "") for name in ("city", "district", "purpose"))
        wish = (area, needs.get("type"), needs.get("min_bedrooms"))
        if area not in by_area:
            by_area[area] = _in_area(db, list(news), *area)
        if wish not in by_wish:
            by_wish[wish] = [fall for kind in by_area[area] if _is_wanted(kind, needs) for fall in news[kind]]
        budget = to_mills(saved_needs(needs)["max_price"]) if "max_price" in needs else None
        if any(_has_come_within(budget, fall) for fall in by_wish[wish]):
            yield customer_id


def _in_area(db: Db, kinds: list[Kind], city: str, district: str, purpose: str) -> list[Kind]:
    search = Search(db, {"city": city, "district": district, "purpose": purpose})
    kinds = [kind for kind in kinds if kind.market in search.markets]
    for area in (each for each in search.criteria.areas if not each.in_address or search.places.unknown):
        kinds = [kind for kind in kinds if not {kind.city, kind.district, kind.compound}.isdisjoint(area.names)]
    return kinds


def _is_wanted(kind: Kind, needs: Json) -> bool:
    return needs.get("type") in (None, kind.type) and (kind.bedrooms or 0) >= needs.get("min_bedrooms", 0)


def _has_come_within(budget: int | None, fall: Fall) -> bool:
    if budget is None:
        return fall.before is None
    return fall.now is not None and fall.now <= budget and (fall.before is None or fall.before > budget)
