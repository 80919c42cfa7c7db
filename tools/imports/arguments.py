"""The types of the arguments that name an import, a link or a schedule."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator

from store.brokerage import imports, links
from tools.kit import clock, finders
from tools.kit.annotations import Verbatim
from tools.kit.arguments import Id, Line, Pairs, WebAddress, about
from tools.kit.finding import Finder, Found, Reading
from tools.language.phrases import _
from tools.language.text import key

ONCE = "once"
_URL = re.compile(r"https?://[^\s<>]*[^\s<>.,;:!?)،]")
_UNITS = {"minutes": "m", "hours": "h", "days": "d"}
_BY_NAME = {"hourly": "1h", "daily": "1d", "يوميا": "1d", "never": ONCE, ONCE: ONCE}


def interval(every: str) -> timedelta | None:
    """None for once."""
    if every == ONCE:
        return None
    if len(found := clock.durations(every)) != 1:
        raise ValueError(_("write one time, like 30m, 1h or 1d"))
    return found[0]


def _schedule(written: str) -> str:
    every = _BY_NAME.get(key(written), written)
    interval(every)
    return every


def _imports(reading: Reading) -> Iterator[Found]:
    """By its number, or else the last."""
    yield from finders.numbered(reading, "import")
    for record in imports.latest(reading.ctx.db, 1):
        said = reading.message.places_of("last")
        yield Found(record.id, said, "stated" if said and "import" in reading.message.terms else "implied")


def _addresses(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(_URL):
        yield Found(match[0], words, english="https://a.example")


def _schedules(reading: Reading) -> Iterator[Found]:
    """As in "every 2 hours" and "daily"."""
    message = reading.message
    for words, every in message.phrases(_BY_NAME.get):
        yield Found(every, words)
    for at in message.places_of_words("every", "each", "كل"):
        count = message.key(at + 1) if message.key(at + 1).isdecimal() else ""
        last = at + 1 + bool(count)
        unit = {"ساعه": "h", "يوم": "d"}.get(message.key(last)) or _UNITS.get(message.term(last) or "")
        if unit:
            yield Found(f"{count or 1}{unit}", range(at, last + 1))


def _linked_sources(reading: Reading) -> Iterator[Found]:
    if "unlink" in reading.message.terms:
        names = {key(each.source): each.source for each in links.every(reading.ctx.db)}
        yield from (Found(name, words) for words, name in reading.message.phrases(lambda said: names.get(key(said))))


WhichImport = Annotated[Id, Finder(_imports, _("Which import?"))]
SheetAddress = Annotated[
    WebAddress,
    about("as the user wrote it"),
    Verbatim(),
    Finder(_addresses, _("What is its address?"), is_name=True, is_a_subject=True),
]
Schedule = Annotated[
    Line, AfterValidator(_schedule), about('"30m", "1d", or "once"; 1h by default'), Finder(_schedules)
]
LinkedSource = Annotated[Line, Finder(_linked_sources, is_name=True)]
Defaults = Annotated[Pairs, about('where the file is silent: "city=Cairo", "type=villa", "currency=EGP"')]
Mappings = Annotated[Pairs, about('FIELD=COLUMN: "price=Cost"')]
SheetKind = Literal["listings", "customers", "viewings"]
