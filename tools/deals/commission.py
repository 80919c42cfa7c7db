"""The arithmetic of a commission: what each payer owes, in which parts, and who has what of it. Amounts are mills."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from pydantic import BaseModel

from store.brokerage.deals import Deal, Payer, Role, Share
from store.brokerage.searching import TIMES_A_YEAR
from store.engine.tables import MILLS
from tools.fees.charges import MONTHS, in_coins

PER_MILLION = " per million"


class PartTerms(BaseModel):
    weight: Decimal  # Against the other parts', so that they follow a correction of the commission.
    due_on: date | None = None
    condition: str | None = None


class Terms(BaseModel):
    """What was agreed with those who pay. A deal stores them."""

    rates: dict[Payer, str]  # Each is "2.5%", "1 months" or an amount.
    developer: str | None = None
    minimum: Decimal = Decimal(0)  # For each payer.
    includes_vat: bool = False
    vat: float = 0
    parts: list[PartTerms] = []
    kept_of: int | None = None  # If it fell through with some commission kept: the whole that had been agreed.
    renewal: int = 0  # Which of its tenancy's renewals it is the fee for. The first is 1.


class Stake(NamedTuple):
    """One party's claim on a commission. `Share` says what each field means."""

    role: Role
    member_id: int | None
    name: str
    rate: str
    portion: float = 100

    @classmethod
    def of(cls, share: Share) -> "Stake":
        name = share.member.name if share.member else share.partner or ""
        return cls(share.role, share.member_id, name, share.rate, share.portion)


THE_FIRM = Stake(Role.FIRM, None, "", "")


class Charge(NamedTuple):
    """What one payer owes: in all, or as one part."""

    payer: Payer
    commission: int
    vat: int
    due_on: date | None = None
    condition: str | None = None


@dataclass(frozen=True)
class Agreement:
    """A deal's price, terms and stakes, and the amounts that follow from them."""

    price: int
    currency: str
    period: str
    terms: Terms
    stakes: tuple[Stake, ...]  # All but the firm's.

    @classmethod
    def of(cls, deal: Deal) -> "Agreement":
        stakes = tuple(Stake.of(each) for each in deal.shares if each.portion and each.role != Role.FIRM)
        # The deal's own agent comes first, and then the colleague who shared the sale.
        in_order = sorted(stakes, key=lambda each: (list(Role).index(each.role), each.member_id != deal.agent_id))
        return cls(deal.price_mills, deal.currency, deal.period, Terms.model_validate(deal.terms), tuple(in_order))

    @cached_property
    def charges(self) -> list[Charge]:
        return [self._charge(payer) for payer in Payer if payer in self.terms.rates]

    @property
    def commission(self) -> int:
        return sum(each.commission for each in self.charges)

    @property
    def vat(self) -> int:
        return sum(each.vat for each in self.charges)

    @property
    def parts(self) -> list[Charge]:
        if not (agreed := self.terms.parts):
            return self.charges
        weights = [each.weight for each in agreed]
        return [
            Charge(whole.payer, commission, vat, part.due_on, part.condition)
            for whole in self.charges
            for part, commission, vat in zip(
                agreed,
                apportioned(whole.commission, weights, self.currency),
                apportioned(whole.vat, weights, self.currency),
                strict=True,
            )
        ]

    @cached_property
    def shares(self) -> dict[Stake, int]:
        """An outside agency's comes off first. The firm has what is left, and so takes up the rounding."""
        outside = {each: self._share(each, self.commission) for each in self.with_role(Role.PARTNER)}
        ours = self.commission - sum(outside.values())
        inside = {each: self._share(each, ours) for each in self.stakes if each.role != Role.PARTNER}
        return outside | inside | {THE_FIRM: ours - sum(inside.values())}

    @property
    def shortfall(self) -> int:
        """By how much the shares exceed the commission, as a rate for each million can. The firm bears it."""
        return max(0, -self.shares[THE_FIRM])

    def with_role(self, role: Role) -> list[Stake]:
        return [each for each in self.stakes if each.role == role]

    def _charge(self, payer: Payer) -> Charge:
        terms, vat = self.terms, Decimal(str(self.terms.vat)) / 100
        agreed = to_the_coin(max(self._fee(terms.rates[payer]), terms.minimum * MILLS), self.currency)
        if not terms.includes_vat:
            return Charge(payer, agreed, to_the_coin(agreed * vat, self.currency))
        commission = to_the_coin(agreed / (1 + vat), self.currency)
        return Charge(payer, commission, agreed - commission)

    def _fee(self, rate: str) -> Decimal:
        if rate.endswith(MONTHS):
            return Decimal(rate.removesuffix(MONTHS)) * self.price * TIMES_A_YEAR[self.period] / 12
        return _amount_of(rate, self.price)

    def _share(self, stake: Stake, commission: int) -> int:
        if stake.rate.endswith(PER_MILLION):
            whole = Decimal(stake.rate.removesuffix(PER_MILLION)) * self.price / 1_000_000
        else:
            whole = _amount_of(stake.rate, commission)
        if self.terms.kept_of and not stake.rate.endswith("%"):  # A percentage shrinks by itself.
            whole = whole * self.commission / self.terms.kept_of
        return to_the_coin(whole * Decimal(str(stake.portion)) / 100, self.currency, ROUND_DOWN)


def to_the_coin(mills: Decimal, currency: str, rounding: str = ROUND_HALF_UP) -> int:
    return int(in_coins(mills / MILLS, currency, rounding) * MILLS)


def in_proportion(mills: int, part: int, whole: int, currency: str, rounding: str = ROUND_HALF_UP) -> int:
    return to_the_coin(Decimal(mills * part) / whole, currency, rounding) if whole else 0


def apportioned(mills: int, weights: Sequence[Decimal], currency: str) -> list[int]:
    """Amounts in proportion to the weights, which add up exactly."""
    *running, total = accumulate(weights)
    marks = [0, *(to_the_coin(mills * each / total, currency) for each in running), mills]
    return [after - before for before, after in pairwise(marks)]


def _amount_of(rate: str, whole: int) -> Decimal:
    return whole * Decimal(rate[:-1]) / 100 if rate.endswith("%") else Decimal(rate) * MILLS
