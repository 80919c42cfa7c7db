"""Finding the deal that is meant, and who may see it."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta

from store.brokerage import deals, listings
from store.brokerage.deals import STANDING, Deal
from store.brokerage.listings import Listing
from store.engine.db import Condition
from store.engine.tables import MILLS
from store.firm import members
from tools.customers import rules as customers
from tools.deals.commission import to_the_coin
from tools.deals.deal_rows import DealRow
from tools.deals.results import is_theirs
from tools.kit import clock
from tools.kit.arguments import Sum
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.ids import id_in
from tools.kit.people import People
from tools.kit.results import Refusal
from tools.language import names
from tools.language.phrases import _, plural
from tools.language.text import fold
from tools.listings import rules as stock

_MOST_READ = 200
_LIKE_A_REF = re.compile(r"\S*\d\S*")


def find(ctx: ToolContext, which: str, fits: Callable[[Deal], object] = lambda deal: deal.status in STANDING) -> Deal:
    """By its id, its listing's ref, its customer or the developer who pays. Of several, those that `fits` are meant."""
    ctx.db.has_shown_secrets = True
    deal_id = id_in(which, "deal")
    if deal_id and (deal := ctx.db.get(Deal, deal_id)) and is_theirs(ctx, deal):
        return deal
    found = named(ctx, which, may_be_a_customer=deal_id is None)
    found = list(filter(fits, found)) or found
    if not found:
        reason = _("No deal of yours matches {text!r}.", text=which)
        if deal_id is not None:
            reason = _("You have no deal with id {id}.", id=deal_id)
        raise Refusal(reason, hint="Take an id from list_deals.")
    if_several = plural("{n} deal could be meant.", "{n} deals could be meant.", len(found))
    return only_one(found, lambda each: DealRow.of(ctx, each), if_several)


def within_reach(ctx: ToolContext) -> list[Condition]:
    return [deals.sold_by(*ids)] if (ids := ctx.access.agent_ids) else []


def of_people(ctx: ToolContext, people: People) -> list[Condition]:
    """Those that they sold. Where the caller may see someone's pay, also those in which that one only has a share."""
    if people.ids is None:
        return []
    theirs = deals.sold_by(*people.ids)
    for member_id in filter(ctx.access.sees_pay_of, people.ids):
        theirs |= deals.involving(member_id)
    return [theirs]


def developers_called(ctx: ToolContext, text: str) -> list[str]:
    return [each for each in deals.developers(ctx.db) if names.is_heard_in(text, each)]


def colleagues_called(ctx: ToolContext, text: str) -> list[str]:
    """The names of those whom a first name or a whole one could mean, with any whom only a sheet has named."""
    everyone = [each.name for each in members.every(ctx.db) if each.account_type != "guest"]
    heard = (each for each in (*everyone, *listings.names_in(ctx.db, "holder")) if names.is_heard_in(text, each))
    is_whole = len(names.parts(text)) > 1
    return [each for each in dict.fromkeys(heard) if is_whole or names.is_heard_in(text, names.parts(each)[0])]


def listing_if_a_ref(ctx: ToolContext, text: str) -> Listing | None:
    """None if it may be a project's name. What looks like a ref, and is none, is refused."""
    return stock.find(ctx.db, text) if _LIKE_A_REF.fullmatch(text) else listings.find(ctx.db, text)


def currency_of(ctx: ToolContext, amount: Sum) -> str:
    """The one that was written beside it, the firm's, or the only one in its stock."""
    stocked = {each.currency for each in listings.markets(ctx.db) if each.currency}
    if currency := amount.currency or ctx.org.currency or (stocked.pop() if len(stocked) == 1 else None):
        return currency
    raise Refusal(_("Which currency is that in?"))


def check_payment(amount: Sum, currency: str) -> None:
    if not amount:
        raise Refusal(_("A payment must be above zero."))
    if amount.currency and currency and amount.currency != currency:
        about = {"written": amount.currency, "actual": currency}
        raise Refusal(_("That amount is in {written}, and what is owed is in {actual}. Nothing is converted.", **about))
    if to_the_coin(amount * MILLS, currency) != amount * MILLS:
        raise Refusal(_("That amount has more decimals than its currency has."))


def day_of_payment(ctx: ToolContext, day: str | None) -> date:
    if (paid_on := clock.resolve_day(ctx, day or "today", past=True)) > ctx.today:
        raise Refusal(_("Money is recorded once it has moved, and that day is still to come."))
    return paid_on


def closing_time(ctx: ToolContext, day: str | None) -> datetime:
    if (closed_on := clock.resolve_day(ctx, day or "today", past=True)) > ctx.today:
        raise Refusal(_("A deal is recorded once it has closed, and that day is still to come."))
    return ctx.sent_at if closed_on == ctx.today else clock.midnight(closed_on, ctx.zone) + timedelta(hours=12)


def named(ctx: ToolContext, which: str, *, may_be_a_customer: bool = True) -> Sequence[Deal]:
    reach = within_reach(ctx)
    if listing := listings.find(ctx.db, which) or listings.find(ctx.db, fold(which).lstrip("#")):
        return deals.matching(ctx.db, *reach, listing_id=listing.id, limit=_MOST_READ)
    if not may_be_a_customer:
        return []
    clients = Deal.customer_id.in_([each.id for each in customers.matching(ctx, which)])
    return deals.matching(ctx.db, *reach, clients | deals.paid_by(developers_called(ctx, which)), limit=_MOST_READ)
