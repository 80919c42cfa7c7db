"""What a client wants, as an agent notes it in a sheet: "3-4M", "Zayed / October", "Rent, 2 beds"."""

import json
import re
from contextlib import suppress
from decimal import Decimal

from store.engine.db import Db
from store.engine.tables import Json
from tools.customers import changing_needs
from tools.customers.needs import Needs
from tools.kit.context import ToolContext
from tools.kit.finding import Reading
from tools.kit.results import Refusal
from tools.language import numbers
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.quantities import quantities
from tools.language.text import key, words
from tools.language.vocabulary import AREAS, CURRENCIES, NEGATIONS, PERIODS, PURPOSES, SCALES, TYPES
from tools.language.wording import number
from tools.places import atlas
from tools.places.atlas import Atlas
from tools.places.finders import named_places
from tools.sheets.headers import Hints

SMALLEST_BUDGET, LARGEST_BUDGET = 1000, 10**11
NO_HINTS = Hints(None, None, 1, None)
_ANYWHERE = {"any", "anywhere", "any area", "all", "all areas", "open", "flexible", "اي مكان", "اي منطقه", "الكل"}
_AGAINST = NEGATIONS | {"except", "excluding", "without", "الا", "عدا", "بدون"}
_SELLING = {"sell", "selling", "seller", "يبيع", "تبيع", "بايع", "ابيع"}
# Either of the first two replaces them all.
_SAID_TOGETHER = (("min_price", "max_price", "currency", "period"), ("min_bedrooms", "max_bedrooms", "bedrooms"))


def budget(cell: str, hints: Hints = NO_HINTS, usual_bound: str = "max") -> Json:
    """One amount is the most that they would pay, unless its column is of the least."""
    text = numbers.unformatted(cell.replace("_", " "))
    said = [each for each in quantities(Message(text)) if each.unit in ("price", None)]
    scale = 1 if any(map(SCALES.exactly, re.findall(r"[^\W\d]+", text))) else hints.scale
    bounds = {each.bound or usual_bound: each.value * scale for each in said}
    if not said or len(bounds) < len(said):
        raise ValueError(_("it is not one amount, or a range"))
    if min(bounds.values()) < SMALLEST_BUDGET or max(bounds.values()) >= LARGEST_BUDGET:
        raise ValueError(_("it could be in thousands or in millions"))
    wishes: Json = {f"{bound}_price": number(Decimal(value)) for bound, value in bounds.items()}
    units = re.sub(r"[\d.,]", " ", text)
    if period := PERIODS.within(units) or hints.period:
        wishes |= {"purpose": "rent", "period": period}
    if currency := CURRENCIES.within(units) or hints.currency:
        wishes["currency"] = currency
    return wishes


def updated(needs: Json, later: Json) -> Json:
    """What is said again replaces what was said, and the rest stands."""
    return _not_said_again(needs, later) | later


def over_saved(db: Db, saved: Json, later: Json) -> Json:
    """Like `updated`, for a stored customer. Saved needs that the later ones contradict go, as in a change by hand."""
    if updated(saved, later) == saved:
        return saved
    return changing_needs.changed(db, _not_said_again(saved, later), later, dropped=())


def _not_said_again(needs: Json, later: Json) -> Json:
    outdated = {name for group in _SAID_TOGETHER if not later.keys().isdisjoint(group[:2]) for name in group}
    return {name: value for name, value in needs.items() if name not in outdated}


def areas(known: Atlas, cell: str) -> Json:
    text = cell.replace("_", " ")
    if key(text) in _ANYWHERE:
        return {}
    if not known.find(text) and not _AGAINST.isdisjoint(words(text)):
        raise ValueError(_("it rules something out, which needs cannot say"))
    written = [text] if known.find(text) else re.split(r"[,،;/+&\n]| - | or | and | أو | او | و ", text)
    parts = [part.strip() for each in written for part in known.separate(each.strip())]
    names = [place.name if (place := known.find(part)) else part for part in parts if _could_be_a_place(part)]
    if not names:
        raise ValueError(_("it names no place"))
    return {"district": ", ".join(dict.fromkeys(names))[:300]}


def _could_be_a_place(text: str) -> bool:
    """An "Area" column may be of sizes."""
    without_its_unit = AREAS.take(key(text))[1] if text[:1].isdigit() else text
    return any(map(str.isalpha, without_its_unit))


def request(ctx: ToolContext, cell: str) -> Json:
    """Our own export writes needs as JSON."""
    if cell.startswith("{"):
        try:
            return Needs.model_validate(json.loads(cell)).stored(ctx)
        except (ValueError, Refusal):
            raise ValueError(_("it is not a value that I can use")) from None
    text = cell.replace("_", " ")
    if not _AGAINST.isdisjoint(words(text)):
        raise ValueError(_("it rules something out, which needs cannot say"))
    if not _SELLING.isdisjoint(words(text)):
        raise ValueError(_("it is about selling, and needs are a buyer's"))
    wishes: Json = {}
    if kinds := list(dict.fromkeys(map(TYPES.exactly, TYPES.phrases_within(text)))):
        wishes["type"] = ", ".join(filter(None, kinds))
    if len(purposes := PURPOSES.all_within(text)) == 1:
        wishes["purpose"] = purposes.pop()
    rooms = sorted((each for each in quantities(Message(text)) if each.unit == "bedrooms"), key=lambda each: each.value)
    if rooms:
        wishes["max_bedrooms" if rooms[0].bound == "max" else "min_bedrooms"] = int(rooms[0].value)
    if not wishes:
        raise ValueError(_("it names no type, no rooms, and neither sale nor rent"))
    return wishes


def in_a_message(ctx: ToolContext, text: str) -> Json:
    """The place, type, purpose and rooms that a lead's own words plainly ask for. A sum there could be anything."""
    if text.startswith("{") or not (_AGAINST | _SELLING).isdisjoint(words(text)):
        return {}
    wishes: Json = {}
    with suppress(ValueError):
        wishes = request(ctx, text)
    if not wishes:
        return {}  # By itself, a place may be where they live.
    known = atlas.of_org(ctx.db)
    named = [each.value for each in named_places(Reading(Message(text), ctx)) if known.find(each.value)]
    return wishes | {"district": ", ".join(dict.fromkeys(named))} if named else wishes


def bedrooms(cell: str) -> Json:
    """Of "2-3", the fewest."""
    return {"min_bedrooms": int(numbers.rooms(re.split(r"[-/]| or ", cell.replace("_", " "))[0]))}
