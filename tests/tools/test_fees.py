import pytest

from bot.cli import sample

LETTINGS = "ref,purpose,price,period,city\nY,rent,AED 100000,yearly,Dubai\nM,rent,EGP 20000,monthly,Cairo"


def lines(result):
    assert sum(each["amount"] for each in result["costs"]) == result["cash_needed"]
    return {each["name"]: each["amount"] for each in result["costs"]}


@pytest.fixture
def firm(hala):
    hala("update_settings", commission="2.5%", vat=14)
    for fee in sample.FEES:
        hala("set_fee", **fee)
    return hala


def test_a_resales_buyer_pays_the_seller_us_and_the_fees(firm):
    assert lines(firm("calculate_costs", property="R202", price="7.2m")) == {
        "Cash to the seller": 2_500_000,
        "Commission": 180_000,
        "VAT on commission": 25_200,
        "Contract fee": 5000,
        "Transfer fee": 72_000,
    }


def test_a_developers_buyer_pays_no_commission_and_no_fee_of_a_resale(firm):
    firm.load(sample.SEVERAL_PLANS, "bay.csv")
    on_a_plan = firm("calculate_costs", property="LB101 plan 2")
    assert lines(on_a_plan) == {"Down payment": 450_000, "Maintenance": 720_000, "Contract fee": 5000}
    assert "The developer pays our commission" in on_a_plan["notes"][0]
    assert lines(firm("calculate_costs", property="LB101", down_payment="100%"))["Cash price"] == 5_600_000


def test_a_home_with_no_plan_is_paid_for_at_once(firm):
    assert lines(firm("calculate_costs", property="R204", commission="100k"))["Cash price"] == 6_300_000


def test_a_tenants_cost_of_moving_in(nora):
    nora.load(LETTINGS)
    nora("update_settings", vat=5)
    assert "lacks it: the deposit and the commission" in nora("calculate_costs", property="M")["notes"][0]
    for name, charge in (("Security deposit", "5%"), ("Agency fee", "5%"), ("Ejari", "AED 220")):
        nora("set_fee", name=name, charge=charge, purpose="rent")
    assert list(lines(nora("calculate_costs", property="Y", cheques=6)).values()) == [16_667, 5000, 5000, 250, 220]
    monthly = nora("calculate_costs", property="M", deposit="2 months", commission="half a month")
    assert list(lines(monthly).values()) == [20_000, 40_000, 10_000, 500]
    assert monthly["notes"] == ["Ejari is in AED, and so is left out."]


def test_a_manager_keeps_the_list(firm, mona):
    firm("set_fee", name="transfer", charge="2%")
    firm("remove_fee", name="contract fee", purpose="rent")
    listed = mona("list_fees")
    assert (listed["total"], listed["results"][1]) == (4, {"name": "Transfer fee", "purpose": "resale", "percent": 2})
    assert "error" in mona("set_fee", name="Tip", charge="500", purpose="sale")


def test_bad_input_is_refused_with_its_cause(firm):
    for tool, arguments, cause in (
        ("set_fee", {"name": "Stamp", "charge": "500"}, "a sale, a resale or a letting?"),
        ("set_fee", {"name": "Stamp", "charge": "4", "purpose": "sale"}, "percentage or an amount"),
        ("set_fee", {"name": "Stamp", "charge": "120%", "purpose": "sale"}, "over 100%"),
        ("set_fee", {"name": "Stamp", "charge": "1 month", "purpose": "sale"}, "only for a letting"),
        ("set_fee", {"name": "Stamp", "charge": "$50", "purpose": "sale"}, "nothing is converted"),
        ("remove_fee", {"name": "Stamp"}, "None is called Stamp"),
        ("calculate_costs", {"property": "R202", "commission": "$900"}, "Nothing is converted"),
        ("calculate_costs", {"property": "R202", "price": "4m"}, "still owed to the developer"),
        ("calculate_costs", {"property": "R204", "down_payment": "7m"}, "leaves nothing"),
    ):
        assert cause in firm(tool, **arguments)["error"]


@pytest.mark.parametrize(("ref", "rent", "commission"), [("Y", 100_000, 5000), ("M", 20_000, 12_000)])
def test_a_letting_closes_at_the_commission_that_its_tenant_was_quoted(nora, ref, rent, commission):
    nora.load(LETTINGS)
    nora("set_fee", name="Agency fee", charge="5%", purpose="rent")
    nora("create_customer", name="Salma Fawzy", phone="+201001112223")
    assert lines(nora("calculate_costs", property=ref))["Commission"] == commission
    assert nora("close_deal", property=ref, customer="Salma", price=rent)["commission"] == commission


def test_months_of_rent_change_the_lettings_fee_and_not_a_sales_of_the_same_name(hala):
    hala("set_fee", name="Admin fee", charge="2%", purpose="sale")
    hala("set_fee", name="Admin fee", charge="5%", purpose="rent")
    assert hala("set_fee", name="Admin fee", charge="1 month")["results"] == [
        {"name": "Admin fee", "purpose": "sale", "percent": 2},
        {"name": "Admin fee", "purpose": "rent", "months_of_rent": 1},
    ]
