"""Changing one need, naming an import, and the filters on owners, ages, budgets, outcomes and offers."""

import pytest

from tests.fakes.model import call
from tests.firm import MONA

SAVED = {"city": "Alexandria", "district": "Smouha", "purpose": "sale", "max_price": 5_000_000, "min_bedrooms": 3}
STOCK = """ref,price,city,listed,owner name,owner phone,agent
A1,EGP 1000000,Giza,2026-06-01,Hoda Zaki,01001112223,Mona Adel
A2,EGP 2000000,Giza,2026-12-30,Hoda Zaki,01001112223,Karim Tarek
A3,EGP 3000000,Giza,2026-06-01,Fady Lotfy,01001112224,Karim Tarek
A4,EGP 4000000,Giza,,,,Samy Newman"""


@pytest.fixture
def stocked(hala, mona, karim):
    assert hala.load(STOCK, "giza stock.csv")["new"] == 4


def refs(desk, **filters):
    return [
        each["ref"] for each in desk("search_properties", city="Giza", **filters)["results"] if each["ref"][0] == "A"
    ]


@pytest.mark.parametrize(
    ("change", "differing"),
    [
        ({"needs": {"max_price": 6_000_000}}, {"max_price": 6_000_000}),
        ({"needs": {"type": "villa"}}, {"type": "villa"}),
        ({"needs": {"district": "Glim"}}, {"district": "Glim"}),
        ({"needs": {"district": "Maadi"}}, {"district": "Maadi", "city": None}),
        ({"needs": {"city": "Cairo"}}, {"city": "Cairo", "district": None}),
        ({"needs": {"bedrooms": 2}}, {"bedrooms": 2, "min_bedrooms": None}),
        ({"needs": {"min_price": 7_000_000}}, {"min_price": 7_000_000, "max_price": None}),
        ({"needs": {"purpose": "rent"}}, {"purpose": "rent", "max_price": None}),
        ({"needs": {"exclude": "Smouha"}}, {"exclude": "Smouha", "district": None}),
        ({"drop_needs": ["budget", "bedrooms"]}, {"max_price": None, "min_bedrooms": None}),
        ({"needs": {"city": None}, "note": "Called"}, {}),
        ({"needs": {"type": "shop"}, "clear": ["needs"]}, dict.fromkeys(SAVED) | {"type": "shop"}),
    ],
)
def test_only_the_need_that_was_meant_changes(mona, change, differing):
    mona("create_customer", name="Hany", needs=SAVED)
    wanted = {name: value for name, value in (SAVED | differing).items() if value}
    assert mona("update_customer", customer="Hany", **change)["needs"] == wanted


def test_an_import_is_named_by_its_file_or_as_the_last(hala):
    for name in ("east tower.csv", "west tower.csv"):
        hala.load(f"ref,price,city\n{name[0]}1,EGP 900000,Giza", name)
    for said, meant in (
        ("east tower.csv", "east"),
        ("East", "east"),
        ("the last one", "west"),
        ("آخر استيراد", "west"),
    ):
        assert f"{meant} tower.csv" in hala.card("undo_import", id=said)["Import"]
    assert len(hala.card("undo_import", id="tower")["matches"]) == 2
    assert hala.card("undo_import", id="north.csv")["error"].startswith("There is no import north.csv")


@pytest.mark.usefixtures("stocked")
def test_an_owner_is_searched_for_only_among_what_the_asker_holds(hala, mona):
    assert refs(hala, owner="Hoda") == refs(hala, owner="0100 111 2223") == ["A1", "A2"]
    assert refs(mona, owner="هدى زكي") == ["A1"]
    for others in ({}, {"max_price": 500_000}, {"agent": "Karim"}, {"bedrooms": 2}):
        of_a_colleague, of_nobody = (str(mona("search_properties", owner=each, **others)) for each in ("Fady", "Ramy"))
        assert of_a_colleague.replace("Fady", "Ramy") == of_nobody


@pytest.mark.usefixtures("stocked")
def test_a_search_by_owner_is_answered_in_the_dm(world):
    thread = world.thread()
    brought = world.send(thread.saying("hers?", call("search_properties", owner="Hoda"), "One."))
    assert {each.channel for each in brought if "A1" in each.shown} == {MONA.dm}


@pytest.mark.usefixtures("stocked")
def test_listings_by_how_long_since_they_were_listed_or_touched(hala, mona, database):
    assert (refs(mona, min_days_listed=6), refs(mona, max_days_listed=5)) == (["A1", "A3"], ["A2"])
    assert mona("search_properties", min_days_listed=6)["unrecorded"]["listed"] >= 1
    assert refs(mona, untouched_days=30) == ["A1", "A3"]
    database.clock.move(days=40)
    mona("create_offer", property="A1", customer="Sara", amount=900_000)
    hala("update_properties", refs=["A2"], price="+5%")
    hala.load(STOCK.replace("A3,EGP 3000000,Giza", "A3,EGP 3100000,Giza"), "giza stock.csv")
    assert refs(mona, untouched_days=30) == ["A4"]


def test_clients_by_budget_or_area(karim):
    for name, needs in {
        "Hany": {"district": "Glim, Maadi", "max_price": 3_000_000, "purpose": "sale"},
        "Dina": {"city": "Alexandria", "max_price": 8_000_000},
        "Fady": {"district": "Zamalek", "max_price": "20000 a month", "purpose": "rent"},
        "Rana": {"max_price": "USD 9000000"},
    }.items():
        karim("create_customer", name=name, needs=needs)

    def names(**wanted):
        return sorted(each["name"] for each in karim("list_customers", **wanted)["results"])

    assert (names(area="الإسكندرية"), names(area="Maadi, Zamalek")) == (["Dina", "Hany"], ["Fady", "Hany"])
    assert (names(min_budget="5m"), names(min_budget="USD 5m")) == (["Dina"], ["Rana"])
    assert names(max_budget=3_000_000, purpose="sale") == ["Hany"]
    assert names(min_budget="200000 a year", max_budget="250000 a year") == ["Fady"]


def test_viewings_by_outcome_and_offers_by_status(mona, database):
    for ref, customer, hour in (("S1001", "Sara", "12:00"), ("S1002", "Omar", "15:00")):
        mona("create_viewing", property=ref, customer=customer, day="today", time=hour)
        mona("create_offer", property=ref, customer=customer, amount=900_000)
    database.clock.move(days=1)
    mona("record_outcome", viewing="Sara", outcome="liked")
    mona("record_outcome", viewing="Omar", outcome="no_show")
    mona("cancel_offer", offer="Omar")
    assert [each["property"] for each in mona("list_viewings", outcome="no_show")["results"]] == ["S1002"]
    assert [each["property"] for each in mona("get_offer", status="open")["results"]] == ["S1001"]


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize("name", ["Samy", "Rasha"])
def test_work_for_an_agent_whom_only_a_sheet_has_named_is_refused_with_what_to_do(hala, name):
    hala.load("client,phone,agent\nOwn Example,01000000998,Rasha Newman", "clients.csv")
    for tool, arguments in (
        ("hand_over", {"member": "Mona", "to": name}),
        ("update_customer", {"customer": "Sara", "agent": name}),
        ("update_property", {"property": "A1", "agent": name}),
    ):
        assert f"only a sheet has named {name} Newman" in hala.card(tool, **arguments)["error"]
