"""Finding customers by their saved needs, without reading everyone's.

The database keeps an index on the outline of each customer's needs, so nothing that writes needs has to know of it.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, Text, cast, literal_column, text

from store.brokerage.customers import Customer
from store.engine.db import Condition, Db, columns, in_batches
from store.engine.tables import Json

# These are written out as the migration wrote them for `ix_customers_needs`, so that both databases use it.
_OUTLINED = ("city", "district", "compound", "purpose", "type", "min_bedrooms")
_BETWEEN = "|"
_LONGEST_OUTLINE = 600  # PostgreSQL limits the size of an index's entry.
_HAS_NEEDS = text("CAST(needs AS TEXT) != '{}'")


def customers_by_needs(
    db: Db, where: Sequence[Condition], may_want: Callable[[Json], bool]
) -> list[tuple[Json, list[int]]]:
    """Each set of needs, with the ids of those who have it.

    `may_want` is given an outline: the places, purpose, type and fewest bedrooms. Those whom it rules out may be left
    unread, so the caller still judges all that it gets.
    """
    outline = _outline(db)
    outlines = db.execute(columns(Customer, outline).where(_HAS_NEEDS, *where).distinct()).scalars().all()
    promising = [each for each in outlines if (needs := _needs_in(each)) is None or may_want(needs)]
    ids: dict[str, list[int]] = defaultdict(list)
    for batch in in_batches(promising):
        query = columns(Customer, Customer.id, cast(Customer.needs, Text)).where(_HAS_NEEDS, outline.in_(batch), *where)
        for customer_id, written in db.execute(query).all():
            ids[written].append(customer_id)
    return [(json.loads(written), theirs) for written, theirs in ids.items()]


def agents_with_needs(db: Db, where: Sequence[Condition]) -> Sequence[int]:
    """The ids of those who have a customer with saved needs."""
    found = columns(Customer, Customer.agent_id).where(_HAS_NEEDS, Customer.agent_id.is_not(None), *where)
    return db.execute(found.distinct()).scalars().all()


def _outline(db: Db) -> ColumnElement[str]:
    value_of = "needs ->> '{}'" if db.is_postgres else "json_extract(needs, '$.{}')"
    values = f" || '{_BETWEEN}' || ".join(f"coalesce({value_of.format(name)}, '')" for name in _OUTLINED)
    return literal_column(f"substr({values}, 1, {_LONGEST_OUTLINE})", Text)


def _needs_in(outline: str) -> Json | None:
    """None if it was cut short, or a value has the separator in it."""
    values = outline.split(_BETWEEN)
    if len(outline) == _LONGEST_OUTLINE or len(values) != len(_OUTLINED):
        return None
    stated = {name: value for name, value in zip(_OUTLINED, values, strict=True) if value}
    return {name: int(value) if name == "min_bedrooms" else value for name, value in stated.items()}
