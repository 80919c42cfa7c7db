"""Sheets that were once misread. Each stands for a kind of fault, and is followed by others of its kind."""

import io
import json

import pytest
import xlsxwriter

from store.brokerage.listings import Listing
from tests.firm import CASES

pytestmark = pytest.mark.only_on("sqlite")


def refs(result):
    return [row["ref"] for row in result["results"]]


def details(desk, ref):
    return desk("get_property", ref=ref)["results"][0]


def card(desk, name, content=None, **options):
    file = desk.upload(name, (CASES / name).read_bytes() if content is None else content)
    return desk.card("import_listings", file=file, **options)


@pytest.mark.parametrize(
    ("name", "given", "wanted", "total", "cheapest"),
    [
        ("status_misspelt.csv", [], {}, 3, {"ref": "K5", "price": 2_750_000}),
        ("id_not_unique.csv", ["currency=USD"], {}, 6, {"ref": "5500202", "price": 199_000, "size": 59.46}),
        ("two_price_columns.csv", ["currency=PLN"], {"max_price": 800_000}, 3, {"price": 516_000, "currency": "PLN"}),
        ("past_sale.csv", ["currency=USD"], {}, 2, {"ref": "E9005", "price": 265_000}),
        ("naira.csv", ["currency=EGP"], {}, 5, {"ref": "N4", "price": 28_000_000, "currency": "NGN"}),
        ("lakh_crore.csv", [], {}, 7, {"ref": "L3", "price": 4_250_000, "currency": "INR"}),
        ("hidden_rows.xlsx", [], {}, 4, {"ref": "D1", "price": 2_900_000}),
        (
            "nested.json",
            [],
            {},
            5,
            {"ref": "J2", "currency": "EGP", "bedrooms": 2, "size": 105, "district": "Nasr City"},
        ),
        ("feed_kyero.xml", [], {"purpose": "sale"}, 4, {"ref": "KY5", "price": 142_000, "currency": "EUR", "size": 49}),
        (
            "feed_kyero.xml",
            [],
            {"purpose": "rent"},
            1,
            {"ref": "KY3", "price": 950, "period": "month", "city": "Nerja"},
        ),
        (
            "feed_property_finder.xml",
            ["currency=AED", "size_unit=sqft"],
            {"purpose": "sale"},
            4,
            {"bedrooms": 0, "size": 39.95},
        ),
        (
            "feed_property_finder.xml",
            [],
            {"purpose": "rent"},
            1,
            {"price": 95_000, "currency": "AED", "period": "year"},
        ),
        ("feed_property_finder.xml", [], {"type": "villa, townhouse"}, 2, {"ref": "PF5", "size": 190.45}),
        ("district_prefix.csv", ["currency=SAR"], {"district": "النرجس"}, 3, {"ref": "R3"}),
        ("district_prefix.csv", ["currency=SAR"], {"district": "حي النرجس"}, 3, {"ref": "R3"}),
        ("district_prefix.csv", ["currency=SAR"], {"district": "الملقا"}, 1, {"ref": "R4"}),
        ("html_in_place.csv", [], {"district": "Smouha"}, 3, {"ref": "H2"}),
        ("html_in_place.csv", [], {"district": "Miami, Stanley"}, 2, {"ref": "H3"}),
        ("mixed_deal_column.csv", ["currency=EGP"], {"purpose": "sale"}, 2, {"ref": "U-501", "price": 4_100_000}),
        ("mixed_deal_column.csv", ["currency=EGP"], {"purpose": "rent"}, 2, {"ref": "U-502"}),
        ("mixed_deal_column.csv", ["currency=EGP"], {"status": "sold"}, 1, {"ref": "U-503"}),
        ("type_holds_deal.csv", ["currency=EGP"], {"purpose": "rent", "type": "apartment"}, 2, {"ref": "T1"}),
        ("type_holds_deal.csv", ["currency=EGP"], {"status": "sold"}, 1, {"ref": "T4"}),
        ("type_holds_deal.csv", ["currency=EGP"], {"status": "rented", "purpose": "rent"}, 1, {"ref": "T5"}),
        ("category_and_subcategory.csv", [], {"type": "apartment"}, 3, {"ref": "C3", "price": 2_600_000}),
        ("governorate.csv", [], {"city": "Alexandria"}, 3, {"ref": "V2", "district": "ezbet el nour"}),
        (
            "city_first.csv",
            [],
            {"city": "Doha", "bedrooms": 2},
            1,
            {"ref": "Q1", "city": "Doha", "district": "Al Sadd"},
        ),
        ("prefixed_keys.json", ["currency=AED"], {"purpose": "sale"}, 2, {"ref": "70", "type": "apartment"}),
        ("prefixed_keys.json", ["currency=AED"], {"purpose": "rent"}, 2, {"ref": "71"}),
        (
            "developer_a.xlsx",
            [],
            {"compound": "Palm Court"},
            5,
            {"ref": "A-201", "currency": "EGP", "district": "New Cairo"},
        ),
        ("resale_stock.xlsx", [], {}, 4, {"ref": "RS-04", "price": 5_200_000}),
        ("resale_stock.xlsx", [], {"district": "Palm Court"}, 1, {"ref": "RS-01"}),
    ],
)
def test_it_gives_its_right_listings_and_again_changes_nothing(nora, name, given, wanted, total, cheapest):
    assert "error" not in nora.load_case(name, set=given)
    found = nora("search_properties", **wanted)
    assert (found["total"], found["results"][0] | cheapest) == (total, found["results"][0])
    assert nora.load_case(name).items() >= {"new": 0, "changed": 0, "not_in_file": 0}.items()


