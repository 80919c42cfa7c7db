"""Finding a viewing, and all that follows from a change to one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from store.brokerage import reminders, viewings
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing, ViewingState
from store.chat.posts import Mail
from store.engine.tables import Json
from store.firm.members import TERMINAL
from tools.customers import mail
from tools.customers import rules as customers
from tools.customers.results import name_of
from tools.kit import clock
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.ids import id_in
from tools.kit.results import Refusal
from tools.language import phones, wording
from tools.language.phrases import _, joined, plural, say
from tools.listings import rules as listings
from tools.listings.wording import describe, whereabouts
from tools.viewings import invitations
from tools.viewings.results import ViewingRow

ASK_OUTCOME_AFTER = timedelta(minutes=30)
INVITATION = _("Calendar invitation")


def find(
    ctx: ToolContext, which: str, ref: str | None = None, day: str | None = None, *, is_past: bool = False
) -> Viewing:
    """By its id, or by its customer."""
    if (viewing_id := id_in(which, "viewing")) is None:
        return _of_a_customer(ctx, which, ref, day, is_past)
    found = ctx.db.get(Viewing, viewing_id)
    if not found or not _is_theirs(ctx, found):
        raise Refusal(_("You have no viewing with id {id}.", id=viewing_id), hint="Take an id from list_viewings.")
    if found.status == ViewingState.CANCELLED:
        raise Refusal(_("That viewing has been cancelled."))
    return found


def find_open(ctx: ToolContext, which: str, ref: str | None = None, day: str | None = None) -> Viewing:
    found = find(ctx, which, ref, day)
    if found.status == ViewingState.DONE:
        raise Refusal(_("That viewing has already taken place. Book a new one."))
    return found


def _is_theirs(ctx: ToolContext, viewing: Viewing) -> bool:
    """To show, or because its customer is."""
    return customers.sees_dealings(ctx, viewing.customer, viewing.agent_id)


def _of_a_customer(ctx: ToolContext, name: str, ref: str | None, day: str | None, is_past: bool) -> Viewing:
    """Of two Ahmeds, the one who has such a viewing is meant."""
    now, named = ctx.db.now, customers.matching(ctx, name)
    since, until = (None, now) if is_past else (now - timedelta(minutes=ctx.org.viewing_minutes), None)
    if day:
        since, until = clock.span(ctx, day, None)
    having: Json = {"listing_id": listings.find(ctx.db, ref).id if ref else None}
    having["customer_id"] = tuple(each.id for each in named or [customers.find_one(ctx, name)])

    def those(status: ViewingState) -> list[Viewing]:
        return [
            each for each in viewings.between(ctx.db, since, until, status=status, **having) if _is_theirs(ctx, each)
        ]

    found = those(ViewingState.BOOKED)
    if is_past and not found:  # An outcome may be corrected.
        found = those(ViewingState.DONE)[-1:]
    if not found:
        raise Refusal(_("{name} has no such viewing.", name=name))
    reason = plural("{n} viewing could be meant.", "{n} viewings could be meant.", len(found))
    return only_one(found, lambda each: ViewingRow.of(ctx, each), reason)


def upcoming(ctx: ToolContext, **having: Any) -> Sequence[Viewing]:
    return viewings.between(ctx.db, ctx.db.now, status=ViewingState.BOOKED, **having)


def facts(ctx: ToolContext, viewing: Viewing, label_of_time: str | None = None) -> dict[str, str]:
    return {
        _("Property"): describe(viewing.listing),
        _("Customer"): name_of(ctx, viewing.customer),
        label_of_time or _("When"): wording.moment(viewing.starts_at, ctx.zone),
    }


def invitation_facts(ctx: ToolContext, customer: Customer | None) -> dict[str, str]:
    address = customer and mail.address_of(ctx, customer)
    if not (customer and address):
        return {}
    to = address if ctx.reveal(customer) else name_of(ctx, customer)
    return {INVITATION: _("Will be emailed to {address}.", address=to)}


def in_a_channel(facts: dict[str, str], name: str) -> dict[str, str]:
    """What a channel is shown of a viewing's card: whose it is, and not how they are reached."""
    shown: dict[str, str] = {_("Customer"): name}
    if INVITATION in facts:
        shown[INVITATION] = _("Will be emailed to {address}.", address=name)
    return shown


