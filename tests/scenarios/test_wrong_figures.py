"""A model that misquotes its results, or says that it has done what it has not."""

import pytest

from tests.fakes.model import call
from tests.firm import MONA, for_sale
from tests.world import booking

SEARCH = call("search_properties", city="Alexandria", type="apartment", max_price=3_000_000)
PRICE = for_sale(city="Alexandria", type="apartment")[0]["price"]
RIGHT, WRONG = f"The cheapest is EGP {PRICE:,}.", "The cheapest is EGP 123,000."
FOOTNOTE = "⚠ marks what is not from the records."


def test_a_right_answer_costs_no_extra_call(world):
    thread = world.thread()
    thread.say("cheapest flat?", SEARCH, RIGHT)
    assert thread.answers == [RIGHT]
    assert len(world.model.requests) == 2


@pytest.mark.parametrize("state", ["local", "conversation", "previous_response"])
def test_the_model_gets_one_chance_to_correct_itself(world, state):
    world.settings["simsar_state"] = state
    thread = world.thread()
    reply = thread.say("cheapest flat?", SEARCH, WRONG, RIGHT)
    assert thread.answers == [RIGHT]
    assert "123,000" in world.model.requests[-1]["input"][-1]["content"]
    assert f"{PRICE:,}" in reply.shown.removeprefix(RIGHT)  # The list is still beneath it.
    assert thread.say("thanks", "You are welcome.").shown.startswith("You are welcome.")


def test_a_figure_that_stays_is_marked_in_the_readers_language(world):
    thread = world.thread()
    thread.say("cheapest flat?", SEARCH, WRONG, WRONG)
    thread.say("أرخص شقة بكام؟", "بـ١٢٣ ألف.", "بـ١٢٣ ألف.")
    assert thread.answers[0] == f"The cheapest is EGP 123,000 ⚠.\n\n{FOOTNOTE}"
    assert "١٢٣ ألف ⚠" in thread.answers[1]
    assert "السجلات" in thread.answers[1]
    assert len(world.model.requests) == 5


def test_with_no_step_left_it_is_marked_at_once(world):
    world.settings["simsar_max_steps"] = 2
    assert "123,000 ⚠" in world.thread().say("cheapest flat?", SEARCH, WRONG).shown


def test_booked_with_no_call_is_sent_back_and_becomes_a_card(world):
    thread = world.thread()
    card = thread.say("book S1001 for Sara tomorrow at 5", "Booked!", booking(), "Booked for tomorrow at 17:00.")
    assert not [each for each in thread.messages if "Booked!" in each.shown]
    world.press(MONA, card, "Approve")
    assert thread.answers[-1] == "Booked for tomorrow at 17:00."


def test_booked_beside_an_open_card_is_marked(world):
    thread = world.thread()
    thread.say("book S1001 for Sara tomorrow at 5", ["I have booked it.", booking()])
    assert thread.answers[0] == f"I have booked it ⚠.\n\n{FOOTNOTE}"


def test_a_mails_text_is_sent_back_and_then_marked_on_its_card_alone(world):
    mail = call("send_email", customer="Sara", subject="A flat", body=WRONG)
    card = world.thread().say("mail Sara the cheapest", SEARCH, mail, mail, "Sent.")
    assert world.model.results[-1]["unsourced"] == ["123,000"]
    assert "123,000 ⚠" in card.shown
    assert FOOTNOTE in card.shown
    world.press(MONA, card, "Approve")
    [sent] = world.mailbox.received
    assert sent.get_content().strip() == WRONG


def test_a_draft_never_shows_a_figure_that_has_no_source(world, drafting):
    search = call("search_properties", district="Smouha")
    answer = world.thread().say("flats in Smouha", search, "Here they are. There are 9,999 flats.", "There are some.")
    streamed = str([given["chunks"] for method, given in world.slack.calls if method == "chat.appendStream"])
    assert ("There are some." in answer.shown, "Search properties" in streamed, "9,999" in streamed) == (
        True,
        True,
        False,
    )