def test_lakhs_and_crores(nora):
    nora.load_case("lakh_crore.csv")
    assert [row.price / 10**5 for row in nora.rows(Listing)] == [85, 140, 42.5, 300, 67.5, 92, 115]


def test_a_failed_formula_is_no_value(nora):
    assert "Row 3: Price is '#DIV/0!'" in card(nora, "error_cells.csv")["Unusable rows"]
    nora.load_case("error_cells.csv")
    e3, e4, e5 = (details(nora, ref) for ref in ("E3", "E4", "E5"))
    assert ("bedrooms" in e3, "size" in e4, e5["price"]) == (False, False, None)


def test_brackets_are_a_minus(nora):
    nora.load_case("bracket_longitude.csv", set=["currency=USD"])
    assert nora("calculate_distance", property="G1", to="G5")["km"] == 4.5


def test_a_plot_is_not_the_homes_size_and_an_owner_is_not_its_title(nora):
    nora.load_case("feed_kyero.xml")
    nora.load_case("type_holds_deal.csv")
    villa, flat = details(nora, "KY2"), details(nora, "T1")
    assert (villa["size"], villa["land_size"], villa["photos"]) == (190, 600, ["https://example.com/KY2.jpg"])
    assert ("title" in flat, flat["owner"]) == (False, {"name": "Hoda Sample", "phone": "+201000000101"})


def test_the_preview_says_what_was_hidden(nora):
    assert "2 hidden or struck-out rows were left out: 3, 5." in card(nora, "hidden_rows.xlsx")["Please check"]


def test_two_developers_terms(nora):
    nora.load_case("developer_a.xlsx")
    assert nora.load_case("developer_b.xlsx").items() >= {"new": 5, "not_in_file": 0, "source": "West Yard"}.items()
    for ref, terms in {
        "A-101": (6_000_000, 600_000, 8, 56_250, "Q4 2028"),
        "A-201": (5_400_000, 270_000, 9, 47_500, "Q4 2028"),
        "B-302": (7_200_000, 1_440_000, 5, 96_000, "ready"),
        "WY-A-101": (4_000_000, 200_000, 10, 31_667, "2029"),
        "C-210": (5_000_000, 0, 6, 69_444, "2030"),
    }.items():
        assert tuple(map(details(nora, ref).get, ("price", "down_payment", "years", "monthly", "delivery"))) == terms
    first = details(nora, "A-101")
    assert first.items() >= {"garden_size": 45, "floor": 0, "maintenance": 480_000, "same_code": ["WY-A-101"]}.items()
    assert (first["developer"], first["other"]["Down Payment %"]) == ("Lotus Gate Developments", "10%")
    for wanted, found in [
        ({"max_down_payment": 300_000}, ["WY-A-101", "C-210", "A-201", "WY-A-102"]),
        ({"delivery_by": "ready"}, ["B-302"]),
        ({"finishing": "fully finished"}, ["WY-A-101", "WY-A-102", "B-302", "WY-A-201"]),
        ({"developer": "sandline", "min_floor": 1}, ["C-210", "WY-A-201"]),
    ]:
        assert refs(nora("search_properties", **wanted)) == found
    assert nora("search_properties", status="any")["total"] == 12
    assert [nora.load_case(f"developer_{each}.xlsx")["unchanged"] for each in "ab"] == [7, 5]


