"""The tools for the firm's settings and its record."""

from collections import defaultdict
from typing import Annotated

from store.engine.tables import Json
from store.firm import audit, members
from store.firm.access import Rank
from store.firm.audit import AuditEntry
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter
from tools.firm.arguments import (
    ChequeDays,
    LeadChannel,
    LeadMinutes,
    NoticeDays,
    NoticeTimes,
    RenewalDays,
    SizeUnit,
    TravelMinutes,
    ViewingMinutes,
    Zone,
)
from tools.firm.results import Activity, ActivityRow, SettingsChanged
from tools.kit import clock
from tools.kit.annotations import Input
from tools.kit.arguments import Currency, FirstDay, LastDay, Line, Percent, Share, about
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.people import AgentFilter
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled, page_after
from tools.language.phrases import _
from tools.language.text import shorten
from tools.leads import channel
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, Page
from tools.reminders.regulars import plan_regulars
from tools.tenancies import notices

MOST_LISTED = 10
MOST_CHANGES = 3


@tool(
    "who cancelled Sara's viewing?",
    "show Karim's activity today",
    "who booked, moved, added or deleted it?",
    "what did Mona do yesterday?",
    needs=Rank.MANAGER,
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
        "asked_by": find_member(ctx, agent, past_or_present=True).user_id if agent else None,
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
        per_agent=[{"agent": names.get(user_id, user_id), **counts} for user_id, counts in per_agent.items()],
        note="" if entries else _("No changes match."),
        zone=ctx.zone,
    )


@tool(needs=Rank.MANAGER, for_the_model=False)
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
    vat: Annotated[Percent, Input(_("VAT on commission (%)"))] | None = None,
    agent_share: Annotated[Percent, Input(_("The selling agent's share (%)"))] | None = None,
    holder_share: Annotated[Percent, Input(_("The holder's share (%)"))] | None = None,
    renewal_days: RenewalDays | None = None,
    cheque_days: ChequeDays | None = None,
    notice_days: NoticeDays | None = None,
) -> Proposal:
    """Change the firm's settings. They apply to what is booked, imported or closed from then on."""
    given: Json = {"timezone": timezone, "currency": currency, "size_unit": size_unit, "reminders": reminders}
    given |= {"viewing_minutes": viewing_minutes, "travel_minutes": travel_minutes}
    given |= {"firm_name": firm_name, "lead_channel": lead_channel, "lead_minutes": lead_minutes}
    given |= {"commission": commission, "vat": vat, "agent_share": agent_share, "holder_share": holder_share}
    given |= {"renewal_days": renewal_days, "cheque_days": cheque_days, "notice_days": notice_days}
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
        if timezone or renewal_days or cheque_days:
            notices.plan_all(ctx)
        return changed

    return Proposal(_("Change settings"), changed.view().facts, "settings", apply)


def _activity_row(ctx: ToolContext, entry: AuditEntry, names: dict[str, str], ref: str | None) -> ActivityRow:
    """Of an import's many changes, only those of the listing that was asked about."""
    changes = [each for each in entry.changes if not ref or each.get("ref", ref) == ref]
    changes = [each for each in changes[:MOST_CHANGES] if each["before"]]
    return ActivityRow(
        at=entry.at.astimezone(ctx.zone),
        action=entry.tool,
        asked_by=names.get(entry.asked_by, entry.asked_by),
        approved_by=names.get(entry.approved_by, entry.approved_by),
        facts={label: shorten(fact, 120) for label, fact in entry.facts.items()},
        changes=[{"before": each["before"], "after": each["after"]} for each in changes],
    )
