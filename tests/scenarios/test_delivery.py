"""Every message is answered once and in order, whatever Slack does to it."""

import pytest

from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from tests.fakes import slack_events
from tests.fakes.loopback import eventually
from tests.fakes.slack_events import event
from tests.firm import GUEST, KARIM


def as_mention(payload):
    return event(payload["event"] | {"type": "app_mention"})


@pytest.mark.parametrize("order", ["message first", "mention first", "together"])
def test_a_mention_that_arrives_twice_is_one_turn(world, order):
    thread = world.thread()
    copies = [message := thread.saying("hello", "Hi."), as_mention(message)]
    if order == "together":
        world.send(*copies)
    for copy in {"message first": copies, "mention first": copies[::-1]}.get(order, ()):
        world.send(copy)
    assert (thread.answers, len(world.model.requests)) == (["Hi."], 1)


def test_a_retry_is_answered_but_not_again_after_a_day_and_a_restart(world):
    thread = world.thread()
    message = thread.saying("hello", "Hi.")
    world.deliver(message, retry=1)
    world.wait(days=1)
    world.stop()
    assert world.deliver(message, retry=3) == [{}]
    world.settle()
    assert thread.answers == ["Hi."]


def test_the_ack_waits_for_neither_the_model_nor_users_info(world):
    thread, lookup, thinking = world.thread(), world.slack.hold("users.info"), world.model.hold()
    world.clock.move(hours=1)
    for gate, text in ((lookup, "one"), (thinking, "two")):
        assert world.deliver(thread.saying(text, text.title())) == [{}]
        eventually(lambda gate=gate: gate.arrived)
        gate.open()
    world.settle()
    assert thread.answers == ["One", "Two"]


def test_auth_test_may_fail_once(world):
    world.slack.fail("auth.test", "internal_error")
    assert "Hi." in world.thread().say("hello", "Hi.").shown


def test_someone_known_is_answered_while_users_info_fails(world):
    world.clock.move(hours=1)
    world.slack.fail("users.info", *["accesslimited"] * 9)
    assert "Hi." in world.thread().say("hello", "Hi.").shown


def test_messages_typed_quickly_are_handled_in_the_order_written(world):
    thread, gate = world.thread(), world.model.hold()
    first, second, third = (thread.saying(text, text.title()) for text in ("one", "two", "three"))
    for message in (first, third, second):
        world.deliver(message)
    gate.open()
    world.settle()
    assert thread.answers == ["One", "Two", "Three"]


def test_in_a_thread_it_speaks_only_when_spoken_to(world):
    thread = world.thread()
    thread.say("hello", "Hi Mona.")
    thread.say("lunch?", by=KARIM)
    thread.say(f"<@{KARIM.id}> yes, at two")
    thread.say("and flats?", "Yes, Mona.")
    thread.say("me too", "Hi Karim.", by=KARIM, mention=True)
    thread.say("he stole you")
    assert thread.answers == ["Hi Mona.", "Yes, Mona.", "Hi Karim."]


@pytest.mark.parametrize(
    "noise", [{"bot_id": "B9"}, {"subtype": "channel_join"}, {"subtype": "message_changed"}, {"type": "reaction_added"}]
)
def test_what_no_person_said_is_acked_and_dropped(world, noise):
    assert world.send(world.thread().saying("hello", **noise)) == []
    assert world.rows(Event) == []


def test_a_guest_is_turned_away_without_the_model(world):
    assert "only with full members" in world.thread(GUEST).say("hello").shown
    assert world.model.requests == []


def test_a_request_that_slack_did_not_sign_is_refused(world):
    forged = slack_events.over_http(world.http, world.bot.url, world.thread().saying("hello"), secret="a guess")
    assert world.background.run(forged) is None
    assert world.rows(Event) == []


@pytest.mark.parametrize("fault", [500, "internal_error", "drop", "drop_after"])
def test_a_failed_send_is_repeated_in_order_and_only_if_it_did_not_arrive(world, fault):
    thread = world.thread()
    world.slack.fail("chat.postMessage", fault)
    thread.say("one", "One")
    thread.say("two", "Two")
    world.wait(seconds=5)
    assert thread.answers == ["One", "Two"]


def test_nothing_is_sent_before_retry_after(world):
    thread = world.thread()
    world.slack.fail("chat.postMessage", 429)
    thread.say("one", "One")
    thread.say("two", "Two")
    world.wait(seconds=28)
    assert len(world.slack.called("chat.postMessage")) == 1
    world.wait(seconds=2)
    assert thread.answers == ["One", "Two"]


def test_a_permanent_error_ends_the_retries_and_is_logged(world):
    thread = world.thread()
    world.slack.fail("chat.postMessage", "channel_not_found")
    thread.say("one", "One")
    world.wait(minutes=5)
    assert len(world.slack.called("chat.postMessage")) == 1
    assert "failed" in [entry.outcome for entry in world.rows(OutboxEntry)]
    assert [line["cause"] for line in world.log if line["event"] == "undeliverable"] == ["channel_not_found"]
    assert "Two" in thread.say("two", "Two").shown
