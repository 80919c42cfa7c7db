"""The types of the firm's settings."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tools.kit import clock
from tools.kit.annotations import Input
from tools.kit.arguments import Line
from tools.language.phrases import _
from tools.language.text import fold


def _channel(text: str) -> str:
    if text.lower() == "none":
        return "none"
    if not (found := re.fullmatch(r"<?#?([CG][A-Z0-9]+)(?:\|[^>]*)?>?", text)):
        raise ValueError(_("give the channel's id, which starts with C, or none"))
    return found[1]


def _days(value: object) -> str:
    if str(value).strip().lower() == "none":
        return "none"
    days = fold(str(value)).replace("d", "").replace(",", " ").split()
    if not days or not all(each.isdecimal() and int(each) <= 730 for each in days):
        raise ValueError(_("write numbers of days, like 120,100, or none"))
    return ",".join(map(str, sorted(set(map(int, days)), reverse=True)))


Zone = Annotated[Line, AfterValidator(clock.known_zone), Input(_("Time zone"))]
ViewingMinutes = Annotated[int, Field(ge=5, le=480), Input(_("Minutes for a viewing"))]
TravelMinutes = Annotated[int, Field(ge=0, le=480), Input(_("Minutes to travel between viewings"))]
NoticeTimes = Annotated[
    Line, AfterValidator(clock.notice_times), Input(_("Reminders before a viewing (24h,1h or none)"))
]
SizeUnit = Annotated[Literal["sqm", "sqft"], Input(_("Sizes in (sqm or sqft)"))]
LeadChannel = Annotated[Line, AfterValidator(_channel), Input(_("The channel for new leads"), "channel")]
LeadMinutes = Annotated[int, Field(ge=1, le=43_200), Input(_("Minutes before a waiting lead goes to the managers"))]
RenewalDays = Annotated[str, BeforeValidator(_days), Input(_("Remind before a tenancy ends (days: 120,100)"))]
ChequeDays = Annotated[str, BeforeValidator(_days), Input(_("Remind before a cheque (days)"))]
NoticeDays = Annotated[int, Field(ge=0, le=730), Input(_("Days of notice that a change of rent needs"))]
