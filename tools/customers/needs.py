"""What a customer is looking for: any of a search's filters."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic_core import from_json

from store.engine.tables import Json
from tools.customers import rules as customers
from tools.kit import homes, terms
from tools.kit.arguments import Amount, Currency, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Kept
from tools.kit.results import Refusal
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings import filters
from tools.listings.arguments import Excluded
from tools.listings.finders import budget_steps, wanted_purposes
from tools.listings.results import filter_in_words
from tools.listings.search import saved_needs
from tools.places.arguments import Cities, Compounds, Developer, Districts


class Needs(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, json_schema_extra={"is_terse": True})

    city: Cities | None = None
    district: Districts | None = None
    compound: Compounds | None = None
    developer: Developer | None = None
    type: homes.PropertyTypes | None = None
    purpose: Annotated[homes.Purpose, Finder(wanted_purposes)] | None = None
    min_price: homes.MinPrice | None = None
    max_price: Annotated[Amount, replace(homes.BUDGETS, steps=budget_steps).taking("max", None)] | None = None
    currency: Annotated[Currency, homes.UNSAID] | None = None
    period: homes.Period | None = None
    max_down_payment: terms.MaxDownPayment | None = None
    max_monthly: terms.MaxMonthly | None = None
    min_years: terms.Years | None = None
    delivery_by: terms.DeliveryBy | None = None
    bedrooms: Annotated[homes.Bedrooms, homes.UNSAID] | None = None
    min_bedrooms: homes.WantedBedrooms | None = None
    max_bedrooms: homes.MaxBedrooms | None = None
    min_bathrooms: homes.MinBathrooms | None = None
    min_size: homes.MinSize | None = None
    max_size: homes.MaxSize | None = None
    min_floor: homes.MinFloor | None = None
    max_floor: homes.MaxFloor | None = None
    finishing: homes.Finishing | None = None
    words: homes.Features | None = None
    exclude: Excluded | None = None

    def stored(self, ctx: ToolContext) -> Json:
        wanted = homes.as_filters(dict(self), ctx.org.size_unit)
        for name in ("price", "bedrooms", "size", "floor"):
            least, most = wanted.get(f"min_{name}"), wanted.get(f"max_{name}")
            if least is not None and most is not None and least > most:
                raise Refusal(_("In those needs, min_{name} is above max_{name}.", name=name))
        return {name: wording.number(value) if name in filters.AMOUNTS else value for name, value in wanted.items()}


def in_words(needs: Json) -> str:
    named = {name: needs[name] for name in ("city", "district", "compound", "type", "purpose") if name in needs}
    rest = {name: value for name, value in saved_needs(needs).items() if name != "min_bedrooms"}
    described = named | filters.in_words(rest, needs.get("currency"), needs.get("period"))
    said = [filter_in_words(name, value) for name, value in described.items()]
    if least := needs.get("min_bedrooms"):
        said.insert(len(named), plural("{n} bedrooms or more", "{n} bedrooms or more", least))
    return joined(", ", said)


def _from_the_command_line(value: object) -> object:
    """There, needs are written as JSON."""
    return from_json(value) if isinstance(value, str) else value


def _saved(ctx: ToolContext, arguments: Json) -> Json:
    return homes.as_arguments(customers.find_one(ctx, arguments["customer"]).needs)


FirstNeeds = Annotated[Needs, BeforeValidator(_from_the_command_line), about("as in search_properties")]
NewNeeds = Annotated[FirstNeeds, about("replaces earlier needs"), Kept(_saved)]
