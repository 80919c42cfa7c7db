"""The types of arguments that place a customer in the pipeline."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from tools.kit.annotations import Input
from tools.kit.arguments import NOTES, Line, Note, Phone, about, alternatives, spelled_as
from tools.kit.finding import Finder
from tools.kit.members import Colleague
from tools.language.phrases import _
from tools.language.vocabulary import LANGUAGES, LEAD_SOURCES, STAGES
from tools.pipeline.finders import (
    agents_of_newcomers,
    agents_or_nobody,
    customer_notes,
    emptied_fields,
    giver_and_taker,
    hot_marks,
    kept_and_merged,
    lead_sources,
    one_of_a_pair,
    other_phones,
    silences,
    stages,
)


def usual_source(written: str) -> str:
    return LEAD_SOURCES.exactly(written) or written


StageName = Annotated[
    Literal["new", "contacted", "viewing", "negotiating", "won", "lost"], spelled_as(STAGES), Finder(stages)
]
StageFilter = Annotated[
    Literal["new", "contacted", "viewing", "negotiating", "won", "lost", "hot", "open"], spelled_as(STAGES)
]
LeadSource = Annotated[
    Line, AfterValidator(usual_source), about("such as Facebook"), Input(_("Source")), Finder(lead_sources)
]
Language = Annotated[Literal["en", "ar"], spelled_as(LANGUAGES)]
SilentDays = Annotated[int, Field(ge=1, le=3650), about("with no contact for so long"), Finder(silences, is_name=True)]
NoteOrCall = Annotated[
    Note, about("also for a call that was made"), Input(_("Note")), replace(NOTES, find=customer_notes)
]
OtherPhone = Annotated[Phone, Finder(other_phones, is_name=True)]
WhoseCustomers = Annotated[Line, Finder(agents_or_nobody, is_name=True)]
FirstAgent = Annotated[
    Line, about('a colleague, or "nobody" for a lead to be claimed'), Finder(agents_of_newcomers, is_name=True)
]
Hot = Annotated[bool, Finder(hot_marks)]
Emptied = Annotated[
    list[Literal["phone", "other_phone", "email", "source", "language", "needs"]],
    BeforeValidator(lambda value: alternatives(value) if isinstance(value, str) else value),
    about("details to empty"),
    Finder(emptied_fields),
]
RecordKept = Annotated[
    Line,
    about("the record to keep"),
    Finder(one_of_a_pair(kept_and_merged, 0), _("Which two customers?"), is_name=True),
]
RecordMerged = Annotated[Line, Finder(one_of_a_pair(kept_and_merged, 1), "", is_name=True)]
Giver = Annotated[Colleague, Finder(one_of_a_pair(giver_and_taker, 0), _("From whom, and to whom?"), is_name=True)]
Taker = Annotated[Colleague, Finder(one_of_a_pair(giver_and_taker, 1), "", is_name=True)]
