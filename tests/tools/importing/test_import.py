"""The preview, importing again, and exporting."""

import json

import pytest
from python_calamine import CalamineWorkbook

from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from tools.customers import matches
from tools.listings.sheet import export

NO_IDS = """Type,Price,Rooms,Size,Location
flat,EGP 1000000,2,90,"Palm Towers, Smouha, Alexandria"
flat,EGP 2000000,3,140,"Maadi, Cairo"
villa,EGP 9000000,5,400,"New Cairo, Cairo"
"""


def preview(desk, content, **options):
    return desk.card("import_listings", file=desk.upload("stock.csv", content), **options)


def contents(desk):
    """A listing's own columns may come back in another order."""
    stored = (ListingValues.of(row)._asdict() for row in desk.rows(Listing))
    return [row | {name: json.loads(row[name] or "{}") for name in ("extra_json", "private_json")} for row in stored]


def test_the_preview_numbers_each_unusable_row_and_keeps_what_it_cannot_read(nora):
    rows = ["A,1000,2,01/02/2026", "B,2-3m,2", "C,1,000,2,,Maadi", "A,1100,2", "D,POA,lots,,Maadi", "E,1000,2"]
    sheet = "\n".join(["ref,price,beds,date,district", *rows])
    facts = preview(nora, sheet)
    assert facts["Rows"] == "6 read: 3 listings, 1 repeated, 2 unusable"
    assert "Row 3: price is '2-3m', and it holds more than one number" in facts["Unusable rows"]
    assert "Row 4: it has 6 cells under 5 headers" in facts["Unusable rows"]
    assert "Row 5: it repeats A with other details" in facts["Repeats that differ"]
    assert "set dates=dmy" in facts["Cells kept as text"]
    assert "1 row without a price" in facts["Missing"]
    nora.load(sheet, set=["dates=mdy"])
    first, second, _ = nora.rows(Listing)
    assert (first.listed, second.bedrooms, second.extra) == ("2026-01-02", None, {"beds as written": "lots"})


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("sheet", "field", "values"),
    [
        ("price,beds\n3200000,2\n2900000,2\n$450000,3", "currency", ["QAR", "QAR", "USD"]),
        ("price,beds\n900000 ريال,2\n900000 ريال سعودي,3", "currency", ["QAR", "SAR"]),
        ("price,status\n1,Not sold\n2,Not yet sold\n3,SLD", "status", ["available", "off_market", "sold"]),
        ("price,Sold?\n1,Yes\n2,No", "status", ["sold", "available"]),
        ("price,Availability\n1,Yes\n2,No", "status", ["available", "off_market"]),
        ("Meter Price,Total,Beds\n40000,14000000,3", "price", [14_000_000]),
        ("Price sqft,Price (M AED),Beds\n1000,3.5,3", "price", [3_500_000]),
        ("شقق للإيجار\nprice,beds\n15000,2\nFOR SALE,\n900000,2", "purpose", ["rent", "sale"]),
        ("Price,Expected Rent,Beds\nPOA,18000,2", "purpose", ["sale"]),
        ("Areas in sq ft\nprice,Land Area,Built Up\n1,6000,1000\nTotal stock,6000,1000", "size", [92.9]),
        ("price,Half Baths,Full Baths\n1,0,3", "bathrooms", [3]),
    ],
)
def test_what_is_easily_misread(nora, sheet, field, values):
    nora("update_settings", currency="QAR")
    nora.load(sheet)
    assert [getattr(row, field) for row in nora.rows(Listing)] == values


def test_the_preview_names_a_guessed_code_page_and_a_purpose_it_cannot_read(nora):
    sheet = "Type,Price,Purpose,District\nشقة,900000,Zx,سموحة\nفيلا,900000,Qy,ميامي\n"
    asked = preview(nora, sheet.encode("cp1256"))["Please check"]
    assert "I read it as Windows-1256" in asked
    assert "Purpose was not understood as sale or rent" in asked
    assert "I read it as" not in preview(nora, sheet)["Please check"]


def test_the_preview_says_what_it_had_to_assume(nora):
    asked = preview(nora, "price,beds,size,status\n$3.5,2,1250,X\n400000,2,1300,Z")["Please check"]
    doubts = ("I take them as sales", "taken as USD", "status was not understood", "square feet", "the wrong unit")
    assert [each for each in doubts if each not in asked] == []


def test_map_and_set_correct_the_reading(nora):
    sheet = "Code,Figure,Floor area (sq ft),City\nA,1200,1000,Giza\nB,900,500,"
    nora.load(sheet, map=["price=Figure"], set=["city=Cairo", "purpose=rent", "period=week", "currency=usd"])
    found = [(row.price, row.size, row.city, row.currency, row.period) for row in nora.rows(Listing)]
    assert found == [(1200, 92.9, "Giza", "USD", "week"), (900, 46.45, "Cairo", "USD", "week")]
    assert "There is no column 'Cost'" in preview(nora, sheet, map=["price=Cost"])["error"]


def test_without_ids_a_file_updates_in_place_in_any_order(nora):
    nora.load(NO_IDS)
    header, *rows = NO_IDS.replace("2000000", "1900000").splitlines()
    again = nora.load("\n".join([header, *rows[:0:-1], 'flat,EGP 1000000,2,90,"Agami, Alexandria"']))
    assert [again[count] for count in ("new", "changed", "unchanged", "not_in_file")] == [1, 1, 1, 1]
    found = [(row.ref, row.price, row.district) for row in nora.rows(Listing)]
    assert found == [
        ("P1", 10**6, "Smouha"),
        ("P2", 19 * 10**5, "Maadi"),
        ("P3", 9 * 10**6, "New Cairo"),
        ("P4", 10**6, "Agami"),
    ]


def test_a_file_with_fewer_columns_erases_nothing(nora):
    nora.load("ref,price,beds,Floor\nA,EGP 1000,2,7")
    nora.load("ref,price\nA,900")
    [row] = nora.rows(Listing)
    assert (row.price, row.currency, row.bedrooms, row.extra) == (900, "EGP", 2, {"Floor": "7"})


def test_an_import_that_fails_at_its_end_leaves_the_stock_as_it_was(nora, monkeypatch):
    nora.load("ref,price\nA,1000")
    monkeypatch.setattr(matches, "announce", lambda _db: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        nora.load("ref,price\nA,900\nB,800")
    assert [(row.ref, row.price) for row in nora.rows(Listing)] == [("A", 1000)]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_imports_back_the_same_with_no_live_formula(hala, nora, tmp_path, name):
    hala.load('ref,price,description,=Note\n007,KWD 1250.125,=1+1,@SUM(A1)\n-8,EGP 12.5,"\'=2\nشقة",+20')
    with hala.database.transaction(hala.org_id) as db:
        export.write(db, file := tmp_path / name, with_secrets=True)
    nora.load(file.read_bytes(), name)
    assert contents(nora) == contents(hala)
    assert hala.load(file.read_bytes(), name)["unchanged"] == 402
    if name.endswith("xlsx"):
        cells = [
            str(cell) for row in CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python() for cell in row
        ]
    else:
        cells = file.read_text(encoding="utf-8-sig").replace('"', "").split(",")
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
