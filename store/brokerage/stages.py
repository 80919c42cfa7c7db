"""A customer's stage, which follows from their deals, offers and viewings, and from a person's latest word."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import case, exists, literal, or_, type_coerce

from store.brokerage.calls import ANSWERED, Call
from store.brokerage.customers import OPEN, Customer, Stage
from store.brokerage.deals import STANDING, Deal
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer, is_live
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing, ViewingState, is_upcoming
from store.engine.db import Condition, Db, columns, in_batches


def _stage(stated: Any, stated_at: Any, *of_calls: Condition) -> Any:
    is_since = or_(stated_at.is_(None), Viewing.starts_at > stated_at)
    has_viewed_since = _has(Viewing, Viewing.status != ViewingState.CANCELLED, is_since)
    is_contact = CustomerNote.kind.in_(("note", "mail")) & CustomerNote.revision.is_(None)  # Not a sheet's comment.
    was_reached = _has(Call, Call.outcome.in_(ANSWERED), *of_calls)
    has_been_in_touch = or_(_has(CustomerNote, is_contact), was_reached, _has(Viewing), _has(Offer), _has(Deal))
    stage = case(
        (_has(Deal, Deal.status.in_(STANDING)) | (stated == Stage.WON), Stage.WON.value),
        (_has(Offer, is_live()) | (stated == Stage.NEGOTIATING), Stage.NEGOTIATING.value),
        (has_viewed_since, Stage.VIEWING.value),
        (stated.is_not(None), stated),
        (has_been_in_touch, Stage.CONTACTED.value),
        else_=Stage.NEW.value,
    )
    return type_coerce(stage, Customer.stage.type)


def _has(table: Any, *where: Condition) -> Condition:
    return exists().where(table.org_id == Customer.org_id, table.customer_id == Customer.id, *where)


def has_something_ahead(now: datetime) -> Condition:
    """A live offer, a coming viewing or a call-back."""
    is_a_call_back = Reminder.kind.in_(("follow_up", "call_again")) & (Reminder.due_at > now)
    return or_(_has(Offer, is_live()), _has(Viewing, is_upcoming(now)), _has(Reminder, is_a_call_back))


def is_stale(now: datetime, days: int) -> Condition:
    return (Customer.touched_at < now - timedelta(days)) & ~has_something_ahead(now)


_AS_STORED = _stage(Customer.stated_stage, Customer.stated_at)


def derive(db: Db, ids: Collection[int]) -> dict[Stage, list[int]]:
    """Bring those customers' stages into line with their rows. Gives the ids of those that moved, by new stage."""
    moved = defaultdict(list)
    for batch in in_batches(sorted(ids)):
        stale = columns(Customer, Customer.id, _AS_STORED).where(Customer.id.in_(batch), Customer.stage != _AS_STORED)
        for customer_id, stage in db.execute(stale).all():
            moved[stage].append(customer_id)
    for stage, theirs in moved.items():
        reopened = {"last_agent_id": None} if stage in OPEN else {}
        for batch in in_batches(theirs):
            db.update(Customer, Customer.id.in_(batch), stage=stage, **reopened)
    if moved:
        db.read_afresh()
    return dict(moved)


def without_call(db: Db, call: Call) -> Stage:
    """The stage that its customer would have, had it not been made."""
    stage = _stage(Customer.stated_stage, Customer.stated_at, Call.id != call.id)
    found: Stage = db.execute(columns(Customer, stage).where(Customer.id == call.customer_id)).scalar_one()
    return found


def if_stated(db: Db, customer_id: int, stage: Stage, at: datetime | None) -> Stage:
    """The stage that a customer would have, if a person said so now."""
    stated = _stage(literal(stage, Customer.stage.type), literal(at, Customer.stated_at.type))
    found: Stage = db.execute(columns(Customer, stated).where(Customer.id == customer_id)).scalar_one()
    return found
