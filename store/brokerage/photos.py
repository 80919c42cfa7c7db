"""Photos that were dropped into a chat. Those of a sheet are only addresses, in their listing's row."""

from collections.abc import Sequence

from sqlalchemy import Index, bindparam
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Db, rows
from store.engine.tables import Owned, within_org


class Photo(Owned):
    __tablename__ = "photos"
    __table_args__ = (within_org("listing_id", "properties", cascades=True), Index(None, "org_id", "listing_id"))

    listing_id: Mapped[int]
    digest: Mapped[str]
    surface_id: Mapped[str | None]  # The file's id where it was dropped, by which that surface can show it.
    jpeg: Mapped[bytes] = mapped_column(deferred=True)


_OF_A_LISTING = rows(Photo).where(Photo.listing_id == bindparam("listing")).order_by(Photo.id)


def of(db: Db, listing_id: int) -> Sequence[Photo]:
    return db.all(_OF_A_LISTING, listing=listing_id)
