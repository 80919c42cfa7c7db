"""A viewing as a calendar's event. Its UID stays and its sequence rises, so each mail replaces the last."""

from store.brokerage.viewings import Viewing, ViewingState
from store.chat import outbox
from store.chat.posts import Address, Invitation, Mail
from store.firm.members import Member
from tools.customers import mail
from tools.kit.context import ToolContext
from tools.language import wording
from tools.language.phrases import _, joined, say
from tools.listings.wording import describe, whereabouts


def of(viewing: Viewing, summary: str) -> Invitation:
    return Invitation(
        uid=viewing.calendar_uid,
        sequence=viewing.sequence,
        starts_at=viewing.starts_at,
        ends_at=viewing.ends_at,
        location=whereabouts(viewing.listing),
        cancelled=viewing.status == ViewingState.CANCELLED,
        summary=summary,
    )


def to_an_agent(ctx: ToolContext, viewing: Viewing, agent: Member, *, is_taken_back: bool = False) -> None:
    """If they have asked for invitations. It is taken back when the viewing is no longer theirs."""
    if not (ctx.policy.can_mail and agent.invitations and agent.email and agent.is_staff):
        return
    summary = _("Viewing of {ref} with {customer}", ref=viewing.listing.ref, customer=viewing.customer.name)
    invitation = of(viewing, say(summary, agent.language))
    invitation.cancelled |= is_taken_back
    when = wording.moment(viewing.starts_at, ctx.zone)
    subject = _("Viewing cancelled: {when}", when=when) if invitation.cancelled else _("Viewing: {when}", when=when)
    body = joined("\n", [summary, when, describe(viewing.listing)])
    words = {"subject": say(subject, agent.language), "body": say(body, agent.language)}
    letter = Mail(to=agent.email, name=agent.name, **words, invitation=invitation)
    outbox.put(ctx.db, Address.of(agent), letter, topic=mail.topic(viewing.customer_id))
