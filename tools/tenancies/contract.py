"""What a tenancy says, as a value: each change makes a new one, which a card shows and `changes.save` stores."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from store.brokerage.tenancies import ChequeState, Tenancy
from store.engine.tables import Json, to_mills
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
    def first_year_mills(self) -> int:
        return self._years[0]

    @property
    def own_cheques(self) -> list[ChequeValues]:
        """Those of the latest term, without any that another has replaced."""
        own = (each for each in self.cheques if each.term == len(self.earlier_terms))
        return [each for each in own if each.status != ChequeState.REPLACED]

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

    def following(self, before: "Contract") -> "Contract":
        """With as many cheques as before, made afresh if the term or its rent has changed."""
        is_the_same = (self.starts, self.ends, self._years) == (before.starts, before.ends, before._years)
        return self if is_the_same else self.with_cheques(len(self.own_cheques))

    def renewed(self, term: Term) -> "Contract":
        """It has no cheques for the new term yet."""
        earlier = (*self.earlier_terms, Term.model_validate(self.model_dump()))
        return self.ending_on(None).but(**dict(term), earlier_terms=earlier)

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

    def _equal_cheques(self, count: int) -> list[ChequeValues]:
        if not count:
            return []
        days = schedule.cheque_dates(self.starts, self.ends, count)
        amounts = schedule.cheque_amounts(self._years, self.months, count)
        return [ChequeValues(due=day, amount_mills=mills) for day, mills in zip(days, amounts, strict=True)]


def _standing_for(former: ChequeValues, new: ChequeValues, term: int) -> ChequeValues:
    status = former.status if new.status == ChequeState.DUE else new.status
    return new.but(term=term, status=status, number=new.number or former.number, bank=new.bank or former.bank)
