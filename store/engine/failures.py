"""Telling a database that is in trouble from one that has refused what it was asked."""

import sqlite3

from sqlalchemy.exc import DBAPIError, IntegrityError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

_SQLITE_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_SQLITE_BROKEN = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB),
)
# How a SQLSTATE starts: no connection, a deadlock, no resources, a lock not had, a shutdown, an idle transaction.
_POSTGRES_BUSY = ("08", "40", "53", "55P03", "57", "25P03")
# A full disk, a read-only server, no permission, a failed read or write, damaged data.
_POSTGRES_BROKEN = ("53100", "25006", "42501", "58", "XX")


def is_outage(error: BaseException) -> bool:
    """Whether it is down, busy or broken. Then the same request may work later."""
    if is_busy(error) or is_broken(error):
        return True
    if _sqlite_code(error) or _sqlstate(error):
        return False
    is_lost = isinstance(error, DBAPIError) and error.connection_invalidated
    return is_lost or isinstance(error, OperationalError | InterfaceError | PoolTimeout)


def is_busy(error: BaseException) -> bool:
    return _sqlite_code(error) in _SQLITE_BUSY or _sqlstate(error).startswith(_POSTGRES_BUSY)


def is_broken(error: BaseException) -> bool:
    """Whether it will stay in trouble until a person mends it."""
    return _sqlite_code(error) in _SQLITE_BROKEN or _sqlstate(error).startswith(_POSTGRES_BROKEN)


def is_conflict(error: BaseException) -> bool:
    """Whether a key refused a row, as when another transaction has just inserted the same one."""
    return isinstance(error, IntegrityError)


def _sqlite_code(error: BaseException) -> int:
    return int(getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)) & 0xFF  # The rest only refines it.


def _sqlstate(error: BaseException) -> str:
    return getattr(getattr(error, "orig", error), "sqlstate", None) or ""
