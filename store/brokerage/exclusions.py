"""What no sheet may bring back: a customer who was erased, or a linked sheet's row that was undone.

Only salted digests are kept, which tell a phone or a row when it comes again, and cannot be read.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from hashlib import sha256
from secrets import token_hex

from sqlalchemy.orm import Mapped

from store.engine.db import Db, columns
from store.engine.tables import Owned


class Exclusion(Owned):
    __tablename__ = "exclusions"

    salt: Mapped[str]  # The same throughout an org, so that a sheet's row is digested once.
    digest: Mapped[str]
    batch: Mapped[str]  # Those that were added together are lifted together.
    added_at: Mapped[datetime | None]


class Exclusions:
    def __init__(self, db: Db) -> None:
        self._db = db
        found = db.execute(columns(Exclusion, Exclusion.salt, Exclusion.digest, Exclusion.batch)).all()
        self._salt = found[0].salt if found else token_hex(16)
        self._digests = [(each.digest, each.batch) for each in found]
        self._known = {digest for digest, _batch in self._digests}

    def __bool__(self) -> bool:
        return bool(self._known)

    def __contains__(self, text: str) -> bool:
        return self._digest(text) in self._known

    def add(self, texts: Iterable[str]) -> None:
        shared = {"salt": self._salt, "batch": token_hex(8), "added_at": self._db.now}
        self._db.insert(Exclusion, *(shared | {"digest": self._digest(text)} for text in texts))

    def lift(self, texts: Iterable[str]) -> None:
        lifted = set(map(self._digest, texts))
        if batches := {batch for digest, batch in self._digests if digest in lifted}:
            self._db.delete(Exclusion, Exclusion.batch.in_(batches))

    def _digest(self, text: str) -> str:
        return _digest(self._salt, text)


def any_added_after(db: Db, moment: datetime, texts: Collection[str]) -> bool:
    later = db.execute(columns(Exclusion, Exclusion.salt, Exclusion.digest).where(Exclusion.added_at > moment))
    return any(_digest(salt, text) == digest for salt, digest in later for text in texts)


def _digest(salt: str, text: str) -> str:
    return sha256(f"{salt}{text}".encode(errors="replace")).hexdigest()
