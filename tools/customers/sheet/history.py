"""The enquiries and the losses that a sheet of customers tells of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime

from store.brokerage import campaigns, losses
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.engine.db import in_batches
from tools.customers.campaigns import key_of
from tools.customers.sheet.rows import Asked, Person
from tools.kit.context import ToolContext


class Enquiries:
    """One person, campaign and day is one enquiry, whichever sheet or service has told of it."""

    def __init__(self, ctx: ToolContext) -> None:
        self._ctx = ctx
        self._days: dict[tuple[int, str], set[date]] = defaultdict(set)
        for customer_id, at, campaign, source in campaigns.enquiries_on_record(ctx.db):
            self._days[customer_id, _origin(campaign, source)].add(self._day(at))
        self._have_enquired = {customer_id for customer_id, _its_origin in self._days}

    def unrecorded(self, person: Person, customer_id: int) -> list[Asked]:
        """Each is given once. One with no date is news only if they have never come by that campaign."""
        found = []
        for each in person.enquiries:
            days = self._days[customer_id, _origin(each.campaign, each.source)]
            is_known = self._day(each.at) in days if each.at else bool(days)
            if not is_known:
                days.add(self._day(each.at or self._ctx.db.now))
                found.append(each)
        return found

    def of_a_newcomer(self, person: Person, customer_id: int, added_at: datetime) -> list[Asked]:
        return [each._replace(at=each.at or added_at) for each in self.unrecorded(person, customer_id)]

    def of_a_known_one(self, person: Person, customer_id: int, added_at: datetime, source: str | None) -> list[Asked]:
        """For one with no enquiry on record, a row with no other day and no other source tells how they first came."""
        found = self.unrecorded(person, customer_id)
        if not found or customer_id in self._have_enquired:
            return found
        first, *later = found
        is_that_day = self._day(first.at or added_at) == self._day(added_at)
        is_that_source = not source or key_of(source) == key_of(first.source or "")
        if is_that_day and is_that_source and (first.at or first.source):
            first = first._replace(at=min(first.at or added_at, added_at))
        return [first, *later]

    def write(self, asked: Iterable[tuple[int, Asked]]) -> None:
        db = self._ctx.db
        about = {"answers": {}, "revision": db.org.revision}
        rows = [each._asdict() | about | {"customer_id": its_id, "at": each.at or db.now} for its_id, each in asked]
        for batch in in_batches(rows):
            db.insert(Enquiry, *batch)

    def _day(self, at: datetime) -> date:
        return at.astimezone(self._ctx.zone).date()


def record_losses(ctx: ToolContext, reasons: Mapping[int, str | None], *, are_new: bool) -> None:
    """Someone who comes already lost was lost when they were last spoken to, and not on the day of the import."""
    by_reason = defaultdict(list)
    for customer_id, reason in reasons.items():
        by_reason[reason].append(customer_id)
    for reason, ids in by_reason.items():
        losses.record(ctx.db, ids, reason, at=Customer.touched_at if are_new else None, revision=ctx.org.revision)


def _origin(campaign: str | None, source: str | None) -> str:
    return key_of(campaign) if campaign else f" {key_of(source or '')}"
