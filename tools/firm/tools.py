from collections import defaultdict
from typing import Annotated, Literal

from store.brokerage import reminders
from store.engine.tables import Json
from store.firm import audit, members
from store.firm.audit import AuditEntry
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.firm import follow_ups
from tools.firm.arguments import NewDay, NewTime, ReminderDay, WhichReminder
from tools.firm.finders import invitation_switches
from tools.firm.follow_ups import ReminderCancelled, ReminderList, ReminderRow
from tools.firm.results import (
    ROLE_NAMES,
    Activity,
    ActivityRow,
    AgendaSwitched,
    ReminderSet,
    RoleChanged,
    SettingsChanged,
    WeeklySwitched,
)
from tools.firm.settings import (
    LeadChannel,
    LeadMinutes,
    NoticeTimes,
    Percentage,
    SizeUnit,
    TravelMinutes,
    ViewingMinutes,
    Zone,
)
from tools.kit import clock, finders
from tools.kit.annotations import Input
from tools.kit.arguments import ClockTime, Currency, Email, FirstDay, LastDay, Line, Phone, Share, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.members import AgentFilter, Colleague, find_member
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled, page_after, page_of
from tools.language import wording
from tools.language.phrases import _
from tools.language.text import key, shorten
from tools.leads import channel
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, Page
from tools.reminders.regulars import AGENDA_AT, plan_regulars
from tools.team import profiles

MOST_LISTED = 10
MOST_CHANGES = 3
MOST_REMINDERS = 15


Switch = Annotated[bool, Finder(finders.switches, _("On or off?"))]
WhatToDo = Annotated[
    Line, Finder(finders.nothing, _("Of what should I remind you?"), is_text=True, takes_the_rest=True)
]


@tool(
    "who cancelled Sara's viewing?",
    "show Karim's activity today",
    "who booked, moved, added or deleted it?",
    "what did Mona do yesterday?",
    for_managers=True,
)
def get_activity(
    ctx: ToolContext,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    agent: AgentFilter | None = None,
    customer: CustomerFilter | None = None,
    property: ListingFilter | None = None,
    action: Annotated[Line | None, about("a tool's name")] = None,
    page: Page = 1,
) -> Activity:
    """Show who asked for and approved each change, and counts per agent."""
    listing = listings.find(ctx.db, property) if property else None
    where = [audit.about_listing(ctx.db, listing.id, listing.ref)] if listing else []
    asked = {"agent": agent, "customer": customer, "property": property, "action": action}
    if day or until:
        where.append(audit.during(*clock.span(ctx, day, until, past=True)))
        asked |= clock.as_arguments(ctx, day, until, past=True)
    having = {
        "asked_by": find_member(ctx, agent).user_id if agent else None,
        "customer_id": customers.find_one(ctx, customer).id if customer else None,
        "tool": action,
    }
    names = {member.user_id: member.name for member in members.every(ctx.db)}
    per_agent: dict[str, Json] = defaultdict(dict)
    for user_id, tool_name, count in audit.counts(ctx.db, *where, **having):
        per_agent[user_id][tool_name] = count
    entries = audit.latest(ctx.db, (page - 1) * MOST_LISTED, MOST_LISTED, *where, **having)
    ctx.db.has_shown_secrets = True
    ctx.db.customers_shown.update(entry.customer_id for entry in entries if entry.customer_id)
    total = sum(sum(counts.values()) for counts in per_agent.values())
    return Activity(
        total=total,
        next_page=page_after(page, MOST_LISTED, total),
        arguments=filled(asked),
        results=[_activity_row(ctx, entry, names, listing.ref if listing else None) for entry in entries],
        per_agent=[{"agent": names[user_id], **counts} for user_id, counts in per_agent.items()],
        note="" if entries else _("No changes match."),
        zone=ctx.zone,
    )


