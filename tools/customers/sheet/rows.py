"""From rows of text to people. The phone is the key: two rows with one phone are one person."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from store.brokerage.customers import Stage
from store.engine.tables import Json
from tools.customers import losses, rules
from tools.customers.arguments import usual_source
from tools.customers.fields import BY_COLUMN, IN_SHEETS
from tools.customers.sheet import wishes
from tools.kit import arguments, clock
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import phones, speech, vocabulary
from tools.language.phrases import _, cause_of
from tools.language.text import key, one_line, words
from tools.language.vocabulary import CURRENCIES, LANGUAGES, LEAD_SOURCES, STAGES
from tools.places import atlas, locations
from tools.sheets import cells, layout, reading
from tools.sheets.headers import MISSPELT, TRANSLATED, Headers, Hints
from tools.sheets.layout import Column, Field, Layout, Use
from tools.sheets.problems import Problem
from tools.sheets.reading import RowReader, Several
from tools.sheets.tables import Row, Table

HEADERS = Headers(vocabulary.load("headers")["customers"], {each.column: each.headers for each in IN_SHEETS})
_ONLY_BY_THEIR_NAMES = ("campaign", "advert", "lost_reason")  # "Campaign id" and "Reason for buying" are not them.
# Meta's own columns, which say nothing of the person.
_NOT_WORTH_NOTING = ("id", "ad id", "adset id", "adset name", "campaign id", "form id", "form name", "is organic")
# An address book's own columns, such as "Phone 1 - Type", and what Outlook writes where nothing was entered.
_BOOKKEEPING = re.compile(r".* \d (?:type|label)|e mail (?:\d )?(?:type|display name)|initials|file as|photo|uid")
_UNSET = {"0/0/00", "Unspecified", "* myContacts", "* My Contacts"}
_OUTLOOKS_FLAGS = {"priority", "private", "sensitivity"}
_WHERE_THEY_LIVE = re.compile(r"city|المدينه|العنوان|.*\baddress\b.*|(?:home|business|other) (?:city|street|state)")
_NAME_PARTS = ("first_name", "middle_name", "last_name")
_NOBODY = ("unassigned", "not assigned", "nobody", "no one", "no agent", "بدون", "لا احد", "غير معين")


class Asked(NamedTuple):
    """One row of a sheet that has campaigns."""

    at: datetime | None
    source: str | None
    campaign: str | None
    advert: str | None


@dataclass(slots=True)
class Person:
    row: int
    name: str
    phones: list[str]
    details: Json  # Those that the sheet states, by their stored names.
    agent: str | None
    notes: list[tuple[datetime | None, str]]
    last_contact: datetime | None
    enquired_at: datetime | None  # The date of their latest row.
    uid: str | None  # Of their contact card.
    is_named: bool
    lost_reason: str | None = None
    enquiries: list[Asked] = field(default_factory=list)

    @property
    def email(self) -> str:
        return str(self.details.get("email", "")).lower()

    @property
    def keys(self) -> list[str]:
        """By which a sheet knows them, the surest first."""
        card = [f"uid:{self.uid}"] if self.uid else []
        return [*card, *self.own_phones] or [self.email or key(self.name)]

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def is_a_lead(self) -> bool:
        return not self.agent and self.details.get("stage", Stage.NEW) == Stage.NEW

    @property
    def own_phones(self) -> list[str]:
        """A landline beside a mobile may be a whole office's."""
        return [*self.phones[:1], *(each for each in self.phones[1:] if not phones.is_a_landline(each))]


@dataclass
class Reading:
    people: list[Person] = field(default_factory=list)
    rows: int = 0
    unusable: list[Problem] = field(default_factory=list)
    unread: list[Problem] = field(default_factory=list)
    joined: list[Problem] = field(default_factory=list)


