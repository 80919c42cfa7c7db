"""Writes that share a commit must each fare as they would alone."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from store.engine import writer
from store.engine.db import Job
from store.engine.fairness import PERSON, Rota
from store.firm import members
from store.firm.members import Member

pytestmark = pytest.mark.only_on("sqlite")

NAMES = [f"Newcomer {number}" for number in range(30)]


@pytest.fixture(autouse=True)
def _one_group_holds_all(monkeypatch):
    monkeypatch.setattr(writer, "LONGEST_GROUP", 60)


def add(db, name):
    members.expect(db, name)
    db.jobs.add(Job("advance", db.org_id, name))
    if name.endswith("7"):
        raise ValueError(name)
    return name


def flood(desk):
    """They all queue while another connection has the lock."""

    async def together(other):
        PERSON.set("U1")
        steps = [asyncio.create_task(desk.database.step(desk.org_id, add, name)) for name in NAMES]
        await asyncio.sleep(0)
        other.rollback()
        return await asyncio.gather(*steps, return_exceptions=True)

    with closing(sqlite3.connect(desk.database.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        return asyncio.run(together(other))


def newcomers(desk):
    return {each.name for each in desk.rows(Member)} & set(NAMES)


def test_a_flood_shares_commits_and_a_write_that_fails_does_so_alone(database, hala):
    commits, woken = [], set()
    event.listen(database._sessions, "after_commit", commits.append)
    database.wake = woken.update
    outcomes = flood(hala)
    sound = {name for name in NAMES if not name.endswith("7")}
    assert len(commits) <= 2
    assert {each for each in outcomes if isinstance(each, str)} == sound
    assert newcomers(hala) == {job.key for job in woken} == sound


def test_when_the_commit_fails_nobody_is_told_that_it_was_stored(database, hala):
    def fail(_session):
        raise OperationalError("", None, sqlite3.OperationalError("disk I/O error"))

    woken = set()
    database.wake = woken.update
    event.listen(database._sessions, "before_commit", fail)
    outcomes = flood(hala)
    event.remove(database._sessions, "before_commit", fail)
    assert {type(each) for each in outcomes} == {OperationalError}
    assert newcomers(hala) == woken == set()


def test_a_flood_does_not_rest_while_someone_else_waits(database, hala, monkeypatch):
    monkeypatch.setattr(writer, "LONGEST_GROUP", 0)
    monkeypatch.setattr(Rota, "rest_after", lambda _rota, work, _seconds: 30 if work.is_of_a_flood else 0)
    begun, go_on = threading.Semaphore(0), threading.Semaphore(0)

    def held(_db):
        begun.release()
        go_on.acquire()

    async def queue(person, *work):
        PERSON.set(person)
        step = asyncio.create_task(database.step(hala.org_id, *work))
        await asyncio.sleep(0)
        return step

    async def play():
        await queue("U1", held)
        begun.acquire()
        await queue("U1", add, NAMES[0])
        await queue("U1", held)  # Behind another of theirs, so it is of a flood.
        go_on.release()
        begun.acquire()
        quiet = await queue("U2", add, NAMES[1])
        go_on.release()
        return await asyncio.wait_for(quiet, 20)

    assert asyncio.run(play()) == NAMES[1]
