"""From the body of a request to the leads in it: JSON, a form, or a form in parts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.policy import HTTP
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from store.engine.tables import Json
from tools.language import emails, phones
from tools.lead_sources.labels import NAME_FIELDS, Answer, answers_in, is_one_answer, stands_for
from tools.lead_sources.leads import Lead, first_labelled

MOST_LEVELS = 12
MOST_LEADS = 200
MOST_ANSWERS = 300  # In one lead.

_OWN_IDS = ("lead id", "leadgen id", "submission id", "response id", "entry id", "entity id")
_GOOGLES_KEY = re.compile(r"google_key\W{1,6}[^\"&\n]*")
_NEXT_PART_OF_A_NAME = re.compile(r"\]?\[")


class PastALimit(Exception):
    """The message states the limit, for whoever wrote the sender."""


class Delivery(NamedTuple):
    """A lead, and how to tell it when its sender tries again."""

    lead: Lead
    identity: str
    has_its_own_id: bool  # Otherwise the same identity on another day is another enquiry.


def deliveries(content: bytes, content_type: str) -> list[Delivery]:
    """A body that cannot be read is one lead, whose one answer is the body's text."""
    try:
        body = _parsed(content, content_type)
    except RecursionError:
        raise _too_deep() from None
    _require_shallow(body)
    found = _one_for_each_person(_without_typeforms_shape(body)) or [{}]
    if len(found) > MOST_LEADS:
        raise PastALimit(f"A body may hold {MOST_LEADS} leads.")
    return list(map(_delivery, found))


def _parsed(content: bytes, content_type: str) -> Any:
    """Senders often name the wrong type, so only a form in parts is taken at its word."""
    text = content.decode("utf-8-sig", errors="replace").strip()
    with suppress(ValueError):
        if content_type.lower().startswith("multipart/"):
            return _nested(list(_parts(content, content_type)))
        if text.startswith(("{", "[")):
            return json.loads(text, parse_int=str, parse_float=str, strict=False)
        if re.match(r"[^=<\n]+=", text):
            return _nested(parse_qsl(text, keep_blank_values=True))
    return {"Body": _GOOGLES_KEY.sub("", text)}


def _parts(content: bytes, content_type: str) -> Iterator[tuple[str, str]]:
    """Of a file, only its name."""
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + content, policy=HTTP)
    if not form.is_multipart():
        raise ValueError("It has no parts")
    for part in form.iter_parts():
        name, value = part.get_param("name", "", "content-disposition"), part.get_payload(decode=True)
        yield str(name), part.get_filename() or (value.decode(errors="replace") if isinstance(value, bytes) else "")


def _nested(pairs: list[tuple[str, str]]) -> Json:
    """Names such as fields[email][value] become objects, and a name that is repeated becomes a list."""
    form: Json = {}
    for name, value in pairs:
        *outer, last = _NEXT_PART_OF_A_NAME.split(name.removesuffix("[]").removesuffix("]"))
        holder = form
        for part in outer:
            if not isinstance(holder.setdefault(part, {}), dict):
                holder[part] = {part: holder[part]}
            holder = holder[part]
        if last not in holder:
            holder[last] = value
        elif isinstance(holder[last], list):
            holder[last].append(value)
        else:
            holder[last] = [holder[last], value]
    return form


def _require_shallow(node: Any, level: int = 1) -> None:
    if isinstance(node, dict | list):
        if level > MOST_LEVELS:
            raise _too_deep()
        for inner in node.values() if isinstance(node, dict) else node:
            _require_shallow(inner, level + 1)


def _too_deep() -> PastALimit:
    return PastALimit(f"A body may be nested {MOST_LEVELS} levels deep.")


def _without_typeforms_shape(body: Any) -> Any:
    """Typeform keeps the questions apart from the answers, and each value under the name of its type."""
    try:
        response = body["form_response"]
        titles = {each["id"]: each.get("title") for each in response.get("definition", {}).get("fields", ())}
        answers = [
            {
                "title": titles.get(each["field"]["id"]),
                "name": each["field"].get("ref"),
                "type": each["type"],
                "value": _chosen(each[each["type"]]),
            }
            for each in response["answers"]
        ]
    except (KeyError, TypeError, AttributeError):
        return body
    return {"response_id": response.get("token"), "answers": answers, "hidden": response.get("hidden")}


def _chosen(value: Any) -> Any:
    return [value.get(name) for name in ("label", "labels", "other")] if isinstance(value, dict) else value


def _one_for_each_person(body: Any) -> list[Any]:
    """A list of people may be the whole body, or lie inside it beside what they all share."""
    if isinstance(body, list):
        return [body] if all(map(is_one_answer, body)) else body
    for name, inner in body.items():
        is_of_people = isinstance(inner, list) and (name == "leads" or sum(map(_is_a_person, inner)) > 1)
        people = inner if is_of_people else _one_for_each_person(inner) if isinstance(inner, dict) else []
        if len(people) > 1:
            shared = {other: value for other, value in body.items() if other != name}
            return [[person, shared] for person in people[: MOST_LEADS + 1]]
    return [body]


def _is_a_person(node: Any) -> bool:
    answers = [] if is_one_answer(node) else list(islice(answers_in(node), MOST_ANSWERS))
    return bool(_contacts_in(answers)) and any(stands_for(each.label, NAME_FIELDS) for each in answers)


def _delivery(node: Any) -> Delivery:
    """An id counts together with the contacts, so that a sender which gives every lead one id loses none."""
    answers = list(islice(answers_in(node), MOST_ANSWERS + 1))
    if len(answers) > MOST_ANSWERS:
        raise PastALimit(f"A lead may have {MOST_ANSWERS} fields.")
    lead, own_id = Lead.of(answers), first_labelled(answers, _OWN_IDS)
    any_id = own_id or first_labelled(answers, ["id"])  # A bare id may be the form's, or the person's.
    contacts = _contacts_in(lead.answers)
    if own_id or (any_id and contacts):
        return Delivery(lead, json.dumps([any_id, contacts]), has_its_own_id=bool(own_id))
    return Delivery(lead, json.dumps(lead.stored()), has_its_own_id=False)


def _contacts_in(answers: list[Answer]) -> list[str]:
    values = (each.value for each in answers)
    return sorted(each for each in values if phones.looks_like_phone(each) or emails.IN_TEXT.fullmatch(each))
