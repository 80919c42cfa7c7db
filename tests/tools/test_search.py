import pytest

from tests.firm import for_sale

MIXED = """ref,price,bedrooms,size,district,city,status,description,listed
A,EGP 1000000,2,100,Miami,Alexandria,available,Sea view and a lift,2026-01-03
B,EGP 2000000,3,250,Miami,Alexandria,available,100% finished,2026-01-05
C,EGP 5000 a month,3,90,Miami,Alexandria,available,,2026-01-01
D,USD 90000,3,95,Miami,Alexandria,available,إطلالة على البحر,2026-01-02
E,POA,3,80,Miami,Alexandria,available,,
F,EGP 500000,3,70,Miami,Alexandria,sold,,2026-01-09
"""


def refs(result):
    return "".join(row["ref"] for row in result["results"])


def test_pages_give_every_match_once_in_order_with_the_exact_total(mona):
    wanted = {"city": "Cairo", "bedrooms": 3, "max_price": 6_000_000}
    pages = [mona("search_properties", **wanted, limit=20, page=page) for page in (1, 2, 3)]
    found, expected = [row for page in pages for row in page["results"]], for_sale(**wanted)
    assert [row["price"] for row in found] == [row["price"] for row in expected]
    assert {row["ref"] for row in found} == {row["ref"] for row in expected}
    assert {page["total"] for page in pages} == {len(expected)}


def test_filters_and_sorts(nora):
    nora("update_settings", currency="EGP")
    nora.load(MIXED)
    for wanted, expected in [
        ({"min_price": 1_000_000, "max_price": "2m"}, "AB"),
        ({"max_price": 999_999, "status": "any"}, "F"),
        ({"purpose": "rent"}, "C"),
        ({"currency": "usd"}, "D"),
        ({"words": "LIFT sea"}, "A"),
        ({"words": "اطلاله"}, "D"),
        ({"words": "%"}, "B"),
        ({"min_size": 95, "max_size": 100}, "AD"),
        ({"sort": "price_desc"}, "BAE"),
        ({"sort": "price_per_m2_asc"}, "BAE"),
        ({"sort": "size_asc"}, "ECDAB"),
        ({"sort": "newest"}, "BADCE"),
    ]:
        assert refs(nora("search_properties", **wanted)) == expected, wanted


def test_rents_and_currencies_never_mix_unsaid(nora):
    nora.load(MIXED)
    budgeted = nora("search_properties", max_price=3_000_000)
    assert refs(budgeted) == "AB"
    assert all(each in budgeted["note"] for each in ("1 for rent in EGP a month", "1 for sale in USD"))
    assert "cannot be compared" in nora("search_properties")["note"]


def test_every_spelling_of_a_place_is_one_place(mona):
    for name in ("Smouha", "smoha", "سموحة", "سموحه", "Smouha, Alexandria"):
        assert mona("search_properties", district=name, purpose="sale")["total"] == len(for_sale(district="Smouha"))
    for name in ("الاسكندرية", "اسكندرية", "الإسكندرية"):
        assert mona("search_properties", city=name, purpose="sale")["total"] == len(for_sale(city="Alexandria"))
    assert "Smouha" in mona("search_properties", district="Smuoha")["suggestions"]


def test_a_firm_teaches_a_place(nora):
    nora.load("ref,price,district,city\nA,AED 900000,JVC,Dubai")
    assert "position of A is unknown" in nora("calculate_distance", property="A", to="airport")["error"]
    nora("add_place", name="JVC", within="Dubai", aliases="Jumeirah Village", latitude=25.06, longitude=55.21)
    assert refs(nora("search_properties", district="jumeirah village")) == "A"
    assert 25 < nora("calculate_distance", property="A", to="DXB")["km"] < 28


def test_with_no_match_it_says_which_filter_to_relax(mona):
    found = for_sale(district="Zamalek", bedrooms=3)
    result = mona("search_properties", district="Zamalek", bedrooms=3, max_price=1_000_000, purpose="sale")
    assert result["relax"] == {"drop": ["max_price"], "total": len(found), "cheapest": found[0]["price"]}


def test_a_price_far_below_its_districts_is_flagged(hala):
    hala("create_property", type="flat", price=300_000, district="Zamalek", size=150)
    cheapest, second, *_ = hala("search_properties", district="Zamalek", purpose="sale")["results"]
    assert ("down payment" in cheapest["warning"], "warning" in second) == (True, False)


def test_distance_is_a_straight_line(nora):
    nora.load("ref,price,lat,lng\nA,1000,30,31\nB,1000,31,31")
    assert nora("calculate_distance", property="A", to="B")["km"] == pytest.approx(111.2)


def test_the_inventory_has_medians_for_each_market(nora):
    nora.load(MIXED)
    groups = nora("get_inventory", by="district")["results"]
    egp = next(each for each in groups if (each["purpose"], each.get("currency")) == ("sale", "EGP"))
    assert (egp["count"], egp["median_price"], egp["median_price_per_m2"]) == (2, 1_500_000, 9000)


def test_a_deleted_listing_leaves_the_search_but_keeps_its_history(hala, mona):
    mona("create_viewing", property="S1001", customer="Sara", day="friday", time="12:00")
    hala("delete_property", property="S1001")
    assert mona("search_properties", status="any")["total"] == 359
    assert mona("list_viewings")["results"][0]["property"] == "S1001"
