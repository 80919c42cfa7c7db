"""The types of arguments about payments and agents' terms."""

from typing import Annotated, Any, Literal

from pydantic import PlainValidator, WithJsonSchema

from tools.deals.arguments import DealRef
from tools.kit import finders as common
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Day, Id, Line, Names, Percent, Sum, about, amount
from tools.kit.finding import Finder
from tools.kit.members import Colleague
from tools.language import numbers
from tools.language.phrases import _
from tools.ledger import finders


class Percentage(Sum):
    """A payment that is given as a part of what is due."""


def _amount_or_percentage(value: Any) -> Sum:
    percent = numbers.percentage(value) if isinstance(value, str) else None
    return amount(value) if percent is None else Percentage(percent)


PaidDeal = Annotated[DealRef, about("its id, ref, customer or payer; a payout needs none"), Finder(finders.paid_deals)]
PaidAmount = Annotated[
    Sum,
    PlainValidator(_amount_or_percentage),
    WithJsonSchema({"type": "string", "description": 'the money that moved, with VAT, or "50%" of the commission'}),
    Input(_("Amount, with its VAT")),
    Finder(finders.paid_amounts),
]
TaxWithheld = Annotated[Amount, about("tax kept back from this receipt"), Finder(finders.taxes_beside_a_receipt)]
BouncedDeal = Annotated[DealRef, about("in place of it, the deal whose receipt bounced"), Finder(finders.bounced_deals)]
PaymentKind = Annotated[Literal["received", "withheld", "refunded", "paid_out"], Finder(finders.payment_kinds)]
PayeeName = Annotated[
    Line, about("the colleague or agency who is paid, or who pays back"), Finder(finders.payees, is_name=True)
]
WhichPayer = Annotated[Line, about("buyer or seller, if both pay"), Finder(finders.sides)]
IsAnother = Annotated[bool, about("only once the user says that it is no repeat"), Finder(common.nothing)]
PaymentId = Annotated[
    Id,
    about("from list_deals"),
    Finder(finders.numbered_payments, _("Which payment? Give its number."), stand_in="deal"),
]
AgentsShare = Annotated[Percent, about("% of the commission"), Finder(finders.agents_shares)]
PerMillion = Annotated[Amount, Finder(finders.sums_per_million)]
Override = Annotated[Percent, about("% on their team's deals"), Finder(finders.overrides)]
StartingDay = Annotated[Day, about("from when, if not today"), Finder(finders.starting_days, is_name=True)]
Leader = Annotated[Colleague, Finder(finders.leaders, _("Who leads the team?"), is_name=True)]
TeamMembers = Annotated[Names, about("or none"), Finder(finders.team_members, _("Who is in the team?"), is_name=True)]
