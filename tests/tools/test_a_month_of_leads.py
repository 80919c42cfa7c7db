"""Figures, leads and cards stay right through erasures, merges, slips and returns. It is Monday 4 January, 09:00."""

from datetime import timedelta

import pytest

from store.brokerage.customers import Customer
from store.brokerage.traces import Trace
from tests.firm import HALA, MONA, Desk
from tests.lead_sources.setting_up import arrive as post
from tests.tools.routing_desk import DINA, agent_of, arrive, told, wait

SARA = "+201223456789"


@pytest.fixture
def rota(hala, mona, karim, database):
    Desk(database, DINA)
    hala("set_routing", to="Mona, Karim, Dina", minutes=15)


def last_told(desk, person):
    return [view for to, view in told(desk) if to == person.id][-1]


def with_phone(desk, phone):
    [found] = (each for each in desk.rows(Customer) if each.phone == phone)
    return found


def test_an_erasure_leaves_campaigns_and_response_as_they_were(hala, mona, database, rota):
    amr = str(arrive(hala, "Amr Zaki", campaign="Winter", answers={"Why": "A secret"}))
    arrive(hala, "Basma Ali", campaign="Winter")
    database.clock.move(minutes=7)
    mona("log_call", customer=amr, outcome="reached", note="A secret")
    mona("create_viewing", property="S1001", customer=amr, day="today", time="17:00")
    database.clock.move(hours=10)
    deal = mona("close_deal", property="S1001", customer=amr, price="2m", commission="2.5%")
    hala("record_spend", campaign="Winter", amount=3000)

    def reports():
        return [desk("get_report", about=about) for desk in (hala, mona) for about in ("campaigns", "response")]

    before = reports()
    assert hala("erase_customer", customer=amr) == {"erased": True}
    assert reports() == before
    winter = before[0]["results"][0]
    assert [winter[name] for name in ("leads", "viewed_count", "deals", "commission")] == [2, 1, 1, 50_000]
    assert (before[1]["people"], before[1]["overall"]["median_minutes"], before[1]["overall"]["calls"]) == (2, 7, 1)
    assert "secret" not in str([vars(each) for each in hala.rows(Trace)])
    hala("update_deal", deal=str(deal["id"]), status="fell_through")
    assert hala("get_report", about="campaigns")["results"][0]["deals"] == 0


def test_a_loan_follows_a_merge_and_is_named_meanwhile(hala, mona, karim):
    sara = with_phone(hala, SARA).id
    mona("set_away", until="thursday", cover="Karim")
    assert "is lent to Karim Tarek until Thursday" in mona("get_customer", customer="Sara")["error"]
    twin = karim("create_customer", name="Twin Example", phone="01140000099")["id"]
    both = {"customer": str(twin), "other": str(sara)}
    assert "Mona Adel" in karim.card("merge_customers", **both)["On loan"]
    karim("merge_customers", **both)
    mona("end_away")
    assert agent_of(hala, twin) == "Mona"


def test_one_email_with_another_name_and_phone_is_a_new_lead(hala, rota):
    post(hala, {"name": "Ali One", "phone": "01020000050", "email": "none@none.com"})
    post(hala, {"name": "Samia Other", "phone": "01020000051", "email": "none@none.com"})
    assert agent_of(hala, with_phone(hala, "+201020000051").id) == "Karim"
    assert "Possible double" in told(hala)[-1][1]["facts"]
    for phone in ("01020000052", "01020000053"):
        post(hala, {"name": "Samia", "phone": phone, "email": "none@none.com"})
        assert hala("get_customer", customer=phone)["name"] == "Samia Other"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_lost_client_who_returns_is_told_as_such_and_timed(hala, mona, karim, rota, by_hand):
    mona("update_customer", customer="Sara", stage="lost")
    karim("note_enquiry", phone=SARA) if by_hand else post(hala, {"phone": SARA})
    view = last_told(hala, MONA)
    assert view["text"] == "They were lost, and are reopened."
    assert [each["label"] for each in view["actions"]] == ["Reached", "No answer"]
    assert wait(hala, minutes=15) == [(HALA.id, "A lead is waiting")]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("create_offer", {"property": "S1001", "amount": "2m"}),
        ("create_viewing", {"property": "S1001", "day": "2027-02-01", "time": "17:00"}),
        ("log_call", {"outcome": "call_back", "day": "2027-02-01"}),
    ],
)
def test_one_with_something_ahead_is_not_stale_and_is_named_when_taken(hala, mona, karim, database, tool, arguments):
    assert "error" not in mona(tool, customer="Sara", **arguments)
    database.clock.move(days=21)
    assert "Sara Nabil" not in str(mona("list_customers", silent_days=14))
    assert "Sara Nabil" in hala.card("assign_customers", agent="Mona", to="Karim")["Warning"]
    hala("assign_customers", silent_days=14, to="Karim")
    assert agent_of(hala, with_phone(hala, SARA).id) == "Mona"


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"property": "S1004", "price": "4m"}, "S1004 is to let, not for sale. EGP 4,000,000 is the size of a sale."),
        ({"property": "S1004", "price": "17000", "purpose": "sale"}, "S1004 is to let, not for sale."),
        ({"property": "S1001", "price": "17000"}, "S1001 is for sale, not to let. EGP 17,000 is the size of a rent."),
        ({"property": "S1001", "price": "2m", "purpose": "rent"}, "S1001 is for sale, not to let."),
    ],
)
def test_a_deal_is_of_its_listings_kind(mona, asked, reason):
    assert mona("close_deal", customer="Sara", commission="2%", **asked)["error"].startswith(reason)


