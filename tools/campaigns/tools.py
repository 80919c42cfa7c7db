"""The tools for what campaigns cost. It is the managers' to know."""

from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from typing import Annotated

from store.brokerage import campaigns, customers, lead_sources, spend
from store.brokerage.figures import Days
from store.brokerage.spend import Spend
from store.engine.tables import Json, to_mills
from store.firm.access import Rank
from tools.campaigns import finders
from tools.campaigns.results import SpendList, SpendRow
from tools.customers.arguments import usual_source
from tools.customers.campaigns import key_of, usual_spellings
from tools.deals import rules as deals
from tools.kit import clock
from tools.kit.annotations import Input
from tools.kit.arguments import DAYS, Amount, Day, Line, Sum, about
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled, page_after, page_of
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import fold
from tools.listings.arguments import Page

A_PAGE = 10

_WHICH = _("For which campaign?")
_ENDS = replace(DAYS, find=finders.days_of_spending)
PaidFor = Annotated[Line, about("or a source"), Finder(finders.campaigns_paid_for, _WHICH, is_name=True)]
OnRecord = Annotated[Line, about("its id, or its campaign"), Finder(finders.sums_on_record, _WHICH, is_name=True)]
Spent = Annotated[Amount, Input(_("Spent")), Finder(finders.sums_spent, _("How much?"))]
FirstDay = Annotated[Day, _ENDS.taking(None, "min")]
LastDay = Annotated[Day, about("last day of a range"), _ENDS.taking("to", "max")]


@tool(
    "we spent 20k on the Winter campaign in December", "صرفنا ٢٠ ألف على حملة الساحل الشهر اللي فات", needs=Rank.ADMIN
)
def record_spend(
    ctx: ToolContext, campaign: PaidFor, amount: Spent, day: FirstDay | None = None, until: LastDay | None = None
) -> Proposal:
    """Record what a campaign cost, on a day or over a period."""
    ctx.db.has_shown_secrets = True
    values = {"campaign": _as_known(ctx, campaign), **_money(amount, deals.currency_of(ctx, amount))}
    values |= _columns(_days(ctx, day, until))
    new = Spend(id=0, **values)
    facts = SpendRow.of(new).facts() | _warning(ctx, new)

    def apply() -> SpendRow:
        return SpendRow.of(ctx.db.add(Spend(**values)))

    return Proposal(_("Record spend"), facts, f"spend:{key_of(campaign)}", apply)


@tool("correct the spend on the Winter campaign to 25k", "عدل مصروف حملة الساحل خليه ٢٥ ألف", needs=Rank.ADMIN)
def update_spend(
    ctx: ToolContext,
    spend: OnRecord,
    amount: Spent | None = None,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    campaign: Line | None = None,
) -> Proposal:
    """Correct what was recorded as spent."""
    found = _find(ctx, spend, _days(ctx, day, until) if day else None)
    values: Json = {"campaign": _as_known(ctx, campaign)} if campaign else {}
    if amount is not None:
        values |= _money(amount, amount.currency or found.currency)
    if day or until:
        values |= _columns(_days(ctx, day or found.first_day.isoformat(), until))
    names = ("id", "campaign", "amount_mills", "currency", "first_day", "last_day")
    corrected = Spend(**{name: getattr(found, name) for name in names} | values)
    before, after = SpendRow.of(found).facts(), SpendRow.of(corrected).facts()
    if before == after:
        raise Refusal(_("That would change nothing."))

    def apply() -> SpendRow:
        ctx.db.change(found, **values)
        return SpendRow.of(found)

    facts = {
        label: fact if fact == after[label] else wording.change(fact, after[label]) for label, fact in before.items()
    }
    return Proposal(_("Correct spend"), facts | _warning(ctx, corrected), f"spend:#{found.id}", apply)


@tool("remove the spend on the Winter campaign", "امسح مصروف حملة الساحل", needs=Rank.ADMIN)
def remove_spend(
    ctx: ToolContext, spend: OnRecord, day: FirstDay | None = None, until: LastDay | None = None
) -> Proposal:
    """Remove what was recorded as spent. The days say which, of a campaign's several."""
    found = _find(ctx, spend, _days(ctx, day, until) if day else None, must_touch=True)
    row = SpendRow.of(found)

    def apply() -> SpendRow:
        ctx.db.remove(found)
        return row.model_copy(update={"is_removed": True})

    return Proposal(_("Remove spend"), row.facts(), f"spend:#{found.id}", apply)


