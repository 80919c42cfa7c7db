"""The types of arguments that name a customer, and how a name is found in a message."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tools.customers.detail_finders import (
    agents_of_newcomers,
    agents_or_nobody,
    customer_notes,
    giver_and_taker,
    hot_marks,
    kept_and_merged,
    lead_sources,
    one_of_a_pair,
    other_phones,
    silences,
    stage_filters,
    stages,
    those_to_erase,
)
from tools.customers.finders import (
    customers_by_any_detail,
    customers_old_or_new,
    email_bodies,
    email_subjects,
    known_customers,
    new_names,
    personal_names,
)
from tools.kit.annotations import Input, Sentences
from tools.kit.arguments import NOTES, Line, Note, Phone, Text, about, spelled_as
from tools.kit.finding import Finder
from tools.kit.members import Colleague
from tools.language.phrases import _
from tools.language.vocabulary import LANGUAGES, LEAD_SOURCES, STAGES

_WHO = _("For which customer?")

CustomerRef = Annotated[
    Line,
    about("name, phone or id"),
    Input(_("Customer: name or phone")),
    Finder(known_customers, _WHO, is_name=True),
]
CustomerOrNew = Annotated[CustomerRef, Finder(customers_old_or_new, _WHO, is_name=True)]
CustomerToErase = Annotated[CustomerRef, Finder(those_to_erase, _WHO, is_name=True)]
CustomerFilter = Annotated[Line, Finder(known_customers, _WHO, novelty=2, is_name=True)]
CustomerDetail = Annotated[Line, about("name, phone, email or id"), Finder(customers_by_any_detail, _WHO, is_name=True)]
Name = Annotated[
    Line, Input(_("Name")), Finder(personal_names, _("What is the customer's name?"), is_name=True, is_text=True)
]
NewName = Annotated[Line, Finder(new_names)]


Subject = Annotated[Line, Finder(email_subjects, _("What is the subject?"), is_text=True), Sentences()]
Body = Annotated[Text, Finder(email_bodies, _("What should the email say?"), is_text=True), Sentences()]


def usual_source(written: str) -> str:
    return LEAD_SOURCES.exactly(written) or written


StageName = Annotated[
    Literal["new", "contacted", "viewing", "negotiating", "won", "lost"], spelled_as(STAGES), Finder(stages)
]
StageFilter = Annotated[
    Literal["new", "contacted", "viewing", "negotiating", "won", "lost", "hot", "open", "uncalled"],
    spelled_as(STAGES),
    Finder(stage_filters),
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
RecordKept = Annotated[
    Line,
    about("the record to keep"),
    Finder(one_of_a_pair(kept_and_merged, 0), _("Which two customers?"), is_name=True),
]
RecordMerged = Annotated[Line, Finder(one_of_a_pair(kept_and_merged, 1), "", is_name=True)]
Giver = Annotated[Colleague, Finder(one_of_a_pair(giver_and_taker, 0), _("From whom, and to whom?"), is_name=True)]
Taker = Annotated[Colleague, Finder(one_of_a_pair(giver_and_taker, 1), "", is_name=True)]
