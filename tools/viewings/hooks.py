"""What a change to a listing or a customer does to the viewings that are booked."""

from collections.abc import Collection, Sequence
from typing import Any

from store.brokerage import viewings
from store.brokerage.statuses import TAKEN
from store.brokerage.viewings import Viewing, ViewingState
from tools.calendars import busy
from tools.calendars.busy import Span
from tools.customers import mail
from tools.customers import rules as customers
from tools.customers.events import EmailChanged, HandedOver, Line, Lost, TimelineWanted
from tools.customers.results import VIEWING_WORDS, name_of
from tools.customers.timeline import LONGEST_NOTE
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder, together
from tools.kit.results import WARNING
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import shorten
from tools.listings.events import AddressChanged, LeftTheMarket
from tools.viewings import invitations, notices, rules, slots

MOST_LISTED = 20


@on(LeftTheMarket)
def cancel_its_viewings(ctx: ToolContext, event: LeftTheMarket) -> Consequence:
    """Only a sale or a letting does. An offer may fall through, so then they stay."""
    booked = _upcoming(ctx, "listing_id", event.statuses)
    cancelled = [each for each in booked if event.statuses[each.listing_id] in TAKEN.values()]
    staying = _listed(ctx, [each for each in booked if each not in cancelled])
    still_booked = Consequence(
        filled({_("Viewings still booked"): staying}), summary={"viewings_still_booked": staying}
    )
    return together([_cancelling(ctx, cancelled, "listing_id", "sold"), still_booked])


@on(AddressChanged)
def send_the_new_address(ctx: ToolContext, event: AddressChanged) -> Consequence:
    moved = _upcoming(ctx, "listing_id", event.ids)
    mailed = {each.listing_id for each in moved if mail.address_of(ctx, each.customer)}
    return _revising(ctx, moved, _("Viewings that get the new address"), "address", final_for=mailed)


@on(Lost)
def cancel_their_viewings(ctx: ToolContext, event: Lost) -> Consequence:
    return _cancelling(ctx, _upcoming(ctx, "customer_id", event.ids), "customer_id", "lost")


@on(EmailChanged)
def invite_the_new_address(ctx: ToolContext, event: EmailChanged) -> Consequence:
    if not (ahead := _upcoming(ctx, "customer_id", event.ids) if ctx.policy.can_mail else []):
        return Consequence()

    def apply() -> None:
        for viewing in ahead:
            rules.announce(ctx, viewing)

    facts: dict[str, str] = {
        _("Calendar invitations"): _("{count:,} will be sent to the new address.", count=len(ahead))
    }
    return Consequence(facts, apply, final_for={each.customer_id for each in ahead})


@on(HandedOver)
def move_them_between_calendars(ctx: ToolContext, event: HandedOver) -> Consequence:
    taker, given = event.taker, viewings.with_ids(ctx.db, event.work.get(Viewing, []))
    former_agents = [each.agent for each in given]
    spans = [Span(each.starts_at, each.ends_at) for each in given]
    diary = busy.diary_of(ctx, taker, *spans)
    in_busy_times = [each.id for each, span in zip(given, spans, strict=True) if diary.clash_with(span)]
    warnings = [*(slots.clash_of(ctx, each, taker, is_busy=each.id in in_busy_times) for each in given), diary.warning]
    clashes = list(filter(None, warnings))

    def apply() -> None:
        for viewing, former in zip(given, former_agents, strict=True):
            viewings.change(ctx.db, viewing, agent_id=taker.id)
            if former.invitations or taker.invitations:  # A calendar ignores an event unless its sequence has risen.
                ctx.db.change(viewing, sequence=viewing.sequence + 1)
            invitations.to_an_agent(ctx, viewing, former, is_taken_back=True)
            invitations.to_an_agent(ctx, viewing, taker)
            rules.plan_reminders(ctx, viewing)

    summary = {"clashes": clashes, "in_busy_times": in_busy_times}
    return Consequence(filled({WARNING: joined("\n", clashes)}), apply, summary)


@on(TimelineWanted)
def give_their_viewings(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for each in viewings.between(ctx.db, None, customer_id=event.customer.id):
        if customers.sees_dealings(ctx, event.customer, each.agent_id):
            at = _("Viewing of {ref} at {time:%H:%M}", ref=each.listing.ref, time=each.starts_at.astimezone(ctx.zone))
            said = [at, VIEWING_WORDS[each.outcome or each.status], shorten(each.notes or "", LONGEST_NOTE)]
            lines.append(Line(each.starts_at, joined(" · ", said), each.agent.name))
    return lines


on_reminder("viewing")(notices.before)
on_reminder("outcome")(notices.after)
on_reminder("revised")(notices.revised)


def _upcoming(ctx: ToolContext, column: str, ids: Collection[int]) -> list[Viewing]:
    """Of one row they are looked up. Of many it is quicker to read them all."""
    only = next(iter(ids)) if len(ids) == 1 else None
    wanted = set(ids)
    return [each for each in rules.upcoming(ctx, **{column: only}) if getattr(each, column) in wanted]


def _cancelling(ctx: ToolContext, booked: list[Viewing], column: str, cause: str) -> Consequence:
    final_for = {getattr(each, column) for each in booked}
    label = _("Viewings that will be cancelled")
    cancelling = _revising(ctx, booked, label, cause, final_for=final_for, status=ViewingState.CANCELLED)
    return together([cancelling, Consequence(summary={"viewings_cancelled": len(booked)})])


def _revising(
    ctx: ToolContext, booked: list[Viewing], label: str, cause: str, *, final_for: Collection[int], **changed: Any
) -> Consequence:
    def apply() -> None:
        for viewing in booked:
            rules.revise(ctx, viewing, cause, **changed)

    mailed = sum(bool(mail.address_of(ctx, each.customer)) for each in booked)
    facts = {
        label: _listed(ctx, booked),
        _("Calendar invitations"): _("{count:,} will be updated by email.", count=mailed) if mailed else None,
    }
    return Consequence(filled(facts), apply, final_for=final_for)


def _listed(ctx: ToolContext, booked: Sequence[Viewing]) -> str:
    lines: list[str] = []
    for viewing in booked[:MOST_LISTED]:
        when = joined(" ", [f"#{viewing.id}", wording.moment(viewing.starts_at, ctx.zone)])
        line = joined(", ", [when, viewing.agent.name])
        if ctx.may_see(viewing.agent_id) and ctx.address.is_direct:
            line = _("{viewing} with {customer}", viewing=line, customer=name_of(ctx, viewing.customer))
        lines.append(line)
    return joined("\n", [*lines, wording.and_more(len(booked) - MOST_LISTED)])
