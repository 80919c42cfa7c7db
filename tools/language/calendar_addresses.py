"""Withholding calendars' secret addresses from text. Each is a password: it belongs in a form, but people paste it."""

import re
from urllib.parse import unquote

from tools.language.text import fold

WITHHELD = "(my calendar, withheld)"

# With a scheme, or with none, as in the shortened label that Slack gives a link.
_ADDRESS = re.compile(
    r"(?:(?:https?|webcals?)://|(?<![\w.@-])[a-z0-9][a-z0-9.-]{0,250}\.[a-z]{2,24}(?::\d+)?/)"
    r"[^\s<>|\"]*[^\s<>|\".,;:!?)،؛؟]",
    re.IGNORECASE | re.ASCII,
)
_A_CALENDAR = re.compile(
    r"""webcals?://
    | \.(?:ics|ical|ifb|vcs)\b
    | (?:^|/|www\.)calendar\.(?:google|yahoo|aol|zoho\w*|proton\w*)\.
    | google\.com/calendar/
    | /owa/calendar/ | outlook\.[a-z0-9.]{1,20}/calendar/
    | -(?:caldav|calendars|calendarws)\.icloud\.com
    | /(?:public-calendars|dav/calendars|apps/calendar)/  # Nextcloud, and other CalDAV servers
    """,
    re.VERBOSE,
)
_SOMETHING_ELSE = re.compile(
    r"""\.(?:csv|tsv|xls[xm]?|json|xml|vcf|pdf|docx|jpe?g|png|webp)(?:$|[?\#&])
    | [?&](?:format|output)=(?:csv|tsv|xlsx|json|xml)\b
    | /spreadsheets/ | (?:docs|drive)\.google\.com/ | sharepoint\.com/:x:/ | 1drv\.ms/x/
    | maps\.app\.goo\.gl/ | google\.com/maps | wa\.me/
    """,
    re.VERBOSE,
)
_HINT_IN_AN_ADDRESS = re.compile(r"(?:^|[/.=?&])(?:i?calendars?|ical|ics|caldav|webcal)(?:$|[/.?&=_])")
# These two are matched against folded words.
_WORD_FOR_A_CALENDAR = re.compile(
    r"\b(?:i?cal[ae]nd[ae]rs?(?! (?:year|month|week|day))|[gi]?cal|ics|caldav|webcal|diary|agenda|outlook"
    r"|my schedule|my availability|busy times|free.?busy|secret address)\b"
    r"|تقويم|كا?لي?ندر|رو?زنام|اجند[هت]|مفكر[هت]|جدولي|مواعيدي|جدول (?:ال)?مواعيد|اوت ?لوك"
)
_WORD_FOR_A_SHEET = re.compile(
    r"\b(?:(?:spread)?sheets?|excel|csv|stock|inventory|listings?|propert(?:y|ies)|units|clients|customers)\b"
    r"|شيت|اكسل|مخزون|وحدات|عقار|عملاء"
)
_END_OF_A_CLAUSE = re.compile(r"[.,;!?،؛؟\n]| and | و ")


def without_calendar_addresses(text: str, *, is_about_a_calendar: bool = False) -> str:
    """An unknown address goes too if the text speaks of a calendar, or the caller knows that what came with it does."""
    addresses = _ADDRESS.findall(text)
    if not addresses:
        return text
    prose = _ADDRESS.split(text)
    is_about_a_calendar = is_about_a_calendar or speaks_of_a_calendar(text)
    kept = [prose[0]]
    for address, before, after in zip(addresses, prose[:-1], prose[1:], strict=True):
        clause = f"{_END_OF_A_CLAUSE.split(before)[-1]} {_END_OF_A_CLAUSE.split(after)[0]}"
        is_said_to_be_one = is_about_a_calendar and not _names_only_a_sheet(clause)
        kept += [WITHHELD if _is_secret(address, is_said_to_be_one) else address, after]
    return "".join(kept)


def speaks_of_a_calendar(*texts: str) -> bool:
    """In their own words, which an address is not."""
    words = _ADDRESS.sub(" ", "\n".join(texts).replace(WITHHELD, " "))
    return bool(_WORD_FOR_A_CALENDAR.search(fold(words)))


def _is_secret(address: str, is_said_to_be_one: bool) -> bool:
    plain = unquote(address).lower()  # A mail scanner may have wrapped it in an address of its own.
    if _A_CALENDAR.search(plain):
        return True
    if _SOMETHING_ELSE.search(plain):
        return False
    return is_said_to_be_one or bool(_HINT_IN_AN_ADDRESS.search(plain))


def _names_only_a_sheet(clause: str) -> bool:
    return bool(_WORD_FOR_A_SHEET.search(fold(clause))) and not speaks_of_a_calendar(clause)
