"""What does not go the usual way: a fee that is kept, another country's VAT, a part payment, a bounced cheque."""

import pytest

from store.brokerage.listings import Listing
from tests.firm import HALA
from tests.tools.test_exports import sheet
from tests.tools.test_ledger import EXAMPLE, PLAIN, STOCK, shares
from tools.imports import exports
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.results import WARNING
from tools.language import numbers

PROJECT = """Ref,Type,City,Developer,Sale type,Price,Currency,Garden,Plan 1,Agent
PH2,Apartment,Cairo,Ora,Primary,"Starting from 5,000,000",EGP,,"price 10,000,000, 5% down, 8 years monthly",
V8,Villa,Giza,Sodic,Primary,"20,000,000",EGP,120,"price 25,000,000, 10% down, 8 years quarterly",
R3,Apartment,Cairo,,Resale,"3,000,000",EGP,,,Ghada Nour
E1,Apartment,Dubai,Emaar,Primary,"2,000,000",AED,,,
E2,Apartment,Dubai,,Resale,"1,000,000",AED,,,
"""
ABROAD = {"property": "E1", "customer": "Sara", "price": 2_000_000, "commission": "5%"}
BOTH_PAY = PLAIN | {"commission": "2%", "seller_commission": "1%"}


def stock_the_firm(hala):
    hala.load(STOCK)
    hala.load(PROJECT, "project.csv")
    hala("update_settings", currency="EGP", commission="2.5%", vat=14, agent_share=40, holder_share=10)


@pytest.fixture(autouse=True)
def _stock(hala):
    stock_the_firm(hala)


@pytest.mark.parametrize("name", ["Karim", "Ghada", "غادة", "Ghada Nour"])
def test_a_colleague_is_no_outside_agency(mona, name):
    assert "is a colleague" in mona("close_deal", **PLAIN, partner=name, partner_share="50%")["error"]


def test_every_share_shrinks_with_the_commission_that_is_kept(hala, mona):
    hala("set_terms", agent="Mona", per_million=5000)
    mona("close_deal", **EXAMPLE | {"commission": "4%", "partner_share": "80000", "minimum_fee": 200_000})
    kept = {"deal": "D1", "status": "fell_through", "commission": 100_000}
    assert "Mona Adel EGP 12,500" in hala.card("update_deal", **kept)["Shares"]
    assert shares(hala("update_deal", **kept)) == {"Nile Homes": 25_000, "Mona Adel": 12_500, "The firm": 62_500}
    less = hala("update_deal", deal="D1", commission=8000)
    assert shares(less) == {"Nile Homes": 2000, "Mona Adel": 1000, "The firm": 5000}
    assert "No more can be kept" in hala("update_deal", deal="D1", commission="50%")["error"]


def test_what_is_kept_is_one_sum_where_two_pay(hala, mona):
    mona("close_deal", **BOTH_PAY)
    after = hala("update_deal", deal="D2", status="fell_through", commission=9000)
    assert (after["commission"], [each["amount"] for each in after["parts"]]) == (9000, [6000, 3000])


def test_the_firms_vat_is_not_taken_to_another_currency(hala, mona):
    assert mona("close_deal", **ABROAD)["asks_for"] == mona("calculate_costs", property="E2")["asks_for"] == "vat"
    assert mona("calculate_costs", property="E2", vat=0)["cash_needed"] == 1_025_000
    assert mona("close_deal", **ABROAD, vat="5%")["vat"] == 5000
    assert mona("calculate_costs", property="E2")["commission_with_vat"] == 26_250
    card = mona.card("close_deal", **ABROAD | {"customer": "Omar"})
    assert (card["VAT, on top"], card["VAT rate"]) == ("AED 5,000", "5%")
    assert hala("update_deal", deal="E1", vat=0)["outstanding"] == 100_000
    assert mona("close_deal", **ABROAD | {"customer": "Omar"})["vat"] == 0
    assert mona("close_deal", **PLAIN)["vat"] == 7000


def test_a_firm_with_no_vat_is_not_asked_for_it(hala, mona):
    hala("update_settings", vat=0)
    assert mona("close_deal", **ABROAD)["vat"] == 0


def test_a_payer_who_has_paid_too_much_is_named(hala, mona):
    mona("close_deal", **BOTH_PAY)
    hala("record_payment", deal="D2", amount=45_600, payer="buyer")
    corrected = {"deal": "D2", "price": 1_800_000}
    assert hala.card("update_deal", **corrected)[WARNING] == "We will owe the buyer a refund of EGP 4,560."
    hala("update_deal", **corrected)
    assert hala.view("get_report", about="owed").facts["Whom to refund"] == "Omar Fathy · EGP 4,560 · deal 1"


def test_a_plans_price_is_an_asking_price(mona):
    sale = {"customer": "Sara", "commission": "3%"}
    assert WARNING not in mona.card("close_deal", property="PH2", price=10_000_000, **sale)
    assert "far from" in mona.card("close_deal", property="PH2", price=100_000_000, **sale)[WARNING]
    assert mona("close_deal", property="PH2 plan 1", **sale)["price"] == 10_000_000