@tool(for_managers=True, for_the_model=False)
def update_settings(
    ctx: ToolContext,
    firm_name: Annotated[Line, Input(_("The firm's name, as clients see it"))] | None = None,
    timezone: Zone | None = None,
    currency: Annotated[Currency, Input(_("Currency"))] | None = None,
    viewing_minutes: ViewingMinutes | None = None,
    travel_minutes: TravelMinutes | None = None,
    reminders: NoticeTimes | None = None,
    size_unit: SizeUnit | None = None,
    lead_channel: LeadChannel | None = None,
    lead_minutes: LeadMinutes | None = None,
    commission: Annotated[Share, Input(_("Usual commission on a sale (2.5%)"))] | None = None,
    vat: Annotated[Percentage, Input(_("VAT on commission (%)"))] | None = None,
    agent_share: Annotated[Percentage, Input(_("The selling agent's share (%)"))] | None = None,
    holder_share: Annotated[Percentage, Input(_("The holder's share (%)"))] | None = None,
) -> Proposal:
    """Change the firm's settings. They apply to what is booked, imported or closed from then on."""
    given: Json = {"timezone": timezone, "currency": currency, "size_unit": size_unit, "reminders": reminders}
    given |= {"viewing_minutes": viewing_minutes, "travel_minutes": travel_minutes}
    given |= {"firm_name": firm_name, "lead_channel": lead_channel, "lead_minutes": lead_minutes}
    given |= {"commission": commission, "vat": vat, "agent_share": agent_share, "holder_share": holder_share}
    given = filled(given)
    if not given:
        raise Refusal(_("Give a setting to change."))
    if sum(given.get(name, getattr(ctx.org, name)) for name in ("agent_share", "holder_share")) > 100:
        raise Refusal(_("The agent's and the holder's shares come to over 100%."))
    changed = SettingsChanged(**given)

    def apply() -> SettingsChanged:
        ctx.db.change(ctx.org, **given | ({"lead_channel": None} if lead_channel == "none" else {}))
        if lead_channel and lead_channel != "none":
            channel.check_channel(ctx, lead_channel)
        for member in members.staff(ctx.db) if timezone else ():
            plan_regulars(ctx.db, member, ctx.zone, "agenda", "weekly")
        return changed

    return Proposal(_("Change settings"), changed.view().facts, "settings", apply)


@tool("make Karim a manager", "demote Mona to agent", for_managers=True)
def set_role(ctx: ToolContext, member: Colleague, role: Literal["manager", "agent"]) -> Proposal:
    """Make a colleague a manager or an agent."""
    found = find_member(ctx, member)
    if found.role == role:
        raise Refusal(_("{name} already has that role.", name=found.name))
    if found.account_type == "admin":
        raise Refusal(_("{name} is an admin of the workspace, and so always a manager.", name=found.name))

    def apply() -> RoleChanged:
        ctx.db.change(found, appointed=role == "manager")
        return RoleChanged(member=found.name, role=role)

    facts: dict[str, str] = {_("Colleague"): found.name}
    facts[_("Role")] = wording.change(ROLE_NAMES[found.role], ROLE_NAMES[role])
    return Proposal(_("Change role"), facts, f"role:{found.id}", apply)


@tool(
    "remind me Sunday at 11 to call Omar",
    "فكرني بكرة الساعة ١٠ أكلم المالك",
)
def set_reminder(ctx: ToolContext, text: WhatToDo, day: ReminderDay, time: ClockTime) -> Proposal:
    """Remind the user of something. Viewings have reminders already."""
    due_at = clock.future_moment(ctx, day, time)
    result = ReminderSet(reminder=text, due_at=due_at.astimezone(ctx.zone), zone=ctx.zone)

    def apply() -> ReminderSet:
        about = follow_ups.customer_named_in(ctx, text)
        reminders.add(ctx.db, "follow_up", ctx.user, due_at, text=text, customer_id=about)
        ctx.db.journal.append({"table": "reminders", "before": None, "after": {"text": text, "due_at": due_at}})
        return result

    return Proposal(_("Set reminder"), result.view().facts, f"reminder:{key(text)}", apply, due_at)


@tool("what reminders do I have?")
def list_reminders(ctx: ToolContext, page: Page = 1) -> ReminderList:
    """List the reminders that the user has set."""
    ctx.db.has_shown_secrets = True
    found = follow_ups.own(ctx)
    shown = [ReminderRow.of(ctx, each) for each in page_of(found, page, MOST_REMINDERS)]
    return ReminderList(total=len(found), results=shown, next_page=page_after(page, MOST_REMINDERS, len(found)))


