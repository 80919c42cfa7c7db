"""What an owner asks about the money. The clock starts on 4 January 2027."""

import pytest

from tests.firm import HALA, MONA
from tests.tools.test_ledger import EXAMPLE, PLAIN, STOCK
from tools.deals import agreeing, posting
from tools.deals.agreeing import GivenTerms
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.listings import rules as listings
from tools.reports import summaries

DECEMBER = {"day": "2026-12-01", "until": "2026-12-31"}
LETTING = {"property": "D3", "customer": "Ahmed Hassan", "price": 20_000, "commission": "1 month"}
IN_DOLLARS = {"vat": 14, "property": "D4", "customer": "Ahmed Hussein", "price": 100_000}


@pytest.fixture(autouse=True)
def _stock(hala):
    hala.load(STOCK)
    hala("update_settings", commission="2.5%", vat=14, agent_share=40, holder_share=10)


def picked(row, *names):
    return tuple(row.get(name, 0) for name in names)


def column(report, label, figure):
    return {row[label]: row.get(figure, 0) for row in report["results"]}


def test_what_came_in_counts_in_its_own_month_whenever_the_deal_closed(hala, mona):
    mona("close_deal", **PLAIN, day="2026-12-10")
    hala("record_payment", deal="D2", amount=22_800)
    figures = ("deals", "commission", "collected", "due")
    for desk in (hala, mona):
        assert picked(desk("get_report")["totals"][0], *figures) == (0, 0, 20_000, 0)
        assert picked(desk("get_report", **DECEMBER)["totals"][0], *figures) == (1, 50_000, 0, 50_000)


def test_a_past_month_stays_as_it_was_through_a_correction_a_payout_and_a_cancellation(hala, mona):
    mona("close_deal", **PLAIN, day="2026-12-10")
    hala("record_payment", deal="D2", amount=22_800, day="2026-12-20")

    def december():
        kinds = ("deals", "payouts", "vat", "agents")
        return [desk("get_report", about=about, **DECEMBER) for about in kinds for desk in (hala, mona)]

    before = december()
    assert "error" not in hala("update_deal", deal="D2", price=3_000_000)
    assert "error" not in hala("record_payment", kind="paid_out", agent="Mona")
    assert "error" not in hala("update_deal", deal="D2", status="fell_through")
    assert december() == before
    january = hala("get_report")["totals"][0]
    assert picked(january, "deals", "value", "commission", "fell_through") == (-1, -2_000_000, -50_000, 1)
    assert picked(mona("get_report", about="payouts")["totals"][0], "to_pay", "owed_back") == (0, 8000)
    assert hala("get_report", about="owed")["totals"][0]["to_refund"] == 22_800


def test_who_owes_what_by_payer_and_age(hala, mona, karim, database):
    mona("close_deal", **EXAMPLE)
    mona("close_deal", **PLAIN, day="2026-11-20")
    mona("close_deal", **LETTING, payer="landlord")
    mona("close_deal", **IN_DOLLARS)
    database.clock.set("2027-03-03T10:00")

    report = hala("get_report", about="owed")

    owed = {"Palm Hills": 319_200, "Omar Fathy": 57_000, "the landlord · D3": 22_800, "Ahmed Hussein": 2850}
    assert column(report, "payer", "owed") == owed
    pounds, dollars = report["totals"]
    assert picked(pounds, "owed", "outstanding", "overdue") == (399_000, 350_000, 191_520)
    ages = ("not_yet_due", "up_to_30_days", "up_to_60_days", "up_to_90_days", "over_90_days")
    assert picked(pounds, *ages) == (127_680, 191_520, 22_800, 0, 57_000)
    assert picked(dollars, "currency", "owed") == ("USD", 2850)
    assert mona("get_report", about="owed")["results"] == report["results"]
    assert karim("get_report", about="owed")["totals"] == []  # He only holds D2.


def test_what_to_pay_each_agent_and_their_own_statements(hala, mona, karim):
    mona("close_deal", **EXAMPLE)
    mona("close_deal", **PLAIN, day="2026-12-10")
    hala("record_payment", deal="D2", amount=57_000, day="2026-12-20")
    hala("record_payment", deal="D1", amount=191_520)
    hala("record_payment", kind="paid_out", agent="Mona", amount=15_000)

    assert column(hala("get_report", about="payouts"), "agent", "to_pay") == {
        "Mona Adel": 55_400,
        "Nile Homes": 42_000,
        "Karim Tarek": 5000,
    }
    statement = mona("get_report", about="payouts")
    figures = ("earned", "brought_forward", "released", "paid", "to_pay", "not_yet_released")
    assert picked(statement["totals"][0], *figures) == (84_000, 20_000, 50_400, 15_000, 55_400, 33_600)
    assert sum(column(statement, "property", "to_pay").values()) == 55_400
    assert column(karim("get_report", about="payouts"), "property", "to_pay") == {"D2": 5000}
    assert "Only a manager" in karim("get_report", about="payouts", agent="Mona")["error"]
    assert [each.tool for each in mona.view("get_report", about="payouts").actions] == ["export_sheet"]

    for button in hala.view("get_report", about="payouts").actions[:3]:
        assert "error" not in hala(button.tool, **button.arguments)
    assert hala("get_report", about="payouts")["totals"][0]["to_pay"] == 0


