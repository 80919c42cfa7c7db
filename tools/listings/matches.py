"""Telling agents when a listing has come to meet a customer's saved needs."""

from dataclasses import replace

from store.brokerage import customers, listings, reminders
from store.brokerage.reminders import Reminder
from store.engine.db import Db
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.views import View
from tools.language.phrases import _, joined
from tools.listings.search import Search, saved_needs
from tools.listings.wording import describe

MOST_SHOWN = 3


def announce(db: Db) -> None:
    """Have each agent told what this write has brought for their customers."""
    for agent_id in customers.agents_with_needs(db):
        reminders.add(db, "matches", db.one(Member, agent_id), db.now, revision=db.org.revision)


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    facts: dict[str, str] = {}
    for customer in customers.with_needs(ctx.db, reminder.member_id):
        search = Search(ctx.db, saved_needs(customer.needs))
        search.criteria = replace(search.criteria, new_in_revision=reminder.revision)
        if counts := search.counts(by_price=search.has_budget):
            found = listings.page(ctx.db, search.criteria, list(counts), "price_asc", 0, MOST_SHOWN)
            more = sum(counts.values()) - len(found)
            lines = [*map(describe, found), _("and {more:,} more", more=more) if more else None]
            facts[f"{customer.name} #{customer.id}"] = joined("\n", lines)
    return View(_("New matches for your customers"), facts=facts, is_card=True) if facts else None
