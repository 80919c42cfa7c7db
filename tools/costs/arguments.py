"""The arguments of a sum of costs."""

from typing import Annotated

from store.engine.tables import Json
from tools.customers.arguments import Language
from tools.customers.finders import known_customers
from tools.fees import finders
from tools.fees.arguments import Charge
from tools.fees.vat import VatRate
from tools.kit.arguments import Amount, Line, Portion, Share, about
from tools.kit.finders import choices
from tools.kit.finding import Finder
from tools.kit.spreading import Arguments
from tools.language import wording
from tools.listings.arguments import Cheques
from tools.listings.plans.arguments import Years

# These ask for one text, and do not hold for the next sum.
Addressee = Annotated[Line, about("to write them a text"), Finder(known_customers, is_name=True, is_passing=True)]
TextLanguage = Annotated[Language, Finder(choices(("en", "ar")), is_passing=True)]


class Agreed(Arguments):
    """What holds for one client, in place of the listing's and the firm's own."""

    price: Annotated[Amount, Finder(finders.prices)] | None = None
    down_payment: Annotated[Share, about('"100%" for cash'), Finder(finders.down_payments)] | None = None
    years: Years | None = None
    cheques: Cheques | None = None
    commission: Annotated[Charge, Finder(finders.commissions)] | None = None
    deposit: Annotated[Charge, Finder(finders.deposits)] | None = None
    vat: VatRate | None = None

    def as_arguments(self) -> Json:
        """For a button to repeat. An amount names its currency, without which a small one could be a percentage."""
        given: Json = {}
        for name, value in self:
            if isinstance(value, Portion):
                given[name] = " ".join(filter(None, [value, value.written.currency]))
            elif value is not None:
                given[name] = wording.number(value)
        return given
