"""Every statement that PostgreSQL receives for one search and its answer, counted in the server's own log."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import psycopg

from tests import postgres
from tests.benchmarks.checkouts import THIS
from tests.benchmarks.report import row, table
from tests.benchmarks.stage import AGENTS, Stage
from tests.fakes.model import call

QUESTION, ANSWER = "apartments in Alexandria", "Here are the cheapest."
SEARCHES = 10
SLOWEST_TICK = 5.5
_LOGGED = re.compile(r"^(\d+) LOG:  (?:statement|execute [^:]*): (.*(?:\n\t.*)*)", re.MULTILINE)
_UNREAD_DIRECTORIES = "SELECT FROM orgs WHERE bot_user_id IS NOT NULL AND directory_read_at IS NULL"
_OF_THE_QUEUE = re.compile(r"\b(?:pgqueuer|procrastinate|leases)")
_OPENS_A_CONNECTION = "SELECT pg_backend_pid()"
_UNFINISHED = "SELECT FROM inbox WHERE outcome IS NULL UNION ALL SELECT FROM outbox WHERE outcome IS NULL"


class Sent(NamedTuple):
    """How often each statement is sent for one search, on average."""

    ours: Counter
    the_queues: Counter


def main(checkouts=(THIS,), scale=1):
    table("A search and its answer", "Simsar", "Statements", "Of them the queue's", "Of them BEGIN")
    for checkout in checkouts if postgres.programs() else ():
        for name, sent in for_a_search(checkout, max(5, round(SEARCHES * scale))).items():
            every = sent.ours + sent.the_queues
            counts = (every.total(), sent.the_queues.total(), every["BEGIN"])
            row(name, checkout.name, *(f"{each:.1f}" for each in counts))


def for_a_search(checkout=THIS, searches=SEARCHES):
    """For a new thread and for a continuing one, what is `Sent`."""
    with (
        Stage(checkout=checkout, on_postgres=True) as stage,
        psycopg.connect(stage.cluster.url, autocommit=True, options="-c log_statement=none") as unlogged,
    ):
        stage.model.on(QUESTION, call("search_properties", city="Alexandria", type="apartment"), ANSWER)
        return stage.run(_count(stage, unlogged, searches))


async def _count(stage, unlogged, searches):
    async def search(person, thread_ts=None):
        mention = stage.mention(person, QUESTION, thread_ts=thread_ts)
        answers = len(stage.posts(mention, ANSWER))
        await stage.send(mention)
        while len(stage.posts(mention, ANSWER)) == answers or unlogged.execute(_UNFINISHED).rowcount:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.2)  # A queue ends its job after that.
        return mention["event"]["ts"]

    while unlogged.execute(_UNREAD_DIRECTORIES).rowcount:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    await search(AGENTS[-1])  # So that first uses are not counted.
    log = StatementLog(unlogged)
    await asyncio.sleep(SLOWEST_TICK)
    idle = log.take()
    # A new thread's writer has not been heard from lately, so their profile is read again too.
    threads = {person: await search(person) for person in AGENTS[:searches]}
    new = log.take()
    for person, thread_ts in threads.items():
        await search(person, thread_ts)
    continuing = log.take()
    return {"In a new thread": _each(searches, new, idle), "In a continuing one": _each(searches, continuing, idle)}


class StatementLog:
    def __init__(self, connection):
        connection.execute("ALTER SYSTEM SET log_statement = 'all'")
        connection.execute("ALTER SYSTEM SET log_line_prefix = '%p '")
        connection.execute("SELECT pg_reload_conf()")
        [folder] = connection.execute("SHOW data_directory").fetchone()
        self._file, self._read, self._since = Path(folder).with_name("log"), 0, time.monotonic()
        self._open = defaultdict(list)  # Each connection's transaction so far.

    def take(self):
        """How often each transaction has been run since the last time, and the seconds since then."""
        text, transactions = self._file.read_text(), Counter()
        for connection, written in _LOGGED.findall(text, self._read):
            statements = self._open[connection]
            statements.append(" ".join(written.split()))
            if not statements[0].startswith("BEGIN") or statements[-1] in ("COMMIT", "ROLLBACK"):
                transactions[tuple(self._open.pop(connection))] += 1
        seconds, self._read, self._since = time.monotonic() - self._since, len(text), time.monotonic()
        return transactions, seconds


def _each(searches, busy, idle):
    """What an idle service runs too counts only as far as the searches have added to it."""
    (transactions, seconds), (ticks, idle_seconds) = busy, idle
    sent = Sent(Counter(), Counter())
    for transaction, times in transactions.items():
        if _OPENS_A_CONNECTION in transaction:  # The pool grows whenever it must, and then stays.
            continue
        share = times / searches
        if transaction in ticks:
            share = max(0, round(share - ticks[transaction] * seconds / idle_seconds / searches))
        statements = sent.the_queues if _OF_THE_QUEUE.search(" ".join(transaction)) else sent.ours
        for statement in transaction if share else ():
            statements[statement] += share
    return sent
