"""A column that only counts a sheet's rows. It is no id, as sorting or inserting a row gives its numbers to others."""

from collections.abc import Mapping

from tools.language.text import key
from tools.sheets import layout
from tools.sheets.tables import Table

_COUNTERS = {"", "no", "n", "nr", "num", "number", "row", "index", "sn", "s n", "sr", "sr no", "s no", "serial"}
_COUNTERS |= {"serial no", "serial number", "م", "مسلسل", "رقم"}
MOST_GAPS = 0.25  # Of the rows: some may have been deleted since they were numbered.


def without_its_counter(table: Table, mapped: Mapping[str, str]) -> Table:
    """A first column that is headed as a counter, and is one, says nothing of a listing unless it is mapped."""
    is_mapped = table.headers[0] in {layout.header_of(table, column) for column in mapped.values() if column}
    if is_mapped or key(table.headers[0]) not in _COUNTERS or not counts_the_rows(table, 0):
        return table
    return table._replace(rows=[["", *row[1:]] if _is_a_number(row, 0) else row for row in table.rows])


def counts_the_rows(table: Table, at: int) -> bool:
    """From 1, or from its first row's own number. A heading or a total may stand among them."""
    numbers = [int(row[at]) for row in table.rows if _is_a_number(row, at)]
    if table.is_a_feed or len(numbers) <= sum(at < len(row) and bool(row[at]) for row in table.rows) / 2:
        return False
    return min(numbers) <= table.first_number and max(numbers) <= table.first_number + len(table.rows) * (1 + MOST_GAPS)


def _is_a_number(row: list[str], at: int) -> bool:
    return at < len(row) and row[at].isdecimal() and len(row[at]) < 8
