"""The firm's own people, and their roles."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from store import members
from store.tables import Json, Member
from tools.kit.arguments import Line
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.registry import tool
from tools.language import names
from tools.people_names import written_names

_MENTION = re.compile(r"<@\w+(?:\|[^<>]*)?>")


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


def _colleagues(reading: Reading) -> Iterator[Found]:
    staff = members.staff(reading.ctx.db)
    for words, written in written_names(reading.message):
        if found := [each for each in staff if names.is_heard_in(written, each.name)]:
            yield Found(found[0].name if len(found) == 1 else written, words, english="Karim")
    for words, mention in reading.message.matches(_MENTION):
        yield Found(mention[0], words, english="Karim")


def _colleagues_or_me(reading: Reading) -> Iterator[Found]:
    """A manager would otherwise be shown everyone's."""
    yield from reading.found(_colleagues)
    if reading.ctx.user.is_manager and len(members.staff(reading.ctx.db)) > 1:
        yield from (Found("me", [at], "pointed") for at in reading.message.places_of("my")[:1])


Colleague = Annotated[Line, Finder(_colleagues, "Which colleague?", is_name=True)]
AgentFilter = Annotated[Line, Finder(_colleagues_or_me, is_name=True)]


@tool("make Karim a manager", "demote Mona to agent", cues="promote")
def set_role(ctx: ToolContext, member: Colleague, role: Literal["manager", "agent"]) -> Proposal:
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
