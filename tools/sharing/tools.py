"""The tools for what is sent to a client or an owner."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Annotated

from store.brokerage import notes
from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from tools.customers import rules as customers
from tools.customers.arguments import CustomerRef, Language
from tools.customers.events import Contacted
from tools.kit import clock, hooks
from tools.kit.arguments import DAYS, FirstDay, LastDay
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.listings import rules as listings
from tools.listings.arguments import REFS, ListingRef, ListingRefs
from tools.sharing import brochures, messages, owner_updates
from tools.sharing.adverts import Advert
from tools.sharing.brochures import Brochure
from tools.sharing.finders import periods
from tools.sharing.messages import SharedListings
from tools.sharing.owner_updates import OwnerUpdate

MOST_SHARED = 10
MOST_COMPARED = 5
NOTED_ONCE_IN = timedelta(hours=1)
_PERIODS = replace(DAYS, find=periods)


@tool(
    "send these to Sara on WhatsApp",
    "share S1001 with Omar in Arabic",
    "write a message about the first two for her",
    "ابعت S1001 لسارة واتساب",
)
def share_listings(
    ctx: ToolContext, properties: ListingRefs, customer: CustomerRef | None = None, language: Language | None = None
) -> SharedListings:
    """Write a customer a message about listings, with a WhatsApp button. It sends nothing."""
    shared = _on_the_market(ctx, properties, MOST_SHARED)
    reader = customers.find_one(ctx, customer) if customer else None
    written_in = language or (reader and reader.language) or ctx.address.language
    if reader:
        _note_once(ctx, reader, ", ".join(each.ref for each in shared))
    return messages.compose(ctx, [Advert.of(ctx.db, each) for each in shared], reader, written_in)


@tool(
    "make a brochure for S1001",
    "a PDF of these two in Arabic",
    "اعمل بروشور لـ S1001",
)
def make_brochure(ctx: ToolContext, properties: ListingRefs, language: Language | None = None) -> Brochure:
    """Hand the user a PDF for a client: of one listing, or comparing several."""
    return brochures.make(ctx, _on_the_market(ctx, properties, MOST_COMPARED), language or ctx.address.language)


@tool(
    "write an update for the owner of S1001",
    "landlord report on it for last month, in Arabic",
    "how many enquiries, viewings and offers has S1001 had, and what is the feedback?",
    "اكتب تقرير للمالك عن S1001",
)
def write_owner_update(
    ctx: ToolContext,
    property: Annotated[ListingRef, replace(REFS, novelty=2)],  # Another listing has another owner and language.
    day: Annotated[FirstDay, _PERIODS.taking(None, "min")] | None = None,
    until: Annotated[LastDay, _PERIODS.taking("to", "max")] | None = None,
    language: Language | None = None,
) -> OwnerUpdate:
    """Write a landlord or seller all agents' enquiries, viewings, offers and feedback, by default of 30 days."""
    last = clock.resolve_day(ctx, until or "today", past=True)
    first = day or (last - owner_updates.USUAL_SPAN + timedelta(1)).isoformat()
    since, before = clock.span(ctx, first, last.isoformat(), past=True)
    return owner_updates.write(ctx, listings.find(ctx.db, property), since, before, language)


def _on_the_market(ctx: ToolContext, refs: Sequence[str], most: int) -> list[Listing]:
    found = list(dict.fromkeys(listings.find(ctx.db, ref) for ref in refs))
    if len(found) > most:
        raise Refusal(_("The limit is {limit} listings at a time.", limit=most))
    for listing in found:
        listings.require_available(ctx, listing)
    return found


def _note_once(ctx: ToolContext, customer: Customer, refs: str) -> None:
    """A line of history, which needs no card: it holds only refs, and leaves their stage and last contact alone."""
    lately = (each for each in notes.of(ctx.db, customer.id) if ctx.db.now - each.at < NOTED_ONCE_IN)
    if ("shared", refs) not in ((each.kind, each.text) for each in lately):
        customers.note(ctx, customer, refs, "shared")
        hooks.consequences(ctx, Contacted(customer)).apply()
