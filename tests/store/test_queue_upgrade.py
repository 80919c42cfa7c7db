"""Each release had another queue. A database that was left with a turn in flight in it finishes that turn."""

import json
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from sqlalchemy import make_url

from store.chat.conversations import Item
from store.chat.inbox import Event
from store.engine import presence
from store.engine.database import Database, Unusable, connect
from tests.fakes.slack_objects import Message
from tests.store import released
from tests.world import OAUTH, World

# One of each kind of thing that the first release installed, under its name, with a job at work.
PROCRASTINATE = """
    CREATE TYPE procrastinate_job_status AS ENUM ('todo', 'doing');
    CREATE TYPE procrastinate_job_event_type AS ENUM ('started');
    CREATE TYPE procrastinate_job_to_defer_v1 AS (lock text);
    CREATE TABLE procrastinate_workers (id bigserial PRIMARY KEY);
    CREATE TABLE procrastinate_jobs (id bigserial PRIMARY KEY, status procrastinate_job_status);
    CREATE TABLE procrastinate_events (job_id bigint REFERENCES procrastinate_jobs, type procrastinate_job_event_type);
    CREATE TABLE procrastinate_periodic_defers (job_id bigint REFERENCES procrastinate_jobs);
    CREATE FUNCTION procrastinate_finish_job_v1(job_id bigint) RETURNS bigint AS 'SELECT job_id' LANGUAGE sql;
    INSERT INTO procrastinate_jobs (status) VALUES ('doing')
"""
LEASE = """
    INSERT INTO replicas (beat_at) VALUES (now());
    INSERT INTO leases SELECT 'advance:' || org_id || ':' || id, (SELECT id FROM replicas) FROM conversations
"""
EVERYTHING = """
    SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace
    UNION ALL SELECT typname FROM pg_type WHERE typnamespace = current_schema()::regnamespace
    UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = current_schema()::regnamespace ORDER BY 1
"""


@pytest.fixture(autouse=True)
def _heartbeats_are_soon_old(monkeypatch):
    monkeypatch.setattr(presence, "HEARTBEAT_TIMEOUT", timedelta(seconds=1))


@pytest.fixture
def empty(new_database):
    with new_database(furnished=False) as url:
        yield url


def sql(url, statement):
    engine = connect(url)
    with engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        found = result.all() if result.returns_rows else None
    engine.dispose()
    return found


def as_killed(release, url, folder):
    """Gives that release's clock, and what it had posted."""
    is_postgres = make_url(url).get_backend_name() == "postgresql"
    if release == "first":
        released.fill(url)
        queue, now, posted = PROCRASTINATE, released.FIRST["now"], released.FIRST["slack"]
    else:
        released.fill_as_the_second(url, folder)
        queue, now, posted = LEASE, released.SECOND["backed_up_at"], released.SECOND["slack"].values()
    if is_postgres:
        sql(url, queue)
    return datetime.fromisoformat(now), [Message(**each) for each in posted if each["channel"]]


def begin_the_waiting_turn(url):
    """Both releases stored the message in the transcript, and marked it, before they asked the model."""
    words = "[Karim Fathy, agent, wrote on Monday 2027-01-04 at 09:01 (Africa/Cairo):]\nhello"
    body = json.dumps({"type": "message", "role": "user", "content": words})
    waiting = "outcome IS NULL AND kind = 'message'"
    columns = "org_id, conversation_id, position, event_id, body"
    values = f"org_id, conversation_id, 0, id, '{body}'"
    sql(url, f"INSERT INTO items ({columns}) SELECT {values} FROM inbox WHERE {waiting}")
    sql(url, f"UPDATE conversations SET version = 1 WHERE id IN (SELECT conversation_id FROM inbox WHERE {waiting})")
    sql(url, f"UPDATE inbox SET started = true WHERE {waiting}")


@pytest.mark.parametrize("release", ["first", "second"])
def test_a_turn_in_flight_is_finished_once(empty, tmp_path, release):
    now, posted = as_killed(release, empty, tmp_path)
    begin_the_waiting_turn(empty)
    with closing(World(empty, simsar_secret_key=OAUTH["simsar_secret_key"])) as world:
        world.clock.now = now + timedelta(minutes=1)
        for message in posted:
            world.slack.keep(message)
        world.model.on("hello", "Hi.")
        assert [each.text for each in world.wait(seconds=1)].count("Hi.") == 1
        assert all(event.outcome for event in world.rows(Event))
        assert sum("hello" in item.body for item in world.rows(Item)) == 1


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("release", ["first", "second"])
def test_an_upgraded_database_ends_as_a_new_one_does(url, empty, tmp_path, release):
    as_killed(release, empty, tmp_path)
    Database(empty).close()
    assert sql(empty, EVERYTHING) == sql(url, EVERYTHING)
    assert not [name for (name,) in sql(url, EVERYTHING) if name.startswith(("procrastinate", "leases", "replicas"))]


@pytest.mark.only_on("postgresql")
def test_a_new_database_leaves_another_programs_procrastinate_alone(empty):
    sql(empty, PROCRASTINATE)
    Database(empty).close()
    assert sql(empty, "SELECT status::text FROM procrastinate_jobs") == [("doing",)]


@pytest.mark.only_on("postgresql")
def test_a_database_is_not_upgraded_under_a_living_replica(empty, tmp_path):
    released.fill_as_the_second(empty, tmp_path)
    sql(empty, "INSERT INTO replicas (beat_at) VALUES (now() + interval '1 hour')")  # As if it kept beating.
    with pytest.raises(Unusable, match="stop every replica"):
        Database(empty)
    assert sql(empty, "SELECT version_num FROM alembic_version") == [("0007",)]
