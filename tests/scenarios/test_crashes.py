"""A whole booking, with the process dying after each commit and each send in turn."""

import asyncio
from contextlib import suppress
from itertools import count

import pytest

from bot.work import notices, ticks
from store.brokerage.links import SheetLink
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.conversations import Conversation, Item
from store.engine.db import Job, Stale
from store.firm.audit import AuditEntry
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.fuse import Dead
from tests.world import booking
from tools.imports import importer
from tools.kit.errands import Errands
from tools.listings import rules as listings


@pytest.mark.parametrize("part", range(3))
@pytest.mark.slow
def test_a_booking_survives_a_crash_at_every_point(world, drafting, part):
    """Each round dies once, one step later than the last, until a round is left with no step to die at."""
    world.desk()("update_settings", reminders="none")
    crashed_after = set()
    for booked, step in enumerate(count(1 + part, 3), 1):
        world.clock.move(minutes=2)  # Past what is cached, so that every round has the same steps.
        world.fuse.blow_after(step)
        thread, day = world.thread(), f"2027-03-{booked:02}"
        asked = thread.saying("book it", call("get_property", ref=["S1001"]), booking(day=day), "Booked it for Sara.")
        world.survive(asked)
        [card] = (each for each in thread.messages if each.labels)
        world.survive(world.pressing(MONA, card, "Approve"))

        assert [str(each.starts_at.date()) for each in world.rows(Viewing)][booked - 1 :] == [day]
        assert sum(each.tool == "create_viewing" for each in world.rows(AuditEntry)) == booked
        shown = "\n".join(each.shown for each in thread.messages)
        assert shown.count("Booked it for Sara.") == 1, (step, shown)
        assert [each for each in thread.messages if "Book viewing" in each.shown] == [card]
        assert ("Approved by" in card.shown, thread.statuses[-1]) == (True, "active")
        assert len({mail["Message-ID"] for mail in world.mailbox.received}) == booked
        if not world.fuse.blown_by:
            break
        crashed_after.add(world.fuse.blown_by)
    assert crashed_after > {"commit"}


def test_a_message_is_answered_when_the_process_dies_just_after_the_ack(world):
    thread = world.thread()
    world.settle()
    world.fuse.blow_after(1)
    assert world.deliver(thread.saying("hello", "Hi.")) == [{}]
    world.survive()
    assert (world.fuse.blown_by, thread.answers) == ("commit", ["Hi."])


def test_a_worker_that_was_frozen_commits_nothing_stale(world):
    thread, gate = world.thread(), world.model.hold()
    world.add_replica()
    world.deliver(thread.saying("book it", booking()))
    eventually(lambda: gate.arrived)

    [conversation] = world.rows(Conversation)
    world.background.run(world.add_replica().service.agent.advance(conversation.org_id, conversation.id))
    transcript = [item.body for item in world.rows(Item)]
    gate.open()
    eventually(lambda: "overtaken" in str(world.log))
    world.settle()

    assert [item.body for item in world.rows(Item)] == transcript
    assert [each.labels for each in thread.messages if each.shown] == [["Approve", "Reject"]]


SHEET = "Code,Type,Bedrooms,District,Price\nL1,flat,3,Maadi,EGP 1000000"


def kill_the_process_in(world, monkeypatch, module, name, times=100):
    """Gives the list of its deaths so far."""
    real, deaths = getattr(module, name), []

    def deadly(*given, **named):
        if len(deaths) == times:
            return real(*given, **named)
        if not world.fuse.has_blown:
            deaths.append(name)
        world.fuse.has_blown = True
        raise Dead

    monkeypatch.setattr(module, name, deadly)
    return deaths


def keep_restarting(world):
    for _life in range(6):
        with suppress(Dead):
            world.survive()
            return
    raise AssertionError("It dies at every start")


def test_a_file_that_kills_the_process_does_not_do_so_twice(world, monkeypatch):
    deaths, dm = kill_the_process_in(world, monkeypatch, importer, "table_of"), world.dm(HALA)
    world.settle()
    world.deliver(dm.saying("", subtype="file_share", files=[world.slack.upload("stock.csv", SHEET.encode())]))
    keep_restarting(world)
    assert (len(deaths), "could not finish that" in dm.messages[-1].shown) == (1, True)
    dm.say("hello", "Hi.")
    assert dm.answers[-1] == "Hi."