def test_a_resale_sheets_owners(nora):
    nora.load_case("resale_stock.xlsx")
    first = details(nora, "RS-01")
    assert (first["owner"], first["net_price"], first["agent"]) == (
        {"name": "Hoda Sample", "phone": "+201000000101"},
        6_500_000,
        "Mona",
    )
    assert details(nora, "RS-06")["owner"]["other_phones"] == ["+201100000107"]


@pytest.mark.parametrize(
    ("sheet", "field", "values"),
    [
        (
            "Code,Price,Remarks 2\nA1,900000,مباع\nA2,800000,متاح\nA3,700000,Reserved",
            "status",
            ["sold", "available", "under_offer"],
        ),
        ("Code,Price,\nA1,900000,Sold\nA2,800000,\nA3,700000,sold", "status", ["sold", "available", "sold"]),
        (
            "Code,Price,Beds\nA1,900000,2\nSOLD,,\nA2,800000,2\nFOR RENT,,\nA3,7000,1",
            "status",
            ["available", "sold", "available"],
        ),
        (
            "Code,Price,Status,Occupancy\nA1,900000,Available,Rented\nA2,800000,Available,Vacant",
            "status",
            ["available"] * 2,
        ),
        ("Code,Price,Status\nA1,900000,Ready to move\nA2,800000,Off plan", "delivery", ["ready", "off plan"]),
        ("Code,Type,Unit,Price\nA1,B,Villa,900000\nA2,C,Flat,800000", "type", ["villa", "apartment"]),
        ("Bien,Quartier,Montant\nVilla,Maadi,EGP 900000\nFlat,Smouha,EGP 800000", "district", ["Maadi", "Smouha"]),
        ("Code,Cash Price,Total Price,DP,Years\nA1,5600000,8000000,10%,7", "down_mills", [800_000_000]),
        (
            "Code,Price,Down Payment,Quarterly Installment,Years\nA1,4000000,800000,250000,8",
            "monthly_mills",
            [83_333_000],
        ),
        (
            "Code,Price,Payment Plan\nA1,8000000,10% down over 8 years\nA2,8000000,مقدم 5% وتقسيط على 9 سنوات",
            "monthly_mills",
            [75_000_000, 70_370_000],
        ),
        ("Code,Type,Paid,Over,Remaining\nA1,Flat,2857144,1000000,5142856", "price", [9_000_000]),
        ("Unit No,Type,Price\nB2-104,Flat,900000\nB2-105,Flat,800000", "ref", ["B2-104", "B2-105"]),
        ("Unit No,Owner,Price\nB2-104,Hoda,900000\nB2-105,Adel,800000", "ref", ["P1", "P2"]),
        ("Code,City,Governorate,Price\nA1,Mansoura,Dakahlia,EGP 900000", "city", ["Mansoura"]),
        ("Code,Price,Notes\nA1,900000,Call 0100 111 2223 first", "description", ["Call … first"]),
        ("Code,Price\nA1,500000 L.E.", "price", [500_000]),
    ],
)
def test_others_of_those_kinds(nora, sheet, field, values):
    assert "error" not in nora.load(sheet)
    assert [getattr(row, field) for row in nora.rows(Listing)] == values


def test_a_status_that_is_seldom_filled_is_found_in_a_long_sheet(nora):
    nora.load("Code,Price,\n" + "".join(f"A{n},900000,{'Sold' if n == 1234 else ''}\n" for n in range(3000)))
    assert refs(nora("search_properties", status="sold")) == ["A1234"]


def test_a_row_that_is_struck_out_is_left_out(nora):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Code", "Price"])
        sheet.write_row(1, 0, ["A1", 900_000], book.add_format({"font_strikeout": True}))
        sheet.write_row(2, 0, ["A2", 800_000])
    assert nora.load(file.getvalue(), "stock.xlsx")["listings"] == 1


