"""The types of the arguments that name an import, a link or a schedule."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator

from tools.imports.finders import BY_NAME, ONCE, linked_sources, past_imports, schedules, sheet_addresses
from tools.kit import clock
from tools.kit.annotations import Verbatim
from tools.kit.arguments import Line, Pairs, WebAddress, about
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.language.text import key


def interval(every: str) -> timedelta | None:
    """None for once."""
    if every == ONCE:
        return None
    if len(found := clock.durations(every)) != 1:
        raise ValueError(_("write one time, like 30m, 1h or 1d"))
    return found[0]


def _schedule(written: str) -> str:
    every = BY_NAME.get(key(written), written)
    interval(every)
    return every


WhichImport = Annotated[Line, about('its id, its file, or "last"'), Finder(past_imports, _("Which import?"))]
SheetAddress = Annotated[
    WebAddress,
    about("as the user wrote it"),
    Verbatim(),
    Finder(sheet_addresses, _("What is its address?"), is_name=True, is_a_subject=True),
]
Schedule = Annotated[Line, AfterValidator(_schedule), about('"30m", "1d", or "once"; 1h by default'), Finder(schedules)]
LinkedSource = Annotated[Line, Finder(linked_sources, is_name=True)]
Defaults = Annotated[Pairs, about('where the file is silent: "city=Cairo", "type=villa", "currency=EGP"')]
Mappings = Annotated[Pairs, about('FIELD=COLUMN: "price=Cost"')]
SheetKind = Literal["listings", "customers", "viewings", "tenancies"]
