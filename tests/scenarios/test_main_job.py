"""Search in a thread, book behind a card, and be reminded."""

import pytest

from store.brokerage.viewings import Viewing
from store.firm.audit import AuditEntry
from tests.fakes.model import Call, call
from tests.fakes.slack import APP_TOKEN
from tests.firm import MONA, for_sale
from tests.world import booking

FLATS = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}


@pytest.mark.parametrize("transport", [{}, {"slack_app_token": APP_TOKEN}], ids=["http", "socket"])
def test_search_book_and_be_reminded_across_restarts(world, transport):
    world.settings |= transport
    thread, cheapest = world.thread(), for_sale(**FLATS, bedrooms=3)[0]

    found = thread.say("apartments in Alexandria under 3 million", call("search_properties", **FLATS), "Plenty.")
    assert f"{len(for_sale(**FLATS))} listings" in found.shown
    assert "up to EGP 3,000,000" in found.shown

    found = thread.say("only 3 bedrooms", call("search_properties", **FLATS, bedrooms=3), "Fewer.")
    assert f"{len(for_sale(**FLATS, bedrooms=3))} listings" in found.shown
    assert "under 3 million" in world.model.last_seen

    card = thread.say(
        "book the cheapest for Sara", lambda results: booking(results[-1]["results"][0]["ref"]), "Booked."
    )
    assert card.labels == ["Approve", "Reject"]
    assert cheapest["ref"] in card.shown
    assert "Tuesday 5 January 2027, 17:00 (Africa/Cairo)" in card.shown
    assert world.rows(Viewing) == []

    world.stop()
    world.press(MONA, card, "Approve")
    [viewing] = world.rows(Viewing)
    assert (viewing.listing.ref, viewing.customer.name) == (cheapest["ref"], "Sara Nabil")
    assert "Approved by Mona Adel" in card.shown
    assert card.labels == []
    assert thread.answers == ["Plenty.", "Fewer.", "Booked."]

    world.stop()
    [reminder] = world.wait("2027-01-04 17:00")
    assert reminder.channel == MONA.dm
    assert all(fact in reminder.shown for fact in ("Sara Nabil", "+201223456789", cheapest["ref"], "17:00"))
    world.stop()
    assert world.wait(minutes=1) == []


def test_reject_books_nothing_and_the_model_is_told(world):
    writes = len(world.rows(AuditEntry))
    card = world.thread().say("book it", booking(), "As you wish.")

    [reply] = world.press(MONA, card, "Reject")

    assert (world.rows(Viewing), len(world.rows(AuditEntry))) == ([], writes)
    assert "Rejected by Mona Adel" in card.shown
    assert world.model.results[-1]["status"] == "rejected"
    assert "As you wish." in reply.shown


def test_a_follow_up_outside_a_thread_in_a_dm_is_understood(world):
    dm = world.dm()
    dm.say("flats in Smouha", "Which size?")
    dm.say("only 3 bedrooms", "Here.")
    assert "flats in Smouha" in world.model.last_seen

    world.thread().say("something else", "Yes?")
    assert "flats in Smouha" not in world.model.last_seen


def test_requests_replay_reasoning_and_store_nothing(world):
    world.thread().say("two things", [call("get_property", ref=["S1001"]), call("list_viewings")], "Both.")

    request = world.model.requests[-1]
    assert request["store"] is False
    kinds = [item["type"] for item in request["input"]]
    assert kinds == ["message", "reasoning", *["function_call"] * 2, *["function_call_output"] * 2]
    assert request["input"][1]["encrypted_content"] == "sealed"


def test_the_step_limit_is_told_and_the_thread_still_works(world):
    world.settings["simsar_max_steps"] = 3
    thread = world.thread()

    told = thread.say("look for ever", *(call("search_properties", page=page) for page in range(1, 9)))

    assert "limit of 3 steps" in told.shown
    assert len(world.model.requests) == 3
    assert "Still here." in thread.say("hello?", "Still here.").shown


def test_bad_calls_become_results_that_the_model_can_act_on(world):
    bad = [Call("search_properties", "{not json"), call("teleport"), call("create_viewing", property="S1001")]

    reply = world.thread().say("try", [*bad, call("update_settings", currency="USD")], "Sorry.")

    errors = [result["error"] for result in world.model.results]
    assert "JSON object" in errors[0]
    assert "no tool 'teleport'" in errors[1]
    assert "customer: it is required (name, phone" in errors[2]
    assert "no tool 'update_settings'" in errors[3]
    assert "Sorry." in reply.shown