BAYUT = """<Properties><Property><Property_Ref_No><![CDATA[ B-1 ]]></Property_Ref_No>
<Property_purpose>Rent</Property_purpose>
<Property_Status>live</Property_Status><Property_Type>Apartment</Property_Type><Price>60000</Price>
<Rent_Frequency>Yearly</Rent_Frequency><Bedrooms>-1</Bedrooms><Property_Size>500</Property_Size>
<Property_Size_Unit>SQFT</Property_Size_Unit><City>Dubai</City><Locality>JVC</Locality>
<Listing_Agent_Phone>+971500000001</Listing_Agent_Phone>
<Images><Image>https://example.com/1.jpg</Image><Image>https://example.com/2.jpg</Image></Images>
</Property></Properties>"""


def test_a_feed_of_one_from_bayut(nora):
    nora.load(BAYUT, "feed.xml")
    found = details(nora, "B-1")
    wanted = {"period": "year", "currency": "AED", "bedrooms": 0, "size": 46.45, "district": "Jumeirah Village Circle"}
    assert (found | wanted, len(found["photos"]), "owner" in found) == (found, 2, False)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("feed.xml", BAYUT[:-30], {}, "cut off"),
        ("feed.xml", f'<!DOCTYPE a [<!ENTITY b "c">]>{BAYUT}', {}, "DOCTYPE"),
        (
            "feed.xml",
            BAYUT.replace("<Properties>", '<Properties listing_count="2">'),
            {},
            "says that it has 2 listings",
        ),
        ("feed.xml", "<a><b><c/><d/><e/>" + "<f>" * 30 + "</f>" * 30 + "</b></a>", {}, "nested over 20"),
        (
            "feed.json",
            json.dumps({"sale": [{"id": 1, "price": 9}], "rent": [{"id": 2, "price": 3}]}),
            {},
            "several lists",
        ),
        ("a.csv", "Code,Type,Net Price\nA1,Flat,900000", {}, "No row of a.csv has a price"),
        (
            "a.csv",
            "Board,Price\n" + "".join(f"B{n % 2},{n}000000\n" for n in range(1, 20)),
            {"map": "ref=Board"},
            "19 rows of a.csv would become 2 listings",
        ),
        (
            "a.csv",
            "Code,Price\n" + "".join(f"A{n},2-3m\n" for n in range(20)) + "B,900000",
            {},
            "would become 1 listing",
        ),
    ],
)
def test_what_is_broken_or_implausible_is_stopped(nora, name, content, options, cause):
    assert cause in nora.load(content, name, **options)["error"]
    assert nora.rows(Listing) == []


def test_an_unused_column_that_looks_important_is_a_question(nora):
    sheet = "Code,Price,Figure,Tag\nA1,900000,EGP 850000,Sold\nA2,800000,EGP 750000,Available"
    asked = card(nora, "a.csv", sheet, map=["status=", "purpose="])["Please check"]
    assert "Tag looks like a status" in asked
    assert "Figure looks like a price" in asked
    assert "By its values I took Tag as the status" in card(nora, "a.csv", sheet)["Please check"]


@pytest.mark.parametrize(
    ("name", "word", "said", "unsaid"),
    [
        ("tracked_changes.docx", "commission", ["2.75% of the price", "is not refundable"], "2%"),
        ("content_controls.docx", "reservation", ["EGP 50,000", "lapses after 14 days"], "Fee"),
        ("nested_table.docx", "letting", ["Furnished | EGP 9,000", "Unfurnished | EGP 6,500"], "| |"),
        ("fractions.md", "commission", ["2½%", "1¼ months", "m²"], "21"),
        ("arabic_digits.pdf", "الحجز", ["٢٥٠٠٠", "١٤", "٢٠٢٦"], "٠٠٠٥٢"),
    ],
)
def test_a_document_keeps_its_meaning(nora, name, word, said, unsaid):
    nora("add_document", file=nora.upload(name, (CASES / name).read_bytes()))
    text = nora("search_documents", query=word)["results"][0]["text"]
    assert ([each for each in said if each not in text], unsaid in text) == ([], False)
