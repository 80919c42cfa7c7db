"""Slack, or something in front of it, at its worst: each message is still answered, once."""

from urllib.parse import quote

import pytest
from sqlalchemy import delete, text

from bot.surfaces.slack import api, app, blocks, downloads, history
from bot.surfaces.slack.rehearsal import Rehearsal
from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from store.chat.conversations import Conversation
from store.chat.outbox import OutboxEntry
from tests.fakes import block_kit, slack_events
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.fakes.slack import APP_TOKEN, Page, token_of
from tests.fakes.slack_objects import Person
from tests.firm import HALA, KARIM, MONA
from tests.world import booking

pytestmark = pytest.mark.only_on("sqlite")
on_both = pytest.mark.only_on("sqlite", "postgresql")

SHEET = "ref,price\nN1,EGP 900000"
PAGES = [
    *(Page(status, is_done) for status in (200, 403, 404, 408) for is_done in (False, True)),
    Page(200, True, "{oops", "application/json"),
    Page(200, True, "[1]", "application/json"),
    Page(200, True, "ok", "text/plain"),
    Page(403, False, '{"error": "Forbidden"}', "application/json"),
]


def left_in(thread):
    return [each.shown.splitlines()[0] if each.shown else "" for each in thread.messages]


@on_both
def test_a_button_means_its_own_card_after_an_older_database_is_put_back(world):
    old = world.thread().say("book it", booking("S1001"))
    with world.database.engine.begin() as connection:
        connection.execute(delete(Conversation))
        rewind = "DELETE FROM sqlite_sequence" if world.database.file else "ALTER SEQUENCE approvals_id_seq RESTART"
        connection.execute(text(rewind))
    world.thread().say("book another", booking("S1002"))
    assert [each.id for each in world.rows(Approval)] == [1]
    [note] = world.press(MONA, old, "Approve")
    assert ("no longer on record" in note.shown, world.rows(Viewing)) == (True, [])


@pytest.mark.parametrize("method", ["chat.postMessage", "chat.update", "chat.startStream"])
@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_page_in_place_of_slacks_answer_loses_and_doubles_nothing(world, drafting, method, page):
    if method == "chat.postMessage":
        world.slack.fail("chat.startStream", "not_allowed")
    world.slack.fail(method, page)
    thread = world.thread()
    thread.say("hello", "Hi.")
    world.wait(minutes=1)
    assert left_in(thread) == ["Hi."]


@on_both
def test_a_newcomer_is_answered_after_a_long_outage(world):
    world.slack.people["UNEW"] = newcomer = Person("UNEW", "New Comer")
    thread = world.thread(newcomer)
    world.settle()
    world.slack.is_down = True
    thread.say("hello", "Hi.")
    for _ in range(8):
        world.wait(seconds=20)
    world.slack.is_down = False
    world.wait(minutes=1)
    assert left_in(thread) == ["Hi."]


def test_a_file_is_read_after_an_outage(world):
    world.dm(HALA).say("hello", "Hi.")
    world.slack.is_down = True
    world.dm(HALA).upload("stock.csv", SHEET)
    world.slack.is_down = False
    assert world.wait(minutes=1)[-1].is_an_open_card


@on_both
@pytest.mark.parametrize("channel", ["C1", MONA.dm])
def test_a_reply_that_arrives_before_its_root_is_answered(world, channel):
    thread = world.thread(channel=channel)
    root = thread.saying("first", "One.")
    thread.ts = root["event"]["ts"]
    reply, aside = thread.saying("second", "Two."), thread.saying("not for the bot", by=KARIM)
    world.send(reply, *([aside] if channel == "C1" else []))
    world.send(root)
    assert sorted(thread.answers) == ["One.", "Two."]


def test_what_colleagues_say_to_each_other_is_not_kept_for_long(world):
    world.send(slack_events.event(slack_events.message(KARIM, "gossip", "C1", "2.0", "1.0")))
    world.clock.move(hours=2)
    world.stop()
    world.settle()
    eventually(lambda: "gossip" not in world.everything())


def test_no_file_is_passed_over_in_silence(world):
    files = [world.slack.upload(f"{n}.md", b"Some words.") for n in range(11)] + [world.slack.upload("plan.dwg", b"x")]
    thread = world.dm(HALA)
    thread.say("", subtype="file_share", files=files)
    told = next(each.shown for each in thread.messages if not each.is_an_open_card)
    assert sum(each.is_an_open_card for each in thread.messages) == 10
    assert ("10.md was not read" in told, "plan[.]dwg is not" in told) == (True, True)


