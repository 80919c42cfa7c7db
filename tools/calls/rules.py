"""When a customer is to be called again."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile

from store.brokerage.calls import ANSWERED, Call
from store.brokerage.customers import Customer, Stage
from tools.kit.context import ToolContext
from tools.language.phrases import _, say

TRY_AGAIN_AFTER = timedelta(hours=2)  # Of working time.
MOST_ATTEMPTS = 3


def is_to_be_tried_again(stage: Stage, earlier: Sequence[Call], outcome: str) -> bool:
    """One who asked for it is. So is a new lead who could not be reached, until that has happened a few times."""
    if outcome not in ("no_answer", "busy") or stage != Stage.NEW:
        return outcome == "call_back"
    missed = takewhile(lambda each: each.outcome not in ANSWERED, reversed(earlier))
    return len(list(missed)) + 1 < MOST_ATTEMPTS


def reminder_text(ctx: ToolContext, customer: Customer) -> str:
    return say(_("Call {name}", name=customer.name), ctx.user.language)
