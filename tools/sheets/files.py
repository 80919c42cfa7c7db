"""Any supported file, as a table."""

import csv
import io
from itertools import islice
from pathlib import PurePath
from typing import Any

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets import contacts, records, tables, workbooks
from tools.sheets.tables import HEADER_WITHIN, MAX_COLUMNS, Scorer, Table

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
        text, encoding = uploads.decode(name, content)
        table = _from_text(name, suffix, text, score)._replace(encoding=encoding)
    if len(table.headers) > MAX_COLUMNS:
        raise Refusal(_("{file} is over the limit of {limit:,} columns.", file=name, limit=MAX_COLUMNS))
    if not any(any(row) for row in table.rows):
        raise Refusal(_("{file} has a header but no rows under it.", file=name))
    return table


def _from_text(name: str, suffix: str, text: str, score: Scorer) -> Table:
    match suffix:
        case ".json":
            return records.from_json(name, text)
        case ".vcf":
            return contacts.read(name, text)
    return _delimited(name, text, score)


def _delimited(name: str, text: str, score: Scorer) -> Table:
    csv.field_size_limit(uploads.MAX_BYTES)

    def cells(source: str, delimiter: str, *, strict: bool) -> Any:
        return csv.reader(io.StringIO(source, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)

    tops = {each: list(islice(cells(text[:200_000], each, strict=False), HEADER_WITHIN)) for each in ",;\t|،"}
    delimiter = max(tops, key=lambda each: max(((score(row), len(row)) for row in tops[each]), default=(0, 0)))
    reader = cells(text, delimiter, strict=True)
    try:
        return tables.under_header(name, reader, score)
    except csv.Error:
        raise Refusal(
            _("{file} has a quotation mark out of place, at or before line {line}.", file=name, line=reader.line_num)
        ) from None
