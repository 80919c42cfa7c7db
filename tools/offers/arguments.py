"""The types of arguments about offers."""

from typing import Annotated, Literal

from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Line, about
from tools.kit.finding import CountedFrom, Finder
from tools.language.phrases import _
from tools.offers.finders import (
    amounts_on_the_table,
    asking_price,
    bids,
    last_bid,
    numbered_offers,
    open_offers,
    sides,
    states,
    steps_from_a_bid,
    steps_from_asking,
)

OfferId = Annotated[Line, about("its id, or its customer's name"), Finder(numbered_offers)]
LiveOffer = Annotated[OfferId, Finder(open_offers, _("Which offer? Name its customer or its listing."))]
Bid = Annotated[
    Amount, Input(_("The seller asks")), Finder(bids, _("How much?"), steps=steps_from_a_bid), CountedFrom(last_bid)
]
FirstBid = Annotated[Amount, Finder(finders.prices, _("How much?"), steps=steps_from_asking), CountedFrom(asking_price)]
AgreedAmount = Annotated[Amount, Finder(amounts_on_the_table)]
Side = Annotated[Literal["seller", "buyer"], about("seller by default"), Finder(sides)]
State = Annotated[Literal["open", "accepted", "cancelled", "closed", "lost"], Finder(states)]
