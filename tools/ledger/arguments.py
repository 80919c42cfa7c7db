"""The types of arguments about payments and agents' terms."""

from typing import Annotated, Literal

from tools.deals.arguments import DealRef, Percent
from tools.kit import finders as common
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Day, Id, Line, Lines, about
from tools.kit.finding import Finder
from tools.kit.members import Colleague
from tools.language.phrases import _
from tools.ledger import finders

PaidDeal = Annotated[DealRef, about("its id, ref, customer or payer; a payout needs none"), Finder(finders.paid_deals)]
PaidAmount = Annotated[
    Amount, about("the money that moved, with VAT"), Input(_("Amount, with its VAT")), Finder(finders.paid_amounts)
]
PaymentKind = Annotated[Literal["received", "withheld", "refunded", "paid_out"], Finder(finders.payment_kinds)]
PayeeName = Annotated[
    Line, about("the colleague or agency who is paid, or who pays back"), Finder(finders.payees, is_name=True)
]
WhichPayer = Annotated[Line, about("buyer or seller, if both pay"), Finder(finders.sides)]
IsAnother = Annotated[bool, about("only once the user says that it is no repeat"), Finder(common.nothing)]
PaymentId = Annotated[
    Id, about("from list_deals"), Finder(finders.numbered_payments, _("Which payment? Give its number."))
]
AgentsShare = Annotated[Percent, about("% of the commission"), Finder(finders.agents_shares)]
PerMillion = Annotated[Amount, Finder(finders.sums_per_million)]
Override = Annotated[Percent, about("% on their team's deals"), Finder(finders.overrides)]
StartingDay = Annotated[Day, about("from when, if not today"), Finder(finders.starting_days, is_name=True)]
Leader = Annotated[Colleague, Finder(finders.leaders, _("Who leads the team?"))]
TeamMembers = Annotated[Lines, about("or none"), Finder(finders.team_members, _("Who is in the team?"), is_name=True)]
