"""A Google Sheet's numbers are read exactly, however its cells display them."""

import io

import pytest
import xlsxwriter

from store.brokerage.listings import Listing
from tests.firm import HALA
from tools.sheets import unrounding

EXPORT = "/spreadsheets/d/ID/export?format={}&gid=7"
SHOWN = "Code,Type,Price\nG1,Flat,EGP 2.9M\nG2,Villa,EGP 7M"


def workbook(*sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    ("shown", "value", "read"),
    [
        ("2.9M", 2_949_750, "2.94975M"),
        ("2.950M", 2_949_750, "2.94975M"),
        ("2,9 M €", 2_925_000, "2.9250 M €"),
        ("$2,950K", 2_949_750, "$2949.75K"),
        ("٢٫٩ مليون", 2_940_000, "2.94 مليون"),
        ("2.9", 2_940_000, "2.94"),
        ("13%", 0.125, "12.5%"),
        ("126 m²", 125.5, "125.5 m²"),
        ("2,950,000", 2_950_000, "2,950,000"),
        ("2.950", 2950, "2.950"),
        ("01000000421", 1_000_000_421, "01000000421"),
        ("2.9M", "2.9M", "2.9M"),
        ("2.9M", 3_400_000, "2.9M"),
    ],
)
def test_hidden_digits_are_restored(shown, value, read):
    restored = unrounding.restored("a.csv", f'A1,"{shown}"'.encode(), workbook([["A1", value]]))
    assert restored.decode().strip().replace('"', "") == f"A1,{read}"


def load(world, site):
    site.put(EXPORT.format("csv"), SHOWN)
    return world.desk(HALA)("link_sheet", url=f"{site.origin}/spreadsheets/d/ID/edit#gid=7")


def test_a_linked_tab_gets_its_own_exact_prices(world, site):
    header = ["Code", "Type", "Price"]
    other, tab = [header, ["X1", "Flat", 2_910_000]], [header, ["G1", "Flat", 2_949_750], ["G2", "Villa", 7_250_000]]
    site.put(EXPORT.format("xlsx"), workbook(other, tab))
    assert load(world, site)["new"] == 2
    assert [each.price for each in world.rows(Listing) if each.ref in ("G1", "G2")] == [2_949_750, 7_250_000]


def test_rounded_prices_are_not_taken_when_the_exact_ones_cannot_be_had(world, site):
    assert "may be rounded" in load(world, site)["error"]
