"""The tools for places."""

from typing import Annotated

from pydantic import Field

from store.brokerage import places
from store.brokerage.places import OwnPlace
from store.engine.tables import Json
from store.firm.access import Rank
from tools.kit.arguments import Line, Lines
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.views import View, filled
from tools.language.phrases import _
from tools.places import atlas


class PlaceTaught(Result):
    place: str

    def view(self) -> View:
        return View(text=_("I now know {place}.", place=self.place))


@tool(needs=Rank.ADMIN, for_the_model=False)
def add_place(
    ctx: ToolContext,
    name: Line,
    within: Line | None = None,
    aliases: Lines | None = None,
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None,
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None,
) -> Proposal:
    """Teach a place: where it lies, its other spellings and its centre. This replaces what was known of it."""
    if (latitude is None) != (longitude is None):
        raise Refusal(_("Give both latitude and longitude, or neither."))
    if within and (parent := atlas.of_org(ctx.db).find(within)):
        within = parent.name
    values: Json = {"taught": True, "within": within, "aliases": aliases or []}
    values |= {"latitude": latitude, "longitude": longitude}

    def apply() -> PlaceTaught:
        if own := next((each for each in places.every(ctx.db) if each.name == name), None):
            ctx.db.change(own, **values)
        else:
            ctx.db.add(OwnPlace(name=name, key=atlas.place_key(name), **values))
        return PlaceTaught(place=name)

    facts = {
        _("Place"): name,
        _("Within"): within,
        _("Spellings"): ", ".join(aliases or ()),
        _("Centre"): None if latitude is None else f"{latitude}, {longitude}",
    }
    return Proposal(_("Add place"), filled(facts), f"place:{name}", apply)
