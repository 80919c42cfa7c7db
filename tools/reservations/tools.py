"""The tools for money that is held for clients. It is kept apart from the ledger, and so is in no report of revenue."""

from typing import Annotated, Literal

from store.brokerage import listings, reservations
from store.brokerage.reservations import Outcome, Release, Reservation
from store.engine.tables import Json, to_mills
from store.firm.access import Rank
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerRef
from tools.customers.results import name_and_phone
from tools.deals import rules as deals
from tools.deals.arguments import PaidOn
from tools.deals.results import amount as as_a_number
from tools.deals.results import money
from tools.kit.arguments import Amount, Line, about
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.ids import id_in
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled, page_after
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings import rules as stock
from tools.listings.arguments import Page
from tools.listings.wording import describe
from tools.reservations import finders
from tools.reservations.results import OUTCOME_NAMES, Held, ReservationList, ReservationRow

A_PAGE = 10


@tool("Sara paid a 50k EOI for Badya", "سارة دفعت عربون ١٠٠ ألف على S1001", needs=Rank.ADMIN)
def record_reservation(
    ctx: ToolContext,
    customer: CustomerRef,
    amount: Annotated[Amount, Finder(finders.amounts_held, _("How much?"))],
    property: Annotated[
        Line | None, about("a ref, or a project"), Finder(finders.listings_or_projects, is_name=True)
    ] = None,
    day: PaidOn | None = None,
) -> Proposal:
    """Record a reservation or an EOI: a client's money that the firm holds."""
    client, paid_on = customers.find_one(ctx, customer), deals.day_of_payment(ctx, day)
    listing = deals.listing_if_a_ref(ctx, property) if property else None
    if listing and listing.status != "under_offer":
        stock.require_available(ctx, listing)
    currency = (listing and listing.currency) or deals.currency_of(ctx, amount)
    deals.check_payment(amount, currency)
    what: Json = {"listing_id": listing and listing.id, "project": None if listing else property, "day": paid_on}
    what |= {"customer_id": client.id, "currency": currency, "amount_mills": to_mills(amount)}
    if same := reservations.held(ctx.db, **what):
        raise Refusal(_("That is already recorded, as reservation {id}.", id=same[0].id))

    def apply() -> ReservationRow:
        return ReservationRow.of(ctx, ctx.db.add(Reservation(**what, held_mills=to_mills(amount))))

    is_anothers = listing and reservations.is_held_for_another(ctx.db, listing.id, client.id)
    facts = {
        _("Customer"): name_and_phone(ctx, client),
        _("Property") if listing else _("Project"): describe(listing) if listing else property,
        _("Held for them"): _("{amount}, refundable", amount=wording.money(amount, currency)),
        _("Date"): wording.day(paid_on),
        WARNING: _("Another customer has paid to reserve it.") if is_anothers else None,
    }
    return Proposal(_("Record a reservation"), filled(facts), f"reservation:{client.id}", apply)


@tool("refund Sara's EOI", "رجعنا العربون لسارة", needs=Rank.ADMIN)
def release_reservation(
    ctx: ToolContext,
    reservation: Annotated[
        Line,
        about("its id, or its customer"),
        Finder(finders.held_reservations, _("For which customer?"), is_name=True),
    ],
    outcome: Annotated[
        Literal["refunded", "passed_on", "mistaken"],
        Finder(finders.outcomes, _("Was it refunded, or passed on to the developer or the seller?")),
    ],
    amount: Annotated[Amount | None, about("if not all"), Finder(finders.amounts_released)] = None,
    day: PaidOn | None = None,
) -> Proposal:
    """Record that a reservation's money was refunded, or passed on to the developer or seller."""
    found, left_on = _find(ctx, reservation), deals.day_of_payment(ctx, day)
    if amount is not None:
        deals.check_payment(amount, found.currency)
    mills = to_mills(amount) if amount else found.held_mills
    if mills > found.held_mills:
        about_it = {"amount": money(mills, found.currency), "held": money(found.held_mills, found.currency)}
        raise Refusal(_("{amount} is more than is held, which is {held}.", **about_it))
    if left_on < found.day:
        raise Refusal(_("That is before it was paid, on {day}.", day=wording.day(found.day)))

    def apply() -> ReservationRow:
        ctx.db.add(Release(reservation_id=found.id, outcome=Outcome(outcome), day=left_on, amount_mills=mills))
        ctx.db.change(found, held_mills=found.held_mills - mills)
        return ReservationRow.of(ctx, found)

    row = ReservationRow.of(ctx, found)
    facts: dict[str, str] = {
        _("Reservation"): joined(" · ", [row.customer, row.property or row.project, wording.day(row.day)]),
        OUTCOME_NAMES[Outcome(outcome)]: money(mills, found.currency),
        _("Date"): wording.day(left_on),
        _("Still held for them"): money(found.held_mills - mills, found.currency),
    }
    return Proposal(_("Release a reservation"), facts, f"release:{found.id}", apply)


@tool("which reservations do we hold?", "EOIs", "العرابين اللي عندنا", "جدية الحجز", "عربون سارة كام؟")
def list_reservations(ctx: ToolContext, customer: CustomerFilter | None = None, page: Page = 1) -> ReservationList:
    """List the reservations and EOIs whose money is still held."""
    ctx.db.has_shown_secrets = True
    where = [reservations.known_to(ids)] if (ids := ctx.access.agent_ids) else []
    whose = customers.find_one(ctx, customer).id if customer else None
    totals = reservations.totals(ctx.db, *where, customer_id=whose)
    found = reservations.held(ctx.db, *where, offset=(page - 1) * A_PAGE, limit=A_PAGE, customer_id=whose)
    total = sum(count for _currency, count, _mills in totals)
    return ReservationList(
        total=total,
        totals=[Held(amount=as_a_number(int(mills)), currency=currency) for currency, _count, mills in totals],
        results=[ReservationRow.of(ctx, each) for each in found],
        next_page=page_after(page, A_PAGE, total),
        arguments=filled({"customer": customer}),
    )


def _find(ctx: ToolContext, which: str) -> Reservation:
    """By its id, its listing's ref or its customer."""
    if (reservation_id := id_in(which, "reservation")) is not None:
        found = reservations.held(ctx.db, id=reservation_id)
    elif listing := listings.find(ctx.db, which):
        found = reservations.held(ctx.db, listing_id=listing.id)
    else:
        found = reservations.held(ctx.db, customer_id=tuple(each.id for each in customers.matching(ctx, which)))
    if not found:
        raise Refusal(_("No reservation that is still held matches {text!r}.", text=which))
    if_several = plural("{n} reservation could be meant.", "{n} reservations could be meant.", len(found))
    return only_one(found, lambda each: ReservationRow.of(ctx, each), if_several)
