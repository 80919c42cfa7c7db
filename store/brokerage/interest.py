"""How much interest a listing has had, from every agent's clients."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func

from store.brokerage.listings import Listing
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.db import Db, columns, rows


class Counts(NamedTuple):
    viewings: int  # Held or still booked.
    offers: int


def counts(db: Db, listing_id: int) -> Counts:
    viewings = columns(Viewing, func.count()).where(Viewing.listing_id == listing_id)
    viewings = viewings.where(Viewing.status != ViewingState.CANCELLED, Viewing.outcome.is_distinct_from("no_show"))
    offers = columns(Offer, func.count()).where(Offer.listing_id == listing_id)
    return Counts(db.execute(viewings).scalar_one(), db.execute(offers).scalar_one())


def offers_made(db: Db, listing_id: int, since: datetime, before: datetime) -> Sequence[Offer]:
    return db.all(rows(Offer).where(Offer.listing_id == listing_id, Offer.made_at >= since, Offer.made_at < before))


def noted_as_asking(db: Db, listing: Listing, since: datetime, before: datetime) -> set[int]:
    """The customers whose notes or enquiries in that span name its ref."""
    written = columns(CustomerNote, CustomerNote.customer_id, CustomerNote.text).where(
        CustomerNote.kind.in_(("note", "enquiry")),
        CustomerNote.at >= since,
        CustomerNote.at < before,
        CustomerNote.text.icontains(listing.ref, autoescape=True),
    )
    whole_ref = re.compile(rf"(?<![a-z\d-])(?<!\d[.,]){re.escape(listing.ref)}(?![a-z\d]|[.,-]\d)", re.IGNORECASE)
    return {customer_id for customer_id, text in db.execute(written) if whole_ref.search(text)}
