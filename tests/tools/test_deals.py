from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.brokerage.deals import Role
from tools.deals.commission import Agreement, PartTerms, Stake, Terms

STOCK = """Code,Type,District,Purpose,Price,Agent
D1,Flat,Smouha,Sale,EGP 2000000,Karim
D2,Flat,Smouha,Sale,USD 100000,
D3,Flat,Smouha,Rent,EGP 20000 per month,
"""
percentages = st.integers(0, 10_000).map(lambda hundredths: hundredths / 100)


@pytest.fixture(autouse=True)
def _stock(request):
    if "database" in request.fixturenames:
        hala = request.getfixturevalue("hala")
        hala.load(STOCK)
        hala("update_settings", commission="2.5%", vat=14, agent_share=40, holder_share=10)


@given(
    price=st.integers(100, 10**12),
    commission=st.one_of(percentages.map("{}%".format), st.decimals(0, 10**8, places=2).map(str)),
    currency=st.sampled_from(["EGP", "KWD"]),
    vat=percentages,
    includes_vat=st.booleans(),
    partner=percentages,
    cuts=st.tuples(st.integers(0, 10_000), st.integers(0, 10_000)).map(sorted),
    weights=st.lists(st.integers(1, 100), max_size=5),
)
def test_shares_and_parts_always_add_up(price, commission, currency, vat, includes_vat, partner, cuts, weights):
    parts = [PartTerms(weight=each) for each in weights]
    terms = Terms(rates={"buyer": commission, "seller": "1%"}, vat=vat, includes_vat=includes_vat, parts=parts)
    rates = {Role.PARTNER: partner, Role.AGENT: cuts[0] / 100, Role.HOLDER: (cuts[1] - cuts[0]) / 100}
    stakes = tuple(Stake(role, None, "", f"{rate}%") for role, rate in rates.items())
    deal, coin = Agreement(price * 10, currency, "", terms, stakes), 1 if currency == "KWD" else 10
    outside, agent, *_others = shares = list(deal.shares.values())
    assert sum(shares) == sum(each.commission for each in deal.parts) == deal.commission
    assert sum(each.vat for each in deal.parts) == deal.vat
    amounts = [*shares, *(amount for each in deal.parts for amount in (each.commission, each.vat))]
    assert all(amount >= 0 and amount % coin == 0 for amount in amounts)
    assert abs(agent - Decimal(deal.commission - outside) * cuts[0] / 10_000) < coin
    assert abs(deal.vat - deal.commission * Decimal(str(vat)) / 100) <= coin * (2 if includes_vat else 1)


def test_each_sees_only_their_own_share(hala, mona, karim):
    closed = mona("close_deal", property="D1", customer="Sara", price=2_000_000)

    def shares(desk):
        return {each["agent"]: each["amount"] for each in desk("list_deals")["results"][0]["shares"]}

    assert (closed["commission"], closed["vat"], closed["listing_status"]) == (50_000, 7_000, "sold")
    assert shares(hala) == {"Mona Adel": 20_000, "Karim Tarek": 5_000, "The firm": 25_000}
    assert shares(mona) == {"Mona Adel": 20_000, "The firm and others": 30_000}
    assert shares(karim) == {"Karim Tarek": 5_000}
    assert "Sara" not in str(karim("list_deals"))
    assert "Only a manager" in karim("get_report", agent="Mona")["error"]


def test_a_deal_cancels_the_listings_other_viewings_and_cannot_be_closed_twice(hala, mona):
    mona("create_viewing", property="D1", customer="Omar", day="tomorrow", time="17:00")
    assert mona("close_deal", property="D1", customer="Sara", price=2_000_000)["viewings_cancelled"] == 1
    assert "error" in mona("close_deal", property="D1", customer="Omar", price=2_000_000)
    assert hala("list_deals")["total"] == 1


