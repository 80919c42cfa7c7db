"""Each time that a customer enquired, and the campaign, advert and listing that brought them."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Index, bindparam
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.brokerage.listings import Listing
from store.engine.db import Db, rows
from store.engine.tables import Json, Owned, referable, within_org


class Enquiry(Owned):
    __tablename__ = "enquiries"
    __table_args__ = referable(
        within_org("customer_id", "customers", cascades=True, is_a_use=lambda: Enquiry.revision.is_(None)),
        within_org("listing_id", "properties", cascades=False),
        Index(None, "org_id", "customer_id", "at"),
        Index(None, "org_id", "at"),
    )

    customer_id: Mapped[int]
    at: Mapped[datetime]  # When they asked, which may be long before we heard of it.
    source: Mapped[str | None]
    campaign: Mapped[str | None]
    advert: Mapped[str | None]
    listing_id: Mapped[int | None]
    listing_ref: Mapped[str | None]  # As the source gave it, whether or not we have that listing.
    answers: Mapped[Json] = mapped_column(default=dict)  # To a form's other questions, by their labels.
    reply_link: Mapped[str | None]  # A portal times the agent's reply by it.
    revision: Mapped[int | None]  # Of the import that brought it.

    listing: Mapped[Listing | None] = relationship(viewonly=True, lazy="joined")


_OF_A_CUSTOMER = rows(Enquiry).where(Enquiry.customer_id == bindparam("customer")).order_by(Enquiry.at, Enquiry.id)


def of(db: Db, customer_id: int) -> Sequence[Enquiry]:
    return db.all(_OF_A_CUSTOMER, customer=customer_id)


def topic(member_id: int) -> str:
    """Of the messages that tell a member of somebody's enquiring again."""
    return f"enquiries:{member_id}"


def has_one_at(db: Db, customer_id: int, at: datetime) -> bool:
    return db.first(rows(Enquiry).where(Enquiry.customer_id == customer_id, Enquiry.at == at)) is not None
