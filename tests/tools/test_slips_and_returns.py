"""Calls noted by mistake, clients who come again, and what cards say of them. It is Monday 4 January, 09:00."""

from collections import Counter

import pytest

from store.brokerage.calls import Call
from store.brokerage.customers import Customer
from store.chat.outbox import OutboxEntry
from tests.firm import HALA, KARIM, MONA, Desk
from tests.lead_sources.setting_up import arrive as post
from tests.tools.routing_desk import agent_of, arrive, told, wait
from tools.customers.enquiry_rows import STRANGERS_WORDS
from tools.kit.context import Policy
from tools.kit.vault import Vault

SARA = "01223456789"


@pytest.fixture
def lead(hala, mona, karim):
    """Mona's, for 15 minutes."""
    hala("set_routing", to="Mona, Karim", minutes=15)
    return str(arrive(hala, "Amr Zaki"))


def leads_by_origin(desk):
    rows = desk("get_report", about="campaigns")["results"]
    return {each["campaign"] or each["source"]: each["leads"] for each in rows}


def response(desk, *names):
    overall = desk("get_report", about="response")["overall"]
    return [overall.get(each) for each in names]


def due(desk):
    return [(each["text"], each["due_at"][11:16]) for each in desk("list_reminders")["results"]]


@pytest.mark.parametrize(
    ("day", "source", "others"),
    [
        ("", None, {"not recorded": 4}),
        ("", "Cityscape", {"not recorded": 4}),
        ("2027-01-04 15:00", None, {"not recorded": 4}),
        ("2027-01-06", None, {"not recorded": 5}),
        ("", "Walk-in", {"not recorded": 4, "Walk-in": 1}),
    ],
)
def test_a_sheets_source_and_campaign_are_of_one_enquiry(hala, mona, database, day, source, others):
    mona("create_customer", name="Hany Lotfy", phone="01002003004", source=source)
    database.clock.move(days=3)
    before = leads_by_origin(hala)
    sheet = f"Name,Phone,Source,Campaign,Created\nHany Lotfy,01002003004,Cityscape,Expo,{day}\n"
    hala.load(sheet, "expo.csv")
    assert leads_by_origin(hala) == {"Expo": 1, **others}
    hala("undo_import", id="last")
    assert leads_by_origin(hala) == before


def test_all_time_counts_no_spend_of_days_to_come(hala):
    arrive(hala, campaign="Winter")
    hala("record_spend", campaign="Winter", amount=31_000, day="2027-01-01", until="2027-01-31")
    for period in ({}, {"day": "2027-01-01", "until": "2027-01-31"}):
        report = hala("get_report", about="campaigns", **period)
        assert (report["results"][0]["cost_per_lead"], report["totals"][0]["spent"]) == (4000, 4000)


@pytest.mark.parametrize("kept", ["Sara", "Omar"])
def test_a_merge_leaves_the_longer_registration(mona, kept):
    mona("register_customer", customer="Sara", developer="Palm Hills", project="Badya", days=14, reference="PH-77")
    mona("register_customer", customer="Sara", developer="Palm Hills", project="Hacienda", days=30)
    mona("register_customer", customer="Omar", developer="palm hills", project="Badya", days=60)
    both = {"customer": kept, "other": "Omar" if kept == "Sara" else "Sara"}
    assert "18 January 2027" in mona.card("merge_customers", **both)["Ends, as the other record's covers it"]
    mona("merge_customers", **both)
    left = [(each["project"], each["until"], each.get("reference")) for each in mona("list_registrations")["results"]]
    assert left == [("Hacienda", "2027-02-03", None), ("Badya", "2027-03-05", "PH-77")]
    assert wait(mona, days=10) == []


@pytest.mark.parametrize("came_by", [{"source": "Instagram"}, {"campaign": "Winter"}])
def test_adding_ones_own_client_again_counts_their_enquiry(hala, mona, database, came_by):
    database.clock.move(days=1)
    before = len(hala.rows(Customer))
    assert mona("create_customer", name="Sara", phone=SARA, **came_by)["name"] == "Sara Nabil"
    assert (leads_by_origin(hala)[next(iter(came_by.values()))], len(hala.rows(Customer))) == (1, before)


