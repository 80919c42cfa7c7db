"""A queue that the database refuses says so, and one whose manager has died fails the health check."""

import asyncio

import pytest
from pgqueuer import Queries

from bot.app.config import SetupError
from bot.work.replicas import ReplicaDispatcher
from store.engine import queue
from tests.fakes.loopback import eventually
from tools.kit.vault import Vault

pytestmark = pytest.mark.only_on("postgresql")

REFUSE_EVERY_UPDATE = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN RAISE insufficient_privilege USING MESSAGE = ''permission denied for table pgqueuer''; END';
CREATE TRIGGER refuse BEFORE UPDATE ON pgqueuer EXECUTE FUNCTION refuse()
"""


def test_a_missing_grant_stops_the_start_with_its_cause(database):
    async def start():
        async with asyncio.timeout(10):
            await ReplicaDispatcher(asyncio.sleep, database, Vault("a key")).start()

    with database.engine.begin() as connection:
        connection.exec_driver_sql(REFUSE_EVERY_UPDATE)
    with pytest.raises(SetupError, match="permission denied for table pgqueuer"):
        asyncio.run(start())


def test_health_fails_once_the_manager_has_died(world, monkeypatch):
    monkeypatch.setattr(queue, "POLL", queue.POLL / 40)
    monkeypatch.setattr(queue, "DEAD_AFTER_SECONDS", 0.5, raising=False)
    eventually(lambda: world.get("/healthz")[0] == 200)
    monkeypatch.setattr(Queries, "dequeue", lambda *_given, **_named: 1 / 0)
    eventually(lambda: world.get("/healthz")[:2] == (503, '{"database": true, "worker": false}'), timeout=10)