@on_both
@pytest.mark.parametrize("first_copy", ["waiting", "thinking", "answered"])
def test_files_are_read_though_the_mention_comes_first_without_them(world, first_copy):
    thread = world.thread(HALA)
    whole = thread.saying("load this", "Which file?", files=[world.slack.upload("stock.csv", SHEET.encode())])
    bare = slack_events.event({**whole["event"], "type": "app_mention", "files": None})
    gate = world.slack.hold("users.info") if first_copy == "waiting" else world.model.hold()
    world.clock.move(minutes=2)
    world.deliver(bare)
    eventually(lambda: gate.arrived)
    if first_copy == "answered":
        gate.open()
        world.settle()
    world.deliver(whole)
    gate.open()
    world.send(whole, bare)
    assert left_in(thread) == ["Which file?"] * (first_copy == "answered") + ["Import listings"]


def test_a_download_follows_slacks_own_redirects_and_no_others(world):
    def moved(to):
        return f"{world.slack.origin}/moved?to={quote(to)}"

    file = world.slack.upload("stock.csv", SHEET.encode())
    addresses = (moved(moved(file["url_private"])), moved(f"{world.model.url}/x"), moved(moved(moved(moved("/")))))
    shown = [world.dm(HALA).say("", files=[file | {"url_private": each}]).shown for each in addresses]
    assert ["Import listings" in shown[0], *("not stored in Slack" in each for each in shown[1:])] == [True] * 3


@pytest.mark.parametrize(
    ("url", "takes_token"),
    [
        ("https://files-origin.slack.com/a", True),
        ("http://files.slack.com/a", False),
        ("https://notslack.com/a", False),
        ("https://files.slack.com.example/a", False),
    ],
)
def test_which_hosts_are_slacks(url, takes_token):
    assert downloads.is_on(downloads.TOKEN_HOSTS, url) is takes_token


def test_reading_a_file_shows_a_status(world):
    thread = world.thread(HALA)
    thread.upload("stock.csv", SHEET)
    assert (thread.statuses[0], thread.statuses[-1]) == ("processing", "suspended")


def test_ending_a_draft_leaves_the_thread_waiting_for_its_card(world, drafting):
    gate, thread = world.slack.hold("chat.stopStream"), world.thread()
    world.deliver(thread.saying("book it", ["On it.", booking()]))
    eventually(lambda: gate.arrived and "suspended" in thread.statuses)
    gate.open()
    world.settle()
    assert world.slack.session_statuses["C1", thread.ts] == "suspended"


def test_an_edit_is_measured_as_slack_stores_it(world, drafting):
    thread = world.thread()
    thread.say("go on", "R&D & " * 600)
    assert (len(thread.messages), thread.answers[0].count("R&D")) == (1, 600)


def test_a_post_in_doubt_is_found_though_history_comes_15_messages_a_minute(world):
    thread = world.thread()
    for number in range(20):
        thread.say(f"say {number}", "So.")
    world.slack.is_distributed = True
    world.slack.fail("chat.postMessage", "drop_after")
    thread.say("hello", "Hi.")
    for _ in range(4):
        world.wait(seconds=40)
    assert thread.answers.count("Hi.") == 1


def test_a_draft_that_a_crash_left_empty_is_cleared(world, drafting):
    thread = world.thread()
    world.dm().say("warm up", "Warm.")
    for step in range(1, 9):
        world.fuse.blow_after(step)
        world.survive(thread.saying(f"step {step}", call("search_properties"), f"After step {step}."))
        world.wait(minutes=1)
    assert left_in(thread) == [f"After step {step}." for step in range(1, 9)]


def test_an_answer_is_not_cleared_for_having_been_a_draft_when_the_thread_was_read(world, drafting, monkeypatch):
    thread = world.thread()
    answer = thread.say("flats", call("search_properties"), "Here they are.")
    assert world.slack.called("chat.update")[0]["ts"] == answer.ts

    async def read_a_moment_ago(*_):
        yield answer.ts

    monkeypatch.setattr(history, "empty_drafts", read_a_moment_ago)
    world.slack.fail("chat.startStream", "drop")
    thread.say("hello", "Hi.")
    assert "clear_drafts" in [each.post["kind"] for each in world.rows(OutboxEntry)]
    assert not answer.is_deleted


def test_clearing_drafts_leaves_a_brochure(world, drafting):
    thread = world.thread()
    thread.say("a brochure", call("make_brochure", properties=["S1001"]), "Here.")
    world.slack.fail("chat.startStream", "internal_error")
    thread.say("thanks", "Welcome.")
    assert "clear_drafts" in [each.post["kind"] for each in world.rows(OutboxEntry)]
    assert [each.is_deleted for each in world.slack.file_messages] == [False]


