"""The firm's own list of what a buyer or a tenant pays beside the price."""

from collections.abc import Sequence

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from store.engine.db import Db, rows
from store.engine.tables import Owned


class Fee(Owned):
    __tablename__ = "fees"
    __table_args__ = (Index(None, "org_id"),)
    if_it_names_the_erased = "stay"
    audited = True

    name: Mapped[str]
    purpose: Mapped[str]  # sale, resale or rent.
    charge: Mapped[str]  # "4%", "1 months" of rent, or an amount.
    currency: Mapped[str]  # Of an amount. Empty where it is not recorded.


def every(db: Db) -> Sequence[Fee]:
    return db.all(rows(Fee).order_by(Fee.id))
