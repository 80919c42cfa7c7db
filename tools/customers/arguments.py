"""The types of arguments that name a customer, and how a name is found in a message."""

from typing import Annotated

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
from tools.kit.arguments import Line, Text, about
from tools.kit.finding import Finder
from tools.language.phrases import _

_WHO = _("For which customer?")

CustomerRef = Annotated[
    Line,
    about("the client's name, phone or id"),
    Input(_("Customer: name or phone")),
    Finder(known_customers, _WHO, is_name=True),
]
CustomerOrNew = Annotated[CustomerRef, Finder(customers_old_or_new, _WHO, is_name=True)]
CustomerFilter = Annotated[Line, Finder(known_customers, _WHO, novelty=2, is_name=True)]
CustomerDetail = Annotated[Line, about("name, phone, email or id"), Finder(customers_by_any_detail, _WHO, is_name=True)]
Name = Annotated[
    Line, Input(_("Name")), Finder(personal_names, _("What is the customer's name?"), is_name=True, is_text=True)
]
NewName = Annotated[Line, Finder(new_names)]


Subject = Annotated[Line, Finder(email_subjects, _("What is the subject?"), is_text=True), Sentences()]
Body = Annotated[Text, Finder(email_bodies, _("What should the email say?"), is_text=True), Sentences()]
