"""The kinds of value that a listing's field may hold: how each is read from text, put in words and asked for."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from store.engine.tables import from_mills, to_mills
from tools.kit import arguments
from tools.kit.homes import PURPOSE_NAMES, type_name
from tools.language import numbers, phones, shares, wording
from tools.language.phrases import _, joined
from tools.language.vocabulary import FREQUENCIES, PERIODS, PURPOSES, SALE_TYPES, STATUSES, Lexicon
from tools.listings import values
from tools.listings.plans import reading
from tools.listings.plans.terms import Terms
from tools.listings.plans.wording import share_in_words, terms_in_words
from tools.listings.wording import DELIVERY_NAMES, FREQUENCY_NAMES, STATUS_NAMES
from tools.places.wording import place_name
from tools.sheets import cells
from tools.sheets.reading import Several


class Setting(NamedTuple):
    """What a text leaves unsaid, and the firm or a column's header says."""

    countries: tuple[str | None, ...]
    size_unit: float  # In m².
    scale: int = 1
    is_of_percentages: bool = False
    every: str | None = None


def _as_it_is(held: Any, _currency: str) -> str:
    return str(wording.number(held) if isinstance(held, float) else held)


@dataclass(frozen=True, eq=False)
class Kind:
    """A reader raises `ValueError`, with the cause."""

    read: Callable[[str], Any]
    in_words: Callable[[Any, str], str] = _as_it_is  # From a value and the listing's currency.
    names: Mapping[Any, str] = field(default_factory=dict)  # The values that have words of their own.
    read_in: Callable[[Setting, str], Any] | None = None  # In place of `read`, once the setting is known.
    argument: Any = arguments.Several  # The type of a filter on it.
    is_money: bool = False  # Then it is stored in mills.


def _one_of(lexicon: Lexicon, names: Mapping[str, str]) -> Kind:
    return Kind(lambda text: cells.meaning(lexicon, text), names=names)


def _mills(setting: Setting, text: str) -> int:
    if numbers.percentage(values.figure(text)) is not None:
        raise ValueError(_("it holds no amount"))
    return to_mills(numbers.money(text, setting.scale).amount or Decimal(0))


def _instalment(setting: Setting, text: str) -> Several:
    often = FREQUENCIES.within(re.sub(r"[\d,.]{3,}", "", text)) or setting.every
    amount = _mills(setting, re.sub("quarter(?:ly)?|ربع سنوي", "", text.lower()))
    return Several(instalment=amount or None, **({"every": often} if often else {}))


def _share(setting: Setting, text: str) -> str:
    return shares.read(text, scale=setting.scale, is_a_percentage=setting.is_of_percentages)


def _money_in_words(mills: int, currency: str) -> str:
    return wording.money(from_mills(mills), currency)


def _lump_sums_in_words(stored: str, currency: str) -> str:
    return terms_in_words(Terms(lump_sums=reading.lump_sums(stored)), currency)


def _plans_in_words(stored: str, currency: str) -> str:
    return joined("; ", [terms_in_words(each, currency) for each in reading.stored_plans(stored)])


def _columns_in_words(stored: str, _currency: str) -> str:
    return "; ".join(f"{header}: {cell}" for header, cell in json.loads(stored).items())


TEXT = Kind(str)
PROSE = Kind(cells.without_markup)  # A phone that is found in it is made private.
LABEL = Kind(cells.name)
NAME = Kind(values.proper_name)
PERSON = Kind(cells.words_only)
PLACE = Kind(values.name, lambda name, _currency: place_name(name))
COMPOUND = Kind(values.proper_name, PLACE.in_words)
CODE = Kind(cells.ref)
LINK = Kind(cells.url)
LINKS = Kind(cells.urls)
DAY = Kind(cells.day_in_either_order, lambda day, _currency: wording.day(date.fromisoformat(day)))
YES_OR_NO = Kind(cells.yes_or_no, names={True: _("yes"), False: _("no")}, argument=bool)
COUNT = Kind(values.bedrooms, argument=arguments.Count)
ROOMS = Kind(numbers.rooms, argument=arguments.Count)  # There may be half of one.
YEARS = Kind(values.years, argument=arguments.Count)
CHEQUES = Kind(values.cheques)
FLOOR = Kind(values.floor, names={0: _("ground")}, argument=int)
LATITUDE = Kind(lambda text: cells.degrees(90, text))
LONGITUDE = Kind(lambda text: cells.degrees(180, text))
AREA = Kind(
    numbers.area,
    lambda size, _currency: wording.area(size),
    read_in=lambda setting, text: numbers.area(text, setting.size_unit),
    argument=arguments.Size,
)
MONEY = Kind(values.figure, _money_in_words, read_in=_mills, argument=arguments.Amount, is_money=True)
PRICE = Kind(values.price, _money_in_words, read_in=_mills, argument=arguments.Amount, is_money=True)  # Never nought.
INSTALMENT = Kind(values.price, _money_in_words, read_in=_instalment, is_money=True)
SHARE = Kind(shares.read, share_in_words, read_in=_share)  # Of the price, or an amount.
LUMP_SUMS = Kind(values.lump_sums, _lump_sums_in_words)
PLANS = Kind(values.more_plans, _plans_in_words)
PHONES = Kind(
    str,
    lambda listed, _currency: joined(", ", map(wording.phone, listed.split(", "))),
    read_in=lambda setting, text: ", ".join(phones.all_in(setting.countries, text)),
)
COLUMNS = Kind(str, _columns_in_words)  # A sheet's own, as JSON.

CURRENCY = Kind(lambda text: numbers.shorthand(text) or values.currency(text))
DELIVERY = Kind(values.delivery, names=DELIVERY_NAMES)
FINISHING = Kind(
    values.finishing,
    names={"finished": _("fully finished"), "semi_finished": _("semi-finished"), "core_and_shell": _("core and shell")},
)
FREQUENCY = _one_of(FREQUENCIES, FREQUENCY_NAMES)
FURNISHING = Kind(values.furnished, names=YES_OR_NO.names)
PERIOD = _one_of(PERIODS, wording.PERIODS)
PHASE = Kind(values.phase)
PURPOSE = _one_of(PURPOSES, PURPOSE_NAMES)
SALE_TYPE = _one_of(SALE_TYPES, {"primary": _("primary"), "resale": _("resale")})
STATUS = _one_of(STATUSES, STATUS_NAMES)
TYPE = Kind(values.home_type, lambda name, _currency: type_name(name))
