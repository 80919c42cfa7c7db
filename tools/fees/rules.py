"""Keeping the firm's list of fees."""

from decimal import Decimal
from typing import Literal

from store.brokerage import fees, listings
from store.brokerage.fees import Fee
from store.brokerage.listings import Stated
from tools.fees import charges
from tools.fees.results import PURPOSE_NAMES, FeeList
from tools.kit.arguments import Portion
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal
from tools.language import numbers, wording
from tools.language.phrases import _, joined
from tools.language.text import key, shorten, words
from tools.language.vocabulary import Lexicon
from tools.listings import deposits

MOST_FEES = 30
# A fee by one of these names is no mere fee: a commission bears VAT, and either may be given for one client.
_ROLES = Lexicon(
    {
        "commission": ["agency", "agent", "brokerage", "broker", "عمولة", "سمسرة", "سعي"],
        "deposit": ["security deposit", "security", "تأمين"],
    }
)
_SAYING_NOTHING = {"fee", "fees", "the", "our", "s", "رسوم", "رسم", "مصاريف"}


def essence(name: str) -> str:
    """What a fee is known by, which is the same for "Ejari" and "the Ejari fee"."""
    return role_of(name) or _bare(name) or key(name)


def role_of(name: str) -> str | None:
    return _ROLES.exactly(_bare(name))


def _bare(name: str) -> str:
    return " ".join(word.removeprefix("ال") for word in words(name) if word not in _SAYING_NOTHING)


def usual_on_a_letting(ctx: ToolContext, role: Literal["commission", "deposit"], currency: str) -> str | None:
    """The charge in the firm's list. Nothing is converted, so one in another currency does not count."""
    listed = _called(ctx, role, "rent")
    return next((each.charge for each in listed if applies_in(each, currency)), None)


def applies_in(fee: Fee, currency: str) -> bool:
    return not (fee.currency and currency) or fee.currency == currency


def commission_on_a_letting(ctx: ToolContext, listing: Stated) -> str | None:
    """The firm's usual one, as a deal's rate. There a percentage is of the rent as it is quoted, not of a year's."""
    charge = usual_on_a_letting(ctx, "commission", listing.currency)
    if charge and charge.endswith("%") and listing.period != "year":
        return f"{numbers.plain(Decimal(charge[:-1]) * 12 / 100)}{charges.MONTHS}"
    return charge


def own_deposit(listing: Stated) -> str | None:
    """A rental's own. One that cannot be read is asked for, as the firm's usual one would be wrong."""
    if not (written := deposits.of(listing)):
        return None
    if written == "0":
        return written
    try:
        deposit = charges.read(written)
    except ValueError:
        about = {"ref": listing.ref, "written": shorten(written, 40)}
        raise Refusal(_("The deposit of {ref} is written as “{written}”. Tell me how much it is.", **about)) from None
    deposit.require(listing.currency)
    return deposit


def setting(ctx: ToolContext, name: str, charge: Portion, purpose: str | None) -> Proposal:
    purpose = purpose or _purpose_meant(ctx, name, charge)
    alike = _called(ctx, name, purpose)
    if purpose != "rent" and charge.endswith(charges.MONTHS):
        raise Refusal(_("Months of rent are only for a letting."))
    if purpose != "rent" and role_of(name) == "commission":
        raise Refusal(_("The usual commission on a sale is a setting, on the Home tab."))
    if not alike and len(fees.every(ctx.db)) >= MOST_FEES:
        raise Refusal(_("The list may have up to {most} fees.", most=MOST_FEES))
    values = {"charge": str(charge), "currency": _currency(ctx, charge)}
    said = charges.in_words(charge, values["currency"], purpose)
    if alike and (before := charges.in_words(alike[0].charge, alike[0].currency, purpose)) == said:
        raise Refusal(_("That is already recorded."))

    def apply() -> FeeList:
        if alike:
            ctx.db.change(alike[0], **values)
        else:
            ctx.db.add(Fee(name=name, purpose=purpose, **values))
        return FeeList.of(fees.every(ctx.db))

    facts: dict[str, str] = {_("Fee"): alike[0].name if alike else name, _("Paid on"): PURPOSE_NAMES[purpose]}
    facts[_("Amount")] = wording.change(before, said) if alike else said
    return Proposal(_("Set fee"), facts, f"fee:{purpose}:{essence(name)}", apply)


def removing(ctx: ToolContext, name: str, purpose: str | None) -> Proposal:
    alike = _called(ctx, name, purpose)
    if not alike:
        known = joined(", ", [each.name for each in fees.every(ctx.db)]) or _("none")
        raise Refusal(_("None is called {name}. There are: {known}.", name=name, known=known))
    if len(alike) > 1:
        raise Refusal(_("Is that fee for a sale, a resale or a letting?"))
    [fee] = alike

    def apply() -> FeeList:
        ctx.db.remove(fee)
        return FeeList.of(fees.every(ctx.db))

    facts: dict[str, str] = {_("Fee"): fee.name, _("Paid on"): PURPOSE_NAMES[fee.purpose]}
    facts[_("Amount")] = charges.in_words(fee.charge, fee.currency, fee.purpose)
    return Proposal(_("Remove fee"), facts, f"fee:{fee.purpose}:{essence(name)}", apply)


def _purpose_meant(ctx: ToolContext, name: str, charge: Portion) -> str:
    if len(alike := _called(ctx, name, None)) == 1:
        return alike[0].purpose
    if charge.endswith(charges.MONTHS):
        return "rent"
    raise Refusal(_("Is that fee for a sale, a resale or a letting?"))


def _called(ctx: ToolContext, name: str, purpose: str | None) -> list[Fee]:
    return [
        each for each in fees.every(ctx.db) if essence(each.name) == essence(name) and purpose in (None, each.purpose)
    ]


def _currency(ctx: ToolContext, charge: Portion) -> str:
    if not charges.is_an_amount(charge):
        return ""
    written, in_use = charge.written.currency, {each.currency for each in listings.markets(ctx.db)} - {""}
    if written and in_use and written not in {*in_use, ctx.org.currency}:
        raise Refusal(_("No listing is priced in {currency}, and nothing is converted.", currency=written))
    return written or ctx.org.currency or (in_use.pop() if len(in_use) == 1 else "")
