"""Writing to a customer: by mail to the address in their record, or else by giving the agent the words to send."""

from store.brokerage.customers import Customer
from store.chat import outbox
from store.chat.posts import Address, Mail
from tools.kit.context import ToolContext
from tools.language import phones


def address_of(ctx: ToolContext, customer: Customer) -> str | None:
    """None if they cannot be mailed."""
    return customer.email if ctx.policy.can_mail else None


def whatsapp_link(customer: Customer, text: str) -> str | None:
    return phones.whatsapp_link(customer.phone, text) if customer.phone else None


def send(ctx: ToolContext, customer: Customer, mail: Mail) -> None:
    told_of_a_failure = ctx.address if ctx.address.is_direct else Address.of(ctx.user)
    outbox.put(ctx.db, told_of_a_failure, mail, topic=topic(customer.id))
    ctx.db.touched.append(customer)
    ctx.db.journal.append({"table": "customers", "id": customer.id, "before": None, "after": {"mailed": mail.subject}})


def topic(customer_id: int) -> str:
    return f"customer:{customer_id}"
