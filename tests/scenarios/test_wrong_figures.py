"""A model that misquotes its results, or says that it has done what it has not."""

import pytest

from tests.fakes.model import call
from tests.firm import KARIM, MONA, for_sale
from tests.world import NOT_YET, booking

SEARCH = call("search_properties", city="Alexandria", type="apartment", max_price=3_000_000)
PRICE = for_sale(city="Alexandria", type="apartment")[0]["price"]
RIGHT, WRONG = f"The cheapest is EGP {PRICE:,}.", "The cheapest is EGP 123,000."
FOOTNOTE = "⚠ marks what is not from the records."
CHEAPEST = for_sale(city="Alexandria", type="apartment")[0]["ref"]
BY_REFERENCE = f"The cheapest is {{{CHEAPEST}.price}}."
every_state = pytest.mark.parametrize("state", ["local", "conversation", "previous_response"])


def test_a_right_answer_costs_no_extra_call(world):
    thread = world.thread()
    thread.say("cheapest flat?", SEARCH, RIGHT)
    assert thread.answers == [RIGHT]
    assert len(world.model.requests) == 2


@every_state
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
    assert thread.answers[0] == f"I have booked it ⚠.\n\n{FOOTNOTE}\n\n{NOT_YET}"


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


@every_state
def test_a_reference_is_written_out_in_the_readers_language_and_in_a_later_turn(world, state):
    world.settings["simsar_state"] = state
    thread = world.thread()
    thread.say("cheapest flat?", SEARCH, BY_REFERENCE)
    thread.say("أرخص شقة بكام؟", "أرخص شقة سعرها {#1.price} جنيه.")
    assert thread.answers == [RIGHT, f"أرخص شقة سعرها {PRICE:,} ج.م."]
    assert len(world.model.requests) == 3


@every_state
def test_a_reference_to_nothing_goes_back_once_and_is_then_marked(world, state):
    world.settings["simsar_state"] = state
    thread = world.thread()
    thread.say("cheapest flat?", SEARCH, *["It has {#1.garden_size}."] * 2)
    assert "{#1.garden_size}: no result has this field" in world.model.requests[-1]["input"][-1]["content"]
    assert thread.answers == [f"It has … ⚠.\n\n{FOOTNOTE}"]


def test_a_draft_shows_a_reference_only_as_its_value(world, drafting):
    world.thread().say("cheapest flat?", SEARCH, f"Here they are. {BY_REFERENCE}")
    chunks = [chunk for each in world.slack.called("chat.appendStream") for chunk in each["chunks"]]
    assert "".join(each.get("text", "") for each in chunks) == f"Here they are. {RIGHT}"


def test_a_draft_never_shows_a_figure_in_the_wrong_currency(world, drafting):
    world.thread().say("cheapest flat?", SEARCH, f"Here they are. The cheapest is USD {PRICE:,}.", RIGHT)
    assert "USD" not in str(world.slack.called("chat.appendStream"))


@every_state
def test_a_mails_references_are_written_out_on_its_card_and_in_what_is_sent(world, state):
    world.settings["simsar_state"] = state
    mail = call("send_email", customer="Sara", subject="From {#1.price}", body=BY_REFERENCE)
    card = world.thread().say("mail Sara the cheapest", SEARCH, mail, "Sent.")
    assert (RIGHT in card.shown, "{" in card.shown, "⚠" in card.shown) == (True, False, False)
    world.press(MONA, card, "Approve")
    [sent] = world.mailbox.received
    assert (sent["Subject"], sent.get_content().strip()) == (f"From EGP {PRICE:,}", RIGHT)


def test_a_viewings_time_comes_with_its_weekday(world):
    thread = world.thread()
    card = thread.say("book S1001 for Sara tomorrow at 5", booking(), "Booked for Friday {starts_at}.")
    world.press(MONA, card, "Approve")
    assert thread.answers[-1] == "Booked for Tuesday 5 January 2027, 17:00."


def test_a_reference_does_not_reach_what_a_colleague_was_told(world):
    thread = world.thread()
    thread.say("Sara's number?", call("get_customer", customer="Sara"), "It is {Sara.phone}.")
    assert [each for each in world.slack.messages if "It is +201223456789." in each.shown and each.channel == MONA.dm]
    thread.say("what was it?", *["It is {Sara.phone}."] * 2, by=KARIM, mention=True)
    assert thread.answers[-1] == f"It is … ⚠.\n\n{FOOTNOTE}"


def test_braces_in_a_note_are_saved_and_quoted_as_they_are(world):
    note = "Send her {total} flats at most"
    dm = world.dm()
    saving = call("update_customer", customer="Sara", note=note)
    card = dm.say(f"note on Sara: {note}", SEARCH, saving, f"The note says: {note}")
    assert note in card.shown
    assert f"The note says: {note}" in "".join(each.shown for each in world.press(MONA, card, "Approve"))


def test_while_a_card_is_open_every_answer_says_that_it_is_not_done(world):
    thread = world.thread()
    card = thread.say("book S1001 for Sara tomorrow at 5", booking())
    thread.say("yes, go ahead", "All sorted, she is expecting you.")
    assert thread.answers[-1] == f"All sorted, she is expecting you.\n\n{NOT_YET}"
    world.press(MONA, card, "Reject")
    thread.say("thanks", "You are welcome.")
    assert thread.answers[-1] == "You are welcome."
