"""Taking calendars' secret addresses out of a Slack message, before any of it is stored."""

import re
from typing import Any

from tools.language.calendar_addresses import WITHHELD, without_calendar_addresses

_FILE_ADDRESSES = ("url_private", "url_private_download", "vtt")  # A file may be a calendar, and is no secret.
_LABELLED = re.compile(rf"<{re.escape(WITHHELD)}[^<>]*>")


def withheld(part: Any, *, is_about_a_calendar: bool) -> Any:
    """A message, or any part of one. A link's label goes with its address, since it may be that address cut short."""
    if isinstance(part, str):
        return _LABELLED.sub(WITHHELD, without_calendar_addresses(part, is_about_a_calendar=is_about_a_calendar))
    if isinstance(part, list):
        return [withheld(each, is_about_a_calendar=is_about_a_calendar) for each in part]
    if not isinstance(part, dict):
        return part
    if part.get("type") == "table":
        is_about_a_calendar = False  # Its links are its rows' own, which an import must not lose to a word beside it.
    kept = {
        name: value if name in _FILE_ADDRESSES else withheld(value, is_about_a_calendar=is_about_a_calendar)
        for name, value in part.items()
    }
    return kept | {"text": WITHHELD} if kept.get("url") == WITHHELD else kept
