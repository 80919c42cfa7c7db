"""What gets a card, what gets a question, and what gets a civil line."""

import pytest

from bot.agent import items
from bot.model.reader import reader
from store.brokerage import listings
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")


def answer(ctx, text):
    """Its calls, and its words."""
    said = reader.answer(ctx, discover(), text, [], "en")
    return [(each["name"], items.arguments_of(each)) for each in said if "name" in each], items.spoken(said)


def writes(ctx, text):
    return [call for call in answer(ctx, text)[0] if discover().find(call[0]).is_a_write]


NEGATED = (
    *("Don't cancel Sara's viewing", "no need to cancel Sara's viewing", "S1001 isn't sold", "don't mark Omar hot"),
    *("don't stop the weekly report", "S1001 لسه ما اتباعتش", "متلغيش معاينة سارة", "لا تلغي معاينة سارة"),
    *("S1001 lesa matba3etsh", "المالك لسه موافقش على عرض سارة", "S1001 was marked sold by mistake"),
)
QUESTIONED = (
    *(
        "is S1001 sold",
        "S1001 sold?",
        "did Sara cancel her viewing",
        "Sara might cancel her viewing",
        "هي S1001 اتباعت",
    ),
    *("should I drop S1001 to 900k?", "the owner would accept Sara's offer", "S1001 اتباعت ولا لسه", "كلمت عمر؟"),
    *(
        "waiting for the owner to accept Sara's offer",
        "momken sara tes7ab el 3ard",
        "cancel Sara's viewing if it rains",
    ),
)


@pytest.mark.parametrize("texts", [NEGATED, QUESTIONED], ids=["negated", "questioned"])
def test_a_negation_or_a_question_gets_no_card(as_manager, texts):
    assert {text: found for text in texts if (found := writes(as_manager, text))} == {}


@pytest.mark.parametrize(
    "text",
    [
        "can you cancel Sara's viewing?",
        "ممكن تلغي معاينة سارة؟",
        "Sara can't come, cancel her viewing",
        "cancel Sara's viewing, not Omar's",
        "Sara is travelling, cancel her viewing",
    ],
)
def test_politeness_and_reasons_do_not_stop_a_request(ctx, text):
    assert writes(ctx, text) == [("cancel_viewing", {"viewing": 1})]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("S1001 is sold pending the survey", "survey"),
        ("S1001 parking costs 200k", "200k"),
        ("S1001 garden is 80 m2", "80"),
        ("S1001 kitchen is 20 m2", "kitchen"),
        ("Omar's wife's number is 01012345678", "wife"),
        ("remind Karim to call Omar tomorrow at 4", "Karim"),
        ("close the deal on S1001 with Sara, commission 2% a side", "I didn't use: 2%"),
        ("raise Karim's target by 50k", "How much?"),
        ("book S1001 for Sara tomorrow at 8", "Does “8” mean 08:00?"),
        ("move Sara's viewing to Thursday morning", "I didn't use: morning"),
        ("S1001 and S1002 are sold for 2m and 3m", "?"),
        ("book S1001 for Sara Nabli tomorrow at 5pm", "For which customer?"),
        ("book S1001 for Sara tomorrow after 5pm", "I didn't use: after"),
        ("book S1001 for Sara every Monday at 5pm", "every"),
        ("the flat in Smouha is sold", "?"),
        ("بتاعة سموحة اتباعت", "?"),
        ("ضيف زبون غلباوي راشد المنصوري 01002003004", "?"),
        ("Meridian raised prices, put Juniper Park up by 7%", "Does “Meridian”"),
        ("Two things: cancel Sara's viewing and remind me tomorrow at 10 to rebook her", "Which shall I do first?"),
        ("find villas in Cairo and book the cheapest for Sara at 5", "Which shall I do first?"),
    ],
)
def test_an_unused_word_a_loose_step_or_a_guess_gets_a_question(as_manager, text, question):
    calls, words = answer(as_manager, text)
    assert (calls, question in words) == ([], True), words


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("the owner of S1001 wants 50k more", ("update_property", {"property": "S1001", "price": "+50000"})),
        ("S1001 is 100k cheaper now", ("update_property", {"property": "S1001", "price": "-100000"})),
        ("Sara adds 100k to her offer", ("counter_offer", {"offer": 1, "amount": 2_100_000, "by": "buyer"})),
    ],
)
def test_a_step_is_never_taken_for_the_amount(ctx, text, call):
    assert writes(ctx, text) == [call]


