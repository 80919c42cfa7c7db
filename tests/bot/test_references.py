"""References, on results of tools that the code has never heard of."""

from datetime import UTC, datetime
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.agent import items
from bot.agent.sources import records_of
from bot.figures.check import check, draft
from tests.evals.pairs import asked

NOW = datetime(2027, 1, 4, 7, tzinfo=UTC)
FLATS = {
    "total": 9,
    "results": [
        {"ref": "S1", "price": 2_000_000, "currency": "EGP", "size": 100, "bedrooms": 2, "down_payment": 300_000},
        {
            "ref": "A.7-B",
            "price": 2_500_000,
            "currency": "EGP",
            "size": 125.5,
            "instalment": 90_000,
            "every": "quarter",
        },
        {"ref": "D9", "price": 95_000, "currency": "AED", "period": "year", "size": 92.9, "size_sqft": 1000},
    ],
}
TENANCY = {
    "id": 4,
    "tenant": "Laila Mansour",
    "rent": 120_000,
    "currency": "AED",
    "period": "year",
    "deposit": 6000,
    "arrears": 30_000,
    "days_late": 12,
    "ends": "2027-12-31",
    "cheques": [
        {"id": 11, "due": "2027-01-01", "amount": 30_000, "status": "bounced"},
        {"id": 12, "due": "2027-04-01", "amount": 90_000, "status": "held"},
    ],
}


def records(*results, said="tell me"):
    thread = [asked(said)]
    for result in results:
        call = items.call("any_tool", {})
        thread += [call, items.output(call["call_id"], result)]
    return records_of(thread, NOW)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{total} flats, from {S1.price}.", "9 flats, from EGP 2,000,000."),
        ("{{ s1.size }} and {D9.size}", "100 m² and 1,000 sq ft"),
        ("{D9.size * 3}", "3,000 sq ft"),
        ("{A.7-B.instalment}", "EGP 90,000 every quarter"),
        ("It is USD {D9.price} a month.", "It is AED 95,000 a year."),
        ("**{S1.size} m²**, for **{S1.price}**", "**100 m²**, for **EGP 2,000,000**"),
        ("إيجارها {D9.price} درهم سنوياً.", "إيجارها 95,000 د.إ سنويًا."),
        ("{S1.price - A.7-B.price}", "EGP 500,000"),
        ("{S1.price + A.7-B.price - S1.down_payment}", "EGP 4,200,000"),
        ("{S1.down_payment / S1.price}%", "15%"),
        ("{S1.price * 2.5%}", "EGP 50,000"),
        ("{Mansour.deposit}", "AED 6,000"),
        ("{S1.price / S1.size}", "EGP 20,000 per m²"),
        ("{rent}, {Laila.deposit}, {arrears}, {days_late} days", "AED 120,000 a year, AED 6,000, AED 30,000, 12 days"),
        ("{12.due}: {cheques.#2.amount}", "Thursday 1 April 2027: AED 90,000"),
        ("It costs {S1.price", "It costs EGP 2,000,000"),
    ],
)
def test_code_writes_a_reference_out(typed, shown):
    assert check(typed, records(FLATS, TENANCY), "en") == (shown, [])


def test_a_price_per_square_foot_is_no_price():
    flat = records({"ref": "D1", "price": 900_000, "currency": "AED", "price_per_m2": 9688, "price_per_sqft": 900})
    assert check("{D1.price_per_sqft}", flat, "en") == ("AED 900 per sq ft", [])
    assert check("D1 is AED 900 per sq ft.", flat, "en")[1] == []
    assert check("D1 is AED 900.", flat, "en")[1] != []


@pytest.mark.parametrize(
    "typed", ["{price}", "{S2.price}", "{S1.garden}", "{results}", "{S1.price + D9.price}", "{S1.price + 5}", "{500}"]
)
def test_what_has_no_one_value_is_marked(typed):
    assert check(typed, records(FLATS), "en").marked == "… ⚠"


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ("Laila pays AED 120,000 a year.", "Laila pays AED 120,000 a month."),
        ("The deposit is AED 6,000.", "The deposit is AED 30,000."),
        ("Her arrears are 30k dirhams.", "Her arrears are 90k dirhams."),
        ("The bounced cheque was for AED 30,000.", "The bounced cheque was for AED 90,000."),
        ("She is 12 days late, with 2 cheques.", "She is 12 weeks late, with 2 cheques."),
        ("It ends on Friday 31 December.", "It ends on Monday 31 December."),
    ],
)
def test_a_new_tools_typed_figures_are_bound(right, slip):
    assert [bool(check(each, records(TENANCY), "en").doubts) for each in (right, slip)] == [False, True]


refs = st.from_regex(r"[A-Z]{1,2}-?[1-9][0-9]{1,3}", fullmatch=True)
rents = st.tuples(
    st.integers(1, 10**9), st.sampled_from(["EGP", "AED", "USD"]), st.sampled_from([None, "month", "year"])
)


@settings(max_examples=60, derandomize=True)
@given(st.dictionaries(refs, rents, min_size=1, max_size=4), st.lists(st.integers(1, 9), min_size=30, max_size=30))
def test_a_reference_renders_as_its_field_wherever_a_stream_is_cut(listings, chunks):
    rows = [
        {"ref": ref, "price": price, "currency": code, "period": per} for ref, (price, code, per) in listings.items()
    ]
    known = records({"results": rows})
    typed = "".join(f"Here: {{{ref}.price}}. " for ref in listings)
    right = "".join(f"Here: {code} {price:,}{f' a {per}' if per else ''}. " for price, code, per in listings.values())
    drafts = [draft(typed[:cut], lambda text: check(text, known, "en")) for cut in (*accumulate(chunks), len(typed))]
    assert all(right.startswith(each) for each in drafts)
    assert drafts[-1] == right


@settings(max_examples=60, derandomize=True)
@given(
    st.sampled_from(["{S1.price}", "{{S1.price}}", "{total}", "{S1.price * 3}", "{S1.price", "{#2.price}"]),
    st.text("ab {}.", max_size=6),
    st.text("ab {}.", max_size=6),
    st.booleans(),
)
def test_braces_that_a_user_or_a_record_holds_are_never_expanded(forged, before, after, is_in_a_note):
    text = f"{before} {forged} {after}"
    known = records(FLATS, {"note": text}) if is_in_a_note else records(FLATS, said=text)
    for echo in (text, forged, f"You wrote {forged} there", "{note}"):
        assert not any(value in check(echo, known, "en").text for value in ("EGP", "9"))
    if is_in_a_note:
        assert check("{note}", known, "en").text == text


def test_a_price_over_a_size_in_feet_is_per_square_foot():
    flat = {"ref": "D1", "price": 1_500_000, "currency": "AED", "size": 92.9, "size_sqft": 1000}
    assert check("{D1.price / D1.size}", records(flat), "en").text == "AED 1,500 per sq ft"
