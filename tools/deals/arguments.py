"""The types of arguments that name an offer or a deal, or give its terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import PlainValidator, WithJsonSchema

from store.brokerage import deals, offers
from store.brokerage.deals import STANDING
from store.brokerage.offers import Offer, OfferState
from tools.customers import rules as customers
from tools.customers.arguments import stored_customers
from tools.deals.commission import MONTHS_OF_RENT
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Id, Line, Portion, about, portion
from tools.kit.finding import Finder, Found, Reading
from tools.language import numbers
from tools.language.phrases import _
from tools.language.text import fold, shorten
from tools.listings.arguments import REFS, ListingRef, refs
from tools.viewings import particulars

_LARGEST_ID = 100_000  # A larger number after "offer" is its amount.
_MOST_IN_MIND = 200
_TOWARDS = ("to", "on", "for", "with", "offer", "of", "send")
_MONTHS = re.compile(r"(?:(\d\d?(?:\.\d\d?)?) ?|one |a )?(?:months?|شهر|شهور)(?:'?s?'? rent| ايجار)?")


def _numbered(reading: Reading) -> Iterator[Found]:
    return (each for each in finders.numbered(reading, "offer") if each.value < _LARGEST_ID)


def _live_offers(reading: Reading) -> Sequence[Offer]:
    ctx = reading.ctx
    return offers.matching(ctx.db, agent_id=ctx.only_agent_id, status=(OfferState.OPEN, OfferState.ACCEPTED))


def _live(reading: Reading) -> Iterator[Found]:
    yield from reading.found(_numbered)
    yield from particulars.one_of(
        reading, _live_offers(reading), lambda row: row.get("id") if "made_on" in row else None
    )


def _deals(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    standing = deals.matching(ctx.db, limit=_MOST_IN_MIND, agent_id=ctx.only_agent_id, status=STANDING)
    yield from finders.numbered(reading, "deal")
    yield from particulars.one_of(reading, standing, lambda row: row.get("id") if "closed_on" in row else None)


def _commissions(reading: Reading) -> Iterator[Found]:
    message = reading.message
    labels = message.places_of("commission") + message.places_of_words("fee", "fees")
    for said in reading.quantities:
        label = message.before(said.start, skipping=("the", "is", "of", "at", "with", "me"))
        is_anothers = any(each.start in (said.end + 1, said.end + 2) for each in reading.quantities)
        beside = [at for at in labels if at == label or (at == said.end and not is_anothers)]
        if said.unit == "percent":
            yield Found(f"{numbers.plain(said.value)}%", [*said.words, *beside], english="2.5%")
        elif beside and said.value > 100 and not any(each.unit == "percent" for each in reading.quantities):
            yield Found(numbers.plain(said.value), [*said.words, *beside], english="commission 50000")
    for at in message.places_of("month") if labels else ():
        if any(abs(at - label) <= 3 for label in labels) and message.term(at - 1) not in ("it", "last", "next"):
            count = next((each for each in reading.quantities if each.end == at and each.value <= 12), None)
            is_half = message.term(message.before(at)) == "half"
            months = "0.5" if is_half else numbers.plain(count.value) if count else "1"
            start = count.start if count else message.before(at) if is_half else at - (message.key(at - 1) == "one")
            if message.key(at - 1) not in ("a", "per", "في") or at - 2 in labels or at + 1 in labels or is_half:
                yield Found(f"{months} month", [*range(start, at + 1), *labels], english="commission 1 month")


def _commission(value: Any) -> Portion:
    text = shorten(str(value), 100)
    found = _MONTHS.fullmatch(fold(text).strip())
    return Portion(f"{found[1] or 1}{MONTHS_OF_RENT}") if found else portion(text)


def _sides(reading: Reading) -> Iterator[Found]:
    """It is made by whoever is named, unless they are whom it is made to."""
    message = reading.message
    buyers = [each.words[0] for each in reading.found(stored_customers)] + [
        at for at in message.places_of("her", "customer") if message.key(at) != "they"
    ]
    for side, places in (("seller", message.places_of("owner")), ("buyer", sorted(buyers)[:1])):
        for at in places:
            before = message.before(at)
            # Arabic puts the verb before its subject.
            is_countered = message.term(before) == "counter" and message.key(before) not in ("رد", "ردت")
            if message.term(before) not in _TOWARDS and message.key(before) not in ("tell", "قول") and not is_countered:
                yield Found(side, [at] if side == "seller" else [], is_weak=True)
                return


def _bids(reading: Reading) -> Iterator[Found]:
    """Also a least, as in "the owner won't go below 2.3m"."""
    floors = [replace(each, role=None) for each in reading.found(finders.amounts) if each.role == "min"]
    return iter(reading.found(finders.prices) or floors)


def _states(reading: Reading) -> Iterator[Found]:
    """What is "not paid yet" is due."""
    message = reading.message
    for found in reading.found(finders.choices(("collected", "fell_through", "due"))):
        before = message.before(found.words[0], skipping=("is", "me", "please", "the"))
        if found.value == "collected" and message.term(before) == "not":
            yield Found("due", range(before, found.words[-1] + 1), english="due")
        else:
            yield found


def _sold_listings(reading: Reading) -> Iterator[Found]:
    """If none is named, it is the one that the customer has an offer on."""
    yield from reading.found(refs)
    ctx = reading.ctx
    for named in sorted(reading.found(stored_customers), key=lambda each: -len(each.words))[:1]:
        ids = {each.id for each in customers.matching(ctx, named.value)}
        theirs = [each for each in _live_offers(reading) if each.customer_id in ids]
        if len(theirs) == 1:
            yield Found(theirs[0].listing.ref, [], "implied")


OfferId = Annotated[Line, about("its id, or its customer's name"), Finder(_numbered)]
LiveOffer = Annotated[OfferId, Finder(_live, _("Which offer? Name its customer or its listing."))]
Bid = Annotated[Amount, Input(_("The seller asks")), Finder(_bids, _("How much?"))]
SoldListing = Annotated[ListingRef, replace(REFS, find=_sold_listings)]
NewState = Annotated[Literal["collected", "fell_through", "due"], Finder(_states)]
StateFilter = Annotated[Literal["due", "collected", "fell_through"], Finder(_states)]
Side = Annotated[Literal["seller", "buyer"], about("seller by default"), Finder(_sides)]
DealId = Annotated[Id, about("from list_deals"), Finder(_deals, _("Which deal? Name its customer or its listing."))]
Commission = Annotated[
    Portion,
    PlainValidator(_commission),
    WithJsonSchema({"type": "string", "description": '"2.5%", an amount, or "1 month" of rent'}),
    Input(_("Commission: 2.5%, or an amount")),
    Finder(_commissions),
]