def test_vat_by_month_as_billed_and_as_it_came_in(hala, mona):
    mona("close_deal", **PLAIN, day="2026-11-10")
    hala("record_payment", deal="D2", amount=20_300, day="2026-12-20")
    hala("record_payment", deal="D2", amount=2500, kind="withheld", day="2026-12-20")
    hala("record_payment", deal="D2", amount=34_200)

    report = hala("get_report", about="vat", day="2026-10-01", until="2026-12-31")

    figures = ("month", "vat", "collected_vat", "withheld")
    assert [picked(row, *figures) for row in report["results"]] == [
        ("2026-11-01", 7000, 0, 0),
        ("2026-12-01", 0, 2800, 2500),
    ]
    this_quarter = hala("get_report", about="vat")
    assert (this_quarter["until"], this_quarter["totals"][0]["collected_vat"]) == ("2027-03-31", 4200)
    assert "Only a manager" in mona("get_report", about="vat")["error"]


def test_a_renewals_fee_is_income_and_no_deal(hala, mona, database):
    mona("close_deal", **PLAIN)
    mona("close_deal", **LETTING)
    with database.transaction(mona.org_id) as db:
        ctx = Caller(MONA.id, Policy()).context(db)
        home = listings.find(db, "D3")
        usual = agreeing.usual(ctx, home, 22_000_000, ctx.user, ctx.today)
        fee = agreeing.amended(ctx, usual, GivenTerms(commission="1000"), ctx.today, is_a_sale=False)
        posting.book(ctx, fee, kind="renewal", listing_id=home.id, closed_at=db.now, leaves_it_listed=True)

    [totals] = hala("get_report")["totals"]

    assert picked(totals, "deals", "sales", "value", "commission") == (2, 1, 2_000_000, 71_000)
    assert picked(totals, "sales_commission", "rents_commission", "renewal_fees") == (50_000, 20_000, 1000)
    assert totals["rents"] == [{"period": "month", "deals": 1, "value": 20_000}]


def test_a_shared_sale_is_one_deal_of_the_firms_and_half_of_each_colleagues_figures(hala, mona):
    mona("close_deal", **PLAIN, with_agent="Karim")
    report = hala("get_report")
    assert (report["total"], report["totals"][0]["value"]) == (1, 2_000_000)
    assert column(report, "agent", "value") == {"Mona Adel": 1_000_000, "Karim Tarek": 1_000_000}


def test_this_month_against_as_much_of_the_last_and_against_all_of_it(hala, mona):
    mona("close_deal", **PLAIN, day="2026-12-02")
    mona("close_deal", **EXAMPLE, day="2026-12-20")
    mona("close_deal", **LETTING)

    report = hala("get_report", against="2026-12-01")

    others = [report[name] for name in ("against_so_far", "against")]
    assert [(each["until"], each["totals"][0]["commission"]) for each in others] == [
        ("2026-12-04", 50_000),
        ("2026-12-31", 330_000),
    ]
    rows = hala.view("get_report", against="2026-12-01").table.rows
    assert ["Commission", "EGP 20,000", "EGP 50,000", "-60%", "EGP 330,000"] in rows
    assert (
        hala("get_report", day="2026-11-01", until="2026-11-30", against="2026-10-01")["against"]["until"]
        == "2026-10-31"
    )
    assert "two periods" in hala("get_report", about="vat", against="2026-12-01")["error"]


def test_targets_in_commission_and_in_sales_are_pro_rata_for_part_of_a_month(hala):
    hala("set_target", amount=310_000, day="2026-12-01")
    hala("set_target", amount=62_000_000, measure="sales")
    figures = ("target", "sales_target", "target_by_today")
    assert picked(hala("get_report")["totals"][0], *figures) == (310_000, 62_000_000, 40_000)
    part = hala("get_report", day="2026-12-25", until="2027-01-03")
    assert picked(part["totals"][0], *figures) == (100_000, 6_000_000, 0)
    assert "pro rata" in part["counts"]
    so_far = hala.view("get_report", day="2027-01-01", until="today").facts["Target"]
    assert so_far == hala.view("get_report").facts["Target"]
    assert so_far == "EGP 310,000 · 0% reached · 310,000 to go · 40,000 expected by today"


@pytest.mark.parametrize("about", ["deals", "owed", "payouts", "pipeline", "sources", "agents"])
def test_a_report_says_whom_it_counts(hala, mona, about):
    assert hala.view("get_report", about=about).text.startswith("The whole firm")
    assert mona.view("get_report", about=about).text.startswith("Mona Adel")


def test_the_home_tab_and_the_weekly_report_say_what_is_owed_each_way(hala, mona, database):
    mona("close_deal", **PLAIN, day="2027-01-02")
    hala("record_payment", deal="D2", amount=22_800, day="2027-01-03")
    with database.transaction(hala.org_id) as db:
        weekly = summaries.weekly(Caller(HALA.id, Policy()).context(db)).facts
        home = summaries.month_so_far(Caller(MONA.id, Policy()).context(db)).facts
    assert picked(weekly, "Came in this week", "To pay agents") == ("EGP 20,000", "EGP 10,000")
    assert picked(home, "Owed to us", "To be paid to me") == ("EGP 34,200 · 30,000 before VAT", "EGP 8,000")


@pytest.mark.parametrize("about", ["deals", "owed", "payouts", "vat", "pipeline", "sources", "agents"])
def test_a_reports_method_is_a_note_and_does_not_head_it(hala, about):
    report = hala.result("get_report", about=about)
    assert report.counts in report.view().notes
    assert report.counts not in report.view().text
