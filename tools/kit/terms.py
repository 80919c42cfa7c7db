"""The types of arguments about paying in instalments and about delivery, and how each is found in a message."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from store.brokerage.listings import READY
from tools.kit import finders
from tools.kit.arguments import Amount, Share, about, spelled_as
from tools.kit.finding import Finder, Found, Reading
from tools.language import numbers
from tools.language.money_words import frequency_at
from tools.language.phrases import _
from tools.language.quantities import MILLION, Quantity
from tools.language.text import fold
from tools.language.vocabulary import FREQUENCIES, READINESS
from tools.language.wording import number

_YEAR = re.compile(r"20[2-9]\d")


def _amount(said: Quantity) -> int | float:
    """Nobody puts 1.5 pounds down."""
    return number(said.value * MILLION if said.value < 100 else said.value)


def _down_amounts(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for said in (each for each in reading.quantities if each.unit == "deposit"):
        yield Found(_amount(said), _with_label(reading, said, "deposit"))
    for at in message.places_of("deposit"):
        if message.is_negated(at) or message.key(at - 1) in ("zero", "صفر"):
            yield Found(0, [message.before(at), at])


def _down_payments(reading: Reading) -> Iterator[Found]:
    yield from (Found(str(each.value), each.words) for each in reading.found(_down_amounts))
    for said in reading.quantities if "deposit" in reading.message.terms or "down" in reading.message.text else ():
        is_a_cut = reading.message.key(said.start - 1) == "by"  # "Down by 5%"
        if said.unit == "percent" and not is_a_cut:
            share = f"{numbers.plain(said.value)}%"
            yield Found(share, _with_label(reading, said, "deposit"))


def _monthly_amounts(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for said in (each for each in reading.quantities if each.unit == "instalment"):
        beside = frequency_at(message, said.end)
        often = Found(*beside) if beside else next(iter(reading.found(_frequencies)), Found("month", []))
        months = {"month": 1, "quarter": 3, "half_year": 6, "year": 12}[often.value]
        words = sorted({*said.words, *often.words, *message.places_of("instalment")})
        yield Found(round(said.value / months), words)


def _years(reading: Reading) -> Iterator[Found]:
    for said in (each for each in reading.quantities if each.unit == "years" and 0 < each.value <= 40):
        labels = reading.message.places_of("instalment", "plan")
        yield Found(number(said.value), sorted({*said.words, *labels}), is_shared=True)


def _frequencies(reading: Reading) -> Iterator[Found]:
    message = reading.message
    counted = {at for each in reading.quantities if each.unit == "years" for at in each.words}
    for found in finders.in_lexicon(FREQUENCIES, reading):
        is_a_date = message.term(found.words[0] - 1) in ("next", "last", "it") and message.term(found.words[0])
        if counted.isdisjoint(found.words) and not is_a_date:
            yield found


def deliveries(reading: Reading) -> Iterator[Found]:
    message = reading.message
    labels = message.places_of("delivery")
    for at, word in enumerate(message.words):
        if _YEAR.fullmatch(word.key) and (labels or message.term(message.before(at)) in ("by", "earlier", "under")):
            is_before = message.key(at - 1) in ("before", "قبل")
            yield Found(int(word.key) - is_before, [*labels, *range(at - is_before, at + 1)])
            return
    for at in message.places_of("ready"):
        yield Found(READY, [*labels, at])


def _with_label(reading: Reading, said: Quantity, term: str) -> list[int]:
    down = [said.end] if reading.message.key(said.end) == "down" else []
    return sorted({*said.words, *down, *reading.message.places_of(term)})


def _year(value: Any) -> Any:
    return READY if READINESS.exactly(str(value)) == "ready" else fold(str(value))


def _is_a_year(year: int) -> int:
    if year != READY and not 2000 <= year <= 2100:
        raise ValueError(_("write a year, or ready"))
    return year


DownPayment = Annotated[Share, Finder(_down_payments, field="deposit")]
MaxDownPayment = Annotated[Amount, Finder(_down_amounts, field="deposit", novelty=1)]
MaxMonthly = Annotated[Amount, about("instalment"), Finder(_monthly_amounts, field="instalment")]
Years = Annotated[float, Field(gt=0, le=40), Finder(_years, field="years")]
Frequency = Annotated[Literal["month", "quarter", "half_year", "year"], spelled_as(FREQUENCIES), Finder(_frequencies)]
DeliveryBy = Annotated[
    int,
    BeforeValidator(_year),
    AfterValidator(_is_a_year),
    about("a year, or 0 for ready now"),
    Finder(deliveries, field="delivery"),
]
