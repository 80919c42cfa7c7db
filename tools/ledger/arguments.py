"""The types of arguments about payments and agents' terms."""

from typing import Annotated, Literal

from tools.deals.arguments import DealRef, Percent
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Id, Line, Lines, about
from tools.kit.finding import Finder
from tools.language.phrases import _

PaidDeal = DealRef
PaidAmount = Annotated[Amount, about("the money that moved, with VAT"), Input(_("Amount, with its VAT"))]
PaymentKind = Literal["received", "withheld", "refunded", "paid_out"]
PayeeName = Annotated[Line, about("the colleague or agency who is paid, or who pays back")]
WhichPayer = Annotated[Line, about("buyer or seller, if both pay")]
IsAnother = Annotated[bool, about("only once the user says that it is no repeat"), Finder(finders.nothing)]
PaymentId = Annotated[Id, about("from list_deals")]
AgentsShare = Annotated[Percent, about("% of the commission")]
PerMillion = Amount
Override = Annotated[Percent, about("% on their team's deals")]
TeamMembers = Annotated[Lines, about("or none")]
