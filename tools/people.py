"""The firm's own people, and their roles."""

from typing import Literal

from store import members
from store.tables import Json, Member
from tools.kit.arguments import Line
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.registry import tool
from tools.language import names


def find_member(ctx: ToolContext, text: str) -> Member:
    """By name, Slack mention, or "me"."""
    if text.lower() in ("me", "my", "mine", "myself"):
        return ctx.user
    staff = members.staff(ctx.db)
    user_id = text.strip("<@>").partition("|")[0]
    found = [each for each in staff if each.user_id == user_id]
    found = found or [each for each in staff if names.is_heard_in(text, each.name)]
    if len(found) != 1:
        problem = "Several colleagues match" if found else "Nobody who has written to me matches"
        raise Refusal(
            f"{problem} {text!r}.", colleagues=[f"{each.name} <@{each.user_id}>" for each in found or staff][:20]
        )
    return found[0]


@tool
def set_role(ctx: ToolContext, member: Line, role: Literal["manager", "agent"]) -> Proposal:
    """Make a colleague a manager or an agent."""
    ctx.require_manager("change roles")
    found = find_member(ctx, member)
    if found.role == role:
        raise Refusal(f"{found.name} already has that role.")
    if found.standing == "admin":
        raise Refusal(f"{found.name} is an admin of the workspace, and so always a manager.")

    def apply() -> Json:
        ctx.db.change(found, appointed=role == "manager")
        return {"member": found.name, "role": role}

    return Proposal(
        "Change role", {"Colleague": found.name, "Role": f"{found.role} → {role}"}, f"role:{found.id}", apply
    )
