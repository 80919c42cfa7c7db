"""The types of arguments that name a listing or steer a search, and how each is found in a message."""

from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field

from tools.kit import finders, homes
from tools.kit.annotations import Input
from tools.kit.arguments import Day, Line, Lines, Several, Text, about
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.listings import letting_finders
from tools.listings.detail_finders import (
    column_headers,
    homes_listed_again,
    new_holders,
    owners,
    owners_phones,
    phases,
    types_of_a_new_listing,
)
from tools.listings.finders import (
    MOST_ROWS,
    Grouping,
    SortOrder,
    destinations,
    exclusions,
    groupings,
    holders,
    limits,
    pages,
    refs,
    sort_orders,
    vacancies,
)
from tools.listings.values import MOST_CHEQUES


def _a_date(day: str) -> str:
    if not day[0].isdigit():
        raise ValueError(_("write YYYY-MM-DD"))
    return day


REFS = Finder(refs, _("Which listing?"), is_a_subject=True)

ListingRef = Annotated[Line, about("a listing's ref"), Input(_("Ref")), REFS]
ListingRefs = Annotated[Lines, about("listings' refs"), REFS]
ListingFilter = Annotated[Line, REFS]
Holder = Annotated[Line, about("who holds it"), Finder(holders, is_name=True)]
Excluded = Annotated[
    Several,
    AfterValidator(homes.exclusions),
    about('places, types or "ground floor" to leave out, with commas'),
    Finder(exclusions, excludes=True).several(),
]
VacantBy = Annotated[
    Day,
    AfterValidator(_a_date),
    about("YYYY-MM-DD; adds homes whose tenants leave by then"),
    Finder(vacancies),
]
Sort = Annotated[SortOrder, Finder(sort_orders, novelty=0)]
Page = Annotated[int, Field(ge=1, le=1_000_000), Finder(pages, novelty=0, is_passing=True)]
Limit = Annotated[int, Field(ge=1, le=MOST_ROWS), Finder(limits, novelty=0, is_passing=True)]
GroupedBy = Annotated[Grouping, Finder(groupings)]
Destination = Annotated[
    Line,
    about('"airport", an airport, a place or a ref'),
    Finder(destinations, _("How far from where?"), is_text=True),
]
Address = Annotated[Line, Finder(finders.text_after("address", until=["description"]), is_text=True)]
Description = Annotated[Text, Finder(finders.text_after("description"), is_text=True)]

NewType = Annotated[homes.PropertyType, replace(homes.TYPE, find=types_of_a_new_listing, stand_in="same_home_as")]
FirstListing = Annotated[
    Line, about("the ref of this home's listing for the other purpose, to copy"), Finder(homes_listed_again)
]
OwnerName = Annotated[Line, about("private"), Finder(owners, is_name=True)]
OwnerPhone = Annotated[Line, Finder(owners_phones, is_name=True)]
NewHolder = Annotated[Line, about("who holds it"), Finder(new_holders, is_name=True)]
Phase = Annotated[Line, Finder(phases)]
Header = Annotated[Line, about("its header"), Finder(column_headers, _("Which column?"), is_name=True)]
IsPrivate = Annotated[bool, Finder(finders.secrecy, _("Should it be private, or seen by everyone?"))]

_CHEQUES = Finder(letting_finders.cheques, field="cheque", is_name=True)
Cheques = Annotated[int, Field(ge=1, le=MOST_CHEQUES), _CHEQUES]
MinCheques = Annotated[Cheques, _CHEQUES.taking("min")]
MaxCheques = Annotated[Cheques, _CHEQUES.taking("max")]
Building = Annotated[Line, Finder(letting_finders.buildings, is_name=True)]
KnownBuilding = Annotated[Several, Finder(letting_finders.known_buildings, is_name=True, novelty=1).several()]
Permit = Annotated[Line, Input(_("Permit")), Finder(letting_finders.permits, is_name=True)]
PermitExpiry = Annotated[
    Day, about("YYYY-MM-DD"), Input(_("Permit expires"), "date"), Finder(letting_finders.permit_expiries, is_name=True)
]
PermitExpiryBy = Annotated[PermitExpiry, Finder(letting_finders.permits_running_out, is_name=True, novelty=2)]
Features = Annotated[
    Line, about('features, as "furnished", "resale" or "chiller free"'), Finder(letting_finders.features_wanted)
]
