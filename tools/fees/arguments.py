"""The types of arguments about fees and costs."""

from typing import Annotated, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from tools.fees import charges, finders
from tools.fees.vat import VatRate
from tools.kit.arguments import Amount, Line, Portion, Share, about
from tools.kit.finding import Finder
from tools.kit.spreading import Arguments
from tools.language.phrases import _
from tools.listings.plans.arguments import Years

_CHARGE = {"type": "string", "description": '"5%", "1 month" of rent, or an amount'}

Charge = Annotated[
    Portion, PlainValidator(charges.read), WithJsonSchema(_CHARGE), Finder(finders.charges_of_a_fee, _("How much?"))
]
FeeName = Annotated[Line, Field(max_length=60), Finder(finders.fee_names, _("What is the fee called?"), is_name=True)]
FeePurpose = Annotated[Literal["sale", "resale", "rent"], Finder(finders.purposes)]


class Agreed(Arguments):
    """What holds for one client, in place of the listing's and the firm's own."""

    price: Annotated[Amount, Finder(finders.prices)] | None = None
    down_payment: Annotated[Share, about('"100%" for cash'), Finder(finders.down_payments)] | None = None
    years: Years | None = None
    cheques: Annotated[int, Field(ge=1, le=12), Finder(finders.cheques)] | None = None
    commission: Annotated[Charge, Finder(finders.commissions)] | None = None
    deposit: Annotated[Charge, Finder(finders.deposits)] | None = None
    vat: VatRate | None = None
