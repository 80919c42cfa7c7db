"""Which replicas are alive. Each holds one job of its own while it serves, and PgQueuer keeps its heartbeat."""

import time
from datetime import timedelta
from secrets import token_hex

from sqlalchemy import Connection, inspect, text
from sqlalchemy.orm import Session

HEARTBEAT_TIMEOUT = timedelta(seconds=8)  # PgQueuer beats twice in this time. A job that is silent for it is free.

_OF_A_REPLICA = "starts_with(entrypoint, 'replica:')"
_LATELY = "clock_timestamp() - :timeout"
_LIVING = f"SELECT FROM pgqueuer WHERE {_OF_A_REPLICA} AND heartbeat > {_LATELY}"
_ONE_AT_A_TIME = text("SELECT pg_advisory_xact_lock(hashtext('a replica joins'))")
_OTHER_KEY = text(f"SELECT EXISTS ({_LIVING} AND payload <> :fingerprint)")
_JOIN = text("INSERT INTO pgqueuer (priority, status, entrypoint, payload) VALUES (1, 'queued', :name, :fingerprint)")
_LEAVE = text("DELETE FROM pgqueuer WHERE entrypoint = :name")
_FORGET_THE_DEAD = text(f"DELETE FROM pgqueuer WHERE {_OF_A_REPLICA} AND heartbeat < now() - interval '7 days'")
# By the table that says so. A database that is still to be upgraded may have the older one.
_ANY_ALIVE = {
    "pgqueuer": text(f"SELECT EXISTS ({_LIVING})"),
    "replicas": text(f"SELECT EXISTS (SELECT FROM replicas WHERE beat_at > {_LATELY})"),
}


class OtherKey(Exception):
    """A living replica has another secret key, so neither could read what the other seals."""


def join(session: Session, key_fingerprint: str) -> str:
    """Queue a new replica's own job. Gives its entrypoint, which no other replica takes."""
    name, fingerprint = f"replica:{token_hex(8)}", key_fingerprint.encode()
    session.execute(_ONE_AT_A_TIME)
    if session.scalar(_OTHER_KEY, {"fingerprint": fingerprint, "timeout": HEARTBEAT_TIMEOUT}):
        raise OtherKey
    session.execute(_FORGET_THE_DEAD)
    session.execute(_JOIN, {"name": name, "fingerprint": fingerprint})
    return name


def leave(session: Session, name: str) -> None:
    session.execute(_LEAVE, {"name": name})


def is_any_replica_alive(connection: Connection) -> bool:
    queries = [query for table, query in _ANY_ALIVE.items() if inspect(connection).has_table(table)]
    return any(connection.scalar(query, {"timeout": HEARTBEAT_TIMEOUT}) for query in queries)


def stays_in_use(connection: Connection) -> bool:
    """Whether a replica is alive after a wait. One that has just been killed looks alive until its heartbeat is old."""
    deadline = time.monotonic() + HEARTBEAT_TIMEOUT.total_seconds()
    while time.monotonic() < deadline and is_any_replica_alive(connection):
        time.sleep(0.2)
    return is_any_replica_alive(connection)
