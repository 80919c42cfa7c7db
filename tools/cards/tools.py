"""The tool for open cards."""

from typing import Annotated

from store.chat.approvals import Approval
from store.engine.database import to_json
from tools.kit.arguments import Line, about
from tools.kit.cards import CardRow, CardsWithdrawn
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.finders import nothing
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import Refusal
from tools.language.phrases import _, plural
from tools.language.text import fold, words

WhichCard = Annotated[Line, about("a ref or name on it; by default all"), Finder(nothing)]


@tool("withdraw the card", "cancel my open cards", "اسحب الكارت", "الغي الكروت", daily=True)
def withdraw_card(ctx: ToolContext, card: WhichCard | None = None) -> CardsWithdrawn:
    """Take back the user's unapproved cards, when they no longer want them."""
    meant = [_find(ctx, card)] if card else ctx.open_cards
    return CardsWithdrawn(withdrawn=[CardRow.of(each) for each in meant])


def _find(ctx: ToolContext, which: str) -> Approval:
    found = [each for each in ctx.open_cards if _is_called(each, which)]

    def described(card: Approval) -> CardRow:
        ctx.db.has_shown_secrets |= card.is_confidential
        return CardRow.of(card, with_its_facts=True)

    if not found:
        reason = _("You have no such card open here. Only whoever asked for a card can withdraw it.")
        raise Refusal(reason, your_open_cards=[CardRow.of(each).as_json() for each in ctx.open_cards])
    return only_one(found, described, plural("{n} card could be meant.", "{n} cards could be meant.", len(found)))


def _is_called(card: Approval, which: str) -> bool:
    """By its number, its call's id, or words that are all on it."""
    if (number := fold(which).removeprefix("card").lstrip("# ")).isdecimal():
        return card.id == int(number)
    shown = to_json([card.tool, card.title, card.facts, card.view.get("title"), card.view.get("facts")])
    on_it = set(words(f"card {shown} {card.arguments}".replace("\\n", " ")))
    return which == card.call_id or (bool(words(which)) and on_it.issuperset(words(which)))
