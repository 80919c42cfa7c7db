"""What is read from single messages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.agent import items
from bot.app import wiring
from bot.app.config import Settings
from bot.model.reader import reader
from bot.model.reader.classifier import classifier_for
from bot.model.reader.ranking import rank
from bot.model.reader.thread import Thread
from tests.evals import reading
from tools.kit.arguments import Day
from tools.kit.context import ToolContext
from tools.kit.registry import Registry, discover, tool
from tools.kit.results import Result
from tools.language import speech
from tools.language.message import Message
from tools.listings.arguments import ListingRef

pytestmark = pytest.mark.only_on("sqlite")


def arguments(ctx, text, name, registry=None):
    """Those of one tool's reading, which must be a likely one."""
    registry = registry or discover()
    drafts = rank(ctx, registry, text, Thread([], registry)).drafts
    return next(each.arguments for each in drafts if each.tool.name == name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("under 2.5m", {"max_price": 2_500_000}),
        ("no more than two and a half million", {"max_price": 2_500_000}),
        ("can't go above twenty-five thousand", {"max_price": 25_000}),
        ("between 8 and 12 million", {"min_price": 8_000_000, "max_price": 12_000_000}),
        ("3-4m 150m 3br", {"min_price": 3_000_000, "max_price": 4_000_000, "min_size": 150, "bedrooms": 3}),
        ("3+ beds, 2 baths, 1,000 sq ft or less", {"min_bedrooms": 3, "min_bathrooms": 2, "max_size": 92.9}),
        ("up to $90k", {"max_price": 90_000, "currency": "USD"}),
        ("أقل من مليون ونص", {"max_price": 1_500_000}),
        ("مش أقل من ٤ مليون و٣٠٠ ألف", {"min_price": 4_300_000}),
        ("من ٣ ل ٥ مليون", {"min_price": 3_000_000, "max_price": 5_000_000}),
        ("أوضتين وحمامين فوق مية وخمسين متر", {"bedrooms": 2, "min_bathrooms": 2, "min_size": 150}),
        ("2+ baths under 4.75m", {"min_bathrooms": 2, "max_price": 4_750_000}),
        ("try 4 bedrooms", {"bedrooms": 4}),
        ("for a couple in the office, nothing with fewer than 4 rooms", {"min_bedrooms": 4}),
        ("in Kilo 21", {"district": "Kilo 21"}),
        ("with an elevator", {"words": "lift"}),
        ("anywhere but Agami", {"exclude": "Agami"}),
        ("in Smouha, no ground floor", {"district": "Smouha", "exclude": "ground floor"}),
        ("for her, she doesn't want Miami or Agami", {"exclude": "Miami, Agami"}),
        ("fel maadi le7ad melyon w nos", {"district": "Maadi", "max_price": 1_500_000}),
        ("ما يبي فوق الدور الرابع", {"max_floor": 4}),
    ],
)
def test_numbers_and_bounds_as_both_languages_write_them(ctx, text, expected):
    assert arguments(ctx, f"flats {text}", "search_properties") == {"type": "apartment", **expected}


@pytest.mark.parametrize(
    ("text", "day", "time"),
    [
        ("tmrw 5", "tomorrow", "17:00"),
        ("next monday at half past ten", "2027-01-11", "10:30"),
        ("Thursday 14 January 9pm", "2027-01-14", "21:00"),
        ("on 3/2 at 05:00", "2027-02-03", "05:00"),
        ("11 jan 1pm", "2027-01-11", "13:00"),
        ("tonight at 8", "today", "20:00"),
        ("in 2 hours", "2027-01-04", "11:00"),
        ("the day after tomorrow at noon", "2027-01-06", "12:00"),
        ("بعد بكرة خمسة إلا ربع", "2027-01-06", "16:45"),
        ("bokra el sa3a 5", "tomorrow", "17:00"),
        ("غدا الساعة الثالثة عصرا", "tomorrow", "15:00"),
        ("يوم الحد الساعة ١٠ الصبح", "sunday", "10:00"),
    ],
)
def test_days_and_times(ctx, text, day, time):
    found = arguments(ctx, f"book S1001 for Sara {text}", "create_viewing")
    assert (found["day"], found["time"]) == (day, time)


@pytest.mark.parametrize(
    ("written", "customer"),
    [
        ("for omar", "Omar Fathy"),
        ("لسارة", "Sara Nabil"),
        ("for Ahmed", "ahmed"),
        ("for Ahmed Samir", "Ahmed Samir"),
        ("for rehab", "Rehab"),
        ("for kirollos magdy", "Kirollos Magdy"),
        ("لليلى منصور", "ليلى منصور"),
    ],
)
def test_a_customer_is_one_on_record_or_the_name_as_it_was_written(ctx, written, customer):
    assert arguments(ctx, f"book S1001 {written} tomorrow at 5", "create_viewing")["customer"] == customer


