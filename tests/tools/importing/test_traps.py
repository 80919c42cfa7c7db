"""Sheets of listings that could be misread without a sign of it."""

import io

import pytest
import xlsxwriter

from store.engine.database import to_json

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def firm(nora):
    nora("update_settings", currency="EGP")
    return nora


def sheet(headers, *rows):
    lines = [f"U{at},Flat,Maadi,{row}" for at, row in enumerate(rows, 1)]
    return "\n".join([f"Code,Type,District,{headers}", *lines])


def on_offer(desk, **wanted):
    return [row["ref"] for row in desk("search_properties", **wanted)["results"]]


def details(desk, ref="U1"):
    return desk("get_property", ref=ref)["results"][0]


def card(desk, content):
    return desk.card("import_listings", file=desk.upload("stock.csv", content))


@pytest.mark.parametrize(
    ("header", "gone", "left"),
    [
        ("isSold", "true", "false"),
        ("Sold Out", "Yes", "No"),
        ("Unit Sold", "1", "0"),
        ("Not Available", "yes", "no"),
        ("مباع", "نعم", "لا"),
        ("Reserved?", "✓", ""),
        ("Sold", "x", ""),
        ("Avail.", "N", "Y"),
        ("Available", "❌", "✔️"),
        ("published", "false", "true"),
    ],
)
def test_a_status_may_be_a_question(firm, header, gone, left):
    firm.load(sheet(f"Price,{header}", f"2000000,{gone}", f"3000000,{left}"))
    assert on_offer(firm) == ["U2"]


def test_sold_may_stand_where_the_price_was(firm):
    firm.load(sheet("Price", "SOLD", "3000000", "4000000"))
    assert (on_offer(firm), details(firm)["status"]) == (["U2", "U3"], "sold")


def test_notes_that_mostly_say_sold_are_asked_about(firm):
    content = sheet("Price,Notes", "2000000,sold to a cousin", "3000000,sold last May")
    assert "Notes says sold" in card(firm, content)["Please check"]


@pytest.mark.parametrize("header", ["Internal Remarks", "Key Location", "Landlord Address", "Lowest", "آخر سعر"])
def test_a_personal_column_is_not_made_a_description_or_a_place(firm, header):
    firm.load(sheet(f"Price,{header},Key Features", "2000000,Zebra Street,pool", "3000000,Zebra Road,gym"))
    assert "Zebra" not in to_json(firm("search_properties"))
    assert (on_offer(firm, words="zebra"), on_offer(firm, words="pool")) == ([], ["U1"])


def test_a_description_that_is_made_private_goes_with_the_next_import(firm):
    content = sheet("Price,Notes", "2000000,zebra lives here", "3000000,quiet")
    firm.load(content)
    assert "Import its sheet again" in to_json(firm.card("set_column_privacy", column="Notes", private=True))
    firm("set_column_privacy", column="Notes", private=True)
    firm.load(content)
    assert (on_offer(firm, words="zebra"), details(firm)["private_other"]) == ([], {"Notes": "zebra lives here"})


@pytest.mark.parametrize("contact", ["a.b@example.com", "wa.me/201001112223", "0100.111.2223", "02 2345 6789"])
def test_a_contact_in_a_description_is_private_however_it_came(firm, contact):
    firm.load(sheet("Price,Description", f"2000000,Ask {contact} today"))
    typed = firm("create_property", type="flat", city="Giza", price=900_000, description=f"Ask {contact} today")
    for found in (details(firm), details(firm, typed["ref"])):
        assert (found["description"], found["private_other"]) == ("Ask … today", {"Phone in the text": contact})


def test_how_often_an_instalment_falls_due_is_worked_out_from_the_price(firm):
    firm.load(sheet("Price,Down payment,Years,Instalment", "4000000,800000,8,100000"))
    plan = firm("calculate_payments", property="U1")
    assert (plan["price"], plan["every"], plan["instalment"]) == (4_000_000, "quarter", 100_000)
    firm("update_property", property="U1", price=3_680_000)
    plan = firm("calculate_payments", property="U1")
    assert (plan["price"], plan["every"], plan["instalment"]) == (3_680_000, "quarter", 90_000)


