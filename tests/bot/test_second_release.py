"""What the second release stored, backed up and posted is all there, and still works."""

import json
from contextlib import closing
from datetime import datetime

import pytest
from sqlalchemy import text

from bot.app import wiring
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.engine.database import Database, connect
from tests.bot.restoring import move
from tests.fakes.slack_objects import Message
from tests.firm import HALA, KARIM, MONA, Desk
from tests.store import released
from tests.store.released import contents
from tests.store.released.fill_0007 import SHEET
from tests.world import OAUTH
from tools.kit.context import Policy

WAITING = ("inbox", "outbox", "reminders", "approvals")  # A restore settles these by today's date.
# What these said is now in `set_by_hand` and `imported_rows`.
REPLACED = {"imports": {"before"}, "properties": {"status_by_person", "changed_in"}, "customers": {"changed_in"}}
# These are now its shares and its receipt.
REPLACED["deals"] = {"holder_id", "agent_mills", "holder_mills", "firm_mills", "collected_at"}
REPLACED["members"] = {"appointed"}  # It is now `appointed_as`.


@pytest.fixture
def url(new_database, tmp_path):
    with new_database(furnished=False) as made:
        released.fill_as_the_second(made, tmp_path)
        yield made


@pytest.fixture
def posted(world):
    world.clock.now = datetime.fromisoformat(released.SECOND["backed_up_at"])
    world.clock.move(minutes=5)
    messages = {name: Message(**each) for name, each in released.SECOND["slack"].items()}
    for message in messages.values():
        if message.channel:  # The Home tab has none.
            world.slack.keep(message)
    world.settings["simsar_secret_key"] = OAUTH["simsar_secret_key"]  # It sealed the calendar.
    world.model.on("hello", "Hi.")
    return messages


def with_its_first_round(offer):
    first = {"by": "buyer", "mills": offer["amount_mills"], "at": f"{offer['made_at'].isoformat()}+00:00"}
    return {**offer, "rounds": offer["rounds"] or [first]}


def with_its_circle(row, column):
    stored = dict(row[column])
    if "is_for_a_manager" in stored:
        stored["private_to"] = "managers" if stored.pop("is_for_a_manager") else None
    return {**row, column: stored}


def assert_holds(url, before, but=()):
    after = contents(url)
    assert all(before.values())
    before = before | {"offers": list(map(with_its_first_round, before["offers"]))}
    for table, column in (("outbox", "post"), ("inbox", "payload")):
        before[table] = [with_its_circle(row, column) for row in before[table]]
    for table in before.keys() - {"backup_seal", *but}:
        kept = before[table][0].keys() - REPLACED.get(table, set())
        now, then = ([{name: row[name] for name in kept} for row in rows[table]] for rows in (after, before))
        assert now == then, table
    for table in but:
        assert table == "reminders" or {row["id"] for row in before[table]} <= {row["id"] for row in after[table]}


def test_its_plans_are_shown_and_searched_at_their_own_prices(url):
    headline = "price_mills = 6300000000, down_payment = '900000', years = 9, instalment_mills = 75000000"
    written = json.dumps({"Payment plan": "10% down and 5% after 3 months over 8 years"})
    in_words = f"price_mills = 4000000000, down_payment = '10%', years = 8, extra_json = '{written}'"
    engine = connect(url)
    with engine.begin() as connection:
        first, second = connection.execute(
            text("SELECT ref FROM properties WHERE status = 'available' LIMIT 2")
        ).scalars()
        for ref, values in ((first, headline), (second, in_words)):
            connection.execute(text(f"UPDATE properties SET {values} WHERE ref = '{ref}'"))
    engine.dispose()
    with closing(Database(url)) as database:
        wiring.catch_up(database, Policy())
        found = Desk(database, HALA)("search_properties", max_down_payment=900_000)["results"]
        assert [(row["ref"], row.get("plan_price"), row["monthly"]) for row in found] == [
            (second, None, 35_417),
            (first, 9_000_000, 75_000),
        ]


def test_its_database_opens_whole(url):
    before = contents(url)
    Database(url).close()
    assert_holds(url, before)


def test_its_backup_restores_whole(simsar, tmp_path, elsewhere):
    backup = released.second_backup(tmp_path)
    assert "8 listings, 3 customers" in simsar("restore", backup.name, "--yes", simsar_database_url=elsewhere).out
    assert_holds(elsewhere, contents(f"sqlite:///{backup}"), but=WAITING)
    assert "2.5%" in simsar("tool", "search_documents", "query=commission").out


def test_after_an_upgrade_what_was_waiting_is_finished_and_every_button_works(world, posted):
    brought = world.wait(seconds=1)
    assert [each.text for each in brought].count("Hi.") == 1
    [details] = [each for each in brought if "Payments" in each.labels or "Brochure" in each.labels]
    world.press(MONA, details, "Book")
    assert len(world.slack.forms) == 1
    world.desk(MONA)("set_calendar", url="none")  # Its server is long gone.
    world.model.on("book it", "…", "Booked.")
    world.press(MONA, posted["booking"], "Approve")
    world.press(KARIM, posted["lead"], "Claim")
    assert (len(world.rows(Viewing)), world.rows(Customer)[-1].agent.name) == (2, KARIM.name)


@pytest.mark.only_on("sqlite")
def test_after_a_restore_its_buttons_work_only_if_they_are_older_than_the_backup(simsar, world, posted, tmp_path):
    url = f"sqlite:///{tmp_path}/new.db"
    simsar("restore", released.second_backup(tmp_path).name, "--yes", simsar_database_url=url)
    move(world, url)
    world.desk(HALA)("create_customer", name="Nabil", agent="nobody")
    world.settle()

    world.slack.forms.append(released.SECOND["form"])
    seen = len(world.slack.messages)
    world.press(KARIM, posted["later lead"], "Claim")
    world.press(MONA, posted["later home"], "Cancel viewing")
    world.submit(MONA, day="2027-01-09", time="12:00")
    assert ["no longer on record" in each.shown for each in world.slack.messages[seen:]] == [True] * 3
    world.press(KARIM, posted["lead"], "Claim")
    assert [each.agent and each.agent.name for each in world.rows(Customer)[-2:]] == [KARIM.name, None]


def test_its_sheets_next_import_brings_only_what_is_new_and_its_last_import_can_be_undone(world, posted):
    hala, as_last_imported = world.desk(HALA), SHEET.replace("EGP 7000000", "EGP 6900000")
    assert [hala.load(as_last_imported)[name] for name in ("new", "changed")] == [0, 0]
    assert hala.load(as_last_imported.replace("EGP 2000000", "EGP 1900000"))["changed"] == 1
    hala("undo_import", id=2)
    found = hala("get_property", ref="S1002,S1005,S1007")["results"]
    assert [(each["price"], each["status"]) for each in found] == [
        (1_900_000, "available"),
        (5_000_000, "sold"),
        (7_000_000, "available"),
    ]
