"""The types of arguments that name an offer or a deal, or give its terms."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import PlainValidator, WithJsonSchema

from store.brokerage import deals, offers
from store.brokerage.deals import STANDING
from store.brokerage.offers import OfferState
from tools.customers.arguments import stored_customers
from tools.deals.commission import MONTHS_OF_RENT
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Id, Line, Portion, about, portion
from tools.kit.finding import Finder, Found, Reading
from tools.language import numbers
from tools.language.phrases import _
from tools.language.text import fold, shorten
from tools.viewings import particulars

_LARGEST_ID = 100_000  # A larger number after "offer" is its amount.
_MOST_IN_MIND = 200
_MONTHS = re.compile(r"(?:(\d\d?(?:\.\d\d?)?) ?|one |a )?(?:months?|شهر|شهور)(?:'?s?'? rent| ايجار)?")


def _numbered(reading: Reading) -> Iterator[Found]:
    return (each for each in finders.numbered(reading, "offer") if each.value < _LARGEST_ID)


def _live(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    live = offers.matching(ctx.db, agent_id=ctx.only_agent_id, status=(OfferState.OPEN, OfferState.ACCEPTED))
    yield from reading.found(_numbered)
    yield from particulars.one_of(reading, live, lambda row: row.get("id") if "made_on" in row else None)


def _deals(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    standing = deals.matching(ctx.db, limit=_MOST_IN_MIND, agent_id=ctx.only_agent_id, status=STANDING)
    yield from finders.numbered(reading, "deal")
    yield from particulars.one_of(reading, standing, lambda row: row.get("id") if "closed_on" in row else None)


def _commissions(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for said in reading.quantities:
        label = message.before(said.start, skipping=("the", "is", "of", "at", "with"))
        labels = [at for at in (label, said.end) if message.term(at) == "commission"]
        if said.unit == "percent":
            yield Found(f"{numbers.plain(said.value)}%", [*said.words, *labels], english="2.5%")
        elif labels and said.value > 100 and not any(each.unit == "percent" for each in reading.quantities):
            yield Found(numbers.plain(said.value), [*said.words, *labels], english="commission 50000")


def _commission(value: Any) -> Portion:
    text = shorten(str(value), 100)
    found = _MONTHS.fullmatch(fold(text).strip())
    return Portion(f"{found[1] or 1}{MONTHS_OF_RENT}") if found else portion(text)


def _sides(reading: Reading) -> Iterator[Found]:
    """Unless the owner is named, whoever is named makes the counter-offer."""
    message = reading.message
    if owner := message.places_of("owner"):
        yield Found("seller", owner, is_weak=True)
    elif any(each.words[0] == 0 for each in reading.found(stored_customers)) or message.term(0) == "her":
        yield Found("buyer", [], is_weak=True)


OfferId = Annotated[Line, about("its id, or its customer's name"), Finder(_numbered)]
LiveOffer = Annotated[OfferId, Finder(_live, _("Which offer? Name its customer or its listing."))]
Bid = Annotated[Amount, Input(_("The seller asks"))]
Side = Annotated[Literal["seller", "buyer"], about("seller by default"), Finder(_sides)]
DealId = Annotated[Id, about("from list_deals"), Finder(_deals, _("Which deal? Name its customer or its listing."))]
Commission = Annotated[
    Portion,
    PlainValidator(_commission),
    WithJsonSchema({"type": "string", "description": '"2.5%", an amount, or "1 month" of rent'}),
    Input(_("Commission: 2.5%, or an amount")),
    Finder(_commissions),
]
