"""Phone numbers, stored in international form."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from urllib.parse import quote

import phonenumbers

from tools.language import emails
from tools.language.phrases import _
from tools.language.text import fold

LONGEST_LINK = 1500
MOST_GROUPS = 6  # Of one number's digits.
_DIGIT = r"(?:(?:[ ()-]{0,2}|\.)\d)"
_NO_LONE_DIGIT = r"(?<=\d\d)"  # The 3 of "0501234567 3 beds" is no part of it.
_KINDS = {
    "international": rf"(?:\+|[0٠]{{2}})(?:\d{{10,14}}|\d{_DIGIT}{{8,13}}{_NO_LONE_DIGIT})",
    "mobile": rf"[0٠][1١]{_DIGIT}{{9}}|[0٠][15١٥]{_DIGIT}{{8,9}}{_NO_LONE_DIGIT}",
    # A spreadsheet or WhatsApp has dropped its zero or its plus. A price of that length is round.
    "bare": r"(?:(?:20)?1[0125]\d{8}|(?:97[134]|96[568])5?\d{8})(?<!00000)",
    "landline": r"[0٠][2-9٢-٩]\)?[ -]?\d{3,4}[ -]?\d{4}",
    "doubtful": rf"[0٠]\d{{10,13}}|[0٠]{_DIGIT}{{8,13}}{_NO_LONE_DIGIT}|(?:20|9[67]\d)\d{{9,10}}(?<!00000)",
}
# A phone, and not a part of a price, a ref, a link or a date. The match's `lastgroup` is its kind.
IN_TEXT = re.compile(
    r"(?=[(+\d])(?<![A-Za-z\d_/=-])(?<!\d[.,:])(?!\d\d[-.]\d\d[-.]20\d\d\b)(?:\((?=\+?\d{1,4}\)))?"
    rf"(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in _KINDS.items())})(?!:?\d)"
)
_WHATSAPP_LINK = re.compile(r"(?:https?://)?(?:wa\.me/|api\.whatsapp\.com/send\?phone=)\+?\d+")
# Only the numbering plans can tell these from a price or an id.
_MAY_HAVE_A_COUNTRY_CODE = re.compile(r"(?<![\w.,/=])\(?\+?\(?\d(?:[ .()-]{0,2}\d){10,}")
_AFTER_A_WORD_FOR_CALLING = re.compile(
    r"(?:\b(?:call|tel|phone|mobile|mob|whatsapp|contact)|اتصل|اتصال|تواصل|واتس|واتساب|موبايل|جوال|هاتف|تليفون)"
    r"(?: us| me| on| at| على| بنا)*[ .:]+(?P<phone>\d(?:[ -]?\d){7,9})(?![ -]?\d)",
    re.IGNORECASE,
)
_MAY_HOLD_A_CONTACT = re.compile(r"@|\d[\d .)-]{7}")  # Far quicker to look for.
_BETWEEN_PHONES = re.compile(r"[/,;|&\n]|:::|(?<=\d{10}) +(?=\+?\d{10})| - | or | او | و ")


def looks_like_phone(text: str) -> bool:
    return bool(re.fullmatch(r"\+?[\d\s().-]{8,}", fold(text)))


def is_surely_a_phone(cell: str) -> bool:
    """Unlike most numbers of its length. A spreadsheet may have dropped its leading zero."""
    found = IN_TEXT.fullmatch(next(iter(several(cell)), ""))
    return found is not None and found.lastgroup not in ("landline", "doubtful")


def dialled(written: str) -> str:
    """A phone's digits, and its plus."""
    return re.sub(r"[^\d+]", "", fold(written))


def hidden_in(text: str) -> tuple[str, str] | None:
    """The text without its phones, emails and WhatsApp links, and then those. None if it has none."""
    if not _MAY_HOLD_A_CONTACT.search(text):
        return None
    found, written = [], text
    phone_finders = (_sure_phones, _mobiles_with_a_country_code, _AFTER_A_WORD_FOR_CALLING.findall)
    for find in (emails.IN_TEXT.findall, _WHATSAPP_LINK.findall, *phone_finders):
        for contact in find(text):
            found.append(contact)
            text = text.replace(contact, "…", 1)
    return (text, ", ".join(sorted(found, key=written.find))) if found else None


def _sure_phones(text: str) -> list[str]:
    return [found[0] for found in IN_TEXT.finditer(text) if found.lastgroup != "doubtful"]


def _mobiles_with_a_country_code(text: str) -> list[str]:
    """Such as 201001234567, as WhatsApp shows it. Other figures may follow it with only a space between."""
    found = []
    for figures in _MAY_HAVE_A_COUNTRY_CODE.findall(text):
        groups = figures.split(" ")
        start = 0
        while start < len(groups):
            readings = (groups[start : start + length] for length in range(1, MOST_GROUPS + 1))
            mobile: list[str] = next((each for each in readings if _is_a_mobile("".join(each))), [])
            found += [" ".join(mobile)] if mobile else []
            start += len(mobile) or 1
    return found


def _is_a_mobile(written: str) -> bool:
    digits = dialled(written).removeprefix("+").removeprefix("00")
    if not 11 <= len(digits) <= 14 or digits.endswith("00000"):
        return False
    phone = international(f"+{digits}", ())
    return (
        phone is not None and phonenumbers.number_type(phonenumbers.parse(phone)) == phonenumbers.PhoneNumberType.MOBILE
    )


def several(cell: str) -> list[str]:
    """Meta's downloads write "p:" before each."""
    parts = (re.sub(r"[()]|^\s*p:|\.0$", "", part).strip() for part in _BETWEEN_PHONES.split(fold(cell)))
    return [part for part in parts if part]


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


def is_a_landline(phone: str) -> bool:
    return phonenumbers.number_type(phonenumbers.parse(phone)) == phonenumbers.PhoneNumberType.FIXED_LINE


def all_in(countries: Iterable[str | None], cell: str) -> list[str]:
    found = [international(each, countries) for each in several(cell)]
    if not found or None in found:
        raise ValueError(_("it is not a phone number"))
    return list(dict.fromkeys(filter(None, found)))


def whatsapp_link(phone: str | None, text: str, longest: int = LONGEST_LINK) -> str:
    """With no phone, WhatsApp asks whom it is for. A text that would make it too long is left out."""
    chat = f"https://wa.me/{phone.lstrip('+')}" if phone else "https://api.whatsapp.com/send"
    filled = f"{chat}?text={quote(text, safe='')}"
    return filled if len(filled) <= longest else chat


def spaced(phone: str) -> str:
    return phonenumbers.format_number(phonenumbers.parse(phone), phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def country_of(zone: str) -> str | None:
    return _countries().get(zone)


@cache
def _countries() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    return {line.split("\t")[2]: line[:2] for line in lines if not line.startswith("#")}
