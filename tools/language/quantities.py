"""The numbers in a sentence, in digits or in words, each with its unit and whether it is a floor or a ceiling."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from tools.language import numerals
from tools.language.bounds import Bound, bound_around
from tools.language.message import Message
from tools.language.money_words import EACH, frequency_at, is_currency
from tools.language.numerals import ORDINAL_ENDINGS
from tools.language.speech import NUMBERS
from tools.language.vocabulary import AREAS, CURRENCIES, PERIODS, SCALES

Unit = Literal[
    "price", "bedrooms", "bathrooms", "size", "deposit", "instalment", "years", "floor", "percent", "cheques", "other"
]

MILLION = 1_000_000
FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25"), "third": Decimal(1) / 3}
# "3m" is money and "150m" is metres.
METRES_FROM = 80
MOST_CHEQUES = 120
_UNITS: dict[str | None, Unit] = {"price": "price", "bedrooms": "bedrooms", "bathrooms": "bathrooms", "size": "size"}
_UNITS |= {"deposit": "deposit", "instalment": "instalment", "floor": "floor", "per metre": "other"}
_COUNTED: dict[str | None, Unit] = {"percent": "percent", "years": "years", "floor": "floor"}
_COUNTED |= dict.fromkeys(("days", "hours", "minutes", "week", "far"), "other")
_BETWEEN_LABEL_AND_NUMBER = ("the", "is", "of", "to", "with", "it", "her", "my", "change", "around", "at", "from")
_RENTING = ("rent", "rental", "renting", "ايجار")


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    start: int
    end: int  # After its last word.
    scale: int = 1  # That of its last part, if "thousand" or "million" was said.
    unit: Unit | None = None
    bound: Bound | None = None

    @property
    def words(self) -> range:
        return range(self.start, self.end)

    @property
    def is_bare(self) -> bool:
        return not self.unit and not self.bound


def quantities(message: Message) -> list[Quantity]:
    found: list[Quantity] = []
    at = 0
    while at < len(message.words):
        if number := _number_at(message, at):
            found.append(_with_unit(message, number))
            at = found[-1].end
        else:
            at += 1
    starts = {each.start for each in found}
    bounded = [_with_bound(message, each, starts) for each in found]
    return _with_ranges(message, bounded)


def first_number(message: Message) -> Quantity | None:
    """Without the words around it that give its unit or its bound."""
    return next(filter(None, (_number_at(message, at) for at in range(len(message.words)))), None)


def _number_at(message: Message, start: int) -> Quantity | None:
    """Parts add up while each is smaller than the last, as in "4 million and 300 thousand"."""
    number = _part_at(message, start)
    while number and number.scale > 1:
        following = number.end + (message.term(number.end) == "and")
        if frequency_at(message, number.end):  # "260k a quarter", "مليون نص سنوي"
            break
        if fraction := FRACTIONS.get(message.term(following) or ""):
            return replace(number, value=number.value + fraction * number.scale, end=following + 1)
        if message.term(following) == "minus" and (fraction := FRACTIONS.get(message.term(following + 1) or "")):
            return replace(number, value=number.value - fraction * number.scale, end=following + 2)
        part = _part_at(message, following)
        is_the_rest = part is not None and _is_the_rest(message, number, part)
        if part and is_the_rest:
            part = replace(part, value=part.value * number.scale / 1000, scale=1000)
        if not part or not (is_the_rest or 1 < part.scale < number.scale) or message.term(start - 1) == "between":
            break
        number = replace(number, value=number.value + part.value, end=part.end, scale=part.scale)
    return number


def _is_the_rest(message: Message, number: Quantity, part: Quantity) -> bool:
    """Egyptians say "2 million and 300" for 2,300,000, as anyone says "5 thousand and 300" for 5,300."""
    least = 10 if part.end == len(message.words) else 100
    follows_an_and = number.scale in (1000, MILLION) and part.scale == 1 and part.start > number.end
    return follows_an_and and least <= part.value < 1000 and _with_unit(message, part).unit in (None, "price")


def _part_at(message: Message, start: int) -> Quantity | None:
    value, end = _figure_at(message, start)
    if value is None and (fraction := FRACTIONS.get(message.term(start) or "")):
        after = start + 1 + (message.term(start + 1) == "the")  # "half a million"
        value, end = (fraction, after) if _scale_at(message, after) else (None, start)
    if value is None:
        is_lone_scale = len(message.key(start)) > 3 and _scale_at(message, start) == MILLION
        return Quantity(Decimal(MILLION), start, start + 1, MILLION) if is_lone_scale else None
    if message.term(end) == "and" and (fraction := FRACTIONS.get(message.term(end + 1) or "")):
        value, end = value + fraction, end + 2
    scale = _scale_at(message, end)
    if message.key(end) in ("m", "م"):
        scale = None if _is_metres(message, start, value) else MILLION
    if not scale:
        return Quantity(value, start, end)
    if message.key(start)[0].isdigit() and end == start + 1:
        value = _digits(message.key(start), scale) or Decimal(0)
        return Quantity(value, start, end + 1, scale, "price") if value else None
    return Quantity(value * scale, start, end + 1, scale, "price")


def _figure_at(message: Message, start: int) -> tuple[Decimal | None, int]:
    """In digits, or in words such as "two hundred and fifty" or "خمسة وعشرين"."""
    if message.key(start)[:1].isdigit():
        is_part_of_a_code = (
            message.is_joined(start) and message.key(start - 1).isascii() and not _is_sign(message, start)
        )
        return (None if is_part_of_a_code else _digits(message.key(start))), start + 1
    total, end, last = 0, start, 0
    while True:
        at = end + (bool(total) and (message.term(end) == "and" or message.key(end) == "-"))
        spelled = int(NUMBERS.exactly(message.key(at)) or 0) if message.key(at).isalpha() else 0
        is_larger_part = (total < 10 and spelled >= 20) or (last >= 20 and len(str(spelled)) < len(str(last)))
        starts_another = total >= 100 and NUMBERS.exactly(message.key(at + 1)) == "100"
        if not spelled or (total and not is_larger_part) or starts_another:
            break
        total = total * 100 if spelled == 100 and 0 < total < 10 else total + spelled
        end, last = at + 1, spelled
    if total == 1 and not _is_counting_one(message, start):
        total = 0
    return (Decimal(total) if total else None), end


def _is_sign(message: Message, start: int) -> bool:
    """Whether what is written onto the front of a number leaves it a number, as in "EGP500" and "2-3"."""
    before = message.key(start - 1)
    if before == "-":
        return not (message.is_joined(start - 1) and message.key(start - 2).isalpha() and _is_code(message, start - 2))
    return not before.isalpha() or not _is_code(message, start - 1)


def _is_code(message: Message, at: int) -> bool:
    is_word = len(message.key(at)) > 1 and (message.term(at) or CURRENCIES.exactly(message.key(at)))
    return not (is_word or (message.key(at - 1)[:1].isdigit() and message.is_joined(at)))


def _is_counting_one(message: Message, at: int) -> bool:
    """Unlike the "one" of "the second one"."""
    following = at + 1 + (message.key(at + 1) == "-")
    counted = message.term(following) in ("bedrooms", "bathrooms", "evening", "noon", "oclock", "hours")
    adds_a_fraction = message.term(at + 1) == "and" and message.term(at + 2) in FRACTIONS
    labelled = message.term(at - 1) in ("at", "bedrooms", "bathrooms") or message.key(at - 1) == "past"
    return counted or adds_a_fraction or labelled or bool(_scale_at(message, at + 1))


def _digits(key: str, scale: int = 1) -> Decimal | None:
    try:
        value = numerals.amount(key, scale)
    except ValueError:
        return None
    return value if value < numerals.LARGEST else None


def _scale_at(message: Message, at: int) -> int | None:
    scale = SCALES.exactly(message.key(at)) if message.key(at).isalpha() else None
    return int(scale) if scale else None


def _is_metres(message: Message, start: int, value: Decimal) -> bool:
    label = _label_before(message, start)
    if label in ("size", "price"):
        return label == "size"
    if message.term(start - 1) == "at" and message.key(start + 1) == "م":  # It is "p.m.", and so no million.
        return True
    is_a_fraction = "." in message.key(start) and numerals.EITHER_WAY.fullmatch(message.key(start))  # "1.250M"
    return value / (1000 if is_a_fraction else 1) >= METRES_FROM and not is_currency(message, start + 2)


def _label_before(message: Message, start: int) -> Unit | None:
    """As in "the budget is 4m". A label that follows a number of its own is that number's."""
    at = message.before(start, skipping=(*_BETWEEN_LABEL_AND_NUMBER, "under", "over", "between"))
    if PERIODS.exactly(message.key(at)) and message.term(noun := message.before(at, ("it",))) == "instalment":
        at = noun  # "قسط شهري", "قسطها الشهري"
    at -= message.key(at) in (":", "=")
    before = message.key(at - 1)
    is_a_ref = message.is_joined(at - 1) and message.key(at - 2).isascii() and not _is_sign(message, at - 1)
    is_taken = (before[:1].isdigit() and not is_a_ref) or before in ("-", "+") or NUMBERS.exactly(before)
    if message.term(at) in ("deposit", "floor") and (
        is_taken or message.term(at - 1) == "percent" or _scale_at(message, at - 1)
    ):
        return None
    if message.term(at) in ("bedrooms", "bathrooms") and (is_taken or at < start - 2):
        return None
    return _UNITS.get(message.term(at))