def stage(cell: str) -> Several:
    """Some words for a loss give its reason too, as "wrong number" does."""
    named = cells.meaning(STAGES, cell)
    if named == Stage.LOST:
        return Several(stage=Stage.LOST, **filled({"implied_reason": losses.REASONS.exactly(cell)}))
    return Several(stage=Stage.CONTACTED, is_hot=True) if named == "hot" else Several(stage=Stage(named))


def _anything(_column: Column) -> bool:
    return True


def _has_digits(column: Column) -> bool:
    """Unlike the column beside a phone that says "Mobile" or "Work"."""
    return any(letter.isdigit() for cell in column.sample for letter in cell)


def _email(cell: str) -> Several:
    """Google writes a contact's several addresses in one cell. All but the first are kept as a note."""
    first, *others = (each.strip() for each in cell.split(":::"))
    return Several(email=arguments.email(first), note=", ".join(others))


FIELDS: dict[str, Field] = {
    "name": Field(cells.words_only, lambda cell: speech.is_name(" ".join(words(cell)[:1])), _anything),
    "first_name": Field(cells.words_only, None, _anything),
    "middle_name": Field(cells.words_only),
    "last_name": Field(cells.words_only),
    "phone": Field(str, phones.is_surely_a_phone, _has_digits, repeats=True),
    "email": Field(_email, lambda cell: "@" in cell and arguments.email(cell)),
    "budget": Field(wishes.budget, None, _anything),
    "min_budget": Field(wishes.budget, None, _anything),
    "currency": Field(partial(cells.meaning, CURRENCIES)),
    "areas": Field(cells.words_only, locations.is_known),
    "request": Field(str, repeats=True),
    "bedrooms": Field(wishes.bedrooms),
    "stage": Field(stage, STAGES.exactly, lambda column: column.share(stage) > 0),
    "hot": Field(lambda cell: Several(is_hot=cells.yes_or_no(cell))),
    "source": Field(lambda cell: usual_source(cells.name(cell)), LEAD_SOURCES.exactly),
    "agent": Field(lambda cell: None if key(cell) in _NOBODY else cells.words_only(cell)),
    "language": Field(partial(cells.meaning, LANGUAGES)),
    "campaign": Field(one_line),
    "advert": Field(one_line),
    "lost_reason": Field(one_line),
    "note": Field(str, repeats=True),
    "noted_on": Field(cells.day_in_either_order),
    "added_on": Field(cells.day_in_either_order),
    **{each.column: Field(each.reader()) for each in IN_SHEETS},
}


def understand(table: Table, mapped: Mapping[str, str]) -> Layout:
    has_first_names = any("first_name" in HEADERS.evidence(header) for header in table.headers)

    def weigh(name: str, column: Column, weight: float) -> float:
        by_header = HEADERS.evidence(column.header)
        if _BOOKKEEPING.fullmatch(key(column.header)):
            return 0
        if name in _ONLY_BY_THEIR_NAMES and by_header.get(name, 0) < TRANSLATED:
            return 0
        if name == "areas" and _WHERE_THEY_LIVE.fullmatch(key(column.header)):
            return 0
        if name == "name" and ("agent" in by_header or (has_first_names and by_header.get(name, 0) <= MISSPELT)):
            return 0
        is_a_further_one = name in ("phone", "email") and re.search(r"\b[2-9]\b", key(column.header))
        return weight - 0.5 if is_a_further_one else weight

    return layout.assign(layout.profile(table), HEADERS, FIELDS, mapped, weigh)


