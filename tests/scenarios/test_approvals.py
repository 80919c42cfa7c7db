"""Nothing changes without a click, and a click acts once."""

from itertools import permutations

import pytest

from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from store.firm.audit import AuditEntry
from tests.fakes.model import call
from tests.firm import GUEST, HALA, KARIM, MONA, RITA
from tests.world import NOT_YET, booking


def whispers(messages):
    return [each for each in messages if each.only_for]


@pytest.mark.parametrize("second", ["Approve", "Reject"])
def test_of_two_clicks_at_once_one_decides_and_the_other_is_told(world, second):
    thread = world.thread()
    card = thread.say("book it", booking(), "Settled.")
    world.add_replica()
    brought = world.send(world.pressing(MONA, card, "Approve"), world.pressing(HALA, card, second))

    # A private note cannot be looked for, so two processes that share a SQLite file may each send it.
    [approval], [told] = world.rows(Approval), {each.only_for: each for each in whispers(brought)}.values()
    assert len(world.rows(Viewing)) == (approval.status == "applied")
    assert approval.decided_by == (MONA if told.only_for == HALA.id else HALA).name
    assert "already closed" in told.shown
    assert thread.answers == ["Settled."]


def test_only_the_requester_or_a_manager_may_decide(world):
    card = world.thread().say("book it", booking(), "Booked.")
    for person in (KARIM, GUEST, RITA):
        [refusal] = world.press(person, card, "Approve")
        assert refusal.only_for == person.id
    assert world.rows(Viewing) == []
    world.press(MONA, card, "Approve")
    assert len(world.rows(Viewing)) == 1


def test_a_manager_approves_on_the_requesters_behalf_and_the_record_says_so(world):
    world.press(HALA, world.thread().say("book it", booking(), "Booked."), "Approve")
    [viewing], entry = world.rows(Viewing), world.rows(AuditEntry)[-1]
    assert (viewing.agent.name, entry.asked_by, entry.approved_by) == (MONA.name, MONA.id, HALA.id)


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_three_writes_are_decided_in_any_order_before_the_model_resumes(world, order):
    thread, hours = world.thread(), ("10:00", "13:00", "16:00")
    writes = [booking(f"S100{at + 1}", time=hour) for at, hour in enumerate(hours)]
    cards = world.send(thread.saying("book three", writes, "All settled."))
    for decided, at in enumerate(order):
        assert sum("Approve" in card.labels for card in cards) == 3 - decided
        assert len(world.model.requests) == 1
        world.press(MONA, cards[at], "Reject" if at == 1 else "Approve")
    assert sorted(viewing.listing.ref for viewing in world.rows(Viewing)) == ["S1001", "S1003"]
    assert thread.answers == ["All settled."]


def test_a_late_click_on_a_replaced_card_books_nothing(world):
    thread = world.thread()
    old = thread.say("book it at 3", booking(time="15:00"))
    late = world.pressing(MONA, old, "Approve")
    new = thread.say("make it 4", booking(time="16:00"), "Booked.")
    assert "Replaced" in old.shown
    world.send(late)
    assert world.rows(Viewing) == []
    world.press(MONA, new, "Approve")
    assert [viewing.starts_at.hour for viewing in world.rows(Viewing)] == [14]


def test_a_question_is_answered_while_a_card_stays_open(world):
    thread = world.thread()
    card = thread.say("book it", booking())
    thread.say("does it have parking?", call("get_property", ref=["S1001"]), "No.", "Booked.")
    assert world.model.results[0]["status"] == "awaiting approval"
    world.press(MONA, card, "Approve")
    assert len(world.rows(Viewing)) == 1
    news = world.model.requests[-1]["input"][-1]
    assert (news["role"], news["content"][:6]) == ("user", "[data]")
    assert thread.answers == [f"No.\n\n{NOT_YET}", "Booked."]


def test_overlapping_slots_approved_at_once_make_one_viewing(world):
    first = world.thread().say("book one", booking("S1001"), "Settled.")
    second = world.thread().say("book another", booking("S1002", "Omar", time="17:15"), "Settled.")
    world.add_replica()
    world.send(*(world.pressing(MONA, card, "Approve") for card in (first, second)))
    [viewing] = world.rows(Viewing)
    [lost] = (card for card in (first, second) if "could not be done" in card.shown)
    assert f"has a viewing at {viewing.listing.ref}" in lost.shown


def test_a_card_shows_all_of_a_long_address(world):
    address = " ".join(f"Street{number}" for number in range(29))
    world.desk()("update_property", property="S1001", address=address)
    assert address in world.thread().say("book it", booking()).shown


def test_a_card_that_slack_refuses_is_a_visible_failure(world):
    world.slack.fail("chat.postMessage", "invalid_blocks")
    thread = world.thread()
    assert "could not show the card" in thread.say("book it", booking()).shown
    assert [approval.status for approval in world.rows(Approval)] == ["withdrawn"]
    assert "Yes." in thread.say("still there?", "Yes.").shown


def test_a_flat_sold_between_card_and_click_is_not_booked(world):
    card = world.thread().say("book it", booking(), "Sorry.")
    world.desk()("update_property", property="S1001", status="sold")
    world.press(MONA, card, "Approve")
    assert world.rows(Viewing) == []
    assert "it is sold" in card.shown


def test_other_facts_at_the_click_need_a_fresh_card(world):
    card = world.thread().say("book it", booking(), "Booked.")
    world.desk()("update_property", property="S1001", price=9_876_000)
    [fresh] = world.press(MONA, card, "Approve")
    assert (world.rows(Viewing), "9,876,000" in fresh.shown) == ([], True)
    assert "Booked." in world.press(MONA, fresh, "Approve")[-1].shown
    assert len(world.rows(Viewing)) == 1


def test_tomorrow_is_counted_from_the_message(world):
    world.clock.set("2027-01-04 23:58")
    card = world.thread().say("book it", booking(), "Booked.")
    world.clock.move(minutes=5)
    world.press(MONA, card, "Approve")
    assert world.rows(Viewing)[0].starts_at.day == 5


@pytest.mark.parametrize(("day", "until"), [("friday", "2027-01-05 09:01"), ("today", "2027-01-04 17:00")])
def test_a_card_expires_after_a_day_or_when_its_time_has_passed(world, day, until):
    card = world.thread().say("book it", booking(day=day))
    late = world.pressing(MONA, card, "Approve")
    world.wait(until)
    assert (card.labels, "Expired" in card.shown) == ([], True)
    world.send(late)
    assert world.rows(Viewing) == []


def test_a_model_cannot_pass_off_a_refused_write_as_done(world):
    reply = world.thread().say("book it", booking("S9999"), "See you there!")
    assert "See you there!\n\n(Nothing was changed.)" in reply.shown
