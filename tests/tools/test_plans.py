"""A listing's several plans: where they are shown, searched, changed and carried."""

import pypdfium2
import pytest

from bot.cli import sample
from store.brokerage.plans import ListingPlan
from tests.firm import KARIM, Desk
from tools.listings.plans import reading
from tools.listings.sheet import export

HEADLINE = "ref,type,city,price,down payment,years,monthly payment\nA,flat,Giza,EGP 6300000,900000,9,75000"
RESALE = "ref,price,paid,over,remaining,years,frequency\nR,EGP {},1000000,500000,3000000,5,quarterly"


@pytest.fixture
def bay(nora):
    nora.load(sample.SEVERAL_PLANS, "bay.csv")
    return nora


def listing(desk, ref="LB101"):
    return desk("get_property", ref=ref)["results"][0]


def prices(desk, ref="LB101"):
    return [(each["price"], each["down_payment"]) for each in listing(desk, ref)["plans"]]


def test_a_client_is_sent_the_plans_own_price_beside_its_instalments(nora):
    nora.load(HEADLINE)
    line = "EGP 9,000,000 in all: EGP 900,000 down, EGP 75,000 every month for 9 years"
    assert f"EGP 6,300,000 in cash · ref A\n{line}" in nora("share_listings", properties="A")["text"]
    [row] = nora.view("search_properties").items
    assert row.title.startswith("EGP 6,300,000 in cash") and line in row.lines


def test_a_quarterly_plan_is_never_a_month_and_an_unknown_one_has_no_instalment(nora):
    nora.load("ref,price,down payment,years,frequency\nQ,EGP 1000000,20%,2,quarterly\nU,EGP 2000000,20%,2,")
    quarterly, unknown = (" ".join(each.lines) for each in nora.view("search_properties").items)
    assert "EGP 100,000 every quarter" in quarterly and "EGP 1,600,000 over 2 years" in unknown
    assert "month" not in quarterly + unknown + nora("share_listings", properties=["Q", "U"])["text"]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ({"max_price": 6e6}, [("LB101", 8_000_000)]),
        ({"max_price": 6e6, "max_down_payment": 2e6}, []),
        ({"max_down_payment": 500_000}, [("LB101", 9_000_000)]),
        ({"max_down_payment": 500_000, "max_price": 8e6}, []),
        ({"max_down_payment": 2e6, "min_price": 8.2e6}, [("LB102", 8_500_000), ("LB101", 9_000_000)]),
        ({"min_years": 3, "max_monthly": 200_000}, [("LB101", 8_000_000), ("LB102", 9_500_000)]),
        ({"min_years": 8, "max_monthly": 60_000}, []),
    ],
)
def test_one_plan_must_meet_a_whole_search_at_its_own_price(bay, wanted, found):
    result = bay("search_properties", **wanted)
    assert [(row["ref"], row["plan_price"]) for row in result["results"]] == found
    assert (result["total"], result.get("unrecorded")) == (len(found), None)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("cell", "plans"),
    [
        ("10% down, 8 years or 20% down, 5 years", ["10% down, 8 years", "20% down, 5 years"]),
        ("20% down; 6 years; delivery in 2 years", ["20% down, 6 years"]),
        ("مقدم ٥٪ و٥٪ بعد ٣ شهور والباقي على ٨ سنين ربع سنوي", ["5% down, 8 years, quarterly, 5% after 3 months"]),
        ("مقدم 10% استلام 2028 على 7 سنوات", ["10% down, 7 years"]),
        ("10% DP + 10% on handover, 80% over 6 years, 0% interest", ["10% down, 6 years, 10% on delivery"]),
        ("60/40 post handover 3 years", ["the rest during construction, 40% over 36 months after delivery"]),
        ("DP 500,000, 45,000 monthly for 5 years", ["500000 down, 5 years, monthly, instalment 45000"]),
    ],
)
def test_plans_in_words(cell, plans):
    assert [str(each.terms) for each in reading.plans(cell)] == plans


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("10% down and 15% later over 8 years", "what 15% is for"), ("50% down and 60% on delivery", "110%, not 100%")],
)
def test_a_cell_that_is_only_partly_understood_gives_no_plan(nora, cell, cause):
    file = nora.upload("a.csv", f"ref,price,payment plan\nA,EGP 900000,{cell}\nB,EGP 800000,10% down over 2 years")
    assert cause in nora.card("import_listings", file=file)["Cells kept as text"]
    nora("import_listings", file=file)
    assert "plans" not in listing(nora, "A") and listing(nora, "B")["plans"]


def test_plans_are_added_changed_and_removed(bay):
    bay("add_plan", property="LB101", down_payment="30%", years=3, every="year", price="8m", discount="10%")
    bay("update_plan", property="LB101", plan="9 years", down_payment="15%")
    bay("remove_plan", property="LB101", plan="1")
    assert prices(bay) == [(9_000_000, 1_350_000), (6_800_000, 1_360_000), (7_200_000, 2_160_000)]
    assert bay("search_properties", max_down_payment=900_000)["total"] == 0
    assert bay("calculate_payments", property="LB101", years=3)["price"] == 7_200_000
    assert bay("calculate_payments", property="LB101 plan 2")["price"] == 6_800_000
    for tool, arguments, cause in (
        ("remove_plan", {}, "Which plan"),
        ("add_plan", {"down_payment": "30%", "years": 3, "every": "year"}, "Plan 3 of LB101 has those terms"),
        ("add_plan", {"down_payment": "30%"}, "Tell me the years"),
        ("update_plan", {"plan": "2", "down_payment": "70%"}, "more than the price"),
        ("add_plan", {"price": "$200,000", "down_payment": "5%", "years": 2}, "Nothing is converted"),
        ("update_property", {"down_payment": "95%"}, "more than the price"),
    ):
        assert cause in bay(tool, property="LB101", **arguments)["error"]


