"""What is read from single messages, when the weights choose the likeliest tool."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.app import wiring
from bot.app.config import Settings
from bot.model.embedded import answers, prompt, reader
from store.firm import members
from tests.evals import reading
from tests.firm import MONA
from tools.kit.arguments import Day
from tools.kit.context import Policy, ToolContext
from tools.kit.invoke import Caller
from tools.kit.registry import Registry, discover, tool
from tools.kit.results import Result
from tools.language import speech
from tools.listings.arguments import ListingRef

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def ctx(mona):
    with mona.database.transaction(mona.org_id) as db:
        yield Caller(MONA.id, Policy()).context(db)


@pytest.fixture
def as_manager(ctx):
    return replace(ctx, user=members.find(ctx.db, "UHALA"))


def arguments(ctx, text, name, registry=None):
    choice = reader.read(ctx, registry or discover(), text, [])
    assert name in choice.merits
    return choice.fits[name].arguments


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
    assert "lend the keys of S1001 on Monday => lend_keys" in prompt.prefix(registry)
    assert arguments(ctx, "keys for s1002, friday", "lend_keys", registry) == {"property": "S1002", "day": "friday"}


def test_every_example_can_be_read_as_its_own_tool_and_every_cue_is_a_term(as_manager):
    for each in discover():
        assert {term for cue in each.cues for term in re.split("[+|]", cue)} <= speech.KIND_OF_TERM.keys()
        for example in each.examples[:1]:
            assert each.name in reader.read(as_manager, discover(), example, []).merits, example


@pytest.mark.exhaustive
def test_with_the_likeliest_tool_most_tuning_messages_are_read_rightly(weights):
    embedded = Settings(_env_file=None)
    scores = reading.score(wiring.model(embedded), embedded, reading.messages("tuning_2"))
    assert sum(each.is_right for each in scores) > 0.85 * len(scores)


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
    ]

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(pieces[-13:]) | st.sampled_from(pieces) | st.text(max_size=4), max_size=8))
    def check(words):
        choice = reader.read(ctx, discover(), " ".join(words), [])
        assert "\n" not in choice.question
        assert all(answers.for_fit(fit, "en") for fit in choice.fits.values())

    check()