def test_the_day_of_a_month_is_not_the_hour_that_a_viewing_moves_to(ctx):
    found = arguments(ctx, "move viewing 3 to 11 Jan at 5pm", "reschedule_viewing")
    assert (found["day"], found["time"]) == ("2027-01-11", "17:00")


@pytest.mark.parametrize("text", ["is 1042 still available?", "الوحدة ١٠٤٢ سعرها كام"])
def test_a_ref_may_lose_its_letters(ctx, text):
    assert arguments(ctx, text, "get_property") == {"ref": ["S1042"]}


def test_a_ref_without_its_letters_serves_wherever_a_ref_does(as_manager):
    found = arguments(as_manager, "mark 1042 and 1043 as sold", "update_properties")
    assert found == {"refs": ["S1042", "S1043"], "status": "sold"}


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("knock 150k off S1021", "update_property", {"price": "-150000"}),
        ("نزل سعر S1021 مية ألف", "update_property", {"price": "-100000"}),
        ("drop S1021 to 900k", "update_property", {"price": 900_000}),
        ("update S1021: 4th floor, no lift", "update_property", {"set": ["floor=4", "lift=no"]}),
        ("raise phase 2 of Juniper Park by 6%", "update_properties", {"phase": "2", "price": "+6%"}),
        ("Karim takes over Mona's clients", "hand_over", {"member": "Mona Adel", "to": "Karim Tarek"}),
        ("merge Omar into Sara", "merge_customers", {"customer": "Sara Nabil", "other": "Omar Fathy"}),
        ("Sara isn't hot anymore", "update_customer", {"hot": False}),
        ("revenue last quarter", "get_report", {"day": "2026-10-01", "until": "2026-12-31"}),
        ("hide the Net Price column", "set_column_privacy", {"column": "Net Price", "private": True}),
        ("which commissions are not paid?", "list_deals", {"status": "due"}),
    ],
)
def test_steps_directions_and_details(as_manager, text, name, expected):
    found = arguments(as_manager, text, name)
    assert {each: found.get(each) for each in expected} == expected


def test_resales_are_found_though_no_sheet_calls_them_so(ctx, mona):
    found = mona("search_properties", **arguments(ctx, "resale in Juniper Park", "search_properties"))
    assert [each["ref"] for each in found["results"]] == ["R202", "R201"]


def test_a_document_is_known_without_its_extension(hala):
    assert hala("restrict_document", name="handbook")["document"] == "handbook.md"


@pytest.mark.parametrize(
    ("said", "owner"),
    [("owner dropped it", None), ("the owner is zizi", "zizi"), ("owner Kiro", "Kiro"), ("owner hoda", "hoda")],
)
def test_the_word_after_owner_is_a_name_only_if_something_says_so(ctx, said, owner):
    assert arguments(ctx, f"S1001 {said}, change the price to 6.6m", "update_property").get("owner") == owner


def test_a_new_tool_needs_only_its_signature_and_an_example(ctx):
    @tool("lend the keys of S1001 on Monday")
    def lend_keys(ctx: ToolContext, property: ListingRef, day: Day) -> Result: ...

    registry = Registry([*discover(), lend_keys])
    [call] = reader.answer(ctx, registry, "lend the keys for s1002, friday", [], "en")
    assert (call["name"], items.arguments_of(call)) == ("lend_keys", {"property": "S1002", "day": "friday"})


def test_the_first_example_of_each_tool_is_likeliest_to_be_its_own():
    for each in (each for each in discover() if each.examples):
        chances = classifier_for(discover()).chances(Message(each.examples[0]))
        assert max(chances, key=chances.get) == each.name, each.examples[0]


@pytest.mark.exhaustive
def test_a_set_of_tuning_messages_is_read_rightly_with_no_wrong_card():
    embedded = Settings(_env_file=None)
    scores = reading.score(wiring.model(embedded), embedded, reading.messages("tuning_16"))
    assert [each.message["text"] for each in scores if each.wrong_cards] == []
    assert sum(each.is_right for each in scores) > 0.95 * len(scores)


@pytest.mark.exhaustive
def test_any_text_gives_a_call_a_question_or_help_and_never_a_crash(ctx):
    pieces = [
        *speech.TERMS,
        "3",
        "5.5",
        "2027-02-30",
        "31/31",
        "99:99",
        "1e9",
        "S1001",
        "Sara",
        "m",
        "-",
        "²",
        "٣",
        "\n",
        "el",
        "sha2a",
        ",",
    ]

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(pieces[-16:]) | st.sampled_from(pieces) | st.text(max_size=4), max_size=8))
    def check(words):
        assert reader.answer(ctx, discover(), " ".join(words), [], "en")

    check()
