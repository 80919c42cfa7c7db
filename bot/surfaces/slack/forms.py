"""Forms. Each is a way to call one tool, and its fields are drawn from that tool's arguments."""

import json
from zoneinfo import ZoneInfo

from bot.surfaces.slack.blocks import plain
from store.chat.post_tokens import Origin
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.annotations import Input, marker
from tools.kit.registry import Registry, Tool
from tools.kit.results import Refusal
from tools.kit.vault import Vault
from tools.kit.views import Action
from tools.language import wording
from tools.language.phrases import _, say

_ENTERED_AS = ("value", "selected_date", "selected_time", "selected_conversation")
_ELEMENTS = {
    "text": ("plain_text_input", "initial_value"),
    "paragraph": ("plain_text_input", "initial_value"),
    "date": ("datepicker", "initial_date"),
    "time": ("timepicker", "initial_time"),
    "channel": ("conversations_select", "initial_conversation"),
}


def form(action: Action, tool: Tool, place: Json, origin: Origin, zone: ZoneInfo, language: str) -> Json:
    fixed = {name: value for name, value in action.arguments.items() if name not in action.asks}
    place = place | {"confirmed": action.is_decision}
    return {
        "type": "modal",
        "callback_id": "form",
        "title": plain(say(action.label, language), 24),
        "submit": plain(say(_("Save") if action.is_decision else _("Continue"), language), 24),
        "private_metadata": to_json({"tool": tool.name, "arguments": fixed, "place": place, "origin": origin}),
        "blocks": [_field(tool, name, action.arguments.get(name), zone, language) for name in action.asks],
    }


def call_of(view: Json) -> tuple[str, Json]:
    """The tool and the arguments of a form that has been sent."""
    form = json.loads(view["private_metadata"])
    return form["tool"], form["arguments"] | values(view)


def origin_of(view: Json) -> Origin:
    """That of the button which opened a form."""
    return Origin(*json.loads(view["private_metadata"]).get("origin", ()))


def values(view: Json) -> Json:
    entered = {}
    for name, field in view["state"]["values"].items():
        [element] = field.values()
        entered[name] = next(filter(None, map(element.get, _ENTERED_AS)), None)
    return entered


def seal_secrets(view: Json, registry: Registry, vault: Vault) -> None:
    """In place, before any of it is stored."""
    tool, entered = call_of(view)
    for name, value in registry.find(tool).sealed(entered, vault).items():
        if value != entered[name]:
            view["state"]["values"][name] = {name: {"value": value}}


def error(fields: Json, refusal: Refusal, language: str) -> dict[str, str]:
    """Beside the field that it names, or else the last."""
    named = [name for name in fields if f" {name}" in refusal.reason]
    return {named[0] if named else list(fields)[-1]: plain(say(refusal.reason, language), 600)["text"]}


def _field(tool: Tool, name: str, present: object, zone: ZoneInfo, language: str) -> Json:
    asked = marker(tool.hints[name], Input) or Input(name.replace("_", " ").capitalize())
    label = say(asked.label, language)
    if asked.kind == "time":
        label += f" ({say(wording.zone_name(zone), language)})"
    kind, initial = _ELEMENTS[asked.kind]
    element: Json = {"type": kind, "action_id": name}
    if asked.kind == "paragraph":
        element["multiline"] = True
    if asked.kind == "channel":
        element["filter"] = {"include": ["public", "private"], "exclude_external_shared_channels": True}
    if present is not None:
        element[initial] = str(present)
    is_optional = not tool.parameters.model_fields[name].is_required()
    return {"type": "input", "block_id": name, "label": plain(label, 150), "element": element, "optional": is_optional}
