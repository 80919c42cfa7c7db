"""An agent's own calendar is on a real CalDAV server, which gives it whole at one address, as Google does."""

import re
import socket
import subprocess
import sys
from base64 import b64encode
from datetime import date, datetime, timedelta
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from icalendar import Calendar

from store.brokerage.viewings import Viewing
from tests import postgres
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.firm import CAIRO, CASES, HALA, KARIM, MONA
from tests.heavy_files import calendar, ordinary_calendar
from tests.world import booking
from tools.calendars.expand import busy_times

DIARY = "/mona/s3cret-diary/"


def span(start, end, day="20270107", zone=";TZID=Africa/Cairo"):
    return f"DTSTART{zone}:{day}T{start}00", f"DTEND{zone}:{day}T{end}00"


class Radicale:
    def __init__(self, folder):
        port = postgres.free_port()
        self.url = f"http://127.0.0.1:{port}{DIARY}"
        options = ["--config", "", "--server-hosts", f"127.0.0.1:{port}", "--auth-type", "none"]
        command = [sys.executable, "-m", "radicale", *options, "--storage-filesystem-folder", str(folder)]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(lambda: _is_listening(port), pause=0.05)
        self._send("MKCALENDAR", "")

    def add(self, *event):
        self._send("PUT", f"{event[0]}.ics", calendar(event).encode())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _send(self, method, name, body=None):
        headers = {"Authorization": f"Basic {b64encode(b'mona:x').decode()}", "Content-Type": "text/calendar"}
        build_opener(ProxyHandler({})).open(Request(self.url + name, body, headers, method=method)).close()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def radicale(tmp_path):
    yield (server := Radicale(tmp_path / "radicale"))
    server.stop()


@pytest.mark.slow
def test_a_calendar_is_connected_in_a_form_and_blocks_bookings_until_it_cannot_be_read(world, radicale):
    radicale.add("weekly", *span("1000", "1200", day="20261231"), "RRULE:FREQ=WEEKLY")
    radicale.add("transparent", *span("1300", "1400"), "TRANSP:TRANSPARENT")
    world.press(MONA, world.open_home(MONA), "Connect my calendar")
    assert not world.submit(MONA, url=radicale.url)
    assert "Disconnect my calendar" in world.slack.homes[MONA.id].labels

    dm = world.dm()
    dm.say("book Thursday at 11", booking(day="thursday", time="11:00"), "You are busy then.")
    assert "own calendar is busy from Thu 2027-01-07 10:00 to Thu 2027-01-07 12:00" in world.model.results[-1]["error"]
    dm.approve("then at 1", booking(day="thursday", time="13:00"))
    dm.say("when am I free on Thursday?", call("get_free_times", day="thursday"), "Here.")
    free = [(each["from"], each["until"]) for each in world.model.results[-1]["free"]]
    assert free == [("08:00", "10:00"), ("12:00", "12:30"), ("14:00", "21:00")]

    card = dm.say("and at 6", booking("S1002", day="thursday", time="18:00"))
    radicale.add("since-the-card", *span("1745", "1815"))
    world.press(MONA, card, "Approve")
    assert "own calendar is busy" in card.shown and len(world.rows(Viewing)) == 1

    radicale.stop()
    card = dm.say("at 7 then", booking("S1002", day="thursday", time="19:00"))
    assert "calendar could not be read, so they may be busy" in card.shown
    world.press(MONA, card, "Approve")
    assert len(world.rows(Viewing)) == 2

    everywhere = str([world.everything(), world.log, world.model.requests, world.slack.calls])
    assert "s3cret" not in everywhere and "Dentist" not in everywhere


