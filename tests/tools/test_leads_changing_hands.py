"""Where cover, sharing out, claims and the clock meet. The four customers are Mona's, and it is Monday, 09:00."""

import pytest

from store.brokerage.absences import Loan
from tests.firm import HALA, KARIM, MONA, Desk
from tests.lead_sources.setting_up import arrive as post
from tests.tools.routing_desk import DINA, agent_of, arrive, leave_the_firm, told, wait


@pytest.fixture(autouse=True)
def dina(database, mona, karim):
    return Desk(database, DINA)


def by_agent(desk, figure):
    rows = desk("get_report", about="response")["results"]
    return {each["agent"].split()[0]: each[figure] for each in rows if each.get(figure)}


def test_a_lead_that_is_given_back_untouched_no_longer_waits_for_the_cover(hala, mona):
    hala("set_routing", to="Dina", minutes=15)
    hala("update_customer", customer=str(arrive(hala)), agent="Mona")
    mona("set_away", until="thursday", cover="Karim")
    assert (HALA.id, "A lead is waiting") in wait(hala, minutes=15)
    assert by_agent(hala, "waiting") == {"Karim": 1}
    mona("end_away")
    assert by_agent(hala, "waiting") == {"Mona": 1}


def test_leads_that_are_shared_out_from_the_channel_are_named_and_get_no_clock(hala):
    hala("update_settings", lead_channel="C0LEADS99")
    for name in ("Ali", "Badr", "Fadi", "Hany"):
        arrive(hala, name)
    sharing = {"source": "Facebook", "to": "Mona, Karim"}
    assert hala.card("assign_customers", **sharing)["Who"] == "Ali, Badr, Fadi, Hany"
    hala("assign_customers", **sharing)
    assert "A lead is waiting" not in [title for _to, title in wait(hala, hours=3)]
    assert by_agent(hala, "waiting") == {"Mona": 2, "Karim": 2}


@pytest.mark.parametrize(("minutes", "figure"), [(14, "ended_otherwise"), (15, "passed_on")])
def test_sharing_out_counts_against_an_agent_only_once_their_time_is_up(hala, database, minutes, figure):
    hala("set_routing", to="Mona", minutes=15)
    arrive(hala)
    database.clock.move(minutes=minutes)
    hala("assign_customers", source="Facebook", to="Karim")
    assert by_agent(hala, figure) == {"Mona": 1}


@pytest.mark.parametrize(
    ("tool", "arguments", "taken"),
    [
        ("update_customer", {"customer": "Sara", "agent": "Dina"}, 1),
        ("assign_customers", {"agent": "Karim", "to": "Dina"}, 4),
        ("assign_customers", {"agent": "Karim", "to": "claim"}, 4),
    ],
)
def test_giving_away_what_is_on_loan_is_warned_of_and_its_lender_is_told(hala, mona, tool, arguments, taken):
    hala("update_settings", lead_channel="C0LEADS99")
    mona("set_away", until="thursday", cover="Karim")
    caution, names = hala.card(tool, **arguments)["Warning"].split(": ")
    assert (caution, "Sara Nabil" in names) == ("Only on loan from Mona Adel, and will not go back", True)
    hala(tool, **arguments)
    [view] = (view for to, view in told(hala) if to == MONA.id)
    assert (view["facts"]["Customers"], "Sara Nabil" in view["facts"]["Who"]) == (str(taken), True)
    assert len(hala.rows(Loan)) == 4 - taken


def test_one_who_is_routed_as_their_cover_has_left_still_goes_back(hala, mona, karim):
    hala("set_routing", to="Dina")
    mona("set_away", until="thursday", cover="Karim")
    leave_the_firm(karim)
    post(hala, {"phone": "+201223456789"})
    assert hala("get_customer", customer="Sara")["agent"] == DINA.name
    mona("end_away")
    assert hala("get_customer", customer="Sara")["agent"] == MONA.name


def test_an_admin_claims_no_lead(hala, dina):
    hala("update_settings", lead_channel="C0LEADS99")
    hala("set_role", member="Dina", role="admin")
    assert "is an admin" in dina("claim_lead", customer=arrive(hala))["error"]


def test_giving_to_one_who_is_away_is_warned_of(hala, mona):
    mona("set_away", until="thursday", cover="Karim")
    card = hala.card("update_customer", customer="Sara", agent="Mona")
    assert card["Warning"] == "Mona Adel is away until Thursday 7 January 2027."


@pytest.mark.parametrize("day", ["today", "wednesday"])
@pytest.mark.parametrize(("taker", "cover"), [("Dina", DINA.name), ("Mona", None)])
def test_whoever_takes_over_from_a_cover_covers(hala, mona, karim, day, taker, cover):
    karim("create_customer", name="Laila Mansour")
    mona("set_away", day=day, until="thursday", cover="Karim")
    assert hala.card("hand_over", member="Karim", to=taker).get("Will also cover for") == (cover and MONA.name)
    hala("hand_over", member="Karim", to=taker)
    assert hala("list_routing")["away"][0].get("cover") == cover


def test_handing_over_an_absent_agents_work_says_what_is_on_loan(hala, mona):
    mona("set_away", until="thursday", cover="Karim")
    assert hala.card("hand_over", member="Mona", to="Dina")["On loan"].endswith("then goes to Dina Fawzy.")


def test_a_change_of_cover_gives_the_absent_agent_nothing_back(hala, mona):
    mona("set_away", until="thursday", cover="Karim")
    seen = len(told(hala))
    mona("set_away", until="thursday", cover="Dina")
    assert [to for to, _view in told(hala)[seen:]] == [KARIM.id, DINA.id]


def test_whoever_claims_a_lead_is_told_what_it_asked_and_by_when_to_call(hala, karim):
    hala("update_settings", lead_channel="C0LEADS99")
    lead = arrive(hala, ref="S1002", campaign="Winter", answers={"message": "Call after 5"})
    view = karim.view("claim_lead", approved=True, customer=lead)
    assert agent_of(hala, lead) == "Karim"
    assert (view.facts["Campaign"], view.facts["Their answers"]) == ("Winter", "message: Call after 5")
    assert view.facts["Property"].startswith("S1002")
    assert "Stanley" in view.facts["Matches"]
    assert "by 10:00 on Monday" in view.notes[-1]


def test_a_leader_who_names_nobody_is_asked_to(hala, mona):
    hala("update_settings", lead_channel="C0LEADS99")
    hala("set_team", leader="Mona", members=["Karim"])
    assert mona("assign_customers", agent="Mona", to="claim")["error"].endswith("Say who in it gets them.")


@pytest.mark.parametrize(("latin", "arabic"), [("Palm Hills", "بالم هيلز"), ("Emaar", "إعمار"), ("SODIC", "سوديك")])
def test_a_developer_is_one_in_both_scripts(mona, latin, arabic):
    mona("register_customer", customer="Sara", developer=arabic, days=30)
    mona("register_customer", customer="Sara", developer="اورا", days=30)
    assert [each["developer"] for each in mona("list_registrations", developer=latin)["results"]] == [arabic]
    assert "already registered" in mona("register_customer", customer="Sara", developer=latin, days=30)["error"]
    assert mona("renew_registration", customer="Sara", developer=latin)["until"] == "2027-03-05"


def test_days_are_written_as_people_say_them(hala, mona):
    called = mona.view("log_call", approved=True, customer="Sara", outcome="call_back", day="tomorrow", time="17:00")
    assert called.facts["Reminder to call again"] == "Tuesday 5 January 2027, 17:00"
    mona("set_away", until="today")
    assert hala.view("list_routing").facts["Away"] == "Mona Adel · 4 January 2027"
