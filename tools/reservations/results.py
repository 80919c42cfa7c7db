"""What the tools for reservations give back."""

from datetime import date

from store.brokerage.reservations import Outcome, Reservation
from store.engine.tables import Json
from tools.customers.results import name_of
from tools.deals.results import amount
from tools.kit.context import ToolContext
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural

OUTCOME_NAMES = {
    Outcome.REFUNDED: _("Refunded"),
    Outcome.PASSED_ON: _("Passed on"),
    Outcome.MISTAKEN: _("Entered by mistake"),
}


class ReservationRow(Result):
    id: int
    customer: Words
    property: str | None = None
    project: str | None = None
    amount: Number
    held: Number
    currency: str
    day: date
    may_release: bool = for_the_view(False)

    @classmethod
    def of(cls, ctx: ToolContext, reservation: Reservation) -> "ReservationRow":
        ctx.db.has_shown_secrets = True
        return cls(
            id=reservation.id,
            customer=name_of(ctx, reservation.customer) if reservation.customer else _("erased"),
            property=reservation.listing.ref if reservation.listing else None,
            project=reservation.project,
            amount=amount(reservation.amount_mills),
            held=amount(reservation.held_mills),
            currency=reservation.currency,
            day=reservation.day,
            may_release=ctx.access.runs_the_office,
        )

    def item(self) -> Item:
        held = _("{amount} held", amount=wording.money(self.held, self.currency)) if self.held else _("Nothing is held")
        paid = _("{amount} paid on {day}", amount=wording.money(self.amount, self.currency), day=wording.day(self.day))
        actions = [
            Action(OUTCOME_NAMES[outcome], "release_reservation", {"reservation": self.id, "outcome": outcome.value})
            for outcome in (Outcome.REFUNDED, Outcome.PASSED_ON)
            if self.may_release and self.held
        ]
        title = joined(" · ", [held, self.customer, self.property or self.project])
        return Item(title, [joined(" · ", [paid, _("reservation {id}", id=self.id)])], actions=actions)

    def view(self) -> View:
        return View(items=[self.item()])


class Held(Record):
    amount: Number
    currency: str


class ReservationList(Result):
    total: int
    totals: list[Held]
    results: list[ReservationRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        sums = joined(", ", [wording.money(each.amount, each.currency) for each in self.totals])
        return View(
            plural("{n} reservation", "{n} reservations", self.total),
            text=_("{amount} is held for clients. It is refundable, and is no revenue.", amount=sums) if sums else "",
            items=[row.item() for row in self.results],
            actions=more_button("list_reservations", self.arguments, self.next_page),
        )
