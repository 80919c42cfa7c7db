"""Any supported file, as a table."""

from codecs import BOM_UTF8
from pathlib import PurePath

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets import contacts, delimited, importing, records, workbooks
from tools.sheets.tables import MAX_COLUMNS, STRAY_BYTE, Scorer, Table

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json", ".xml", ".vcf")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(name: str, content: bytes, score: Scorer, sheet: str | None = None) -> Table:
    suffix = PurePath(name).suffix.lower()
    if content.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")):
        raise Refusal(_("{file} could not be read: it is a web page. Save the sheet as CSV or xlsx.", file=name))
    if content.startswith(WORKBOOK_STARTS):
        table = workbooks.read(name, content, score, sheet)
    elif suffix == ".xml":
        table = records.from_xml(name, content)
    else:
        text, encoding = _decoded(name, content)
        table = _from_text(name, suffix, text, score)._replace(encoding=encoding)
    if len(table.headers) > MAX_COLUMNS:
        raise Refusal(_("{file} is over the limit of {limit:,} columns.", file=name, limit=MAX_COLUMNS))
    if not any(any(row) for row in table.rows):
        if table.broken:
            raise importing.nothing_usable(name, table.problems)
        raise Refusal(_("{file} has a header but no rows under it.", file=name))
    return table


def _from_text(name: str, suffix: str, text: str, score: Scorer) -> Table:
    match suffix:
        case ".json":
            return records.from_json(name, text)
        case ".vcf":
            return contacts.read(name, text)
    return delimited.read(name, text, score)


def _decoded(name: str, content: bytes) -> uploads.Decoded:
    """A few stray bytes do not make UTF-8 a code page. They are kept, so that their rows can be named."""
    text = content.decode("utf-8-sig", "surrogateescape")
    if stray := STRAY_BYTE.subn("", text)[1]:
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        is_utf8 = beyond_ascii > 4 * stray or stray == text.count("\0") or content.startswith(BOM_UTF8)
        if is_utf8 and stray < len(text) / 20:
            return uploads.Decoded(text, "utf-8")
    return uploads.decode(name, content)