@tool("list the ad spend", "what have we spent on the Winter campaign?", "صرفنا كام على الإعلانات؟", needs=Rank.ADMIN)
def list_spend(
    ctx: ToolContext,
    campaign: PaidFor | None = None,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    page: Page = 1,
) -> SpendList:
    """List the sums spent on campaigns."""
    ctx.db.has_shown_secrets = True
    asked = clock.as_arguments(ctx, day, until, past=True) if day or until else {}
    days = Days(*map(date.fromisoformat, asked.values())) if asked else None
    found, size = _of(ctx, campaign, days), ctx.page_size(A_PAGE)
    return SpendList(
        total=len(found),
        results=[SpendRow.of(each) for each in page_of(found, page, size)],
        next_page=page_after(page, size, len(found)),
        arguments=filled({"campaign": campaign}) | asked,
    )


def _of(ctx: ToolContext, campaign: str | None, days: Days | None) -> list[Spend]:
    return [each for each in spend.touching(ctx.db, days) if not campaign or key_of(each.campaign) == key_of(campaign)]


def _find(ctx: ToolContext, which: str, days: Days | None, *, must_touch: bool = False) -> Spend:
    ctx.db.has_shown_secrets = True
    written = fold(which).lstrip("#")
    by_id = ctx.db.get(Spend, int(written)) if written.isdecimal() and len(written) < 19 else None
    found = [by_id] if by_id else _of(ctx, which, days) or ([] if must_touch else _of(ctx, which, None))
    if not found:
        raise Refusal(_("No spend on record matches {text!r}.", text=which))
    return only_one(found, SpendRow.of, plural("{n} sum could be meant.", "{n} sums could be meant.", len(found)))


def _as_known(ctx: ToolContext, campaign: str) -> str:
    known = usual_spellings([*campaigns.spellings(ctx.db), *campaigns.paid_for(ctx.db)])
    return known.get(key_of(campaign), campaign)


def _money(amount: Sum, currency: str) -> Json:
    deals.check_payment(amount, currency)
    if amount.period:
        raise Refusal(_("Give the whole sum, with the first and the last day that it is for."))
    return {"amount_mills": to_mills(amount), "currency": currency}


def _days(ctx: ToolContext, day: str | None, until: str | None) -> Days:
    return Days(*map(date.fromisoformat, clock.as_arguments(ctx, day or "today", until, past=True).values()))


def _columns(days: Days) -> Json:
    return {"first_day": days.first, "last_day": days.last}


def _warning(ctx: ToolContext, new: Spend) -> dict[str, str]:
    """The very same sum twice is refused, as it would double every cost."""
    others = [each for each in _of(ctx, new.campaign, new.days) if each.id != new.id]
    for each in others:
        if (each.days, each.amount_mills, each.currency) == (new.days, new.amount_mills, new.currency):
            raise Refusal(_("That is already recorded, as spend {id}.", id=each.id))
    sums = wording.some([wording.money(SpendRow.of(each).amount, each.currency) for each in others])
    overlap = _("It is added to what is on record for some of those days: {sums}.", sums=sums) if others else None
    return filled({WARNING: joined("\n", [_if_unknown(ctx, new.campaign), overlap])})


def _if_unknown(ctx: ToolContext, campaign: str) -> str | None:
    db = ctx.db
    sources = [
        *customers.sources(db),
        *campaigns.spellings(db, "source"),
        *(each.name for each in lead_sources.every(db)),
    ]
    known = usual_spellings([*campaigns.spellings(db), *campaigns.paid_for(db), *sources])
    if key_of(campaign) in known or key_of(usual_source(campaign)) in known:
        return None
    if near := get_close_matches(key_of(campaign), known, n=1, cutoff=0.7):
        return _("No lead has come from {name}. Did you mean {near}?", name=campaign, near=known[near[0]])
    return _("No customer has come from {source} yet. Check that it is spelled so.", source=campaign)
