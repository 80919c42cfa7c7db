"""SQLite has one writer, so brief writes queue for one thread, which commits many of them at once.

Each has a savepoint, so it fails alone. Nobody hears of a result until the commit.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

from sqlalchemy.orm import Session

from store.engine.failures import is_busy, is_outage
from store.engine.fairness import IS_FOR_AN_ACK, Rota, Work, hand_back

T = TypeVar("T")

# Seconds to wait for the lock, which an import may hold.
PATIENCE = 60
AN_ACKS_PATIENCE = 0.3
_ONE_TRY = 0.05

LONGEST_GROUP = 0.02


class Writer:
    def __init__(self, transaction: Callable[[], AbstractContextManager[Session]]) -> None:
        self._transaction = transaction
        self._executor = ThreadPoolExecutor(1, "db-writer")
        self._changed = threading.Condition()
        self._acks, self._steps = Rota(), Rota()
        self._is_at_work = False

    async def run(self, org_id: int, do: Callable[[Session], T]) -> T:
        """An ack has a deadline, so it goes first and gives up first."""
        work, is_for_an_ack = Work(org_id, do), IS_FOR_AN_ACK.get()
        with self._changed:
            (self._acks if is_for_an_ack else self._steps).add(work)
            if not self._is_at_work:
                self._executor.submit(self._do_what_waits)
                self._is_at_work = True
            elif is_for_an_ack or not work.is_of_a_flood:
                self._changed.notify()
        return await work.answer

    def close(self) -> None:
        with self._changed:
            self._acks.waiting.clear()
            self._steps.waiting.clear()
        self._executor.shutdown()

    def _do_what_waits(self) -> None:
        wanted_since = time.monotonic()
        while self._has_work():
            group: list[Work[Any]] = []
            began = time.monotonic()
            try:
                self._commit(group)
            except Exception as error:
                if not group:
                    self._turn_away(error, time.monotonic() - wanted_since)
                    continue
                for work in group:
                    work.error = error
            hand_back(*group)
            if group:
                self._rest(group[-1], time.monotonic() - began)
            wanted_since = time.monotonic()

    def _has_work(self) -> bool:
        with self._changed:
            self._is_at_work = bool(self._acks or self._steps)
            return self._is_at_work

    def _commit(self, group: list[Work[Any]]) -> None:
        with self._transaction() as session:
            driver = cast("sqlite3.Connection", session.connection().connection.driver_connection)
            _take_the_lock(driver)
            for work in self._next_group():
                group.append(work)
                driver.execute("SAVEPOINT work")
                work.attempt(session)
                session.expunge_all()  # Its rows are its own.
                if work.error and (is_outage(work.error) or not driver.in_transaction):
                    raise work.error
                if work.error:
                    driver.execute("ROLLBACK TO work")
                driver.execute("RELEASE work")

    def _next_group(self) -> Iterator[Work[Any]]:
        """Only a flood's writes wait for each other, while nobody else is at work. An ack waits for no step."""
        rota, ends_at = self._acks or self._steps, time.monotonic() + LONGEST_GROUP
        while True:
            with self._changed:
                if not rota or rota is not (self._acks or self._steps):
                    return
                work = rota.take_next()
                is_last = not work.is_of_a_flood or rota.is_in_the_way(work)
            yield work
            if is_last or time.monotonic() > ends_at:
                return

    def _turn_away(self, error: Exception, seconds_waited: float) -> None:
        """The lock was not to be had. Those who can wait for it stay."""
        failed = []
        with self._changed:
            for rota, patience in ((self._acks, AN_ACKS_PATIENCE), (self._steps, PATIENCE)):
                while rota and (seconds_waited > patience or not is_busy(error)):
                    failed.append(rota.take_next())
        for work in failed:
            work.error = error
        hand_back(*failed)

    def _rest(self, last: Work[Any], seconds_worked: float) -> None:
        """It is for the sake of others, so it keeps none of them waiting."""
        with self._changed:
            if seconds := self._steps.rest_after(last, seconds_worked):
                self._changed.wait_for(lambda: self._acks or not self._steps.is_all_of_a_flood, seconds)


def _take_the_lock(driver: sqlite3.Connection) -> None:
    driver.execute(f"PRAGMA busy_timeout = {_ONE_TRY * 1000:.0f}")
    try:
        driver.execute("BEGIN IMMEDIATE")
    finally:
        driver.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")
