"""The types of arguments that name a place, and how places are found in a message."""

from typing import Annotated

from tools.kit.arguments import Line, Several, about
from tools.kit.finding import Finder
from tools.language.phrases import _
from tools.places.finders import named_in, named_places

PLACES = Finder(named_places, _("Where?"), field="district", novelty=1, is_name=True)

City = Annotated[Line, PLACES.taking("city")]
Cities = Annotated[Several, PLACES.taking("city").several()]
District = Annotated[Line, PLACES.taking("district")]
Districts = Annotated[Several, about("one or several, with commas"), PLACES.taking("district").several()]
Compound = Annotated[Line, PLACES.taking("compound")]
Compounds = Annotated[Several, PLACES.taking("compound").several()]
AnyPlace = Annotated[Line, PLACES.taking("city", "district", "compound")]
Developer = Annotated[Several, Finder(named_in("developer"), field="developer", is_name=True)]
SourceName = Annotated[Several, about("an imported sheet"), Finder(named_in("source"), field="source", is_name=True)]
