"""Viewings, customers, offers and roles."""

import pytest

from store.brokerage.customers import Customer
from tests.firm import KARIM, MONA, stock
from tools.language import names


def book(desk, time, ref="S1001", customer="Laila", day="tomorrow"):
    return desk("create_viewing", property=ref, customer=customer, day=day, time=time)


def test_an_agent_needs_time_to_travel_and_a_property_only_to_be_empty(mona, karim):
    book(mona, "12:00")
    assert book(mona, "12:45", "S1002")["free_times"] == [
        f"Tue 2027-01-05 13:{minute}" for minute in ("00", "15", "30")
    ]
    assert "taken" in book(karim, "11:45")["error"]
    assert [book(*each).get("status") for each in ((karim, "12:30"), (mona, "13:00", "S1002"))] == ["booked"] * 2


def test_a_viewing_does_not_clash_with_itself_and_a_cancelled_one_frees_its_slot(mona, karim):
    viewing = book(mona, "12:00")["id"]
    moved = mona("reschedule_viewing", viewing=viewing, day="tomorrow", time="12:15")
    assert moved["starts_at"] == "2027-01-05T12:15:00+02:00"
    mona("cancel_viewing", viewing=viewing)
    assert book(karim, "12:15")["status"] == "booked"


@pytest.mark.only_on("sqlite")
def test_days_and_times_as_people_give_them(mona):
    def when(day, time):
        facts = mona.card("create_viewing", property="s1001", customer="Sara", day=day, time=time)
        return " ".join(filter(None, map(facts.get, ("When", "Warning", "error"))))

    assert "Tuesday 5 January 2027, 17:00" in when("بكرة", "5pm")
    assert "Monday 4 January" in when("Monday", "١٠:٠٠")
    assert "Monday 11 January" in when("monday", "08:00")
    assert "unusual hour" in when("tomorrow", "05:00")
    assert "in the past" in when("today", "08:00")
    assert "24-hour clock" in when("today", "5")
    assert "YYYY-MM-DD" in when("5/1/2027", "10:00")


def test_viewings_are_filtered_and_an_agent_sees_only_their_own(hala, mona, karim):
    book(mona, "10:00", customer="Sara")
    book(mona, "10:00", "S1002", "Omar", "friday")
    book(karim, "14:00")
    wanted = [{}, {"day": "tomorrow"}, {"agent": "كريم"}, {"customer": "Omar"}, {"property": "S1001"}]
    assert [hala("list_viewings", **each)["total"] for each in wanted] == [3, 2, 1, 1, 2]
    assert karim("list_viewings")["total"] == 1
    assert "Only a manager" in karim("list_viewings", agent="Mona")["error"]


def test_an_unknown_name_is_shown_as_a_new_customer(mona):
    facts = mona.card("create_viewing", property="S1001", customer="Laila", day="friday", time="12:00")
    assert (facts["Customer"], facts["New customer"]) == ("Laila", "Will be added as a new customer.")
    assert "Name the customer" in book(mona, "12:00", customer="mona adel")["error"]


def test_a_customer_is_found_in_any_way_but_never_guessed(mona):
    for asked in ("أحمد حسن", "ahmad hasan", "0100 123 4567", "00201001234567", "AHMED.HASSAN@example.com"):
        assert mona("get_customer", customer=asked)["name"] == "Ahmed Hassan"
    assert [each["name"] for each in mona("get_customer", customer="احمد")["matches"]] == [
        "Ahmed Hassan",
        "Ahmed Hussein",
    ]


@pytest.mark.parametrize(
    ("asked", "name", "is_same"),
    [
        ("Mohamed", "محمد", True),
        ("Abdel Rahman", "عبدالرحمن", True),
        ("Youssef", "Yousef", True),
        ("Hassan", "Hussein", False),
        ("حسن", "Hussein", False),
        ("Sara", "Samar", False),
        ("محمد", "Mahmoud", False),
        ("محمود", "Mahmoud", True),
        ("أحمد", "Hamed", False),
        ("إعمار", "Omar", False),
        ("عمر", "Emaar", False),
        ("إعمار", "Emaar", True),
        ("سعد", "Saad", True),
    ],
)
def test_spellings_of_one_name(asked, name, is_same):
    assert names.is_heard_in(asked, name) == is_same


