from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock

from bot.app.config import SetupError
from bot.cli import serve
from store import sweeps
from store.firm.members import Member
from tests.fakes import slack_events
from tests.fakes.loopback import eventually
from tests.firm import MONA
from tests.process import Server
from tools.kit.vault import Vault


@pytest.mark.slow
def test_sigterm_lets_a_turn_finish(world, tmp_path):
    thread, gate = world.thread(), world.model.hold()
    world.clock.now = datetime.now(UTC) + timedelta(minutes=5)
    with closing(Server(tmp_path, **world.settings, simsar_database_url=world.url)) as server:
        asked = thread.saying("hello", "Hi.")
        assert world.background.run(slack_events.over_http(world.http, server.ready().url, asked)) == {}
        eventually(lambda: gate.arrived)
        server.process.terminate()
        eventually(lambda: "stopping" in server.log.read_text())
        gate.open()
        assert server.process.wait(30) == 0
    world.settle()  # What it has not yet sent is left for the next.
    assert (thread.answers, len(world.model.requests)) == (["Hi."], 1)


@pytest.mark.only_on("sqlite")
def test_a_second_serve_on_sqlite_is_pointed_to_postgresql(world, monkeypatch):
    for name, value in (world.settings | {"simsar_database_url": world.url}).items():
        monkeypatch.setenv(name.upper(), str(value))
    with FileLock(f"{world.database.file}.serving"), pytest.raises(SetupError, match="PostgreSQL"):
        serve.serve()


def test_health_follows_the_database_and_the_worker(world, monkeypatch):
    eventually(lambda: world.get("/healthz")[0] == 200)
    monkeypatch.setattr(sweeps, "queue_depths", lambda _session: 1 / 0)
    assert world.get("/healthz")[:2] == (503, '{"database": false, "worker": true}')
    monkeypatch.undo()
    world.background.run(world.bot.service.dispatcher.stop())
    assert world.get("/healthz")[:2] == (503, '{"database": true, "worker": false}')


@pytest.mark.only_on("sqlite")
def test_metrics_count_turns_tokens_and_queues(world):
    def metrics():
        return dict(line.split() for line in world.get("/metrics")[1].splitlines() if line.startswith("simsar"))

    before = metrics()
    world.slack.fail("chat.postMessage", 429)
    world.thread().say("hello", "Hi.")
    grown = {name: float(value) - float(before.get(name, 0)) for name, value in metrics().items()}
    assert grown['simsar_turns_total{outcome="answered"}'] == grown["simsar_turn_seconds_count"] == 1
    assert (grown['simsar_tokens_total{kind="output"}'], grown['simsar_queue_depth{queue="outbox"}']) == (20, 1)
    assert "simsar_reminder_lateness_seconds_count" in grown


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("keys", [(None, None), ("the first replica's key", "the second one's key"), ("a key", None)])
def test_a_replica_with_another_key_does_not_start(world, tmp_path, keys):
    world.settings["simsar_secret_key"] = keys[0]
    world.add_replica()
    world.settings |= {"simsar_secret_key": keys[1], "simsar_home": tmp_path / "another machine"}
    with pytest.raises(SetupError, match="the same SIMSAR_SECRET_KEY"):
        world.add_replica()


@pytest.mark.only_on("postgresql")
def test_a_lone_process_keeps_its_calendars_with_its_own_key_and_then_with_one_that_is_set(world, site, tmp_path):
    address = site.put("/mona.ics", "BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n")
    assert world.desk(MONA)("set_calendar", url=address) == {"calendar": "connected"}
    world.add_replica()

    world.stop(simsar_home=tmp_path / "another machine")
    with pytest.raises(SetupError, match="sealed with another secret key"):
        world.add_replica()

    world.stop(simsar_home=tmp_path / "home", simsar_secret_key="one key for all replicas")
    world.add_replica()
    [sealed] = filter(None, (each.sealed_calendar for each in world.rows(Member)))
    assert Vault("one key for all replicas").open(sealed) == address
