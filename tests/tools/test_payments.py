from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.listings.plans import MONTHS_BETWEEN, Schedule

pytestmark = pytest.mark.only_on("sqlite")

SHEET = "ref,cash price,total price,down payment,years,frequency,maintenance\nA,EGP 5600000,8000000,10%,7,quarterly,8%"


@given(st.integers(1, 10**13), st.fractions(0, 1), st.integers(1, 80), st.sampled_from(list(MONTHS_BETWEEN)))
def test_the_payments_add_up_to_the_price(mills, share, half_years, every):
    price = Decimal(mills) / 1000
    plan = Schedule(price, Decimal(int((mills - 1) * share)) / 1000, half_years / 2, every)
    assert plan.down_payment + plan.instalment * (plan.count - 1) + plan.last_instalment == price
    assert plan.instalment >= 0 < plan.last_instalment <= plan.instalment + plan.count


def test_a_listings_own_plan_is_of_the_plans_price_and_not_the_cash_one(nora):
    nora.load(SHEET)
    paid = nora("calculate_payments", property="A")
    wanted = {"down_payment": 800_000, "instalment": 257_143, "count": 28, "last_instalment": 257_139}
    assert paid.items() >= (wanted | {"monthly": 85_714, "maintenance": 640_000, "cash_price": 5_600_000}).items()
    assert [row[-1] for row in nora.view("calculate_payments", property="A").table.rows] == [
        f"EGP {amount:,}" for amount in (800_000, 6_942_861, 257_139, 8_000_000)
    ]


def test_other_terms_say_that_they_are_not_the_sellers(nora):
    nora.load(SHEET)
    paid = nora("calculate_payments", property="A", down_payment="2m", years=5, every="yearly")
    assert (paid["instalment"], paid["count"]) == (1_200_000, 5)
    assert "not the listing's own terms" in paid["assumptions"][-1]


def test_a_resale_pays_the_seller_now_and_the_developer_later(mona):
    paid = mona("calculate_payments", property="R202")
    assert (paid["down_payment"], paid["instalment"], paid["count"]) == (2_700_000, 235_000, 20)


def test_what_cannot_be_worked_out_says_why(mona):
    for arguments, cause in (
        ({}, "Tell me the down payment and the years"),
        ({"down_payment": "100%", "years": 5}, "leaves nothing"),
        ({"down_payment": "1.5", "years": 5}, "percentage or an amount"),
    ):
        assert cause in mona("calculate_payments", property="S1001", **arguments)["error"]
