"""What a buyer would pay, and when."""

from decimal import Decimal

from store.brokerage.listings import Listing
from store.engine.tables import from_mills
from tools.kit.results import Number, Refusal, Result, for_the_view
from tools.kit.views import Table, View, Words, filled
from tools.language import shares, wording
from tools.language.phrases import _, joined, plural
from tools.language.text import shorten
from tools.listings import plans
from tools.listings.headers import HEADERS
from tools.listings.plans import Schedule
from tools.listings.wording import FREQUENCY_NAMES, describe, years_in_words


class Payments(Result):
    property: str
    currency: str | None = None
    price: Number
    down_payment: Number
    instalment: Number
    count: int
    last_instalment: Number
    every: str
    years: Number
    monthly: Number
    cash_price: Number | None = None
    maintenance: Number | None = None
    assumptions: list[Words]
    about: Words = for_the_view()

    def view(self) -> View:
        terms = _(
            "{instalment} {every} for {years}",
            instalment=self._money(self.instalment),
            every=FREQUENCY_NAMES[self.every],
            years=years_in_words(self.years),
        )
        facts = {
            _("That is, a month"): self._money(self.monthly) if self.every != "month" else None,
            _("Cash price"): self._money(self.cash_price) if self.cash_price else None,
            _("Maintenance, on top"): self._money(self.maintenance) if self.maintenance else None,
        }
        table = Table([_("Payment"), _("Each"), _("In all")], self._rows())
        return View(terms, text=self.about, facts=filled(facts), notes=self.assumptions, table=table)

    def _rows(self) -> list[list[str]]:
        equal = self.count if self.last_instalment == self.instalment else self.count - 1
        payments: list[tuple[str, Number, int]] = [
            (_("Down payment"), self.down_payment, 1),
            (plural("{n} instalment", "{n} instalments", equal), self.instalment, equal),
            (_("The last instalment"), self.last_instalment, self.count - equal),
        ]
        rows = [
            [label, self._money(each), self._money(Decimal(str(each)) * times)]
            for label, each, times in payments
            if times
        ]
        return [*rows, [_("Total"), "", self._money(self.price)]]

    def _money(self, amount: Decimal | float) -> str:
        return wording.money(amount, self.currency)


def calculate(listing: Listing, down_payment: str | None, years: float | None, every: str | None) -> Payments:
    schedule = _schedule(listing, down_payment, years, every)
    maintenance = listing.maintenance and shares.amount_of(listing.maintenance, schedule.price)
    amounts = {name: getattr(schedule, name) for name in ("price", "down_payment", "instalment", "last_instalment")}
    amounts |= {"years": schedule.years, "monthly": schedule.monthly, "maintenance": maintenance or None}
    amounts |= {"cash_price": listing.price if listing.price != schedule.price else None}
    return Payments(
        property=listing.ref,
        currency=listing.currency or None,
        count=schedule.count,
        every=schedule.every,
        assumptions=_assumptions(listing, schedule, says_how_often=bool(every or listing.every)),
        about=describe(listing),
        **{name: wording.number(amount) for name, amount in filled(amounts).items()},
    )


def _schedule(listing: Listing, down_payment: str | None, years: float | None, every: str | None) -> Schedule:
    if listing.purpose == "rent":
        raise Refusal(_("{ref} is for rent, so it has no instalments.", ref=listing.ref))
    if not (price := plans.plan_price(listing)):
        raise Refusal(_("{ref} has no price.", ref=listing.ref))
    down = shares.amount_of(down_payment, price) if down_payment else plans.down_payment(listing)
    years = years or listing.years
    if down is None or not years:
        lacking = joined(_(" and "), [_("the down payment") if down is None else "", "" if years else _("the years")])
        raise Refusal(_("{ref} has no full payment plan on record. Tell me {what}.", ref=listing.ref, what=lacking))
    if down >= price:
        about = {"down": wording.money(down, listing.currency), "price": wording.money(price, listing.currency)}
        raise Refusal(_("A down payment of {down} leaves nothing of {price} to pay in instalments.", **about))
    return Schedule(price, down, years, every or plans.frequency(listing))


def _assumptions(listing: Listing, schedule: Schedule, *, says_how_often: bool) -> list[str]:
    said: list[str] = [_("Equal instalments, with no interest, fees or lump sums.")]
    if not says_how_often:
        said.append(
            _("How often they fall due is not recorded, so I took {every}.", every=FREQUENCY_NAMES[schedule.every])
        )
    if (schedule.down_payment, schedule.years) != (plans.down_payment(listing), listing.years):
        said.append(_("These are not the listing's own terms, and the seller may ask another price for them."))
    elif schedule.price == listing.price and listing.remaining_mills is None:
        said.append(_("No other price is recorded for the plan, so I took the listing's."))
    if listing.instalment_mills and schedule.every == plans.frequency(listing):
        stated = from_mills(listing.instalment_mills)
        if abs(stated - schedule.instalment) > stated * plans.ROUNDING:
            said.append(
                _("The listing gives its instalment as {amount}.", amount=wording.money(stated, listing.currency))
            )
    written = (cell for header, cell in listing.extra.items() if "terms" in HEADERS.evidence(header))
    return said + [_("The plan as it was written: {terms}", terms=shorten(cell, 200)) for cell in written]
