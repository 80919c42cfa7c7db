"""Transactions that begin late, and connections that are not pinged, must be as safe as any other."""

import pytest
from sqlalchemy import func, select, text

from store.engine.db import rows
from store.firm import members
from store.firm.members import Member
from tests.firm import MONA

pytestmark = pytest.mark.only_on("postgresql")

_OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def open_transactions(database):
    with database.engine.connect() as connection:
        return connection.scalar(text(f"SELECT count(*) {_OTHERS} AND state = 'idle in transaction'"))


@pytest.mark.parametrize(
    "first",
    [
        lambda db: db.lock("a name"),
        lambda db: db.all(rows(Member).with_for_update()),
        lambda db: db.execute(select(func.pg_try_advisory_xact_lock(1))),
        lambda db: db.update(Member, language="ar"),
        lambda db: db.driver.execute("SELECT 1"),
    ],
)
def test_a_transaction_begins_at_its_first_lock_or_write_and_may_not_idle(database, mona, first):
    with database.transaction(mona.org_id) as db:
        members.every(db)
        assert open_transactions(database) == 0
        first(db)
        assert open_transactions(database) == 1
        assert db.execute(text("SHOW idle_in_transaction_session_timeout")).scalar() == "10s"


def test_behind_a_pooler_the_limit_on_idleness_is_set_in_each_transaction(database, mona, monkeypatch):
    monkeypatch.setattr("psycopg.ConnectionInfo.backend_pid", -1)
    database.engine.dispose()
    limit = select(func.current_setting("idle_in_transaction_session_timeout"))
    with database.transaction(mona.org_id) as db:
        assert db.execute(limit).scalar() == "0"
        db.update(Member, language="ar")
        assert db.execute(limit).scalar() == "10s"


@pytest.mark.parametrize("is_pooled", [False, True])
def test_a_statement_is_prepared_only_where_no_pooler_is_between(database, mona, monkeypatch, is_pooled):
    if is_pooled:
        monkeypatch.setattr("psycopg.ConnectionInfo.backend_pid", -1)
    database.engine.dispose()
    with database.transaction(mona.org_id) as db:
        for _time in range(10):
            members.every(db)
        assert db.execute(text("SELECT count(*) FROM pg_prepared_statements")).scalar() == (0 if is_pooled else 1)


def test_slow_work_plans_each_statement_for_the_rows_as_they_are(database, mona):
    with database.transaction(mona.org_id) as db:
        db.allow_slow_work()
        assert db.execute(text("SHOW plan_cache_mode")).scalar() == "force_custom_plan"


def test_a_change_that_may_stand_alone_joins_a_transaction_that_is_open(database, mona):
    with database.transaction(mona.org_id) as db:
        db.change_alone(members.find(db, MONA.id), name="Kept")
        db.update(Member, language="ar")
        db.change_alone(members.find(db, MONA.id), name="Undone")
        db.rollback()
        member = members.find(db, MONA.id)
        assert (member.name, member.language) == ("Kept", "en")


def test_a_connection_that_the_server_has_closed_is_not_used(database, mona):
    with database.engine.connect() as connection:
        assert mona.rows(Member)
        assert connection.execute(text(f"SELECT pg_terminate_backend(pid, 5000) {_OTHERS}")).all()
        assert mona.rows(Member)
