"""Forms. Each is a way to call one tool: its fields are that tool's arguments."""

import re

from bot.phrases import say
from bot.slack.blocks import plain
from store.database import to_json
from store.tables import Json

_SETTING_LABELS = {
    "timezone": "Time zone",
    "currency": "Currency",
    "viewing_minutes": "Minutes for a viewing",
    "travel_minutes": "Minutes to travel between viewings",
    "reminders": "Reminders before a viewing (24h,1h or none)",
}


def book(ref: str, place: Json, zone: str, language: str) -> Json:
    customer = _field(
        "customer", say(language, "Customer: name or phone"), {"type": "plain_text_input", "max_length": 300}
    )
    return _form(
        "Book viewing", "create_viewing", {"property": ref}, place, [customer, *_when(zone, language)], language
    )


def move(viewing_id: str, place: Json, zone: str, language: str) -> Json:
    return _form("Move viewing", "reschedule_viewing", {"viewing": viewing_id}, place, _when(zone, language), language)


def settings(current: dict[str, str], place: Json, language: str) -> Json:
    fields = [
        _field(
            name,
            say(language, label),
            {"type": "plain_text_input"} | ({"initial_value": current[name]} if current[name] else {}),
        )
        | {"optional": True}
        for name, label in _SETTING_LABELS.items()
    ]
    return _form("Change settings", "update_settings", {}, place | {"confirmed": True}, fields, language)


def values(view: Json) -> Json:
    entered = {name: next(iter(field.values())) for name, field in view["state"]["values"].items()}
    return {
        name: each.get("value") or each.get("selected_date") or each.get("selected_time")
        for name, each in entered.items()
    }


def error(fields: Json, refusal: str) -> dict[str, str]:
    """Beside the field that it names, or else the last."""
    cause = re.sub(r" \w+ takes: .*", "", refusal)  # The form itself shows what the tool takes.
    name = next((name for name in fields if f" {name}" in cause), list(fields)[-1])
    return {name: plain(cause, 600)["text"]}


def _when(zone: str, language: str) -> list[Json]:
    return [
        _field("day", say(language, "Date"), {"type": "datepicker"}),
        _field("time", f"{say(language, 'Time')} ({zone})", {"type": "timepicker"}),
    ]


def _field(name: str, label: str, element: Json) -> Json:
    return {"type": "input", "block_id": name, "label": plain(label, 150), "element": element | {"action_id": name}}


def _form(title: str, tool: str, fixed: Json, place: Json, fields: list[Json], language: str) -> Json:
    return {
        "type": "modal",
        "callback_id": "form",
        "title": plain(say(language, title), 24),
        "submit": plain(say(language, "Save" if place.get("confirmed") else "Continue"), 24),
        "private_metadata": to_json({"tool": tool, "arguments": fixed, "place": place}),
        "blocks": fields,
    }
