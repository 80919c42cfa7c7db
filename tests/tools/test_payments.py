from calendar import monthrange
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from tools.listings.plans import reading, schedule
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.terms import MONTHS_BETWEEN, THE_REST, LumpSum, Terms

pytestmark = pytest.mark.only_on("sqlite")

SHEET = "ref,cash price,total price,down payment,years,frequency,maintenance\nA,EGP 5600000,8000000,10%,7,quarterly,8%"


SHARES = st.integers(1, 300).map(lambda tenths: f"{tenths / 10:g}%") | st.integers(101, 10**5).map(str)
TIMINGS = st.one_of(
    st.tuples(st.sampled_from(["after_signing", "after_delivery", "spread"]), st.integers(1, 60)),
    st.tuples(st.sampled_from(["on_delivery", "before_delivery", "after_delivery", "yearly"])),
    st.tuples(st.just("on_day"), st.none(), st.dates(date(2027, 1, 1), date(2035, 1, 1))),
)
LUMP_SUMS = st.builds(lambda share, timing: LumpSum(share, *timing), SHARES, TIMINGS)
LUMP_SUMS |= st.just(LumpSum(THE_REST, "before_delivery"))
TERMS = st.builds(
    Terms,
    price=st.integers(10**8, 10**13).map(lambda mills: Decimal(mills) / 1000),
    down_payment=SHARES,
    years=st.none() | st.integers(1, 80).map(lambda halves: halves / 2),
    every=st.sampled_from([None, *MONTHS_BETWEEN]),
    instalment=st.none() | st.integers(1000, 10**6).map(Decimal),
    lump_sums=st.lists(LUMP_SUMS, max_size=3).map(tuple),
)
MONTH_ENDS = st.builds(
    lambda year, month, back: date(year, month, monthrange(year, month)[1] - back),
    *(st.integers(2027, 2032), st.integers(1, 12), st.integers(0, 4)),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TERMS, MONTH_ENDS, st.sampled_from([None, "ready", "Q4 2029", "2028-02", "within 6 months", "off plan"]))
@example(Terms(Decimal(1001), "33.3%", lump_sums=(LumpSum("66.7%", "on_delivery"),)), date(2028, 2, 29), None)
def test_a_schedule_adds_up_to_its_price_and_keeps_to_its_day_of_the_month(terms, signed, delivery):
    plan = Plan(terms, terms.price)
    assume(plan.parts)
    payments = schedule.payments(plan, plan.parts, signed, delivery)
    assert sum(each.amount for each in payments) == terms.price
    assert all(each.amount >= 0 for each in payments)
    days = [each.day for each in payments if each.day]
    assert days == sorted(days) and days[0] == signed
    for day in (each.day for each in payments if each.day and each.kind == "instalment"):
        assert day.day == min(signed.day, monthrange(day.year, day.month)[1])
    if not terms.every:
        assert "instalment" not in [each.kind for each in payments]


@settings(derandomize=True, deadline=None)
@given(TERMS)
def test_a_plan_is_read_back_as_it_was_written(terms):
    assume(
        sum(
            Decimal(each[:-1])
            for each in (terms.down_payment, *(part.share for part in terms.lump_sums))
            if "%" in each
        )
        <= 100
    )
    assert reading.stored_plans(str(terms)) == [terms]


def amounts(result):
    return [each["amount"] for each in result["schedule"]]


def test_lump_sums_for_any_price_from_the_end_of_a_month(nora):
    nora.database.clock.set("2027-08-31 12:00")
    lump_sums = ["5% after 3 months", "10% on delivery", "8% maintenance"]
    paid = nora("calculate_payments", price="EGP 2m", down_payment="5%", years=1, every="quarter", lump_sums=lump_sums)
    assert [(each.get("due") or each["when"], each["amount"]) for each in paid["schedule"]] == [
        ("2027-08-31", 100_000),
        ("2027-11-30", 400_000),
        ("2027-11-30", 100_000),
        ("2028-02-29", 400_000),
        ("2028-05-31", 400_000),
        ("2028-08-31", 400_000),
        ("on delivery", 200_000),
    ]
    assert (paid["price"], paid["currency"], paid["maintenance"]) == (2_000_000, "EGP", 160_000)


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ({"lump_sums": ["60/40"]}, [1200, 800]),
        ({"lump_sums": ["60/40"], "down_payment": "20%"}, [400, 800, 800]),
        ({"lump_sums": ["10/50/40"]}, [200, 1000, 800]),
        ({"lump_sums": "the rest on handover", "down_payment": "30%"}, [600, 1400]),
        ({"lump_sums": ["٦٠٪ عند الاستلام", "٢٠٪ بعد سنة من الاستلام"], "down_payment": "20%"}, [400, 1200, 400]),
        ({"discount": "30%"}, [1400]),
        ({"discount": "30% cash", "down_payment": "10%", "years": 7}, [1400]),
    ],
)
def test_no_instalment_is_invented(nora, terms, expected):
    paid = nora("calculate_payments", price=2_000_000, **terms)
    assert amounts(paid) == [each * 1000 for each in expected]
    assert paid.keys().isdisjoint({"instalment", "monthly", "every"}) and sum(amounts(paid)) == paid["price"]


def test_one_percent_a_month_runs_until_the_rest_is_paid(nora):
    paid = nora("calculate_payments", price=1_000_000, down_payment="20%", lump_sums=["1% monthly", "40% on handover"])
    assert amounts(paid) == [200_000, *[10_000] * 40, 400_000]


def test_its_dates_are_in_arabic_too(nora):
    view = nora.view("calculate_payments", price=2_000_000, down_payment="20%", lump_sums=["60/40"])
    assert [row[1] for row in view.stored("ar")["table"]["rows"][:3]] == [
        "4 يناير 2027",
        "أثناء الإنشاء",
        "عند الاستلام",
    ]


def test_a_stated_instalment_is_kept_and_what_it_leaves_is_named(nora):
    nora.load("ref,price,down payment,years,quarterly instalment\nA,EGP 4000000,800000,2,200000")
    paid = nora("calculate_payments", property="A")
    assert (amounts(paid), paid["schedule"][-1]["kind"]) == ([800_000, *[200_000] * 8, 1_600_000], "unscheduled")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"down_payment": "50%", "years": 3, "lump_sums": ["60% on delivery"]}, "come to EGP 2,200,000, which is more"),
        ({"down_payment": "20%", "lump_sums": ["40% on delivery"]}, "come to EGP 1,200,000 of EGP 2,000,000"),
        ({"lump_sums": ["60/50"]}, "110%, not 100%"),
        ({"down_payment": "10%", "years": 3, "lump_sums": ["$5000 on delivery"]}, "Nothing is converted"),
        ({"down_payment": "10%", "years": 3, "lump_sums": ["5% sometime"]}, "like 5% after 3 months"),
        ({"down_payment": "10%", "years": 3, "lump_sums": ["5% on 2027-02-30"]}, "no such day"),
        ({"discount": "3m"}, "leaves nothing"),
        ({"price": None, "down_payment": "10%", "years": 3}, "a listing, or a price"),
    ],
)
def test_terms_that_cannot_be_are_refused_with_the_cause(nora, terms, cause):
    assert cause in nora("calculate_payments", **{"price": "EGP 2000000"} | terms)["error"]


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
