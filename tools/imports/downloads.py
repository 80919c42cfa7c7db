"""From the link that a person pasted to the file behind it."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from store.engine.tables import Json
from tools.imports.importer import SHEET_LIMITS
from tools.kit import children
from tools.kit.errands import Errand, Page, Web
from tools.kit.results import File, Refusal
from tools.kit.uploads import MAX_BYTES
from tools.language.phrases import _, joined
from tools.language.text import one_line, shorten, storable
from tools.sheets import unrounding
from tools.sheets.files import SUFFIXES

SECONDS = 120
_GOOGLE_SHEET = re.compile(r"/spreadsheets/(?:u/\d+/)?d/(e/)?([\w-]+)")
_GOOGLE_TAB = re.compile(r"[?#&]gid=(\d+)")
_GOOGLE_CSV = re.compile(r"(?<=[?&])(format|output)=csv\b")
_SUFFIX_BY_FIRST_BYTE = {b"<": ".xml", b"{": ".json", b"[": ".json"}


class Download(NamedTuple):
    file: File
    validators: Json


@dataclass(frozen=True)
class SheetDownload(Errand[Download | None]):
    """Gives None if the server says that nothing has changed since the copy that the validators came with."""

    url: str = field(repr=False)
    validators: tuple[tuple[str, str], ...] = ()

    async def run(self, web: Web) -> Download | None:
        address = file_behind(self.url)
        page = await web.get(address, most_bytes=MAX_BYTES, seconds=SECONDS, validators=dict(self.validators))
        if page.is_unchanged:
            return None
        start = page.content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        if not start:
            raise Refusal(_("That address gives an empty file."))
        is_served_as_a_page = page.content_type == "text/html" and not start.startswith(b"<?xml")
        if is_served_as_a_page or start.startswith((b"<!doctype html", b"<html")):
            raise Refusal(
                _(
                    "That address gives a web page, such as a sign-in, and no sheet."
                    " Share it with anyone who has the link."
                )
            )
        file = File(_name(self.url, page, start), page.content)
        if _GOOGLE_SHEET.search(address) and _GOOGLE_CSV.search(address):
            file = await _with_exact_numbers(web, address, file)
        return Download(file, dict(page.validators))


async def _with_exact_numbers(web: Web, address: str, shown: File) -> File:
    """Google's CSV has the right tab, but its cells are as they are displayed. Its workbook has their values."""
    try:
        workbook = await web.get(_GOOGLE_CSV.sub(r"\1=xlsx", address), most_bytes=MAX_BYTES, seconds=SECONDS)
        restore = partial(unrounding.restored, shown.name, shown.content, workbook.content)
        return File(shown.name, await children.run(shown.name, restore, SHEET_LIMITS))
    except Refusal as refusal:
        if not unrounding.has_short_amounts(shown.content):
            return shown
        reason = _("Its amounts may be rounded, as in 2.9M, and the exact ones could not be read.")
        raise Refusal(joined(" ", [reason, refusal.reason])) from None


def file_behind(url: str) -> str:
    """For Google Sheets, the CSV of the tab that was open. Any other address is taken as it is."""
    where = re.match(r"https?://[^/]+", url)
    sheet = where and _GOOGLE_SHEET.match(url, where.end())
    if not where or not sheet or re.search(r"/(export|pub)\?.*\b(format|output)=", url):
        return url
    tabs = _GOOGLE_TAB.findall(url)
    tab = f"&gid={tabs[-1]}" if tabs else ""  # The fragment's, which comes last, is the one on screen.
    if sheet[1]:
        return f"{where[0]}/spreadsheets/d/e/{sheet[2]}/pub?output=csv&single=true{tab}"
    return f"{where[0]}/spreadsheets/d/{sheet[2]}/export?format=csv{tab}"


def _name(url: str, page: Page, start: bytes) -> str:
    """Its suffix says how it is read. A Google Sheet's path is no name, and is as good as its password."""
    where = urlsplit(url)
    in_path = PurePosixPath(unquote(where.path))
    given = PurePosixPath(page.file_name) if page.file_name else in_path
    is_a_name = bool(page.file_name) or given.suffix.lower() in SUFFIXES
    stem = shorten(one_line(storable(given.stem)), 80) if is_a_name else where.hostname
    by_name = given.suffix.lower() if given.suffix.lower() in SUFFIXES else ".csv"
    return f"{stem}{_SUFFIX_BY_FIRST_BYTE.get(start[:1], by_name)}"
