"""Writing to customers. Mail goes only to the address in a customer's record."""

from typing import Annotated

from store import outbox
from store.posts import Invitation, Mail
from store.tables import Customer, Json, Viewing
from tools import customer_lookup, listings
from tools.customer_arguments import CustomerRef
from tools.kit import clock, finders, phones
from tools.kit.arguments import Line, Text
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.listings import compact

_SUBJECTS = Finder(finders.text_after("subject", until=["text", "says"]), "What is the subject?", is_text=True)
_BODIES = Finder(finders.text_after("text", "says"), "What should the email say?", is_text=True)


@tool("send Sara an email, subject: Keys, text: They are ready", "email Omar", cues="email")
def send_email(
    ctx: ToolContext, customer: CustomerRef, subject: Annotated[Line, _SUBJECTS], body: Annotated[Text, _BODIES]
) -> Proposal:
    """Email a stored customer in plain text. If that cannot be done, gives a WhatsApp link."""
    if "@" in customer and not customer_lookup.matching(ctx, customer):
        raise Refusal("Mail goes only to a stored customer, and none of yours has that address.")
    found = customer_lookup.find_one(ctx, customer)
    if not (address := _address(ctx, found)):
        cause = "Mail is not set up" if found.email else f"{found.name} has no email address"
        raise Refusal(f"{cause}, so nothing was sent. Here is the text to paste.", **_to_paste(found, body))

    def apply() -> Json:
        _send(ctx, found, Mail(to=address, name=found.name, subject=subject, body=body))
        return {"queued_for": address}

    facts = {"To": f"{found.name} ({address})", "Subject": subject, "Text": body}
    return Proposal("Send email", facts, f"mail:{found.id}", apply)


def invitation_facts(ctx: ToolContext, customer: Customer | None) -> dict[str, str]:
    address = customer and _address(ctx, customer)
    return {"Calendar invitation": f"Will be emailed to {address}."} if address else {}


def invite(ctx: ToolContext, viewing: Viewing) -> Json:
    """Tell the customer of a viewing as it now stands, or give the agent the words to do so."""
    customer, cancelled = viewing.customer, viewing.status == "cancelled"
    where, when = listings.whereabouts(viewing.property), clock.spoken(viewing.starts_at, ctx.zone)
    state = "cancelled" if cancelled else "moved" if viewing.sequence else "booked"
    news = f"on {when} is cancelled" if cancelled else f"is {'now ' if viewing.sequence else ''}on {when}"
    body = f"Hello {customer.name}, your viewing{f' at {where}' if where else ''} {news}. {viewing.agent.name}"
    if not (address := _address(ctx, customer)):
        return _to_paste(customer, body) if customer.phone else {}
    span = {"starts_at": viewing.starts_at, "ends_at": viewing.ends_at}
    event = Invitation(uid=viewing.calendar_uid, sequence=viewing.sequence, location=where, cancelled=cancelled, **span)
    _send(
        ctx,
        customer,
        Mail(to=address, name=customer.name, subject=f"Viewing {state}: {when}", body=body, invitation=event),
    )
    return {"invitation_queued_for": address}


def _address(ctx: ToolContext, customer: Customer) -> str | None:
    return customer.email if ctx.policy.can_mail else None


def _to_paste(customer: Customer, text: str) -> Json:
    return compact(text_to_paste=text, whatsapp=customer.phone and phones.whatsapp_link(customer.phone, text))


def _send(ctx: ToolContext, customer: Customer, mail: Mail) -> None:
    outbox.put(ctx.db, ctx.address, mail, topic=f"customer:{customer.id}")
    ctx.db.journal.append({"table": "customers", "id": customer.id, "before": None, "after": {"mailed": mail.subject}})
