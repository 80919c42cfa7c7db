"""The types of arguments about tenancies and cheques."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from store.engine.tables import Json
from tools.deals.arguments import Commission
from tools.deals.results import amount
from tools.kit.annotations import Input
from tools.kit.arguments import Amount, Day, Line, about
from tools.kit.context import ToolContext
from tools.kit.finding import CountedFrom, Finder
from tools.language.phrases import _
from tools.tenancies import finders as found
from tools.tenancies import rules
from tools.tenancies.contract import Contract


def _present_rent(ctx: ToolContext, arguments: Json) -> float:
    return amount(Contract.of(rules.find(ctx, str(arguments["tenancy"]))).latest_rent_mills)


TenancyRef = Annotated[
    Line,
    about("its id, ref or tenant"),
    Finder(found.named_tenancies, _("Which tenancy? Name its tenant or its listing.")),
]
TenancyFilter = Annotated[TenancyRef, Finder(found.named_tenancies, novelty=2)]
ChequeRef = Annotated[
    Line,
    about("its id, or its ref or tenant"),
    Finder(found.named_cheques, _("Which cheque? Name its tenant or its listing.")),
]
Rent = Annotated[Amount, Input(_("Rent")), Finder(found.rents)]
NewRent = Annotated[Rent, Finder(found.rents, steps=found.rent_steps), CountedFrom(_present_rent)]
Fee = Annotated[Commission, Input(_("Renewal fee: 1%, or an amount")), Finder(found.fees)]
Index = Annotated[
    Amount, about("the rent index's figure, from the user"), Finder(found.indexes, _("What is the index's figure?"))
]
DaysAhead = Annotated[int, Field(ge=0, le=36_500), about("days"), Finder(found.days_ahead, novelty=2)]
_SPANS, _OF_CHEQUES = Finder(found.spans, is_name=True), Finder(found.spans_of_cheques, is_name=True)
EndsFrom = Annotated[Day, _SPANS.taking(None, "min")]
EndsUntil = Annotated[Day, _SPANS.taking("to", "max")]
DueFrom = Annotated[Day, _OF_CHEQUES.taking(None, "min")]
DueUntil = Annotated[Day, _OF_CHEQUES.taking("to", "max")]
LastDay = Annotated[Day, Finder(found.last_days)]
Leaving = Annotated[Literal["ending", "ended"], Finder(found.leavers, novelty=2)]
Staying = Annotated[bool, about("takes back an ending"), Finder(found.stayers)]
NewState = Annotated[Literal["cleared", "bounced", "replaced", "due"], Finder(found.cheque_states)]
_State = Literal["due", "cleared", "bounced", "replaced", "cancelled"]
StateFilter = Annotated[_State, Finder(found.states_asked_for)]
ChequesNumber = Annotated[str, Field(pattern=r"^[\w/-]{1,40}$"), BeforeValidator(str), Finder(found.new_numbers)]
Bank = Annotated[str, Field(pattern=r"^[^();,،؛\n]{1,80}$"), Finder(found.banks, is_name=True)]
ChequesDay = Annotated[Day, Finder(found.cheques_days)]