@pytest.mark.parametrize(
    "text",
    [
        "احجز S1001 لسارة بكرة الساعة ٥ لا ٦",
        "the owner of S1001 refused 900k",
        "Omar wants to offer on S1001, his budget is 1m",
        "المالك هيوافق على عرض سارة",
        "أبي موعد معاينة لسارة باجر",
        "JP101 15% down over 6 years",
        "list a flat in Smouha under 3m",
        "add Dina Adel 01002003004, lives in Maadi",
    ],
)
def test_values_that_only_fit_a_change_get_no_card(ctx, text):
    assert writes(ctx, text) == []


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("the size of S1001 is wrong, it's 170", {"property": "S1001", "size": 170}),
        ("remove the lift from S1001", {"property": "S1001", "set": ["lift=no"]}),
        ("sa7eb S1001 ba3ha", {"property": "S1001", "status": "sold"}),
        ("Sara raised her offer to 2.4m", {"offer": 1, "amount": 2_400_000, "by": "buyer"}),
    ],
)
def test_a_value_is_read_for_what_it_is(ctx, text, arguments):
    assert [given for _tool, given in writes(ctx, text)] == [arguments]


def test_an_added_district_keeps_those_that_a_client_had(ctx):
    [(_tool, arguments)] = writes(ctx, "add Glim to Sara's areas")
    assert arguments["needs"]["district"] == "Smouha, Glim"


def test_two_requests_get_a_card_each(as_manager):
    assert writes(as_manager, "mark S1001 sold and drop S1003 to 650k") == [
        ("update_property", {"property": "S1001", "status": "sold"}),
        ("update_property", {"property": "S1003", "price": 650_000}),
    ]


def test_a_number_after_a_phone_is_no_part_of_it(ctx):
    [(_tool, arguments)] = writes(ctx, "add Mariam Adly 01203317765 3 bedrooms in Glim")
    assert (arguments["phone"], arguments["needs"]["min_bedrooms"]) == ("01203317765", 3)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("help", "• apartments in Alexandria"),
        ("مساعدة", "I find listings"),
        ("how do I upload my listings", "Drop the file"),
        ("how do I book a viewing?", "• book S1001 for Sara"),
        ("good morning", "Hello!"),
        ("shokran ya basha", "You're welcome."),
        ("will it rain on Sunday?", "I didn't understand"),
    ],
)
def test_a_greeting_thanks_or_a_call_for_help_gets_a_fitting_line(as_manager, text, line):
    calls, words = answer(as_manager, text)
    assert (calls, line in words) == ([], True), words


def test_a_bid_below_asking_is_counted_from_the_price(ctx):
    [(_tool, arguments)] = writes(ctx, "Omar offers 200k below asking for S1003")
    assert arguments["amount"] == listings.find(ctx.db, "S1003").price - 200_000


def test_a_rent_is_not_taken_for_the_price_of_a_sale(ctx):
    assert writes(ctx, "S1001 rent is 15k") == []


@pytest.mark.parametrize("text", ["وحدات قسطها الشهري تحت ٧٠ ألف", "he can do 70k a month over 8 years, what fits"])
def test_an_instalment_is_not_taken_for_a_rent(ctx, text):
    [(_tool, arguments)] = answer(ctx, text)[0]
    assert (arguments["max_monthly"], "period" in arguments) == (70_000, False)


def test_a_step_from_what_is_saved_is_no_counter_offer(ctx):
    assert "counter_offer" not in dict(writes(ctx, "Sara can go 500k higher than whats saved"))


def test_a_price_does_not_turn_accepting_an_offer_into_closing_a_deal(ctx):
    assert writes(ctx, "accept Sara's offer at 2.1m") == []


def test_a_remark_on_a_merger_adds_no_client(as_manager):
    assert writes(as_manager, "احمد حسن واحمد حسين نفس الشخص، ادمجهم وخلي سجل احمد حسين") == []


def test_a_new_phone_is_of_the_client_whom_the_firm_knows(ctx):
    change = {"customer": "Sara Nabil", "phone": "01099887766"}
    assert writes(ctx, "Sara has a new phone, 01099887766") == [("update_customer", change)]
