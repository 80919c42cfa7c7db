"""How `0007.backup.xz` and `0007.json` were made: run on commit 5e6fca1, with the folder to write to as its argument.

It leaves a row in every table and something of each kind unfinished, and then goes on for a while after the backup.
"""

import json
import lzma
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from store.engine import backup
from tests.fakes import slack_events
from tests.fakes.loopback import Background
from tests.fakes.model import call
from tests.fakes.site import Site
from tests.firm import HALA, KARIM, MONA, picture
from tests.world import OAUTH, World, booking

ROWS = (f"S100{n},flat,EGP {n}000000,3,120,Smouha,Alexandria,0100000010{n}" for n in range(1, 8))
SHEET = "\n".join(["ref,type,price,bedrooms,size,district,city,Owner phone", *ROWS])
CALENDAR = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//x//EN\r\nEND:VCALENDAR\r\n"


def at(world, person):
    def do(tool, **arguments):
        result = world.desk(person)(tool, **arguments)
        assert "error" not in result, result

    return do


def fill_the_firm(world, site):
    desk, hala, mona = world.desk(HALA), at(world, HALA), at(world, MONA)
    hala("update_settings", currency="EGP", commission="2.5%", vat=14, lead_channel="CLEADS")
    hala("set_target", amount=500_000)
    desk.load(SHEET)
    desk.load(SHEET.replace("EGP 7000000", "EGP 6900000"))
    hala("link_sheet", url=site.put("/giza.csv", "ref,price,city\nG1,EGP 800000,Giza"), source="Giza", every="24h")
    hala("add_document", file=desk.upload("fees.md", "Our commission is 2.5%."))
    hala("add_place", name="Palm Court", within="Alexandria")
    photo = world.slack.upload("front.jpg", picture(size=(64, 48)), "image/jpeg")
    world.press(HALA, world.dm(HALA).say("S1001", subtype="file_share", files=[photo]), "Approve")
    mona("set_calendar", url=site.put("/mona.ics", CALENDAR))
    mona("set_agenda", on=True)
    mona("create_customer", name="Sara Nabil", phone="01223456789", email="sara@example.com", note="Has a cat")
    mona("create_customer", name="عمر فاروق", phone="01001234567")
    mona("create_offer", property="S1004", customer="Sara", amount=3_900_000)
    mona("close_deal", property="S1005", customer="عمر", price=5_000_000)
    mona("create_viewing", property="S1003", customer="Sara", day="friday", time="17:00")
    world.get("/slack/install")


def lead(world, name, phone):
    at(world, HALA)("create_customer", name=name, phone=phone, agent="nobody")
    world.wait(minutes=1)
    return next(each for each in world.slack.messages if each.channel == "CLEADS" and name.split()[0] in each.shown)


def fill(world, site, file):
    fill_the_firm(world, site)
    thread = world.thread()
    posted = {"search": thread.say("flats in Smouha", call("search_properties", district="Smouha"), "Seven.")}
    [thumbs] = posted["search"].blocks[-1]["elements"]
    world.send(slack_events.press(MONA, posted["search"], thumbs["positive_button"] | {"action_id": "feedback"}))
    posted["booking"] = thread.say("book it", booking(), "Booked.")
    posted["lead"] = lead(world, "Hany Lotfy", "01002003004")
    world.dm(HALA).upload("more.csv", "ref,price,city\nN1,EGP 900000,Giza")
    at(world, MONA)("set_reminder", text="Collect the keys", day="today", time="16:05")

    world.slack.fail("chat.postMessage", 429)  # A post waits in the outbox,
    world.press(MONA, posted["search"], "Details")
    world.bot.service.dispatcher.is_alive = False  # and an event in the inbox.
    world.deliver(world.thread(KARIM).saying("hello", "Hi."))
    world.deliver(slack_events.event(slack_events.message(KARIM, "thanks", "C1", world.slack.new_ts(), "1.0")))
    world.clock.move(seconds=5)
    backup.write(world.database.engine, file, backed_up_at := world.clock(), lambda _: None)

    world.stop()
    world.wait(minutes=1)
    posted["later lead"] = lead(world, "Lost Lead", "01002003005")
    posted["later home"] = world.open_home(MONA)
    world.press(MONA, posted["later home"], "Move")
    return {
        "backed_up_at": backed_up_at.isoformat(),
        "slack": {name: vars(each) for name, each in posted.items()},
        "form": world.slack.forms[-1],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(Background()) as background:
        with closing(World(f"sqlite:///{folder}/firm.db", simsar_state="previous_response", **OAUTH)) as world:
            stored = fill(world, Site(background), file := Path(folder, "backup"))
        Path(sys.argv[1], "0007.backup.xz").write_bytes(lzma.compress(file.read_bytes()))
        Path(sys.argv[1], "0007.json").write_text(json.dumps(stored, ensure_ascii=False) + "\n", encoding="utf-8")
