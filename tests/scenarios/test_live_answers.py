"""Status, steps and streaming are a courtesy: whatever becomes of them, the answer arrives whole and once."""

from itertools import permutations

import pytest

from bot.surfaces.slack import live
from store.chat.approvals import Approval
from store.chat.inbox import Feedback
from tests.fakes import slack_events
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.firm import HALA, MONA
from tests.world import booking

ANSWER = "There are several flats, and the first is the cheapest."


def test_a_status_then_steps_then_the_streamed_answer(world, drafting):
    thread = world.thread()
    reply = thread.say("flats in Maadi", call("search_properties", district="Maadi"), ANSWER)
    assert thread.statuses == ["processing", "active"]
    assert world.slack.called("agents.sessions.setStatus")[0]["title"] == "flats in Maadi"
    assert reply.steps[1:] == [("Search properties", "in_progress"), ("Search properties", "complete")]
    chunks = [chunk for each in world.slack.called("chat.appendStream") for chunk in each["chunks"]]
    assert "".join(chunk["text"] for chunk in chunks if chunk["type"] == "markdown_text") == ANSWER
    assert (thread.messages, thread.answers, reply.is_streaming) == ([reply], [ANSWER], False)


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("agents.sessions.setStatus", "not_allowed"),
        ("agents.sessions.setStatus", 429),
        ("chat.startStream", "not_allowed"),
        ("chat.startStream", 429),
        ("chat.startStream", "drop_after"),
        ("chat.appendStream", "message_not_in_streaming_state"),
        ("chat.appendStream", "drop_after"),
        ("chat.stopStream", "drop_after"),
        ("chat.stopStream", 429),
        ("chat.update", "drop_after"),
        ("chat.update", "invalid_blocks"),
    ],
)
def test_whatever_slack_refuses_the_answer_arrives_whole_and_once(world, drafting, method, fault):
    world.slack.fail(method, fault)
    thread = world.thread()
    thread.say("hello", ANSWER)
    world.wait(minutes=1)
    assert [each.shown.count(ANSWER) for each in thread.messages if each.shown] == [1]
    assert thread.statuses[-1] == "active"


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("refusal", ["block_mismatch", "edit_window_closed", "a_new_name"])
def test_a_draft_that_cannot_be_edited_is_removed(world, drafting, refusal):
    world.slack.fail("chat.update", refusal)
    thread = world.thread()
    reply = thread.say("flats", call("search_properties", district="Maadi"), ANSWER)
    assert (thread.messages, thread.answers, "Book" in reply.labels) == ([reply], [ANSWER], True)
    assert world.slack.messages[0].is_deleted


@pytest.mark.only_on("sqlite")
def test_a_draft_that_cannot_be_removed_either_loses_its_words(world, drafting):
    world.slack.fail("chat.update", "block_mismatch")
    world.slack.fail("chat.delete", "cant_delete_message")
    thread = world.thread()
    thread.say("hello", ANSWER)
    assert [each.shown.splitlines()[0] for each in thread.messages] == ["…", ANSWER]


@pytest.mark.only_on("sqlite")
def test_each_thread_of_a_dm_has_its_own_title(world):
    dm = world.dm(HALA)
    world.press(HALA, world.open_home(HALA), "Report")
    dm.say("flats in Maadi", "Here.")
    dm.say("villas in Zayed", "Here.")
    dm.upload("stock.csv", "ref,price\nN1,EGP 900000")
    dm.say("", "Seen.", attachments=[{"is_share": True, "text": "Any chalets?"}])
    assert list(world.slack.titles.values()) == ["flats in Maadi", "villas in Zayed", "stock.csv", "Any chalets?"]


def test_a_quick_answer_is_one_post(world):
    thread = world.thread()
    thread.say("flats in Maadi", call("search_properties", district="Maadi"), ANSWER)
    assert (thread.answers, thread.statuses) == ([ANSWER], ["processing", "active"])
    assert [len(world.slack.called(each)) for each in ("chat.startStream", "chat.postMessage")] == [0, 1]


def test_slow_answers_are_streamed_while_the_workspace_has_room(world, monkeypatch):
    monkeypatch.setattr(live, "WORTH_A_DRAFT", 0.01)
    monkeypatch.setattr(live, "MOST_DRAFTS", 2)
    world.model.seconds = 0.3
    threads = [world.thread() for _ in range(4)]
    world.send(*(each.saying("flats", call("search_properties"), ANSWER) for each in threads[:3]))
    assert len(world.slack.called("chat.startStream")) == 2
    threads[3].say("flats", call("search_properties"), ANSWER)
    assert len(world.slack.called("chat.startStream")) == 3
    assert [each.answers for each in threads] == [[ANSWER]] * 4


def test_a_long_answer_is_split_and_not_cut(world, drafting):
    words = ["كلمة" + "".join(letters) + "&" for letters in permutations("بتجدرسصعف", 4)]
    thread = world.thread()
    thread.say("go on", " ".join(words))
    assert len(thread.messages) > 3
    assert " ".join(thread.answers).split() == words


def test_in_a_dm_only_the_thread_with_the_open_card_is_suspended(world):
    dm = world.dm()
    dm.say("book it", booking())
    dm.say("thanks", "Welcome.")
    assert [statuses[-1] for statuses in world.slack.statuses.values()] == ["suspended", "active"]


def test_a_pause_and_its_end_change_the_status(world):
    thread = world.thread()
    card = thread.say("book it", booking(), "Booked.")
    assert thread.statuses[-1] == "suspended"
    world.press(MONA, card, "Approve")
    assert thread.statuses[-1] == "active"


@pytest.mark.parametrize("place", ["thread", "dm"])
def test_after_stop_there_is_no_call_and_no_card(world, place):
    thread, gate = getattr(world, place)(), world.model.hold()
    world.deliver(asked := thread.saying("book it", booking()))
    eventually(lambda: gate.arrived)
    where = {"channel": thread.channel, "thread_ts": asked["event"]["ts"]}
    [stopped] = world.send(slack_events.event({"type": "agent_session_stopped", "user": MONA.id, **where}))
    gate.open()
    assert (stopped.shown, world.rows(Approval), len(world.model.requests)) == ("Stopped.", [], 1)
    assert world.slack.statuses[tuple(where.values())][-1] == "active"
    assert "Yes." in thread.say("still there?", "Yes.").shown


def test_thumbs_are_stored_and_the_last_one_counts(world):
    reply = world.thread().say("hello", "Hi.")
    [thumbs] = reply.blocks[-1]["elements"]
    for thumb in ("positive_button", "negative_button"):
        world.send(slack_events.press(MONA, reply, thumbs[thumb] | {"action_id": thumbs["action_id"]}))
    assert [(each.user_id, each.good) for each in world.rows(Feedback)] == [(MONA.id, False)]
