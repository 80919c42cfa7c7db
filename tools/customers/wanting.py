"""Choosing customers by their saved needs: an area, a budget, and whether they buy or rent."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from typing import Annotated

from store.brokerage.needs import customers_by_needs
from store.brokerage.searching import TIMES_A_YEAR
from store.engine.db import Condition
from store.engine.tables import Json
from tools.customers.areas import Areas
from tools.customers.detail_finders import about_customers
from tools.kit import finders, homes
from tools.kit.arguments import Amount, Several, Sum, alternatives
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.spreading import Arguments
from tools.kit.views import filled
from tools.places.finders import named_places

_BUDGETS = Finder(about_customers(finders.amounts), field="price")
_AREAS = Finder(about_customers(named_places), field="district", is_name=True).taking("city", "district", "compound")


class Wanting(Arguments):
    area: Annotated[Several, _AREAS.several()] | None = None
    purpose: Annotated[homes.Purpose, Finder(about_customers(finders.choices(("sale", "rent"))))] | None = None
    min_budget: Annotated[Amount, _BUDGETS.taking("min", None)] | None = None
    max_budget: Annotated[Amount, _BUDGETS.taking("max")] | None = None

    def as_arguments(self) -> Json:
        """For a button to repeat."""
        return {
            name: _written(value) if isinstance(value, Sum) else value for name, value in filled(dict(self)).items()
        }

    def among(self, ctx: ToolContext, where: Sequence[Condition]) -> list[int]:
        """The ids of those whose needs say so. One who has saved no area, or no budget, is not counted."""
        areas = Areas(ctx.db)

        def fits(needs: Json) -> bool:
            return self.purpose in (None, needs.get("purpose")) and self._has_the_area(needs, areas)

        found = customers_by_needs(ctx.db, where, fits)
        chosen = (ids for needs, ids in found if fits(needs) and self._has_the_budget(needs, ctx.org.currency))
        return sorted(chain.from_iterable(chosen))

    def _has_the_area(self, needs: Json, areas: Areas) -> bool:
        narrowest = needs.get("compound") or needs.get("district") or needs.get("city") or ""
        wanted = [*alternatives(narrowest), *alternatives(needs.get("district", ""))]
        return not self.area or any(areas.lies_in(each, self.area) for each in wanted)

    def _has_the_budget(self, needs: Json, firms_currency: str | None) -> bool:
        """Their budget is the most that they would pay. Nothing is converted but a rent's period."""
        budget = needs.get("max_price") or needs.get("min_price")
        for bound, sign in ((self.min_budget, 1), (self.max_budget, -1)):
            if bound is None:
                continue
            if not budget or (bound.currency or firms_currency) != needs.get("currency", firms_currency):
                return False
            if bound.period and needs.get("purpose") == "sale":
                return False
            theirs, asked = Decimal(str(budget)), Decimal(bound)
            if bound.period and "period" in needs:
                theirs, asked = theirs * TIMES_A_YEAR[needs["period"]], asked * TIMES_A_YEAR[bound.period]
            if (theirs - asked) * sign < 0:
                return False
        return True


def _written(amount: Sum) -> str:
    return " ".join(filter(None, [amount.currency, f"{amount:f}", amount.period and f"a {amount.period}"]))
