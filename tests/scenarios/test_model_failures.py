"""What can pass is retried. For the rest the user is told, and the thread still works."""

import re

import pytest

from bot.model.responses import errors
from store.brokerage.viewings import Viewing
from tests.fakes.model import KEY, Refused, call
from tests.firm import KARIM, MONA
from tests.world import booking
from tools.listings import search

BUSY, DOWN = Refused("Slow down.", 429, "rate_limit_exceeded"), Refused("Oops.", 503)


def logged(world, reply):
    reference = re.search(r"Reference: (\w+)", reply)[1]
    return next(line for line in world.log if line.get("reference") == reference)


def test_passing_trouble_is_retried_unseen(world):
    thread = world.thread()
    for faults in ([BUSY, DOWN, "failed"], ["cut", "empty"]):
        world.model.faults += faults
        thread.say("hello", "Hi there, Mona.")
    assert thread.answers == ["Hi there, Mona."] * 2


@pytest.mark.parametrize(
    ("faults", "told"),
    [
        ([BUSY] * 4, "too busy"),
        ([Refused("Later.", 429, headers={"Retry-After": "3600"})], "too busy"),
        ([DOWN] * 4, "could not reach"),
        ([Refused("No credit.", 429, "insufficient_quota")], "out of credit"),
        ([Refused(f"Incorrect API key: {KEY}", 401, "invalid_api_key")], "OPENAI_API_KEY"),
        (["failed"] * 4, "failed to answer"),
        (["incomplete"], "cut short"),
        (["refusal"], "declined"),
    ],
)
def test_lasting_trouble_is_told_with_a_reference(world, faults, told):
    world.model.faults += faults
    thread = world.thread()
    reply = thread.say("hello", "Half an answer")
    assert (told in reply.shown, "Half" in reply.shown, len(world.model.requests)) == (True, False, len(faults))
    assert logged(world, reply.shown).keys() >= {"org", "conversation", "trouble"}
    assert KEY not in str(world.log)
    assert thread.statuses[-1] == "active"
    assert "Hi." in thread.say("again", "Hi.").shown


def test_a_model_that_does_not_reason_is_no_longer_asked_for_its_reasoning(world):
    world.model.faults.append(Refused("Encrypted content is not supported with this model.", param="include"))
    assert "Hi." in world.thread().say("hello", "Hi.").shown
    assert ["include" in request for request in world.model.requests] == [True, False]


def test_a_model_that_never_answers_times_out(world):
    world.settings["simsar_model_timeout"] = 0.2
    world.model.seconds = 3600
    assert "too long" in world.thread().say("hello", "Hi.").shown


def test_a_write_is_reported_even_if_the_model_then_fails(world):
    card = world.thread().say("book it", booking(), "Booked.")
    world.model.faults += [DOWN] * 4
    [reply] = world.press(MONA, card, "Approve")
    assert len(world.rows(Viewing)) == 1
    assert "Done: Book viewing." in reply.shown


def test_a_tool_that_raises_does_not_end_the_turn(world, monkeypatch):
    monkeypatch.setattr(search, "results", lambda *_: {}["Sara's secret"])
    reply = world.thread().say("look", [call("search_properties"), call("list_viewings")], "Partly.")
    failed, listed = world.model.results
    assert ("Partly." in reply.shown, listed["total"]) == (True, 0)
    assert logged(world, failed["error"]).keys() >= {"org", "conversation", "call", "trace"}
    assert "secret" not in f"{world.log} {failed}"


def test_a_conversation_that_keeps_failing_blocks_no_other(world, monkeypatch):
    respond = world.bot.service.model.respond

    async def poisoned(request):
        if request.window[-1].item["content"].endswith("poison"):
            raise RuntimeError
        return await respond(request)

    monkeypatch.setattr(world.bot.service.model, "respond", poisoned)
    sick, well = world.thread(), world.thread(KARIM)
    world.send(sick.saying("poison"), well.saying("hello", "Hi."))
    assert well.answers == ["Hi."]
    assert "Something went wrong" in sick.answers[0]
    assert "Better." in sick.say("and now?", "Better.").shown


@pytest.mark.only_on("sqlite")
def test_a_rate_limit_inside_a_stream_is_waited_out_or_named(world):
    world.model.faults += ["rate_limited"]
    assert world.thread().say("hello", "Hi.").shown.startswith("Hi.")
    world.model.faults += ["rate_limited"] * 4
    assert "too busy" in world.thread().say("hello", "Hi.").shown


@pytest.mark.parametrize(
    ("words", "seconds"),
    [("try again in 250ms.", 0.25), ("Try again in 1m2.5s", 62.5), ("retry after 6 seconds", 6), ("later", 0)],
)
def test_the_wait_is_read_from_the_message(words, seconds):
    assert errors.from_body({"code": "rate_limit_exceeded", "message": words}, "failed").wait == seconds


@pytest.mark.only_on("sqlite")
def test_encrypted_reasoning_takes_none_of_the_budget_and_its_effort_is_a_setting(world):
    world.settings["simsar_reasoning_effort"] = "low"
    world.model.sealed, thread = "x" * 40_000, world.thread()
    for text in ("remember 42", "two", "three", "four"):
        thread.say(text, "Yes.")
    assert ("remember 42" in world.model.last_seen, world.model.requests[-1]["reasoning"]) == (True, {"effort": "low"})
