"""Which replica is doing which job. Only PostgreSQL has replicas, and these tables. Times are the database's own."""

from collections.abc import Collection

from sqlalchemy import Connection, text
from sqlalchemy.orm import Session

SILENT_TOO_LONG = 6  # Seconds.

_IS_ALIVE = f"beat_at > now() - interval '{SILENT_TOO_LONG} seconds'"
_JOIN = text("INSERT INTO replicas (beat_at, key_fingerprint) VALUES (now(), :fingerprint) RETURNING id")
_ONE_AT_A_TIME = text("SELECT pg_advisory_xact_lock(hashtext('a replica joins'))")
_OTHER_KEY = text(f"SELECT EXISTS (SELECT FROM replicas WHERE {_IS_ALIVE} AND key_fingerprint <> :fingerprint)")
_BEAT = text("UPDATE replicas SET beat_at = now() WHERE id = :replica")
_LEAVE = text("DELETE FROM replicas WHERE id = :replica")  # Its leases go with it.
_BURY = text(f"DELETE FROM replicas WHERE id IN (SELECT id FROM replicas WHERE NOT {_IS_ALIVE} FOR UPDATE SKIP LOCKED)")
_ANY_ALIVE = text(f"SELECT EXISTS (SELECT FROM replicas WHERE {_IS_ALIVE})")
_HELD = text("SELECT job FROM leases")
_GIVE_UP = text("DELETE FROM leases WHERE replica_id = :replica AND job = ANY(:jobs)")
_TAKE = text("""
    INSERT INTO leases (job, replica_id)
    SELECT unnest(CAST(:jobs AS text[])), id FROM replicas WHERE id = :replica
    ON CONFLICT DO NOTHING RETURNING job
""")


class OtherKey(Exception):
    """A living replica has another secret key, so neither could read what the other seals."""


def join(session: Session, key_fingerprint: str = "") -> int:
    session.execute(_ONE_AT_A_TIME)
    if session.scalar(_OTHER_KEY, {"fingerprint": key_fingerprint}):
        raise OtherKey
    return int(session.scalars(_JOIN, {"fingerprint": key_fingerprint}).one())


def beat(session: Session, replica: int) -> bool:
    """False if the others have given this one up for dead. It does the same for them."""
    is_known = session.connection().execute(_BEAT, {"replica": replica}).rowcount
    session.execute(_BURY)
    return bool(is_known)


def leave(session: Session, replica: int) -> None:
    session.execute(_LEAVE, {"replica": replica})


def is_any_replica_alive(connection: Connection) -> bool:
    return bool(connection.scalar(_ANY_ALIVE))


def held(session: Session) -> set[str]:
    return set(session.scalars(_HELD))


def take(session: Session, replica: int, jobs: Collection[str]) -> set[str]:
    """Gives those that nobody held. Every replica takes them in one order, so none waits for another in a ring."""
    return set(session.scalars(_TAKE, {"replica": replica, "jobs": sorted(jobs)}))


def give_up(session: Session, replica: int, jobs: Collection[str]) -> None:
    session.execute(_GIVE_UP, {"replica": replica, "jobs": list(jobs)})
