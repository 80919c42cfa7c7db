"""A customer's record, a list of customers and a hand-over, as the tools give them."""

from typing import Any

from store.brokerage import notes
from store.brokerage.customers import OPEN, Customer, Stage
from store.brokerage.losses import Reason, reason_of
from store.engine.tables import Json
from tools.customers import losses, needs
from tools.customers.enquiry_rows import EnquiryRow
from tools.customers.fields import PLAIN
from tools.customers.results import STAGE_NAMES
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.spreading import with_optional
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural

MOST_NOTED = 3000


class CustomersViewing(Record):
    id: int
    property: str
    starts_at: Moment
    status: str
    notes: str | None = None


class Happening(Record):
    """One line of a customer's timeline."""

    at: Moment
    what: Words
    by: str | None = None


class CustomerRow(Record):
    id: int
    name: str
    stage: Stage
    hot: bool = False
    phone: str | None = None
    source: str | None = None
    agent: str | None = None
    silent_days: int | None = None  # Since the last note, viewing, offer or mail.
    needs: Json = {}

    @classmethod
    def of(cls, ctx: ToolContext, customer: Customer) -> "CustomerRow":
        return cls(**_in_brief(ctx, customer))

    def item(self) -> Item:
        silence = plural("silent for {n} day", "silent for {n} days", self.silent_days) if self.silent_days else None
        about = joined(" · ", [self._stage_in_words(), wording.phone(self.phone), self.source, self.agent, silence])
        details = Action(_("Details"), "get_customer", {"customer": str(self.id)})
        return Item(self.name, [about, needs.in_words(self.needs)], actions=[details])

    def _stage_in_words(self) -> str:
        return joined(", ", [STAGE_NAMES[self.stage], _("hot") if self.hot else None])


@with_optional({each.name: Any for each in PLAIN})
class CustomerRecord(CustomerRow, Result):
    other_phone: str | None = None
    notes: str | None = None
    lost_reason: Reason | None = None
    also: dict[Words, Words] = {}  # What other nouns have to say of them.
    viewings: list[CustomersViewing] = []
    enquiries: list[EnquiryRow] = []  # The latest few.
    timeline: list[Happening] = []  # The latest first.
    # Where there are more than are given.
    viewings_total: int | None = None
    timeline_total: int | None = None
    next_page: int | None = None
    # After a change.
    note: Words = ""
    clashes: list[Words] = []
    undated_notes: str | None = for_the_view()
    is_just_lost: bool = for_the_view(False)

    @classmethod
    def of(cls, ctx: ToolContext, customer: Customer) -> "CustomerRecord":
        written = [customer.notes, *(each.text for each in notes.of(ctx.db, customer.id) if each.kind == "note")]
        more = {each.name: getattr(customer, each.column) for each in PLAIN} | {"other_phone": customer.other_phone}
        noted = "\n".join(filter(None, written))
        latest = noted if len(noted) <= MOST_NOTED else f"…{noted[-MOST_NOTED:]}"
        more |= {"notes": latest or None, "undated_notes": customer.notes, "lost_reason": reason_of(ctx.db, customer)}
        return cls(**_in_brief(ctx, customer) | more)

    @property
    def asks_for_a_click(self) -> bool:
        return self.is_just_lost and not self.lost_reason

    def view(self) -> View:
        if self.asks_for_a_click:
            return View(text=_("{name} is marked as lost. Why?", name=self.name), actions=losses.buttons(self.id))
        facts = {
            _("Stage"): self._stage_in_words(),
            losses.LABEL: self.lost_reason and losses.REASON_NAMES[self.lost_reason],
            _("Phone"): joined(", ", map(wording.phone, (self.phone, self.other_phone))),
            **{each.label: each.in_words(value) for each in PLAIN if (value := getattr(self, each.name))},
            _("Notes"): self.undated_notes if self.timeline else self.notes,
            _("Agent"): self.agent,
            **self.also,
            _("Timeline"): joined("\n", map(_line, self.timeline)),
        }
        matches = Action(_("Find matches"), "search_properties", {"for_customer": str(self.id)})
        add_a_note = Action(
            _("Add a note"), "update_customer", {"customer": str(self.id)}, asks=["note"], is_decision=True
        )
        more = more_button("get_customer", {"customer": str(self.id)}, self.next_page)
        return View(
            _("{name} (customer {id})", name=self.name, id=self.id),
            facts=filled(facts),
            warning=joined("\n", self.clashes),
            notes=[self.note, self._timeline_note()],
            items=[each.item() for each in self.enquiries],
            actions=[matches, add_a_note, *more] if self.needs else [add_a_note, *more],
        )

    def _timeline_note(self) -> str:
        if not self.timeline_total:
            return ""
        return _(
            "{shown} of the timeline's {total:,} lines are shown.", shown=len(self.timeline), total=self.timeline_total
        )


class CustomerList(Result):
    total: int
    results: list[CustomerRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})
    filters: Words = for_the_view("")

    def view(self) -> View:
        title = plural("{n} customer", "{n} customers", self.total)
        return View(
            title,
            self.filters,
            items=[row.item() for row in self.results],
            actions=more_button("list_customers", self.arguments, self.next_page),
        )


class HandedOver(Result):
    to: str
    customers: int
    listings: int
    viewings: int
    reminders: int
    others: int = 0  # Live offers, and whatever else follows a customer.
    clashes: list[Words] = []

    def view(self) -> View:
        return View(_("Handed over to {name}", name=self.to), facts=self.facts(), warning=joined("\n", self.clashes))

    def facts(self) -> dict[str, str]:
        return filled({_("Customers"): f"{self.customers:,}" if self.customers else None}) | self.work()

    def work(self) -> dict[str, str]:
        counts = {
            _("Listings"): self.listings,
            _("Future viewings"): self.viewings,
            _("Reminders that move too"): self.reminders,
            _("Other work in hand"): self.others,
        }
        return {label: f"{count:,}" for label, count in counts.items() if count}


def _in_brief(ctx: ToolContext, customer: Customer) -> Json:
    ctx.reveal(customer)
    return {name: getattr(customer, name) for name in ("id", "name", "stage", "phone", "source", "needs")} | {
        "hot": customer.is_hot and customer.stage in OPEN,
        "agent": customer.agent.name if customer.agent else None,
        "silent_days": (ctx.db.now - customer.touched_at).days or None if customer.touched_at else None,
    }


def _line(happening: Happening) -> str:
    said = joined(": ", [wording.day(happening.at.date()), happening.what])
    return joined(" ", [said, f"({happening.by})" if happening.by else None])
