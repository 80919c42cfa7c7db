"""One unit, from its developer's plan to the cash that its next buyer needs, to the last coin."""

import pytest

from tests.fakes.model import call
from tests.firm import MONA

pytestmark = pytest.mark.only_on("sqlite")

TERMS = {"price": 8_000_000, "down_payment": "10%", "years": 7, "every": "quarter", "lump_sums": ["8% maintenance"]}
# What is said in English and in Arabic, a model's call for it, and the figures in the answer.
STEPS = [
    (
        "work out EGP 8,000,000, 10% down, 7 years, quarterly, with maintenance at 8%",
        "احسب ٨ مليون جنيه بمقدم ١٠٪ على ٧ سنين ربع سنوي وصيانة ٨٪",
        call("calculate_payments", **TERMS),
        ["800,000", "257,143", "6,942,861", "257,139", "85,714", "640,000", "8,000,000"],
    ),
    (
        "and cash at 30% off?",
        "ولو كاش بخصم ٣٠٪؟",
        call("calculate_payments", price=8_000_000, discount="30%"),
        ["5,600,000", "2,400,000"],
    ),
    (
        "add a villa in New Cairo for 5.6 million",
        "ضيف فيلا في التجمع بسعر ٥٦٠٠٠٠٠",
        call("create_property", type="villa", district="New Cairo", price=5_600_000),
        ["5,600,000"],
    ),
    (
        "add a plan to it: price 8,000,000, 10% down, 7 years, quarterly, 8% maintenance",
        "ضيف لها خطة بسعر ٨ مليون مقدم ١٠٪ على ٧ سنين ربع سنوي وصيانة ٨٪",
        call("add_plan", property="P1", **TERMS),
        ["8,000,000", "800,000", "257,143"],
    ),
    (
        "it is resold after 8 payments with 1,000,000 over",
        "المالك دفع ٨ أقساط وعايز أوفر مليون",
        call("resell_property", property="P1", instalments_paid=8, premium=1_000_000),
        ["2,857,144", "3,857,144", "5,142,856", "9,000,000"],
    ),
    (
        "show me its payment plan",
        "وريني جدول الأقساط",
        call("calculate_payments", property="P1"),
        ["3,857,144", "4,885,717", "257,139", "9,000,000", "640,000"],
    ),
    (
        "how much cash does the buyer need?",
        "المشتري محتاج كاش كام؟",
        call("calculate_costs", property="P1"),
        ["3,857,144", "225,000", "31,500", "256,500", "640,000", "4,753,644"],
    ),
]


@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize("model", ["hosted", "reader"])
def test_the_worked_example(world, model, language):
    if model == "reader":
        del world.settings["openai_api_key"], world.settings["openai_base_url"]
    world.desk()("update_settings", commission="2.5%", vat=14)
    thread = world.dm(MONA)
    for english, arabic, its_call, figures in STEPS:
        seen = len(world.slack.messages)
        last = thread.say(english if language == "en" else arabic, *([its_call, "…"] if model == "hosted" else []))
        shown = " ".join(each.shown for each in world.slack.messages[seen:])
        for figure in figures:
            assert (f"EGP {figure}" if language == "en" else f"{figure} ج.م") in shown, english
        if last.labels[:1] in (["Approve"], ["موافقة"]):
            world.press(MONA, last, last.labels[0])
    assert bool(world.model.requests) == (model == "hosted")


def test_the_terms_of_one_sum_are_not_carried_to_another_listing(world):
    del world.settings["openai_api_key"], world.settings["openai_base_url"]
    thread = world.dm(MONA)
    thread.say("work out 2.4m, 10% down, 90% on delivery")
    assert "EGP 235,000 every quarter" in thread.say("payment plan for R202").shown