class PeopleReader:
    def __init__(self, ctx: ToolContext, table: Table, understood: Layout, given: Json) -> None:
        self._ctx, self._table, self._given = ctx, table, given
        self._reader = RowReader(understood, FIELDS, self._reader_for, _merged)
        self._has_stages = "stage" in understood.fields
        self._has_campaigns = not {"campaign", "advert"}.isdisjoint((*understood.fields, *given))
        self._uids = [each.at for each in understood.unused if key(each.header) == "uid"]
        unused = {key(each.header) for each in understood.unused}
        ignored = {*_NOT_WORTH_NOTING, *filter(_BOOKKEEPING.fullmatch, unused)}
        ignored |= _OUTLOOKS_FLAGS if unused >= _OUTLOOKS_FLAGS else set()
        self._others = reading.labelled([each for each in understood.unused if key(each.header) not in ignored])

    def read(self) -> Reading:
        found, by_key = Reading(rows=len(self._table.broken), unusable=self._table.problems), dict[str, Person]()
        for number, row in self._table.numbered():
            found.rows += 1
            try:
                person = self._person(number, row, found.unread)
            except ValueError as error:
                found.unusable.append(Problem(number, cause_of(error)))
                continue
            keys = person.keys
            if earlier := next((by_key[each] for each in keys if each in by_key), None):
                cause = _("it is the same person as row {row}", row=earlier.row)
                if earlier.agent and person.agent and key(earlier.agent) != key(person.agent):
                    about = {"row": earlier.row, "earlier": earlier.agent, "agent": person.agent}
                    cause = _("it is the same person as row {row}, and goes to {agent}, not {earlier}", **about)
                _join(earlier, person)
                found.joined.append(Problem(number, cause))
            else:
                found.people.append(person)
            by_key |= {each: earlier or person for each in keys if each not in by_key}
        return found

    def _person(self, number: int, row: Row, unread: list[Problem]) -> Person:
        if any(cell.startswith(("<test lead:", "p:<test lead:")) for cell in row):
            raise ValueError(_("it is one of Meta's test leads"))
        read, failed = self._reader.read(row)
        said = self._given | read
        for (name, column), cause in failed:
            if name == "phone" and "phone" not in said and "email" not in said:
                raise ValueError(reading.complaint(column, row[column.at], cause))
        if "lost_reason" in said and not self._has_stages:
            said.setdefault("stage", Stage.LOST)
        full_name = _full_name(said)
        if not full_name and "phone" not in said:
            raise ValueError(_("it names nobody"))
        unread += (
            Problem(number, reading.complaint(column, row[column.at], cause)) for (_name, column), cause in failed
        )
        kept = [(at, header) for at, header in self._others if not cells.is_blank(row[at]) and row[at] not in _UNSET]
        kept += [(column.at, column.header) for (_name, column), _cause in failed]
        numbers = said.get("phone", [])
        if len(numbers) > 1:
            numbers = sorted(numbers, key=phones.is_a_landline)
        details: Json = {each: said[each] for each in BY_COLUMN if each in said and each not in ("name", "phone")}
        details |= filled({"added_at": said.get("added_on"), "needs": _needs(said)})
        noted = [said.get("note"), *(f"{header}: {cells.unguard(row[at])}" for at, header in kept), *numbers[2:]]
        lost_reason, why = _why_lost(said)
        noted += [said.get("not_phones"), why]
        text, noted_on = "\n".join(filter(None, noted)), said.get("noted_on")
        asked = Asked(*map(said.get, ("added_on", "source", "campaign", "advert")))
        is_an_enquiry = self._has_campaigns and bool(asked.campaign or asked.advert or asked.at)
        return Person(
            row=number,
            name=full_name or rules.NO_NAME,
            phones=numbers[:2],
            details=details,
            agent=said.get("agent"),
            notes=[(noted_on, text)] if text else [],
            last_contact=noted_on,
            enquired_at=said.get("added_on"),
            uid=next((row[at] for at in self._uids), None),
            is_named=bool(full_name),
            lost_reason=lost_reason,
            enquiries=[asked] if is_an_enquiry else [],
        )

    def _reader_for(self, use: Use) -> Callable[[str], Any]:
        match use.field:
            case "phone":
                return self._phones
            case "budget" | "min_budget":
                bound = "max" if use.field == "budget" else "min"
                return partial(wishes.budget, hints=Hints.of(use.column.header), usual_bound=bound)
            case "areas":
                return partial(wishes.areas, atlas.of_org(self._ctx.db))
            case "request":
                return partial(wishes.request, self._ctx)
            case "noted_on" | "added_on":
                order = self._given.get("dates") or cells.date_order(self._table.cells_at(use.column.at))
                return partial(self._moment, order)
        return FIELDS[use.field].read

    def _phones(self, cell: str) -> Several:
        """What stands beside a good number is kept as a note."""
        written = {each: phones.international(each, self._ctx.countries) for each in phones.several(cell)}
        if not (valid := list(dict.fromkeys(filter(None, written.values())))):
            is_rounded = re.search(r"\de\+\d", cell, re.IGNORECASE)
            raise ValueError(_("a spreadsheet has rounded it") if is_rounded else _("it is not a phone number"))
        return Several(phone=valid, not_phones=", ".join(each for each in written if not written[each]))

    def _moment(self, order: str | None, cell: str) -> datetime:
        """A time is kept only if it has its zone, as Meta's do."""
        with suppress(ValueError):
            if (exact := datetime.fromisoformat(cell)).tzinfo:
                return min(exact.astimezone(UTC), self._ctx.db.now)
        noon = clock.midnight(date.fromisoformat(cells.day(order, cell)), self._ctx.zone) + timedelta(hours=12)
        return min(noon, self._ctx.db.now)


