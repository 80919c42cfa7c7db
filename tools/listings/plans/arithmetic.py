"""The arithmetic of a plan. Instalments are equal and carry no interest, and the parts add up to the price exactly."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from math import ceil
from typing import NamedTuple

from tools.language import shares, wording
from tools.language.phrases import _, cause_of, joined
from tools.listings.plans.terms import MONTHS_BETWEEN, THE_REST, LumpSum, Terms

# A stated instalment is often rounded. Up to this share of the price, the last one takes up the difference.
ROUNDING = Decimal("0.01")
MOST_INSTALMENTS = 480


class _ExcessError(ValueError):
    """The parts of a plan come to more than its price."""


class Instalments(NamedTuple):
    each: Decimal
    number: int
    last: Decimal

    @classmethod
    def sharing(cls, total: Decimal, number: int) -> "Instalments":
        each = shares.rounded(total / number)
        if each * (number - 1) >= total:
            each = total // number
        return cls(each, number, total - each * (number - 1))

    @property
    def amounts(self) -> list[Decimal]:
        return [*[self.each] * (self.number - 1), self.last]


class Parts(NamedTuple):
    """With the down payment, these make up the price."""

    lump_sums: list[tuple[LumpSum, Decimal]]  # A yearly one is here once for each year.
    financed: Decimal = Decimal(0)
    months: int = 0
    instalments: Instalments | None = None  # None too where it is not known how often they fall due.
    unscheduled: Decimal = Decimal(0)  # What a stated instalment leaves unpaid.


@dataclass(frozen=True)
class Plan:
    """Terms at a price. What they leave unsaid is None, and is never made up."""

    terms: Terms
    price: Decimal | None
    currency: str = ""
    is_a_resale: bool = False  # Then its down payment is the seller's cash, and the rest is owed to the developer.

    @cached_property
    def down_payment(self) -> Decimal | None:
        share = self.terms.down_payment
        if share is None or (share.endswith("%") and not self.price):
            return None
        return shares.amount_of(share, self.price or Decimal(0))

    @cached_property
    def parts(self) -> Parts | None:
        """None if the terms are incomplete, or do not add up."""
        try:
            return self.divided()
        except ValueError:
            return None

    @property
    def excess(self) -> str | None:
        """What is wrong, if its parts come to more than its price."""
        try:
            self.divided()
        except ValueError as error:
            return cause_of(error) if isinstance(error, _ExcessError) else None
        return None

    @property
    def instalment(self) -> Decimal | None:
        return self.parts.instalments.each if self.parts and self.parts.instalments else self.terms.instalment

    @property
    def years(self) -> float | None:
        return self.terms.years or (round(self.parts.months / 12, 2) if self.parts and self.parts.months else None)

    @property
    def monthly(self) -> Decimal | None:
        """The instalments, spread evenly over their months, so that plans can be compared."""
        if self.terms.instalment and self.terms.every:
            return shares.rounded(self.terms.instalment / MONTHS_BETWEEN[self.terms.every])
        if self.parts and self.parts.months:
            return shares.rounded(self.parts.financed / self.parts.months)
        return None

    @property
    def heaviest_monthly(self) -> Decimal | None:
        """Instalments after delivery count too."""
        lump_sums = self.parts.lump_sums if self.parts else []
        later = [shares.rounded(amount / (each.months or 1)) for each, amount in lump_sums if each.timing == "spread"]
        return max(filter(None, [self.monthly, *later]), default=None)

    def at(self, price: Decimal) -> "Plan":
        """At another price. On a resale the difference is the seller's."""
        if price == self.price:
            return self
        if not (self.is_a_resale and self.price and self.down_payment is not None):
            return replace(self, price=price, terms=replace(self.terms, instalment=None))
        if price < (owed := self.price - self.down_payment):
            about = {"price": self._money(price), "owed": self._money(owed)}
            raise ValueError(_("{price} is less than the {owed} that is still owed to the developer.", **about))
        return replace(self, price=price, terms=replace(self.terms, down_payment=str(price - owed)))

    def divided(self) -> Parts:
        """Raises `ValueError`, with the cause."""
        terms = self.terms
        if not self.price:
            raise ValueError(_("It has no price."))
        is_financed = bool(terms.years or (terms.instalment and terms.every))
        lump_sums = self._lump_sums(self.price)
        left = self.price - (self.down_payment or 0) - sum(amount for _each, amount in lump_sums)
        rounding = len(lump_sums) if all(each.share.endswith("%") for each, _amount in lump_sums) else 0
        if left < -rounding or (is_financed and left <= 0):
            raise _ExcessError(self._excess(left))
        if is_financed and self.down_payment is not None:
            return self._financing(left, Parts(lump_sums))
        rest = [each for each in terms.lump_sums if each.share == THE_REST]
        if len(rest) == 1 and not is_financed and left > 0:
            return Parts([(rest[0], left), *lump_sums])
        if lump_sums and abs(left) <= rounding:
            return Parts([*lump_sums[:-1], (lump_sums[-1][0], lump_sums[-1][1] + left)])
        if not left:
            return Parts([])
        raise ValueError(self._shortfall(left, is_financed=is_financed))

    def _lump_sums(self, price: Decimal) -> list[tuple[LumpSum, Decimal]]:
        found = []
        for each in (each for each in self.terms.lump_sums if each.share != THE_REST):
            amount = shares.amount_of(each.share, price)
            if each.timing != "yearly":
                found.append((each, amount))
            elif not (years := int(self.terms.years or 0)):
                raise ValueError(_("A yearly lump sum needs the plan's years."))
            else:
                found += [(LumpSum(each.share, "yearly", 12 * year), amount) for year in range(1, years + 1)]
        return found

    def _financing(self, left: Decimal, parts: Parts) -> Parts:
        terms, stated = self.terms, self.terms.instalment
        months = max(1, round((terms.years or 0) * 12))
        if not terms.every:
            return parts._replace(financed=left, months=months)
        gap = MONTHS_BETWEEN[terms.every]
        if not stated:
            instalments = Instalments.sharing(left, ceil(months / gap))
            return parts._replace(financed=left, months=months, instalments=instalments)
        number = ceil(months / gap) if terms.years else ceil(left / stated - ROUNDING) or 1
        if number > MOST_INSTALMENTS:
            raise ValueError(_("Instalments of {amount} would take over 40 years.", amount=self._money(stated)))
        last, slack = left - stated * (number - 1), (self.price or 0) * ROUNDING
        if last <= 0:
            raise _ExcessError(self._excess(last - stated))
        unscheduled = last - stated if last - stated > slack else Decimal(0)
        instalments = Instalments(stated, number, last - unscheduled)
        return Parts(
            parts.lump_sums, left - unscheduled, months if terms.years else number * gap, instalments, unscheduled
        )

    def _excess(self, left: Decimal) -> str:
        price = self._money(self.price)
        if not (self.terms.lump_sums or self.terms.instalment):
            down = self._money(self.down_payment)
            return _(
                "A down payment of {down} leaves nothing of {price} to pay in instalments.", down=down, price=price
            )
        if not left:
            return _("The down payment and the lump sums leave nothing of {price} to pay in instalments.", price=price)
        total = self._money((self.price or 0) - left)
        return _("The parts come to {total}, which is more than the price of {price}.", total=total, price=price)

    def _shortfall(self, left: Decimal, *, is_financed: bool) -> str:
        if self.terms.lump_sums and not is_financed:
            about = {"total": self._money((self.price or 0) - left), "price": self._money(self.price)}
            return _(
                "The parts come to {total} of {price}. Tell me when the rest is due, or over how many years.", **about
            )
        lacking = [_("the down payment") if self.down_payment is None else "", "" if is_financed else _("the years")]
        return _("That is no full payment plan. Tell me {what}.", what=joined(_(" and "), lacking))

    def _money(self, amount: Decimal | None) -> str:
        return wording.money(amount, self.currency)
