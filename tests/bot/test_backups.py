import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.engine.database import Database
from tests import postgres
from tests.fakes.loopback import eventually
from tests.firm import MONA
from tests.process import Server
from tests.store import released
from tests.world import booking


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=postgres.NEEDED)])
def elsewhere(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/elsewhere.db"
    else:
        with postgres.database(None) as url:
            yield url


@pytest.fixture
def world(world):
    world.clock.now = datetime.now(UTC)  # The commands go by the real clock.
    return world


def move(world, url):
    world.stop()
    world.database.close()
    world.url, world.database = url, Database(url, world.clock)


def test_a_running_firm_moves_to_either_kind_whole_and_its_open_card_works(simsar, configured, world, elsewhere):
    card = world.thread().say("book it", booking(), "Booked.")
    world.desk(MONA).upload("photo.bin", os.urandom(100))
    assert configured("backup", "firm.backup").code == 0
    assert Path("firm.backup").stat().st_mode & 0o077 == 0
    before = world.everything()

    assert simsar("restore", "firm.backup", "--yes", simsar_database_url=elsewhere).code == 0
    move(world, elsewhere)
    assert world.everything() == before
    world.press(MONA, card, "Approve")
    assert ("Approved by" in card.shown, len(world.rows(Viewing))) == (True, 1)
    assert world.desk()("search_documents", query="commission")["results"]


def test_nothing_that_was_sent_after_the_backup_is_sent_again(configured, world):
    world.clock.move(days=-3)
    mona = world.desk(MONA)
    for number in range(5):
        mona("set_reminder", text=f"Call {number}", day="tomorrow", time="10:00")
    mona("set_agenda", on=True)
    world.thread().say("book it", booking(day="tomorrow"))
    world.slack.fail("chat.postMessage", 429)
    world.mailbox.refusals.append("451 Later")
    mona("create_viewing", property="S1002", customer="Sara", day="tomorrow", time="12:00")
    world.dm().upload("stock.csv", "a,b")
    gate = world.model.hold()
    world.deliver(world.thread().saying("hello", "Hi."))
    eventually(lambda: gate.arrived)
    configured("backup", "firm.backup")
    gate.open()
    world.wait(minutes=2)
    world.wait(days=3)
    world.stop()
    sent = len(world.slack.messages), len(world.mailbox.received), len(world.slack.called("chat.update"))

    restored = configured("restore", "firm.backup", "--yes")
    move(world, world.url)
    world.wait(minutes=1)
    assert (len(world.slack.messages), len(world.mailbox.received), len(world.slack.called("chat.update"))) == sent
    assert "Skipped" in restored.out


def test_no_id_is_given_out_twice(configured, world):
    configured("backup", "firm.backup")
    lost = world.desk(MONA)("create_customer", name="Lost")["id"]
    configured("restore", "firm.backup", "--yes")
    move(world, world.url)
    assert "error" in world.desk(MONA)("get_customer", customer="Lost")
    assert world.desk(MONA)("create_customer", name="New")["id"] > lost


def newer(path):
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")


SPOILERS = {
    "cut off": lambda path: path.write_bytes(path.read_bytes()[:-5000]),
    "is empty": lambda path: path.write_bytes(b""),
    "not a backup": lambda path: path.write_text("ref,price"),
    "damaged": lambda path: path.write_bytes(path.read_bytes().replace(b"Fully finished", b"Fully finishxx")),
    "newer Simsar": newer,
    "No such file": Path.unlink,
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_bad_backup_is_refused_with_the_cause_and_the_old_data_stays(configured, world, cause):
    configured("backup", "firm.backup")
    SPOILERS[cause](Path("firm.backup"))
    before, refused = world.everything(), configured("restore", "firm.backup", "--yes")
    assert (refused.code, cause in refused.err, world.everything()) == (1, True, before)


def test_it_asks_first(configured, world):
    configured("backup", "firm.backup")
    world.desk(MONA)("create_customer", name="Later")
    assert configured("restore", "firm.backup", typed="n\n").code == 1
    assert "Later" in world.everything()


def test_it_is_refused_beside_a_running_server(configured, world, tmp_path):
    configured("backup", "firm.backup")
    with closing(Server(tmp_path, **world.settings, simsar_database_url=world.url)) as server:
        server.ready()
        assert "simsar serve is using" in configured("restore", "firm.backup", "--yes").err


@pytest.mark.only_on("sqlite")
def test_a_damaged_database_with_its_old_log_is_replaced(simsar, configured, world, tmp_path):
    configured("backup", "firm.backup")
    world.desk(MONA)("create_customer", name="Later")
    shutil.copy(f"{world.database.file}-wal", tmp_path / "broken.db-wal")
    (tmp_path / "broken.db").write_bytes(b"rubbish" * 1000)
    assert simsar("restore", "firm.backup", "--yes", simsar_database_url=f"sqlite:///{tmp_path}/broken.db").code == 0
    move(world, f"sqlite:///{tmp_path}/broken.db")
    assert len(world.rows(Customer)) == 4


def test_a_copy_of_the_first_releases_database_restores(simsar, tmp_path, elsewhere):
    released.fill(f"sqlite:///{tmp_path}/old.db")
    assert "7 listings" in simsar("restore", "old.db", "--yes", simsar_database_url=elsewhere).out
    assert "Has a cat" in simsar("tool", "get_customer", "customer=Sara").out
