"""Finding the deal that is meant, and who may see it."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta

from store.brokerage import deals, listings
from store.brokerage.deals import STANDING, Deal
from store.engine.db import Condition
from tools.customers import rules as customers
from tools.deals.results import DealRow, is_theirs
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import names, phones
from tools.language.phrases import _, plural
from tools.language.text import fold

MOST_CANDIDATES = 8
_MOST_READ = 200
_LARGEST_ID = 2**63


def find(ctx: ToolContext, which: str, fits: Callable[[Deal], object] = lambda deal: deal.status in STANDING) -> Deal:
    """By its id, its listing's ref, its customer or the developer who pays. Of several, those that `fits` are meant."""
    ctx.db.has_shown_secrets = True
    written = fold(which).removeprefix("deal").strip(" #")
    is_an_id = written.isdecimal() and not phones.looks_like_phone(written) and int(written) < _LARGEST_ID
    if is_an_id and (deal := ctx.db.get(Deal, int(written))) and is_theirs(ctx, deal):
        return deal
    found = _named(ctx, which, may_be_a_customer=not is_an_id)
    found = list(filter(fits, found)) or found
    if len(found) == 1:
        return found[0]
    if not found:
        reason = (
            _("You have no deal with id {id}.", id=written)
            if is_an_id
            else _("No deal of yours matches {text!r}.", text=which)
        )
        raise Refusal(reason, hint="Take an id from list_deals.")
    shown = [DealRow.of(ctx, each) for each in found[:MOST_CANDIDATES]]
    reason = plural("{n} deal could be meant.", "{n} deals could be meant.", len(found))
    listed = View(items=[each.item() for each in shown])
    raise Refusal(reason, hint="Ask which.", shown=listed, matches=[each.as_json() for each in shown])


def within_reach(ctx: ToolContext) -> list[Condition]:
    return [deals.sold_by(ctx.only_agent_id)] if ctx.only_agent_id else []


def developers_called(ctx: ToolContext, text: str) -> list[str]:
    return [each for each in deals.developers(ctx.db) if names.is_heard_in(text, each)]


def day_of_payment(ctx: ToolContext, day: str | None) -> date:
    if (paid_on := clock.resolve_day(ctx, day or "today", past=True)) > ctx.today:
        raise Refusal(_("Money is recorded once it has moved, and that day is still to come."))
    return paid_on


def closing_time(ctx: ToolContext, day: str | None) -> datetime:
    if (closed_on := clock.resolve_day(ctx, day or "today", past=True)) > ctx.today:
        raise Refusal(_("A deal is recorded once it has closed, and that day is still to come."))
    return ctx.sent_at if closed_on == ctx.today else clock.midnight(closed_on, ctx.zone) + timedelta(hours=12)


def _named(ctx: ToolContext, which: str, *, may_be_a_customer: bool) -> Sequence[Deal]:
    reach = within_reach(ctx)
    if listing := listings.find(ctx.db, which) or listings.find(ctx.db, fold(which).lstrip("#")):
        return deals.matching(ctx.db, *reach, listing_id=listing.id, limit=_MOST_READ)
    if not may_be_a_customer:
        return []
    clients = Deal.customer_id.in_([each.id for each in customers.matching(ctx, which)])
    return deals.matching(ctx.db, *reach, clients | deals.paid_by(developers_called(ctx, which)), limit=_MOST_READ)
