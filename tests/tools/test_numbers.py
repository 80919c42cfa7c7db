from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.language import numbers
from tools.listings.sheet import fields
from tools.sheets import cells

ARABIC_DIGITS = str.maketrans("0123456789.,", "٠١٢٣٤٥٦٧٨٩٫٬")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("EGP 2,850,000", (2_850_000, "EGP", None)),
        ("4,350,000 ج.م", (4_350_000, "EGP", None)),
        ("3.2M", (3_200_000, None, None)),
        ("1.250M", (1_250_000, None, None)),
        ("٢٫٥ مليون جنيه", (2_500_000, "EGP", None)),
        ("2 مليون و 500 ألف", (2_500_000, None, None)),
        ("92.000", (92_000, None, None)),
        ("1.234.567,89 €", (Decimal("1234567.89"), "EUR", None)),
        ("£1,250 pcm", (1250, "GBP", "month")),
        ("AED 85k/yr", (85_000, "AED", "year")),
        ("مليون و200 ألف", (1_200_000, None, None)),
        ("3 مليون ونص", (3_500_000, None, None)),
        ("مليونين", (2_000_000, None, None)),
        ("£1,500 pcm (£346 pw)", (1500, "GBP", "month")),
        ("POA", (None, None, None)),
    ],
)
def test_money(text, meaning):
    assert numbers.money(text) == meaning


@pytest.mark.parametrize("text", ["2 - 3 million", "1,250M", "-5000", "12,34,5", "KWD 92.500", "500 per sqm", "1e30"])
def test_money_that_could_be_misread_is_refused(text):
    with pytest.raises(ValueError, match=r"it |its |is not"):
        numbers.money(text)


@pytest.mark.parametrize(
    ("text", "metres"),
    [("125", 125), ("١٢٥ م²", 125), ("732 sqft / 68 sqm", 68), ("1,000 sq ft", 92.9), ("85,5", 85.5)],
)
def test_area(text, metres):
    assert numbers.area(text) == metres


@pytest.mark.parametrize(("text", "count"), [("3+ Maid", 3), ("7+", 7), ("studio", 0), ("3 غرف", 3), ("3.0", 3)])
def test_rooms(text, count):
    assert numbers.rooms(text) == count


@given(
    cents=st.integers(100, 10**13),
    marks=st.sampled_from([",.", ".,", " ,", "\u00a0,", "'."]),
    form=st.sampled_from(["{}", "EGP {}", "{} جنيه", "${}", "{}LE"]),
    in_arabic=st.booleans(),
)
def test_any_amount_in_any_usual_spelling_is_read_exactly(cents, marks, form, in_arabic):
    amount = Decimal(cents) / 100
    digits = f"{amount:,.2f}".removesuffix(".00")
    digits = digits.translate(ARABIC_DIGITS if in_arabic else str.maketrans(",.", marks))
    assert numbers.money(form.format(digits)).amount == amount


@given(st.decimals(Decimal("0.001"), 10**9, places=3))
def test_a_number_that_we_write_reads_back_the_same(amount):
    assert numbers.money(numbers.unambiguous(amount), currency="KWD").amount == amount


@given(
    day=st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    form=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT10:30:00Z"]),
)
def test_any_date_in_any_usual_spelling(day, form):
    assert cells.day("dmy", day.strftime(form)) == day.isoformat()


@given(st.one_of(st.text(min_size=1), st.text("0123456789٣.,'e+-/ mk²$", min_size=1)))
def test_a_reader_gives_a_value_or_a_cause_and_never_crashes(text):
    for reader in (field.read for field in fields.FIELDS.values()):
        with suppress(ValueError):
            assert reader(text) == reader(text)
