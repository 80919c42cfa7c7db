"""Reminders and calendar invitations follow a viewing through every change."""

import pytest
from icalendar import Calendar

from store.brokerage.viewings import Viewing
from store.chat.conversations import Conversation
from store.firm import members
from tests.fakes.model import call
from tests.firm import CAIRO, KARIM, MONA
from tests.world import booking
from tools.kit import notices
from tools.kit.views import View


@pytest.fixture
def thread(world):
    """One in which today's 17:00 viewing has been booked."""
    thread = world.thread()
    thread.approve("book it", booking(day="today"), "Booked.")
    return thread


def move(thread, time):
    thread.approve(f"move it to {time}", call("reschedule_viewing", viewing=1, day="today", time=time), "Moved.")


def cancel(thread):
    thread.approve("cancel it", call("cancel_viewing", viewing=1), "Cancelled.")


def test_a_reminder_has_the_phone_a_map_and_buttons_and_comes_once_from_two_replicas(world, thread):
    world.add_replica()
    assert world.wait("2027-01-04 15:59:59") == []
    [reminder] = world.wait(seconds=1)
    assert (reminder.channel, reminder.labels) == (MONA.dm, ["Move", "Cancel viewing"])
    assert all(fact in reminder.shown for fact in ("+201223456789", "S1001", "17:00 (Africa/Cairo)", "google.com/maps"))


def test_a_cancelled_viewing_has_no_reminder(world, thread):
    world.wait("2027-01-04 12:00")
    cancel(thread)
    assert world.wait("2027-01-04 16:00") + world.wait("2027-01-04 20:00") == []


def test_a_moved_viewing_is_reminded_of_at_its_new_time(world, thread):
    move(thread, "19:00")
    assert world.wait("2027-01-04 16:00") == []
    [reminder] = world.wait("2027-01-04 18:00")
    assert "19:00" in reminder.shown


@pytest.mark.parametrize(("back_at", "reminders"), [("16:05", 1), ("17:05", 0)])
def test_after_downtime_a_reminder_comes_once_if_it_is_still_of_use(world, back_at, reminders):
    world.thread().approve("book it", booking(), "Booked.")
    world.stop()
    assert len(world.wait(f"2027-01-05 {back_at}")) == reminders


def test_a_reminder_that_slack_held_up_is_taken_back_by_a_cancellation(world, thread):
    world.slack.fail("chat.postMessage", 429)
    world.wait("2027-01-04 16:00")
    cancel(thread)
    assert world.wait(minutes=1) == []


def test_one_calendar_entry_is_booked_moved_moved_and_cancelled(world, thread):
    move(thread, "18:00")
    move(thread, "19:00")
    cancel(thread)
    calendars = [Calendar.from_ical(mail.get_payload(1).get_content()) for mail in world.mailbox.received]
    events = [calendar.events[0] for calendar in calendars]
    assert {tuple(mail.recipients) for mail in world.mailbox.received} == {("sara.nabil@example.com",)}
    assert len({event["uid"] for event in events}) == 1
    assert [event["sequence"] for event in events] == [0, 1, 2, 3]
    assert [event.start.astimezone(CAIRO).hour for event in events] == [17, 18, 19, 19]
    assert [calendar["method"] for calendar in calendars] == ["REQUEST", "REQUEST", "REQUEST", "CANCEL"]


@pytest.mark.parametrize(
    ("day", "time", "why"), [("2027-04-30", "00:30", "does not exist"), ("2027-10-28", "23:30", "happens twice")]
)
def test_a_time_that_the_clock_change_touches_is_a_question(world, day, time, why):
    reply = world.thread().say("book it", booking(day=day, time=time), lambda results: results[-1]["error"])
    assert (why in reply.shown, reply.labels, world.rows(Viewing)) == (True, [], [])


@pytest.mark.parametrize("in_its_thread", [True, False])
def test_a_reply_to_a_reminder_is_about_that_viewing(world, thread, in_its_thread):
    [reminder] = world.wait("2027-01-04 16:00")
    dm = world.dm(MONA, reminder.ts if in_its_thread else None)
    card = dm.say("move it to 6", call("reschedule_viewing", viewing=1, day="today", time="18:00"))
    assert '"viewing_id":1' in world.model.requests[-1]["input"][0]["content"]
    assert "18:00" in card.shown


def test_the_outcome_is_asked_for_once_and_answered_by_a_button(world, thread):
    [question] = world.wait("2027-01-04 18:00")
    assert world.wait(hours=3) == []
    assert not [each for each in world.press(MONA, question, "No-show") if each.is_an_open_card]
    assert world.rows(Viewing)[0].outcome == "no_show"


def test_the_morning_agenda_comes_on_days_with_viewings(world):
    world.desk(MONA)("set_agenda", on=True)
    world.desk()("update_settings", reminders="none")
    world.desk(MONA)("create_viewing", property="S1001", customer="Omar", day="wednesday", time="12:00")
    world.desk(KARIM)("create_viewing", property="S1002", customer="Laila", day="wednesday", time="12:00")
    assert world.wait("2027-01-05 08:00") == []
    [agenda] = world.wait("2027-01-06 08:00")
    assert (agenda.channel, "Omar Fathy" in agenda.shown, "Laila" in agenda.shown) == (MONA.dm, True, False)


def test_new_matches_reach_the_customers_agent_once_in_one_message(world):
    header = "ref,type,price,bedrooms,district,city\n"
    rows = (
        "N1,flat,4000000,3,Smouha,Alexandria\nN2,flat,4100000,4,Smouha,Alexandria\nN3,flat,6000000,3,Smouha,Alexandria"
    )
    world.desk().load(header + rows)
    [news] = world.wait(seconds=1)
    assert (news.channel, [ref in news.shown for ref in ("Sara", "N1", "N2", "N3")]) == (MONA.dm, [1, 1, 1, 0])

    world.desk().load(header + rows.replace("4000000", "3900000"))
    assert world.wait(seconds=1) == []
    world.desk()("update_property", property="N3", price=5_000_000)
    [news] = world.wait(seconds=1)
    assert ("N3" in news.shown, "N1" in news.shown) == (True, False)


def test_notices_that_nobody_answers_do_not_pile_up_in_a_dm(world):
    world.settings["simsar_context_tokens"] = 6000
    desk = world.desk(MONA)
    with world.database.transaction(desk.org_id) as db:
        for number in range(12):
            notices.tell(db, members.find(db, MONA.id), View("News"), news={"text": f"notice {number} " + "x" * 3000})
    world.settle()
    dm = max(world.rows(Conversation), key=lambda each: each.version)
    assert (dm.version, dm.window_start >= 6) == (12, True)
    world.dm(MONA).say("what was that?", "News.")
    assert "notice 11" in world.model.last_seen
