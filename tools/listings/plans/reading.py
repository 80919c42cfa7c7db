"""Reading plans from words, in a cell, an argument or a message. What cannot be read raises `ValueError`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tools.language import numbers, shares
from tools.language.phrases import _
from tools.language.text import fold
from tools.language.vocabulary import CURRENCIES, FREQUENCIES
from tools.listings.plans.terms import MONTHS_BETWEEN, THE_REST, LumpSum, Terms, Timing

MOST_PLANS = 8
MOST_MONTHS = 480
LONGEST = 2000  # Characters.

_CURRENCY = f"(?:{'|'.join(map(re.escape, sorted(CURRENCIES.phrases, key=len, reverse=True)))})"
_SCALE = r"(?:[%٪]|(?:percent|k|mn?|million|thousand|الف|مليون|ملايين|في الميه|بالميه)\b)"
_FIGURE = rf"(?:(?<![a-z]){_CURRENCY} ?|(?<![a-z\d./-])(?<!\d,))\d+(?:[,.]\d+)*+(?: ?{_SCALE})?+"
_UNIT = r"(?:months?|years?|yrs?|y|شهور|شهرا?|اشهر|سنين|سنوات|سنه)\b"
_AMOUNT = rf"(?P<share>{_FIGURE}(?! ?-?{_UNIT})(?: ?{_CURRENCY}\b)?|(?:نص )?مليون)"
_PERCENT = r"(?P<share>\d+(?:\.\d+)? ?[%٪])"
_SHARE = rf"(?:{_AMOUNT}|(?P<rest>\b(?:the )?(?:rest|balance|remainder)|الباقي))"
_FILLER = r"(?: (?:more|extra|is|due|paid|payable|payment|lump sum|second payment|دفعه|تانيه|ثانيه|كمان))* "
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "six": 6, "تلات": 3, "ثلاث": 3, "ثلاثه": 3, "ست": 6, "سته": 6}
_SPAN = rf"(?P<span>(?:\d{{1,3}}(?:\.\d+)?|{'|'.join(_COUNTS)})[ -]?{_UNIT}|(?:شهرين|سنتين|شهر|سنه)\b)"
_DELIVERY = r"(?:(?:the )?(?:delivery|hand ?over|completion)|(?:ال)?(?:استلام|تسليم))"
_AFTER_DELIVERY = rf"(?:after|post|from|بعد|من)[ -]{_DELIVERY}"
_OVER = r"(?:over|in|within|علي|خلال)"
_DOWN = r"(?:down ?payment|down\b|dp\b|deposit|upfront|(?:ال|ك)?مقدم|(?:ال)?دفعه (?:ال)?اولي)"
_MAINTENANCE = r"(?:maintenance(?: deposit| fees?)?|(?:وديعه )?(?:ال)?صيانه)"
_DISCOUNT = r"(?:discount|(?:ال)?خصم)"
_CASH = r"(?:(?:for |in |if paid in )?cash|(?:ال|لل)?كاش|نقدا?ي?)"
_OFTEN = r"(?:monthly|quarterly|yearly|(?:a|per|every|each) |شهري|ربع|كل )"
_LINK = r"(?: (?:of|is|at))?:? ?ب?"
_WHEN: list[tuple[Timing, str]] = [
    ("spread", rf"{_OVER} {_SPAN} {_AFTER_DELIVERY}"),
    ("spread", rf"{_AFTER_DELIVERY} {_OVER} {_SPAN}"),
    ("after_delivery", rf"(?:بعد )?{_SPAN} {_AFTER_DELIVERY}"),
    ("after_delivery", rf"{_AFTER_DELIVERY}(?: بـ? ?{_SPAN})?"),
    ("on_delivery", rf"(?:on|at|upon|عند|مع|علي|وقت|دفعه) {_DELIVERY}"),
    ("before_delivery", r"(?:during|اثناء|خلال) (?:فتره )?(?:construction|الانشاء|البناء)"),
    ("before_delivery", rf"(?:before|until|قبل|حتي) {_DELIVERY}"),
    ("after_signing", rf"(?:after|بعد) {_SPAN}"),
    ("after_signing", rf"{_SPAN} later"),
    ("after_signing", r"(?:on|at|upon|عند) (?:the )?(?:contract|signing|التعاقد)"),
    ("on_day", r"(?:on|في|يوم) (?P<day>\d{4}-\d\d-\d\d)"),
    ("yearly", r"(?:(?:extra|lump sum) (?:every|each|a) year|(?:annual|yearly) (?:payment|lump sum)s?|دفعه سنويه)"),
]
# Dubai's shorthand: before and on handover, or the down payment and then those two.
_SPLIT = re.compile(
    rf"(?<![\w/.,])(\d\d?)/(\d\d?)(?:/(\d\d?))?(?![\d/])"
    rf"(?P<later>(?: plan)?,? {_AFTER_DELIVERY}(?: (?:{_OVER} )?{_SPAN})?)?"
)
_BETWEEN_PLANS = re.compile(r"\n|\||;|؛| / | or | او ")
_LEFT_OVER = re.compile(rf"{_PERCENT}|(?<![\d+])[1-9][\d,.]{{3,}}\d|\d+ ?{_SCALE}")


class Clause(NamedTuple):
    """One thing that a text says of a plan, and where in the folded text it says so."""

    about: str
    value: Any
    start: int
    end: int
    currency: str | None = None


@dataclass(frozen=True)
class WrittenPlan:
    """A plan's terms, with what can be settled only once the listing's price is known."""

    terms: Terms
    maintenance: str | None = None
    discount: str | None = None
    instalment_share: str | None = None  # As in "1% monthly".

    def at(self, list_price: Decimal | None) -> Terms:
        terms = self.terms
        if self.discount and list_price and not terms.price:
            terms = replace(terms, price=list_price - shares.amount_of(self.discount, list_price))
        if self.instalment_share and (price := terms.price or list_price):
            terms = replace(terms, instalment=shares.amount_of(self.instalment_share, price))
        return terms


def _share(found: re.Match[str]) -> str:
    return THE_REST if found.groupdict().get("rest") else shares.read(found["share"])


def _amount(found: re.Match[str]) -> Decimal | None:
    return numbers.money(found["share"]).amount


def _months(found: re.Match[str]) -> int | None:
    if not (span := found.groupdict().get("span")):
        return None
    digits = re.match(r"[\d.]+", span)
    count = float(digits[0]) if digits else 2 if span.endswith("ين") and " " not in span else 1
    months = round(_COUNTS.get(re.split("[ -]", span)[0], count) * (12 if re.search("y|سن", span) else 1))
    if months > MOST_MONTHS:
        raise ValueError(_("it is not a number of years"))
    return months


def _lump_sum(timing: Timing) -> Callable[[re.Match[str]], LumpSum]:
    def read(found: re.Match[str]) -> LumpSum:
        day, months = found.groupdict().get("day"), _months(found)
        if timing == "spread" and not months:
            raise ValueError(_("it is not a number of years"))
        try:
            due = date.fromisoformat(day) if day else None
        except ValueError:
            raise ValueError(_("there is no such day as {day}", day=day)) from None
        return LumpSum(_share(found), timing, months or (0 if timing == "after_signing" else None), due)

    return read


def _years(found: re.Match[str]) -> float | None:
    months = _months(found)
    return round(months / 12, 2) if months else None


def _years_of_instalments(found: re.Match[str]) -> float | None:
    often = FREQUENCIES.within(found[2])
    return round(int(found[1]) * MONTHS_BETWEEN[often] / 12, 2) if often else None


# Each takes its words away from those after it.
_GRAMMAR: list[tuple[str, str, Callable[[re.Match[str]], Any]]] = [
    *(("lump_sum", f"{_SHARE}{_FILLER}{when}", _lump_sum(timing)) for timing, when in _WHEN),
    ("lump_sum", rf"(?:{_DELIVERY} payment|دفعه {_DELIVERY}){_LINK}{_AMOUNT}", _lump_sum("on_delivery")),
    ("lump_sum", rf"(?:(?:annual|yearly) payments?|دفعه سنويه){_LINK}{_AMOUNT}", _lump_sum("yearly")),
    ("aside", rf"{_DELIVERY}:?(?: in| within| after| خلال| بعد)? {_SPAN}|0 ?[%٪] (?:interest|فوائد|فوايد)", bool),
    ("down_payment", rf"\b(?:no|zero|without|بدون) {_DOWN}", lambda _found: "0%"),
    ("down_payment", rf"(?:ال|ب)?مقدم{_LINK}{_AMOUNT}", _share),
    ("down_payment", rf"{_AMOUNT} ?(?:{_DOWN}|(?:on |at )?(?:booking|reservation)|عند الحجز)", _share),
    ("down_payment", rf"{_DOWN}{_LINK}{_AMOUNT}", _share),
    ("maintenance", rf"{_AMOUNT} ?{_MAINTENANCE}(?!{_LINK}\d+(?:\.\d+)? ?[%٪])", _share),
    ("maintenance", rf"{_MAINTENANCE}{_LINK}{_AMOUNT}", _share),
    ("cash_discount", rf"{_AMOUNT} (?:{_CASH} {_DISCOUNT}|(?:{_DISCOUNT}|off) {_CASH})", _share),
    ("cash_discount", rf"(?:{_CASH} (?:with a |ب)?{_DISCOUNT}|{_DISCOUNT} {_CASH}){_LINK}{_AMOUNT}", _share),
    ("cash_discount", rf"{_CASH},? (?:at|with)(?: a)? {_AMOUNT} (?:off|{_DISCOUNT})", _share),
    ("cash_discount", rf"{_DISCOUNT}{_LINK}{_AMOUNT} {_CASH}", _share),
    ("discount", rf"{_AMOUNT} (?:{_DISCOUNT}|off\b)", _share),
    ("discount", rf"{_DISCOUNT}{_LINK}{_AMOUNT}", _share),
    ("price", rf"(?:price|total|\bat|(?:ال|ب)?سعر|(?:ال)?اجمالي){_LINK}{_AMOUNT}(?<![%٪])", _amount),
    ("financed", rf"{_PERCENT}(?= (?:in )?(?:(?:equal )?instal+ments )?{_OVER} \d)", _share),
    ("share_a_month", rf"{_PERCENT} (?:monthly|(?:a|per|every|each) month|شهريا?|كل شهر)", _share),
    ("instalment", rf"(?:instal+ments?|(?:ال)?قسط){_LINK}{_AMOUNT}", _share),
    ("instalment", rf"(?!\d{{1,3}} {_OFTEN}){_AMOUNT}(?= ?{_OFTEN})", _share),  # Not "28 quarterly instalments".
    ("years", rf"(?=\d+(?:\.\d+)?[ -]?(?:y|سن)|سنتين){_SPAN}", _years),
    ("years", rf"{_OVER} {_SPAN}", _years),
]
_compiled = cache(re.compile)  # When first needed, as that takes a while.
_COUNTED = re.compile(r"(?<![\d.,])(\d{1,3}) (?:equal )?([a-z -]+ instal+ments|قسط\D+)")


def clauses(folded: str) -> tuple[list[Clause], str]:
    """What a folded text says of a plan, in its order, and the text with those words blanked out."""
    found = list(_splits(folded))
    rest = _without(folded, found)
    for about, pattern, read in _GRAMMAR:
        new = [Clause(about, read(each), *each.span(), _currency(each)) for each in _compiled(pattern).finditer(rest)]
        found, rest = [*found, *new], _without(rest, new)
    return sorted(found, key=lambda each: each.start), rest


@lru_cache(maxsize=4096)
def plans(text: str, *, among_other_things: bool = False) -> tuple[WrittenPlan, ...]:
    """As in "10% down, 8 years, quarterly", or several such, a line each or with "or" between them.

    A figure that is not understood may be a payment, and so spoils it, unless the text is `among_other_things`.
    """
    if len(text) > LONGEST:
        raise ValueError(_("it is too long"))
    folded = re.sub(r"[^\S\n]+", " ", fold(text))
    pieces = [""]
    for piece in _BETWEEN_PLANS.split(folded):
        if _repeats(pieces[-1], piece):
            pieces.append("")
        pieces[-1] += f"{piece}, "
    if len(pieces) > MOST_PLANS:
        raise ValueError(_("it holds more than {most} plans", most=MOST_PLANS))
    return tuple(_plan(each, among_other_things=among_other_things) for each in pieces)


def stored_plans(lines: str) -> list[Terms]:
    return [plans(line)[0].terms for line in lines.splitlines()]


@lru_cache(maxsize=4096)
def lump_sums(text: str) -> tuple[LumpSum, ...]:
    found, rest = clauses(fold(text))
    if not found or any(each.about != "lump_sum" for each in found) or re.search(r"\d", rest):
        raise ValueError(_("write a lump sum like 5% after 3 months, or 10% on delivery"))
    return tuple(each.value for each in found)


def _splits(folded: str) -> Iterator[Clause]:
    for found in _SPLIT.finditer(folded):
        *first, last = (int(each) for each in found.group(1, 2, 3) if each)
        if sum(first) + last != 100:
            if all(each % 5 == 0 for each in (*first, last)) and sum(first) + last > 50:  # Otherwise it is a date.
                raise ValueError(_("its parts come to {total}%, not 100%", total=sum(first) + last))
            continue
        months = _months(found)
        timing: Timing = "spread" if months else "after_delivery" if found["later"] else "on_delivery"
        if len(first) == 2:
            yield Clause("down_payment", f"{first[0]}%", *found.span())
        yield Clause("lump_sum", LumpSum(THE_REST, "before_delivery"), *found.span())
        yield Clause("lump_sum", LumpSum(f"{last}%", timing, months), *found.span())


def _currency(found: re.Match[str]) -> str | None:
    return CURRENCIES.within(re.sub(r"[\d.,]", " ", found.groupdict().get("share") or ""))


def _without(text: str, taken: list[Clause]) -> str:
    for each in taken:
        text = text[: each.start] + "_" * (each.end - each.start) + text[each.end :]
    return text


def _repeats(earlier: str, piece: str) -> bool:
    """Whether a piece begins another plan: it gives again what a plan has one of."""

    def singles(text: str) -> set[str]:
        found = clauses(text)[0]
        is_whole = any(each.about == "lump_sum" and each.value.share == THE_REST for each in found)
        has_one = {each.about for each in found} & {"down_payment", "years", "price"}
        return has_one | ({"years"} if is_whole else set())

    return bool(earlier) and not singles(earlier).isdisjoint(singles(piece))


def _plan(folded: str, *, among_other_things: bool) -> WrittenPlan:
    found, rest = clauses(folded)
    said: dict[str, Any] = {}
    for each in (each for each in found if each.about not in ("lump_sum", "aside")):
        if said.setdefault(each.about, each.value) != each.value:
            raise ValueError(_("its plans cannot be told apart: put each on a line of its own"))
    if among_other_things:
        said = {about: each for about, each in said.items() if about not in ("price", "discount", "instalment")}
    elif left := _LEFT_OVER.search(rest):
        raise ValueError(_("it does not say what {figure} is for", figure=left[0].strip(",.")))
    if "years" not in said and (counted := _COUNTED.search(rest)):
        said["years"] = _years_of_instalments(counted)
    often = FREQUENCIES.all_within(rest)
    if "share_a_month" in said:
        said["instalment"], often = said["share_a_month"], {"month"}
    instalment, is_a_share = said.get("instalment"), said.get("instalment", "").endswith("%")
    terms = Terms(
        price=said.get("price"),
        down_payment=said.get("down_payment"),
        years=said.get("years"),
        every=often.pop() if len(often) == 1 else None,
        instalment=Decimal(instalment) if instalment and not is_a_share else None,
        lump_sums=tuple(each.value for each in found if each.about == "lump_sum"),
    )
    if not terms and "maintenance" not in said:
        raise ValueError(_("it holds no down payment and no years"))
    _require_a_whole(terms, said.get("financed"))
    return WrittenPlan(terms, said.get("maintenance"), said.get("discount"), instalment if is_a_share else None)


def _require_a_whole(terms: Terms, financed: str | None) -> None:
    """As far as percentages alone can tell."""
    parts = list(filter(None, [terms.down_payment, financed, *(each.share for each in terms.lump_sums)]))
    total = sum(Decimal(each[:-1]) for each in parts if each.endswith("%"))
    is_all_said = financed and terms.down_payment and all(each.endswith("%") for each in parts)
    if total > 100 or (is_all_said and total < 100):
        raise ValueError(_("its parts come to {total}%, not 100%", total=numbers.plain(Decimal(total))))
