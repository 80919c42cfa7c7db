"""A member's own page: their viewings, their agenda and, for a manager, the firm."""

from store.brokerage import customers, listings, stages, viewings
from store.brokerage.customers import OPEN
from store.brokerage.viewings import ViewingState
from store.engine.tables import Json
from store.firm import usage
from tools.calendars import tools as calendars
from tools.customers.detail_finders import COLD_AFTER_DAYS
from tools.customers.records import CustomerRow
from tools.customers.results import name_and_phone
from tools.firm.results import as_written
from tools.kit.context import ToolContext
from tools.kit.views import Action, Item, View
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import STATUS_NAMES, describe
from tools.reminders.regulars import AGENDA_AT
from tools.team import profiles
from tools.viewings.results import change_actions

MOST_VIEWINGS = 10
MOST_COLD = 5


def first_steps() -> View:
    steps = [
        _("1. A manager sends me the firm's sheet of listings, as it is: CSV, Excel, JSON or XML."),
        _("2. I show how I have read it. Press Approve."),
        _("3. Ask me for a flat, in English or Arabic."),
    ]
    return View(_("Load your stock"), text=joined("\n", steps), is_card=True)


def upcoming_viewings(ctx: ToolContext) -> View:
    mine: Json = {"agent_id": ctx.user.id, "status": ViewingState.BOOKED}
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


def cold_customers(ctx: ToolContext) -> View:
    where = [
        *customers.those(agent_id=ctx.user.id, stage=OPEN),
        stages.is_stale(ctx.db.now, COLD_AFTER_DAYS),
    ]
    items = [
        CustomerRow.of(ctx, each).item() for each in customers.page(ctx.db, where, 0, MOST_COLD, coldest_first=True)
    ]
    note = wording.and_more(customers.count(ctx.db, *where) - len(items))
    return View(
        _("Going cold"), items=items, notes=[note if items else _("Nobody has waited over two weeks.")], is_card=True
    )


def agenda_switch(ctx: ToolContext) -> View:
    is_on = ctx.user.agenda
    state = _("On: I send you the day's viewings at {time:%H:%M}.", time=AGENDA_AT) if is_on else _("Off.")
    switch = Action(_("Turn off") if is_on else _("Turn on"), "set_agenda", {"on": not is_on}, is_decision=True)
    return View(_("Morning agenda"), text=state, actions=[switch], is_card=True)


def own_details(ctx: ToolContext) -> View:
    me = ctx.user
    facts = profiles.present(ctx).facts() | {_("Calendar"): _("Connected") if me.sealed_calendar else _("Off")}
    contact = {"phone": me.phone, "email": me.email}
    actions = [Action(_("Phone and email"), "update_profile", contact, asks=list(contact), is_decision=True)]
    if ctx.policy.can_mail:
        label, asks = (_("Stop invitations"), []) if me.invitations else (_("Get invitations"), ["email"])
        switched = {"invitations": not me.invitations, "email": me.email}
        actions.append(Action(label, "update_profile", switched, asks=asks, is_decision=True))
    return View(_("My details"), facts=facts, actions=[*actions, calendars.switch(ctx)], is_card=True)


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
    is_on = ctx.user.weekly_report
    label = _("Stop the weekly report") if is_on else _("Get a weekly report")
    weekly = Action(label, "set_weekly_report", {"on": not is_on}, is_decision=True)
    rates = _form_of(ctx, _("Commission"), "commission", "vat", "agent_share", "holder_share")
    leads = _form_of(ctx, _("Leads"), "lead_channel", "lead_minutes")
    lettings = _form_of(ctx, _("Tenancies"), "renewal_days", "cheque_days", "notice_days")
    actions = [_general_settings(ctx), rates, leads, lettings, weekly]
    return View(_("The firm"), facts=facts, actions=actions, is_card=True)


def _general_settings(ctx: ToolContext) -> Action:
    """Its form opens with the settings as they are."""
    present = {
        "firm_name": ctx.org.firm_name,
        "timezone": ctx.zone.key,
        "currency": ctx.org.currency,
        "viewing_minutes": ctx.org.viewing_minutes,
        "travel_minutes": ctx.org.travel_minutes,
        "reminders": ctx.org.reminders or ctx.policy.reminders,
        "size_unit": ctx.org.size_unit,
    }
    return Action(_("Change settings"), "update_settings", present, asks=list(present), is_decision=True)


def _form_of(ctx: ToolContext, label: str, *settings: str) -> Action:
    present = {name: as_written(getattr(ctx.org, name)) for name in settings}
    return Action(label, "update_settings", present, asks=list(settings), is_decision=True)
