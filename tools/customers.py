"""Customers: finding the one that is meant, and keeping their record."""

from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic_core import from_json

from store import customers, dealings
from store.tables import Customer, Json
from tools.customer_arguments import CustomerDetail, CustomerRef, Name, NewName
from tools.customer_lookup import find_one, is_name, listed, matching
from tools.kit import phones
from tools.kit.arguments import Email, Note, Phone, about
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Kept
from tools.kit.registry import tool
from tools.language import names
from tools.language.text import key
from tools.listing_arguments import MaxPrice, PropertyType, Purpose, WantedBedrooms
from tools.listings import compact, number
from tools.people import Colleague, find_member
from tools.place_arguments import City, District

_LABELS = {"name": "Name", "phone": "Phone", "email": "Email"}


class Needs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    city: City | None = None
    district: District | None = None
    type: PropertyType | None = None
    purpose: Purpose | None = None
    max_price: MaxPrice | None = None
    min_bedrooms: WantedBedrooms | None = None

    def stored(self) -> Json:
        return compact(**dict(self) | {"max_price": number(self.max_price)})


# On a command line, needs are written as JSON.
NeedsArgument = Annotated[Needs, BeforeValidator(lambda value: from_json(value) if isinstance(value, str) else value)]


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
            raise Refusal(f"{ctx.user.name} is the agent who is asking. Name the customer.")
        return cls(text, None)

    def facts(self) -> dict[str, str]:
        if not self.stored:
            return {"Customer": self.name, "New customer": "Will be added as a new customer."}
        return {"Customer": ", ".join(filter(None, (self.name, self.stored.phone)))}

    def ensure(self, ctx: ToolContext) -> Customer:
        return self.stored or _add(ctx, self.name)


def _saved_needs(ctx: ToolContext, arguments: Json) -> Json:
    return find_one(ctx, arguments["customer"]).needs


@tool(
    "what is Sara's phone number?",
    "whose number is 01001234567?",
    "what does Omar want?",
    "show me her notes",
    "بيانات العميلة سارة",
    cues="phone email note details number who customer",
)
def get_customer(ctx: ToolContext, customer: CustomerDetail) -> Json:
    """Look up a customer, with their notes, needs and viewings."""
    found = find_one(ctx, customer)
    viewings = [
        compact(
            id=each.id,
            property=each.property.ref,
            starts_at=each.starts_at.astimezone(ctx.zone).isoformat(),
            status=each.outcome or each.status,
            notes=each.notes,
        )
        for each in dealings.viewings(ctx.db, None, customer_id=found.id)
        if ctx.may_see(each.agent_id) or found.agent_id == ctx.user.id
    ]
    return _record(found) | compact(agent=found.agent and found.agent.name, viewings=viewings[-10:])


@tool(
    "new client Laila Mansour, phone 01098765432",
    "save Dina, email dina@example.com, note: from Facebook",
    "سجل عميل اسمه هشام عادل",
    cues="add",
)
def create_customer(
    ctx: ToolContext,
    name: Name,
    phone: Phone | None = None,
    email: Email | None = None,
    note: Note | None = None,
    needs: NeedsArgument | None = None,
) -> Proposal:
    """Add a customer."""
    if not is_name(name):
        raise Refusal("Give the customer's name, and any phone or email apart from it.")
    phone = phone and phones.normalise(ctx, phone)
    _refuse_duplicate(ctx, phone, email)
    namesakes = matching(ctx, name)
    if not (phone or email) and (same := [each for each in namesakes if key(each.name) == key(name)]):
        raise Refusal(f"{name} is already a customer. If this is someone else, give a phone.", matches=listed(same))
    wanted = needs.stored() if needs else {}
    facts = compact(Name=name, Phone=phone, Email=email, Note=note, Needs=_needs_in_words(wanted))
    facts |= compact(Warning=namesakes and f"Not the same person as: {', '.join(c.name for c in namesakes[:5])}.")
    values = {"phone": phone, "email": email, "notes": note, "needs": wanted}
    return Proposal("Add customer", facts, f"customer:{key(name)}", lambda: _record(_add(ctx, name, **values)))


@tool(
    "change Omar's phone to 01112223334",
    "Sara's budget is now 6 million",
    "add a note to Omar: prefers evenings",
    "move Sara to Karim",
    cues="change phone email note name assign price",
)
def update_customer(
    ctx: ToolContext,
    customer: CustomerRef,
    name: NewName | None = None,
    phone: Phone | None = None,
    email: Email | None = None,
    note: Annotated[Note | None, about("added to earlier notes")] = None,
    needs: Annotated[NeedsArgument | None, about("replaces earlier needs"), Kept(_saved_needs)] = None,
    agent: Colleague | None = None,
) -> Proposal:
    """Change a customer's record."""
    found = find_one(ctx, customer)
    given = compact(name=name, phone=phone and phones.normalise(ctx, phone), email=email)
    values = {field: value for field, value in given.items() if value != getattr(found, field)}
    _refuse_duplicate(ctx, values.get("phone"), values.get("email"), but=found)
    facts = {_LABELS[field]: f"{getattr(found, field) or 'none'} → {value}" for field, value in values.items()}
    if note:
        values["notes"], facts["Note"] = "\n".join(filter(None, (found.notes, note))), note
    if needs and needs.stored() != found.needs:
        values["needs"], facts["Needs"] = needs.stored(), _needs_in_words(needs.stored()) or "none"
    if agent:
        ctx.require_manager("hand a customer to another agent")
        member = find_member(ctx, agent)
        values["agent_id"], facts["Agent"] = member.id, member.name
    if not values:
        raise Refusal(f"That would change nothing in {found.name}'s record.")

    def apply() -> Json:
        ctx.db.change(found, **values, sound=_sound(name or found.name))
        return _record(found)

    subject = f"customer:{found.id}:{','.join(values)}"
    return Proposal("Update customer", {"Customer": found.name, **facts}, subject, apply)


def _sound(name: str) -> str:
    return " ".join(names.sounds(name))


def _add(ctx: ToolContext, name: str, **values: Any) -> Customer:
    # Whoever is at the terminal is nobody's agent in Slack, so their customers are the whole firm's.
    agent_id = ctx.user.id if ctx.user.surface == "slack" else None
    return ctx.db.add(Customer(name=name, sound=_sound(name), agent_id=agent_id, **values))


def _refuse_duplicate(ctx: ToolContext, phone: str | None, email: str | None, but: Customer | None = None) -> None:
    same = [
        *(customers.with_phone(ctx.db, phone) if phone else ()),
        *(customers.with_email(ctx.db, email) if email else ()),
    ]
    for other in (each for each in same if each is not but):
        detail = "phone" if phone and other.phone == phone else "email"
        if other.agent and not ctx.may_see(other.agent_id):
            raise Refusal(f"That {detail} belongs to a customer of {other.agent.name}.")
        raise Refusal(f"That {detail} belongs to {other.name}, who is already a customer.", matches=listed([other]))


def _record(customer: Customer) -> Json:
    return compact(**{name: getattr(customer, name) for name in ("id", "name", "phone", "email", "notes", "needs")})


def _needs_in_words(needs: Json) -> str:
    forms = {"max_price": "up to {:,}", "min_bedrooms": "{} bedrooms or more", "purpose": "for {}"}
    return ", ".join(forms.get(name, "{}").format(value) for name, value in needs.items())
