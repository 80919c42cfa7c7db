"""From a pressed button back to the action that it stands for."""

import json

from store.engine.tables import Json
from tools.kit.views import Action
from tools.language.phrases import _

# Buttons stay in Slack for ever, so those of the first release, which each had a name of their own, must still work.
ACTION_IDS = "^(act|more|details|book|move|cancel|outcome|agenda|settings)(:|$)"


def action_of(button: Json) -> Action:
    kind, _colon, outcome = button["action_id"].partition(":")
    value = button["value"]
    match kind:
        case "act":
            return Action(**json.loads(value))
        case "more":
            return Action("", "search_properties", json.loads(value))
        case "details":
            return Action("", "get_property", {"ref": [value]})
        case "book":
            return Action(_("Book"), "create_viewing", {"property": value}, asks=["customer", "phone", "day", "time"])
        case "move":
            return Action(_("Move"), "reschedule_viewing", {"viewing": value}, asks=["day", "time"])
        case "cancel":
            return Action("", "cancel_viewing", {"viewing": value})
        case "outcome":
            return Action("", "record_outcome", {"viewing": value, "outcome": outcome}, is_decision=True)
        case "agenda":
            return Action("", "set_agenda", {"on": value == "on"}, is_decision=True)
    settings = ["timezone", "currency", "viewing_minutes", "travel_minutes", "reminders"]
    return Action(_("Change settings"), "update_settings", asks=settings, is_decision=True)
