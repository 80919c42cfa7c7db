"""What the cards for closing and correcting a deal say."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from store.brokerage.deals import Deal, DealKind, Role
from store.engine.tables import from_mills
from tools.customers.results import name_of
from tools.deals.commission import Agreement, Charge
from tools.deals.payers import payer_name
from tools.deals.results import Cut, PartRow, amount, bulleted, money, parts_in_words, shares_seen_by
from tools.fees import charges, vat
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined


def of_an_agreement(ctx: ToolContext, agreement: Agreement, kind: DealKind) -> dict[str, str]:
    currency, sellers = agreement.currency, agreement.with_role(Role.AGENT)
    agents = [joined(" ", [each.name, f"{each.portion:g}%" if len(sellers) > 1 else None]) for each in sellers]
    shares = shares_seen_by(ctx, [Cut(*each) for each in agreement.shares.items()], currency)
    parts = [_part(each, agreement, kind) for each in agreement.parts] if agreement.terms.parts else []
    partners = [joined(" ", [each.name, each.rate]) for each in agreement.with_role(Role.PARTNER)]
    has_its_own_vat = vat.is_foreign(ctx, currency) or agreement.terms.vat != ctx.org.vat
    facts = {
        _("Agent"): joined(", ", agents),
        _("Price"): wording.money(from_mills(agreement.price), currency, agreement.period),
        _("Commission"): money(agreement.commission, currency),
        _("VAT, on top"): money(agreement.vat, currency) if agreement.vat else None,
        _("VAT rate"): f"{agreement.terms.vat:g}%" if has_its_own_vat else None,
        _("Paid by"): bulleted([_charge(each, agreement, kind) for each in agreement.charges]),
        _("Parts"): parts_in_words(parts),
        _("Shares"): bulleted([each.in_words() for each in shares]),
        _("Outside agency"): None if shares else joined(", ", partners),
    }
    return filled(facts)


def naming(ctx: ToolContext, deal: Deal) -> str:
    """One line that tells a person which deal is meant."""
    customer = name_of(ctx, deal.customer) if deal.customer else None
    return joined(" · ", [deal.listing.ref, deal.unit, customer, _("deal {id}", id=deal.id)])


def earlier_month(ctx: ToolContext, day: date) -> Iterator[str]:
    if day < ctx.today.replace(day=1):
        yield _("It counts on {day}, and so changes that month's figures.", day=wording.day(day))


def _charge(charge: Charge, agreement: Agreement, kind: DealKind) -> str:
    terms, currency = agreement.terms, agreement.currency
    rate = terms.rates[charge.payer]
    if rate.endswith(charges.MONTHS):
        rate = charges.in_words(rate, currency, "rent")
    elif not rate.endswith("%"):
        rate = wording.money(Decimal(rate), currency) if terms.includes_vat or len(terms.rates) > 1 else ""
    minimum = _("at least {amount}", amount=wording.money(terms.minimum, currency)) if terms.minimum else None
    vat = _("VAT included") if terms.includes_vat else None
    return joined(" · ", [payer_name(charge.payer, terms.developer, kind), rate, minimum, vat])


def _part(charge: Charge, agreement: Agreement, kind: DealKind) -> PartRow:
    return PartRow(
        payer=payer_name(charge.payer, agreement.terms.developer, kind),
        amount=amount(charge.commission),
        outstanding=amount(charge.commission),
        currency=agreement.currency,
        due=charge.due_on,
        condition=charge.condition,
    )
