"""All that a buyer needs in cash, or a tenant to move in."""

from collections import Counter
from decimal import Decimal

from store.brokerage import fees, offers
from store.brokerage.customers import Customer
from store.brokerage.fees import Fee
from store.brokerage.listings import Listing
from store.brokerage.offers import OfferState
from store.brokerage.searching import TIMES_A_YEAR
from store.engine.tables import from_mills
from tools.costs.arguments import Agreed
from tools.costs.results import Cheques, Cost, Costs
from tools.fees import charges, rules, vat
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import shares, wording
from tools.language.phrases import _, joined
from tools.listings.plans import calculating, choosing, schedule, stored
from tools.listings.plans.arguments import GivenTerms
from tools.listings.plans.arithmetic import Plan
from tools.listings.plans.results import KIND_NAMES
from tools.listings.wording import describe
from tools.sharing.adverts import Advert


class _Bill:
    """The lines of a client's costs, as they are added."""

    def __init__(self, ctx: ToolContext, listing: Listing, price: Decimal) -> None:
        self._ctx, self._listing, self._price = ctx, listing, price
        self._lines: list[tuple[str, str, str, Decimal]] = []
        self._later_cheques: list[Cheques] = []
        self.notes: list[str] = []
        self.left_out: list[str] = []

    def add(self, kind: str, name: str, amount: Decimal, basis: str = "") -> None:
        if amount:
            self._lines.append((kind, name, basis, amount))

    def charge(self, kind: str, name: str, charge: str) -> None:
        listing = self._listing
        basis = "" if charges.is_an_amount(charge) else charges.in_words(charge, listing.currency, listing.purpose)
        self.add(kind, name, charges.amount_of(charge, listing, self._price), basis)

    def commission(self, charge: str, given_vat: float | None) -> None:
        self.charge("commission", _("Commission"), charge)
        rate = Decimal(str(vat.rate_in(self._ctx, self._listing.currency, given_vat)))
        amount = charges.in_coins(self._sum("commission") * rate / 100, self._listing.currency)
        self.add("vat", _("VAT on commission"), amount, f"{wording.number(rate)}%")

    def first_cheque(self, count: int) -> None:
        """The year's cheques are equal, and the last takes up the rounding."""
        yearly, currency = self._price * TIMES_A_YEAR[self._listing.period], self._listing.currency
        each = shares.rounded(yearly / count) if count > 1 else yearly
        last = yearly - each * (count - 1)
        self.add("rent", _("First payment of rent"), each, _("cheque 1 of {count}", count=count))
        amounts = Counter([*[each] * (count - 2), last] if count > 1 else [])
        self._later_cheques = [
            Cheques(count=number, amount=wording.number(amount), currency=currency or None)
            for amount, number in amounts.items()
        ]

    def listed_fees(self, *purposes: str) -> list[Fee]:
        """Nothing is converted, so one in another currency is left out, and named."""
        found = []
        for fee in (each for each in fees.every(self._ctx.db) if each.purpose in purposes):
            if not rules.applies_in(fee, self._listing.currency):
                about = {"name": fee.name, "currency": wording.currency_name(fee.currency)}
                self.notes.append(_("{name} is in {currency}, and so is left out.", **about))
                self.left_out.append(fee.name)
            else:
                found.append(fee)
        return found

    def costs(self, still_to_pay: Decimal = Decimal(0)) -> Costs:
        listing, currency = self._listing, self._listing.currency or None
        advert = Advert.of(self._ctx.db, listing)
        return Costs(
            property=listing.ref,
            currency=currency,
            price=wording.number(self._price),
            period=listing.period or None,
            cash_needed=wording.number(self._sum()),
            commission_with_vat=wording.number(self._sum("commission", "vat")) if self._sum("vat") else None,
            still_to_pay=wording.number(still_to_pay) or None,
            costs=[
                Cost(kind=kind, name=name, basis=basis, amount=wording.number(amount), currency=currency)
                for kind, name, basis, amount in self._lines
            ],
            later_cheques=self._later_cheques,
            notes=self.notes,
            left_out=self.left_out,
            about=describe(listing, with_its_price=False),
            home=joined(" · ", [advert.title, advert.place, _("ref {ref}", ref=listing.ref)]),
        )

    def _sum(self, *kinds: str) -> Decimal:
        return sum((amount for kind, *_words, amount in self._lines if kind in kinds or not kinds), Decimal(0))


def calculate(ctx: ToolContext, ref: str, agreed: Agreed, customer: Customer | None) -> Costs:
    """A customer's accepted offer takes the place of the asking price."""
    listing, _nearest = choosing.listing_and_plan(ctx.db, ref, GivenTerms.model_construct())
    accepted = customer and offers.matching(
        ctx.db, listing_id=listing.id, customer_id=customer.id, status=OfferState.ACCEPTED
    )
    if agreed.price or not accepted:
        return _at(ctx, ref, agreed)
    costs = _at(ctx, ref, agreed.model_copy(update={"price": Sum(from_mills(accepted[0].amount_mills))}))
    costs.notes.append(_("This is at the price of their accepted offer."))
    return costs


