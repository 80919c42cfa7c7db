"""A client's name, phones and needs stay right, whichever way news of them comes."""

import pytest

from store.brokerage import customers, mentions
from store.brokerage.customers import Customer
from store.brokerage.mentions import Mention
from store.chat import conversations

STOCK = """ref,type,price,bedrooms,city,address
A1,apartment,EGP 900000,0,Cairo,4 Tamarisk Lane
A2,apartment,EGP 2000000,2,Cairo,9 Quince Road
"""
PHONE = "01098765432"


def load(desk, *lines, name="clients.csv"):
    result = desk.load("\n".join(lines), name, kind="customers")
    assert "error" not in result
    return desk("get_customer", customer=PHONE)


@pytest.mark.parametrize("needs", [{"type": "studio"}, {"district": "Tamarisk Lane"}, {"city": "Oz, Tamarisk Lane"}])
def test_a_listing_is_wanted_by_whoever_would_find_it(nora, needs):
    nora.load(STOCK)
    nora("create_customer", name="Dina Aly", needs=needs)
    assert [each["ref"] for each in nora("search_properties", for_customer="Dina Aly")["results"]] == ["A1"]
    assert [nora("list_customers", for_property=ref)["total"] for ref in ("A1", "A2")] == [1, 0]


def test_an_emptied_name_cell_leaves_the_name(nora):
    load(nora, "Client,Phone", f"Dina Aly,{PHONE}", "Hany Lotfy,01002003004")
    assert load(nora, "Client,Phone", f",{PHONE}", "Hany Lotfy,01002003004")["name"] == "Dina Aly"


def test_any_sheet_names_a_client_who_has_no_name(nora):
    load(nora, "Client,Phone", f",{PHONE}", "Hany Lotfy,01002003004")
    assert load(nora, "Client,Phone", f"Dina Aly,{PHONE}", name="fair.csv")["name"] == "Dina Aly"


def test_a_later_row_gives_the_name_and_the_phone_that_an_earlier_one_lacks(nora):
    found = load(nora, "Client,Phone,Phone 2", f",{PHONE},01002003004", f"Dina Aly,{PHONE},01002003005")
    assert (found["name"], found["other_phone"], found.get("notes")) == ("Dina Aly", "+201002003004", "+201002003005")


def test_a_merge_names_a_record_that_has_no_name(nora):
    load(nora, "Client,Phone", f",{PHONE}", "Hany Lotfy,01002003004")
    assert nora("merge_customers", customer=PHONE, other="Hany Lotfy")["name"] == "Hany Lotfy"


@pytest.mark.parametrize(
    ("saved", "header", "cell", "wanted"),
    [
        ({"city": "Alexandria"}, "Preferred area", "Maadi", {"district": "Maadi"}),
        ({"city": "Cairo"}, "Preferred area", "Maadi", {"city": "Cairo", "district": "Maadi"}),
        ({"purpose": "sale", "max_price": 5_000_000}, "Request", "rent", {"purpose": "rent"}),
    ],
)
def test_a_sheets_needs_replace_those_that_they_contradict(nora, saved, header, cell, wanted):
    nora("create_customer", name="Dina Aly", phone=PHONE, needs=saved)
    assert load(nora, f"Client,Phone,{header}", f"Dina Aly,{PHONE},{cell}")["needs"] == wanted


def test_a_district_is_in_its_city_although_no_listing_says_so(nora):
    nora("create_customer", name="Dina Aly", needs={"district": "Maadi"})
    assert [nora("list_customers", area=city)["total"] for city in ("Cairo", "Alexandria")] == [1, 0]


@pytest.mark.parametrize("name", ["01002003004", "dina@example.com"])
def test_nobody_is_renamed_to_a_phone_or_an_email(mona, name):
    assert "Give the customer's name" in mona("update_customer", customer="Ahmed Hassan", name=name).get("error", "")


def test_an_id_too_long_for_the_database_is_nobodys(mona):
    assert "No customer of yours" in mona("get_customer", customer="#" + "9" * 25)["error"]


def test_customers_come_in_the_order_of_their_ids_as_given(mona):
    ids = [each.id for each in reversed(mona.rows(Customer))]
    with mona.database.transaction(mona.org_id) as db:
        assert [each.id for each in customers.with_ids(db, [*ids, 10**9])] == ids


def test_a_conversation_may_mention_more_clients_than_a_statement_has_room_for(mona):
    with mona.database.transaction(mona.org_id) as db:
        mentions.add(db, conversations.start(db, "slack"), range(260_000))
    assert {each.customer_id for each in mona.rows(Mention)} == {each.id for each in mona.rows(Customer)}
