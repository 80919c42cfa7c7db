"""For managers: the firm's record and its settings."""

from collections import defaultdict
from typing import Annotated

from pydantic import AfterValidator, Field

from store import audit, members
from store.tables import Json
from tools import customer_lookup, listings
from tools.customer_arguments import CustomerFilter
from tools.kit import clock
from tools.kit.arguments import Currency, FirstDay, LastDay, Line, about
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import manual_tool, tool
from tools.language.text import shorten
from tools.listing_arguments import PropertyFilter
from tools.listings import compact
from tools.people import AgentFilter, find_member
from tools.reminders import plan_agenda

MOST_LISTED = 10


@tool(
    "who cancelled Sara's viewing?",
    "show Karim's activity today",
    "who booked, moved, added or deleted it?",
    cues="activity who",
)
def get_activity(
    ctx: ToolContext,
    day: FirstDay | None = None,
    until: LastDay | None = None,
    agent: AgentFilter | None = None,
    customer: CustomerFilter | None = None,
    property: PropertyFilter | None = None,
    action: Annotated[Line | None, about("a tool's name")] = None,
) -> Json:
    """Show who asked for and approved each change, and counts per agent. For managers."""
    ctx.require_manager("see the record of changes")
    span = clock.span(ctx, day, until, past=True) if day or until else None
    having = {
        "asked_by": agent and find_member(ctx, agent).user_id,
        "customer_id": customer and customer_lookup.find_one(ctx, customer).id,
        "property_id": property and listings.find(ctx.db, property).id,
        "tool": action,
    }
    names = {member.user_id: member.name for member in members.every(ctx.db)}
    counts = audit.counts(ctx.db, span, **having)
    per_agent: dict[str, Json] = defaultdict(dict)
    for user_id, name, count in counts:
        per_agent[user_id][name] = count
    entries = [
        {
            "at": entry.at.astimezone(ctx.zone).isoformat(timespec="seconds"),
            "action": entry.tool,
            "asked_by": names[entry.asked_by],
            "approved_by": names[entry.approved_by],
            "facts": {label: shorten(fact, 120) for label, fact in entry.facts.items()},
            "changes": [
                {"before": each["before"], "after": each["after"]} for each in entry.changes[:3] if each["before"]
            ],
        }
        for entry in audit.latest(ctx.db, MOST_LISTED, span, **having)
    ]
    return {"total": sum(count for *_, count in counts), "results": entries} | compact(
        per_agent=[{"agent": names[user_id], **done} for user_id, done in per_agent.items()],
        note=None if entries else "No changes match.",
    )


@manual_tool
def update_settings(
    ctx: ToolContext,
    timezone: Annotated[Line, AfterValidator(clock.known_zone)] | None = None,
    currency: Currency | None = None,
    viewing_minutes: Annotated[int, Field(ge=5, le=480)] | None = None,
    travel_minutes: Annotated[int, Field(ge=0, le=480)] | None = None,
    reminders: Annotated[Line, AfterValidator(clock.notice_times)] | None = None,
) -> Proposal:
    """Change the firm's settings. They apply to what is booked or imported from then on."""
    ctx.require_manager("change the settings")
    values = compact(timezone=timezone, currency=currency, reminders=reminders)
    values |= compact(viewing_minutes=viewing_minutes, travel_minutes=travel_minutes)
    if not values:
        raise Refusal("Give a setting to change.")

    def apply() -> Json:
        ctx.db.change(ctx.org, **values)
        for member in members.staff(ctx.db) if timezone else ():
            plan_agenda(ctx.db, member, ctx.zone)
        return values

    facts = {name.replace("_", " ").capitalize(): str(value) for name, value in values.items()}
    return Proposal("Change settings", facts, "settings", apply)