def _with_unit(message: Message, number: Quantity) -> Quantity:
    at = number.end + (message.key(number.end) in ("-", "+") or message.term(number.end) in ("or more", "or less"))
    label = _label_before(message, number.start)
    after = at + (message.key(at) in ORDINAL_ENDINGS)
    if _counts_cheques(message, number, at):
        return replace(number, unit="cheques")
    if counted := _COUNTED.get(message.term(after)) if number.scale == 1 else None:
        return replace(number, unit=counted, end=after + 1)
    if paid_as := _paid_as(message, number, label):
        return paid_as
    if number.scale > 1:
        return replace(number, unit="price")
    if message.term(at) in ("bedrooms", "bathrooms"):
        return replace(number, unit=_UNITS[message.term(at)], end=at + 1)
    for end in (at + 2, at + 1):
        written = " ".join(message.key(each) for each in range(at, end))
        metres = "1" if written == "m2" or written == "م2" else AREAS.exactly(written)
        is_area = metres and message.key(end - 1)[:1].isalpha() and message.key(at)[:1].isalpha()
        if metres and is_area and message.term(number.start - 1) != "at":
            return replace(number, value=round(number.value * Decimal(metres), 2), unit="size", end=end)
    if is_currency(message, number.start - 1) or is_currency(message, number.end):
        return replace(number, unit="price")
    if label in ("bedrooms", "bathrooms") and number.value > 20:
        label = None
    return replace(number, unit=label)


