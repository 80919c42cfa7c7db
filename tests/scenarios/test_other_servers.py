"""Servers that take less than OpenAI does. Their words are made up, in the manner of each kind."""

from contextlib import closing

import pytest
from aiohttp import web

from tests.fakes.loopback import Background
from tests.fakes.model import Refused, call

pytestmark = pytest.mark.only_on("sqlite")


def refusing(name, words, **details):
    return lambda body: Refused(words, **details) if name in body else None


def talk(world):
    """Gives the requests of a second thread, by when the server should be known."""
    first, second = world.thread(), world.thread()
    first.say("flats", call("search_properties"), "Some.")
    earlier = len(world.model.requests)
    second.say("flats", call("search_properties"), "Some.")
    assert first.answers == second.answers == ["Some."]
    return world.model.requests[earlier:]


@pytest.mark.parametrize(
    ("name", "words", "details"),
    [
        ("prompt_cache_key", "property 'prompt_cache_key' is unsupported", {}),
        ("safety_identifier", "Bad field safety_identifier", {"status": 422}),
        ("include", "Field `include` is not supported", {}),
        ("reasoning", "Unsupported value.", {"param": "reasoning.effort"}),
        ("reasoning", "This model does not support reasoning", {}),
        ("stream", "Your organization must be verified.", {"param": "stream"}),
        ("store", "Unknown parameter: 'store'.", {}),
    ],
)
def test_a_parameter_that_is_refused_is_left_out_from_then_on(world, name, words, details):
    world.settings["simsar_reasoning_effort"] = "low"
    world.model.refuses = refusing(name, words, **details)
    later = talk(world)
    assert [world.model.requests[0].keys() - each.keys() for each in later] == [{name}] * 2
    assert [line["parts"] for line in world.log if "parts" in line] == [[name]]


@pytest.mark.parametrize("mode", ["local", "conversation", "previous_response"])
def test_a_server_may_refuse_many_one_at_a_time(world, mode):
    names = ("include", "prompt_cache_key", "safety_identifier", "reasoning", "stream")
    world.settings |= {"simsar_reasoning_effort": "low", "simsar_state": mode}
    world.model.refuses = lambda body: next((Refused(f"Unknown field {each}") for each in names if each in body), None)
    assert [each["store"] for each in talk(world)] == [mode != "local"] * 2


@pytest.mark.parametrize("words", ["Too many strict tools.", "Schemas have too many parameters with union types."])
def test_strict_schemas_that_are_refused_are_loosened(world, words):
    world.model.refuses = lambda body: Refused(words) if any(each["strict"] for each in body["tools"]) else None
    assert [{tool["strict"] for tool in each["tools"]} for each in talk(world)] == [{False}] * 2


def test_a_server_that_does_not_know_the_word_strict_is_not_sent_it(world):
    refusal = Refused("Extra inputs are not permitted", param="tools[0].strict")
    world.model.refuses = lambda body: refusal if "strict" in body["tools"][0] else None
    assert len(talk(world)) == 2


@pytest.mark.parametrize(
    ("mode", "name", "words"),
    [
        ("previous_response", "previous_response_id", "This server does not support 'previous_response_id'."),
        ("previous_response", "store", "store: expected false"),
        ("conversation", "conversation", "Unrecognized key: conversation"),
    ],
)
def test_a_server_that_refuses_to_keep_state_is_sent_the_transcript(world, mode, name, words):
    world.settings["simsar_state"] = mode
    world.model.refuses = lambda body: Refused(words) if body.get(name) else None
    assert [each["store"] for each in talk(world)] == [False] * 2


@pytest.mark.parametrize(
    "refusals",
    [
        [Refused("Your input must include a message.")],
        [Refused("Items of type 'reasoning' are unsupported.", param="input")],
        [Refused("Unsupported value: 'store' must be true.", param="store")],
        [Refused("Bad request: {'prompt_cache_key': 'a'}")] * 2,
    ],
)
def test_nothing_is_given_up_for_a_rejection_that_was_for_something_else(world, refusals):
    world.settings["simsar_reasoning_effort"] = "low"
    world.model.faults += refusals
    assert "rejected the request" in world.thread().say("hello", "Hi.").shown
    assert "Hi." in world.thread().say("hello", "Hi.").shown
    assert world.model.requests[-1].keys() == world.model.requests[0].keys()


@pytest.mark.parametrize(
    ("status", "body", "has_the_route"),
    [
        (404, "404 page not found", False),
        (404, '{"detail": "Not Found"}', False),
        (404, '{"error": {"message": "Invalid URL (POST /v1/responses)"}}', False),
        (404, "<html><body>No such item</body></html>", False),
        (405, "", False),
        (404, '{"error": {"message": "model \'qwen\' not found"}}', True),
    ],
)
def test_a_server_with_no_responses_route_is_told_as_such(world, status, body, has_the_route):
    async def answer(_request):
        return web.Response(status=status, text=body)

    with closing(Background()) as background:
        world.settings["openai_base_url"] = background.serve([web.post("/responses", answer)])
        assert ("has no Responses API" in world.thread().say("hello").shown) is not has_the_route
