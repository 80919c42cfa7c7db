"""Every migration must pass this: what the first release stored, and posted in Slack, is all there and still works."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from sqlalchemy import text

from store.brokerage.customers import Customer
from store.brokerage.documents import Passage
from store.brokerage.mentions import Mention
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from store.engine import migrations
from store.engine.database import Database, Unusable, connect
from store.firm.audit import AuditEntry
from tests.fakes.slack_objects import Message
from tests.firm import HALA, KARIM, MONA
from tests.store import released
from tests.store.released import contents
from tests.store.released.fill_0001 import SHEET
from tests.world import World


@pytest.fixture
def url(new_database):
    with new_database(furnished=False) as made:
        released.fill(made)
        yield made


@pytest.fixture
def posted(world):
    """What that release left in Slack."""
    world.clock.now = datetime.fromisoformat(released.FIRST["now"])
    world.clock.move(minutes=1)
    *messages, home = (Message(**each) for each in released.FIRST["slack"])
    for message in messages:
        world.slack.keep(message)
    world.model.on("hello", "Hi.")
    world.settle()
    names = ("question", "reminder", "search", "booking", "import", "home")
    return dict(zip(names, [*messages, home], strict=True))


def holds(new, old):
    """JSON may have gained keys."""
    return old.items() <= new.items() if isinstance(old, dict) else new == old


def test_nothing_is_lost(url):
    before = contents(url)
    assert all(before.values())
    Database(url).close()
    after = contents(url)
    for table, rows in before.items():
        for old, new in zip(rows, after[table], strict=True):
            kept = {column: value for column, value in old.items() if column not in ("status_by_person", "appointed")}
            assert all(holds(new[column], value) for column, value in kept.items()), (table, old)
            assert not old.get("status_by_person") or "status" in new["set_by_hand"].split()


def test_an_appointed_manager_is_still_one(url):
    engine = connect(url)
    with engine.begin() as connection:
        connection.execute(text("UPDATE members SET appointed = true WHERE user_id = 'UMONA'"))
    engine.dispose()
    Database(url).close()
    roles = {each["user_id"]: each["appointed_as"] for each in contents(url)["members"]}
    assert (roles["UMONA"], roles["UHALA"]) == ("manager", "agent")


def test_stored_listings_gain_what_their_own_columns_held_and_their_owners_become_private(url):
    kept = {"Compound": "Palm Court", "Floor": "Third", "DP": "10%", "Years": "8", "Delivery": "Q4 2028", "View": "Sea"}
    personal = {"Owner Name": "Hoda Sample", "Mobile": "1000000101", "Net Price": "900000", "Key with": "the porter"}
    engine = connect(url)
    with engine.begin() as connection:
        as_released = text("UPDATE properties SET extra_json = :columns, words = lower(:columns) WHERE ref = 'S1001'")
        connection.execute(as_released, {"columns": json.dumps(kept | personal)})
    engine.dispose()
    with closing(World(url)) as world:
        karim, hala = world.desk(KARIM), world.desk(HALA)
        world.model.on("hello", "Hi.")
        world.add_replica()
        [seen], [private] = (desk("get_property", ref="S1001")["results"] for desk in (karim, hala))
        assert (seen["other"], seen["floor"], seen["down_payment"]) == (kept, 3, seen["price"] / 10)
        assert (private["owner"]["phone"], private["private_other"]) == ("+201000000101", {"Key with": "the porter"})
        found = (karim("search_properties", **wanted) for wanted in ({"words": "hoda"}, {"compound": "Palm Court"}))
        assert [each["total"] for each in found] == [0, 1]


def test_a_stored_plan_gains_the_lump_sums_and_the_price_that_it_was_written_with(url):
    engine = connect(url)
    with engine.begin() as connection:
        written = json.dumps({"Payment plan": "Price 9,000,000, 10% down, 10% on delivery, 8 years, quarterly"})
        connection.execute(text("UPDATE properties SET extra_json = :it WHERE ref = 'S1001'"), {"it": written})
    engine.dispose()
    with closing(World(url)) as world:
        world.model.on("hello", "Hi.")
        world.add_replica()
        [row] = world.desk(KARIM)("search_properties", max_down_payment=900_000, min_price=9e6)["results"]
        assert (row["plan_price"], row["instalment"]) == (9_000_000, 225_000)


def test_a_stored_listing_gains_its_cheques_building_and_permit(url):
    Database(url).close()
    engine = connect(url)
    with engine.begin() as connection:
        written = json.dumps({"Cheques": "4", "Building": "Ibis", "Permit Expiry": "2031-03-15", "Chiller": "Free"})
        connection.execute(text("UPDATE properties SET extra_json = :it WHERE ref = 'S1001'"), {"it": written})
        connection.execute(text("UPDATE orgs SET has_unread_stock = false"))  # As the second release left it.
    engine.dispose()
    with closing(World(url)) as world:
        world.model.on("hello", "Hi.")
        world.add_replica()
        [row] = world.desk(KARIM)("search_properties", cheques=4, building="Ibis", words="chiller free")["results"]
        assert (row["ref"], "permit" in [each.kind for each in world.rows(Reminder)]) == ("S1001", True)


def test_what_was_waiting_is_finished(world, posted):
    brought = [each.shown for each in world.slack.messages[5:]]
    expected = ("S1006", "Ring the owner", "Hi.", "Smouha")
    assert [any(words in each for each in brought) for words in expected] == [True] * len(expected)
    assert len(brought) == 5
    assert "Collect the keys" in world.wait(minutes=5)[0].shown
    assert "2.5%" in world.desk(KARIM)("search_documents", query="commission")["results"][0]["text"]


def test_its_open_cards_can_be_decided_on_the_home_tab(world, posted):
    world.model.on("book it", "…", "Booked.")
    world.press(MONA, world.open_home(MONA), "Approve")
    assert world.rows(Viewing)[-1].listing.ref == "S1001"


@pytest.mark.parametrize(("message", "label"), [("search", "More"), ("question", "No-show"), ("booking", "Approve")])
def test_its_buttons_say_that_they_are_too_old(world, posted, message, label):
    before = world.rows(AuditEntry)
    [answer] = world.press(MONA, posted[message], label)
    assert ("too old" in answer.shown, answer.only_for, len(world.rows(AuditEntry))) == (True, MONA.id, len(before))


@pytest.fixture
def next_migration(monkeypatch, tmp_path):
    def write(*statements):
        folder, number = shutil.copytree(migrations.HERE, tmp_path / "migrations"), f"{int(migrations.LATEST) + 1:04}"
        header = ["import sqlalchemy as sa", "from alembic import op", f"revision = {number!r}"]
        lines = [*header, f"down_revision = {migrations.LATEST!r}", "def upgrade():", *(f"    {s}" for s in statements)]
        (folder / "versions" / f"{number}_next.py").write_text("\n".join(lines))
        monkeypatch.setattr(migrations, "HERE", folder)
        monkeypatch.setattr(migrations, "LATEST", number)

    return write


def test_a_migration_that_drops_a_row_is_undone(url, next_migration):
    before = contents(url)
    next_migration("op.execute('DELETE FROM offers')")
    with pytest.raises(Unusable, match="lost rows of offers"):
        Database(url)
    assert contents(url) == before


@pytest.mark.only_on("sqlite")
def test_a_migration_that_breaks_a_key_is_undone(url, next_migration):
    next_migration("op.execute('UPDATE offers SET customer_id = 99')")
    with pytest.raises(Unusable, match="rows of offers pointing at nothing"):
        Database(url)


@pytest.mark.only_on("sqlite")
def test_a_rebuilt_table_keeps_its_dependants_its_last_id_and_its_triggers(url, next_migration):
    file = Path(url.removeprefix("sqlite:///"))
    with closing(sqlite3.connect(file)) as raw, raw:
        raw.execute("UPDATE sqlite_sequence SET seq = 70 WHERE name = 'customers'")
    before = contents(url)
    rebuild = "with op.batch_alter_table({!r}, recreate='always') as batch: batch.add_column(sa.Column('x', sa.Text))"
    next_migration(*map(rebuild.format, ("orgs", "customers", "conversations", "passages")))

    with closing(World(url)) as world:
        hala = world.desk()
        assert hala("create_customer", name="Next")["id"] == 71
        hala("add_document", file=hala.upload("keys.md", "Keys hang by the door."))
        assert hala("search_documents", query="keys")["results"]
        assert (len(hala.rows(Viewing)), len(hala.rows(Passage))) == (2, 2)
        with world.database.engine.connect() as connection:
            assert "ix_customers_needs" in connection.scalars(text("SELECT name FROM sqlite_master")).all()
    assert contents(f"{url}.before-{migrations.LATEST}") == before


def test_its_conversations_are_linked_to_their_customers(world):
    [sara] = world.rows(Customer)
    [card, _import] = world.rows(Approval)
    assert {(sara.id, card.conversation_id)} < {
        (each.customer_id, each.conversation_id) for each in world.rows(Mention)
    }


def test_its_sheets_next_import_brings_only_what_is_new(world, posted):
    hala, as_last_imported = world.desk(HALA), SHEET.replace("EGP 7000000", "EGP 6900000")
    assert [hala.load(as_last_imported)[name] for name in ("new", "changed")] == [0, 0]
    assert hala.load(as_last_imported.replace("EGP 2000000", "EGP 1900000"))["changed"] == 1
