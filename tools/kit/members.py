"""Finding the colleague who is meant."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from store.brokerage import listings
from store.firm import members
from store.firm.members import EXPECTED, Member
from tools.kit.annotations import Input
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import names
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.written_names import written_names

MOST_LISTED = 20
_MENTION = re.compile(r"<@\w+(?:\|[^<>]*)?>")


def find_member(ctx: ToolContext, text: str, *, past_or_present: bool = False) -> Member:
    """By name, Slack mention, or "me"."""
    if text.lower() in ("me", "my", "mine", "myself"):
        return ctx.user
    everyone = members.every(ctx.db)
    staff = [each for each in everyone if each.is_staff]
    user_id = text.strip("<@>").partition("|")[0]
    others = [each for each in everyone if past_or_present and not each.is_staff]
    found = (
        [each for each in (*staff, *others) if each.user_id == user_id] or called(text, staff) or called(text, others)
    )
    if len(found) == 1:
        return found[0]
    if not found and not past_or_present and (name := _only_in_a_sheet(ctx, text, everyone)):
        reason = _(
            "So far only a sheet has named {name}, so I could not tell them of new work or remind them of it. "
            "Invite them to this workspace under that name, and ask again once they have written to me.",
            name=name,
        )
        raise Refusal(reason)
    listed = (found or staff)[:MOST_LISTED]
    if found:
        reason = _("Several colleagues match {text!r}.", text=text)
    else:
        reason = _("No colleague matches {text!r}.", text=text)
    shown = View(notes=[joined(", ", [each.name for each in listed])])
    raise Refusal(reason, shown=shown, colleagues=[f"{each.name} <@{each.user_id}>" for each in listed])


def _only_in_a_sheet(ctx: ToolContext, text: str, everyone: Sequence[Member]) -> str | None:
    """The name of such an agent, if the text could mean one."""
    expected = [each.name for each in everyone if each.account_type == EXPECTED]
    holders = set(listings.names_in(ctx.db, "holder")) - {each.name for each in everyone}
    return next((name for name in (*expected, *sorted(holders)) if names.is_heard_in(text, name)), None)


def called(text: str, among: Sequence[Member]) -> list[Member]:
    heard = [each for each in among if names.is_heard_in(text, each.name)]
    return [each for each in heard if key(each.name) == key(text) and len(names.parts(text)) > 1] or heard


def named_in_a_sheet(text: str, among: Sequence[Member]) -> list[Member]:
    """A lone name is a first name: the Hassan in a sheet is not Mona Hassan, and nobody is there to ask."""
    is_whole = len(names.parts(text)) > 1
    return [each for each in called(text, among) if is_whole or names.is_heard_in(text, names.parts(each.name)[0])]


def only_match(ctx: ToolContext, text: str) -> Member | None:
    try:
        return find_member(ctx, text)
    except Refusal:
        return None


def name_of_colleague(ctx: ToolContext, text: str) -> str:
    return member.name if (member := only_match(ctx, text)) else text


def colleagues(reading: Reading) -> Iterator[Found]:
    staff = [each for each in members.every(reading.ctx.db) if each.account_type != "guest"]
    for words, written in written_names(reading.message):
        if found := [each for each in staff if names.is_heard_in(written, each.name)]:
            yield Found(found[0].name if len(found) == 1 else written, words)
    for words, mention in reading.message.matches(_MENTION):
        yield Found(mention[0], words)


def colleagues_apart(reading: Reading) -> Iterator[Found]:
    """In the order in which they are named, and each by the longest reading of their name."""
    end = -1
    for found in sorted(reading.found(colleagues), key=lambda each: (each.words[0], -len(each.words))):
        if found.words[0] > end:
            end = found.words[-1]
            yield found


Colleague = Annotated[Line, Input(_("Colleague")), Finder(colleagues, _("Which colleague?"), is_name=True)]
