"""A whole booking, with the process dying after each commit and each send in turn."""

from itertools import count
from unittest.mock import Mock

import pytest

from store import leases
from store.brokerage.viewings import Viewing
from store.chat.conversations import Conversation, Item
from store.firm.audit import AuditEntry
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.firm import MONA
from tests.world import booking


@pytest.mark.parametrize("part", range(3))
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


@pytest.mark.only_on("postgresql")
def test_a_job_whose_end_was_not_recorded_does_not_block_its_conversation(world, monkeypatch):
    thread, give_up = world.thread(), Mock(side_effect=ConnectionResetError)
    with monkeypatch.context() as broken:
        broken.setattr(leases, "give_up", give_up)
        world.deliver(thread.saying("one", "One"))
        eventually(lambda: give_up.called)
    thread.say("two", "Two")
    assert thread.answers == ["One", "Two"]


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
