import pytest

from tests.firm import for_sale
from tools.listings.filters import Filter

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
    nora.load("ref,price,district,city\nA,QAR 900000,Pearl,Doha")
    assert "position of A is unknown" in nora("calculate_distance", property="A", to="airport")["error"]
    nora("add_place", name="Pearl", within="Doha", aliases="Porto Arabia", latitude=25.37, longitude=51.55)
    assert refs(nora("search_properties", district="porto arabia")) == "A"
    assert 10 < nora("calculate_distance", property="A", to="DOH")["km"] < 14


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
    assert (egp["count"], egp["median_price"], egp["median_price_per_m2"]) == (3, 1_500_000, 9000)


def test_a_deleted_listing_leaves_the_search_but_keeps_its_history(hala, mona):
    mona("create_viewing", property="S1001", customer="Sara", day="friday", time="12:00")
    hala("delete_property", property="S1001")
    assert mona("search_properties", status="any")["total"] == 399
    assert mona("list_viewings")["results"][0]["property"] == "S1001"


def test_several_places_or_types_at_once(mona):
    def total(**wanted):
        return mona("search_properties", purpose="sale", **wanted)["total"]

    both = len(for_sale(district="Glim")) + len(for_sale(district="Maadi"))
    for several in ("Glim, Maadi", ["جليم", "المعادي"], "Glim or Maadi", "Glim, Alexandria, Maadi, Cairo"):
        assert total(district=several) == both
    assert total(district="Sheikh Zayed, 6th of October") == total(compound="juniper, Sycamore Heights") == 28
    assert total(type="villa, duplex") == len(for_sale(type="villa")) + len(for_sale(type="duplex"))
    partly = mona("search_properties", district="Glim, Atlantis")
    assert (partly["total"] > 0, "No place called Atlantis" in partly["note"]) == (True, True)


def test_words_are_values_and_what_a_home_lacks_is_not_what_it_has(nora):
    rows = [
        "A,Yes,No,",
        "B,No,Yes,",
        "C,,,No elevator or parking",
        "D,,,Unfurnished with a lift",
        "E,,,بدون أسانسير ومفروشة",
    ]
    nora.load("ref,Furnished,Elevator,description,price\n" + "".join(f"{row},900000\n" for row in rows))
    for words, found in (("furnished", "AE"), ("elevator", "BD"), ("مصعد", "BD"), ("no lift", "ACE"), ("parking", "")):
        assert refs(nora("search_properties", words=words)) == found, words


def test_rents_compare_across_periods(nora):
    nora.load("ref,price\nA,AED 96000 a year\nB,AED 7500 a month\nC,AED 9000 a month\nD,AED 2000 a week")
    assert refs(nora("search_properties", purpose="rent")) == "BADC"
    assert refs(nora("search_properties", max_price="8000 a month")) == "BA"
    assert refs(nora("search_properties", max_price=95_999, period="year")) == "B"


def test_a_firm_works_in_square_feet(nora):
    nora("update_settings", size_unit="sqft", currency="AED")
    nora.load("ref,price,size,district\nA,900000,1000,Marina\nB,800000,600,JLT")
    [found] = nora("search_properties", min_size=900, district="دبي مارينا")["results"]
    assert (found["size"], found["size_sqft"], found["city"]) == (92.9, 1000, "Dubai")
    assert refs(nora("search_properties", max_size="60 sqm")) == "B"
    assert "1,000 sq ft" in nora.card("update_property", property="A", price="1m")["Property"]


def test_a_price_by_size_is_in_the_firms_unit(nora):
    nora("update_settings", size_unit="sqft", currency="AED")
    nora.load("ref,price,size,district,purpose\nA,900000,1000,Marina,sale\nB,4500 a month,1000,JLT,rent")
    stock = nora("get_inventory", purpose="sale")["overall"][0]
    assert (stock["median_price_per_m2"], stock["median_price_per_sqft"]) == (9688, 900)
    assert [each["price_per_sqft"] for each in nora("get_property", ref="A, B")["results"]] == [900, 4.5]
    assert nora.view("get_property", ref="B").items[0].facts["Price per sq ft"] == "AED 4.50"
    table = nora.view("get_inventory", purpose="sale").table
    assert (table.headers[-1], table.rows[0][-1]) == ("Per sq ft", "AED 900")

    nora.load("ref,price,size\nC,800000,600", "more.csv")
    assert "lowest price per sq ft first" in nora.view("search_properties", sort="price_per_m2_asc").text
    nora("update_settings", size_unit="sqm")
    assert "price_per_sqft" not in nora("get_property", ref="A")["results"][0]
    assert nora.view("get_inventory", purpose="sale").table.headers[-1] == "Per m²"


def test_a_filter_says_how_many_do_not_record_it(nora):
    nora.load("ref,price,beds,floor\nA,900000,3,2\nB,900000,3,\nC,900000,2,\nD,POA,3,1\nE,900000,3,9")
    found = nora("search_properties", bedrooms=3, max_floor=3, max_price="1m")
    assert (refs(found), found["unrecorded"]) == ("A", {"floor": 1, "price": 1})


def test_a_down_payment_and_a_delivery_on_the_sample(mona):
    found = mona("search_properties", bedrooms=3, max_down_payment="1m", delivery_by=2028, limit=20)["results"]
    assert found
    assert all(row["down_payment"] <= 10**6 and not {"2029", "2030"} & set(row["delivery"].split()) for row in found)


def test_three_letters_are_not_an_airport_on_another_continent(mona):
    assert mona("calculate_distance", property="R201", to="AUC")["to"] == "The American University in Cairo"
    assert "is unknown" in mona("calculate_distance", property="R201", to="BOG")["error"]
    assert mona("calculate_distance", property="R201", to="JFK airport")["km"] > 8000


def test_a_filter_refuses_a_key_that_it_does_not_know():
    with pytest.raises(TypeError, match="max_prize"):
        Filter.of(city="Cairo", max_prize=5)


def test_a_number_of_bedrooms_and_bounds_on_it_are_never_ignored(mona):
    def bedrooms(**asked):
        return {each["bedrooms"] for each in mona("search_properties", limit=10, **asked)["results"]}

    assert bedrooms(bedrooms=3, min_bedrooms=1) == {3}
    mona("create_customer", name="Dina Samir", needs={"min_bedrooms": 3})
    assert bedrooms(for_customer="Dina", bedrooms=2) == {2}
    mona("update_customer", customer="Dina", needs={"bedrooms": 2})
    assert min(bedrooms(for_customer="Dina", min_bedrooms=3)) == 3