def test_a_click_that_kills_the_process_is_given_up_and_a_bystander_is_answered(world, monkeypatch):
    thread, bystander = world.thread(), world.thread(KARIM)
    card = thread.say("book it", booking())
    gate = world.model.hold()
    world.deliver(bystander.saying("my viewings?", call("list_viewings"), "None."))
    eventually(lambda: gate.arrived)
    deaths = kill_the_process_in(world, monkeypatch, listings, "require_available")
    world.deliver(world.pressing(MONA, card, "Approve"))
    eventually(lambda: deaths)
    gate.open()
    keep_restarting(world)
    assert (len(deaths), world.rows(Viewing), bystander.answers) == (3, [], ["None."])
    assert "could not finish that" in thread.messages[-1].shown


def test_a_turn_that_was_merely_at_work_during_two_kills_is_answered(world, monkeypatch):
    deaths, thread = kill_the_process_in(world, monkeypatch, listings, "require_available", times=2), world.thread()
    world.settle()
    world.deliver(thread.saying("book it", booking()))
    keep_restarting(world)
    assert (len(deaths), thread.messages[-1].labels) == (2, ["Approve", "Reject"])


def test_a_reminder_that_kills_the_process_is_dropped(world, monkeypatch):
    world.desk(MONA)("create_viewing", property="S1001", customer="Sara", day="today", time="17:00")
    world.settle()
    deaths, before = kill_the_process_in(world, monkeypatch, notices, "notice"), len(world.rows(Reminder))
    world.clock.set("2027-01-04T16:00")
    keep_restarting(world)
    assert (len(deaths), len(world.rows(Reminder))) == (2, before - 1)


def test_a_linked_sheet_that_kills_the_process_waits_for_a_review(world, site, monkeypatch):
    hala = world.desk(HALA)
    hala("link_sheet", url=site.put("/stock.csv", SHEET))
    world.settle()
    deaths = kill_the_process_in(world, monkeypatch, importer, "table_of", times=2)
    for _turn in range(4):
        world.clock.move(hours=1)
        keep_restarting(world)
    [told] = world.dm(HALA).messages
    assert (len(deaths), len(site.requests), "crashed twice" in told.shown) == (2, 3, True)

    hala("review_sheet")
    site.put("/stock.csv", SHEET.replace("1000000", "990000"))
    assert "was updated" in world.wait(hours=1)[0].shown


@pytest.mark.parametrize("interruption", [Stale, asyncio.CancelledError])
def test_two_downloads_that_are_cut_short_are_no_crashes(world, site, monkeypatch, interruption):
    async def interrupted(*_given):
        raise interruption

    world.desk(HALA)("link_sheet", url=site.put("/stock.csv", SHEET))
    rules, [link] = world.bot.service.agent.rules, world.rows(SheetLink)
    world.stop()
    with monkeypatch.context() as patch:
        patch.setattr(Errands, "run", interrupted)
        for _turn in range(2):
            world.clock.move(hours=1)
            with suppress(asyncio.CancelledError):
                asyncio.run(ticks.sync_sheet(world.database, rules, Job("sync", link.org_id, str(link.id))))
    site.put("/stock.csv", SHEET.replace("1000000", "990000"))
    assert "was updated" in world.wait(hours=1)[0].shown


def test_a_reminder_that_stays_stale_is_tried_once_a_tick(world, monkeypatch):
    tries = []

    def stale(*_given, **_named):
        tries.append(1)
        assert len(tries) < 5
        raise Stale

    world.desk(MONA)("set_reminder", text="ring Sara", day="today", time="17:00")
    [reminder] = [each for each in world.rows(Reminder) if each.text == "ring Sara"]
    monkeypatch.setattr(notices, "fire", stale)
    world.clock.set("2027-01-04T17:01")
    asyncio.run(ticks.send_reminders(world.database, None, Job("remind", reminder.org_id, f"slack:{reminder.kind}")))
    assert len(tries) == 1