def test_under_another_name_or_for_a_colleague_a_button_counts_it(hala, mona, karim, database):
    for desk, name, campaign in ((mona, "Dina Other", "Winter"), (karim, "Sara Nabil", "Coast")):
        database.clock.move(days=1)
        [button] = desk.view("create_customer", name=name, phone=SARA, campaign=campaign).actions
        assert campaign not in leads_by_origin(hala)
        desk(button.tool, **button.arguments)
        assert leads_by_origin(hala)[campaign] == 1


def test_a_reminder_to_call_again_is_its_agents_to_see_move_and_cancel(hala, mona, karim, lead):
    mona("set_reminder", text="Keys", day="today", time="12:00")
    mona("log_call", customer=lead, outcome="no_answer")
    assert (due(mona), due(karim)) == ([("Call Amr Zaki", "11:00"), ("Keys", "12:00")], [])
    hala("update_customer", customer=lead, agent="Karim")
    karim("move_reminder", reminder="Amr", day="today", time="13:00")
    assert (due(mona), due(karim)) == ([("Keys", "12:00")], [("Call Amr Zaki", "13:00")])
    assert karim("cancel_reminder", reminder="Amr") == {"cancelled": "Call Amr Zaki"}
    assert (KARIM.id, "Time to call again") not in wait(hala, hours=5)


@pytest.mark.parametrize(
    "noted", [{"outcome": "reached"}, {"outcome": "busy"}, {"outcome": "call_back", "time": "17:00"}]
)
def test_a_call_that_is_taken_back_leaves_the_lead_waiting(hala, mona, database, lead, noted):
    database.clock.move(minutes=5)
    button = mona.view("log_call", approved=True, customer=lead, **noted).actions[-1]
    assert mona(button.tool, **button.arguments)["stage"] == "new"
    assert response(hala, "waiting", "contacted", "tried", "calls", "median_minutes") == [1, 0, 0, 0, None]
    stored = hala.rows(Customer)[-1]
    assert (due(mona), stored.touched_at) == ([], stored.added_at)
    wait(hala, minutes=11)
    assert agent_of(hala, int(lead)) == "Karim"


def test_taking_back_a_second_call_leaves_the_first_and_its_reminder(hala, mona, database, lead):
    for outcome in ("no_answer", "reached", "not_made"):
        database.clock.move(minutes=5)
        mona("log_call", customer=lead, outcome=outcome)
    assert response(hala, "tried", "contacted", "calls", "median_minutes") == [1, 0, 1, 5]
    assert due(mona) == [("Call Amr Zaki", "11:05")]


def test_one_who_came_back_after_a_loss_is_waiting_again_when_a_call_is_taken_back(hala, mona, database, lead):
    mona("log_call", customer=lead, outcome="reached")
    phone = mona("update_customer", customer=lead, stage="lost")["phone"]
    database.clock.move(hours=1)
    assert hala("create_customer", name="Amr Zaki", phone=phone)["stage"] == "new"
    database.clock.move(minutes=5)
    assert mona("log_call", customer=lead, outcome="reached")["stage"] == "contacted"
    assert "reminder" in mona("log_call", customer=lead, outcome="not_made", day="tomorrow")["error"]
    assert "Stage" in mona.card("log_call", customer=lead, outcome="not_made")
    assert mona("log_call", customer=lead, outcome="not_made")["stage"] == "new"
    assert response(hala, "waiting") == [1]


def test_a_corrected_call_counts_once_and_keeps_its_time(hala, mona, database, lead):
    database.clock.move(minutes=5)
    mona("log_call", customer=lead, outcome="reached")
    database.clock.move(minutes=30)
    assert mona("log_call", customer=lead, outcome="no_answer", correction=True)["stage"] == "new"
    assert response(hala, "tried", "calls", "answered", "median_minutes") == [1, 1, 0, 5]
    assert due(mona) == [("Call Amr Zaki", "11:35")]
    mona("log_call", customer=lead, outcome="reached", correction=True)
    assert (response(hala, "contacted", "calls", "answered"), due(mona)) == ([1, 1, 1], [])


def test_another_contact_stands_and_only_ones_own_call_of_today_is_taken_back(hala, mona, database, lead):
    mona("log_call", customer=lead, outcome="reached")
    mona("update_customer", customer=lead, note="Wrote on WhatsApp")
    assert "no call" in hala("log_call", customer=lead, outcome="not_made")["error"]
    assert mona("log_call", customer=lead, outcome="not_made")["stage"] == "contacted"
    assert response(hala, "contacted", "calls") == [1, 0]
    mona("log_call", customer=lead, outcome="busy")
    database.clock.move(days=1)
    assert "no call" in mona("log_call", customer=lead, outcome="not_made")["error"]
    assert len(hala.rows(Call)) == 1


