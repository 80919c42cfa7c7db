"""Sentences that have a tool's words, and do not ask for it."""

import pytest

from bot.model.reader import reader
from tests.firm import HALA
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

# For each tool, a sentence that asks for it, and those that do not.
LOOKALIKES = {
    "erase_customer": ("remove Omar for good", ["remove Sara", "delete Omar from my list", "شيل عمر من عندي"]),
    "set_away": (
        "Karim is away until Monday",
        [
            "the owner is away until Sunday",
            "Karim's client is away until Monday",
            "Mona's mother is sick today",
            "the office is off on Friday",
            "he is away until Monday",
            "المالك مسافر لحد الخميس",
        ],
    ),
    "log_call": (
        "no answer from Sara",
        [
            "Sara reached the flat",
            "no answer from the bank on Sara's mortgage",
            "emailed Sara, no reply",
            "call back Sara",
            "delete the call reminder for Sara",
        ],
    ),
    "set_role": ("Karim is a manager", ["Karim is with the manager", "Karim is a good manager", "كريم مع المدير"]),
    "assign_customers": ("give Mona's stale leads to Karim", ["give Sara to Karim", "share S1001 with my clients"]),
}


@pytest.mark.parametrize("tool", LOOKALIKES)
def test_a_tool_is_called_only_by_what_asks_for_it(hala, mona, tool):
    request, others = LOOKALIKES[tool]
    with hala.database.transaction(hala.org_id) as db:
        ctx = Caller(HALA.id, Policy()).context(db)
        assert [text for text in (request, *others) if tool in tools_called(ctx, text)] == [request]


def tools_called(ctx, text):
    return [each["name"] for each in reader.answer(ctx, discover(), text, [], "en") if "name" in each]
