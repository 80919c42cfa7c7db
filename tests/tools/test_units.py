"""Each number in a tool's result is understood as what it is, since a reference writes it out so."""

import json
import re
from datetime import date

import pytest

from bot.figures.records import Records
from store.engine.database import to_json
from tests.firm import HALA, Desk
from tests.tools.test_every_tool import every_tool, firm  # noqa: F401

# By what they measure, with the period of an amount. A result with a new name must add it here.
NAMES = {
    "amount": """amount price median_price max_price down_payment cash_needed still_to_pay maintenance counter held
        commission sales_commission rents_commission commission_with_vat vat collected_vat collected outstanding
        outstanding_with_vat due owed overdue not_yet_due up_to_30_days up_to_90_days earned released paid left to_pay
        brought_forward premium remaining value per_million before after discount price_before_discount
        deposit rent_for_the_term spent cost_per_lead cost_per_viewing cost_per_deal""",
    "amount a month": "monthly instalment last_instalment price median_price value rent",
    "amount a year": "rent index most_rent",
    "amount a quarter": "instalment last_instalment",
    "amount a m2": "price_per_m2 median_price_per_m2",
    "amount a sqft": "price_per_sqft median_price_per_sqft",
    "percent": "percent share agent_share override vat conversion most_rise yearly_rise percent_below",
    "count": """total count deals sales customers new_customers listings viewings offers notes reminders others passages
        photos added rows new changed unchanged repeated unusable not_in_file removed restored kept_in_all won lost
        viewing_or_further viewings_count upcoming_viewings_count offers_count enquiries_count liked_count
        not_interested_count leads viewed_count contacted tried passed_on waiting calls answered""",
    "number": "id next_page plan payment deal tenancy cheque fee_deal",
    "duration": "years viewing_minutes minutes median_minutes slow_minutes",
    "size": "size garden_size",
    "distance": "km",
    "bedrooms": "bedrooms min_bedrooms",
    "bathrooms": "bathrooms",
    "floor": "floor",
}


def measures(result):
    """Each number's name, and what it is taken for."""
    records, found = Records(date(2027, 1, 4)), set()
    records.add(json.loads(to_json(result)))
    currency = result.get("currency", "EGP")
    for row in records.rows:
        for name, number in ((name, row.number(name, value)) for name, value in row.data.items()):
            if number:
                assert number.unit != "amount" or number.currencies == {currency} or row.key == "needs", name
                is_a_tools_name = row.key == "per_agent" and re.fullmatch("[a-z]+_[a-z]+", name)
                found.add(
                    ("count" if is_a_tools_name else name, " a ".join(filter(None, [number.unit, number.period])))
                )
    return found


def misread(result):
    return {(name, measure) for name, measure in measures(result) if name not in NAMES[measure].split()}


@pytest.mark.exhaustive
@pytest.mark.only_on("sqlite")
@every_tool
def test_each_number_of_a_result_measures_what_its_name_says(firm, tool):  # noqa: F811
    assert misread(firm.manager(tool.name, **firm.arguments(tool))) == set()


@pytest.mark.only_on("sqlite")
def test_so_do_those_of_a_firm_with_vat_lettings_and_payouts(database):
    desk = Desk(database, HALA)
    assert measures(desk("update_settings", vat=14, agent_share=40, currency="EGP")) == {
        ("vat", "percent"),
        ("agent_share", "percent"),
    }
    results = [
        desk("set_terms", agent="Karim", per_million=5000, override="5%"),
        desk("close_deal", property="S1260", customer="Sara", price=2_900_000, commission="2%", day="2026-11-02"),
        letting := desk(
            "close_deal", property="S1176", customer="Omar", price=5200, commission="1 month", agent="Mona"
        ),
        desk("record_payment", deal=letting["id"], amount=3000),
        desk("record_payment", kind="paid_out", agent="Mona", amount=500),
        desk("list_payments"),
        desk("update_customer", customer="Sara", campaign="Coast"),
        desk("update_customer", customer="Ahmed Hassan", stage="lost"),
        desk("record_spend", campaign="Coast", amount=900),
        *(desk("get_report", about=about) for about in ("campaigns", "lost")),
        desk("calculate_costs", property="SH104", commission="2.5%"),
        desk("calculate_payments", property="SH109", down_payment="10%", years=2, every="quarter", discount="5%"),
        *(desk("get_report", about=about) for about in ("deals", "owed", "payouts", "vat", "sources", "agents")),
    ]
    assert [each["error"] for each in results if "error" in each] == []
    assert set().union(*map(misread, results)) == set()
    assert {("vat", "amount"), ("value", "amount a month")} <= set().union(*map(measures, results))
