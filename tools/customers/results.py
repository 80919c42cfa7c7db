from zoneinfo import ZoneInfo

from store.brokerage.customers import Customer
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural

# How a viewing stands, or how it went.
VIEWING_WORDS = {
    "booked": _("booked"),
    "done": _("done"),
    "cancelled": _("cancelled"),
    "liked": _("liked"),
    "not_interested": _("not interested"),
    "no_show": _("no show"),
}


class CustomersViewing(Record):
    id: int
    property: str
    starts_at: Moment
    status: str
    notes: str | None = None

    def item(self) -> Item:
        zone = self.starts_at.tzinfo
        assert isinstance(zone, ZoneInfo)
        line = joined(" · ", [self.property, VIEWING_WORDS[self.status], self.notes])
        return Item(wording.moment(self.starts_at, zone), [line])


class CustomerRecord(Result):
    id: int
    name: str
    phone: str | None = None
    email: str | None = None
    notes: str | None = None
    needs: Json = {}
    agent: str | None = None
    viewings: list[CustomersViewing] = []

    @classmethod
    def of(cls, customer: Customer) -> "CustomerRecord":
        return cls(**{name: getattr(customer, name) for name in ("id", "name", "phone", "email", "notes", "needs")})

    def view(self) -> View:
        facts = {
            _("Phone"): wording.phone(self.phone),
            _("Email"): self.email,
            _("Needs"): needs_in_words(self.needs),
            _("Notes"): self.notes,
            _("Agent"): self.agent,
        }
        matches = Action(_("Find matches"), "search_properties", {"for_customer": str(self.id)})
        items = [each.item() for each in self.viewings]
        return View(
            _("{name} (customer {id})", name=self.name, id=self.id),
            facts=filled(facts),
            items=items,
            actions=[matches] if self.needs else [],
        )


class MailQueued(Result):
    queued_for: str
    name: str = for_the_view()

    def view(self) -> View:
        return View(text=_("The email is on its way to {name} ({address}).", name=self.name, address=self.queued_for))


def name_of(ctx: ToolContext, customer: Customer) -> str:
    """A viewing or an offer may outlast its agent's right to see its customer: by a hand-over, or a demotion."""
    if ctx.reveal(customer) or not customer.agent:
        return customer.name
    return _("a customer of {agent}", agent=customer.agent.name)


def name_and_phone(ctx: ToolContext, customer: Customer) -> str:
    return joined(", ", [name_of(ctx, customer), wording.phone(customer.phone) if ctx.reveal(customer) else None])


def needs_in_words(needs: Json) -> str:
    return joined(", ", [_need_in_words(name, value) for name, value in needs.items()])


def _need_in_words(name: str, value: str | float) -> str:
    match name, value:
        case "max_price", _amount:
            return _("up to {most}", most=format(value, ","))
        case "min_bedrooms", int(count):
            return plural("{n} bedrooms or more", "{n} bedrooms or more", count)
        case "purpose", str(purpose):
            return PURPOSE_NAMES[purpose]
    return type_name(str(value)) if name == "type" else str(value)
