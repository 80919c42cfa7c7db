"""Searching by owner, which tells nobody anything of a listing that is not theirs."""

from store.brokerage import searching
from store.brokerage.searching import Owners
from tools.kit.context import ToolContext
from tools.language import names, phones
from tools.language.text import key


class KnownOwner(str):
    """An owner's name or phone as it was asked for, with those whom it could mean to its asker."""

    meant: Owners


def find(ctx: ToolContext, asked: str) -> KnownOwner:
    """The answer is for its asker alone, even an empty one."""
    ctx.db.has_shown_secrets = True
    known = searching.owners(ctx.db, ctx.access.agent_ids)
    phone = phones.international(asked, ctx.countries) if phones.looks_like_phone(asked) else None
    called = {name for name, _phones in known if name and (key(name) == key(asked) or names.is_heard_in(asked, name))}
    reached = {listed for _name, listed in known if listed and phone in listed.split(", ")}
    owner = KnownOwner(asked)
    owner.meant = Owners(tuple(called), tuple(reached), ctx.access.agent_ids)
    return owner
