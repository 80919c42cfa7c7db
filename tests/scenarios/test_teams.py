"""Leaders and admins in Slack: their models, their cards, their Home tabs and what reaches them unasked."""

import pytest

from store.brokerage.viewings import Viewing
from tests.fakes import slack_events
from tests.fakes.model import call
from tests.firm import DINA, HALA, KARIM, MONA, NADIA
from tests.world import booking

pytestmark = pytest.mark.only_on("sqlite")

PHONE = "1223456789"
LOOK_UP = (call("get_customer", customer="Sara"), f"Sara Nabil, +20{PHONE}.")


@pytest.fixture
def hala(world):
    """Karim leads Mona, whose clients are the sample's, and Nadia. Dina is the admin."""
    for person in (DINA, NADIA):
        world.change_flags(person)
        world.desk(person)
    desk = world.desk(HALA)
    desk("set_team", leader="Karim", members=["Mona", "Nadia"])
    desk("set_role", member="Dina", role="admin")
    return desk


def seen_for(person, thread):
    thread.say("anything?", "No.", by=person, mention=True)
    return thread.world.model.last_seen


@pytest.mark.parametrize("state", ["local", "conversation", "previous_response"])
@pytest.mark.parametrize(
    ("reader", "tool", "change"),
    [
        (KARIM, "set_team", {"leader": "Karim", "members": ["none"]}),
        (KARIM, "set_team", {"leader": "Hala", "members": ["Mona"]}),
        (DINA, "set_role", {"member": "Dina", "role": "agent"}),
    ],
    ids=["no longer leads", "the agent moves", "no longer an admin"],
)
def test_a_model_loses_what_it_was_shown_by_a_right_that_has_gone(world, hala, state, reader, tool, change):
    world.settings["simsar_state"] = state
    thread = world.thread()
    thread.say("who is she?", *LOOK_UP, by=reader)
    assert PHONE in seen_for(reader, thread)
    hala(tool, **change)
    assert PHONE not in seen_for(reader, thread)


def test_a_team_that_grows_takes_nothing_away(world, hala):
    thread = world.thread()
    thread.say("who is she?", *LOOK_UP, by=KARIM)
    hala("set_team", leader="Karim", members=["Mona", "Nadia", "Dina"])
    assert PHONE in seen_for(KARIM, thread)


@pytest.mark.parametrize("asker", [MONA, HALA])
def test_the_pay_in_a_shared_thread_reaches_no_leaders_or_admins_model(world, hala, asker):
    hala("set_terms", agent="Mona", share=43.21)
    thread = world.thread()
    thread.say("terms?", call("list_terms", agent="Mona"), "Here.", by=asker)
    assert ["43.21" in seen_for(each, thread) for each in (asker, KARIM, DINA)] == [True, False, False]


@pytest.mark.parametrize(
    ("asker", "clicker", "is_decided"), [(MONA, KARIM, True), (MONA, DINA, False), (KARIM, MONA, False)]
)
def test_a_leader_may_decide_their_agents_card(world, hala, asker, clicker, is_decided):
    card = world.thread(asker).say("book it", booking(), "Booked.")
    world.press(clicker, card, "Approve")
    assert len(world.rows(Viewing)) == is_decided


def test_but_not_that_of_a_manager_who_is_in_their_team(world, hala):
    hala("set_team", leader="Karim", members=["Hala"])
    world.press(KARIM, world.thread(HALA).say("book it", booking(), "Booked."), "Approve")
    assert world.rows(Viewing) == []


def test_the_home_tab_and_the_weekly_report_hold_the_commission_and_no_share(world, hala):
    world.desk(MONA)("close_deal", property="S1001", customer="Sara", price=2_900_000, commission="3%")
    hala("record_payment", deal=1)
    for person in (KARIM, DINA, HALA):
        world.desk(person)("set_weekly_report", on=True)
    homes = {person.dm: world.open_home(person).shown for person in (KARIM, DINA, HALA)}
    weekly = {each.channel: each.shown for each in world.wait("2027-01-10 08:00")}
    for shown in (homes, weekly):
        seen = {dm: ("My team's" in text, "87,000" in text, "To pay agents" in text) for dm, text in shown.items()}
        assert seen == {KARIM.dm: (True, True, False), DINA.dm: (False, True, False), HALA.dm: (False, True, True)}
    hala("set_team", leader="Karim", members=["none"])
    assert KARIM.dm not in [each.channel for each in world.wait("2027-01-17 08:00")]


def test_a_leader_is_asked_who_should_have_the_work_of_an_agent_who_has_left(world, hala):
    world.change_flags(MONA, "deleted")
    world.send(slack_events.event({"type": "user_change", "user": {"id": MONA.id, "deleted": True}}))
    world.wait("2027-01-04 09:05")
    asked = {each.channel for each in world.slack.messages if "Hand over" in each.labels}
    assert asked == {HALA.dm, KARIM.dm}
    assert world.desk(KARIM)("hand_over", member="Mona", to="Nadia")["customers"]
