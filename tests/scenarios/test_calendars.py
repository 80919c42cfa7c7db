"""An agent's own calendar is on a real CalDAV server, which gives it whole at one address, as Google does."""

import socket
import subprocess
import sys
from base64 import b64encode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from icalendar import Calendar

from store.brokerage.viewings import Viewing
from tests import postgres
from tests.fakes.loopback import eventually
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import booking

DIARY = "/mona/s3cret-diary/"


def calendar(*events):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//test//EN"]
    for uid, *fields in events:
        lines += ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20270101T000000Z", "SUMMARY:Dentist", *fields, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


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
