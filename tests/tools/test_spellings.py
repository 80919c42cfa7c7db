"""A spelling means the same in a sheet's cell, a tool's argument, a message and a model's answer."""

from datetime import date, time

import pytest
from pydantic import TypeAdapter

from tests.firm import MONA
from tools.kit import arguments, finders
from tools.kit.context import Policy
from tools.kit.finding import Reading
from tools.kit.invoke import Caller
from tools.language import emails, numbers, phones
from tools.language.figures import Code, Day, Phone, Time, figures
from tools.language.message import Message
from tools.language.prose import Prose
from tools.leads.drafts import lead_in
from tools.sheets import cells

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def ctx(mona):
    with mona.database.transaction(mona.org_id) as db:
        yield Caller(MONA.id, Policy()).context(db)


def argument(kind, text):
    return TypeAdapter(kind).validate_python(text)


def found(ctx, find, text):
    return [each.value for each in find(Reading(Message(text), ctx))]


def checked(text):
    (figure,) = figures(Prose(text).plain)
    return figure.meaning


def check_time(ctx, text, right):
    assert cells.clock_time(text) == argument(arguments.ClockTime, text) == right
    assert found(ctx, finders.times, f"book it at {text}") == [f"{right:%H:%M}"]
    assert checked(text) == Time({right.hour * 60 + right.minute})


def check_amount(ctx, text, right):
    assert numbers.money(text).amount == argument(arguments.Amount, text) == right
    assert found(ctx, finders.amounts, f"she offers {text}") == [right]
    assert checked(text).value == right


def check_size(ctx, text, right):
    assert numbers.area(text) == argument(arguments.Size, text) == right
    assert found(ctx, finders.sizes, f"a flat of {text}") == [right]
    assert round(checked(text).value, 2) == right


def check_day(ctx, text, right):
    assert cells.day(cells.date_order([text]) or "dmy", text) == argument(arguments.Day, text) == right.isoformat()
    assert found(ctx, finders.days, f"book it on {text}") == [right.isoformat()]
    assert checked(text) == Day(None, right.day, right.month, right.year)


def check_phone(ctx, text, right):
    message = f"Sara {text} 3 beds"
    written = [argument(arguments.Phone, text), *found(ctx, finders.phones, message), lead_in(message)["phone"]]
    assert [*phones.all_in(["EG"], text), *(phones.international(each, ["EG"]) for each in written)] == [right] * 4
    assert phones.hidden_in(message) == ("Sara … 3 beds", text)
    assert isinstance(checked(text), Phone)
    assert right.endswith(checked(text).digits)


def check_email(ctx, text, right):
    message = f"Write to '{text}'."
    assert emails.IN_TEXT.fullmatch(text)
    assert argument(arguments.Email, text) == lead_in(message)["email"] == right
    assert found(ctx, finders.emails, message) == [right]
    assert phones.hidden_in(message) == ("Write to '…'.", right)
    assert checked(message) == Code.of(right)


