"""What an xlsx file says by how it looks, which its reader leaves out: units, and rows hidden or struck out."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from tools.language import numbers
from tools.language.vocabulary import CURRENCIES
from tools.sheets.tables import Table

_BUILT_IN_PERCENTAGES = {"9", "10"}
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')


def applied(table: Table, archive: zipfile.ZipFile, title: str) -> Table:
    if not (member := _member_of(archive, title)):
        return table
    units, struck = _styles(archive)
    hidden: set[int] = set()
    struck_cells: Counter[int] = Counter()
    for xml in _whole_rows(archive, member):
        hidden.update(map(int, _HIDDEN_ROW.findall(xml)) if b"hidden=" in xml else ())
        for unit, styles in units.items():
            for number, column in _cells_styled(xml, styles):
                _show_with(unit, table, number - table.first_number, column)
        struck_cells.update(number for number, _column in _cells_styled(xml, struck))
    left_out = []
    for number in sorted(hidden | struck_cells.keys()):
        at = number - table.first_number
        filled = sum(map(bool, table.rows[at])) if 0 <= at < len(table.rows) else 0
        if filled and (number in hidden or struck_cells[number] > filled / 2):
            table.rows[at] = []
            left_out.append(number)
    return table._replace(left_out=left_out)


def _member_of(archive: zipfile.ZipFile, title: str) -> str | None:
    sheets = (each for each in _part(archive, "xl/workbook.xml").iterfind(".//{*}sheet") if each.get("name") == title)
    ids = [value for sheet in sheets for name, value in sheet.items() if name.endswith("}id")]
    for link in _part(archive, "xl/_rels/workbook.xml.rels"):
        member = f"xl/{link.get('Target', '').removeprefix('/xl/')}"
        if link.get("Id") in ids and member in archive.namelist():
            return member
    return None


def _styles(archive: zipfile.ZipFile) -> tuple[dict[str, list[int]], list[int]]:
    """The numbers of those that show each unit, and of those that strike through."""
    styles = _part(archive, "xl/styles.xml")
    formats = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    strikes = [font.find("{*}strike") for font in styles.iterfind("{*}fonts/*")]
    struck = {str(at) for at, each in enumerate(strikes) if each is not None and each.get("val") not in ("0", "false")}
    cell_styles = list(enumerate(styles.iterfind("{*}cellXfs/*")))
    units = defaultdict(list)
    for at, style in cell_styles:
        number = style.get("numFmtId")
        if unit := "%" if number in _BUILT_IN_PERCENTAGES else _unit_in(formats.get(number, "")):
            units[unit].append(at)
    return units, [at for at, style in cell_styles if style.get("fontId") in struck]


def _unit_in(code: str) -> str | None:
    """A % in quotes is only printed: it does not multiply. A currency is in quotes, or as in [$€-407]."""
    if "%" in re.sub(r'".*?"|\\.', "", code):
        return "%"
    printed = (one or other for one, other in re.findall(r'"(.*?)"|\[\$([^]-]*)', code))
    return next((text.strip() for text in printed if CURRENCIES.exactly(text)), None)


def _part(archive: zipfile.ZipFile, member: str) -> Element:
    return fromstring(archive.read(member)) if member in archive.namelist() else Element("none")


def _whole_rows(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A sheet's XML in pieces. To parse it a second time would double an import's time."""
    rest = b""
    with archive.open(member) as sheet:
        while chunk := sheet.read(2**22):
            whole, _end, rest = (rest + chunk).rpartition(b"row>")
            yield whole
    yield rest


def _cells_styled(xml: bytes, styles: list[int]) -> Iterator[tuple[int, int]]:
    """Each cell's row number, and its column from 0."""
    if styles:
        pattern = rf'c (?=[^>]*\bs="(?:{"|".join(map(str, styles))})")[^>]*?\br="([A-Z]+)(\d+)"'
        yield from ((int(row), column_number(letters) - 1) for letters, row in re.findall(pattern.encode(), xml))


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _show_with(unit: str, table: Table, at: int, column: int) -> None:
    if not (0 <= at < len(table.rows) and column < len(table.rows[at])):
        return
    cell = table.rows[at][column]
    try:
        number = Decimal(cell)
    except InvalidOperation:
        return  # It holds words.
    table.rows[at][column] = f"{numbers.plain(round(number * 100, 6))}%" if unit == "%" else f"{cell} {unit}"
