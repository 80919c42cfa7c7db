"""The tools for viewings."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import uuid4

from store.brokerage import reminders, viewings
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerOrNew
from tools.customers.results import VIEWING_WORDS, name_of
from tools.kit import clock
from tools.kit.arguments import ClockTime, Day, FirstDay, LastDay
from tools.kit.context import ToolContext
from tools.kit.people import AgentFilter, colleague_in_reach, whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled, page_after
from tools.language import wording
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, ListingRef, Page
from tools.listings.wording import describe
from tools.viewings import free, rules
from tools.viewings.arguments import (
    BookedDay,
    CustomersPhone,
    NewDay,
    NewTime,
    Outcome,
    OutcomeFilter,
    PastViewing,
    Remarks,
    ShownBy,
    ViewingToCancel,
    ViewingToMove,
    WhichDay,
    WhichListing,
)
from tools.viewings.free import FreeTimes
from tools.viewings.results import AgentsViewings, ViewingList, ViewingRow
from tools.viewings.slots import Slot

MOST_LISTED = 30


@tool(
    "book S1001 for Sara tomorrow at 5",
    "Omar is seeing the second one on Monday at 2",
    "add a viewing for Dina",
    "Sara would like to visit it",
    "احجز S1001 لسارة بكرة الساعة ٥",
    daily=True,
)
def create_viewing(
    ctx: ToolContext,
    property: ListingRef,
    customer: CustomerOrNew,
    day: BookedDay,
    time: ClockTime,
    phone: CustomersPhone | None = None,
    agent: ShownBy | None = None,
) -> Proposal:
    """Book a viewing. An unknown name becomes a new customer."""
    listing = listings.find(ctx.db, property)
    listings.require_available(ctx, listing)
    party = customers.Party.named(ctx, customer, phone)
    guide = colleague_in_reach(ctx, agent, past_or_present=False) if agent else ctx.user
    slot = Slot(ctx, listing, guide, clock.future_moment(ctx, day, time))
    slot.check()

    def apply() -> ViewingRow:
        visitor = party.ensure(ctx, guide.id if agent else ctx.own_agent_id)
        who = {"listing_id": listing.id, "customer_id": visitor.id, "agent_id": guide.id}
        viewing = ctx.db.add(Viewing(**who, **slot.span, status=ViewingState.BOOKED, calendar_uid=f"{uuid4()}@simsar"))
        customers.touch(ctx, visitor)
        row = rules.announce(ctx, viewing, cause="booked")
        row.new_customer = not party.stored
        return row

    facts = {_("Property"): describe(listing), **party.facts(ctx), **slot.facts()}
    facts |= rules.invitation_facts(ctx, party.stored)
    ctx.db.has_shown_secrets |= bool(party.phone)  # A new phone must be seen by whoever approves it.
    subject, public = f"book:{listing.id}:{key(party.name)}", rules.in_a_channel(facts, party.name)
    return Proposal(_("Book viewing"), facts, subject, apply, slot.starts_at, in_a_channel=public)


@tool(
    "move Sara's viewing to Thursday at 6",
    "Omar will come on Sunday instead",
    "change the viewing to 4",
    "make hers an hour later",
    daily=True,
)
def reschedule_viewing(
    ctx: ToolContext, viewing: ViewingToMove, day: NewDay, time: NewTime, property: WhichListing | None = None
) -> Proposal:
    """Move a viewing."""
    found = rules.find_open(ctx, viewing, property)
    listings.require_available(ctx, found.listing)
    slot = Slot(ctx, found.listing, found.agent, clock.future_moment(ctx, day, time), moving=found)
    if slot.starts_at == found.starts_at:
        raise Refusal(_("The viewing is already at that time."))
    slot.check()

    def apply() -> ViewingRow:
        viewings.change(ctx.db, found, **slot.span, sequence=found.sequence + 1)
        customers.touch(ctx, found.customer)
        return rules.announce(ctx, found, cause="moved")

    facts = rules.facts(ctx, found, label_of_time=_("Was")) | slot.facts() | rules.invitation_facts(ctx, found.customer)
    public = rules.in_a_channel(facts, name_of(ctx, found.customer))
    return Proposal(_("Move viewing"), facts, f"viewing:{found.id}", apply, slot.starts_at, in_a_channel=public)


@tool(
    "cancel Sara's viewing",
    "remove tomorrow's appointment",
    "Sara is ill, Wednesday is off",
    "الغي معاينة عمر",
    daily=True,
)
def cancel_viewing(
    ctx: ToolContext, viewing: ViewingToCancel, property: WhichListing | None = None, day: WhichDay | None = None
) -> Proposal:
    """Cancel a viewing."""
    found = rules.find_open(ctx, viewing, property, day)

    def apply() -> ViewingRow:
        viewings.change(ctx.db, found, status=ViewingState.CANCELLED, sequence=found.sequence + 1)
        return rules.announce(ctx, found, cause="cancelled")

    facts = rules.facts(ctx, found) | rules.invitation_facts(ctx, found.customer)
    public = rules.in_a_channel(facts, name_of(ctx, found.customer))
    return Proposal(_("Cancel viewing"), facts, f"viewing:{found.id}", apply, in_a_channel=public)


@tool(
    "Ahmed liked it but wants a lift",
    "log the viewing: Omar did not come",
    "he saw it and it is too small for him",
)
def record_outcome(
    ctx: ToolContext,
    viewing: PastViewing,
    outcome: Outcome,
    note: Remarks | None = None,
    property: WhichListing | None = None,
) -> Proposal:
    """Record how a viewing went."""
    found = rules.find(ctx, viewing, property, is_past=True)
    if found.outcome == outcome and not note:
        raise Refusal(_("That is already recorded."))
    if found.starts_at > ctx.db.now:
        when = wording.moment(found.starts_at, ctx.zone)
        raise Refusal(_("That viewing has not happened yet: it is on {when}.", when=when))

    def apply() -> ViewingRow:
        notes = "\n".join(each for each in (found.notes, note) if each)
        viewings.change(ctx.db, found, status=ViewingState.DONE, outcome=outcome, notes=notes or None)
        reminders.clear_viewing(ctx.db, found.id)
        customers.touch(ctx, found.customer)
        return ViewingRow.of(ctx, found)

    facts = rules.facts(ctx, found) | filled({_("Outcome"): VIEWING_WORDS[outcome], _("Note"): note})
    return Proposal(_("Record outcome"), facts, f"viewing:{found.id}", apply)


@tool(
    "what do I have on Thursday?",
    "when is Sara's viewing?",
    "who is booked for Karim's viewings next week?",
    "معاينات بكرة",
    daily=True,
)
def list_viewings(
    ctx: ToolContext,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    agent: AgentFilter | None = None,
    customer: CustomerFilter | None = None,
    property: ListingFilter | None = None,
    status: Literal["booked", "done", "cancelled", "any"] | None = None,
    outcome: OutcomeFilter | None = None,
    page: Page = 1,
) -> ViewingList:
    """List viewings, by default the upcoming ones, and count them per agent."""
    status = status or ("done" if outcome else None)
    since, before = _span(ctx, day, until, status)
    having: Json = {
        "status": _states(status, is_of_a_day=bool(day or until)),
        "outcome": outcome,
        "agent_id": whose(ctx, agent).ids,
        "listing_id": listings.find(ctx.db, property).id if property else None,
    }
    if customer:

        def has_some(each: Customer) -> bool:
            return bool(viewings.between(ctx.db, since, before, limit=1, customer_id=each.id, **having))

        visitor = customers.find_one(ctx, customer, has_some)
        having["customer_id"] = visitor.id
        if not agent and ctx.access.sees_work_of(visitor.agent_id):  # A colleague may be showing them round.
            having["agent_id"] = None
    per_agent = viewings.per_agent(ctx.db, since, before, **having)
    size = ctx.page_size(MOST_LISTED)
    found = viewings.between(ctx.db, since, before, offset=(page - 1) * size, limit=size, **having)
    total = sum(count for _name, count in per_agent)
    asked = {"agent": agent, "customer": customer, "property": property, "status": status, "outcome": outcome}
    if day or until:
        asked |= clock.as_arguments(ctx, day, until)
    result = ViewingList(
        total=total,
        results=[ViewingRow.of(ctx, each) for each in found],
        next_page=page_after(page, size, total),
        arguments=filled(asked),
    )
    if ctx.access.sees_colleagues:
        result.per_agent = [AgentsViewings(agent=name, viewings=count) for name, count in per_agent]
    result.colleagues = listings.with_colleagues(ctx, property)
    if not found and not result.colleagues:
        is_only_their_own = having["agent_id"] and not ctx.access.sees_colleagues
        result.note = _("None of your own viewings match.") if is_only_their_own else _("No viewings match.")
    return result


@tool(
    "when am I free on Thursday?",
    "does Karim have a gap tomorrow?",
    "connect my calendar",
)
def get_free_times(ctx: ToolContext, day: Day = "today", agent: AgentFilter | None = None) -> FreeTimes:
    """The gaps between viewings and the user's own calendar. Its button connects one: never ask the address."""
    member = colleague_in_reach(ctx, agent) if agent else ctx.user
    return free.on(ctx, member, clock.resolve_day(ctx, day))


def _span(ctx: ToolContext, day: str | None, until: str | None, status: str | None) -> tuple[datetime | None, ...]:
    if day or until:
        return clock.span(ctx, day, until)
    if status in (None, "booked"):  # One that is under way still counts as upcoming.
        return ctx.db.now - timedelta(minutes=ctx.org.viewing_minutes), None
    return None, None


def _states(status: str | None, *, is_of_a_day: bool) -> tuple[ViewingState, ...] | None:
    if status:
        return None if status == "any" else (ViewingState(status),)
    return (ViewingState.BOOKED, ViewingState.DONE) if is_of_a_day else (ViewingState.BOOKED,)
