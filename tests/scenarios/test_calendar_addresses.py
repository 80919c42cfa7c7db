"""A calendar's secret address reaches neither the model nor the database, however it is pasted."""

import pytest

from tests.fakes import slack_events
from tests.firm import KARIM
from tools.language.calendar_addresses import WITHHELD, without_calendar_addresses

pytestmark = pytest.mark.only_on("sqlite")

SECRET = "s3cret" + "0a1b2c3d" * 3
CALENDARS = [
    f"https://calendar.google.com/calendar/ical/mona%40gmail.com/private-{SECRET}/basic.ics",
    f"calendar.google.com/calendar/ical/mona%40gmail.com/private-{SECRET}…",
    f"https://www.google.com/calendar/feeds/mona/private-{SECRET}/basic.xml",
    f"https://outlook.office365.com/owa/calendar/1@nile.example/{SECRET}/calendar.html",
    f"https://outlook.live.com/owa/calendar/0000/{SECRET}/cid-1/calendar.ics",
    f"https://p52-caldav.icloud.com/published/2/{SECRET}",
    f"https://p07-calendars.icloud.com/published/2/{SECRET}",
    f"webcal://p52-caldav.icloud.com/published/2/{SECRET}",
    f"WEBCALS://nile.example/{SECRET}",
    f"https://calendar.yahoo.com/ws/v3/users/mona/calendars/131/export?key={SECRET}",
    f"https://cloud.nile.example/remote.php/dav/public-calendars/{SECRET}?export",
    f"https://cloud.nile.example/index.php/apps/calendar/p/{SECRET}",
    f"https://calendar.zoho.eu/ical/{SECRET}/pvt_1",
    f"https://calendar.proton.me/api/calendar/v1/url/{SECRET}/calendar.ics?CacheKey=a&PassphraseKey={SECRET}",
    f"https://user.fm/calendar/v1-{SECRET}/Work",
    f"https://crm.example/export?format=ical&token={SECRET}",
    f"https://scanner.example/?url=https%3A%2F%2Fp52-caldav.icloud.com%2Fpublished%2F2%2F{SECRET}",
]
UNKNOWN = f"https://nile.example/f/{SECRET}/mona/everything"
SHEET = "https://docs.google.com/spreadsheets/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74/edit#gid=0"
FEED = "https://crm.example/export?token=abc"


@pytest.mark.parametrize("address", CALENDARS)
def test_each_providers_address_is_withheld(address):
    assert without_calendar_addresses(f"use {address}, please") == f"use {WITHHELD}, please"


@pytest.mark.parametrize(
    "words",
    [
        "my calendar is {}",
        "{} is my Outlook",
        "Here is my calender.\n{}",
        "sync the iCal feed {} with our listings",
        "ده رابط التقويم بتاعي {}",
        "اربط الكالندر: {}",
        "{} دي أجندتي",
        "رزنامتي {}",
    ],
)
def test_an_unknown_address_is_withheld_if_the_words_say_that_it_is_a_calendar(words):
    assert without_calendar_addresses(words.format(UNKNOWN)) == words.format(WITHHELD)


@pytest.mark.parametrize(
    "words",
    [
        f"link {FEED}",
        f"link the viewings calendar {SHEET}",
        f"اربط تقويم المعاينات {SHEET}",
        "link https://nile.example/calendar/viewings.csv, our calendar",
        f"link the stock at {FEED} and tell me how to connect my calendar",
        f"sales for the calendar year are at {FEED}",
        "put it in my calendar: https://maps.app.goo.gl/abc",
    ],
)
def test_any_other_address_gets_through(words):
    assert without_calendar_addresses(words) == words


def rich_text(address):
    link = {"type": "link", "url": address, "text": f"{address.partition('://')[2][:-12]}…"}
    return [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [link]}]}]


@pytest.mark.parametrize("style", ["older", "newer"])
@pytest.mark.parametrize(("words", "address"), [("use", CALENDARS[0]), ("use", CALENDARS[5]), ("my calendar", UNKNOWN)])
def test_it_is_withheld_from_a_message_a_forward_and_a_thread(world, words, address, style):
    link = slack_events.link(address, style)
    world.model.on(f"{words} {WITHHELD}", "Please use the button.")
    world.dm().say(f"{words} {link}", blocks=rich_text(address))
    assert world.dm().answers == ["Please use the button."]

    forwards = [{"text": link}, {"message_blocks": [{"message": {"blocks": rich_text(address)}}]}]
    world.dm().say(words, "Noted.", attachments=[{"is_share": True, **each} for each in forwards])

    thread = world.thread()
    thread.ts = world.slack.new_ts()
    world.slack.said["C1", thread.ts] = [{"ts": thread.ts, "user": KARIM.id, "text": link}]
    thread.say(f"{words} {link}", by=KARIM, attachments=[{"from_url": address, "fallback": address}])
    thread.say(words, "Noted.", mention=True)
    assert (len(world.model.requests), WITHHELD in world.model.last_seen) == (3, True)
    assert "s3cret" not in str([world.everything(), world.model.requests])


def test_a_pasted_tables_links_outlast_a_word_in_the_message(world):
    rows = [[{"type": "raw_text", "text": each} for each in row] for row in (("Code", "Link"), ("T1", FEED))]
    world.dm().say("which is in my calendar?", "None.", blocks=[{"type": "table", "rows": rows}])
    assert FEED in world.model.last_seen
