"""Booking, moving, cancelling and listing viewings."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal
from uuid import uuid4

from store import dealings, reminders
from store.tables import Json, Property, Viewing
from tools import customer_lookup, listings, mail, search
from tools.customer_arguments import CustomerFilter, CustomerOrNew
from tools.customers import Party
from tools.kit import clock, finders
from tools.kit.arguments import ClockTime, Day, FirstDay, LastDay, Text
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.language.text import key
from tools.listing_arguments import PropertyFilter, PropertyRef
from tools.listings import compact
from tools.people import AgentFilter, find_member
from tools.slots import Slot
from tools.viewing_arguments import NewDay, NewTime, PastViewing, ViewingToCancel, ViewingToMove

MOST_LISTED = 30
ASK_OUTCOME_AFTER = timedelta(minutes=30)


@tool(
    "book S1001 for Sara tomorrow at 5",
    "Omar is seeing the second one on Monday at 2",
    "add a viewing for Dina",
    "احجز S1001 لسارة بكرة الساعة ٥",
    cues="book",
)
def create_viewing(
    ctx: ToolContext, property: PropertyRef, customer: CustomerOrNew, day: Day, time: ClockTime
) -> Proposal:
    """Book a viewing. An unknown name becomes a new customer."""
    listing = listings.find(ctx.db, property)
    require_available(ctx, listing)
    party = Party.named(ctx, customer)
    slot = Slot(ctx, listing, ctx.user, clock.future_moment(ctx, day, time))
    slot.check()

    def apply() -> Json:
        who = {"property_id": listing.id, "customer_id": party.ensure(ctx).id, "agent_id": ctx.user.id}
        viewing = Viewing(**who, **slot.span, status="booked", calendar_uid=f"{uuid4()}@simsar")
        return _announce(ctx, ctx.db.add(viewing))

    facts = {"Property": listings.describe(listing)} | party.facts() | slot.facts()
    facts |= mail.invitation_facts(ctx, party.stored)
    return Proposal("Book viewing", facts, f"book:{listing.id}:{key(party.name)}", apply, slot.starts_at)


@tool(
    "move Sara's viewing to Thursday at 6", "Omar will come on Sunday instead", "change the viewing to 4", cues="move"
)
def reschedule_viewing(ctx: ToolContext, viewing: ViewingToMove, day: NewDay, time: NewTime) -> Proposal:
    """Move a viewing."""
    found = _open_viewing(ctx, viewing)
    require_available(ctx, found.property)
    slot = Slot(ctx, found.property, found.agent, clock.future_moment(ctx, day, time), moving=found)
    if slot.starts_at == found.starts_at:
        raise Refusal("The viewing is already at that time.")
    slot.check()

    def apply() -> Json:
        ctx.db.change(found, **slot.span, sequence=found.sequence + 1)
        return _announce(ctx, found)

    facts = _facts(ctx, found, when="Was") | slot.facts() | mail.invitation_facts(ctx, found.customer)
    return Proposal("Move viewing", facts, f"viewing:{found.id}", apply, slot.starts_at)


@tool("cancel Sara's viewing", "remove tomorrow's appointment", "الغي معاينة عمر", cues="cancel delete")
def cancel_viewing(ctx: ToolContext, viewing: ViewingToCancel) -> Proposal:
    """Cancel a viewing."""
    found = _open_viewing(ctx, viewing)

    def apply() -> Json:
        ctx.db.change(found, status="cancelled", sequence=found.sequence + 1)
        return _announce(ctx, found)

    facts = _facts(ctx, found) | mail.invitation_facts(ctx, found.customer)
    return Proposal("Cancel viewing", facts, f"viewing:{found.id}", apply)


@tool("Ahmed liked it but wants a lift", "log the viewing: Omar did not come")
def record_outcome(
    ctx: ToolContext,
    viewing: PastViewing,
    outcome: Literal["liked", "not_interested", "no_show"],
    note: Annotated[Text, Finder(finders.text_after("note", "says", "but"), is_text=True)] | None = None,
) -> Proposal:
    """Record how a viewing went."""
    found = _viewing(ctx, viewing)
    if found.starts_at > ctx.db.now:
        raise Refusal(f"That viewing has not happened yet: it is on {clock.spoken(found.starts_at, ctx.zone)}.")

    def apply() -> Json:
        ctx.db.change(found, status="done", outcome=outcome, notes="\n".join(filter(None, (found.notes, note))) or None)
        reminders.clear_viewing(ctx.db, found.id)
        return _result(ctx, found)

    facts = _facts(ctx, found) | compact(Outcome=outcome.replace("_", " "), Note=note)
    return Proposal("Record outcome", facts, f"viewing:{found.id}", apply)


@tool(
    "what do I have on Thursday?",
    "when is Sara's viewing?",
    "who is booked for Karim's viewings next week?",
    "معاينات بكرة",
    cues="viewing calendar when",
)
def list_viewings(
    ctx: ToolContext,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    agent: AgentFilter | None = None,
    customer: CustomerFilter | None = None,
    property: PropertyFilter | None = None,
    status: Literal["booked", "done", "cancelled", "any"] | None = None,
) -> Json:
    """List viewings and count them per agent. With no day or status: the upcoming ones."""
    member = find_member(ctx, agent) if agent else None if ctx.user.is_manager else ctx.user
    if member and not ctx.may_see(member.id):
        raise Refusal("Only a manager can see a colleague's viewings.")
    since = None if status not in (None, "booked") else ctx.db.now - timedelta(minutes=ctx.org.viewing_minutes)
    since, before = clock.span(ctx, day, until) if day or until else (since, None)
    statuses = {None: ("booked", "done") if day else ("booked",), "any": None}.get(status, (status,))
    having = {
        "status": statuses,
        "agent_id": member and member.id,
        "customer_id": customer and customer_lookup.find_one(ctx, customer).id,
        "property_id": property and listings.find(ctx.db, property).id,
    }
    per_agent = dealings.viewings_per_agent(ctx.db, since, before, **having)
    found = dealings.viewings(ctx.db, since, before, limit=MOST_LISTED, **having)
    total = sum(count for _, count in per_agent)
    return {"total": total, "results": [_result(ctx, each) for each in found]} | compact(
        per_agent=[{"agent": name, "viewings": count} for name, count in per_agent] if ctx.user.is_manager else None,
        note=f"The first {len(found)} are shown." if total > len(found) else None if found else "No viewings match.",
    )


def require_available(ctx: ToolContext, listing: Property) -> None:
    if listing.status == "available":
        return
    like = compact(district=listing.district or listing.city, type=listing.type, bedrooms=listing.bedrooms)
    like |= compact(purpose=listing.purpose, currency=listing.currency, period=listing.period)
    band = (
        {"min_price": listing.price * Decimal("0.7"), "max_price": listing.price * Decimal("1.3")}
        if listing.price
        else {}
    )
    wider = {name: value for name, value in like.items() if name != "district"} | compact(city=listing.city) | band
    searches = (search.results(ctx.db, wanted, limit=3)["results"] for wanted in (like | band, like, wider))
    reason = f"{listing.ref} is no longer available: it is {listing.status.replace('_', ' ')}."
    raise Refusal(reason, similar=next(filter(None, searches), None))


def affected_facts(ctx: ToolContext, listing: Property) -> dict[str, str]:
    """For a card that takes a listing off the market: the viewings that somebody will have to move or cancel."""
    lines = [
        f"#{each.id} {clock.spoken(each.starts_at, ctx.zone)}, {each.agent.name}"
        + (f" with {each.customer.name}" if ctx.may_see(each.agent_id) else "")
        for each in dealings.viewings(ctx.db, ctx.db.now, property_id=listing.id, status="booked")
    ]
    return compact(**{"Viewings still booked": "\n".join(lines)})


def _viewing(ctx: ToolContext, viewing_id: int) -> Viewing:
    found = ctx.db.get(Viewing, viewing_id)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(f"You have no viewing with id {viewing_id}. Take an id from list_viewings.")
    if found.status == "cancelled":
        raise Refusal("That viewing has been cancelled.")
    return found


def _open_viewing(ctx: ToolContext, viewing_id: int) -> Viewing:
    found = _viewing(ctx, viewing_id)
    if found.outcome:
        raise Refusal("That viewing has already taken place. Book a new one.")
    return found


def _facts(ctx: ToolContext, viewing: Viewing, when: str = "When") -> dict[str, str]:
    return {
        "Property": listings.describe(viewing.property),
        "Customer": viewing.customer.name,
        when: clock.spoken(viewing.starts_at, ctx.zone),
    }


def _announce(ctx: ToolContext, viewing: Viewing) -> Json:
    """Bring the agent's reminders and the customer's calendar into line with a viewing."""
    db = ctx.db
    reminders.clear_viewing(db, viewing.id)
    if viewing.status == "booked":
        for notice in clock.durations(db.org.reminders or ctx.policy.reminders):
            if viewing.starts_at - notice > db.now:
                reminders.add(db, "viewing", viewing.agent, viewing.starts_at - notice, viewing_id=viewing.id)
        reminders.add(db, "outcome", viewing.agent, viewing.ends_at + ASK_OUTCOME_AFTER, viewing_id=viewing.id)
    return _result(ctx, viewing) | mail.invite(ctx, viewing)


def _result(ctx: ToolContext, viewing: Viewing) -> Json:
    starts_at = viewing.starts_at.astimezone(ctx.zone)
    return compact(
        id=viewing.id,
        starts_at=starts_at.isoformat(),
        weekday=f"{starts_at:%A}",
        property=viewing.property.ref,
        place=listings.place(viewing.property),
        customer=viewing.customer.name,
        agent=viewing.agent.name,
        status=viewing.status,
        outcome=viewing.outcome,
        notes=viewing.notes,
    )
