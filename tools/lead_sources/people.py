"""Who a lead is and what they want, as the importer would read their answers in a sheet of one row."""

from collections.abc import Sequence
from typing import NamedTuple

from store.engine.tables import Json
from tools.customers.sheet import rows, wishes
from tools.customers.sheet.rows import HEADERS, PeopleReader, Person
from tools.kit.context import ToolContext
from tools.language import emails, phones
from tools.language.phrases import _
from tools.language.text import fold, key
from tools.lead_sources.labels import CONTACT_FIELDS, NAME_FIELDS, OTHER_PARTIES, Answer
from tools.places import atlas
from tools.sheets.headers import spaced
from tools.sheets.layout import Use
from tools.sheets.tables import Table

LONGEST_CELL = 150  # A longer answer is a message, and is only kept.
LONGEST_MESSAGE = 700
_MESSAGE_LABELS: tuple[str, ...] = (
    "message",
    "comment",
    "note",
    "enquiry",
    "inquiry",
    "detail",
    "text",
    "body",
    "question",
)
_MESSAGE_LABELS += ("رسال", "الرسال", "ملاحظ", "استفسار", "الاستفسار", "تفاصيل", "التفاصيل")
MOST_WORDS_IN_A_NAME = 4  # Where no label says that it is one.
# A stranger does not say who their agent is, or what stage they are at.
_READ = {*NAME_FIELDS, *CONTACT_FIELDS, "budget", "min_budget", "currency", "areas", "request", "bedrooms", "language"}


class Enquirer(NamedTuple):
    person: Person
    needs: Json
    answers: list[Answer]  # All but their name, phones and email.


def enquirer(ctx: ToolContext, answers: Sequence[Answer]) -> Enquirer | None:
    """None if they have no phone or email that can be used. What no field gives is looked for in their message."""
    found = _from_fields(ctx, answers)
    messages = [each.value[:LONGEST_MESSAGE] for each in answers if _is_a_message(each)]
    if not (found and found.person.phones) and (contacts := _contacts_in(ctx, messages, has_an_email=bool(found))):
        found = _from_fields(ctx, [*contacts, *answers]) or found
    if not found:
        return None
    said = {name: value for text in messages for name, value in wishes.in_a_message(ctx, text).items()}
    if not found.needs.keys().isdisjoint(("city", "district")):
        said = {name: value for name, value in said.items() if name not in ("city", "district")}
    return found._replace(needs=wishes.updated(said, found.needs))


def _is_a_message(answer: Answer) -> bool:
    label = set(spaced(answer.label).split())
    return label.isdisjoint(OTHER_PARTIES) and any(key(word).startswith(_MESSAGE_LABELS) for word in label)


def _contacts_in(ctx: ToolContext, messages: Sequence[str], *, has_an_email: bool) -> list[Answer]:
    """Of two phones, or two emails, either could be somebody else's."""
    text = "\n".join(messages)
    written = {phones.international(fold(each[0]), ctx.countries) for each in phones.IN_TEXT.finditer(text)}
    addresses = set() if has_an_email else {each[0] for each in emails.IN_TEXT.finditer(text)}
    found = {"Phone": list(filter(None, written)), "Email": list(addresses)}
    return [Answer(label, values[0]) for label, values in found.items() if len(values) == 1]


def _from_fields(ctx: ToolContext, answers: Sequence[Answer]) -> Enquirer | None:
    cells = [each for each in answers if _may_be_read(each)]
    table = Table([each.label for each in cells], [[each.value for each in cells]], first_number=1)
    layout = rows.understand(table, {name: "" for name in rows.FIELDS if name not in _READ})
    layout.uses = [use for use in layout.uses if not _only_starts_with_a_name(use)]
    stand_in = {"name": str(_("No name"))} if layout.fields.isdisjoint(NAME_FIELDS) else {}
    person = next(iter(PeopleReader(ctx, table, layout, stand_in).read().people), None)
    if not person or not (person.phones or person.email):
        return None
    person.is_named = person.is_named and not stand_in
    stored = {cells[use.column.at] for use in layout.uses if _is_stored(ctx, use, person)}
    others = [each for each in answers if each not in stored and each.value != person.name]
    return Enquirer(person, _sure_needs(ctx, person), others)


def _may_be_read(answer: Answer) -> bool:
    words = spaced(answer.label).split()
    is_an_id = words[-1:] == ["id"] and "@" not in answer.value  # It may have as many digits as a phone.
    return len(answer.value) <= LONGEST_CELL and OTHER_PARTIES.isdisjoint(words) and not is_an_id


def _only_starts_with_a_name(use: Use) -> bool:
    is_unlabelled = use.field == "name" and "name" not in HEADERS.evidence(use.column.header)
    return is_unlabelled and len(use.column.sample[0].split()) > MOST_WORDS_IN_A_NAME


def _is_stored(ctx: ToolContext, use: Use, person: Person) -> bool:
    [cell] = use.column.sample
    if use.field == "phone":
        return all(phones.international(each, ctx.countries) in person.phones for each in phones.several(cell))
    if use.field == "email":
        return cell.lower() == person.email
    return use.field in NAME_FIELDS and bool(key(cell)) and key(cell) in key(person.name)


def _sure_needs(ctx: ToolContext, person: Person) -> Json:
    """An agent's sheet may name a place that we do not know. From a stranger, that could be any words."""
    needs = dict(person.details.get("needs", {}))
    if district := needs.pop("district", None):
        places = atlas.of_org(ctx.db)
        if known := [each for each in district.split(", ") if places.find(each)]:
            needs["district"] = ", ".join(known)
    return needs