def _counts_cheques(message: Message, number: Quantity, noun: int) -> bool:
    """Unlike the figures of "a 5000 cheque" and "the deal 3 cheque"."""
    is_an_id = message.term(number.start - 1) in ("deal", "tenancy", "number")
    is_an_id &= message.key(noun) in ("cheque", "chq", "شيك")
    return message.term(noun) == "cheque" and number.value in range(1, MOST_CHEQUES + 1) and not is_an_id


def _paid_as(message: Message, number: Quantity, label: Unit | None) -> Quantity | None:
    """An amount that is not a price: "1 million down", "instalments of 50k", "30,000 per metre"."""
    if label == "deposit" and message.term(number.end) == "month" and number.value <= 12:
        return replace(number, unit="other")  # So many months' rent, and no sum.
    after = number.end + is_currency(message, number.end)
    after += message.key(after) in ("as", "in", "ك")
    term = "deposit" if message.key(after) == "down" else message.term(after)
    leads_another = _number_at(message, after + 1) is not None and term != "per metre" and message.key(after) != "down"
    leads_another &= message.term(after + 2) != "years"
    if label in ("deposit", "instalment", "other") and message.term(number.end) not in ("bedrooms", "bathrooms"):
        return replace(number, unit=label)
    if term in ("deposit", "per metre") and not leads_another:
        return replace(number, unit=_UNITS[term], end=after + 1)
    is_periodic = any(PERIODS.exactly(message.key(at)) for at in range(after - 1, after + 2))
    is_of_a_plan = not message.terms.isdisjoint(("instalment", "deposit")) or message.places_of_words("down")
    is_spread = any(message.term(at - 2) == "over" for at in message.places_of("years"))  # "Over 8 years"
    is_a_rent = not message.terms.isdisjoint(("cheque", "tenancy", "renew", "commission"))  # Its deposit is a security.
    is_an_instalment = (is_periodic and (is_of_a_plan or is_spread)) or _is_paid_only_as_instalments_are(
        message, number
    )
    if is_an_instalment and not is_a_rent and number.value >= 1000:
        return replace(number, unit="instalment")
    return None


def _is_paid_only_as_instalments_are(message: Message, number: Quantity) -> bool:
    """No rent is quoted by the quarter or the half year. But in "8 million quarterly", the amount is a price."""
    every, words = frequency_at(message, number.end) or (None, range(0))
    if every not in ("quarter", "half_year") or "target" in message.terms or message.places_of_words(*_RENTING):
        return False
    return message.key(words.start).split()[0] in EACH or not message.terms.isdisjoint(("under", "or less"))


def _with_bound(message: Message, number: Quantity, starts: set[int]) -> Quantity:
    bound, words = bound_around(message, number.words, starts)
    return replace(number, start=words.start, bound=bound) if bound else number


def _with_ranges(message: Message, found: list[Quantity]) -> list[Quantity]:
    """In "3 to 5 million", the first number takes the second's scale and unit."""
    for at in range(len(found) - 1):
        low, high = found[at], found[at + 1]
        if not _is_range(message, low, high):
            continue
        shares_scale = low.scale == 1 and low.value * high.scale <= high.value
        value = low.value * high.scale if shares_scale else low.value
        if value < high.value:
            unit = high.unit or low.unit
            found[at] = replace(low, value=value, unit=unit, bound="min")
            found[at + 1] = replace(high, unit=unit, bound="max")
    return found


def _is_range(message: Message, low: Quantity, high: Quantity) -> bool:
    link = [at for at in range(low.end, high.start) if not is_currency(message, at) and message.term(at) != "the"]
    opener = message.term(message.before(low.start, skipping=("the",)))
    if low.bound or (low.unit and high.unit and low.unit != high.unit):
        return False
    if not link:
        return opener == "from" and high.bound == "max"
    if len(link) > 1:
        return False
    if message.term(link[0]) == "and":
        return opener == "between"
    return bool(high.unit or low.unit or high.value >= 1000) and (
        message.key(link[0]) in ("-", "–") or message.term(link[0]) in ("to", "or")
    )
