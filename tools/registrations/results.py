"""What the tools for registrations give back."""

from datetime import date
from typing import Literal

from store.brokerage.registrations import Registration
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.results import Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural


class RegistrationRow(Result):
    customer: Words
    developer: str
    project: str | None = None
    reference: str | None = None
    until: date
    status: Literal["registered", "lapsed", "ended"]
    agent: str | None = None
    customer_id: int = for_the_view(0)

    @classmethod
    def of(cls, ctx: ToolContext, registration: Registration) -> "RegistrationRow":
        customer, has_lapsed = registration.customer, registration.until < ctx.today
        return cls(
            **{name: getattr(registration, name) for name in ("developer", "project", "reference", "until")},
            customer=name_of(ctx, customer),
            customer_id=customer.id,
            status="ended" if registration.ended_at else "lapsed" if has_lapsed else "registered",
            agent=customer.agent.name if customer.agent else None,
        )

    def in_words(self) -> str:
        day = wording.day(self.until)
        term = {
            "registered": _("until {day}", day=day),
            "lapsed": _("lapsed after {day}", day=day),
            "ended": _("ended"),
        }
        return joined(" · ", [self.developer, self.project, term[self.status], self.reference])

    def actions(self) -> list[Action]:
        which = filled({"customer": str(self.customer_id), "developer": self.developer, "project": self.project})
        both = [Action(_("Renew"), "renew_registration", which), Action(_("End it"), "end_registration", which)]
        return [] if self.status == "ended" else both

    def item(self) -> Item:
        return Item(self.customer, [self.in_words(), self.agent or ""], actions=self.actions())

    def view(self) -> View:
        return View(items=[self.item()])


class RegistrationList(Result):
    total: int
    results: list[RegistrationRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        return View(
            plural("{n} registration with a developer", "{n} registrations with developers", self.total),
            items=[row.item() for row in self.results],
            actions=more_button("list_registrations", self.arguments, self.next_page),
        )
