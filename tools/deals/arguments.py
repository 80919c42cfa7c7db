"""The types of arguments about deals."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from tools.deals import part_finders, sharer_finders, term_finders, unit_finders
from tools.deals.finders import (
    agents_or_me,
    closing_days,
    closing_prices,
    corrected_agents,
    corrected_prices,
    days_of_payment,
    deal_states,
    numbered_deals,
    paying_developers,
    sold_listings,
    standing_deals,
)
from tools.fees import charges
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import DAYS, Amount, Day, Id, Line, Percent, Portion, Share, about, portion
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.language.text import fold, shorten
from tools.listings.arguments import REFS, ListingRef

_WITH_VAT = re.compile(r"[ ,(]*(?:(?:incl?\.?|including|inclusive of) vat|vat incl(?:uded|usive)|شامله? الضريبه)\)?$")
_BETWEEN_PARTS = re.compile(r"[;؛،]|,(?!\d{3}(?![\d%])|\d\d?%| ?20\d\d\b)")
MOST_PARTS = 24


class Rate(Portion):
    """A commission as it was agreed."""

    includes_vat = False


def _commission(value: Any) -> Rate:
    text, mentions_of_vat = _WITH_VAT.subn("", fold(shorten(str(value), 100)).strip())
    size = charges.months_of_rent(text) or portion(text)
    rate = Rate(size)
    rate.written, rate.includes_vat = size.written, bool(mentions_of_vat)
    return rate


def _parts(value: Any) -> Any:
    listed = value if isinstance(value, list) else [value]
    return [part.strip() for each in listed for part in _BETWEEN_PARTS.split(str(each)) if part.strip()]


SoldListing = Annotated[
    ListingRef,
    about('a ref, "REF plan 2", or the project of a developer\'s unlisted unit'),
    replace(REFS, find=sold_listings),
]
NewState = Annotated[Literal["collected", "fell_through", "due"], Finder(deal_states)]
StateFilter = Annotated[Literal["due", "collected", "fell_through"], Finder(deal_states)]
DealRef = Annotated[
    Line,
    about("its id, ref, customer or payer"),
    Finder(standing_deals, _("Which deal? Name its customer or its listing.")),
]
Commission = Annotated[
    Rate,
    PlainValidator(_commission),
    WithJsonSchema({"type": "string", "description": '"2.5%", an amount, or "1 month" of rent'}),
    Input(_("Commission: 2.5%, or an amount")),
    Finder(term_finders.commissions),
]
SellersCommission = Annotated[Commission, Finder(term_finders.sellers_commissions)]
PayerName = Annotated[Line, about("buyer, seller, both, developer, or a developer's name"), Finder(term_finders.payers)]
MinimumFee = Annotated[Amount, Finder(term_finders.minimum_fees)]
IncludesVat = Annotated[bool, Finder(term_finders.vat_marks)]
Parts = Annotated[
    list[Line],
    BeforeValidator(_parts),
    Field(max_length=MOST_PARTS),
    about('"60% on 2027-02-01", "40% on delivery"'),
    Finder(part_finders.parts),
]
Partner = Annotated[Line, Finder(sharer_finders.partners, is_name=True)]
PartnersShare = Annotated[Share, Finder(sharer_finders.partners_shares)]
SecondAgent = Annotated[Line, Finder(sharer_finders.second_agents, is_name=True)]
SecondAgentsShare = Annotated[Percent, Finder(sharer_finders.second_agents_shares)]
Unit = Annotated[Line, about("its number, for a developer's"), Finder(unit_finders.units, is_name=True)]
StaysListed = Annotated[bool, about("if the listing is a type of unit"), Finder(finders.nothing)]
ClosingPrice = Annotated[Amount, about("by default, the accepted offer"), Finder(closing_prices)]
CorrectedPrice = Annotated[Amount, Finder(corrected_prices)]
CorrectedAgent = Annotated[Line, Finder(corrected_agents, is_name=True)]
WhoseDeals = Annotated[Line, Finder(agents_or_me, is_name=True)]
PayingDeveloper = Annotated[Line, about("a developer"), Finder(paying_developers, is_name=True)]
DealNumber = Annotated[Id, Finder(numbered_deals)]
PaidOn = Annotated[Day, about("if not today"), replace(DAYS, find=days_of_payment).taking(None, "to")]
_CLOSING_DAYS = replace(DAYS, find=closing_days)
ClosedFrom = Annotated[Day, about("closed on, or from"), _CLOSING_DAYS.taking(None, "min")]
ClosedUntil = Annotated[Day, about("last day of a range"), _CLOSING_DAYS.taking("to", "max")]
