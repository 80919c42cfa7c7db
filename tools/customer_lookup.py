"""Finding the customer that is meant."""

from collections.abc import Sequence

from store import customers
from store.tables import Customer, Json
from tools.kit import phones
from tools.kit.context import Refusal, ToolContext
from tools.language import names
from tools.language.text import fold
from tools.listings import compact

MOST_CANDIDATES = 10


def matching(ctx: ToolContext, text: str) -> list[Customer]:
    """The customers that the caller may see and that the text could mean."""
    db = ctx.db
    found: Sequence[Customer | None]
    if is_name(text):
        alike = [each for each in customers.sounding_like(db, names.sounds(text)) if ctx.may_see(each.agent_id)]
        heard = [each for each in alike if names.is_heard_in(text, each.name)]
        # A full name spelled exactly is no guess. A first name alone never outranks another spelling of it.
        spelled = [each for each in heard if names.is_spelled_in(text, each.name)]
        return spelled if spelled and len(names.parts(text)) > 1 else heard
    if "@" in text:
        found = customers.with_email(db, text)
    elif phones.looks_like_phone(text):
        found = customers.with_phone(db, phones.normalise(ctx, text))
    else:
        digits = fold(text).lstrip("#")
        found = [db.get(Customer, int(digits))] if digits.isdecimal() else []
    return [each for each in found if each and ctx.may_see(each.agent_id)]


def find_one(ctx: ToolContext, text: str) -> Customer:
    found = matching(ctx, text)
    if not found:
        raise Refusal(f"No customer of yours matches {text!r}.")
    if len(found) > 1:
        raise Refusal(f"{len(found)} customers match {text!r}. Ask which one is meant.", matches=listed(found))
    return found[0]


def is_name(text: str) -> bool:
    return "@" not in text and any(letter.isalpha() for letter in text)


def listed(found: Sequence[Customer]) -> list[Json]:
    return [compact(id=each.id, name=each.name, phone=each.phone) for each in found[:MOST_CANDIDATES]]
