"""The three ways to keep state give one conversation, and our transcript is always the record."""

import pytest

from bot.work import ticks
from store.brokerage.viewings import Viewing
from store.chat.conversations import Conversation
from tests.fakes.model import Refused, call
from tests.firm import MONA
from tests.world import NOT_YET, booking

REMOTE = ["conversation", "previous_response"]
pytestmark = pytest.mark.only_on("sqlite")


def start(world, mode):
    world.settings["simsar_state"] = mode
    thread = world.thread()
    thread.say("flats in Maadi", call("search_properties", district="Maadi"), "Some.")
    return thread


def remembers(thread):
    thread.say("and now?", "I remember.")
    return thread.answers[-1] == "I remember." and thread.world.model.last_seen.count("flats in Maadi") == 1


@pytest.mark.only_on("sqlite", "postgresql")
@pytest.mark.parametrize("mode", ["local", *REMOTE])
def test_search_follow_up_card_question_restart_and_approval(world, mode):
    thread = start(world, mode)
    thread.say("only 3 bedrooms", call("search_properties", district="Maadi", bedrooms=3), "Fewer.")
    card = thread.say("book it", booking())
    thread.say("has it parking?", call("get_property", ref=["S1001"]), "No.", "Booked.")
    world.stop()
    world.press(MONA, card, "Approve")

    assert (thread.answers, len(world.rows(Viewing))) == (["Some.", "Fewer.", f"No.\n\n{NOT_YET}", "Booked."], 1)
    assert remembers(thread)
    requests = world.model.requests
    assert len({request["instructions"] for request in requests}) == 1
    assert (max(len(request["input"]) for request in requests) <= 2) == (mode != "local")


@pytest.mark.parametrize("mode", REMOTE)
def test_state_that_is_gone_is_rebuilt_even_beyond_twenty_items(world, mode):
    thread = start(world, mode)
    thread.say("pages", [call("search_properties", page=page, limit=1) for page in range(1, 13)], "Twelve.")
    world.model.conversations.clear()
    world.model.responses.clear()
    assert remembers(thread)
    assert len(world.model.requests[-1]["input"]) > 20


def test_a_locked_conversation_is_left_for_a_new_one(world):
    thread = start(world, "conversation")
    world.model.locked |= set(world.model.conversations)
    assert remembers(thread)


@pytest.mark.parametrize("mode", REMOTE)
def test_an_answer_that_a_crash_lost_leaves_the_state_in_step(world, mode):
    thread = start(world, mode)
    for step in range(3, 7):
        world.fuse.blow_after(step)
        world.survive(thread.saying(f"again {step}", call("list_viewings"), f"Here it is again {step}."))
        assert (thread.answers[-1], world.model.last_seen.count(f"again {step}")) == (f"Here it is again {step}.", 1)
    assert remembers(thread)


@pytest.mark.parametrize("mode", REMOTE)
def test_a_stream_that_breaks_adds_nothing_twice(world, mode):
    world.model.faults += ["cut", Refused("Oops.", 503)]
    assert remembers(start(world, mode))


def test_a_thread_outlives_any_change_of_mode_or_model(world):
    thread = start(world, "local")
    for change in ("conversation", "previous_response", "local", "previous_response", "conversation", "local"):
        world.stop(simsar_state=change)
        assert remembers(thread)
    world.stop(simsar_model="another")
    assert remembers(thread)
    assert "sealed" not in world.model.last_seen


@pytest.mark.parametrize("mode", REMOTE)
def test_a_server_that_forgets_is_noticed(world, mode):
    world.model.forgetful = True
    thread = start(world, mode)
    assert remembers(thread)
    assert thread.answers == ["Some.", "I remember."]
    assert "keeps no state" in str(world.log)


@pytest.mark.parametrize("mode", REMOTE)
def test_a_thread_past_its_retention_is_erased_here_and_there(world, mode):
    world.model.faults.append("failed")
    start(world, mode)
    service = world.bot.service
    for days, kept in ((89, 1), (2, 0)):
        world.clock.move(days=days)
        world.background.run(ticks.forget_old(service.database, service.model, service.settings.simsar_retention))
        assert len(world.rows(Conversation)) == kept
        assert bool(world.model.responses or world.model.conversations) == kept
