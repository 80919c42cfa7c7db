"""The tools for the firm's people."""

from typing import Annotated, Literal

from store.brokerage import routing
from store.firm.access import Rank
from store.firm.members import WORKSPACE_ADMIN, Appointment
from tools.cover import absence
from tools.customers.arguments import Giver, Taker
from tools.customers.handover import Handover
from tools.customers.records import HandedOver
from tools.kit.arguments import Email, Phone
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.members import Colleague, find_member
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.team import profiles, teams
from tools.team.finders import invitation_switches, roles, teams_asked_about
from tools.team.results import ROLE_NAMES, RoleChanged


@tool(
    "Karim is leaving, hand everything over to Mona",
    "move all of Mona's clients to Karim",
    needs=Rank.LEADER,
)
def hand_over(ctx: ToolContext, member: Giver, to: Taker) -> Proposal:
    """Give all of a colleague's customers, listings, future viewings and reminders to another."""
    giver, taker = find_member(ctx, member, past_or_present=True), find_member(ctx, to)
    if giver is taker:
        raise Refusal(_("Name two different colleagues."))
    if not (ctx.access.sees_work_of(giver.id) and ctx.access.sees_work_of(taker.id)):
        raise Refusal(WITHIN_THE_TEAM)
    handover, covering = Handover.of_everything(ctx, giver, taker), absence.change_of_cover(ctx, giver, taker)
    if not (facts := handover.facts() | covering.facts):
        raise Refusal(_("{name} has nothing to hand over.", name=giver.name))
    if giver.is_staff and routing.has_a_seat(ctx.db, giver.id):
        stays = _(
            "{name} stays in the rotation, and will get new leads. Change that under Routing, on the Home tab.",
            name=giver.name,
        )
        facts[WARNING] = joined("\n", [facts.get(WARNING), stays])

    def apply() -> HandedOver:
        covering.apply()
        return handover.apply()

    facts = {_("Agent"): wording.change(giver.name, taker.name), **facts}
    return Proposal(_("Hand over"), facts, f"hand:{giver.id}", apply)


@tool("make Karim a manager", "make Mona an admin", "demote Mona to agent", needs=Rank.MANAGER)
def set_role(
    ctx: ToolContext, member: Colleague, role: Annotated[Literal["manager", "admin", "agent"], Finder(roles)]
) -> Proposal:
    """Make a colleague a manager, an office admin or an agent."""
    found = find_member(ctx, member)
    if found.role == role:
        raise Refusal(_("{name} already has that role.", name=found.name))
    if found.account_type == WORKSPACE_ADMIN:
        raise Refusal(_("{name} is an admin of the workspace, and so always a manager.", name=found.name))

    def apply() -> RoleChanged:
        ctx.db.change(found, appointed_as=Appointment(role))
        return RoleChanged(member=found.name, role=role)

    facts: dict[str, str] = {_("Colleague"): found.name}
    facts[_("Role")] = wording.change(ROLE_NAMES[found.role], ROLE_NAMES[role])
    if role == "admin":
        facts[_("From now on")] = _("They see every client, owner and commission, and nobody's pay, not even theirs.")
    return Proposal(_("Change role"), facts, f"role:{found.id}", apply)


@tool("who is in Karim's team?", "show the teams", "مين في فريق منى؟")
def list_teams(
    ctx: ToolContext,
    member: Annotated[Colleague, Finder(teams_asked_about, novelty=2, is_name=True, is_a_subject=True)] | None = None,
) -> teams.TeamList:
    """List who is in each team, or in one colleague's."""
    return teams.listed(ctx, find_member(ctx, member) if member else None)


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
    """Set the user's own phone, email or calendar invitations."""
    return profiles.propose(ctx, filled({"phone": phone, "email": email, "invitations": invitations}))