@tool(
    "move my reminder about the keys to Monday at 9",
)
def move_reminder(ctx: ToolContext, reminder: WhichReminder, day: NewDay, time: NewTime) -> Proposal:
    """Move one of the user's reminders."""
    found, due_at = follow_ups.find(ctx, reminder), clock.future_moment(ctx, day, time)
    result = ReminderSet(reminder=found.text or "", due_at=due_at.astimezone(ctx.zone), zone=ctx.zone)

    def apply() -> ReminderSet:
        ctx.db.journal.append({"table": "reminders", "before": {"due_at": found.due_at}, "after": {"due_at": due_at}})
        ctx.db.change(found, due_at=due_at)
        return result

    facts = result.view().facts | {_("Was"): wording.moment(found.due_at, ctx.zone)}
    return Proposal(_("Move reminder"), facts, f"reminder:{found.id}", apply, due_at)


@tool(
    "cancel the reminder about the keys",
    "delete reminder 2",
)
def cancel_reminder(ctx: ToolContext, reminder: WhichReminder) -> Proposal:
    """Cancel one of the user's reminders."""
    found = follow_ups.find(ctx, reminder)

    def apply() -> ReminderCancelled:
        ctx.db.journal.append({"table": "reminders", "before": {"due_at": found.due_at}, "after": None})
        ctx.db.remove(found)
        return ReminderCancelled(cancelled=found.text or "")

    facts: dict[str, str] = {_("Reminder"): found.text or "", _("When"): wording.moment(found.due_at, ctx.zone)}
    return Proposal(_("Cancel reminder"), facts, f"reminder:{found.id}", apply)


@tool(
    "send me the report every week",
    "stop the weekly report",
    for_managers=True,
)
def set_weekly_report(ctx: ToolContext, on: Switch) -> Proposal:
    """Turn the user's weekly report on or off."""

    def apply() -> WeeklySwitched:
        ctx.db.change(ctx.user, weekly_report=on)
        plan_regulars(ctx.db, ctx.user, ctx.zone, "weekly")
        return WeeklySwitched(weekly_report="on" if on else "off")

    when = _("On: every Sunday at {time:%H:%M}.", time=AGENDA_AT)
    return Proposal(_("Weekly report"), {_("Weekly report"): when if on else _("Off")}, "weekly", apply)


@tool(
    "turn on my morning agenda",
    "stop sending my viewings each morning",
    "I want my day's plan every morning",
)
def set_agenda(ctx: ToolContext, on: Switch) -> Proposal:
    """Turn the user's morning agenda on or off."""

    def apply() -> AgendaSwitched:
        ctx.db.change(ctx.user, agenda=on)
        plan_regulars(ctx.db, ctx.user, ctx.zone, "agenda")
        return AgendaSwitched(morning_agenda="on" if on else "off")

    when = _("On: at {time:%H:%M} ({zone}), on days with viewings", time=AGENDA_AT, zone=wording.zone_name(ctx.zone))
    return Proposal(_("Morning agenda"), {_("Morning agenda"): when if on else _("Off")}, "agenda", apply)


@tool(
    "my own phone is 01001112223",
    "send me invitations to my viewings at mona@example.com",
    "stop my calendar invitations",
)
def update_profile(
    ctx: ToolContext,
    phone: Phone | None = None,
    email: Email | None = None,
    invitations: Annotated[bool, Finder(invitation_switches)] | None = None,
) -> Proposal:
    """Set the user's own phone and email, for brochures, or turn calendar invitations to their viewings on or off."""
    return profiles.propose(ctx, filled({"phone": phone, "email": email, "invitations": invitations}))


def _activity_row(ctx: ToolContext, entry: AuditEntry, names: dict[str, str], ref: str | None) -> ActivityRow:
    """Of an import's many changes, only those of the listing that was asked about."""
    changes = [each for each in entry.changes if not ref or each.get("ref", ref) == ref]
    changes = [each for each in changes[:MOST_CHANGES] if each["before"]]
    return ActivityRow(
        at=entry.at.astimezone(ctx.zone),
        action=entry.tool,
        asked_by=names[entry.asked_by],
        approved_by=names[entry.approved_by],
        facts={label: shorten(fact, 120) for label, fact in entry.facts.items()},
        changes=[{"before": each["before"], "after": each["after"]} for each in changes],
    )
