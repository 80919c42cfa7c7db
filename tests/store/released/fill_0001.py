"""How `0001.json` was made: run with the tests of commit 9e5b421 on the path, and the file to write as its argument.

It leaves a row in every table, and something of each kind unfinished. It does not run on any later commit.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import MetaData

from tests.fakes import slack_events
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import OAUTH, World, booking

ROWS = (f"S100{n},flat,EGP {n}000000,3,120,Smouha,Alexandria,0100000010{n}" for n in range(1, 8))
SHEET = "\n".join(["ref,type,price,bedrooms,size,district,city,Owner phone", *ROWS])


def fill(world):
    hala, mona = world.desk(HALA), world.desk(MONA)
    hala.load(SHEET)
    hala.load(SHEET.replace("EGP 7000000", "EGP 6900000"))
    hala("add_document", file=hala.upload("fees.md", "Our commission is 2.5%."))
    hala("add_place", name="Palm Court", within="Alexandria")
    mona("create_customer", name="Sara Nabil", phone="01223456789", email="sara@example.com", note="Has a cat")
    mona("create_offer", property="S1004", customer="Sara", amount=3_900_000)
    mona("create_viewing", property="S1002", customer="Sara", day="today", time="10:15")
    mona("create_viewing", property="S1003", customer="Sara", day="today", time="17:00")
    world.get("/slack/install")
    world.wait("2027-01-04 11:15")  # Asks how the first viewing went.
    world.wait("2027-01-04 16:00")  # Reminds of the second.
    mona("set_reminder", text="Collect the keys", day="today", time="16:05")

    thread = world.thread()
    found = thread.say("flats in Smouha", call("search_properties", district="Smouha"), "Seven.")
    [thumbs] = found.blocks[-1]["elements"]
    world.send(slack_events.press(MONA, found, thumbs["positive_button"] | {"action_id": "feedback"}))
    thread.say("book it", booking(), "Booked.")
    world.dm(HALA).upload("more.csv", "ref,price,city\nN1,EGP 900000,Giza")
    home = world.open_home(HALA)

    world.slack.fail("chat.postMessage", 429)  # From here on, posts wait in the outbox.
    world.press(MONA, found, "More")
    world.press(MONA, found, "Details")
    world.wait(seconds=1)
    mona("set_reminder", text="Ring the owner", day="today", time="16:01")
    world.clock.set("2027-01-04 16:00:59")
    world.slack.fail("chat.postMessage", 429, 429)
    world.wait(seconds=1)

    world.bot.service.dispatcher.is_alive = False  # And events in the inbox.
    world.deliver(world.thread(KARIM).saying("hello", "Hi."), world.pressing(MONA, found, "Details"))
    return [*world.slack.messages, home]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with closing(World(f"sqlite:///{folder}/firm.db", simsar_state="previous_response", **OAUTH)) as world:
            messages = fill(world)
            (schema := MetaData()).reflect(world.database.engine, only=lambda name, _: "_fts" not in name)
            with world.database.engine.connect() as connection:
                tables = {
                    table.name: [row._asdict() for row in connection.execute(table.select())]
                    for table in schema.sorted_tables
                    if table.name != "alembic_version"
                }
        stored = {"now": world.clock(), "tables": tables, "slack": [vars(each) for each in messages]}
        text = json.dumps(
            stored, ensure_ascii=False, default=lambda value: value.hex() if isinstance(value, bytes) else str(value)
        )
        Path(sys.argv[1]).write_text(
            text.replace('], "', '],\n"').replace('}, {"id"', '},\n{"id"') + "\n", encoding="utf-8"
        )