def _full_name(said: Json) -> str:
    """A column headed "Name" may hold the whole name, beside its parts, or only the first of them."""
    name, parts = said.get("name"), [said[each] for each in _NAME_PARTS if each in said]
    if not name:
        return " ".join(parts)
    if "first_name" in said and len(words(name)) > 1:
        return str(name)
    return " ".join([name, *(part for part in parts if not set(words(part)) <= set(words(name)))])


def _why_lost(said: Json) -> tuple[str | None, str | None]:
    """The reason, and any words that are to be kept as a note. Beside another stage, those are all that is kept."""
    written = said.get("lost_reason")
    if not written:
        return said.get("implied_reason"), None
    if said.get("stage") != Stage.LOST:
        return None, f"{losses.LABEL}: {written}"
    return losses.reason_in(written).value, losses.free_words(written)


def _needs(said: Json) -> Json:
    parts = (said.get(part, {}) for part in ("areas", "request", "bedrooms", "min_budget", "budget"))
    needs = {name: value for part in parts for name, value in part.items()}
    if "currency" in said and not needs.keys().isdisjoint(("min_price", "max_price")):
        needs.setdefault("currency", said["currency"])
    return needs


def _merged(field: str, first: Any, second: Any) -> Any:
    match field:
        case "phone":
            return list(dict.fromkeys([*first, *second]))
        case "note" | "not_phones":
            return f"{first}\n{second}".strip()
        case "request":
            return second | first
    return first


def _join(earlier: Person, later: Person) -> None:
    """The later row has their latest wishes. Their name, and where they first came from, are the earlier one's."""
    first = {name: earlier.details[name] for name in ("source", "added_at") if name in earlier.details}
    needs = wishes.updated(earlier.details.get("needs", {}), later.details.get("needs", {}))
    earlier.details |= later.details | first | filled({"needs": needs})
    earlier.last_contact = max(filter(None, (earlier.last_contact, later.last_contact)), default=None)
    earlier.enquired_at = max(filter(None, (earlier.enquired_at, later.enquired_at)), default=None)
    if not earlier.is_named:
        earlier.name, earlier.is_named = later.name, later.is_named
    numbers = list(dict.fromkeys([*earlier.phones, *later.phones]))
    earlier.phones, spare_phones = numbers[:2], [(None, each) for each in numbers[2:]]
    earlier.lost_reason = later.lost_reason or earlier.lost_reason
    earlier.enquiries += later.enquiries
    earlier.agent = later.agent or earlier.agent
    earlier.notes += [each for each in (*later.notes, *spare_phones) if each not in earlier.notes]
