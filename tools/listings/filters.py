"""The one filter on listings, for searches, customers' needs and changes to many, and how it is put in words."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Self

import pydantic

from store.brokerage.listings import READY
from store.brokerage.searching import Range
from store.engine.tables import Json, to_mills
from tools.kit import homes, terms
from tools.kit.arguments import Currency, Extent, Line, Sum, about, alternatives
from tools.kit.finding import Finder
from tools.kit.homes import GROUND_FLOOR, PURPOSE_NAMES, UNSAID, type_name
from tools.kit.spreading import Arguments, with_optional
from tools.kit.views import filled
from tools.language import wording
from tools.language.numbers import unambiguous
from tools.language.phrases import Phrase, _, joined, plural
from tools.language.vocabulary import AMENITIES
from tools.listings import kinds
from tools.listings.arguments import Excluded, Features, Holder, PermitExpiryBy, VacantBy
from tools.listings.fields import FIELDS, Field
from tools.listings.stock_finders import ages, owners_asked_about
from tools.listings.wording import AMENITY_NAMES, STATUS_NAMES, place, years_in_words
from tools.places.arguments import Cities, Compounds, Developer, Districts, SourceName


class Test(NamedTuple):
    """What a filter asks of a column."""

    field: Field
    side: str  # equal, least or most.
    column: str

    @property
    def argument(self) -> Any:
        declared = getattr(self.field.filters, self.side)
        return Annotated[self.field.kind.argument, UNSAID] if declared is True else declared


_OF_FIELDS = {
    prefix + field.name: Test(field, side, field.column)
    for field in FIELDS.values()
    for side, prefix in (("equal", ""), ("least", "min_"), ("most", "max_"))
    if field.filters and getattr(field.filters, side)
}
TESTS = _OF_FIELDS | {
    "developer": Test(FIELDS["developer"], "equal", "developer"),
    "source": Test(FIELDS["source"], "equal", "source"),
    "min_years": Test(FIELDS["years"], "least", "years"),
    "permit_expiry_by": Test(FIELDS["permit_expiry"], "most", "permit_expiry"),
    # These columns are worked out.
    "delivery_by": Test(FIELDS["delivery"], "most", "delivery_year"),
    "max_down_payment": Test(FIELDS["down_payment"], "most", "down_mills"),
    "max_monthly": Test(FIELDS["instalment"], "most", "monthly_mills"),
}
AMOUNTS = ("min_price", "max_price", *(name for name, test in TESTS.items() if test.column.endswith("_mills")))
# The words for these need no label before them.
_SELF_EXPLAINING = {
    *("city", "district", "compound", "developer", "price", "currency"),
    *("down_payment", "years", "delivery", "size", "finishing", "owner", "building", "permit_expiry"),
}


@with_optional({name: test.argument for name, test in _OF_FIELDS.items()})
class _PlacesPricesAndFields(Arguments):
    city: Cities | None = None
    district: Districts | None = None
    compound: Compounds | None = None
    developer: Developer | None = None
    type: homes.PropertyTypes | None = None
    purpose: homes.Purpose | None = None
    min_price: homes.MinPrice | None = None
    max_price: homes.MaxPrice | None = None
    currency: Currency | None = None
    period: homes.Period | None = None
    max_down_payment: terms.MaxDownPayment | None = None
    max_monthly: terms.MaxMonthly | None = None
    min_years: terms.Years | None = None
    delivery_by: terms.DeliveryBy | None = None


class Wishes(_PlacesPricesAndFields):
    """The filters that a customer's needs may hold too."""

    words: Features | None = None
    exclude: Excluded | None = None

    @property
    def given(self) -> Json:
        return {name: value for name, value in vars(self).items() if value is not None}

    def but(self, /, **values: Any) -> Self:
        """A copy with those values, which have been checked already. An empty one drops its filter."""
        if unknown := values.keys() - vars(self).keys():
            raise TypeError(f"There is no filter {', '.join(sorted(unknown))}")
        stated = filled(values)
        amounts = {name: Decimal(str(stated[name])) for name in AMOUNTS if name in stated}
        return self.model_copy(update=dict.fromkeys(values) | stated | amounts)

    def settled(self, size_unit: str) -> Self:
        """With sizes in m², and with the currency and period that an amount was written in."""
        wanted: Json = {}
        for name, value in self.given.items():
            if isinstance(value, Sum):
                period = value.period if name in ("min_price", "max_price") else None
                wanted = filled({"currency": value.currency, "period": period}) | wanted
            if not value and name.startswith("min_") and name != "min_floor":  # It says nothing.
                value = None
            wanted[name] = value.in_m2(size_unit) if isinstance(value, Extent) else value
        return self.but(**wanted)

    def as_json(self) -> Json:
        return {name: wording.number(value) if name in AMOUNTS else value for name, value in self.given.items()}

    def as_arguments(self) -> Json:
        """For a button to repeat. A size names its unit, which need not be the firm's."""
        plain = self.as_json()
        sizes = [name for name in plain if name in TESTS and TESTS[name].field.kind is kinds.AREA]
        in_feet = wording.SIZE_UNIT.get() == "sqft"
        return plain | {name: f"{unambiguous(plain[name])} sqm" for name in sizes if in_feet}

    def tests(self) -> list[tuple[Test, Any]]:
        """Each with its value as the column holds it."""
        given = self.given
        asked = (name for name in TESTS if name in given)
        return [(TESTS[name], to_mills(given[name]) if name in AMOUNTS else given[name]) for name in asked]


