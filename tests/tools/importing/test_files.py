"""However a sheet was saved, it gives the clean file's listings or a message that names the cause."""

import csv
import io
import json
import zipfile

import pytest
import xlsxwriter
import xlwt

from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from tools.sheets import tables

pytestmark = pytest.mark.only_on("sqlite")

HEADER = ["Ref", "Type", "Price", "Bedrooms", "Area", "District", "Status"]
ROWS = [
    ["A1", "شقة", "EGP 2,850,000", 3, 125.5, "سموحة", "متاح"],
    ["A2", "Villa", "3.2M", 5, 400, "Kafr Abdo", "Sold"],
    ["A3", "Studio", "6000 per month", "", 45, "ميامي", "available"],
]
SHEET = [HEADER, *ROWS]
EXPECTED = [
    ListingValues(
        "A1", "available", "sale", "EGP", "", 2_850_000_000, "apartment", 3, None, 125.5, "Alexandria", "Smouha"
    ),
    ListingValues("A2", "sold", "sale", "EGP", "", 3_200_000_000, "villa", 5, None, 400, "Alexandria", "Kafr Abdo"),
    ListingValues("A3", "available", "rent", "EGP", "month", 6_000_000, "studio", 0, None, 45, "Alexandria", "Miami"),
]


def text(rows=SHEET, encoding="utf-8", **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return "stock.csv", file.getvalue().encode(encoding)


def xlsx(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return "stock.xlsx", file.getvalue()


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Stock")
    for at, row in enumerate(SHEET):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(file := io.BytesIO())
    return "stock.xls", file.getvalue()


def far_cell():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write(400_000, 16_000, "x")
    return "stock.xlsx", file.getvalue()


SAME = {
    "clean": text(),
    "semicolons": text(delimiter=";"),
    "tabs in UTF-16": text(encoding="utf-16", delimiter="\t"),
    "a byte-order mark": text(encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "Windows-1256": text(encoding="cp1256"),
    "old Mac line ends": text(lineterminator="\r"),
    "a title and empty rows": text([["Our stock, January"], [], HEADER, ROWS[0], [""] * 7, *ROWS[1:], []]),
    "a repeated header and a total": text([HEADER, ROWS[0], HEADER, *ROWS[1:], ["Total", "", "9000000"]]),
    "capitals and padding": text([[f" {str(cell).upper()} " for cell in row] for row in SHEET]),
    "Arabic headers": text([["الكود", "النوع", "السعر", "عدد الغرف", "المساحة", "المنطقة", "الحالة"], *ROWS]),
    "two languages": text([HEADER, ["الكود", "النوع", "السعر", "الغرف", "المساحة", "الحي", "الحالة"], *ROWS]),
    "columns reversed": text([row[::-1] for row in SHEET]),
    "xlsx, after a summary": xlsx(Summary=[["Agent", "Sales"], ["Mona", 3]], Stock=[["Our stock"], [], *SHEET]),
    "xls": xls(),
    "JSON": ("stock.json", json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]).encode()),
}
REFUSED = {
    "is empty": ("stock.csv", b""),
    "no rows under it": text([HEADER]),
    "No header row": text(ROWS),
    "quotation mark": ("stock.csv", b'ref,"price\nA1,100\nA2,200\n'),
    "known encoding": ("stock.csv", bytes(range(256)) * 4 + b"\0" * 200),
    "web page": ("stock.xls", b"<html><table></table></html>"),
    "damaged": ("stock.xlsx", xlsx(Stock=SHEET)[1][:900]),
    "not valid JSON": ("stock.json", b"[" * 100_000),
    "several sheets: Sale, Rent": xlsx(Sale=SHEET, Rent=SHEET),
    "could each be the price": text([["Ref", "Price", "Price"], ["A1", 100, 200]]),
    "two tables, with headers in rows 1 and 6": text([*SHEET, [], ["Ref", "Type", "Monthly rent", "Beds", "Size"]]),
    "over the limit of 500,000 rows or": far_cell(),
}


@pytest.mark.parametrize("way", SAME)
def test_every_way_of_saving_gives_the_same_listings(nora, way):
    name, content = SAME[way]
    assert nora.load(content, name)["new"] == 3
    assert [ListingValues.of(row)._replace(source=None) for row in nora.rows(Listing)] == EXPECTED


@pytest.mark.parametrize("words", ["€300 a year", "凋忌晋富" * 8, "شقة", "🏠 villa"])
@pytest.mark.parametrize("rows_before", [0, 3000])
def test_utf8_is_never_taken_for_a_code_page(nora, words, rows_before):
    filler = [[f"F{n}", 100_000, "plain " * 15] for n in range(rows_before)]
    _, content = text([["Ref", "Price", "Description"], *filler, ["A1", 100_000, words]])
    nora.load(content)
    assert [row.description for row in nora.rows(Listing) if row.ref == "A1"] == [words]


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_names_the_cause_and_stores_nothing(nora, cause):
    name, content = REFUSED[cause]
    assert cause in nora.load(content, name)["error"]
    assert nora.rows(Listing) == []


def test_too_many_rows_are_refused(nora, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 60)
    assert nora.load("ref,price\n" + "A,1000\n" * 60)["rows"] == 60
    assert "over the limit of 60 rows" in nora.load("ref,price\n" + "A,1000\n" * 61)["error"]


def test_a_workbook_that_unpacks_too_far_is_refused_unopened(nora):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = 2**30
    assert "unpacks to over the limit" in nora.load(file.getvalue(), "stock.xlsx")["error"]


def test_a_merged_cell_holds_for_each_of_its_rows(nora):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("For rent")
        for at, row in enumerate([["Price", "Beds", "District"], [9000, 2], [8000, 1]]):
            sheet.write_row(at, 0, row)
        sheet.merge_range("C2:C3", "Maadi")
    nora.load(file.getvalue(), "stock.xlsx")
    assert [(row.district, row.purpose) for row in nora.rows(Listing)] == [("Maadi", "rent")] * 2


def test_reso(nora):
    record = {
        "ListingKey": "K1",
        "ListPrice": 450000,
        "OriginalListPrice": 499000,
        "BedroomsTotal": 3,
        "City": "Austin",
    }
    record |= {"LivingArea": 1000, "StandardStatus": "ActiveUnderContract", "PropertySubType": "Condominium"}
    nora.load(json.dumps({"@odata.context": "x", "value": [record]}), "feed.json")
    [row] = nora.rows(Listing)
    assert (row.ref, row.price, row.size, row.status, row.type) == ("K1", 450000, 92.9, "under_offer", "apartment")
    assert row.extra == {"OriginalListPrice": "499000"}
