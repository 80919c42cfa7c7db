"""Nothing that is stored spoils a thread, and a database in trouble costs one apology and no storm."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event, text, update

from bot.work import backoff
from store.chat.conversations import Item
from store.engine import database as engine_module
from tests.fakes.loopback import eventually
from tests.fakes.model import Call, Refused, call
from tests.firm import MONA

POISONS = [
    '{"role": "user", "content": "\\ud83d"}',
    '{"type": "future_item"}',
    "{cut",
    "[]",
    '{"type": "function_call"}',
]
POISONS += ['{"type": "function_call_output", "call_id": "x", "output": "http://{"}']


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_PAUSE", 0.02)
    monkeypatch.setattr(engine_module, "BROKEN_FOR_SECONDS", 1)


def test_half_a_character_in_a_models_arguments_breaks_nothing(world):
    world.settings["simsar_context_tokens"] = 6000  # So that it reaches the recap too.
    thread = world.thread()
    half = Call("search_properties", '{"city": "Cairo", "words": "\\ud83d"}')
    thread.say("find", half, Call("set_reminder", json.dumps({"text": "\ud83d\0", "day": "friday", "time": "10:00"})))
    for page in range(1, 6):
        thread.say(f"page {page}", call("get_property", ref=[f"S100{page}", "S1010", "S1011"]), f"Page {page}.")
    still_open = "(Nothing on an open card is done until it is approved.)"
    assert thread.answers == [f"Page {page}.\n\n{still_open}" for page in range(1, 6)]


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("state", ["local", "previous_response"])
@pytest.mark.parametrize("poison", POISONS)
def test_no_stored_item_poisons_a_thread(world, poison, state):
    world.stop(simsar_state=state)
    thread = world.thread()
    thread.say("find", call("search_properties"), "Many.")
    with world.database.engine.begin() as connection:
        connection.execute(update(Item).where(Item.position == 3).values(body=poison))
    world.model.responses.clear()
    thread.say("hello", "Hi, see https://a.example")
    thread.say("again", "Hi again.")
    world.model.violations.clear()
    assert [each[:2] for each in thread.answers] == ["Ma", "Hi", "Hi"]


@pytest.mark.only_on("sqlite")
def test_a_request_that_is_refused_for_another_reason_costs_no_history(world):
    thread = world.thread()
    thread.say("remember 42", "Yes.")
    world.model.faults += [Refused("Unsupported parameter.")] * 3
    thread.say("hello", "Hi.")
    world.model.faults.clear()
    thread.say("again", "Hi.")
    assert "remember 42" in world.model.last_seen


def stop_writes(world):
    """As a full disk does, or a replica that has become read-only. Gives the way to mend it."""
    engine = world.bot.database.engine

    def spoil(_connection, cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE")):
            cursor.execute("PRAGMA query_only = ON" if world.database.file else "SET TRANSACTION READ ONLY")

    def mend():
        event.remove(engine, "before_cursor_execute", spoil)
        engine.dispose()

    event.listen(engine, "before_cursor_execute", spoil)
    return mend


def test_when_nothing_can_be_stored_the_user_is_told_once_and_health_fails(world):
    gate, thread = world.model.hold(), world.thread()
    world.deliver(thread.saying("hello", "Hi."))
    eventually(lambda: gate.arrived)
    mend = stop_writes(world)
    gate.open()

    def failures():
        world.bot.hurry()
        return sum(line["event"] == "job failed" for line in world.log)

    eventually(lambda: failures() >= 4, pause=0.05)
    assert (world.get("/healthz")[0], len(world.model.requests)) == (503, 1)
    assert [each.shown[:23] for each in thread.messages] == ["I cannot store anything"]
    mend()
    world.settle()
    assert (thread.answers, len(world.model.requests)) == (["Hi."], 1)
    eventually(lambda: world.get("/healthz")[0] == 200, pause=0.1)


@pytest.mark.only_on("postgresql")
def test_an_error_that_will_not_pass_is_not_waited_out(world):
    with world.database.engine.begin() as connection:
        connection.execute(text("CREATE INDEX too_narrow ON items (body)"))  # An entry holds about 2,700 bytes.
    noise = " ".join(str(hash(str(number))) for number in range(500))
    assert "Something went wrong" in world.thread().say("hello", noise).shown
    assert len(world.model.requests) <= 4


@pytest.mark.only_on("sqlite")
def test_an_ack_does_not_wait_for_a_long_write_and_survives_a_restart(world):
    thread = world.thread()
    card = thread.say("remind me", call("set_reminder", text="Call", day="friday", time="10:00"), "Set.")
    with closing(sqlite3.connect(world.database.file)) as importer:
        importer.execute("BEGIN IMMEDIATE")
        assert world.deliver(world.pressing(MONA, card, "Approve")) == [{}]
        assert world.deliver(world.dm().saying("hello", "Hi.")) == [{}]
        world.fuse.has_blown = True
    world.stop()
    world.fuse.has_blown = False
    world.settle()
    eventually(lambda: (thread.answers, world.dm().answers) == (["Set."], ["Hi."]))
