"""All the work that members have in hand, with the customer whom each piece is for. It is read from the schema."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from store.brokerage.customers import Customer
from store.engine import references
from store.engine.db import Db, columns
from store.engine.references import Reference
from store.firm.members import Member


class Piece(NamedTuple):
    reference: Reference
    id: int
    member_id: int
    customer_id: int | None


def in_hand(db: Db) -> list[Piece]:
    """For moving the work of many customers at once, with one query for each table."""
    customer_of = {each.table: each.column for each in references.to(Customer)}
    found = []
    for reference in references.to(Member):
        table, follows = reference.table, reference.habits.follows
        if follows and table in customer_of:
            pieces = columns(table, table.id, reference.column, customer_of[table]).where(follows(db.now))
            found += [Piece(reference, *row) for row in db.execute(pieces.order_by(table.id))]
    return found


def by_reference(pieces: Iterable[Piece]) -> dict[Reference, list[int]]:
    """As a hand-over takes them."""
    ids = defaultdict(list)
    for piece in pieces:
        ids[piece.reference].append(piece.id)
    return dict(ids)
