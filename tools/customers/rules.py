"""Finding the customer who is meant, and adding one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from store.brokerage import customers
from store.brokerage.customers import Customer
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import Item, View, filled
from tools.language import names, phones
from tools.language.phrases import _, plural
from tools.language.text import fold, key

MOST_CANDIDATES = 10
MOST_COUNTED = 100


class Party(NamedTuple):
    """The customer of a viewing or an offer, who may not be stored yet."""

    name: str
    stored: Customer | None

    @classmethod
    def named(cls, ctx: ToolContext, text: str) -> "Party":
        if matching(ctx, text) or not is_name(text):
            customer = find_one(ctx, text)
            return cls(customer.name, customer)
        if key(text) == key(ctx.user.name):
            raise Refusal(_("{name} is the agent who is asking. Name the customer.", name=ctx.user.name))
        return cls(text, None)

    def facts(self, ctx: ToolContext) -> dict[str, str]:
        if self.stored:
            return {_("Customer"): name_and_phone(ctx, self.stored)}
        return {_("Customer"): self.name, _("New customer"): _("Will be added as a new customer.")}

    def ensure(self, ctx: ToolContext) -> Customer:
        return self.stored or add(ctx, self.name)


def matching(ctx: ToolContext, text: str) -> list[Customer]:
    """The customers that the caller may see and that the text could mean."""
    if is_name(text):
        return _named(ctx, text)
    found: Sequence[Customer | None]
    if "@" in text:
        found = customers.with_email(ctx.db, text)
    elif phones.looks_like_phone(text):
        found = customers.with_phone(ctx.db, normal_phone(ctx, text))
    else:
        digits = fold(text).lstrip("#")
        found = [ctx.db.get(Customer, int(digits))] if digits.isdecimal() else []
    return [each for each in found if each and ctx.may_see(each.agent_id)]


def find_one(ctx: ToolContext, text: str) -> Customer:
    found = matching(ctx, text)
    if not found:
        raise Refusal(_("No customer of yours matches {text!r}.", text=text))
    if len(found) > 1:
        reason = plural("{n} customer matches {text!r}.", "{n} customers match {text!r}.", len(found), text=text)
        if len(found) == MOST_COUNTED:
            reason = _("Many customers match {text!r}.", text=text)
        raise refusal_naming(ctx, found, reason, hint="Ask which one is meant.")
    ctx.reveal(found[0])
    return found[0]


def add(ctx: ToolContext, name: str, **values: Any) -> Customer:
    added = ctx.db.add(Customer(name=name, sound=sound_of(name), agent_id=ctx.own_agent_id, **values))
    ctx.reveal(added)
    return added


def refuse_duplicate(ctx: ToolContext, phone: str | None, email: str | None, but: Customer | None = None) -> None:
    same = [(_("phone"), other) for other in (customers.with_phone(ctx.db, phone) if phone else ())]
    same += [(_("email"), other) for other in (customers.with_email(ctx.db, email) if email else ())]
    for detail, other in same:
        if other is but:
            continue
        if other.agent and not ctx.may_see(other.agent_id):
            raise Refusal(_("That {detail} belongs to a customer of {agent}.", detail=detail, agent=other.agent.name))
        reason = _("That {detail} belongs to {name}, who is already a customer.", detail=detail, name=other.name)
        raise refusal_naming(ctx, [other], reason)


def refusal_naming(ctx: ToolContext, found: Sequence[Customer], reason: str, hint: str = "") -> Refusal:
    listed = found[:MOST_CANDIDATES]
    matches = [filled({"id": each.id, "name": each.name, "phone": each.phone}) for each in listed]
    return Refusal(
        reason, hint=hint, shown=View(items=[Item(name_and_phone(ctx, each)) for each in listed]), matches=matches
    )


def normal_phone(ctx: ToolContext, text: str) -> str:
    if phone := phones.international(text, ctx.countries):
        return phone
    raise Refusal(_("{text} is not a valid phone number. Check it, or give it with its country code.", text=text))


def is_name(text: str) -> bool:
    return "@" not in text and any(letter.isalpha() for letter in text)


def sound_of(name: str) -> str:
    return " ".join(names.sounds(name))


def _named(ctx: ToolContext, text: str) -> list[Customer]:
    """Only names are read, until it is known which rows are meant."""
    alike = customers.names_sounding_like(ctx.db, names.sounds(text), ctx.only_agent_id)
    heard = [name for name in alike if names.is_heard_in(text, name)]
    if len(names.parts(text)) > 1:  # A full name spelled exactly is no guess, but a first name alone is.
        heard = [name for name in heard if names.is_spelled_in(text, name)] or heard
    return list(customers.named(ctx.db, heard[:MOST_COUNTED], ctx.only_agent_id, MOST_COUNTED))
