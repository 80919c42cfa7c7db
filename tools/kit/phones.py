"""Phone numbers, stored in international form."""

import re
from functools import cache
from importlib.resources import files
from urllib.parse import quote

import phonenumbers

from tools.kit.context import Refusal, ToolContext
from tools.language.text import fold


def looks_like_phone(text: str) -> bool:
    return bool(re.fullmatch(r"\+?[\d\s().-]{8,}", fold(text)))


def normalise(ctx: ToolContext, text: str) -> str:
    """A number is tried in the country of the org's zone, then of its currency, then in Egypt, then with a "+"."""
    digits = re.sub(r"^00", "+", fold(text).strip())
    regions = filter(None, (_countries().get(ctx.zone.key), (ctx.org.currency or "")[:2], "EG"))
    for written, region in (*((digits, each) for each in regions), (f"+{digits}", None)):
        try:
            phone = phonenumbers.parse(written, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(phone) or (digits[0] == "+" and phonenumbers.is_possible_number(phone)):
            return phonenumbers.format_number(phone, phonenumbers.PhoneNumberFormat.E164)
    raise Refusal(f"{text} is not a valid phone number. Check it, or give it with its country code.")


def whatsapp_link(phone: str, text: str) -> str:
    chat = f"https://wa.me/{phone.lstrip('+')}"
    filled = f"{chat}?text={quote(text, safe='')}"
    return filled if len(filled) <= 1500 else chat


@cache
def _countries() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    return {line.split("\t")[2]: line[:2] for line in lines if not line.startswith("#")}
