"""What a search or a client's needs rule out."""

from tests.firm import for_sale

STOCK = """ref,type,price,district,city,floor
A1,apartment,EGP 1000000,Agami,Alexandria,2
A2,apartment,EGP 1100000,Bitash,Alexandria,3
A3,apartment,EGP 1200000,Smouha,Alexandria,Ground
A4,villa,EGP 1300000,Smouha,Alexandria,
A5,apartment,EGP 1400000,Glim,Alexandria,4
A6,apartment,EGP 1500000,,Alexandria,
"""


def refs(result):
    return [each["ref"] for each in result["results"]]


def test_places_with_their_parts_types_and_the_ground_floor_go_and_what_is_unrecorded_stays(nora):
    nora.load(STOCK)
    found = nora("search_properties", exclude="العجمي, villas, the ground floor")
    assert (refs(found), found["filters"]["exclude"]) == (["A5", "A6"], "not Agami or villa or ground floor")


def test_an_unknown_name_rules_nothing_out_and_is_reported(nora):
    nora.load(STOCK)
    found = nora("search_properties", exclude="Narnia")
    assert (found["total"], "exclude" in found["filters"], "Narnia is no place" in found["note"]) == (6, False, True)


def test_it_is_in_the_line_of_filters_and_on_the_next_page(mona):
    view = mona.view("search_properties", city="Alexandria", max_price=3_000_000, exclude="Agami")
    elsewhere = [row for row in for_sale(3_000_000, city="Alexandria") if row["district"] != "Agami"]
    more = mona("search_properties", **view.actions[0].arguments)
    assert ("not Agami" in view.text, more["total"]) == (True, len(elsewhere))


def test_saved_needs_keep_theirs_and_a_search_adds_to_them(nora):
    nora.load(STOCK)
    needs = {"city": "Alexandria", "exclude": "Agami, villa"}
    assert "not Agami or villa" in nora.card("create_customer", name="Dina Samir", needs=needs)["Needs"]
    nora("create_customer", name="Dina Samir", needs=needs)
    assert refs(nora("search_properties", for_customer="Dina", exclude="ground floor")) == ["A5", "A6"]
    assert [nora("list_customers", for_property=ref)["total"] for ref in ("A1", "A4", "A5")] == [0, 0, 1]
