"""From JSON of any shape to a flat list of labels and values, as a row under a sheet's headers is."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from store.engine.tables import Json
from tools.customers.sheet.rows import HEADERS
from tools.language.text import one_line, shorten, storable
from tools.sheets.headers import spaced

LONGEST_LABEL = 150
NAME_FIELDS = {"name", "first_name", "middle_name", "last_name"}
CONTACT_FIELDS = {"phone", "email"}
# A name or a phone under one of these words is not the lead's own.
OTHER_PARTIES = {"agent", "broker", "assignee", "recipient", "admin", "الوسيط"}
_OTHER_SUBJECTS = OTHER_PARTIES | {"listing", "property", "utm", "page", "site", "advert", "source", "entity"}
_ENVELOPES = {"data", "fields", "response", "submission", "answers", "values"}
# The keys of an object that is one answer, such as {"name": "phone_number", "values": ["+20…"]}.
_LABEL_KEYS = ("title", "label", "question", "column_name", "name", "column_id", "key", "id")
_VALUE_KEYS = ("value", "values", "string_value", "answer")


class Answer(NamedTuple):
    label: str
    value: str


def answers_in(node: Any, label: str = "") -> Iterator[Answer]:
    if isinstance(node, dict):
        for name, inner in node.items():
            yield from _inside(inner, _label_under(label, name))
    elif isinstance(node, list) and any(isinstance(each, dict | list) for each in node):
        for each in node:
            yield from _inside(each, label)
    elif value := _in_words(node):
        yield Answer(shorten(_in_words(label), LONGEST_LABEL), value)


def is_one_answer(node: Any) -> bool:
    has_a_value = isinstance(node, dict) and any(name in node for name in _VALUE_KEYS)
    return has_a_value and not any(stands_for(name, CONTACT_FIELDS) for name in node)


def stands_for(label: str, fields: set[str]) -> bool:
    """Whether the importer would take that label for one of a customer's fields."""
    return not fields.isdisjoint(HEADERS.evidence(label))


def _inside(node: Any, label: str) -> Iterator[Answer]:
    if not is_one_answer(node):
        return answers_in(node, label)
    value = next(node[name] for name in _VALUE_KEYS if name in node)
    return answers_in(value, _own_label(node, label))


def _own_label(answer: Json, outer: str) -> str:
    """Of its title, its id and the key that it is under, one that the importer knows. Its type is the last resort."""
    given = [_in_words(answer[name]) for name in _LABEL_KEYS if isinstance(answer.get(name), str)]
    given = list(filter(None, given))
    known = next((each for each in (*given, outer) if HEADERS.evidence(each)), None)
    label = known or next(iter(given), None) or _in_words(answer.get("type")) or outer
    return f"{outer} {label}" if label != outer and not OTHER_PARTIES.isdisjoint(spaced(outer).split()) else label


def _label_under(outer: str, name: str) -> str:
    """The outer label stays only where it changes the meaning: "campaign name", but not "payload name"."""
    words = spaced(outer).split()
    if words[-1:] == ["name"]:
        return f"{name} name"
    if not words or (words[-1] in _ENVELOPES and OTHER_PARTIES.isdisjoint(words)):
        return name
    is_another_subject = HEADERS.is_about_something_else(outer) or not _OTHER_SUBJECTS.isdisjoint(words)
    is_a_part = bool(HEADERS.evidence(outer)) and not HEADERS.evidence(name) and not stands_for(outer, NAME_FIELDS)
    return f"{outer} {name}" if is_another_subject or is_a_part else name


def _in_words(value: Any) -> str:
    """On one line, so that no answer can pass for another line of a card."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_in_words, value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else one_line(storable(str(value)))