def test_new_terms_leave_no_old_instalment(firm):
    firm.load(sheet("Price,Down payment,Years,Monthly payment", "1400000,200000,5,20000"))
    firm("update_property", property="U1", years=10)
    assert firm("calculate_payments", property="U1")["instalment"] == 10_000


def test_a_resale_costs_what_remains_too_and_a_cut_comes_off_its_premium(firm):
    firm.load(sheet("Asking,Paid,Over,Remaining", "1500000,1000000,500000,3000000"))
    assert details(firm)["price"] == 4_500_000
    cut = firm("update_property", property="U1", price="-200k")
    assert (cut["price"], cut["premium"], cut["remaining"]) == (4_300_000, 300_000, 3_000_000)


@pytest.mark.parametrize(
    ("terms", "down", "years", "every"),
    [
        ("10% down and 5% after 3 months over 8 years", 400_000, 8, "month"),
        ("10% down + 28 quarterly instalments", 400_000, 7, "quarter"),
        ("بدون مقدم على 5 سنين", 0, 5, "month"),
        ("20% down; 6 years; delivery in 2 years", 800_000, 6, "month"),
    ],
)
def test_a_plan_in_words(firm, terms, down, years, every):
    firm.load(sheet("Price,Payment plan", f"4000000,{terms}"))
    plan = firm("calculate_payments", property="U1")
    assert (plan["down_payment"], plan["years"], plan["every"]) == (down, years, every)
    assert terms in plan["assumptions"][-1]


def test_a_down_payment_in_another_currency_is_refused(firm):
    firm.load(sheet("Price", "4000000"))
    for tool in ("calculate_payments", "update_property"):
        assert "Nothing is converted" in firm(tool, property="U1", down_payment="$20,000", years=5)["error"]


def test_a_title_may_give_the_scale_the_finishing_and_the_delivery(firm):
    firm.load(f"Prices in EGP 000s. Delivery 2029. Fully finished\n{sheet('Price', '4500', '5200')}")
    assert {"price": 4_500_000, "finishing": "finished", "delivery": "2029"}.items() <= details(firm).items()


def test_a_workbook_with_two_rows_of_header_and_a_currency_in_its_format(firm):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        page, dollars = book.add_worksheet(), book.add_format({"num_format": "[$$-409]#,##0"})
        page.write_row(0, 0, ["Code", "Type", "Area", "", "Price"])
        page.write_row(1, 0, ["", "", "BUA", "Garden", ""])
        page.write_row(2, 0, ["U1", "Villa", 250, 90])
        page.write(2, 4, 400_000, dollars)
    firm.load(file.getvalue(), "stock.xlsx")
    assert {"price": 400_000, "currency": "USD", "size": 250, "garden_size": 90}.items() <= details(firm).items()


def test_a_second_sheet_warns_of_a_wild_price_and_withdraws_no_row_that_it_could_not_read(firm):
    firm.load(sheet("Price", "2000000", "3000000", "4000000"))
    again = sheet("Price", "200000", "3 or 4 million", "4000000")
    assert "U1 -90%" in to_json(card(firm, again))
    firm.load(again, withdraw=True)
    assert on_offer(firm) == ["U1", "U2", "U3"]


def test_what_a_description_denies_is_not_found(firm):
    firm.load(sheet("Price,Description", "1000000,Elevator: no. Pool not available", "2000000,Lift and pool"))
    assert on_offer(firm, words="lift") == on_offer(firm, words="pool") == ["U2"]


def test_a_lone_surname_names_no_holder(hala):
    hala.load(sheet("Price,Agent", "EGP 2000000,Adel", "EGP 3000000,Mona"))
    assert [details(hala, ref)["agent"] for ref in ("U1", "U2")] == ["Adel", "Mona Adel"]


@pytest.mark.parametrize("both", ["Smouha and Agami", "سموحة و العجمي", "سموحة والعجمي"])
def test_two_places_may_be_joined_by_and(hala, both):
    assert hala("search_properties", district=both) == hala("search_properties", district="Smouha, Agami")
