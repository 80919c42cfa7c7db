"""The types of arguments that name an offer."""

from collections.abc import Iterator
from typing import Annotated

from store.brokerage import offers
from store.brokerage.offers import OfferState
from tools.kit import finders
from tools.kit.arguments import Id, about
from tools.kit.finding import Finder, Found, Reading
from tools.language.phrases import _
from tools.viewings import particulars

_LARGEST_ID = 100_000  # A larger number after "offer" is its amount.


def _numbered(reading: Reading) -> Iterator[Found]:
    return (each for each in finders.numbered(reading, "offer") if each.value < _LARGEST_ID)


def _live(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    live = offers.matching(ctx.db, agent_id=ctx.only_agent_id, status=(OfferState.OPEN, OfferState.ACCEPTED))
    yield from reading.found(_numbered)
    yield from particulars.one_of(reading, live, lambda row: row.get("id") if "made_on" in row else None)


OfferId = Annotated[Id, about("id, from get_offer"), Finder(_numbered)]
LiveOffer = Annotated[OfferId, Finder(_live, _("Which offer? Name its customer or its listing."))]
