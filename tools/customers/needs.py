"""What a customer is looking for: any of a search's filters."""

from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict
from pydantic_core import from_json

from store.engine.tables import Json
from tools.customers import rules
from tools.kit import homes
from tools.kit.arguments import Amount, Currency, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Kept
from tools.kit.results import Refusal
from tools.language.phrases import _, joined
from tools.language.text import storable
from tools.listings.filters import Filter, Wishes, filter_in_words, subject
from tools.listings.finders import budget_steps, wanted_purposes


class Needs(Wishes):
    model_config = ConfigDict(json_schema_extra={"is_terse": True})

    # The reader finds these otherwise than in a search: "3 bedrooms" is the fewest that would do.
    purpose: Annotated[homes.Purpose, Finder(wanted_purposes)] | None = None
    max_price: Annotated[Amount, replace(homes.BUDGETS, steps=budget_steps).taking("max", None)] | None = None
    currency: Annotated[Currency, homes.UNSAID] | None = None
    bedrooms: Annotated[homes.Bedrooms, homes.UNSAID] | None = None
    min_bedrooms: homes.WantedBedrooms | None = None

    def stored(self, ctx: ToolContext) -> Json:
        wanted = self.settled(ctx.org.size_unit).as_json()
        wanted = {name: storable(value) if isinstance(value, str) else value for name, value in wanted.items()}
        for name in map(subject, wanted):
            least, most = wanted.get(f"min_{name}"), wanted.get(f"max_{name}")
            if least is not None and most is not None and least > most:
                raise Refusal(_("In those needs, min_{name} is above max_{name}.", name=name))
        return wanted


def in_words(needs: Json) -> str:
    named = {name: needs[name] for name in ("city", "district", "compound", "type", "purpose") if name in needs}
    rest = Filter.of(**needs).but(min_bedrooms=needs.get("min_bedrooms") or None)
    said = [filter_in_words(*each) for each in (named | rest.in_words(rest.currency, rest.period)).items()]
    return joined(", ", said)


def as_arguments(needs: Json) -> Json:
    return Filter.of(**needs).as_arguments()


def _from_the_command_line(value: object) -> object:
    """There, needs are written as JSON."""
    return from_json(value) if isinstance(value, str) else value


def _saved(ctx: ToolContext, arguments: Json) -> Json:
    return as_arguments(rules.find_one(ctx, arguments["customer"]).needs)


FirstNeeds = Annotated[Needs, BeforeValidator(_from_the_command_line), about("as in search_properties")]
NewNeeds = Annotated[FirstNeeds, about("only those that change"), Kept(_saved)]