_Days = Annotated[int, pydantic.Field(ge=0, le=36_500)]
_AGES = Finder(ages, is_name=True)


class Filter(Wishes):
    status: Literal["available", "under_offer", "sold", "rented", "off_market", "any"] | None = None
    source: SourceName | None = None
    agent: Holder | None = None
    owner: Annotated[Line, about("name or phone"), Finder(owners_asked_about, is_name=True, novelty=2)] | None = None
    min_days_listed: Annotated[_Days, _AGES.taking("min")] | None = None
    max_days_listed: Annotated[_Days, _AGES.taking("max")] | None = None
    untouched_days: Annotated[_Days, about("no edit, viewing or offer"), _AGES.taking("untouched")] | None = None
    vacant_by: VacantBy | None = None
    permit_expiry_by: PermitExpiryBy | None = None

    @staticmethod
    def of(**values: Any) -> "Filter":
        return _ANY.but(**values)

    @property
    def has_budget(self) -> bool:
        return bool(self.min_price) or self.max_price is not None

    def days_listed(self, today: date) -> Range | None:
        """As the first and the last day on which it may have been listed."""
        ends = (self.max_days_listed, self.min_days_listed)
        first, last = (None if days is None else (today - timedelta(days)).isoformat() for days in ends)
        return Range(first, last) if first or last else None

    def over(self, needs: "Filter") -> "Filter":
        """What is asked for now replaces a saved need, as a number does bounds on it. Exclusions add up."""
        kept = needs.given
        for asked, _value in self.tests():
            for name in kept.keys() & TESTS.keys():
                if TESTS[name].column == asked.column and "equal" in (TESTS[name].side, asked.side):
                    del kept[name]
        excluded = homes.exclusions(", ".join(filter(None, (needs.exclude, self.exclude))))
        return Filter.of(**kept | self.given | {"exclude": excluded})

    def in_words(self, currency: str | None, period: str | None) -> Json:
        """All but its places, type, purpose and currency, by what each is about."""

        def money(amount: Decimal | None, per: str | None = None) -> str | None:
            return None if amount is None else wording.money(amount, currency, per)

        down, monthly = money(self.max_down_payment), money(self.max_monthly, "month")
        untouched = _days(self.untouched_days) if self.untouched_days else None
        described = {
            "price": _bounds(money(self.min_price or None, period), money(self.max_price, period)),
            "down_payment": down and _("up to {most} down", most=down),
            "monthly": monthly and _("instalments up to {most}", most=monthly),
            "years": self.min_years and _("a plan of {years} or more", years=years_in_words(self.min_years)),
            "delivery": None if self.delivery_by is None else _delivery(self.delivery_by),
            "vacant": self.vacant_by and _("vacant by {day}", day=wording.day(date.fromisoformat(self.vacant_by))),
            **self._fields_in_words(currency or ""),
            "exclude": self.exclude and _excluded(self.exclude),
            "owner": self.owner and _("owned by {owner}", owner=str(self.owner)),
            "permit_expiry": self.permit_expiry_by and _expiring(self.permit_expiry_by),
            "days_listed": _listed_for(self.min_days_listed, self.max_days_listed),
            "untouched_days": untouched and _("untouched for {days}", days=untouched),
        }
        as_they_are = {name: getattr(self, name) for name in ("developer", "source", "agent", "words", "status")}
        return filled(described | as_they_are)

    def _fields_in_words(self, currency: str) -> Json:
        asked: dict[Field, Json] = {}
        for test, value in self.tests():
            if test.field.filters:
                asked.setdefault(test.field, {})[test.side] = value
        return {field.name: _sides_in_words(field.kind, sides, currency) for field, sides in asked.items()}


