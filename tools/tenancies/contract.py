"""What a tenancy says, as a value: each change makes a new one, which a card shows and `changes.save` stores."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from store.brokerage.searching import TIMES_A_YEAR
from store.brokerage.stock import ListingValues
from store.brokerage.tenancies import SETTLED, ChequeState, Tenancy
from store.engine.tables import Json, from_mills, to_mills
from tools.fees import charges
from tools.language import dates, numbers
from tools.language.phrases import _, cause_of
from tools.language.text import fold, shorten
from tools.tenancies import schedule

_WITH_ITS_MONTH = re.compile(r"\b\d\d? [^\W\d]+,? 20\d\d\b")
_DETAILS = re.compile(rf"\b(?P<status>{'|'.join(ChequeState)})\b|#(?P<number>\S+)|\((?P<bank>[^()]+)\)")
_LINKING_WORDS = re.compile(r"(?<!\S)(?:on|dated|في|بتاريخ|يوم|:)(?!\S)|:\s")


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    def but(self, **values: Any) -> Self:
        return self.model_copy(update=values)


class ChequeValues(_Value):
    term: int = 0
    due: date
    amount_mills: int
    status: ChequeState = ChequeState.DUE
    number: str | None = None
    bank: str | None = None

    @classmethod
    def read(cls, text: str, currency: str, order: str | None = None) -> "ChequeValues":
        """From "50,000 on 2027-03-01", which may go on "#000123 (Mashreq) cleared". Raises `ValueError`."""
        details = {name: said for each in _DETAILS.finditer(text) for name, said in each.groupdict().items() if said}
        rest = fold(_DETAILS.sub(" ", text))
        try:
            if not (dated := dates.IN_DIGITS.search(rest) or _WITH_ITS_MONTH.search(rest)):
                raise ValueError(_("it has no date"))
            due = dates.read(dated[0], order or dates.order_of([dated[0]]))
            amount, written_in, _period = numbers.money(_LINKING_WORDS.sub(" ", rest.replace(dated[0], " ")).strip())
            if not amount or written_in not in (None, currency):
                raise ValueError(_("it has no amount in the rent's currency"))
        except ValueError as error:
            about = {"text": shorten(text, 40), "cause": cause_of(error)}
            raise ValueError(_("the cheque {text!r} cannot be read, as {cause}", **about)) from None
        return cls.model_validate({"due": due, "amount_mills": to_mills(amount), **details})


class Term(_Value):
    starts: date
    ends: date
    rent_mills: int
    period: str
    registration: str | None = None

    @property
    def months(self) -> Fraction:
        return schedule.months_in(self.starts, self.ends)


class Contract(Term):
    """Its own fields are of the latest term."""

    currency: str
    earlier_terms: tuple[Term, ...] = ()
    deposit_mills: int | None = None
    yearly_rise: float | None = None
    landlord: str | None = None
    landlord_phone: str | None = None
    last_day: date | None = None
    cheques: tuple[ChequeValues, ...] = ()

    @classmethod
    def of(cls, tenancy: Tenancy) -> "Contract":
        return cls.model_validate(tenancy)

    def cells(self) -> Json:
        """As JSON can hold them, and alike for contracts that say the same."""
        in_order = sorted(self.cheques, key=lambda each: (each.due, each.term, each.amount_mills, each.status))
        return self.but(cheques=tuple(in_order)).model_dump(mode="json")

    @property
    def moved_in(self) -> date:
        return self.earlier_terms[0].starts if self.earlier_terms else self.starts

    @property
    def until(self) -> date:
        return self.last_day or self.ends

    @property
    def total_mills(self) -> int:
        return sum(self._years)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.earlier_terms, Term.model_validate(self.model_dump()))

    @property
    def own_cheques(self) -> list[ChequeValues]:
        """Those of the latest term, without any that another has replaced."""
        own = (each for each in self.cheques if each.term == len(self.earlier_terms))
        return sorted((each for each in own if each.status != ChequeState.REPLACED), key=lambda each: each.due)

    @property
    def adds_up(self) -> bool:
        """Whether its cheques, if it has any, come to its rent."""
        return sum(each.amount_mills for each in self.own_cheques) in (0, self.total_mills)

    @property
    def latest_rent_mills(self) -> int:
        """In the term's last year."""
        return schedule.risen(self.rent_mills, self.yearly_rise, len(self._years) - 1)

    def shares_a_day_with(self, other: "Contract") -> bool:
        return max(self.moved_in, other.moved_in) <= min(self.until, other.until)

    def with_cheques(self, wanted: int | Sequence[ChequeValues]) -> "Contract":
        """In place of the latest term's. What has become of one is kept by the cheque that stands for it."""
        old, new = self.own_cheques, self._equal_cheques(wanted) if isinstance(wanted, int) else list(wanted)
        term = len(self.earlier_terms)
        replaced = [each.but(term=term) for each in new if each.status == ChequeState.REPLACED]
        new, by_date = [each for each in new if each.status != ChequeState.REPLACED], {each.due: each for each in old}
        formers = old if len(old) == len(new) else [by_date.get(each.due, each) for each in new]
        made = [_standing_for(former, each, term) for former, each in zip(formers, new, strict=True)]
        others = [each for each in self.cheques if each not in old and each not in replaced]
        return self.but(cheques=(*others, *replaced, *made)).ending_on(self.last_day)

    def with_deposit(self, charge: str) -> "Contract":
        """It is worked out as a quote's is, from a year's rent."""
        times = Decimal(TIMES_A_YEAR.get(self.period) or 12 / float(self.months))
        home = ListingValues(ref="", purpose="rent", currency=self.currency, period="year")
        deposit = charges.amount_of(charge, home, from_mills(self.rent_mills) * times)
        return self.but(deposit_mills=to_mills(deposit) or None)

    def following(self, before: "Contract") -> "Contract":
        """With its cheques fitted to a corrected term or rent. A date that a person chose stays."""
        old = self.own_cheques
        if not old or (self.starts, self.ends, self._years) == (before.starts, before.ends, before._years):
            return self
        was_usual, usual = before._equal_cheques(len(old)), self._equal_cheques(len(old))
        moved = {was.due: now.due for was, now in zip(was_usual, usual, strict=True)}
        amounts = self._amounts_after(before, _amounts(was_usual), _amounts(usual))
        pairs = zip(old, amounts, strict=True)
        new = (each.but(due=moved.get(each.due, each.due), amount_mills=mills) for each, mills in pairs)
        return self.but(cheques=(*(each for each in self.cheques if each not in old), *new)).ending_on(self.last_day)

    def renewed(self, term: Term) -> "Contract":
        """It has no cheques for the new term yet."""
        return self.ending_on(None).but(**dict(term), earlier_terms=self.terms)

    def as_of(self, term: int) -> "Contract":
        """Without the terms after that one. The first is 0."""
        cheques = tuple(each for each in self.cheques if each.term <= term)
        return self.but(**dict(self.terms[term]), earlier_terms=self.earlier_terms[:term], cheques=cheques)

    def going_on_from(self, corrected: "Contract") -> "Contract":
        """The terms of one that came from `as_of`, and then its own later ones."""
        count = len(corrected.terms)
        *earlier, latest = *corrected.terms, *self.terms[count:]
        cheques = (*corrected.cheques, *(each for each in self.cheques if each.term >= count))
        return corrected.but(**dict(latest), earlier_terms=tuple(earlier), cheques=cheques)

    def ending_on(self, last_day: date | None) -> "Contract":
        """Later cheques are cancelled, and any that an earlier ending cancelled are due again."""

        def state_of(cheque: ChequeValues) -> ChequeState:
            if cheque.status not in (ChequeState.DUE, ChequeState.CANCELLED):
                return cheque.status
            return ChequeState.CANCELLED if last_day and cheque.due > last_day else ChequeState.DUE

        return self.but(last_day=last_day, cheques=tuple(each.but(status=state_of(each)) for each in self.cheques))

    @property
    def _years(self) -> list[int]:
        return schedule.rent_by_year(self.starts, self.ends, self.rent_mills, self.period, self.yearly_rise)

    def _amounts_after(self, before: "Contract", was_usual: list[int], usual: list[int]) -> list[int]:
        """The difference in the rent goes on those that are still to be presented, if they can bear it."""
        old, amounts = self.own_cheques, _amounts(self.own_cheques)
        free = [at for at, each in enumerate(old) if each.status not in SETTLED]
        if amounts == was_usual and len(free) == len(old):
            return usual
        if self.adds_up or all(each.status != ChequeState.DUE for each in old):
            return amounts
        left = sum(amounts[at] for at in free) + self.total_mills - before.total_mills
        weights = usual if amounts == was_usual else amounts
        fitted = dict(zip(free, schedule.in_proportion(left, [weights[at] for at in free]), strict=True))
        return [fitted.get(at, each) for at, each in enumerate(amounts)] if min(fitted.values()) > 0 else amounts

    def _equal_cheques(self, count: int) -> list[ChequeValues]:
        if not count:
            return []
        days = schedule.cheque_dates(self.starts, self.ends, count)
        amounts = schedule.cheque_amounts(self._years, self.months, count)
        return [ChequeValues(due=day, amount_mills=mills) for day, mills in zip(days, amounts, strict=True)]


def _amounts(cheques: Sequence[ChequeValues]) -> list[int]:
    return [each.amount_mills for each in cheques]


def _standing_for(former: ChequeValues, new: ChequeValues, term: int) -> ChequeValues:
    status = former.status if new.status == ChequeState.DUE else new.status
    return new.but(term=term, status=status, number=new.number or former.number, bank=new.bank or former.bank)