def _at(ctx: ToolContext, ref: str, agreed: Agreed) -> Costs:
    given = GivenTerms.model_construct(price=agreed.price, down_payment=agreed.down_payment, years=agreed.years)
    listing, nearest = choosing.listing_and_plan(ctx.db, ref, given)
    if agreed.price:
        agreed.price.require(listing.currency, listing.period)
    for portion in filter(None, (agreed.down_payment, agreed.commission, agreed.deposit)):
        portion.require(listing.currency)
    if listing.purpose == "rent":
        return _of_a_letting(ctx, listing, agreed)
    return _of_a_sale(ctx, listing, _plan(listing, nearest, given), agreed)


def _of_a_sale(ctx: ToolContext, listing: Listing, plan: Plan, agreed: Agreed) -> Costs:
    if agreed.cheques or agreed.deposit:
        raise Refusal(_("{ref} is for sale, so it has no cheques of rent and no tenant's deposit.", ref=listing.ref))
    plans = stored.plans_of(listing)
    price, now = plan.price or Decimal(0), _due_on_signing(ctx, listing, plan)
    bill = _Bill(ctx, listing, price)
    for kind, amount in now:
        bill.add(kind, KIND_NAMES[kind], amount)
    is_from_its_developer = stored.is_from_its_developer(listing)
    if commission := agreed.commission or (None if is_from_its_developer else ctx.org.commission):
        bill.commission(commission, agreed.vat)
    elif is_from_its_developer:
        bill.notes.append(_("The developer pays our commission, so the buyer pays none."))
    else:
        bill.notes.append(_("The firm has no usual commission, so none is counted. Tell me the rate."))
        bill.left_out.append(_("the commission"))
    if maintenance := stored.maintenance(listing, price):
        share = listing.maintenance or ""
        bill.add("maintenance", _("Maintenance"), maintenance, share if share.endswith("%") else "")
        bill.notes.append(_("Maintenance is counted, though it is often not due until delivery."))
    for fee in bill.listed_fees("sale", *([] if is_from_its_developer else ["resale"])):
        bill.charge("fee", fee.name, fee.charge)
    if len(plans) > 1 and plan.down_payment != price:
        places = [at for at, each in enumerate(plans, 1) if each.terms == plan.terms]
        bill.notes += [_("This is on plan {number} of {count}.", number=at, count=len(plans)) for at in places]
    return bill.costs(price - sum(amount for _kind, amount in now))


def _plan(listing: Listing, nearest: Plan | None, given: GivenTerms) -> Plan:
    """A listing with no plan is paid for at once."""
    if not (nearest or given.down or given.years):
        given = given.model_copy(update={"down_payment": "100%"})
    plan = calculating.chosen_plan(listing, given, nearest, listing.currency)
    if plan.excess:
        raise Refusal(plan.excess)
    if plan.down_payment is None:
        raise Refusal(_("{ref} has no down payment on record. Tell me what it is.", ref=listing.ref))
    return plan


def _due_on_signing(ctx: ToolContext, listing: Listing, plan: Plan) -> list[tuple[str, Decimal]]:
    """A part that is due on delivery is among them, if the home is ready."""
    if not plan.parts:
        return [("sellers_cash" if plan.is_a_resale else "down_payment", plan.down_payment or Decimal(0))]
    payments = schedule.payments(plan, plan.parts, ctx.today, listing.delivery)
    return [(each.kind, each.amount) for each in payments if each.day == ctx.today]


def _of_a_letting(ctx: ToolContext, listing: Listing, agreed: Agreed) -> Costs:
    if agreed.years or (agreed.down_payment and agreed.down_payment != "100%"):
        raise Refusal(_("{ref} is for rent, so it has no instalments.", ref=listing.ref))
    if not (rent := agreed.price or listing.price):
        raise Refusal(_("{ref} has no price.", ref=listing.ref))
    if not listing.period:
        raise Refusal(_("Is that rent for a month or a year?"), hint="Ask, and set `period` with update_property.")
    bill = _Bill(ctx, listing, rent)
    if cheques := agreed.cheques or listing.cheques:
        bill.first_cheque(cheques)
    else:
        bill.add("rent", _("First payment of rent"), rent, wording.PERIODS[listing.period])
        if listing.period == "year":
            bill.notes.append(_("That is the whole year's rent. Tell me if it is paid in several cheques."))
    listed = bill.listed_fees("rent")
    deposit = agreed.deposit or rules.own_deposit(listing) or rules.usual_on_a_letting(ctx, "deposit", listing.currency)
    commission = agreed.commission or rules.usual_on_a_letting(ctx, "commission", listing.currency)
    if deposit:
        bill.charge("deposit", _("Deposit, refundable"), deposit)
    if commission:
        bill.commission(commission, agreed.vat)
    if lacking := joined(
        _(" and "), [None if deposit else _("the deposit"), None if commission else _("the commission")]
    ):
        bill.notes.append(_("Not counted, as the firm's list of fees lacks it: {what}.", what=lacking))
        bill.left_out.append(lacking)
    for fee in (each for each in listed if not rules.role_of(each.name)):
        bill.charge("fee", fee.name, fee.charge)
    return bill.costs()