@pytest.mark.parametrize(
    "change", [{"tool": "update_property", "property": "V8"}, {"tool": "update_properties", "developer": "Sodic"}]
)
def test_a_new_price_leaves_no_old_one_in_the_schedule(hala, change):
    hala(change["tool"], price="+5%", **{name: value for name, value in change.items() if name != "tool"})
    schedule = hala("calculate_payments", property="V8")
    assert schedule["price"] == 26_250_000
    assert "25,000,000" not in str(schedule["assumptions"])


@pytest.mark.parametrize("words", ["Starting from", "from", "Prices start at", "يبدأ من", "تبدأ من", "ابتداءً من"])
def test_a_starting_price_is_read(words):
    assert numbers.money(f"{words} 5,600,000").amount == 5_600_000


def test_shares_in_two_currencies_get_a_button_each(hala, mona):
    for terms in (PLAIN, ABROAD | {"vat": 5}):
        hala("update_deal", deal=mona("close_deal", **terms)["id"], status="collected")
    buttons = hala.view("record_payment", kind="paid_out", agent="Mona").actions
    assert [each.label for each in buttons] == ["EGP 20,000", "AED 40,000"]
    assert [hala(each.tool, **each.arguments)["amount"] for each in buttons] == [20_000, 40_000]


def test_a_payment_may_be_a_percentage(hala, mona):
    mona("close_deal", **EXAMPLE)
    assert hala("record_payment", deal="D1", amount="50%")["collected"] == 140_000
    assert "already recorded" in hala("record_payment", deal="D1", amount="50%")["error"]
    assert hala.card("record_payment", deal="D1", amount="3%", kind="withheld")["Tax withheld"] == "EGP 8,400"
    assert hala("record_payment", kind="paid_out", agent="Mona", amount="50%")["amount"] == 21_000


def test_a_receipt_with_its_tax_and_the_cheque_that_bounces(hala, mona):
    mona("close_deal", **EXAMPLE)
    assert "No receipt" in hala("reverse_payment", deal="D1")["error"]
    after = hala("record_payment", deal="D1", amount=183_120, withheld=8400)
    assert after["collected"] == 168_000
    assert [(each["kind"], each["amount"]) for each in after["payments"]] == [("received", 183_120), ("withheld", 8400)]
    assert hala("reverse_payment", deal="D1")["collected"] == 0
    for amount in (1140, 2280):
        hala("record_payment", deal="D1", amount=amount)
    _first, second = hala.view("reverse_payment", deal="D1").actions
    assert hala(second.tool, **second.arguments)["collected"] == 1000


def test_a_card_has_each_agent_once_and_says_what_is_the_holders(hala, mona):
    card = hala.card("close_deal", **PLAIN, agent="Karim")
    assert card["Shares"] == "• Karim Tarek EGP 25,000 · 5,000 of it as the listing's holder\n• The firm EGP 25,000"
    hala("close_deal", **PLAIN, agent="Karim")
    assert hala.card("record_payment", deal="D2")["It releases"] == "• Karim Tarek EGP 25,000\n• The firm EGP 25,000"


def test_a_workbooks_shares_add_up(hala, mona):
    hala("set_team", leader="Hala", members=["Mona"])
    hala("set_terms", agent="Hala", override=5)
    mona("close_deal", **EXAMPLE | {"property": "D2"})
    expected = {"Partner": 70_000, "Agent": 84_000, "Holder": 21_000, "Leader": 10_500, "Firm": 94_500}
    [row] = sheet(hala, "deals")
    assert {role: row[f"{role}'s share"] for role in expected} == expected
    [hers] = sheet(mona, "deals")
    assert (hers["The firm and others"], "Holder's share" in hers) == (126_000, False)
    with hala.database.transaction(hala.org_id) as db:
        [row] = exports.SHEETS["deals"][1](Caller(HALA.id, Policy()).context(db))
    assert {role: row[f"{role}'s share"] for role in expected} == expected


def test_a_statements_rows_explain_what_is_waiting(mona):
    mona("close_deal", **EXAMPLE)
    mona("close_deal", **PLAIN, day="2026-11-10")
    statement = mona("get_report", about="payouts")
    assert {row["property"]: row["not_yet_released"] for row in statement["results"]} == {"D1": 84_000, "D2": 20_000}
    assert statement["totals"][0]["not_yet_released"] == 104_000


def test_a_report_says_what_is_left_of_the_target(hala, mona):
    hala("set_target", amount=100_000)
    mona("close_deal", **PLAIN)
    report = hala("get_report")
    assert (report["totals"][0]["left_to_target"], report["totals"][0]["target_by_today"]) == (50_000, 12_903)
    assert "collected or not" in report["counts"]


def test_a_type_can_be_marked_as_sold_and_a_villa_with_its_garden_is_no_type(hala):
    sale = {"customer": "Sara", "commission": "3%"}
    assert hala.card("close_deal", property="V8", price=20_000_000, **sale)["Status"] == "available → sold"
    assert "PH2 stays on offer" in hala.card("close_deal", property="PH2", price=5_000_000, **sale)["Status"]
    [item] = hala.view("close_deal", approved=True, property="PH2", price=5_000_000, **sale).items
    assert item.actions[-1].label == "Mark PH2 as sold"
    hala(item.actions[-1].tool, **item.actions[-1].arguments)
    assert next(each.status for each in hala.rows(Listing) if each.ref == "PH2") == "sold"
