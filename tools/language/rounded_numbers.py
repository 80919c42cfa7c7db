"""A number in a model's answer: its value, what it measures, and what it could have been rounded from."""

import math
import re
from itertools import chain
from typing import Literal, NamedTuple, cast

from tools.language import numerals, speech
from tools.language.message import Message
from tools.language.prose import ENDS, STARTS, VOCABULARY, any_of, listed
from tools.language.quantities import METRES_FROM, first_number
from tools.language.text import fold
from tools.language.vocabulary import CURRENCIES, SCALES, SHARED_NAMES, Lexicon
from tools.language.wording import SQUARE_FOOT

Unit = Literal["amount", "count", "bedrooms", "bathrooms", "size", "percent", "distance", "duration", "floor", "number"]

# Sizes are compared in square metres, distances in kilometres and durations in days.
CONVERTED: dict[str, tuple[Unit, float]] = {
    "feet": ("size", SQUARE_FOOT),
    "miles": ("distance", 1.609344),
    "times": ("percent", 100),
    "years": ("duration", 360),
    "months": ("duration", 30),
    "weeks": ("duration", 7),
    "days": ("duration", 1),
    "hours": ("duration", 1 / 24),
    "minutes": ("duration", 1 / 1440),
}
# However few digits are written, "3 million" does not stand for 2.6.
LOOSEST = {None: 0.05, "about": 0.1, "under": 0.25, "over": 0.25}


class Number(NamedTuple):
    unit: Unit
    value: float
    low: float
    high: float
    currencies: frozenset[str] = frozenset()  # Those that its word could mean.
    period: str | None = None  # Or "m2" or "sqft", for the price of one.
    hedge: str | None = None

    @property
    def is_round(self) -> bool:
        return self.value == float(f"{self.value:.2g}")

    def could_be(self, value: float) -> bool:
        return self.low <= value <= self.high

    def like(self, other: "Number") -> "Number":
        """In the other's unit and period, and in its thousands or millions if this is too small to have its own."""
        if not 0 < self.value < 1000 <= other.value:
            low, high = _rounded_from(self.value, None) if other.hedge == "about" else (self.low, self.high)
            return self._replace(unit=other.unit, low=low, high=high, period=self.period or other.period)
        value = self.value * 1000 ** round(math.log(other.value / self.value, 1000))
        return Number(other.unit, value, *_rounded_from(value, self.hedge), period=other.period)

    def measuring(self, unit: str) -> "Number":
        """In a unit of `Unit`, or in one of `CONVERTED`."""
        if unit not in CONVERTED:
            return self._replace(unit=cast(Unit, unit))
        metric, factor = CONVERTED[unit]
        slack = 0.5 if metric == "size" else 0
        low, high = self.low * factor - slack, self.high * factor + slack
        return self._replace(unit=metric, value=self.value * factor, low=low, high=high)


_SCALES = Lexicon({size: SCALES.spellings_of(size) + VOCABULARY["scales"].get(size, []) for size in SCALES.names})
_UNITS = {name: re.compile(any_of(words)) for name, words in VOCABULARY["units"].items()}
_HEDGES = VOCABULARY["hedges"]
_CURRENCIES = {each: [CURRENCIES.exactly(each) or ""] for each in CURRENCIES.phrases if each not in ("try", "all", "m")}
_CURRENCIES |= {name: codes for name, codes in SHARED_NAMES.items() if name != "£"}
_CURRENCIES |= {fold(name): codes.split() for name, codes in VOCABULARY["currencies"].items()}
_PERIODS = {
    name: re.compile(rf"(?:ال)?{any_of(each['words'])}|{listed('per')}{any_of(each['nouns'])}")
    for name, each in VOCABULARY["periods"].items()
}

CURRENCY = any_of(_CURRENCIES)
SCALE = rf"{any_of(each for each in _SCALES.phrases if not each.isdigit())}(?![^\W_])"
_THOUSANDS = rf"{any_of(each for each in _SCALES.spellings_of('1000') if not each.isdigit())}(?![^\W_])"
UNIT = rf"{any_of(chain(*VOCABULARY['units'].values()))}{ENDS}"
PERIOD = rf"(?:{'|'.join(each.pattern for each in _PERIODS.values())}){ENDS}(?! ده| دي| الجاي| ago)"

