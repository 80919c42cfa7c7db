"""Rents beside sales, sizes in feet, long lists, and Arabic's own names and direction."""

import re

import pytest

from tools.kit.views import View

YEARLY = "ref,purpose,price,period,type,city\nY1,rent,AED 90000,yearly,flat,Dubai"


def pages(desk, tool, **arguments):
    """Each page's JSON, by pressing More for as long as there is one."""
    while True:
        yield desk(tool, **arguments)
        more = [each for each in desk.view(tool, **arguments).actions if each.label == "More"]
        if not more:
            return
        tool, arguments = more[0].tool, more[0].arguments


def test_a_report_keeps_sales_and_each_period_of_rent_apart(hala, mona):
    rents = "ref,purpose,price,period,city\nY1,rent,90000,yearly,Cairo\nY2,rent,8000,monthly,Cairo"
    hala.load(rents)
    for ref, customer, price in (("S1001", "Sara", 650_000), ("Y1", "Omar", 90_000), ("Y2", "Ahmed Hassan", 8000)):
        mona("close_deal", property=ref, customer=customer, price=price, commission="1000")

    report = hala("get_report")

    apart = [{"period": "month", "deals": 1, "value": 8000}, {"period": "year", "deals": 1, "value": 90_000}]
    for row in (*report["totals"], *report["results"]):
        assert (row["deals"], row["value"], row["rents"], row["commission"]) == (3, 650_000, apart, 3000)
    assert hala.view("get_report").facts["Rents"] == "EGP 8,000 a month · EGP 90,000 a year"


def test_a_rent_with_no_period_takes_the_firms_and_is_asked_about_if_that_has_two(nora):
    new = {"type": "flat", "city": "Dubai", "purpose": "rent", "price": "AED 80000"}
    assert "a year" in nora.card("create_property", **new)["Property"]
    nora.load(YEARLY)
    assert nora("create_property", **new)["period"] == "year"

    changed = nora("update_property", property="Y1", price="8000 a month", period="month")
    assert (changed["price"], changed["period"]) == (8000, "month")
    assert nora("search_properties", period="month")["total"] == 1
    assert "a month or a year" in nora("create_property", **new)["error"]


def test_a_sale_has_no_period(hala):
    assert "is for sale" in hala("update_property", property="S1001", period="year")["error"]


def test_a_size_in_feet_reaches_the_client_as_it_was_given(nora):
    nora("update_settings", size_unit="sqft")
    ref = nora("create_property", type="flat", city="Dubai", price="AED 900000", size=1300)["ref"]
    assert "1,300 sq ft" in nora("share_listings", properties=[ref])["text"]


@pytest.mark.parametrize("said", [{}, {"period": "month"}, {"purpose": "rent"}])
def test_a_tenant_whose_budget_finds_nothing_is_pointed_to_a_rent(hala, said):
    assert re.search("from EGP [\\d,]+ a month", hala("search_properties", max_price=500, **said)["note"])


def test_a_tenant_is_never_offered_a_sale_in_place_of_a_rent(nora):
    nora.load("ref,price,type,city\nV1,EGP 9000000,villa,Cairo")
    assert "relax" not in nora("search_properties", purpose="rent")


def test_a_buyer_whose_budget_finds_nothing_is_pointed_to_a_sale(hala):
    found = hala("search_properties", min_price=200_000, max_price=300_000)
    assert (found["total"], found["relax"]["cheapest"] > 300_000) == (0, True)


@pytest.mark.only_on("sqlite")
def test_every_long_list_can_be_read_to_its_end(database, hala, mona):
    for number in range(32):
        ref = f"S{1001 + number}"
        mona(
            "create_viewing",
            property=ref,
            customer="Sara",
            day=f"2027-02-{1 + number // 2:02}",
            time=f"1{number % 2 * 4}:00",
        )
        mona("create_offer", property=ref, customer="Sara", amount=1_000_000)
        mona("set_reminder", text=f"Ring {number}", day="friday", time="10:00")

    for tool in ("list_viewings", "get_offer", "list_reminders"):
        assert len({row["id"] for page in pages(mona, tool) for row in page["results"]}) == 32
    assert sum(len(page["results"]) for page in pages(hala, "get_activity", action="create_offer", day="today")) == 32
    timeline = list(pages(mona, "get_customer", customer="Sara"))
    assert sum(len(page["timeline"]) for page in timeline) == timeline[0]["timeline_total"] == 65


def in_arabic(view):
    return str(View.load(view.stored("ar")))


def test_an_arabic_card_names_places_in_arabic(mona):
    views = [
        mona.view("search_properties", city="Alexandria", district="Smouha"),
        mona.view("get_inventory", by="district", place="Smouha"),
        mona.view("get_customer", customer="Sara"),
        mona.view("create_property", type="flat", district="Smouha", price=900_000),
        mona.view(
            "calculate_distance", property=mona("search_properties", district="Glim")["results"][0]["ref"], to="Smouha"
        ),
    ]
    for view in views:
        shown = re.sub(r"arguments=\{.*?\}", "", in_arabic(view))
        assert "سموحة" in shown
        assert not re.search("Smouha|Alexandria|Glim", shown), shown


def test_a_phones_plus_keeps_its_side_in_arabic(mona):
    views = [
        mona.view("update_profile", phone="01001112223"),
        mona.view("get_customer", customer="Sara"),
        mona.view("update_customer", customer="Sara", note="her sister is on +201001112224"),
    ]
    for view in views:
        assert set(re.findall(r"(\\u200e|.)\+20", in_arabic(view))) == {"\\u200e"}