def test_phones_are_normalised_notes_add_up_and_a_colleagues_customer_is_not_named(mona, karim):
    assert "not a valid phone" in mona("create_customer", name="Laila", phone="0109")["error"]
    mona("create_customer", name="Laila", phone="٠١٠٩٨٧٦٥٤٣٢", note="Met at the fair")
    mona("update_customer", customer="Laila", note="Has a cat", needs={"city": "Cairo", "max_price": "2.5m"})
    laila = mona.rows(Customer)[-1]
    assert laila.phone == "+201098765432"
    assert mona("get_customer", customer="Laila")["notes"] == "Met at the fair\nHas a cat"
    assert laila.needs == {"city": "Cairo", "max_price": 2_500_000}
    refusal = karim("create_customer", name="Lulu", phone="01098765432")
    assert refusal == {"error": "That phone belongs to a customer of Mona Adel."}


def test_accepting_an_offer_takes_the_property_off_the_market_and_cancelling_puts_it_back(mona, karim):
    book(karim, "12:00")
    offer = mona("create_offer", property="S1001", customer="Sara", amount="1,999,999.99")
    assert mona("get_offer", offer=offer["id"])["results"][0]["amount"] == 1_999_999.99
    affected = mona.card("accept_offer", offer=offer["id"])["Viewings still booked"]
    assert ("Karim Tarek" in affected, "Laila" in affected) == (True, False)
    mona("accept_offer", offer=offer["id"])
    assert "under offer" in book(karim, "15:00")["error"]
    mona("cancel_offer", offer=offer["id"])
    assert book(karim, "15:00")["status"] == "booked"


def test_a_currency_or_period_beside_an_amount_is_never_dropped(nora):
    nora.load("ref,price\nA,USD 450000\nB,EGP 9000 monthly")
    assert "says EGP" in nora("create_offer", property="A", customer="Laila", amount="EGP 20m")["error"]
    assert "says year" in nora("update_property", property="B", price="200000 yearly")["error"]
    made = nora("create_property", type="flat", city="Cairo", price="$900 a month", size="1000 sqft")
    assert [made[name] for name in ("purpose", "currency", "period", "size")] == ["rent", "USD", "month", 92.9]
    assert [each["ref"] for each in nora("search_properties", max_price="EGP 1m")["results"]] == ["B"]


def test_a_manager_appoints_another(hala, karim):
    assert "error" in karim("get_customer", customer="Sara")
    hala("set_role", member="Karim", role="manager")
    assert karim("get_customer", customer="Sara")["agent"] == "Mona Adel"
    assert "always a manager" in karim("set_role", member="Hala", role="agent")["error"]


def test_withdrawing_an_accepted_offer_tells_those_whose_customers_want_the_flat(world):
    mona, karim = world.desk(MONA), world.desk(KARIM)
    offer = mona("create_offer", property="S1001", customer="Omar", amount=500_000)["id"]
    mona("accept_offer", offer=offer)
    karim("create_customer", name="Dina", needs={"district": stock()[0]["district"], "city": None})
    world.settle()
    mona("cancel_offer", offer=offer)
    assert [("Dina" in each.shown, "S1001" in each.shown) for each in world.wait(seconds=1)] == [(True, True)]


def test_a_listings_activity_includes_the_imports_that_brought_and_changed_it(nora):
    for price in (900, 800):
        nora.load(f"ref,price\nN1,EGP {price}000\nN2,EGP 700000")
    found = [nora("get_activity", property=ref)["results"] for ref in ("N1", "N2")]
    assert [[each["action"] for each in rows] for rows in found] == [["import_listings"] * 2, ["import_listings"]]


def test_a_range_of_weekdays_runs_forward_and_yesterday_is_a_day(mona):
    for day in ("today", "tuesday", "saturday", "2027-01-12"):
        mona("create_viewing", property="S1001", customer="Sara", day=day, time="12:00")
    found = mona("list_viewings", day="friday", until="tuesday")["results"]
    assert [each["starts_at"][:10] for each in found] == ["2027-01-09", "2027-01-12"]
    mona.database.clock.move(days=1)
    assert [each["weekday"] for each in mona("list_viewings", day="yesterday")["results"]] == ["Monday"]


def test_a_seller_who_has_come_down_to_the_bid_asks_for_nothing_more(mona):
    offer = mona("create_offer", property="S1001", customer="Sara", amount="2m")["id"]
    assert mona("counter_offer", offer=offer, amount="2.2m")["counter"] == 2_200_000
    accepted = mona("accept_offer", offer=offer, amount="2m")
    assert (accepted["amount"], accepted.get("counter")) == (2_000_000, None)