_DIGITS = rf"(?:{numerals.IN_TEXT})"
_AND = r"(?: and | w | و ?)"
_SPELLED = any_of([*(each for each in speech.NUMBERS.phrases if not each.isdigit()), *VOCABULARY["lists"]["wholes"]])
_WORD = rf"(?:{_SPELLED}|{listed('halves')}){ENDS}"
_NO_QUANTITY = r"(?<=[\d#])|(?:(?<=\bm)|(?<=\bft)|(?<=\bم))2(?!\d)|\d+(?:st|nd|rd|th)\b"  # "#3", "m2", "2nd".
_IN_DIGITS = rf"(?!{_NO_QUANTITY})(?P<digits>{_DIGITS})(?: ?(?P<scale>(?P<thousands>{_THOUSANDS})|{SCALE}))?"
_THE = rf"(?:ال(?=\w+ (?:غرف|اوض){ENDS}))?"  # "التلات غرف".
_IN_WORDS = rf"{STARTS}{_THE}(?P<words>{_WORD}(?:(?:{_AND}|[ -]| a )(?!\w+-b)(?:{_WORD}|{SCALE})){{0,8}})"
# What follows the millions in "2 million and a half" and "مليون و370 ألف".
_SMALLER_PART = rf"\d{{2,3}}(?![,.]?\d| ?{UNIT})(?(thousands)|(?: ?{_THOUSANDS})?)(?! ?{SCALE})"
_REST = rf"{_AND}(?:{listed('halves')}{ENDS}|{_SMALLER_PART})"
# In "20 monthly instalments" the period is that of the amount which follows.
_BEFORE_A_PERIOD = (
    r"(?:(?: rent| in|,? paid|,? payable|,? due|, one| ايجار| قسط|,? [يت]دفع) | ?(?!\S+ (?:instal|payments|cheques)))"
)

NUMBER = re.compile(
    rf"(?P<number>(?P<whole>(?=\d+ ?[^\W\d]))?(?:{_IN_DIGITS}|{_IN_WORDS})"
    rf"(?P<rest>(?(scale)(?(whole){_REST}|(?!))|(?(words){_AND}\d{{2,3}} {SCALE}|(?!))))?)"
    rf"(?:\+?[ -]?(?P<unit>{UNIT})|(?: ?(?P<currency>{CURRENCY}){ENDS}(?! ?\d)(?: مصريا?)?)?"
    rf"(?:{_BEFORE_A_PERIOD}(?P<period>{PERIOD}))?)"
)
_HEDGE = "|".join(f"(?P<{name}>{any_of(words)})" for name, words in _HEDGES.items())
_LEAD_IN = re.compile(
    rf"(?:{STARTS}(?P<counting>{listed('counting')}):? )?(?:only |just )?"
    rf"(?:(?<!add )(?<!adds ){STARTS}(?:{_HEDGE}) ?)?"
    rf"(?:{STARTS}(?P<currency>{CURRENCY}) ?)?\Z"
)
_LOOK_BACK = 32
_SINCE_A_DIGIT = re.compile(r"\D*+\Z")
_CURRENCY_AFTER = re.compile(rf" ?({CURRENCY}){ENDS}")
_ABOUT_AFTER = re.compile(rf" {listed('about_after')}")
_AND_A_PART = re.compile(rf"{_AND}(?:a half|نصف?|(?P<quarter>ربع)){ENDS}(?! سنوي| مليون)")
_IN_A_WORD = re.compile("[a-z]")
_SOME_OF_THEM = re.compile(r" (?:of the(?:m|se)?|of those|in(?! all)|are|have|match|\d-beds|منهم|منها|في|ل\w+)\b")
_TEEN = re.compile(r"(?P<units>\w+) عشره?")
_EVERY = re.compile(r"(?:every|each|كل) $")
_DAYS = re.compile(r" يوم(?! ?[\w\0])")  # Before a word or a date it is "on", as in "يوم الخميس".
_METRES = re.compile(rf"(?:m| ?م){ENDS}")
# As in "12 available 3-bedroom flats".
_COUNTED_LATER = re.compile(
    rf"(?: (?!of |are |in |for |at |and |or |to )[a-z0-9-]+){{1,3}}? {_UNITS['count'].pattern}\b"
)
# As in "2.5 to 3 million", where the first takes its scale from the second.
_RANGE_ON = re.compile(rf" ?{listed('up_to')} ?(?:{CURRENCY} )?(?P<digits>{_DIGITS}) ?(?P<scale>{SCALE})")


