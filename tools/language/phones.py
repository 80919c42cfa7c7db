"""Phone numbers, stored in international form."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from urllib.parse import quote

import phonenumbers

from tools.language.text import fold

LONGEST_LINK = 1500


def looks_like_phone(text: str) -> bool:
    return bool(re.fullmatch(r"\+?[\d\s().-]{8,}", fold(text)))


def international(text: str, countries: Iterable[str | None]) -> str | None:
    """A number is tried in each country in turn, and then with a "+". None if it is valid nowhere."""
    digits = re.sub(r"^00", "+", fold(text).strip())
    readings = [*((digits, country) for country in countries if country), (f"+{digits}", None)]
    for written, country in readings:
        try:
            phone = phonenumbers.parse(written, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(phone) or (digits[0] == "+" and phonenumbers.is_possible_number(phone)):
            return phonenumbers.format_number(phone, phonenumbers.PhoneNumberFormat.E164)
    return None


def whatsapp_link(phone: str, text: str) -> str:
    chat = f"https://wa.me/{phone.lstrip('+')}"
    filled = f"{chat}?text={quote(text, safe='')}"
    return filled if len(filled) <= LONGEST_LINK else chat


def country_of(zone: str) -> str | None:
    return _countries().get(zone)


@cache
def _countries() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    return {line.split("\t")[2]: line[:2] for line in lines if not line.startswith("#")}
