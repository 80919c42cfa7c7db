import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.engine.database import Database, exists
from tests.bot.restoring import move
from tests.firm import MONA
from tests.process import COMMAND, Server, environment
from tests.store import released
from tests.store.released import contents
from tests.world import booking


@pytest.fixture
def world(world):
    world.clock.now = datetime.now(UTC)  # The commands go by the real clock.
    return world


def test_a_running_firm_moves_to_either_kind_whole_and_its_open_card_works(simsar, configured, world, elsewhere):
    card = world.thread().say("book it", booking(), "Booked.")
    world.desk(MONA).upload("photo.bin", os.urandom(100))
    assert configured("backup", "firm.backup").code == 0
    assert Path("firm.backup").stat().st_mode & 0o077 == 0
    before = contents(world.url)

    assert simsar("restore", "firm.backup", "--yes", simsar_database_url=elsewhere).code == 0
    move(world, elsewhere)
    assert contents(elsewhere) | {"restores": []} == before
    world.press(MONA, card, "Approve")
    assert ("Approved by" in card.shown, len(world.rows(Viewing))) == (True, 1)
    assert world.desk()("search_documents", query="commission")["results"]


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


@pytest.mark.slow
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


@pytest.mark.parametrize("command", ["backup last.csv", "export last.csv", "erase customer Sara --yes"])
def test_where_there_is_no_database_none_is_made_and_the_last_file_stays(simsar, elsewhere, command):
    Path("last.csv").write_text("last night's")
    refused = simsar(*command.split(), simsar_database_url=elsewhere)
    assert (refused.code, "There is no database" in refused.err) == (1, True)
    assert (Path("last.csv").read_text(), exists(elsewhere)) == ("last night's", False)


@pytest.mark.parametrize("command", ["usage", "conversations", "documents", "tool search_properties", "doctor"])
def test_a_command_that_only_prints_says_that_there_is_no_database_and_makes_none(simsar, elsewhere, command):
    run = simsar(*command.split(), simsar_database_url=elsewhere, simsar_model="none")
    assert ("There is no database" in run.out + run.err, exists(elsewhere)) == (True, False)
    assert {each.name for each in Path("home").iterdir()} <= {"simsar.log"}


@pytest.mark.parametrize("command", ["backup firm.backup", "export stock.csv --org T1"])
def test_an_empty_database_does_not_replace_a_firms_file(simsar, configured, elsewhere, command):
    assert [configured(*command.split()).code for _ in range(2)] == [0, 0]
    verb, name, *_ = command.split()
    before = Path(name).read_bytes()
    Database(elsewhere).close()
    refused = simsar(verb, name, simsar_database_url=elsewhere)
    assert (refused.code, "left as it is" in refused.err, Path(name).read_bytes()) == (1, True, before)


@pytest.mark.only_on("sqlite")
def test_a_backup_does_not_replace_the_databases_log_or_make_a_missing_folder(configured, world):
    assert "Name another" in configured("backup", f"{world.database.file}-wal").err
    assert ("cannot be written" in configured("backup", "disk/firm.backup").err, Path("disk").exists()) == (True, False)


def test_each_restore_keeps_what_it_replaced(configured, world):
    configured("backup", "firm.backup")
    world.desk(MONA)("create_customer", name="Later")
    first, second = (configured("restore", "firm.backup", "--yes").out.split()[-1].removesuffix(".") for _ in range(2))
    assert (Path(first).suffix, Path(second).suffix) == (".before-restore", ".before-restore-2")
    configured("restore", first, "--yes")
    move(world, world.url)
    assert world.rows(Customer)[-1].name == "Later"


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(("ending", "is_left_at_first"), [(signal.SIGTERM, False), (signal.SIGKILL, True)])
@pytest.mark.slow
def test_a_killed_restore_leaves_no_copy_behind(configured, world, ending, is_left_at_first):
    def copies():
        return [each.name for each in Path("home").glob(".restoring-*")]

    configured("backup", "firm.backup")
    settings = environment("home", simsar_database_url=world.url)
    with subprocess.Popen([COMMAND, "restore", "firm.backup"], env=settings, stdin=-1, stdout=-1) as restoring:
        assert b"is whole" in restoring.stdout.readline()
        configured("usage")
        assert copies()  # Not while it is in use.
        restoring.send_signal(ending)
        restoring.wait()
    assert bool(copies()) == is_left_at_first
    configured("usage")
    assert copies() == []
