"""What a backup had waiting is done once or told of, and no button comes to mean another row."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.chat.inbox import Feedback
from store.engine.spool import Spool
from tests.bot.restoring import move
from tests.fakes import slack_events
from tests.fakes.loopback import eventually
from tests.fakes.slack import BOT
from tests.firm import KARIM, MONA
from tests.world import booking

OUT_OF_DATE = "no longer on record"
NEXT_WEEK = f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%d}"
pytestmark = pytest.mark.only_on("sqlite")
on_both = pytest.mark.only_on("sqlite", "postgresql")


@pytest.fixture
def world(world):
    world.clock.now = datetime.now(UTC) - timedelta(days=3)  # The commands go by the real clock.
    return world


@pytest.fixture
def restore(simsar, world, tmp_path):
    """On a new machine, which knows nothing of the old database. Gives what was printed, and what was then posted."""

    def run(**settings):
        world.stop()
        url, seen = f"sqlite:///{tmp_path}/new.db", len(world.slack.messages)
        done = simsar("restore", "firm.backup", "--yes", **world.settings | settings, simsar_database_url=url)
        assert done.code == 0, done.err
        move(world, url)
        world.clock.now = max(world.clock.now, datetime.now(UTC))
        world.settle()
        return done.out, world.slack.messages[seen:]

    return run


def leave_work_waiting(world):
    """A reminder that will come due, and a message that is acknowledged and not yet answered."""
    world.desk(MONA)("set_reminder", text="Call the bank", day="tomorrow", time="10:00")
    world.settle()
    world.bot.service.dispatcher.is_alive = False
    thread = world.thread()
    assert world.deliver(thread.saying("hello", "Hi.")) == [{}]
    world.stop()
    return thread


@on_both
def test_stop_back_up_restore_and_start_answers_and_reminds(configured, world, restore):
    thread = leave_work_waiting(world)
    configured("backup", "firm.backup")
    printed, posted = restore()
    assert (thread.answers, len(posted), "2 will be answered or sent" in printed) == (["Hi."], 2, True)
    assert [each.channel for each in posted if "Call the bank" in each.shown] == [MONA.dm]
    assert restore()[1] == []


@pytest.mark.parametrize("is_streamed", [False, True])
def test_what_was_done_after_the_backup_is_not_done_again(request, configured, world, restore, is_streamed):
    if is_streamed:
        request.getfixturevalue("drafting")
    thread = leave_work_waiting(world)
    world.desk(MONA)("set_agenda", on=True)
    configured("backup", "firm.backup")
    world.settle()
    world.wait(days=3)
    printed, posted = restore()
    assert (thread.answers, posted, len(world.model.requests), "as Slack shows" in printed) == (["Hi."], [], 1, True)


def test_where_slack_does_not_say_each_person_is_told(configured, world, restore):
    thread = leave_work_waiting(world)
    configured("backup", "firm.backup")
    world.slack.fail("conversations.replies", 429)
    world.slack.fail("conversations.history", "missing_scope")
    printed, posted = restore()
    [in_the_thread], [in_the_dm] = thread.answers, [each.shown for each in posted if each.channel == MONA.dm]
    assert ("ask again" in in_the_thread, "Call the bank" in in_the_dm, world.model.requests) == (True, True, [])
    assert "2 may have been answered" in printed


def test_a_waiting_post_is_sent_days_later_and_a_waiting_mail_is_told_of(configured, world, restore):
    world.mailbox.refusals.append("451 Later")
    world.desk(MONA)("create_viewing", property="S1002", customer="Sara", day=NEXT_WEEK, time="12:00")
    world.slack.fail("chat.postMessage", 429)
    (thread := world.thread()).say("hello", "Hi.")
    world.stop()
    configured("backup", "firm.backup")
    _printed, posted = restore()
    assert (thread.answers, world.mailbox.received) == (["Hi."], [])
    assert [each.channel for each in posted if "whether the email to Sara Nabil" in each.shown] == [MONA.dm]


def test_a_post_and_a_mail_that_left_after_the_backup_do_not_leave_again(configured, world, restore):
    world.mailbox.refusals.append("451 Later")
    world.desk(MONA)("create_viewing", property="S1002", customer="Sara", day=NEXT_WEEK, time="12:00")
    world.slack.fail("chat.postMessage", 429)
    (thread := world.thread()).say("hello", "Hi.")
    configured("backup", "firm.backup")
    world.wait(minutes=2)
    restore()
    assert (thread.answers, len(world.mailbox.received)) == (["Hi."], 1)


def test_an_event_that_was_left_in_the_spool_is_in_the_backup(configured, world, restore):
    world.settle()
    world.stop()
    thread = world.thread()
    with closing(Spool(world.database.file)) as spool:
        spool.add(world.desk().org_id, "message", thread.saying("hello", "Hi.") | {"bot_user_id": BOT})
    configured("backup", "firm.backup")
    restore()
    assert thread.answers == ["Hi."]


def new_lead(world, name):
    world.desk()("create_customer", name=name, agent="nobody")
    world.settle()
    return next(each for each in world.slack.messages if each.channel == "CLEADS" and name in each.shown)


@on_both
def test_a_claim_from_after_the_backup_gives_away_nothing_and_an_earlier_one_works(configured, world, restore):
    world.desk()("update_settings", lead_channel="CLEADS")
    kept = new_lead(world, "Hany")
    configured("backup", "firm.backup")
    lost, lost_id = new_lead(world, "Laila"), world.rows(Customer)[-1].id
    restore()
    new = new_lead(world, "Nabil")
    assert world.rows(Customer)[-1].id == lost_id

    [told] = world.press(KARIM, lost, "Claim")
    assert (told.only_for, OUT_OF_DATE in told.shown, world.rows(Customer)[-1].agent) == (KARIM.id, True, None)
    world.press(KARIM, kept, "Claim")
    world.press(MONA, new, "Claim")
    assert [each.agent.name for each in world.rows(Customer)[-2:]] == [KARIM.name, MONA.name]


def test_nor_does_a_home_tab_an_open_form_or_a_thumb(configured, world, restore):
    def book(ref):
        world.desk(MONA)("create_viewing", property=ref, customer="Sara", day=NEXT_WEEK, time="12:00")
        return world.thread().say("hello", "Hi.")

    configured("backup", "firm.backup")
    answer = book("S1001")
    world.press(MONA, home := world.open_home(MONA), "Move")
    restore()
    book("S1002")
    before = world.rows(Viewing)[0].starts_at

    [told] = world.press(MONA, home, "Cancel viewing")
    assert (OUT_OF_DATE in told.shown, "S1002" in world.slack.homes[MONA.id].shown) == (True, True)
    world.submit(MONA, day=f"{before + timedelta(days=1):%Y-%m-%d}", time="11:00")
    assert OUT_OF_DATE in world.slack.messages[-1].shown
    [thumbs] = answer.blocks[-1]["elements"]
    world.send(slack_events.press(MONA, answer, thumbs | thumbs["positive_button"]))
    assert (world.rows(Feedback), any(each.is_an_open_card for each in world.slack.messages)) == ([], False)

    answer = world.thread().say("and now", "Hi.")
    [thumbs] = answer.blocks[-1]["elements"]
    world.send(slack_events.press(MONA, answer, thumbs | thumbs["positive_button"]))
    assert len(world.rows(Feedback)) == 1


def test_a_click_that_was_waiting_is_applied_once(configured, world, restore):
    world.clock.now = datetime.now(UTC)
    card = world.thread().say("book it", booking(), "Booked.")
    world.bot.service.dispatcher.is_alive = False
    world.deliver(world.pressing(MONA, card, "Approve"))
    world.stop()
    configured("backup", "firm.backup")
    restore()
    eventually(lambda: "Approved by" in card.shown)
    assert len(world.rows(Viewing)) == 1