def number_in(found: re.Match[str]) -> Number | None:
    """What a match of `NUMBER` means, given the words around it."""
    text, (start, end) = found.string, found.span()
    lead_in = _lead_in(text, start)
    currency = lead_in["currency"] or found["currency"] or ((after := _CURRENCY_AFTER.match(text, end)) and after[1])
    currencies = frozenset(_CURRENCIES.get(currency or "", ()))
    unit = unit_named(found["unit"] or "") or ("days" if _DAYS.match(text, end) and not found["scale"] else None)
    has_decimals = unit in ("percent", "times", "miles", "distance") or not currencies.isdisjoint(
        numerals.THREE_DECIMALS
    )
    try:
        value, scale = _spoken(found) if found["words"] or found["rest"] else _written(found, has_decimals)
    except ValueError:  # Nothing bears out a number that cannot be read.
        return Number("number", math.nan, math.nan, math.nan)
    if scale == 1 and (part := _AND_A_PART.match(text, end)):  # "٤ ساعات ونص".
        value += 0.25 if part["quarter"] else 0.5
    if scale > 1 or currency:
        unit = unit if scale > 1 and unit in ("size", "feet") else "amount"
    elif not unit and (found["scale"] or _METRES.match(text, end)):
        unit = "size"
    elif not unit and value % 1 == 0:
        is_some_of_them = found["words"] and _SOME_OF_THEM.match(text, end)
        unit = "count" if lead_in["counting"] or is_some_of_them or _COUNTED_LATER.match(text, end) else None
    unit = None if unit == "count" and value >= 1000 else unit  # "3,933,000 أقساط" is no count of instalments.
    is_a_turn_of_speech = found["words"] and (
        not unit or (value <= 1 and not lead_in["counting"] and unit not in ("bedrooms", "bathrooms"))
    )
    is_a_letter = not unit and _IN_A_WORD.search(text, max(0, start - 1), end + 1) and end - start == 1  # "ba2et".
    if is_a_turn_of_speech or is_a_letter or _EVERY.search(text, max(0, start - 6), start):
        return None  # "The first one", "every 3 months".
    hedge = next((name for name in _HEDGES if lead_in[name]), "about" if _ABOUT_AFTER.match(text, end) else None)
    hedge = None if lead_in["over"] == "over" and unit in ("years", "months") else hedge  # "Paid over 7 years."
    low, high = _rounded_from(value, hedge) if hedge or scale > 1 else _exactly(value, found["digits"] or "")
    period = period_named(found["period"] or "") if unit in (None, "amount") else None
    return Number("number", value, low, high, currencies, period, hedge).measuring(unit or "number")


def unit_named(words: str) -> str | None:
    return next((name for name, pattern in _UNITS.items() if pattern.fullmatch(words)), None)


def period_named(words: str) -> str | None:
    return next((name for name, pattern in _PERIODS.items() if pattern.fullmatch(words)), None)


def currencies_named(words: str) -> frozenset[str]:
    return frozenset(_CURRENCIES[words])


def _lead_in(text: str, start: int) -> re.Match[str]:
    """The words since the last digit, which may be none."""
    since = _SINCE_A_DIGIT.search(text, max(0, start - _LOOK_BACK), start)
    found = since and _LEAD_IN.search(text, since.start(), start)
    assert found
    return found


def _spoken(found: re.Match[str]) -> tuple[float, int]:
    """The value, and the thousands or millions that it was given in."""
    if teen := _TEEN.fullmatch(found["number"]):
        units = {"احد": "1", "اثن": "2"}.get(teen["units"][:3])
        return 10 + float(units or speech.NUMBERS.exactly(teen["units"]) or "nan"), 1
    words = re.sub("^[وفبل]{0,2}ال(?!ف)", "", found["number"])
    said = first_number(Message(words))
    return (float(said.value), said.scale) if said else (float(speech.NUMBERS.exactly(words) or 0), 1)


def _written(found: re.Match[str], has_decimals: bool) -> tuple[float, int]:
    digits, word = found["digits"], found["scale"]
    bare = numerals.read(digits, has_decimals="." in digits)
    if not word and (to := _RANGE_ON.match(found.string, found.end())) and bare < numerals.read(to["digits"]):
        word = to["scale"]
    if not word or (word == "m" and bare >= METRES_FROM):
        return float(numerals.read(digits, has_decimals=has_decimals and "." in digits)), 1
    scale = int(_SCALES.exactly(word) or 1)
    return float(numerals.amount(digits, scale)), scale


def _exactly(value: float, digits: str) -> tuple[float, float]:
    """A figure in full, with no "about", may only have lost its decimals."""
    decimals = re.split("[.,]", digits)[-1] if value % 1 or re.search(r"\.\d\d?$", digits) else ""
    slack = min(0.5 / 10 ** len(decimals), value * LOOSEST["about"])
    return value - slack, value + slack


def _rounded_from(value: float, hedge: str | None) -> tuple[float, float]:
    """The least and the most that would be written so."""
    furthest = value * LOOSEST[hedge]
    if hedge == "under":
        return value - furthest, value
    if hedge == "over":
        return value, value + furthest
    whole, _point, decimals = f"{value:.6f}".rstrip("0").partition(".")
    last_place = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
    slack = min(last_place if hedge else last_place / 2, furthest) * 1.000001
    slack = max(slack, 0.5) if hedge and value < 10 and not decimals else slack
    return value - slack, value + slack