@pytest.mark.parametrize("refusal", ["invalid_attachments", "msg_blocks_too_many", "a_new_name", "internal_error"])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_an_answer_is_never_lost_for_its_blocks(world, request, refusal, is_streamed):
    if is_streamed:
        request.getfixturevalue("drafting")
    world.slack.refused_blocks["markdown"] = refusal
    thread = world.thread()
    thread.say("flats", call("get_property", ref=["S1001"]), "Here it is.")
    for _ in range(7):
        world.wait(minutes=1)
    assert (left_in(thread), "S1001" in thread.messages[0].shown) == (["Here it is."], True)


def test_an_answer_in_plain_text_is_not_cut_short_by_a_lost_connection(world):
    world.slack.fail("chat.postMessage", "invalid_blocks", None, "drop")
    thread = world.thread()
    thread.say("flats", call("search_properties", limit=8), "So. " * 900)
    world.wait(minutes=1)
    refused = world.slack.called("chat.postMessage")[0]["blocks"]
    last_listing = [each for each in refused if each["type"] == "section"][-1]["text"]["text"]
    assert any(last_listing in each.shown for each in thread.messages)


def test_each_table_has_a_message_of_its_own(world):
    table = "| Area | Rank |\n|---|:-:|\n| {} | first |"
    thread = world.dm(HALA)
    answer = f"Sales:\n\n{table.format('Maadi')}\n\nRents:\n\n{table.format('Smouha')}"
    thread.say("compare", call("get_report", about="pipeline"), answer)
    assert [block_kit.tables_in(each.blocks) for each in thread.messages] == [1, 1, 1]
    assert " ".join(thread.answers).split() == answer.split()


def test_a_tables_cells_are_shown_as_written_and_its_fallback_is_safe():
    [message] = blocks.packed([blocks.table([["Compound"], ["O'West & Co"], ["St.Regis <!here>"]], 1)])
    assert block_kit.shown(message.blocks) == ["Compound", "O'West & Co", "St.Regis <!here>"]
    assert block_kit.live_parts(message.text) == []


def test_a_photo_that_is_refused_costs_only_itself(world):
    photos = {"S1001": "https://photos.example/a.webp", "S1002": "https://photos.example/b.jpg"}
    for ref, address in photos.items():
        world.desk()("update_property", property=ref, set=[f"photo={address}"])
    answer = world.dm().say("both", call("get_property", ref=list(photos)), "Here.")
    assert [each["accessory"]["image_url"] for each in answer.blocks if "accessory" in each] == [photos["S1002"]]


def test_files_go_by_the_same_proxy_as_calls(world, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", world.slack.origin)  # The fake takes a proxy's requests too.
    dm = world.dm(HALA)
    dm.upload("stock.csv", SHEET)
    dm.say("a brochure", call("make_brochure", properties=["S1001"]), "Here.")
    assert world.slack.transfers == [f"{world.slack.origin}/files/F0", f"{world.slack.origin}/upload/F1"]


def test_a_rehearsal_streams_to_a_person_and_edits_in_all_that_an_answer_has(world):
    async def rehearse():
        client = api.web_client(world.slack.url, world.http, token_of("T1"))
        return [each async for each in Rehearsal(client, world.http, "T1", "C1").findings() if each.refusal]

    assert world.background.run(rehearse()) == []
    assert world.slack.called("chat.startStream")[0]["recipient_user_id"] == HALA.id
    edited_in = {each["type"] for each in world.slack.called("chat.update")[0]["blocks"]}
    assert edited_in >= {"markdown", "section", "actions", "table", "context_actions"}


def test_socket_mode_dials_a_new_address_and_is_unhealthy_until_it_is_back(world, monkeypatch):
    monkeypatch.setattr(app, "REDIAL_SECONDS", 0.25)
    monkeypatch.setattr(app, "DISCONNECTED_TOO_LONG", 0.3)
    world.settings["slack_app_token"] = APP_TOKEN
    world.settle()
    world.slack.fail("socket", *["refused"] * 4)
    world.background.run(world.slack.sockets[0].close())
    eventually(lambda: world.get("/healthz")[0] == 503, timeout=20)
    eventually(lambda: world.get("/healthz")[0] == 200, timeout=20)
    assert world.thread().say("hello", "Hi.").shown.startswith("Hi.")


def test_an_invitation_has_crlf_and_asks_for_an_answer(world):
    world.thread().approve("book it", booking(), "Booked.")
    [calendar] = (part for part in world.mailbox.received[0].walk() if part.get_content_type() == "text/calendar")
    raw = calendar.get_payload(decode=True)
    assert raw.count(b"\n") == raw.count(b"\r\n") > 10
    assert b"RSVP=TRUE" in raw.replace(b"\r\n ", b"")