SPELLINGS = {
    check_time: {
        time(5, 30): ["05:30", "٠٥:٣٠", "5:30 am", "5.30 a.m.", "٥:٣٠ ص", "5:30 صباحاً"],
        time(17, 30): ["17:30", "١٧:٣٠", "5:30pm", "05:30 PM", "5.30 p.m.", "٥:٣٠ م", "٥:٣٠ مساءً"],
        time(17): ["5pm", "5 in the afternoon", "٥ العصر"],
        time(12): ["12 pm", "12:00", "١٢ الظهر"],
        time(11): ["11 am", "١١ الضهر"],
        time(0): ["12 am", "00:00", "١٢ بالليل"],
    },
    check_amount: {
        2_500_000: [
            *("2,500,000", "2.500.000", "2 500 000", "2'500'000", "٢٬٥٠٠٬٠٠٠", "2.5m", "2,5 million", "2500k"),
            *("٢٫٥ مليون", "2,5 مليون", "2 million and a half", "two and a half million", "مليونين ونص"),
            *("2 مليون و500 ألف", "٢ مليون و٥٠٠"),
        ],
        1_250_000: ["1.250M", "مليون وربع", "12.5 lakh"],
        500_000: ["500.000", "half a million", "نص مليون", "٥٠٠ ألف"],
        5_500: ["5,500", "5,5k", "٥ آلاف و٥٠٠"],
    },
    check_size: {85.5: ["85.5 sqm", "85,5 m2", "٨٥٫٥ متر"], 92.9: ["1,000 sq ft", "١٠٠٠ قدم"]},
    check_day: {
        date(2027, 1, 14): [
            *("2027-01-14", "2027/1/14", "14/01/2027", "14.1.2027", "14-01-2027", "١٤/١/٢٠٢٧"),
            *("14 January 2027", "Jan 14, 2027", "١٤ يناير ٢٠٢٧"),
        ]
    },
    check_phone: {
        "+201001234567": [
            *("01001234567", "0100 123 4567", "0100-123-4567", "010.0123.4567", "(010) 0123 4567", "٠١٠٠١٢٣٤٥٦٧"),
            *("+20 100 123 4567", "00201001234567", "201001234567", "+٢٠١٠٠١٢٣٤٥٦٧"),
        ],
        "+2034861234": ["03 486 1234", "(03) 4861234"],
        "+971501234567": ["+971 50 123 4567", "+971 501 234 567", "971501234567"],
    },
    check_email: {each: [each] for each in ("sara.nabil+flats@mail.example.com", "o'neil@example.com")},
}


@pytest.mark.parametrize(
    ("check", "text", "right"),
    [(check, text, right) for check, table in SPELLINGS.items() for right, texts in table.items() for text in texts],
)
def test_a_spelling_is_read_rightly_wherever_it_is_written(ctx, check, text, right):
    check(ctx, text, right)


@pytest.mark.parametrize(("text", "right"), [("5", time(17)), ("5:30", time(17, 30)), ("٥:٣٠", time(17, 30))])
def test_a_bare_hour_is_in_working_hours_for_a_viewing_and_an_argument_must_say_which(ctx, text, right):
    assert cells.clock_time(text) == right
    assert found(ctx, finders.times, f"book it at {text}") == [f"{right:%H:%M}"]
    with pytest.raises(ValueError, match="24-hour clock"):
        argument(arguments.ClockTime, text)


@pytest.mark.parametrize(
    ("text", "cell", "kind", "find"),
    [
        ("1,250M", numbers.money, arguments.Amount, finders.amounts),
        ("12,34,5", numbers.money, arguments.Amount, finders.amounts),
        ("17:00 am", cells.clock_time, arguments.ClockTime, finders.times),
        ("5:75", cells.clock_time, arguments.ClockTime, finders.times),
        ("31/02/2027", cells.day_in_either_order, arguments.Day, finders.days),
    ],
)
def test_what_has_no_one_meaning_is_read_nowhere(ctx, text, cell, kind, find):
    with pytest.raises(ValueError, match=r"it |its |no such"):
        cell(text)
    with pytest.raises(ValueError, match="Value error"):
        argument(kind, text)
    assert found(ctx, find, text) == []


@pytest.mark.parametrize(
    ("text", "start"), [("9:00 - 21:30", time(9)), ("05:30-06:30", time(5, 30)), ("5 to 6 am", time(5))]
)
def test_a_span_in_a_cell_is_its_start(text, start):
    assert cells.clock_time(text) == start


@pytest.mark.parametrize("text", ["2 مليون جنيه و500 ألف", "EGP 2m 500k", "two and a half million EGP"])
def test_an_amount_in_parts_keeps_its_currency_and_ignores_its_headers_scale(text):
    assert numbers.money(text, scale=1000) == (2_500_000, "EGP", None)


def test_two_amounts_in_an_answer_are_not_taken_for_one():
    assert [each.meaning.value for each in figures("between 300k and 500k")] == [300_000, 500_000]


@pytest.mark.parametrize("text", ["07/01/2027", "14/01/27", "2027-01-07 to 2027-01-09", "2027-01-07T17:00"])
def test_an_argument_takes_only_one_day_that_cannot_be_mistaken(text):
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        argument(arguments.Day, text)
