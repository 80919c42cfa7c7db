"""A slow answer's rows show while its sentence is still being written."""

import pytest

from bot.surfaces.slack import live
from tests.fakes.loopback import Gate, eventually
from tests.fakes.model import call

SEARCH = call("search_properties", district="Maadi")
pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture(autouse=True)
def _every_answer_is_slow(monkeypatch):
    monkeypatch.setattr(live, "WORTH_A_DRAFT", 0)
    monkeypatch.setattr(live, "APPEND_EVERY", 0)


def while_it_writes(thread, *calls):
    """Gives what the draft shows and its buttons, once the calls have run and before the model has answered."""
    world, gate = thread.world, Gate()
    world.model.faults += [*[None] * len(calls), gate]
    world.deliver(thread.saying("look", *calls, "Here they are."))
    eventually(lambda: gate.arrived and thread.messages)
    [draft] = thread.messages
    eventually(lambda: [status for _title, status in draft.steps].count("complete") > len(calls))
    seen = draft.shown, draft.labels
    gate.open()
    world.settle()
    return seen


@pytest.mark.parametrize("place", ["thread", "dm"])
def test_the_rows_come_first_and_the_whole_answer_takes_their_place(world, place):
    thread = getattr(world, place)()
    shown, buttons = while_it_writes(thread, SEARCH)
    ref = world.model.results[0]["results"][0]["ref"]
    [reply] = thread.messages
    assert (shown.count(ref), buttons) == (1, [])
    assert (reply.shown.count(ref), thread.answers, "Book" in reply.labels) == (1, ["Here they are."], True)


def test_a_client_shows_early_in_a_dm(world):
    assert "Sara Nabil" in while_it_writes(world.dm(), call("get_customer", customer="Sara"))[0]


def test_a_channel_sees_neither_a_client_nor_what_was_looked_up_after_her(world):
    shown, _buttons = while_it_writes(world.thread(), call("get_customer", customer="Sara"), SEARCH)
    assert shown == ""
    assert "Sara Nabil" not in str([each for _method, each in world.slack.calls if each.get("channel") == "C1"])


def test_rows_that_slack_refuses_do_not_end_the_draft(world):
    world.slack.refused_blocks["divider"] = "invalid_blocks"
    thread = world.thread()
    assert while_it_writes(thread, SEARCH) == ("", [])
    assert [each.shown.count("Here they are.") for each in thread.messages] == [1]


def test_no_more_rows_show_than_a_message_holds(world):
    thread = world.thread()
    while_it_writes(thread, *(call("search_properties", limit=20, page=page) for page in (1, 2, 3)))
    assert (thread.answers, world.slack.violations) == (["Here they are."], [])
