"""Tools' results in words, for the terminal and for Slack alike."""

from datetime import datetime
from typing import Any

from bot.phrases import say
from store import approvals
from store.tables import Approval, Json
from tools.listings import money

LINK_LABELS = {"url": "Listing", "map": "Map", "whatsapp": "WhatsApp"}
_FILTERS = {
    "purpose": "for {value}",
    "bedrooms": "bedrooms: {value}",
    "bathrooms": "bathrooms: {value}",
    "words": "“{value}”",
}


def search_heading(search: Json, language: str) -> tuple[str, str]:
    """The total, and the filters in force."""
    total, first, shown = search["total"], search.get("first", 1), len(search["results"])
    heading = say(language, "1 listing" if total == 1 else "{total:,} listings", total=total)
    if 0 < shown < total:
        heading += say(language, ", showing {first}–{last}", first=first, last=first + shown - 1)
    filters = [
        say(
            language,
            _FILTERS.get(name, "{value}"),
            value=say(language, str(value)).replace("up to", say(language, "up to")),
        )
        for name, value in search["filters"].items()
    ]
    return heading, " · ".join([*filters, *([say(language, _ORDERS[search["sort"]])] if total > 1 else [])])


_ORDERS = {
    "price_asc": "cheapest first",
    "price_desc": "dearest first",
    "size_asc": "smallest first",
    "size_desc": "largest first",
    "price_per_m2_asc": "lowest price per m² first",
    "price_per_m2_desc": "highest price per m² first",
    "newest": "newest first",
}


def listing_price(row: Json, language: str) -> str:
    return say(language, money(row["price"], row.get("currency"), row.get("period")))


def listing_place(row: Json) -> str:
    return ", ".join(dict.fromkeys(filter(None, (row.get("district"), row.get("city")))))


def listing_details(row: Json, language: str) -> str:
    details = (
        say(language, row.get("type", "")),
        row.get("bedrooms") and say(language, "{count} bed", count=row["bedrooms"]),
        row.get("bathrooms") and say(language, "{count} bath", count=row["bathrooms"]),
        row.get("size") and say(language, "{size:,.0f} m²", size=row["size"]),
        row.get("purpose") and say(language, "for {value}", value=say(language, row["purpose"])),
        say(language, row.get("status", "").replace("_", " ")),
        say(language, "ref {ref}", ref=row["ref"]),
    )
    return " · ".join(filter(None, details))


def standing(approval: Approval, language: str) -> str:
    """How a card has ended."""
    ending = say(language, approvals.ENDINGS[approval.status], who=approval.decided_by)
    return f"{ending} {approval.detail}" if approval.detail else ending


def facts_of(result: Json) -> dict[str, str]:
    """Any result as labelled lines, less its links."""
    facts: dict[str, str] = {}
    for name, value in result.items():
        if name == "other":
            facts |= value
        elif name not in LINK_LABELS:
            facts[name.replace("_", " ").capitalize().replace("m2", "m²")] = _plain(name, value)
    return facts


def _plain(name: str, value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(_plain(name, each) for each in value)
    if isinstance(value, dict):
        return ", ".join(f"{inner.replace('_', ' ')} {_plain(inner, each)}" for inner, each in value.items())
    if name.endswith("_at"):
        return f"{datetime.fromisoformat(value):%d %B %Y, %H:%M}"
    return f"{value:,}" if isinstance(value, int | float) and name not in ("id", "page") else str(value)