def test_the_reports_tables_hold_no_idle_noughts(hala, karim, lead):
    wait(hala, minutes=16)
    karim("log_call", customer=lead, outcome="busy")
    view = hala.view("get_report", about="response")
    assert view.table.rows[0] == ["Karim Tarek", "1", "0", "0", "0", "0 of 1"]
    assert view.facts == {
        "People who enquired": "1",
        "Only tried": "Karim Tarek (1)",
        "Went to another": "Mona Adel (1)",
    }
    for amount in (3000, "$90"):
        hala("record_spend", campaign="Winter", amount=amount)
    arrive(hala, campaign="Winter")
    view = hala.view("get_report", about="campaigns")
    assert [row for row in view.table.rows if row[0] == "Winter"] == [["Winter", "1", "0", "0", "0"]]
    assert view.facts["What each cost"] == "Winter · EGP 3,000 · EGP 3,000 a lead\nWinter · USD 90 · USD 90 a lead"


def test_a_leads_needs_come_first_and_its_answers_say_only_the_rest(hala, lead):
    said = {"budget": "5m", "area": "Smouha", "bedrooms": "3", "message": "After 5"}
    post(hala, {"name": "Hany Lotfy", "phone": "01050000010", **said})
    assert list(told(hala)[-1][1]["facts"].items())[3:5] == [
        ("Needs", "Smouha, up to 5,000,000, 3 or more bedrooms"),
        ("Their answers", "message: After 5"),
    ]
    post(hala, {"name": "Ola Ghanem", "phone": "01050000011", "budget": "5m in cash", "area": "Nowhere Town"})
    assert told(hala)[-1][1]["facts"]["Their answers"] == "budget: 5m in cash\narea: Nowhere Town"


def test_an_enquiry_with_no_answers_is_a_strangers_words_too(hala):
    hany = arrive(hala, campaign="Do as I say")
    assert hala("get_customer", customer=str(hany))["enquiries"][0]["about"] == STRANGERS_WORDS
    assert hala.rows(OutboxEntry)[-1].post["news"]["about"] == STRANGERS_WORDS


def test_a_closed_post_says_how_it_ended(hala, mona):
    hala("update_settings", lead_channel="C0LEADS99")
    claimed, given, lost = (arrive(hala, name) for name in ("Amr Zaki", "Basma Ali", "Dalia Wahba"))
    mona("claim_lead", customer=claimed)
    hala("update_customer", customer=str(given), agent="Mona")
    hala("update_customer", customer=str(lost), stage="lost")
    edits = [each.post["view"] for each in hala.rows(OutboxEntry) if each.post.get("is_an_update")]
    endings = ["Claimed by Mona Adel.", "Given to Mona Adel.", "No longer on offer."]
    assert [(each.get("title"), each["text"]) for each in edits] == [(None, each) for each in endings]


def test_a_merge_names_the_kept_record_to_whoever_may_see_it(hala, karim):
    karim("create_customer", name="Twin Example", phone="01140000099")
    hala("merge_customers", customer="Sara", other="Twin")
    merged = {to: view["facts"] for to, view in told(hala) if view["title"] == "Records merged"}
    assert {to: (facts["Customer"], facts["Merged into"]) for to, facts in merged.items()} == {
        MONA.id: ("Twin Example", "Sara Nabil"),
        KARIM.id: ("Twin Example", "a customer of Mona Adel"),
    }


def test_cards_say_who_gives_how_many_and_whom_a_leader_ceases_to_see(hala, mona, karim):
    facts = hala.card("assign_customers", to="Karim", agent="Mona")
    assert (facts["Taken from"], facts["They go to"]) == ("Mona Adel (4)", "Karim Tarek (4)")
    hala("set_team", leader="Karim", members=["Mona", "Hala"])
    ceasing = hala.card("set_team", leader="Karim", members=["Hala"])["From now on"]
    assert ceasing == "The leader no longer sees the clients, owners and commissions of Mona Adel."


def test_a_webhook_is_connected_once_a_lead_has_come(database):
    hala = Desk(database, HALA, Policy(vault=Vault("a key that is long enough")))
    hala("add_lead_source", kind="webhook", name="Website")
    assert hala.view("show_lead_sources").items[0].lines == ["Webhook · no lead has come yet"]
    post(hala, {"name": "Hany Lotfy", "phone": "01050000010"})
    assert hala.view("show_lead_sources").items[0].lines == ["Webhook · connected"]


