"""A listing's status, which follows from its deals and offers, and from the latest word of a person or a sheet."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func

from store.brokerage.deals import Deal, takes_its_listing
from store.brokerage.offers import Offer, OfferState
from store.engine.db import Db, columns, in_batches

TAKEN = {"sale": "sold", "rent": "rented"}  # By purpose.


class Dealings(NamedTuple):
    latest_deal: int = 0  # The id of its latest deal that stands.
    has_an_accepted_offer: bool = False


def status(purpose: str, stated: str, stated_after_deal: int, dealings: Dealings) -> str:
    """A deal holds until a person says otherwise, as when a tenant has left."""
    if dealings.latest_deal > stated_after_deal:
        return TAKEN[purpose]
    if dealings.has_an_accepted_offer and stated == "available":
        return "under_offer"
    return stated


def dealings_of(db: Db, listing_ids: Collection[int]) -> dict[int, Dealings]:
    latest: dict[int, int] = {}
    accepted: set[int] = set()
    for batch in in_batches(sorted(listing_ids)):
        standing = columns(Deal, Deal.listing_id, func.max(Deal.id)).where(takes_its_listing())
        latest.update(db.execute(standing.where(Deal.listing_id.in_(batch)).group_by(Deal.listing_id)).all())
        agreed = columns(Offer, Offer.listing_id).where(Offer.status == OfferState.ACCEPTED)
        accepted.update(db.execute(agreed.where(Offer.listing_id.in_(batch))).scalars())
    return {each: Dealings(latest.get(each, 0), each in accepted) for each in listing_ids}
