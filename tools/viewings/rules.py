"""Finding a viewing, and all that follows from a change to one."""

from datetime import timedelta
from typing import Any

from store.brokerage import reminders
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing, ViewingState
from store.chat.posts import Invitation, Mail
from tools.customers import mail
from tools.customers.results import name_of
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _, say
from tools.listings.wording import describe, whereabouts
from tools.viewings.results import ViewingRow

ASK_OUTCOME_AFTER = timedelta(minutes=30)


def find(ctx: ToolContext, viewing_id: int) -> Viewing:
    found = ctx.db.get(Viewing, viewing_id)
    if not found or not ctx.may_see(found.agent_id):
        raise Refusal(_("You have no viewing with id {id}.", id=viewing_id), hint="Take an id from list_viewings.")
    if found.status == ViewingState.CANCELLED:
        raise Refusal(_("That viewing has been cancelled."))
    return found


def find_open(ctx: ToolContext, viewing_id: int) -> Viewing:
    found = find(ctx, viewing_id)
    if found.outcome:
        raise Refusal(_("That viewing has already taken place. Book a new one."))
    return found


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
    return {_("Calendar invitation"): _("Will be emailed to {address}.", address=to)}


def revise(ctx: ToolContext, viewing: Viewing, cause: str, **changed: Any) -> None:
    """For a change that its own agent did not ask for. They are told, with words to pass on to the customer."""
    ctx.db.change(viewing, sequence=viewing.sequence + 1, **changed)
    announce(ctx, viewing)
    reminders.add(ctx.db, "revised", viewing.agent, ctx.db.now, viewing_id=viewing.id, text=cause)


def announce(ctx: ToolContext, viewing: Viewing) -> ViewingRow:
    """Bring the agent's reminders and the customer's calendar into line with a viewing."""
    _plan_reminders(ctx, viewing)
    row, customer = ViewingRow.of(ctx, viewing), viewing.customer
    language = ctx.address.language if viewing.agent_id == ctx.user.id else viewing.agent.language
    subject, body = (say(words, language) for words in letter(ctx, viewing))
    if address := mail.address_of(ctx, customer):
        invitation = Invitation(
            uid=viewing.calendar_uid,
            sequence=viewing.sequence,
            starts_at=viewing.starts_at,
            ends_at=viewing.ends_at,
            location=whereabouts(viewing.listing),
            cancelled=viewing.status == ViewingState.CANCELLED,
            summary=say(_("Property viewing"), language),
        )
        mail.send(
            ctx, customer, Mail(to=address, name=customer.name, subject=subject, body=body, invitation=invitation)
        )
        row.invitation_queued_for = address if ctx.reveal(customer) else None
    elif customer.phone and ctx.reveal(customer):
        row.text_to_paste, row.whatsapp = body, mail.whatsapp_link(customer, body)
    return row


def _plan_reminders(ctx: ToolContext, viewing: Viewing) -> None:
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
    about = {"name": viewing.customer.name, "viewing": which, "when": when, "agent": viewing.agent.name}
    if viewing.status == ViewingState.CANCELLED:
        return _("Viewing cancelled: {when}", **about), _(
            "Hello {name}, {viewing} on {when} is cancelled. {agent}", **about
        )
    if viewing.sequence:
        return _("Viewing moved: {when}", **about), _("Hello {name}, {viewing} is now on {when}. {agent}", **about)
    return _("Viewing booked: {when}", **about), _("Hello {name}, {viewing} is on {when}. {agent}", **about)
