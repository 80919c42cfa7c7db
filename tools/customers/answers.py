"""Which of a lead's answers to a form would only repeat their needs."""

import re

from store.engine.db import Db
from store.engine.tables import Json
from tools.customers.sheet import wishes
from tools.customers.sheet.rows import HEADERS
from tools.language.vocabulary import CURRENCIES, SCALES, TYPES
from tools.places import atlas


def is_said_by(db: Db, needs: Json, label: str, answer: str) -> bool:
    """An answer that says any more, as "5m, in cash" does, is not."""
    try:
        read = _read_whole(db, label, answer)
    except ValueError:
        return False
    return bool(read) and read.items() <= needs.items()


def _read_whole(db: Db, label: str, answer: str) -> Json:
    fields, words = HEADERS.evidence(label), re.findall(r"[^\W\d_]+", answer)
    if "budget" in fields and all(SCALES.exactly(each) or CURRENCIES.exactly(each) for each in words):
        return wishes.budget(answer)
    if "bedrooms" in fields and answer.isdecimal():
        return wishes.bedrooms(answer)
    if "areas" in fields:
        return wishes.areas(atlas.of_org(db), answer)
    if "request" in fields and (kind := TYPES.exactly(answer)):
        return {"type": kind}
    return {}
