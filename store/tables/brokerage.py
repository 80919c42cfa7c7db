"""What a brokerage works with: listings, customers, viewings, offers and documents."""

import json
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.tables.base import Json, Owned, from_mills, referable, within_org
from store.tables.firm import Member


class Property(Owned):
    __tablename__ = "properties"
    __table_args__ = referable(
        UniqueConstraint("org_id", "ref"),
        # In price order within a market, and wide enough to count a usual search without reading a row.
        Index(
            "ix_properties_search",
            *("org_id", "status", "purpose", "currency", "period", "price_mills"),
            *("city", "district", "type", "bedrooms"),
        ),
    )
    audited = True

    ref: Mapped[str]
    status: Mapped[str]
    purpose: Mapped[str]
    currency: Mapped[str]  # Empty where it is not recorded.
    period: Mapped[str]  # Empty for a sale.
    price_mills: Mapped[int | None]
    type: Mapped[str | None]
    bedrooms: Mapped[int | None]
    bathrooms: Mapped[float | None]
    size: Mapped[float | None]  # Square metres.
    city: Mapped[str | None]
    district: Mapped[str | None]
    address: Mapped[str | None]
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]
    title: Mapped[str | None]
    description: Mapped[str | None]
    url: Mapped[str | None]
    photo: Mapped[str | None]
    listed: Mapped[str | None]  # An ISO date.
    extra_json: Mapped[str | None]

    words: Mapped[str]  # Its text, folded for search.
    revision: Mapped[int]  # The org's revision when it came on the market, or its price last fell.
    was_mills: Mapped[int | None]  # The price before that fall.
    status_by_person: Mapped[bool] = mapped_column(server_default="0")  # Then no file puts it back on the market.

    @property
    def price(self) -> Decimal | None:
        return None if self.price_mills is None else from_mills(self.price_mills)

    @property
    def extra(self) -> dict[str, str]:
        return json.loads(self.extra_json) if self.extra_json else {}


class OwnPlace(Owned):
    """A place named in the firm's listings, or taught by a manager."""

    __tablename__ = "places"
    __table_args__ = (UniqueConstraint("org_id", "name"), Index(None, "org_id", "key"))
    audited = True

    name: Mapped[str]
    key: Mapped[str]
    medians: Mapped[Json] = mapped_column(default=dict)  # Market to [price, price per m²], in mills.
    taught: Mapped[bool] = mapped_column(default=False)
    within: Mapped[str | None]
    aliases: Mapped[list[Any]] = mapped_column(default=list)
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]


class Customer(Owned):
    __tablename__ = "customers"
    __table_args__ = referable(within_org("agent_id", "members"), UniqueConstraint("org_id", "phone"))
    audited = True

    name: Mapped[str]
    sound: Mapped[str]  # The name's consonants, alike in both scripts.
    phone: Mapped[str | None]
    email: Mapped[str | None]
    notes: Mapped[str | None]
    needs: Mapped[Json] = mapped_column(default=dict)
    agent_id: Mapped[int | None]  # Empty for a customer of the whole firm.

    agent: Mapped[Member | None] = relationship(viewonly=True, lazy="joined")


class Dealing(Owned):
    """Something that an agent arranges for a customer at a property."""

    __abstract__ = True
    audited = True

    property_id: Mapped[int]
    customer_id: Mapped[int]
    agent_id: Mapped[int]
    status: Mapped[str]
    notes: Mapped[str | None]


def _dealing(*others: Any) -> tuple[Any, ...]:
    return referable(
        within_org("property_id", "properties"),
        within_org("customer_id", "customers"),
        within_org("agent_id", "members"),
        Index(None, "org_id", "property_id"),
        Index(None, "org_id", "customer_id"),
        *others,
    )


class Viewing(Dealing):
    __tablename__ = "viewings"
    __table_args__ = _dealing(Index(None, "org_id", "starts_at"))

    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    outcome: Mapped[str | None]
    calendar_uid: Mapped[str]
    sequence: Mapped[int] = mapped_column(default=0)

    property: Mapped[Property] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")


class Offer(Dealing):
    __tablename__ = "offers"
    __table_args__ = _dealing()

    amount_mills: Mapped[int]
    currency: Mapped[str]
    made_at: Mapped[datetime]

    property: Mapped[Property] = relationship(viewonly=True, lazy="joined")
    customer: Mapped[Customer] = relationship(viewonly=True, lazy="joined")
    agent: Mapped[Member] = relationship(viewonly=True, lazy="joined")


class Reminder(Owned):
    """Something to tell a member later. The row goes in the transaction that queues the message."""

    __tablename__ = "reminders"
    __table_args__ = referable(
        within_org("member_id", "members"),
        within_org("viewing_id", "viewings"),
        Index(None, "surface", "due_at"),
        Index(None, "org_id", "viewing_id"),
    )

    kind: Mapped[str]  # viewing, outcome, follow_up, agenda or matches.
    due_at: Mapped[datetime]
    surface: Mapped[str]
    member_id: Mapped[int]
    viewing_id: Mapped[int | None]
    text: Mapped[str | None]
    revision: Mapped[int | None]

    member: Mapped[Member] = relationship(viewonly=True, lazy="joined")


class Upload(Owned):
    __tablename__ = "uploads"
    __table_args__ = {"sqlite_autoincrement": True}  # An old card must not come to mean a new file.

    name: Mapped[str]
    content: Mapped[bytes]
    at: Mapped[datetime]


class Document(Owned):
    __tablename__ = "documents"
    __table_args__ = referable(UniqueConstraint("org_id", "name"))
    audited = True

    name: Mapped[str]
    added_at: Mapped[datetime]


class Passage(Owned):
    __tablename__ = "passages"
    __table_args__ = (within_org("document_id", "documents"), Index(None, "org_id", "document_id"))

    document_id: Mapped[int]
    page: Mapped[int | None]
    text: Mapped[str]
    terms: Mapped[str]  # Folded and stemmed; the full-text index is on this.

    document: Mapped[Document] = relationship(viewonly=True, lazy="joined")