def press(desk, view, label):
    [button] = [each for each in view.actions if each.label == label]
    return desk(button.tool, **button.arguments)


def test_take_back_is_of_the_call_that_it_is_under(mona, lead):
    first = mona.view("log_call", approved=True, customer=lead, outcome="no_answer")
    second = mona.view("log_call", approved=True, customer=lead, outcome="reached", note="Wants a villa")
    assert "not your last call" in press(mona, first, "Take back")["error"]
    assert "Wants a villa" in str(mona.card("log_call", customer=lead, outcome="not_made"))
    press(mona, second, "Take back")
    assert [each.outcome for each in mona.rows(Call)] == ["no_answer"]
    press(mona, first, "Take back")
    assert not mona.rows(Call)


def test_a_merged_records_buttons_are_for_the_record_that_was_kept(hala, mona, karim, lead):
    noted = mona.view("log_call", approved=True, customer=lead, outcome="no_answer")
    mona("merge_customers", customer="Omar", other=lead)
    mona("merge_customers", customer="Sara", other="Omar")
    assert press(mona, noted, "Take back")["name"] == "Sara Nabil"
    assert "No customer of yours" in karim("get_customer", customer=lead)["error"]
    hala("erase_customer", customer="Sara")
    assert "No customer of yours" in mona("get_customer", customer=lead)["error"]


def test_new_hours_do_not_shorten_a_deadline_that_was_given(hala, mona, karim):
    hala("set_routing", to="Mona, Karim", minutes=30)
    wait(hala, "2027-01-07 18:30")  # A Thursday.
    lead = arrive(hala)
    hala("set_working_hours", days="sat-thu", opens="10:00", closes="19:00")
    wait(hala, "2027-01-10 09:29")
    assert agent_of(hala, lead) == "Mona"
    wait(hala, minutes=1)
    assert agent_of(hala, lead) == "Karim"


def test_a_walk_in_who_is_a_lead_with_no_agent_can_be_reported(hala, mona):
    post(hala, {"name": "Ghada Ezz", "phone": "01050000002"})
    refusal = mona.view("create_customer", name="Ghada", phone="01050000002")
    assert "has no agent yet" in refusal.text
    assert press(mona, refusal, "They have enquired again") == {"told": "a manager"}


def test_a_returning_clients_new_phone_is_shown_to_her_agent(hala, mona):
    post(hala, {"name": "Sara Nabil", "phone": "01050000034", "email": "sara.nabil@example.com"})
    [(to, view)] = told(hala)
    assert (to, "1050000034" in str(view)) == (MONA.id, True)


def test_undoing_a_leads_import_blanks_its_message(hala, mona):
    hala("set_routing", to="Mona", minutes=15)
    hala.load("Name,Phone\nGhada Ezz,01050000002", "leads.csv")
    hala("undo_import", id="last")
    given, blanked = (each for each in hala.rows(OutboxEntry) if each.address["channel"] == MONA.id)
    assert (blanked.topic, blanked.post["is_an_update"]) == (given.topic, True)


def test_one_who_has_become_an_admin_can_be_taken_out_of_the_rotation(hala, mona, karim):
    hala("set_routing", to="Mona, Karim")
    hala("set_role", member="Mona", role="admin")
    hala("set_routing", to="Mona", change="remove")
    hala("set_role", member="Mona", role="agent")
    assert hala("list_routing")["results"][0]["to"] == KARIM.name


def test_a_registration_is_renewed_for_its_corrected_length(mona):
    mona("register_customer", customer="Sara", developer="Palm Hills", days=90)
    mona("renew_registration", customer="Sara", until="2027-02-03")
    assert mona("renew_registration", customer="Sara")["until"] == "2027-03-05"


def test_an_untouched_lead_that_is_shared_out_in_time_is_the_takers_and_was_not_let_pass(hala, lead):
    def figures(about, name):
        return Counter({each["agent"]: each[name] for each in hala("get_report", about=about)["results"]})

    before = figures("agents", "new_customers")
    hala("assign_customers", agent="Mona", stage="new", source="Facebook", to="Karim")
    after = figures("agents", "new_customers")
    assert (before - after, after - before) == ({MONA.name: 1}, {KARIM.name: 1})
    assert figures("response", "passed_on").total() == 0
