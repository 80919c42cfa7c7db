"""A member's own page: their viewings, their agenda and, for a manager, the firm."""

from store.brokerage import listings, viewings
from store.brokerage.viewings import ViewingState
from store.firm import usage
from tools.customers.results import name_and_phone
from tools.firm.reminders import AGENDA_AT
from tools.kit.context import ToolContext
from tools.kit.views import Action, Item, View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import STATUS_NAMES, describe
from tools.viewings.results import change_actions

MOST_VIEWINGS = 15


def first_steps() -> View:
    steps = [
        _("1. A manager sends me the firm's sheet of listings, as it is: CSV, Excel, JSON or XML."),
        _("2. I show how I have read it. Press Approve."),
        _("3. Ask me for a flat, in English or Arabic."),
    ]
    return View(_("Load your stock"), text=joined("\n", steps), is_card=True)


def upcoming_viewings(ctx: ToolContext) -> View:
    mine = {"agent_id": ctx.user.id, "status": ViewingState.BOOKED}
    ahead = viewings.between(ctx.db, ctx.db.now, None, limit=MOST_VIEWINGS + 1, **mine)
    items = [
        Item(
            wording.moment(each.starts_at, ctx.zone),
            [name_and_phone(ctx, each.customer), describe(each.listing)],
            actions=change_actions(each.id),
        )
        for each in ahead[:MOST_VIEWINGS]
    ]
    note = _("There are more: ask me for them.") if len(ahead) > MOST_VIEWINGS else ""
    return View(_("My upcoming viewings"), items=items, notes=[note if ahead else _("None booked.")], is_card=True)


def agenda_switch(ctx: ToolContext) -> View:
    is_on = ctx.user.agenda
    state = _("On: I send you the day's viewings at {time:%H:%M}.", time=AGENDA_AT) if is_on else _("Off.")
    switch = Action(_("Turn off") if is_on else _("Turn on"), "set_agenda", {"on": not is_on}, is_decision=True)
    return View(_("Morning agenda"), text=state, actions=[switch], is_card=True)


def the_firm(ctx: ToolContext) -> View:
    org = ctx.org
    stock = [
        joined(" ", [f"{count:,}", STATUS_NAMES[status]]) for status, count in listings.count_by_status(ctx.db).items()
    ]
    lengths = {"viewing": org.viewing_minutes, "travel": org.travel_minutes}
    facts: dict[str, str] = {
        _("Stock"): joined(", ", stock) or _("No listings yet"),
        _("Usage today"): _("{tokens:,} tokens", tokens=usage.tokens_today(ctx.db)),
        _("Time zone"): wording.zone_name(ctx.zone),
        _("Currency"): wording.currency_name(org.currency) if org.currency else _("Not set"),
        _("Viewings"): _("{viewing} min, with {travel} min to travel", **lengths),
        _("Reminders"): org.reminders or ctx.policy.reminders,
    }
    return View(_("The firm"), facts=facts, actions=[settings_action(ctx)], is_card=True)


def settings_action(ctx: ToolContext) -> Action:
    """Its form opens with the settings as they are."""
    present = {
        "timezone": ctx.zone.key,
        "currency": ctx.org.currency,
        "viewing_minutes": ctx.org.viewing_minutes,
        "travel_minutes": ctx.org.travel_minutes,
        "reminders": ctx.org.reminders or ctx.policy.reminders,
        "size_unit": ctx.org.size_unit,
    }
    return Action(_("Change settings"), "update_settings", present, asks=list(present), is_decision=True)