@pytest.mark.only_on("sqlite")
def test_times_are_read_as_each_kind_of_calendar_writes_them(world, site):
    events = [
        ("outlook", *span("1000", "1100", zone=";TZID=Arabian Standard Time")),
        ("floating", *span("1000", "1100", zone="")),
        ("utc", "DTSTART:20270107T100000Z", "DURATION:PT1H"),
        ("cancelled", *span("1400", "1500"), "STATUS:CANCELLED"),
        ("free", *span("1400", "1500"), "X-MICROSOFT-CDO-BUSYSTATUS:FREE"),
        ("ours@simsar", *span("1400", "1500")),
        (
            "skipped",
            *span("1600", "1700", day="20270106"),
            "RRULE:FREQ=DAILY",
            "EXDATE;TZID=Africa/Cairo:20270107T160000",
        ),
        ("away", "DTSTART;VALUE=DATE:20270108", "DTEND;VALUE=DATE:20270109"),
    ]
    mona = world.desk(MONA)
    mona("set_calendar", url=site.put("/basic.ics", calendar(*events)))
    gaps = [(each["from"], each["until"]) for each in mona("get_free_times", day="thursday")["free"]]
    assert gaps == [("09:00", "10:00"), ("11:00", "12:00"), ("13:00", "21:00")]
    assert mona("get_free_times", day="friday")["free"] == []
    assert "Only a manager" in world.desk(KARIM)("get_free_times", agent="Mona")["error"]


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html>Sign in</html>", "gives no calendar"),
        (calendar(("a", *span("1000", "1100")))[:-30], "cut off"),
        (calendar(("a", *span("1000", "1100"), "RRULE:BYDAY=MO")), "not valid"),
    ],
    ids=["a page", "cut off", "a bad rule"],
)
def test_what_is_no_calendar_is_not_connected(world, site, content, cause):
    before = (mona := world.desk(MONA)) and world.everything()
    assert cause in mona("set_calendar", url=site.put("/basic.ics", content))["error"]
    assert world.everything() == before


@pytest.mark.only_on("sqlite")
def test_an_address_that_is_pasted_into_a_message_is_withheld(world):
    world.model.on("use (my calendar, withheld)", "Please use the button.")
    world.dm().say("use <https://calendar.example/private-s3cret/basic.ics>")
    assert "s3cret" not in str([world.everything(), world.model.requests])


def test_an_agents_invitations_follow_their_viewings(world):
    def invitations(address):
        mails = (each for each in world.mailbox.received if address in each["To"])
        found = [Calendar.from_ical(each.get_body(("calendar",)).get_content()) for each in mails]
        return [(str(each["METHOD"]), each.events[0]["SEQUENCE"]) for each in found]

    mona, karim = world.desk(MONA), world.desk(KARIM)
    viewing = mona("create_viewing", property="S1001", customer="Omar", day="friday", time="17:00")["id"]
    assert "Which email" in mona("update_profile", invitations=True)["error"]
    mona("update_profile", invitations=True, email="mona@example.com")
    karim("update_profile", invitations=True, email="karim@example.com")
    mona("reschedule_viewing", viewing=viewing, day="friday", time="18:00")
    world.desk(HALA)("hand_over", member=MONA.id, to=KARIM.id)
    karim("cancel_viewing", viewing=viewing)
    world.settle()
    assert invitations("mona@") == [("REQUEST", 1), ("REQUEST", 2), ("CANCEL", 3)]
    assert invitations("karim@") == [("REQUEST", 3), ("CANCEL", 4)]


def gaps_of(free_times):
    return [(each["from"], each["until"]) for each in free_times["free"]]


def guest(address, answer, name=None):
    return f"ATTENDEE;CN={name or address};PARTSTAT={answer}:mailto:{address}"


@pytest.mark.only_on("sqlite")
def test_an_invitation_that_the_agent_declined_is_not_busy(world, site):
    series = (
        "series",
        *span("1900", "2000", day="20270101"),
        "RRULE:FREQ=DAILY",
        guest("mona@example.com", "ACCEPTED"),
    )
    events = [
        ("by the profile", *span("0800", "0900"), guest("Mona@Example.com", "DECLINED")),
        (
            "by the heading",
            *span("0900", "1000"),
            guest("a@example.com", "ACCEPTED"),
            guest("m@gmail.example", "DECLINED"),
        ),
        ("by the address", *span("1000", "1100"), guest("adel@work.example", "DECLINED")),
        ("by name", *span("1100", "1200"), guest("other@example.com", "DECLINED", "Mona Adel")),
        (
            "another declined",
            *span("1300", "1400"),
            guest("a@example.com", "DECLINED"),
            guest("mona@example.com", "ACCEPTED"),
        ),
        (
            "her only guest did",
            *span("1500", "1600"),
            "ORGANIZER:mailto:mona@example.com",
            guest("a@example.com", "DECLINED"),
        ),
        ("unanswered", *span("1700", "1800"), guest("mona@example.com", "NEEDS-ACTION")),
        series,
        ("series", *span("1900", "2000"), "RECURRENCE-ID:20270107T170000Z", guest("mona@example.com", "DECLINED")),
    ]
    mona = world.desk(MONA)
    mona("update_profile", email="mona@example.com")
    content = calendar(*events, heading=["X-WR-CALNAME:m@gmail.example"])
    mona("set_calendar", url=site.put("/ical/adel@work.example/private/basic.ics", content))
    gaps = gaps_of(mona("get_free_times", day="thursday"))
    assert gaps == [("08:00", "13:00"), ("14:00", "15:00"), ("16:00", "17:00"), ("18:00", "21:00")]
    assert gaps_of(mona("get_free_times", day="friday")) == [("08:00", "19:00"), ("20:00", "21:00")]


