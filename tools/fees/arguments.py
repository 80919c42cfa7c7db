"""The types of arguments about fees."""

from typing import Annotated, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from tools.fees import charges, finders
from tools.kit.arguments import Line, Portion
from tools.kit.finding import Finder
from tools.language.phrases import _

_CHARGE = {"type": "string", "description": '"5%", "1 month" of rent, or an amount'}

Charge = Annotated[
    Portion, PlainValidator(charges.read), WithJsonSchema(_CHARGE), Finder(finders.charges_of_a_fee, _("How much?"))
]
FeeName = Annotated[Line, Field(max_length=60), Finder(finders.fee_names, _("What is the fee called?"), is_name=True)]
FeePurpose = Annotated[Literal["sale", "resale", "rent"], Finder(finders.purposes)]