_ANY = Filter()


def subject(name: str) -> str:
    """What a filter is about, under which name a result speaks of it."""
    return name.removeprefix("min_").removeprefix("max_").removesuffix("_by")


def filter_in_words(name: str, value: str | int) -> str:
    match name:
        case "city" | "district" | "compound" if not isinstance(value, Phrase):
            return place(*alternatives(str(value)))
        case "type":
            return joined(_(" or "), map(type_name, alternatives(str(value))))
        case "purpose":
            return PURPOSE_NAMES[str(value)]
        case "status":
            return STATUS_NAMES[str(value)]
        case "bedrooms":
            return _bedrooms(value)
        case "bathrooms":
            return _("{count} bathrooms", count=value)
        case "floor":
            return _("floor: {which}", which=value)
        case "source":
            return _("from {source}", source=value)
        case "agent":
            return _("held by {agent}", agent=value)
        case "words":
            return _("“{words}”", words=_features_in_words(str(value)))
        case _ if name in FIELDS and name not in _SELF_EXPLAINING:
            return _("{label}: {value}", label=FIELDS[name].label, value=value)
    return value if isinstance(value, str) else str(value)


def _bedrooms(wanted: str | int) -> str:
    """From a number, or from bounds that are in words already, such as "up to 2"."""
    if isinstance(wanted, int):
        return plural("{n} bedroom", "{n} bedrooms", wanted)
    return _("{count} bedroom", count=wanted) if wanted.split()[-1] == "1" else _("{count} bedrooms", count=wanted)


def _features_in_words(asked: str) -> str:
    """In the reader's language, if they are all amenities by their own names."""
    named = AMENITIES.phrases_within(asked)
    is_known = " ".join(named) == asked and all(each in AMENITY_NAMES for each in named)
    return joined(", ", [AMENITY_NAMES[each] for each in named]) if is_known else asked


def _sides_in_words(kind: kinds.Kind, sides: Json, currency: str) -> Any:
    words = {side: kind.in_words(value, currency) for side, value in sides.items()}
    if "equal" not in sides:
        return _bounds(words.get("least"), words.get("most"))
    value = sides["equal"]
    return value if kind in (kinds.COUNT, kinds.CHEQUES) else kind.names.get(value, words["equal"])


def _bounds(least: str | None, most: str | None) -> str | None:
    if least == most:
        return least
    if least and most:
        return _("from {least} up to {most}", least=least, most=most)
    return _("up to {most}", most=most) if most else _("{least} or more", least=least)


def _excluded(listed: str) -> str:
    names = (_("ground floor") if each == GROUND_FLOOR else type_name(each) for each in alternatives(listed))
    return _("not {what}", what=joined(_(" or "), names))


def _days(count: int) -> str:
    return plural("{n} day", "{n} days", count)


def _listed_for(least: int | None, most: int | None) -> str | None:
    span = _bounds(_days(least) if least else None, None if most is None else _days(most))
    return span and _("time since listed: {span}", span=span)


def _expiring(day: str) -> str:
    return _("permit expires by {day}", day=wording.day(date.fromisoformat(day)))


def _delivery(year: int) -> str:
    return _("ready") if year == READY else _("delivered by {year}", year=year)
