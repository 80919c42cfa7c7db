"""Giving customers, or all of someone's work, to a colleague. What lies ahead goes along, and the past stays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from store.brokerage import customers, reminders, stock
from store.brokerage.customers import Customer
from store.brokerage.notes import CustomerNote
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.engine import references
from store.engine.database import to_json
from store.engine.references import Reference
from store.engine.tables import Json
from store.firm.members import Member
from tools.customers import events
from tools.customers.records import HandedOver
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.listings import changes
from tools.listings.changes import Change

MOST_NAMED = 10


@dataclass
class Handover:
    ctx: ToolContext
    giver: Member | None
    taker: Member
    customer_ids: Sequence[int]
    listings: Sequence[Change]
    work: dict[Reference, list[int]]  # Every other table's rows that go along.
    occasion: events.Occasion = "choice"
    is_of_a_merge: bool = False

    @classmethod
    def of_a_customer(cls, ctx: ToolContext, customer: Customer, taker: Member) -> "Handover":
        work = references.work_in_hand(ctx.db, Member, customer.agent_id, taker.id, about=customer)
        return cls(ctx, customer.agent, taker, [customer.id], [], work)

    @classmethod
    def of_everything(cls, ctx: ToolContext, giver: Member, taker: Member | None) -> "Handover":
        """With no taker yet, it is good only for its counts."""
        db, holder = ctx.db, taker or giver
        ids = [row["id"] for row in customers.values(db, ["id"], *customers.those(agent_id=giver.id))]
        held = stock.held_by(db, giver)
        listings = [Change(each, each.listing._replace(holder=holder.name, holder_id=holder.id)) for each in held]
        work = references.work_in_hand(db, Member, giver.id, holder.id)
        return cls(ctx, giver, holder, ids, listings, work, "everything")

    def counts(self) -> HandedOver:
        counted = {table: len(ids) for table, ids in self._by_table.items()}
        return HandedOver(
            to=self.taker.name,
            customers=len(self.customer_ids),
            listings=len(self.listings),
            viewings=counted.pop(Viewing, 0),
            reminders=counted.pop(Reminder, 0),
            others=sum(counted.values()),
        )

    def facts(self) -> dict[str, str]:
        return self.counts().facts() | self._following.facts

    def apply(self) -> HandedOver:
        db, following = self.ctx.db, self._following
        self._give_customers()
        references.hand_over(db, self.work, self.taker.id)
        reminders.reach_on(db, self.taker)
        if self.listings:
            changes.save(self.ctx, changes=self.listings, by_person=True)
        db.read_afresh()
        following.apply()
        # Cover, routing and a merge have messages of their own.
        if self.occasion in ("choice", "everything") and not self.is_of_a_merge:
            self._tell_both()
        return self.counts().model_copy(update={"clashes": following.summary.get("clashes", [])})

    @cached_property
    def _by_table(self) -> dict[type, list[int]]:
        return {reference.table: ids for reference, ids in self.work.items()}

    @cached_property
    def _following(self) -> Consequence:
        event = events.HandedOver(self.taker, self.customer_ids, self._by_table, self.occasion)
        return hooks.consequences(self.ctx, event)

    def _give_customers(self) -> None:
        db, taker = self.ctx.db, self.taker
        if len(self.customer_ids) == 1:  # Then the record of this change is about them.
            db.touched.append(db.one(Customer, self.customer_ids[0]))
        customers.give(db, self.customer_ids, taker.id)
        before = {"agent_id": self.giver and self.giver.id}
        db.journal.append({"table": "customers", "before": before, "after": {"agent_id": taker.id}})
        noted = {"author_id": self.ctx.user.id, "at": db.now, "kind": "agent", "text": taker.name}
        if self.occasion != "routing":  # Nobody did that, and its assignment is on the timeline.
            db.insert(CustomerNote, *(noted | {"customer_id": each} for each in self.customer_ids))

    def _tell_both(self) -> None:
        news: Json = {
            "from": self.giver and self.giver.name,
            "summary": self.counts().as_json(),
            "customers": list(self.customer_ids[:MOST_NAMED]),
            "viewings": self._by_table.get(Viewing, [])[:MOST_NAMED],
            "in_busy_times": self._following.summary.get("in_busy_times", []),
        }
        for kind, member in (("taken", self.giver), ("given", self.taker)):
            if member and member.is_staff and member.id != self.ctx.user.id:
                reminders.add(self.ctx.db, kind, member, self.ctx.db.now, text=to_json(news))


def counted(handovers: Sequence[Handover]) -> dict[str, str]:
    """What several hand-overs move between them, for one card."""
    counts = [each.counts() for each in handovers]
    kinds = ("customers", "listings", "viewings", "reminders", "others")
    return HandedOver(to="", **{kind: sum(getattr(each, kind) for each in counts) for kind in kinds}).facts()