def revise(ctx: ToolContext, viewing: Viewing, cause: str, **changed: Any) -> None:
    """For a change that comes from elsewhere. Its agent is told, with words to pass on to the customer."""
    viewings.change(ctx.db, viewing, **changed)
    ctx.db.change(viewing, sequence=viewing.sequence + 1)  # Apart, as it is no word of a person's.
    announce(ctx, viewing)
    _tell_its_agent(ctx, viewing, cause)


def announce(ctx: ToolContext, viewing: Viewing, cause: str | None = None) -> ViewingRow:
    """Bring the agent's reminders, and the customer's stage and calendar, into line with a viewing."""
    plan_reminders(ctx, viewing)
    customers.derive_stages(ctx, [viewing.customer_id])
    invitations.to_an_agent(ctx, viewing, viewing.agent)
    if cause and viewing.agent_id != ctx.user.id:
        _tell_its_agent(ctx, viewing, cause)
    row, customer = ViewingRow.of(ctx, viewing), viewing.customer
    agents_language = ctx.address.language if viewing.agent_id == ctx.user.id else viewing.agent.language
    language = customer.language or agents_language
    subject, body = (say(words, language) for words in letter(ctx, viewing))
    if address := mail.address_of(ctx, customer):
        invitation = invitations.of(viewing, say(_("Property viewing"), language))
        mail.send(
            ctx, customer, Mail(to=address, name=customer.name, subject=subject, body=body, invitation=invitation)
        )
        if ctx.reveal(customer):
            row.invitation_queued_for = address if ctx.address.is_direct else customer.name
    elif customer.phone and ctx.reveal(customer):
        phone = customer.phone if ctx.address.is_direct else None  # Then WhatsApp asks whom it is for.
        row.text_to_paste, row.whatsapp = body, phones.whatsapp_link(phone, body)
    return row


def _tell_its_agent(ctx: ToolContext, viewing: Viewing, cause: str) -> None:
    reminders.add(ctx.db, "revised", viewing.agent, ctx.db.now, viewing_id=viewing.id, text=cause)


def plan_reminders(ctx: ToolContext, viewing: Viewing) -> None:
    db = ctx.db
    reminders.clear_viewing(db, viewing.id)
    if viewing.status != ViewingState.BOOKED:
        return
    for notice in clock.durations(db.org.reminders or ctx.policy.reminders):
        if viewing.starts_at - notice > db.now:
            reminders.add(db, "viewing", viewing.agent, viewing.starts_at - notice, viewing_id=viewing.id)
    reminders.add(db, "outcome", viewing.agent, viewing.ends_at + ASK_OUTCOME_AFTER, viewing_id=viewing.id)


def letter(ctx: ToolContext, viewing: Viewing) -> tuple[str, str]:
    """Its subject and its text."""
    when, where = wording.moment(viewing.starts_at, ctx.zone), whereabouts(viewing.listing)
    which = _("your viewing at {where}", where=where) if where else _("your viewing")
    about = {"name": viewing.customer.name, "viewing": which, "when": when}
    if viewing.status == ViewingState.CANCELLED:
        subject = _("Viewing cancelled: {when}", **about)
        text = _("Hello {name}, {viewing} on {when} is cancelled.", **about)
    elif viewing.sequence:
        subject, text = _("Viewing moved: {when}", **about), _("Hello {name}, {viewing} is now on {when}.", **about)
    else:
        subject, text = _("Viewing booked: {when}", **about), _("Hello {name}, {viewing} is on {when}.", **about)
    signature = ctx.org.firm_name if viewing.agent.surface == TERMINAL else viewing.agent.name
    return subject, joined(" ", [text, signature])