def test_only_its_holder_changes_a_held_listings_plans(mona, database):
    ref = mona("create_property", type="flat", city="Giza", price=900_000)["ref"]
    terms = {"property": ref, "down_payment": "10%", "years": 2}
    assert "error" in Desk(database, KARIM)("add_plan", **terms) and "error" not in mona("add_plan", **terms)


@pytest.mark.parametrize("path", ["one", "amount", "many", "sheet"])
def test_a_developers_rise_moves_every_plan(bay, path):
    before = prices(bay)
    if path == "sheet":
        done = bay.load("Unit Code,Price\nLB101,5992000\nLB102,7000000", "bay.csv", source="Lantern Bay")
    elif path == "many":
        bay("update_properties", compound="Lantern Bay", price="+7%")
    else:
        bay("update_property", property="LB101", price="+7%" if path == "one" else 5_992_000)
    assert prices(bay) == [(8_560_000, 856_000), (9_630_000, 481_500), (7_276_000, 1_455_200)]
    assert bay("search_properties", max_down_payment=460_000)["total"] == 0
    if path == "sheet":
        bay("undo_import", id=done["id"])
        assert (prices(bay), bay("search_properties", max_down_payment=460_000)["total"]) == (before, 1)


def test_a_rise_moves_a_down_payment_that_was_a_percentage_and_not_a_fixed_sum(nora):
    nora.load("ref,price,down payment,years\nA,EGP 6000000,600000,8\nB,EGP 6100000,500000,8")
    nora("update_properties", refs=["A", "B"], price="+7%")
    assert [listing(nora, ref)["down_payment"] for ref in "AB"] == [642_000, 500_000]


@pytest.mark.parametrize("path", ["one", "many", "sheet", "sheet of the cash"])
@pytest.mark.parametrize(("cut", "premium"), [(200_000, 300_000), (700_000, 0)])
def test_a_cut_on_a_resale_comes_off_the_sellers_cash(nora, path, cut, premium):
    asking = 1_500_000 if path == "sheet of the cash" else 4_500_000
    nora.load(RESALE.format(asking))
    if path == "one":
        nora("update_property", property="R", price=asking - cut)
    elif path == "many":
        nora("update_properties", refs=["R"], price=f"-{cut}")
    else:
        nora.load(RESALE.format(asking - cut))
    found = listing(nora, "R")
    figures = [found[name] for name in ("price", "down_payment", "premium", "remaining", "instalment")]
    assert figures == [4_500_000 - cut, 1_500_000 - cut, premium, 3_000_000, 150_000]
    assert "still owed to the developer" in nora("update_property", property="R", price="2.9m")["error"]


def test_a_new_premium_is_a_new_price(nora):
    nora.load(RESALE.format(4_500_000))
    assert nora("update_property", property="R", set=["premium=800k"])["price"] == 4_800_000


def test_a_resale_leaves_the_buyer_the_lump_sums_that_are_to_come(bay):
    resold = bay("resell_property", property="LB101", plan="2", instalments_paid=4, premium="500k")
    assert [resold[name] for name in ("paid", "remaining", "price")] == [1_700_000, 7_300_000, 9_500_000]
    paid = bay("calculate_payments", property="LB101")
    assert sorted(each["amount"] for each in paid["schedule"]) == [*[200_000] * 32, 900_000, 2_200_000]
    later = bay("update_property", property="LB101", set=["paid=1900000", "remaining=7100000"])
    assert [later[name] for name in ("price", "instalment", "years")] == [9_500_000, 200_000, 7.75]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_imports_back_the_same(bay, tmp_path, name):
    bay("update_plan", property="LB101", plan="1", lump_sums=["250000 on 2028-06-01", "1% every year"])
    with bay.database.transaction(bay.org_id) as db:
        export.write(db, tmp_path / name)
    assert bay.load((tmp_path / name).read_bytes(), name)["unchanged"] == 2
    elsewhere = Desk(bay.database, bay.person._replace(team="T9"))
    elsewhere.load((tmp_path / name).read_bytes(), name)
    assert listing(elsewhere)["plans"] == listing(bay)["plans"]


def test_a_sheets_new_plan_is_merged_and_an_undo_leaves_nothing(bay):
    first = bay("list_imports")["results"][0]["id"]
    again = bay.load(sample.SEVERAL_PLANS.replace("9,000,000", "9,200,000"), "bay.csv")
    assert (again["changed"], prices(bay)[1]) == (1, (9_200_000, 460_000))
    bay("undo_import", id=again["id"])
    assert prices(bay)[1] == (9_000_000, 450_000)
    bay("undo_import", id=first)
    assert bay.rows(ListingPlan) == []


@pytest.mark.only_on("sqlite")
def test_a_brochure_has_each_plans_dated_schedule(bay):
    pages = pypdfium2.PdfDocument(bay.result("make_brochure", properties="LB101").pdf)
    text = " ".join(page.get_textpage().get_text_range() for page in pages)
    for words in ("5,600,000 in cash", "4 January 2034 EGP 257,139", "On delivery (Q4 2029) EGP 2,720,000"):
        assert words in text