@pytest.mark.only_on("sqlite")
def test_outlook_gives_its_calendar_and_a_zone_is_known_by_its_label(world, site):
    mona = world.desk(MONA)
    mona("set_calendar", url=site.put("/owa/calendar/1/calendar.ics", (CASES / "zone_label.ics").read_bytes()))
    free = mona("get_free_times", day="2031-03-04")
    assert (gaps_of(free), "warning" in free) == ([("08:00", "12:00"), ("13:00", "21:00")], False)


@pytest.mark.parametrize(
    ("label", "hour_in_utc", "is_doubted"),
    [
        ('"(UTC+02:00) Cairo"', "11:00", False),
        ('"(GMT+01.00) Amsterdam, Berlin, Bern"', "12:00", False),
        ("(UTC+05:30) Chennai, Kolkata", "08:30", False),
        ('"UTC-03:00"', "17:00", False),
        ('"(UTC-05:00) Eastern Time (US & Canada)"', "19:00", True),
        ("Head office", "11:00", True),
    ],
)
def test_a_zones_label_gives_its_summer_time_or_a_doubt(label, hour_in_utc, is_doubted):
    ics = calendar(("a", *span("1400", "1500", day="20270101", zone=f";TZID={label}"), "RRULE:FREQ=DAILY"))
    day = datetime(2027, 7, 1, tzinfo=CAIRO)
    found = busy_times(ics.encode(), day, day + timedelta(1), CAIRO, owner=[])
    assert ([f"{start:%H:%M}" for start, _end in found.busy], found.has_an_unknown_zone) == ([hour_in_utc], is_doubted)


@pytest.mark.only_on("sqlite")
def test_an_unknown_zone_is_warned_of(world, site):
    mona = world.desk(MONA)
    mona("set_calendar", url=site.put("/a.ics", calendar(("a", *span("1000", "1100", zone=";TZID=Head office")))))
    assert "time zone that I do not know" in mona("get_free_times", day="thursday")["warning"]


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_a_calendar_of_twenty_thousand_events_is_read(world, site):
    long_ones = [
        ("moved here", *span("1800", "1900", day="20200101"), "RRULE:FREQ=DAILY;COUNT=2"),
        ("moved here", *span("1800", "1900"), "RECURRENCE-ID;TZID=Africa/Cairo:20200102T180000"),
        ("leave", "DTSTART:20261001T000000Z", "DTEND:20270107T070000Z"),
    ]
    content = ordinary_calendar(20_000, date(2027, 2, 1)).removesuffix("END:VCALENDAR\r\n")
    content += calendar(*long_ones).partition("//EN\r\n")[2]
    mona = world.desk(MONA)
    mona("set_calendar", url=site.put("/basic.ics", content))
    starts = [start for start, _until in gaps_of(mona("get_free_times", day="thursday"))]
    assert starts == ["09:00", "10:30", "12:30", "14:30", "16:30", "19:00"]


@pytest.mark.only_on("sqlite")
def test_whatever_gives_an_agent_a_viewing_looks_at_their_calendar(world, site):
    hala, mona, karim = (world.desk(person) for person in (HALA, MONA, KARIM))
    karim("set_calendar", url=site.put("/karim.ics", calendar(("a", *span("1000", "1200")))))
    busy, _free = (
        mona("create_viewing", property="S1001", customer="Sara", day="thursday", time=time)
        for time in ("11:00", "15:00")
    )
    warning = mona.card("update_customer", customer="Sara", agent="Karim")["Warning"]
    assert re.fullmatch(
        rf"Viewing {busy['id']}, on .*11:00.*, clashes with Karim Tarek's own calendar. Move one.", warning
    )

    sheet = hala.upload("viewings.csv", "Date,Time,Client,Unit code,Agent\n2027-01-07,10:00,Omar,S1002,Karim Tarek")
    doubts = hala.card("import_listings", file=sheet)["Please check"]
    assert "1 of the future viewings clash with Karim Tarek's own calendar" in doubts

    assert hala("hand_over", member=MONA.id, to=KARIM.id)["clashes"] == [warning]
    world.settle()
    assert "clashes with Karim Tarek's own calendar" in world.dm(KARIM).messages[-1].shown

    site.put("/karim.ics", "", status=404)
    mona("create_viewing", property="S1003", customer="Laila", day="friday", time="11:00")
    assert "could not be read, so they may be busy" in hala.card("hand_over", member=MONA.id, to=KARIM.id)["Warning"]
