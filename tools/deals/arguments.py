"""The types of arguments about deals."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import PlainValidator, WithJsonSchema

from tools.deals.commission import MONTHS_OF_RENT
from tools.deals.finders import commissions, deal_states, sold_listings, standing_deals
from tools.kit.annotations import Input
from tools.kit.arguments import Id, Portion, about, portion
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.language.text import fold, shorten
from tools.listings.arguments import REFS, ListingRef

_MONTHS = re.compile(r"(?:(\d\d?(?:\.\d\d?)?) ?|one |a )?(?:months?|شهر|شهور)(?:'?s?'? rent| ايجار)?")


def _commission(value: Any) -> Portion:
    text = shorten(str(value), 100)
    found = _MONTHS.fullmatch(fold(text).strip())
    return Portion(f"{found[1] or 1}{MONTHS_OF_RENT}") if found else portion(text)


SoldListing = Annotated[ListingRef, replace(REFS, find=sold_listings)]
_WHAT_BECAME = _("Was its commission collected, or did the deal fall through?")
NewState = Annotated[Literal["collected", "fell_through", "due"], Finder(deal_states, _WHAT_BECAME)]
StateFilter = Annotated[Literal["due", "collected", "fell_through"], Finder(deal_states)]
DealId = Annotated[
    Id, about("from list_deals"), Finder(standing_deals, _("Which deal? Name its customer or its listing."))
]
Commission = Annotated[
    Portion,
    PlainValidator(_commission),
    WithJsonSchema({"type": "string", "description": '"2.5%", an amount, or "1 month" of rent'}),
    Input(_("Commission: 2.5%, or an amount")),
    Finder(commissions),
]
