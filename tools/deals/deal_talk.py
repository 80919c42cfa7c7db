"""What the finders of a deal's terms have in common."""

import re

from tools.kit.finding import Reading
from tools.language.money_talk import said

_OF_A_DEAL = ("close", "deal", "commission")


def is_about_a_deal(reading: Reading) -> bool:
    """Only then is "10% on delivery" a part of a commission, and not of a price."""
    has_its_words = not reading.message.terms.isdisjoint(_OF_A_DEAL) or said(reading.message, "sold")
    latest = reading.thread[0].arguments if reading.thread else {}
    return (
        bool(has_its_words) or "deal" in latest or (latest.keys() >= {"property", "customer"} and "time" not in latest)
    )


def without_an_and(match: re.Match[str]) -> str:
    """Arabic joins its "and" to the name that opens a clause."""
    return match["name"].removeprefix("و") if match.start("name") == match.start() > 0 else match["name"]
