from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from store.engine import migrations
from store.engine.database import Database, Unusable
from store.engine.db import Stale
from store.engine.tables import Base
from store.firm.members import Member
from tests.firm import RAMY, Desk


def test_replicas_that_start_at_once_migrate_to_what_the_tables_say(new_database):
    with new_database(furnished=False) as url, ThreadPoolExecutor() as pool:
        for opened in list(pool.map(Database, [url] * 3)):
            with closing(opened), opened.engine.connect() as connection:
                context = MigrationContext.configure(connection, opts={"include_name": migrations.is_ours})
                assert compare_metadata(context, Base.metadata) == []


def test_a_database_from_a_newer_release_is_refused(database, url):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unusable, match="newer Simsar"):
        Database(url)


def test_a_transaction_cannot_read_change_or_point_to_another_orgs_row(database, mona):
    rival = Desk(database, RAMY)
    [theirs], agent = rival.rows(Customer), rival.rows(Member)[0]
    with database.transaction(mona.org_id) as db:
        assert (db.get(Customer, theirs.id), db.delete(Customer, Customer.id == theirs.id)) == (None, 0)
        with pytest.raises(Stale):
            db.change(theirs, name="Ours")
    with pytest.raises(IntegrityError), database.transaction(mona.org_id) as db:
        db.insert(Reminder, {"kind": "agenda", "surface": "slack", "due_at": db.now, "member_id": agent.id})


def test_an_update_that_expects_an_old_value_is_stale(database, mona):
    first, second = mona.rows(Customer)[0], mona.rows(Customer)[0]
    with database.transaction(mona.org_id) as db:
        db.change(first, expecting="name", name="Winner")
        with pytest.raises(Stale):
            db.change(second, expecting="name", name="Loser")


def test_no_sealed_column_is_audited(database, hala):
    with database.transaction(hala.org_id) as db:
        db.change(db.org, sealed_token="a secret", markets=["worked out"], firm_name="Nile Homes")
        assert [each["after"] for each in db.journal] == [{"firm_name": "Nile Homes"}]
