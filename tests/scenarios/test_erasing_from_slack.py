"""A manager erases a client with a card, in a thread that names her and goes on working."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from bot.work import ticks
from store.engine import scrubbing
from tests.fakes.model import call
from tests.firm import HALA, MONA
from tests.world import booking

THEIRS = ("Laila", "Hamdy", "1001112223", "laila@", "afraid of lifts", "PH-77")
ERASING = call("erase_customer", customer="Laila")


@pytest.fixture
def laila(world):
    new = call("create_customer", name="Laila Hamdy", phone="01001112223", email="laila@example.com", campaign="Coast")
    world.settings["simsar_state"] = "conversation"
    world.dm().approve("add Laila", new, "Added.")
    mona = world.desk(MONA)
    mona("update_customer", customer="Laila", note="afraid of lifts")
    mona("register_customer", customer="Laila", developer="Ora", days=30, reference="PH-77")
    mona("create_offer", property="S1002", customer="Laila", amount=900_000)
    world.thread().approve("book her", booking(customer="Laila"), "Booked.")


def left_of_her(world):
    left = world.everything()
    if file := world.database.file:
        left += b"".join(each.read_bytes() for each in file.parent.iterdir()).decode(errors="ignore")
    return [each for each in THEIRS if each in left]


@pytest.mark.usefixtures("laila")
@pytest.mark.parametrize("place", ["dm", "thread"])
def test_she_is_in_no_byte_and_the_thread_goes_on(world, place):
    thread = getattr(world, place)(HALA)
    if file := world.database.file:
        file.with_name(f"{file.name}.before-0001").write_text("Laila Hamdy")
    thread.say("what about Laila?", call("get_customer", customer="Laila"), "She is afraid of lifts.")
    asking = thread.saying("erase Laila", ERASING)
    card = next(each for each in world.send(asking) if "Approve" in each.labels)
    assert card.channel == HALA.dm
    assert all(each in card.shown for each in ("Laila Hamdy", "cannot be undone", "Viewings", "Out of my reach"))

    told = world.press(HALA, card, "Approve")

    assert ("Approved by" in card.shown, "is erased" in told[-1].shown) == (True, True)
    assert not any("Laila" in each.shown for each in (card, *told))
    assert (left_of_her(world), world.send(asking), left_of_her(world)) == ([], [], [])
    assert "Laila" not in str(world.model.conversations)
    thread.say("and Omar?", call("get_customer", customer="Omar"), "Here.", mention=place == "thread")
    assert "Omar Fathy" in world.dm(HALA).messages[-1].shown
    assert (left_of_her(world), "Laila" in str(world.model.requests[-1])) == ([], False)


@pytest.mark.usefixtures("laila")
def test_a_failure_to_scrub_is_tried_again_before_anyone_is_told(world, monkeypatch):
    scrub, tries = scrubbing.scrub_files, []

    def failing_once(*given):
        tries.append(len(world.slack.messages))
        if len(tries) == 1:
            raise RuntimeError("busy")
        return scrub(*given)

    monkeypatch.setattr(scrubbing, "scrub_files", failing_once)
    told = world.press(HALA, world.dm(HALA).say("erase Laila", ERASING), "Approve")
    assert (len(tries), len(set(tries)), "is erased" in told[-1].shown, left_of_her(world)) == (2, 1, True, [])


@pytest.mark.usefixtures("laila")
def test_a_rejection_and_approve_all_erase_nothing(world):
    dm = world.dm(HALA)
    card = dm.say("erase both", [ERASING, call("erase_customer", customer="Omar")])
    assert "approved by itself" in world.press(HALA, card, "Approve all")[-1].shown
    world.press(HALA, card, "Reject")
    assert "error" not in world.desk(HALA)("get_customer", customer="Laila")
    assert "erase both" in world.everything()


def test_the_reason_for_a_loss_is_asked_for_beside_a_models_answer(world):
    dm = world.dm()
    dm.approve("we lost Omar", call("update_customer", customer="Omar", stage="lost"), "Marked.")
    world.press(MONA, dm.messages[-1], "bought elsewhere")
    assert world.desk(MONA)("get_customer", customer="Omar")["lost_reason"] == "bought_elsewhere"


@pytest.mark.only_on("sqlite")
@pytest.mark.usefixtures("laila")
def test_what_a_backup_keeps_in_the_files_is_owned_up_to_and_goes_after_it(world, monkeypatch):
    monkeypatch.setattr("store.engine.database.READERS_SECONDS", 0.01)
    card = world.dm(HALA).say("erase Laila", ERASING)
    with closing(sqlite3.connect(world.database.file)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM customers").fetchall()
        assert "keeps a copy in my files" in world.press(HALA, card, "Approve")[-1].shown
    service = world.bot.service
    world.background.run(ticks.forget_old(service.database, service.model, timedelta(days=90)))
    assert left_of_her(world) == []