def test_a_deal_that_falls_through_leaves_the_report_and_frees_the_listing(hala, mona):
    deal = mona("close_deal", property="D1", customer="Sara", price=2_000_000, commission="60k")["id"]
    assert "manager" in mona("update_deal", deal=deal, status="collected")["error"]
    assert mona("update_deal", deal=deal, status="fell_through")["listing_status"] == "available"
    assert hala("get_report", about="deals")["total"] == 0
    assert mona("get_customer", customer="Sara")["stage"] != "won"


def test_currencies_are_never_added_together(hala, mona):
    mona("close_deal", property="D1", customer="Sara", price=2_000_000)
    mona("close_deal", property="D2", customer="Omar", price=100_000, vat=14)
    totals = hala("get_report", about="deals")["totals"]
    assert {each["currency"]: (each["value"], each["commission"]) for each in totals} == {
        "EGP": (2_000_000, 50_000),
        "USD": (100_000, 2_500),
    }


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"property": "D1"}, "At what price"),
        ({"property": "D1", "price": 0}, "above zero"),
        ({"property": "D1", "price": "USD 50000"}, "EGP"),
        ({"property": "D1", "price": 2_000_000, "commission": "3 million"}, "more than the price"),
        ({"property": "D1", "price": 2_000_000, "commission": "a fair one"}, "commission"),
        ({"property": "D1", "price": 2_000_000, "day": "2027-02-01"}, "still to come"),
        ({"property": "D3", "price": 20_000}, "What is the commission"),
    ],
)
def test_bad_terms_are_refused_with_the_cause(hala, mona, terms, cause):
    assert cause in mona("close_deal", customer="Sara", **terms)["error"]
    assert hala("list_deals")["total"] == 0


def test_a_target_holds_until_it_is_changed(hala):
    hala("set_target", amount=100_000, day="2026-11-01")
    hala("set_target", amount=300_000)
    assert hala("get_report", day="2026-10-01", until="2027-01-31")["totals"][0]["target"] == 500_000


def test_a_commission_may_be_months_of_rent_but_not_another_currency(mona):
    deal = {"property": "D3", "customer": "Sara", "price": 20_000}
    assert "Nothing is converted" in mona("close_deal", **deal, commission="$500")["error"]
    assert "not of the whole lease" in str(mona.card("close_deal", **deal, commission="10%"))
    assert mona("close_deal", **deal, commission="1.5 months")["commission"] == 30_000


def test_a_home_that_was_relisted_by_mistake_is_not_sold_twice(hala, mona):
    mona("close_deal", property="D1", customer="Sara", price=2_000_000)
    hala("update_property", property="D1", status="available")
    assert "was sold in deal" in mona("close_deal", property="D1", customer="Omar", price=2_000_000)["error"]


def test_what_a_manager_does_for_a_client_is_within_their_agents_reach(hala, mona):
    hala("create_viewing", property="D1", customer="Sara", day="friday", time="12:00")
    hala("create_offer", property="D1", customer="Sara", amount=1_900_000)
    assert mona("list_viewings", customer="Sara")["total"] == 1
    assert mona("cancel_viewing", viewing="Sara")["status"] == "cancelled"
    assert "less than the buyer" in str(mona.card("counter_offer", offer="Sara", amount=190_000))


def test_older_deals_are_a_page_away(hala, mona):
    hala.load("Code,Type,District,Price\n" + "".join(f"E{number},Flat,Glim,2000000\n" for number in range(9)), "e.csv")
    for number in range(9):
        assert "error" not in mona("close_deal", property=f"E{number}", customer="Sara", price=2_000_000)
    [more] = hala.view("list_deals", status="due").actions
    assert [each["property"] for each in hala(more.tool, **more.arguments)["results"]] == ["E0"]


@pytest.mark.parametrize("also", [{}, {"status": "due"}])
def test_the_colleague_who_shared_a_sale_can_be_made_its_agent(hala, mona, also):
    deal = mona("close_deal", property="D2", customer="Sara", price=100_000, vat=0, with_agent="Karim")["id"]
    corrected = hala("update_deal", deal=deal, agent="Karim", **also)
    assert (corrected.get("agent"), corrected.get("with_agent")) == ("Karim Tarek", "Mona Adel")
