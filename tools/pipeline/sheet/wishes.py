"""What a client wants, as an agent notes it in a sheet: "3-4M", "Zayed / October", "Rent, 2 beds"."""

import json
import re
from decimal import Decimal

from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.language import numbers
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.quantities import quantities
from tools.language.vocabulary import CURRENCIES, PERIODS, PURPOSES, TYPES
from tools.language.wording import number
from tools.listings.needs import Needs
from tools.places.atlas import Atlas

SMALLEST_BUDGET = 1000


def budget(cell: str) -> Json:
    """One amount is the most that they would pay."""
    text = cell.replace("_", " ")
    said = [each for each in quantities(Message(text)) if each.unit in ("price", None)]
    bounds = {each.bound or "max": each.value for each in said}
    if not said or len(bounds) < len(said):
        raise ValueError(_("it is not one amount, or a range"))
    if min(bounds.values()) < SMALLEST_BUDGET or max(bounds.values()) >= numbers.MAX_PRICE:
        raise ValueError(_("it could be in thousands or in millions"))
    wishes: Json = {f"{bound}_price": number(Decimal(value)) for bound, value in bounds.items()}
    words = re.sub(r"[\d.,]", " ", text)
    if period := PERIODS.within(words):
        wishes |= {"purpose": "rent", "period": period}
    if currency := CURRENCIES.within(words):
        wishes["currency"] = currency
    return wishes


def areas(known: Atlas, cell: str) -> Json:
    text = cell.replace("_", " ")
    parts = [text] if known.find(text) else re.split(r"[,،;/+&\n]| - | or | and | أو | او | و ", text)
    names = [
        place.name if (place := known.find(part)) else part.strip() for part in parts if any(map(str.isalpha, part))
    ]
    if not names:
        raise ValueError(_("it names no place"))
    return {"district": ", ".join(dict.fromkeys(names))[:300]}


def request(ctx: ToolContext, cell: str) -> Json:
    """Our own export writes needs as JSON."""
    if cell.startswith("{"):
        try:
            return Needs.model_validate(json.loads(cell)).stored(ctx)
        except ValueError:
            raise ValueError(_("it is not a value that I can use")) from None
    text = cell.replace("_", " ")
    wishes: Json = {}
    if kinds := list(dict.fromkeys(map(TYPES.exactly, TYPES.phrases_within(text)))):
        wishes["type"] = ", ".join(filter(None, kinds))
    if len(purposes := PURPOSES.all_within(text)) == 1:
        wishes["purpose"] = purposes.pop()
    if rooms := [each.value for each in quantities(Message(text)) if each.unit == "bedrooms"]:
        wishes["min_bedrooms"] = int(min(rooms))
    if not wishes:
        raise ValueError(_("it names no type, no rooms, and neither sale nor rent"))
    return wishes


def bedrooms(cell: str) -> Json:
    """Of "2-3", the fewest."""
    return {"min_bedrooms": int(numbers.rooms(re.split(r"[-/]| or ", cell.replace("_", " "))[0]))}
