"""A customer's details reach their agent and the managers, as those are now, and nobody else's model."""

import pytest

from store.brokerage.viewings import Viewing
from tests.fakes import slack_events
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import booking

pytestmark = pytest.mark.only_on("sqlite")

PHONE = "1223456789"
LOOK_UP = (call("get_customer", customer="Sara"), f"Sara Nabil, +20{PHONE}.")


@pytest.fixture(params=["local", "conversation", "previous_response"])
def thread(world, request):
    world.settings["simsar_state"] = request.param
    return world.thread()


def seen_for(person, thread, text="anything?"):
    thread.say(text, "No.", by=person, mention=True)
    return thread.world.model.last_seen


def test_a_colleagues_model_gets_the_threads_searches_but_not_its_customers(world, thread):
    thread.say("who is she?", *LOOK_UP)
    thread.say("her number again?", f"It is 0{PHONE}.")
    thread.say("flats in Glim", call("search_properties", district="Glim"), "Some, for Sara Nabil.")
    card = thread.say("add 01001112223", call("create_customer", name="Laila", phone="01001112223"), "Added Laila.")

    seen = seen_for(KARIM, thread)
    assert [each for each in (PHONE, "Nabil", "Laila", "1001112223") if each in seen] == []
    assert ("flats in Glim" in seen, "S1034" in seen) == (True, True)
    world.press(MONA, card, "Approve")
    assert "Laila" not in seen_for(KARIM, thread, "and now?")
    assert all(PHONE in seen_for(person, thread, f"and {person.name}?") for person in (MONA, HALA))
    assert PHONE not in seen_for(KARIM, thread, "and after them?")


def test_nor_what_is_left_of_them_after_a_trim(world, thread):
    world.settings["simsar_context_tokens"] = 6000
    thread.say("her viewings", call("list_viewings", customer="Sara Nabil"), "None.")
    thread.say("book it", booking(customer="Sara Nabil"))
    for number in range(4):
        thread.say(f"show {number}", call("get_property", ref=[f"S100{n + 1}" for n in range(number, 6)]), "Here.")
    assert "earlier" in world.model.last_seen
    assert "Nabil" not in seen_for(KARIM, thread)


@pytest.mark.parametrize("asked", [LOOK_UP, (call("get_activity", action="create_customer"), "Four.")])
def test_a_demoted_managers_model_loses_what_it_was_shown(world, thread, asked):
    thread.say("look", *asked, by=HALA)
    world.change_flags(HALA)
    world.clock.move(minutes=2)
    assert "Nabil" not in seen_for(HALA, thread)


def test_slacks_news_of_a_change_counts_at_once(world):
    world.dm(HALA).say("hello", "Hi.")
    world.change_flags(HALA, "is_restricted")
    world.send(slack_events.event({"type": "user_change", "user": {"id": HALA.id, "is_restricted": True}}))
    assert "only with full members" in world.dm(HALA).say("who is Sara?").shown
    assert "only with full members" in world.slack.homes[HALA.id].shown


@pytest.mark.parametrize("flag", ["is_restricted", "deleted"])
def test_reminders_stop_for_a_member_who_has_left_without_a_word(world, flag):
    world.desk(MONA)("set_agenda", on=True)
    world.thread().approve("book it", booking(), "Booked.")
    world.change_flags(MONA, flag)
    posted = [each for time in ("08:00", "16:00", "18:30") for each in world.wait(f"2027-01-05 {time}")]
    assert [(each.channel, each.labels) for each in posted] == [(HALA.dm, ["Hand over"])]


def test_a_demoted_manager_keeps_their_viewing_but_not_its_customer(world):
    world.thread(HALA).approve("book it", booking(), "Booked.")
    world.change_flags(HALA)
    seen = [*world.wait("2027-01-04 17:00"), *world.wait("2027-01-05 16:00"), world.open_home(HALA)]
    hala = world.desk(HALA)
    shown = str([[each.shown for each in seen], hala("list_viewings"), hala.card("cancel_viewing", viewing=1)])
    assert [each for each in ("Nabil", PHONE, "sara.nabil") if each in shown] == []
    assert "a customer of Mona Adel" in seen[0].shown


def test_a_card_of_someone_who_has_left_does_nothing(world):
    card = world.thread().say("book it", booking())
    world.change_flags(MONA, "deleted")
    world.clock.move(minutes=2)
    world.press(HALA, card, "Approve")
    assert "could not be done" in card.shown
    assert (world.rows(Viewing), len(world.model.requests)) == ([], 1)
