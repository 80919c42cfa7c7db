"""Who gets a lead, and what follows if they do nothing. It is Monday at 09:00 in Cairo."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from store.brokerage.assignments import Assignment
from store.brokerage.customers import Customer
from store.chat.outbox import OutboxEntry
from tests.firm import CAIRO, HALA, KARIM, MONA, Desk
from tests.tools.routing_desk import DINA, agent_of, arrive, leave_the_firm, told, wait
from tools.kit.working_hours import WorkingHours

PASSED = "A lead has been passed on"


@pytest.fixture
def dina(database):
    return Desk(database, DINA)


@pytest.fixture
def rota(hala, dina):
    assert hala("set_routing", to="Mona, Karim, Dina", minutes=15)["to"] == "Mona Adel, Karim Tarek, Dina Fawzy"


def takers(hala, how_many, **lead):
    return [agent_of(hala, arrive(hala, **lead)) for _lead in range(how_many)]


def sheet_of_leads(how_many):
    return "Name,Phone,Source\n" + "".join(f"Lead Number,0122{at:07},Bayut\n" for at in range(how_many))


def response(desk, **asked):
    return {each.pop("agent").split()[0]: each for each in desk("get_report", about="response", **asked)["results"]}


def test_turns_outlast_an_edit_an_absence_and_an_escalation(hala, mona, karim, rota):
    assert takers(hala, 4) == ["Mona", "Karim", "Dina", "Mona"]
    hala("set_routing", to="Dina, Mona, Karim")
    wait(hala, minutes=15)
    assert takers(hala, 3) == ["Karim", "Dina", "Mona"]
    karim("set_away", until="friday")
    assert takers(hala, 4) == ["Dina", "Mona", "Dina", "Mona"]
    karim("end_away")
    assert takers(hala, 4) == ["Karim", "Dina", "Mona", "Karim"]
    assert hala("list_routing")["results"] == [
        {"to": "Dina Fawzy, Mona Adel, Karim Tarek", "minutes": 15, "next": "Dina Fawzy"}
    ]


def test_turns_are_even_when_leads_come_at_once(hala, rota):
    with ThreadPoolExecutor(4) as replicas:
        ids = list(replicas.map(lambda _lead: arrive(hala), range(30)))
    assert Counter(agent_of(hala, each) for each in ids) == {"Mona": 10, "Karim": 10, "Dina": 10}


def test_a_source_has_its_own_rule_however_it_is_spelled(hala, rota):
    hala("set_routing", source="fb", to="Karim")
    assert takers(hala, 2, source="FACEBOOK") + takers(hala, 1, source="Bayut") == ["Karim", "Karim", "Mona"]
    hala("remove_routing", source="Facebook")
    assert takers(hala, 2) == ["Karim", "Dina"]
    assert "no rule for Bayut" in hala("remove_routing", source="Bayut")["error"]
    assert "no leads channel" in hala("set_routing", to="claim")["error"]


def test_the_holder_gets_it_or_else_the_default_rule(hala, dina):
    ref = dina("create_property", type="flat", price="EGP 500000", city="Giza")["ref"]
    hala("set_routing", source="Facebook", to="holder")
    assert takers(hala, 1, ref=ref) + takers(hala, 1) == ["Dina", "Hala"]
    hala("set_routing", to="Mona, Karim")
    assert takers(hala, 1) == ["Mona"]
    dina("set_away", until="today")
    assert takers(hala, 1, ref=ref) == ["Karim"]


def test_with_no_rule_and_no_channel_only_the_managers_hear_of_it(hala, mona):
    lead = arrive(hala)
    assert [(to, view["title"]) for to, view in told(hala)] == [(HALA.id, "A lead is waiting")]
    assert "error" in mona("get_customer", customer=lead)
    assert "no longer on offer" in mona("claim_lead", customer=lead)["error"]
    hala("update_customer", customer=lead, agent="Mona")
    assert mona("get_customer", customer=lead)["agent"] == MONA.name


def test_it_goes_round_and_then_to_a_manager_and_is_credited_to_who_takes_it_up(hala, karim, rota):
    lead = arrive(hala)
    assert wait(hala, minutes=14) == []
    assert wait(hala, minutes=1) == [(KARIM.id, "New lead"), (MONA.id, PASSED)]
    assert wait(hala, minutes=15) == [(DINA.id, "New lead"), (KARIM.id, PASSED)]
    assert wait(hala, minutes=15) == [(HALA.id, "New lead"), (DINA.id, PASSED)]
    assert wait(hala, hours=2) == []
    hala("update_customer", customer=lead, agent="Karim")
    wait(hala, minutes=4)
    karim("log_call", customer=lead, outcome="reached")
    work = hala("get_report", about="agents")["results"]
    assert {each["agent"]: each["new_customers"] for each in work} == {MONA.name: 4, KARIM.name: 1, DINA.name: 0}
    figures = {"leads": 2, "contacted": 1, "tried": 0, "passed_on": 1, "waiting": 0, "calls": 1, "answered": 1}
    assert response(karim) == {"Karim": figures | {"median_minutes": 4, "slow_minutes": 4}}
    before = response(hala)
    hala("hand_over", member="Karim", to="Mona")
    assert response(hala) == before
    assert "error" in karim("get_report", about="response", agent="Mona")


def test_minutes_are_counted_in_working_time(hala, karim, rota):
    wait(hala, "2027-01-07 17:50")  # A Thursday.
    lead = arrive(hala)
    assert wait(hala, "2027-01-10 09:04") == []
    assert wait(hala, minutes=1) == [(KARIM.id, "New lead"), (MONA.id, PASSED)]
    hala("set_working_hours", days="sat-thu", opens="10:00")
    assert wait(hala, "2027-01-10 10:14") == []
    karim("update_customer", customer=lead, note="Spoke")
    assert response(karim)["Karim"]["median_minutes"] == 14


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("zone", "days"),
    [("Africa/Cairo", "Sunday to Thursday"), ("Asia/Riyadh", "Sunday to Thursday"), ("Asia/Dubai", "Monday to Friday")],
)
def test_the_usual_week_is_that_of_the_firms_country(hala, zone, days):
    hala("update_settings", timezone=zone)
    assert hala("list_routing")["working_hours"] == f"{days} · 09:00 to 18:00 · {zone}"


def test_a_shift_may_run_past_midnight_and_through_a_change_of_the_clocks():
    def at(written):
        return datetime.fromisoformat(written).replace(tzinfo=CAIRO).astimezone(ZoneInfo("UTC"))

    thursdays = WorkingHours(CAIRO, frozenset({3}), time(20), time(2))
    assert thursdays.after(at("2027-01-08 01:50"), timedelta(minutes=15)) == at("2027-01-14 20:05")
    assert thursdays.between(at("2027-04-29 12:00"), at("2027-04-30 12:00")) == timedelta(hours=5)
    assert thursdays.between(at("2027-10-28 12:00"), at("2027-10-29 12:00")) == timedelta(hours=7)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("log_call", {"outcome": "wrong number"}),
        ("update_customer", {"note": "Spoke"}),
        ("update_customer", {"stage": "contacted"}),
        ("update_customer", {"stage": "lost"}),
        ("create_viewing", {"property": "S1001", "day": "friday", "time": "12:00"}),
        ("share_listings", {"properties": ["S1001"]}),
    ],
)
def test_any_contact_by_its_agent_stops_the_clock(hala, mona, rota, tool, arguments):
    lead = arrive(hala)
    assert "error" not in mona(tool, customer=lead, **arguments)
    assert (wait(hala, hours=1), response(mona)["Mona"]["median_minutes"]) == ([], 0)


def test_a_managers_note_does_not_stop_it_but_their_hand_over_stands(hala, rota):
    lead = arrive(hala)
    hala("update_customer", customer=lead, note="Ring after five")
    assert (len(wait(hala, minutes=15)), agent_of(hala, lead)) == (2, "Karim")
    hala("update_customer", customer=lead, agent="Mona")
    wait(hala, minutes=14)
    assert (wait(hala, minutes=1), agent_of(hala, lead)) == ([(HALA.id, "A lead is waiting")], "Mona")


def test_no_answer_keeps_the_lead_and_its_stage_and_brings_two_reminders(hala, mona, rota):
    lead = arrive(hala)
    for reminded in ([(MONA.id, "Time to call again")], [(MONA.id, "Time to call again")], []):
        assert mona("log_call", customer=lead, outcome="no_answer")["stage"] == "new"
        assert wait(hala, hours=2) == reminded
    assert response(mona)["Mona"].items() >= {"tried": 1, "contacted": 0, "calls": 3, "answered": 0}.items()
    called = mona("log_call", customer=lead, outcome="call_back", note="Driving", day="tomorrow", time="17:00")
    assert (called["stage"], called["call_again_at"]) == ("contacted", "2027-01-05T17:00:00+02:00")
    assert mona("list_reminders")["results"][0]["text"] == "Call Hany Lotfy"
    assert mona("get_customer", customer=lead)["timeline"][0]["what"] == "Call · Asked to be called back · Driving"
    assert response(mona)["Mona"].items() >= {"tried": 0, "contacted": 1, "median_minutes": 0}.items()


def test_a_click_and_the_clock_have_one_winner(hala, mona, rota):
    hala("set_routing", to="Mona, Karim")
    leads = [each for each in [arrive(hala) for _lead in range(12)] if agent_of(hala, each) == "Mona"]
    hala.database.clock.move(minutes=15)
    with ThreadPoolExecutor(2) as both:
        ringing = both.submit(wait, hala, minutes=0)
        clicks = [mona("log_call", customer=each, outcome="reached") for each in reversed(leads)]
        ringing.result()
    for lead, click in zip(reversed(leads), clicks, strict=True):
        assert (agent_of(hala, lead), click.get("error")) in (
            ("Mona", None),
            ("Karim", "This lead is no longer yours."),
        )


def test_the_lead_of_an_agent_who_has_left_moves_on(hala, mona, rota):
    lead = arrive(mona)
    leave_the_firm(mona)
    assert (KARIM.id, "New lead") in wait(hala, minutes=15)
    assert [agent_of(hala, lead), *takers(hala, 3)] == ["Karim", "Karim", "Dina", "Karim"]


def test_a_merge_keeps_one_clock_and_takes_nobodys_client_away(hala, mona, rota):
    first, second, third = (arrive(hala) for _lead in range(3))
    hala("merge_customers", customer=first, other=second)
    mona("update_customer", customer="Sara", note="Spoke")
    hala("merge_customers", customer="Sara", other=third)
    wait(hala, minutes=0)
    assert wait(hala, minutes=15) == [(KARIM.id, "New lead"), (MONA.id, PASSED)]  # Karim let nothing pass.
    assert mona("get_customer", customer="Sara").items() >= {"agent": MONA.name, "stage": "contacted"}.items()


def test_an_import_under_a_rule_is_one_message_each_and_can_be_undone(hala, rota):
    file = hala.upload("leads.csv", sheet_of_leads(31))
    assert hala.card("import_listings", file=file)["Routing"] == "31: Mona Adel, Karim Tarek, Dina Fawzy, in turn"
    done = hala("import_listings", file=file)
    assert [view["title"] for _to, view in told(hala)] == [f"{count} new leads for you" for count in (11, 10, 10)]
    assert wait(hala, days=1) == []
    assert (hala("undo_import", id=done["id"])["kept"], hala.rows(Assignment)) == ([], [])


def test_a_sheet_is_shared_out_and_its_stale_leads_taken_back(hala, mona, karim, dina):
    hala.load(sheet_of_leads(41), "leads.csv")
    dina("set_away", until="today")
    sharing = {"imported": "last", "to": "Mona, Karim, Dina"}
    card = hala.card("assign_customers", **sharing)
    assert (card["They go to"], "Dina" in card["Warning"]) == ("Mona Adel (21), Karim Tarek (20)", True)
    hala("assign_customers", **sharing)
    assert wait(hala, days=8) == [(MONA.id, "Handed over to you"), (KARIM.id, "Handed over to you")]
    called = mona("list_customers", source="Bayut")["results"][0]["id"]
    mona("log_call", customer=called, outcome="reached")
    taken = hala("assign_customers", agent="Mona", source="Bayut", silent_days=7, to="Mona, Dina")
    assert taken == {"total": 20, "results": [{"agent": DINA.name, "customers": 20}]}
    assert told(hala)[-1][0] == MONA.id
    assert response(hala, day="2027-01-04", until="today")["Mona"].items() >= {"leads": 21, "passed_on": 20}.items()
    assert {each.first_agent_id for each in hala.rows(Customer)} == {None}
    assert "Say which" in hala("assign_customers", to="Mona")["error"]


def test_leads_can_be_taken_back_to_be_claimed(hala, mona, karim):
    hala("update_settings", lead_channel="CLEADS")
    seen = len(hala.rows(OutboxEntry))
    assert hala("assign_customers", agent="Mona", to="claim")["total"] == 4
    assert [to for to, _view in told(hala, seen)] == ["CLEADS"] * 4 + [MONA.id]
    assert mona("list_customers")["total"] == 0
    assert karim("claim_lead", customer=hala.rows(Customer)[0].id)["agent"] == KARIM.name
    assert wait(hala, hours=1) == [(HALA.id, "3 leads are waiting"), (HALA.id, "A lead is waiting")]
