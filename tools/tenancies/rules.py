"""Finding the tenancy or the cheque that is meant, and what no tenancy may be."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from store.brokerage import listings, tenancies
from store.brokerage.listings import Listing
from store.brokerage.tenancies import SETTLED, UNPAID, Cheque, ChequeState, Tenancy
from store.engine.db import Condition
from store.engine.tables import to_mills
from tools.customers import rules as customers
from tools.deals.results import money
from tools.kit.arguments import Sum
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _, cause_of, plural
from tools.language.text import fold
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.results import ChequeRow, TenancyRow

LONGEST_ID = 8  # In digits. More are a phone.
PRESENTED_EARLY = timedelta(7)


def within_reach(ctx: ToolContext) -> list[Condition]:
    return [tenancies.of_agents(ids, or_the_firms=True)] if (ids := ctx.access.agent_ids) else []


def is_within_reach(ctx: ToolContext, tenancy: Tenancy) -> bool:
    return bool(tenancies.count(ctx.db, *within_reach(ctx), Tenancy.id == tenancy.id))


def named(ctx: ToolContext, which: str) -> Sequence[Tenancy]:
    """By its id, its listing's ref or its tenant."""
    ctx.db.has_shown_secrets = True
    reach, number = within_reach(ctx), _id_in(which, "tenancy")
    by_id = tenancies.matching(ctx.db, *reach, id=number) if number is not None else []
    listing = listings.find(ctx.db, which) or listings.find(ctx.db, fold(which).lstrip("#"))
    by_ref = tenancies.matching(ctx.db, *reach, listing_id=listing.id) if listing else []
    if by_id or by_ref or number is not None:
        return list(dict.fromkeys([*by_id, *by_ref]))  # A ref in digits may be another's id.
    return tenancies.matching(ctx.db, *reach, customer_id=tuple(each.id for each in customers.matching(ctx, which)))


def find(ctx: ToolContext, which: str) -> Tenancy:
    """Of several, those that are not over are meant. If all are over, it is the latest."""
    found = named(ctx, which)
    found = [each for each in found if not each.is_over] or found[-1:]
    if not found:
        raise Refusal(_("No tenancy of yours matches {text!r}.", text=which), hint="Take an id from list_tenancies.")
    if_several = plural("{n} tenancy could be meant.", "{n} tenancies could be meant.", len(found))
    return only_one(found, lambda each: TenancyRow.of(ctx, each, in_full=False), if_several)


def find_cheque(ctx: ToolContext, which: str, status: str | None) -> Cheque:
    """By its id or its number. Of a listing or a tenant, it is the unpaid one that is to hand."""
    ctx.db.has_shown_secrets = True
    if (number := _id_in(which, "cheque")) is not None:
        digits = fold(which).removeprefix("cheque").strip(" #")
        found = [] if digits.startswith("0") else tenancies.cheques(ctx.db, *within_reach(ctx), Cheque.id == number)
        found = found or tenancies.cheques(ctx.db, *within_reach(ctx), Cheque.number == digits)
    else:
        found = to_hand(ctx, [cheque for each in named(ctx, which) for cheque in each.cheques], status)
    if not found:
        raise Refusal(_("No cheque of yours matches {text!r}.", text=which), hint="Take an id from list_cheques.")
    if_several = plural("{n} cheque could be meant.", "{n} cheques could be meant.", len(found))
    return only_one(found, lambda each: ChequeRow.of(ctx, each), if_several)


def to_hand(ctx: ToolContext, cheques: Sequence[Cheque], status: str | None) -> list[Cheque]:
    """The cheques that could be meant: those whose day has come, or else each tenancy's next.

    A replacement is first of all of one that bounced. A bounce may be of the last that was taken to have cleared.
    """
    unpaid = [each for each in cheques if each.status in UNPAID and each.status != status]
    bounced = [each for each in unpaid if each.status == ChequeState.BOUNCED and status == ChequeState.REPLACED]
    ripe = [each for each in unpaid if each.due <= ctx.today + PRESENTED_EARLY]
    past = (each for each in cheques if each.status in SETTLED and each.due <= ctx.today)
    latest = {each.tenancy_id: each for each in past if status == ChequeState.BOUNCED and not each.tenancy.is_over}
    coming = {each.tenancy_id: each for each in reversed(unpaid)}
    return bounced or ripe or list(latest.values()) or list(coming.values())


def require_the_home_free(ctx: ToolContext, home: Listing, contract: Contract, own: Tenancy | None = None) -> None:
    if contract.ends < contract.starts:
        raise Refusal(_("A term cannot end before it starts."))
    if contract.earlier_terms and contract.starts <= contract.earlier_terms[-1].ends:
        raise Refusal(_("The term before it runs until {day}.", day=wording.day(contract.earlier_terms[-1].ends)))
    for other in (Contract.of(each) for each in tenancies.matching(ctx.db, listing_id=home.id) if each is not own):
        if other.shares_a_day_with(contract):
            about = {"ref": home.ref, "first": wording.day(other.moved_in), "last": wording.day(other.until)}
            raise Refusal(_("{ref} has another tenancy from {first} to {last}.", **about))


def with_cheques(contract: Contract, given: int | Sequence[str]) -> Contract:
    if isinstance(given, int):
        return contract.with_cheques(given)
    try:
        return contract.with_cheques([ChequeValues.read(each, contract.currency) for each in given])
    except ValueError as error:
        raise Refusal(_("Write each as 50000 on 2027-03-01: {cause}.", cause=cause_of(error))) from None


def with_rent(contract: Contract, rent: Sum) -> Contract:
    """It may be for another period than the last was."""
    rent.require(contract.currency, "")
    if not rent:
        raise Refusal(_("A rent must be above zero."))
    return contract.but(rent_mills=to_mills(rent), period=rent.period or contract.period)


def doubts(contract: Contract) -> Iterator[str]:
    currency, total = contract.currency, money(contract.total_mills, contract.currency)
    if not contract.adds_up:
        in_cheques = sum(each.amount_mills for each in contract.own_cheques)
        yield _("The cheques come to {sum}, and the rent to {total}.", sum=money(in_cheques, currency), total=total)
    if contract.period == "year" and contract.months < 12:
        yield _("That rent is for a year, so this term comes to {total}. If not, give the rent a month.", total=total)


def _id_in(which: str, noun: str) -> int | None:
    written = fold(which).removeprefix(noun).strip(" #")
    return int(written) if written.isdecimal() and len(written) <= LONGEST_ID else None