def test_response_adds_up_after_a_merge(hala, rota):
    kept, gone = arrive(hala, "Fadi One"), arrive(hala, "Fadi Two")
    hala("merge_customers", customer=str(kept), other=str(gone))
    merged = last_told(hala, MONA)
    assert (merged["title"], merged["facts"]["Customer"]) == ("Records merged", "Fadi Two")
    wait(hala, minutes=15)
    assert agent_of(hala, kept) == "Karim"
    assert "Not taken up by: Mona Adel." in [view.get("text") for _to, view in told(hala)]
    overall = hala("get_report", about="response")["overall"]
    assert [overall[name] for name in ("leads", "passed_on", "ended_otherwise", "waiting")] == [3, 1, 1, 1]


def test_leave_does_not_count_against_an_agent(hala, mona, rota):
    arrive(hala)
    mona("set_away", until="thursday")
    assert [view.get("text") for _to, view in told(hala) if view["title"] == "New lead"][-1] == "Mona Adel is away."
    assert hala("get_report", about="response")["overall"]["passed_on"] == 0


@pytest.mark.parametrize(("later", "counted"), [(timedelta(hours=1), 0), (timedelta(days=1), 1)])
def test_a_loss_that_is_taken_back_on_its_day_did_not_happen(hala, mona, database, later, counted):
    before = hala("get_report", about="lost")["total"]
    mona("update_customer", customer="Sara", stage="lost", lost_reason="wrong number")
    database.clock.move(seconds=later.total_seconds())
    mona("update_customer", customer="Sara", stage="contacted")
    assert hala("get_report", about="lost")["total"] == before + counted


def test_days_to_come_cost_nothing_and_a_mistyped_campaign_is_questioned(hala):
    arrive(hala, campaign="Winter")
    hala("record_spend", campaign="Winter", amount=31000, day="2027-01-01", until="2027-01-31")
    report = hala("get_report", about="campaigns", day="2027-01-02", until="2027-01-08")
    assert (report["until"], report["results"][0]["spent"]) == ("2027-01-04", 3000)
    assert hala.card("record_spend", campaign="Wintr", amount=5000)["Warning"].endswith("Did you mean Winter?")


def test_handing_over_everything_warns_of_the_rotation(hala, rota):
    assert "Mona Adel stays in the rotation" in hala.card("hand_over", member="Mona", to="Karim")["Warning"]


def test_sharing_out_moves_as_few_as_it_can_and_names_them(hala, rota):
    ids = [arrive(hala, f"Lead {name}", "Cityscape") for name in ("Ali", "Badr", "Fadi", "Hany", "Rami", "Sami")]
    assert hala("assign_customers", source="Cityscape", to="Mona, Karim")["total"] == 2
    assert [agent_of(hala, each) for each in ids] == ["Mona", "Karim", "Mona", "Mona", "Karim", "Karim"]
    assert last_told(hala, DINA)["facts"]["Who"] == "Lead Fadi, Lead Sami"


def test_leads_that_nobody_claims_make_one_message(hala):
    hala("update_settings", lead_channel="C0LEADS99")
    for _lead in range(3):
        arrive(hala)
    assert wait(hala, minutes=60) == [(HALA.id, "3 leads are waiting")]


def test_a_leads_message_gives_a_phone_and_needs_and_a_change_of_needs_is_told(hala, rota):
    post(hala, {"name": "Hany Lotfy", "message": "call me on 01020000044 please", "budget": "3 to 5 million"})
    assert with_phone(hala, "+201020000044").name == "Hany Lotfy"
    post(hala, {"phone": "01020000044", "budget": "7m"})
    assert all(each in last_told(hala, MONA)["facts"]["Needs"] for each in ("5,000,000", "7,000,000"))
    post(hala, {"رقم الواتساب": "01020000002", "رسالتك": "عايزة شقة إيجار في المعادي", "الميزانية": "20 ألف"})
    needs = {"type": "apartment", "purpose": "rent", "district": "Maadi", "max_price": 20_000}
    assert with_phone(hala, "+201020000002").needs == needs
