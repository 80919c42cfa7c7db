"""A column is judged by its values as well as by its header."""

import io
from decimal import Decimal

import pytest
import xlsxwriter

from store.brokerage.listings import Listing
from tests.firm import CASES
from tools.language import numbers
from tools.language.wording import SQUARE_FOOT

pytestmark = pytest.mark.only_on("sqlite")


def stored(desk, field):
    return [getattr(row, field) for row in desk.rows(Listing)]


def card(desk, content, name="stock.csv", **options):
    return desk.card("import_listings", file=desk.upload(name, content), **options)


@pytest.mark.parametrize(
    ("name", "options", "wanted"),
    [
        ("area_is_a_zone.tsv", {"set": ["currency=USD"]}, {"size": [88.26, 130.06, 195.1]}),
        (
            "currency_shorthand.csv",
            {},
            {
                "price": [4_100_000, 3_300_000, 9_800_000, 21_000_000, 5_600_000, 3_900_000, 6_200_000],
                "currency": ["EGP"] * 7,
            },
        ),
        (
            "header_hints.csv",
            {"set": ["currency=PKR"]},
            {"size": [37.16, 60.39, 32.52, 83.61], "down_payment": ["1600000", "2600000", "2100000", "5400000"]},
        ),
        (
            "kyero_desc.xml",
            {},
            {"description": ["A corner flat above the harbour.", "A quiet flat beside the market."]},
        ),
        (
            "photo_available.csv",
            {"set": ["currency=EGP"]},
            {
                "status": [*["available"] * 4, "rented", "available", "available", "sold"],
                "purpose": ["rent"] * 5 + ["sale"] * 3,
                "compound": [None] * 8,
            },
        ),
        ("tab_name_space.xlsx", {"set": ["currency=EGP"], "sheet": "Resale"}, {"ref": ["S1", "S2", "S3"]}),
        ("number_is_the_id.csv", {}, {"ref": ["CODE101", "CODE102", "CODE103", "CODE104"], "title": [None] * 4}),
        (
            "two_forms_in_one_sheet.csv",
            {"set": ["currency=EGP"]},
            {
                "price": [25_000, 31_000, 48_000, 22_000, 27_000, 30_000, 55_000],
                "type": ["apartment", "apartment", "duplex", "apartment", "apartment", "apartment", "duplex"],
                "purpose": ["rent"] * 7,
                "period": ["", "", "month", "month", "month", "", ""],
            },
        ),
    ],
)
def test_it_gives_its_right_values_and_again_changes_nothing(nora, name, options, wanted):
    assert nora.load_case(name, **options)["unusable"] == 0
    assert {field: stored(nora, field) for field in wanted} == wanted
    assert nora.load_case(name, **options).items() >= {"new": 0, "changed": 0}.items()


def test_rents_of_two_forms_are_all_found_and_a_choice_of_periods_is_asked_about(nora):
    name = "two_forms_in_one_sheet.csv"
    asked = card(nora, (CASES / name).read_bytes())
    assert "Row 2: Rent Period Type is 'Yearly, Monthly'" in asked["Cells kept as text"]
    nora.load_case(name, set=["currency=EGP"])
    assert nora("search_properties", purpose="rent")["total"] == 7


@pytest.mark.parametrize(
    ("columns", "field", "values"),
    [
        ("Area,SqFt Total|101,1000|102,1500", "size", [92.9, 139.35]),
        ("Area,Approx Sq Feet|35,1000|35,1500", "size", [92.9, 139.35]),
        ("Total (sqm)|120|150", "size", [120, 150]),
        ("Area,Garage SqFt,Apx SqFt|610,400,1000|610,440,1500", "size", [92.9, 139.35]),
        ("Area,Loft (m2)|120,40|150,50", "size", [120, 150]),
        ("Area,المساحة (م2)|120,|,150", "size", [120, 150]),
        ("Installments 80%|720000|640000", "instalment_mills", [None, None]),
        ("Area,Beds|3,2|7,3", "size", [None, None]),
        ("Area,Balcony size|120,8|120,12", "size", [120, 120]),
        ("Area,Price sqft|120,900|120,950", "size", [120, 120]),
        ("المنطقة,المساحة/م2|5,120|6,150", "size", [120, 150]),
        ("Size / sqm,Rate/sqm|120,900|150,950", "size", [120, 150]),
        ("Covered Area (Sq/Ft)|1000|1500", "size", [92.9, 139.35]),
        ("Area Sq. Yds|120|240", "size", [100.34, 200.67]),
        ("Area (acres)|1|2", "size", [4046.86, 8093.71]),
        ("10% DP|90000|80000", "down_payment", ["90000", "80000"]),
        ("مقدم ١٠٪|90000|80000", "down_payment", ["90000", "80000"]),
        ("Down Payment %|90000|80000", "down_payment", ["90000", "80000"]),
        ("Down Payment %|12.5|10", "down_payment", ["12.5%", "10%"]),
        ("Maintenance 8%|72000|64000", "maintenance", ["72000", "64000"]),
        ("Video|Available|Not available", "status", ["available"] * 2),
        ("Elevator Availability|Available|Unavailable", "status", ["available"] * 2),
        ("Photos available|yes|no", "status", ["available"] * 2),
        ("الصور|متاح|غير متاح", "status", ["available"] * 2),
        ("Status,Shuttle|Available,Not available|Available,Available", "status", ["available"] * 2),
        ("Situation|Available|Not available", "status", ["available", "off_market"]),
        ("Resale status|Available|Not available", "status", ["available", "off_market"]),
        ("Compound|Yes|No", "compound", [None, None]),
        ("الكمبوند|داخل كمبوند|خارج الكمبوند", "compound", [None, None]),
        ("Compound|Mivida|Not in a compound", "compound", ["Mivida", None]),
        ("Notes,Description|Call first,Sunny|Key with doorman,Quiet", "description", ["Sunny", "Quiet"]),
        ("ملاحظات,الوصف|راجع,مشمسة|اتصل,هادئة", "description", ["مشمسة", "هادئة"]),
        ("notes,desc es|Office,Soleado|Copy,Tranquilo", "description", ["Soleado", "Tranquilo"]),
        ("desc fr,desc en|Clair,Sunny|Calme,Quiet", "description", ["Sunny", "Quiet"]),
        ("Remarks,Details|Checked,Sunny|Checked,Quiet", "description", ["Sunny", "Quiet"]),
        ("Beds,عدد الغرف|2,|,3", "bedrooms", [2, 3]),
        ("Size,Size|120,|,150", "size", [120, 150]),
        ("Size (sqm),Size (sqft)|120,|,1000", "size", [120, 92.9]),
        ("District,الحي|Maadi,-|-,سموحة", "district", ["Maadi", "Smouha"]),
        ("Rental Period Option|Yearly|Monthly", "period", ["year", "month"]),
    ],
)
def test_others_of_those_kinds(nora, columns, field, values):
    rows = zip(("Code,Price", "A1,900000", "A2,800000"), columns.split("|"), strict=True)
    assert nora.load("\n".join(map(",".join, rows)))["unusable"] == 0
    assert stored(nora, field) == values


