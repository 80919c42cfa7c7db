"""The types of arguments that only a change to the stock has."""

from dataclasses import replace
from typing import Annotated

from tools.kit import finders, homes
from tools.kit.arguments import Line, Pairs, about
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.stock.finders import (
    column_headers,
    listing_details,
    new_holders,
    owners,
    owners_phones,
    phases,
    types_of_a_new_listing,
)

NewType = Annotated[homes.PropertyType, replace(homes.TYPE, find=types_of_a_new_listing)]
OwnerName = Annotated[Line, about("private"), Finder(owners, is_name=True)]
OwnerPhone = Annotated[Line, Finder(owners_phones, is_name=True)]
NewHolder = Annotated[Line, about("who holds it"), Finder(new_holders, is_name=True)]
Details = Annotated[
    Pairs,
    about(
        "FIELD=VALUE for: developer, phase, sale_type, finishing, furnished, floor, land_size, garden_size, delivery,"
        " every, plan_price, maintenance, paid, premium, remaining, photo, unit_number, net_price, private_notes,"
        ' or an amenity ("lift=no")'
    ),
    Finder(listing_details),
]
MoreDetails = Annotated[Pairs, about("as for create_property; no value empties a field"), Finder(listing_details)]
Phase = Annotated[Line, Finder(phases)]
Header = Annotated[Line, about("its header"), Finder(column_headers, _("Which column?"), is_name=True)]
IsPrivate = Annotated[bool, Finder(finders.secrecy, _("Should it be private, or seen by everyone?"))]
