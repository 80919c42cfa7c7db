"""The rules that say who gets a new lead, and whose turn it is."""

from collections.abc import Sequence

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from store.engine.db import Db, columns, rows
from store.engine.tables import UNAUDITED, Owned, referable, within_org

DEFAULT = ""  # The key of the rule for sources that have none of their own.


class Rule(Owned):
    __tablename__ = "routing_rules"
    if_it_names_the_erased = "stay"
    __table_args__ = referable(within_org("manager_id", "members", cascades=False), UniqueConstraint("org_id", "key"))
    audited = True

    key: Mapped[str] = mapped_column(info=UNAUDITED)  # Its source, folded.
    source: Mapped[str | None]
    way: Mapped[str]  # turn, holder or claim.
    minutes: Mapped[int | None]  # Without them, the org's `lead_minutes`.
    manager_id: Mapped[int]  # Who set it, and gets a lead that all its agents have let pass.


class Seat(Owned):
    """An agent's place in a rule's rota. The next lead is for whoever had their turn longest ago."""

    __tablename__ = "routing_seats"
    __table_args__ = (
        within_org("rule_id", "routing_rules", cascades=True),
        within_org("member_id", "members", cascades=True),
        UniqueConstraint("org_id", "rule_id", "member_id"),
    )

    rule_id: Mapped[int]
    member_id: Mapped[int]
    last_turn: Mapped[int]  # Turns are numbered within a rule. It is 0 before their first.


def lock(db: Db) -> None:
    """Keep other replicas from taking a turn, or changing who has one, until the commit."""
    db.lock("turns")


def rules(db: Db) -> Sequence[Rule]:
    return db.all(rows(Rule).order_by(Rule.key))


def last_turns(db: Db, rule_id: int) -> dict[int, int]:
    """By member id, in the order of their seats."""
    seats = columns(Seat, Seat.member_id, Seat.last_turn).where(Seat.rule_id == rule_id).order_by(Seat.id)
    return dict(db.execute(seats).all())


def has_a_seat(db: Db, member_id: int) -> bool:
    return db.first(rows(Seat).where(Seat.member_id == member_id).limit(1)) is not None


def note_turn(db: Db, rule_id: int, member_id: int, turn: int) -> None:
    db.update(Seat, Seat.rule_id == rule_id, Seat.member_id == member_id, last_turn=turn)


def seat(db: Db, rule_id: int, member_ids: Sequence[int]) -> None:
    """Make those the rule's agents. Whoever was one already keeps their place in the queue."""
    before = last_turns(db, rule_id)
    db.delete(Seat, Seat.rule_id == rule_id)
    for member_id in member_ids:
        db.insert(Seat, {"rule_id": rule_id, "member_id": member_id, "last_turn": before.get(member_id, 0)})