@pytest.mark.parametrize("header", ["Listing No.", "Name", "Stock", "رقم"])
def test_unique_codes_are_the_id_wherever_they_stand(nora, header):
    nora.load(f"Type,Price,Block,{header}\n" + "".join(f"Flat,90000{n},B{n},MD-10{n}\n" for n in range(3)))
    assert (stored(nora, "ref"), stored(nora, "title")) == (["MD-100", "MD-101", "MD-102"], [None] * 3)


def test_codes_that_are_no_series_are_no_id(nora):
    nora.load("Type,Price,Sector\nFlat,300000,SW11\nFlat,400000,NW10\nFlat,500000,SE22")
    assert stored(nora, "ref") == ["P1", "P2", "P3"]


def test_an_id_that_a_spreadsheet_has_grouped_is_the_same_id(nora):
    nora.load("Code,Price\n7 001,900000\n7\N{NO-BREAK SPACE}002,800000\n7'003,700000")
    assert stored(nora, "ref") == ["7001", "7002", "7003"]


def test_prices_in_two_columns_keep_their_own_currencies(nora):
    nora.load("Code,Price (EGP),Price (USD)\nA1,900000,\nA2,,80000")
    assert (stored(nora, "price"), stored(nora, "currency")) == ([900_000, 80_000], ["EGP", "USD"])


def test_where_two_columns_differ_the_second_is_kept_and_named(nora):
    sheet = "Code,Price,السعر\nA0,900000,950000\nA1,700000,\n" + "".join(f"B{n},,800000\n" for n in range(5))
    assert "Row 2: السعر is '950000', and another column says otherwise" in card(nora, sheet)["Cells kept as text"]
    nora.load(sheet)
    assert stored(nora, "price") == [900_000, 700_000, *[800_000] * 5]


@pytest.mark.parametrize(
    ("cell", "usual", "currency"),
    [
        ("950,000 E.G.P", None, "EGP"),
        ("EG£ 950,000", None, "EGP"),
        ("950000EPG cash", None, "EGP"),
        ("950k US", "EGP", "USD"),
        ("950,000 US dollars", "CAD", "USD"),
        ("950,000 S.R", None, "SAR"),
        ("RO 950,000", None, "OMR"),
        ("KSh 950,000", None, "KES"),
        ("950,000 pounds", "EGP", "EGP"),
        ("950,000 دينار", "JOD", "JOD"),
    ],
)
def test_a_currency_may_be_in_shorthand(cell, usual, currency):
    assert numbers.money(cell, currency=usual) == (Decimal(950_000), currency, None)


def test_a_shorthand_of_several_currencies_is_not_guessed():
    with pytest.raises(ValueError, match="not understood"):
        numbers.money("950,000 dinars", currency="EGP")


@pytest.mark.parametrize(("wanted", "ref"), [("for sale", "A0"), ("اعادة البيع", "A1"), ("Q1", "A2")])
def test_a_sheets_name_need_not_be_typed_exactly(nora, wanted, ref):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for at, title in enumerate([" For\N{NO-BREAK SPACE} Sale", "إعادة البيع ", "Q1", "Q-1"]):
            sheet = book.add_worksheet(title)
            sheet.write_row(0, 0, ["Code", "Price"])
            sheet.write_row(1, 0, [f"A{at}", 900_000])
    nora.load(file.getvalue(), "stock.xlsx", sheet=wanted)
    assert stored(nora, "ref") == [ref]


def test_a_rent_with_no_period_is_not_made_monthly(nora):
    nora.load("Code,Annual rent\nY1,AED 90000", "yearly.csv")
    unsaid = "Code,Type,Rent\nR1,Flat,AED 80000"
    assert "1 listing without a period" in card(nora, unsaid)["Missing"]
    nora.load(unsaid)
    assert stored(nora, "period") == ["year", ""]


def test_square_feet_come_back_as_they_were_written():
    for feet in range(100, 6000, 7):
        for written in (f"{feet:,} sq ft", f"{feet} sqft / {round(feet * SQUARE_FOOT)} sqm"):
            assert round(numbers.area(written) / SQUARE_FOOT) == feet
