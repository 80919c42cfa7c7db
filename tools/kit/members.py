"""Finding the colleague who is meant."""

import re
from collections.abc import Iterator
from typing import Annotated

from store.firm import members
from store.firm.members import Member
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import names
from tools.language.phrases import _, joined
from tools.language.written_names import written_names

MOST_LISTED = 20
_MENTION = re.compile(r"<@\w+(?:\|[^<>]*)?>")


def find_member(ctx: ToolContext, text: str) -> Member:
    """By name, Slack mention, or "me"."""
    if text.lower() in ("me", "my", "mine", "myself"):
        return ctx.user
    staff = members.staff(ctx.db)
    user_id = text.strip("<@>").partition("|")[0]
    found = [each for each in staff if each.user_id == user_id]
    found = found or [each for each in staff if names.is_heard_in(text, each.name)]
    if len(found) == 1:
        return found[0]
    listed = (found or staff)[:MOST_LISTED]
    if found:
        reason = _("Several colleagues match {text!r}.", text=text)
    else:
        reason = _("Nobody who has written to me matches {text!r}.", text=text)
    shown = View(notes=[joined(", ", [each.name for each in listed])])
    raise Refusal(reason, shown=shown, colleagues=[f"{each.name} <@{each.user_id}>" for each in listed])


def only_match(ctx: ToolContext, text: str) -> Member | None:
    """For a name in a sheet, which may be of someone who has left, or has yet to join."""
    try:
        return find_member(ctx, text)
    except Refusal:
        return None


def name_of_colleague(ctx: ToolContext, text: str) -> str:
    return member.name if (member := only_match(ctx, text)) else text


def colleagues(reading: Reading) -> Iterator[Found]:
    staff = members.staff(reading.ctx.db)
    for words, written in written_names(reading.message):
        if found := [each for each in staff if names.is_heard_in(written, each.name)]:
            yield Found(found[0].name if len(found) == 1 else written, words, english="Karim")
    for words, mention in reading.message.matches(_MENTION):
        yield Found(mention[0], words, english="Karim")


def _colleagues_or_me(reading: Reading) -> Iterator[Found]:
    """A manager would otherwise be shown everyone's."""
    yield from reading.found(colleagues)
    if reading.ctx.user.is_manager and len(members.staff(reading.ctx.db)) > 1:
        yield from (Found("me", [at], "pointed") for at in reading.message.places_of("my")[:1])


Colleague = Annotated[Line, Finder(colleagues, _("Which colleague?"), is_name=True)]
AgentFilter = Annotated[Line, Finder(_colleagues_or_me, is_name=True)]
