"""The types of arguments that place a customer in the pipeline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tools.customers.arguments import stored_customers
from tools.kit import finders
from tools.kit.annotations import Input
from tools.kit.arguments import NOTES, Line, Note, about, alternatives, spelled_as
from tools.kit.finding import Find, Finder, Found, Reading
from tools.kit.members import Colleague, colleagues
from tools.language.phrases import _
from tools.language.vocabulary import LANGUAGES, LEAD_SOURCES, STAGES

COLD_AFTER_DAYS = 14
_CALLED = ("called", "phoned", "rang", "spoke", "كلمت", "اتصلت")
_DAYS_IN = {"days": 1, "week": 7, "month": 30}


def usual_source(written: str) -> str:
    return LEAD_SOURCES.exactly(written) or written


def _sources(reading: Reading) -> Iterator[Found]:
    """Not inside a note, which may say anything."""
    message = reading.message
    before_a_note = min(message.places_of("note"), default=len(message.words))
    for found in finders.in_lexicon(LEAD_SOURCES, reading):
        label = message.before(found.words[0], skipping=("the", "is"))
        following = message.term(found.words[-1] + 1)
        is_labelled = message.term(label) in ("from", "source") or following in ("customer", "customers")
        if is_labelled and found.words[0] < before_a_note:
            yield replace(found, is_weak=True)


def _silences(reading: Reading) -> Iterator[Found]:
    """As in "haven't called for two weeks" and "cold clients"."""
    message = reading.message
    if not (cues := message.places_of("silent")):
        return
    for at in message.places_of(*_DAYS_IN):
        said = next((each for each in reading.quantities if at in each.words or each.end == at), None)
        days = int((said.value if said else 1) * _DAYS_IN[message.term(at) or ""])
        yield Found(days, [*cues, *(said.words if said else ()), at], english=f"silent for {days} days")
        return
    yield Found(COLD_AFTER_DAYS, cues, english="cold")


def _hot(reading: Reading) -> Iterator[Found]:
    return (Found(True, found.words) for found in reading.found(finders.choices(("hot",))))


def _emptied(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if removing := message.places_of("delete", "forget"):
        for at in message.places_of("phone", "email"):
            if not reading.found(finders.phones) and not reading.found(finders.emails):
                yield Found(message.term(at), [at, *removing])


def _notes(reading: Reading) -> Iterator[Found]:
    """Also an account of a call, as in "called Omar, he is away until March"."""
    message = reading.message
    yield from reading.found(NOTES.find)
    if message.key(0) in _CALLED and not reading.found(NOTES.find):
        named = {at for found in reading.found(stored_customers) for at in found.words}
        yield Found(message.text, [at for at in range(len(message.words)) if at not in named])


def _in_turn(find: Find, place: int) -> Find:
    """Of two people who are named, the first or the second."""

    def nth(reading: Reading) -> Iterator[Found]:
        apart: list[Found] = []
        for found in sorted(reading.found(find), key=lambda each: (each.words[0], -len(each.words))):
            if not apart or found.words[0] > apart[-1].words[-1]:
                apart.append(found)
        return iter(apart[place : place + 1] if len(apart) == 2 else ())

    return nth


StageName = Annotated[Literal["new", "contacted", "viewing", "negotiating", "won", "lost"], spelled_as(STAGES)]
StageFilter = Annotated[
    Literal["new", "contacted", "viewing", "negotiating", "won", "lost", "hot", "open"], spelled_as(STAGES)
]
LeadSource = Annotated[
    Line, AfterValidator(usual_source), about("such as Facebook"), Input(_("Source")), Finder(_sources)
]
Language = Annotated[Literal["en", "ar"], spelled_as(LANGUAGES)]
SilentDays = Annotated[int, Field(ge=1, le=3650), about("with no contact for so long"), Finder(_silences)]
NoteOrCall = Annotated[Note, about("also for a call that was made"), Input(_("Note")), replace(NOTES, find=_notes)]
Hot = Annotated[bool, Finder(_hot)]
Emptied = Annotated[
    list[Literal["phone", "other_phone", "email", "source", "language", "needs"]],
    BeforeValidator(lambda value: alternatives(value) if isinstance(value, str) else value),
    about("details to empty"),
    Finder(_emptied),
]
RecordKept = Annotated[
    Line, about("the record to keep"), Finder(_in_turn(stored_customers, 0), _("Which two customers?"), is_name=True)
]
RecordMerged = Annotated[Line, Finder(_in_turn(stored_customers, 1), "", is_name=True)]
Giver = Annotated[Colleague, Finder(_in_turn(colleagues, 0), _("From whom, and to whom?"), is_name=True)]
Taker = Annotated[Colleague, Finder(_in_turn(colleagues, 1), "", is_name=True)]
