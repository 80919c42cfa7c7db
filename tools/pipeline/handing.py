"""Giving customers, or all of someone's work, to a colleague. What lies ahead goes along, and the past stays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from store.brokerage import customers, offers, reminders, stock
from store.brokerage.customers import Customer
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.engine.database import to_json
from store.engine.tables import Json
from store.firm.members import Member
from tools.calendars import busy
from tools.calendars.busy import Diary, Span
from tools.deals.rules import LIVE
from tools.kit.context import ToolContext
from tools.kit.results import WARNING
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.pipeline import leads
from tools.pipeline.results import HandedOver
from tools.stock import changes
from tools.stock.changes import Change
from tools.viewings import invitations
from tools.viewings import rules as viewings
from tools.viewings.slots import Slot

MOST_NAMED = 10


@dataclass
class Handover:
    ctx: ToolContext
    giver: Member | None
    taker: Member
    customer_ids: Sequence[int]
    listings: Sequence[Change]
    viewings: Sequence[Viewing]
    offers: Sequence[Offer]
    reminders: Sequence[Reminder]

    @classmethod
    def of_a_customer(cls, ctx: ToolContext, customer: Customer, taker: Member) -> "Handover":
        theirs = {"customer_id": customer.id}
        ahead = [each for each in viewings.upcoming(ctx, **theirs) if each.agent_id != taker.id]
        follow_ups = reminders.matching(ctx.db, kind="follow_up", member_id=customer.agent_id, **theirs)
        live = offers.matching(ctx.db, status=LIVE, **theirs)
        return cls(ctx, customer.agent, taker, [customer.id], [], ahead, live, follow_ups)

    @classmethod
    def of_everything(cls, ctx: ToolContext, giver: Member, taker: Member) -> "Handover":
        db = ctx.db
        ids = [row["id"] for row in customers.values(db, ["id"], *customers.those(agent_id=giver.id))]
        held = [
            Change(each, each.listing._replace(holder=taker.name, holder_id=taker.id))
            for each in stock.held_by(db, giver)
        ]
        ahead, live = viewings.upcoming(ctx, agent_id=giver.id), offers.matching(db, agent_id=giver.id, status=LIVE)
        return cls(
            ctx, giver, taker, ids, held, ahead, live, reminders.matching(db, kind="follow_up", member_id=giver.id)
        )

    def counts(self) -> HandedOver:
        """How much would change hands. Unlike the summary it reads no calendar, so a reminder may ask for it."""
        return HandedOver(
            to=self.taker.name,
            customers=len(self.customer_ids),
            listings=len(self.listings),
            viewings=len(self.viewings),
            reminders=len(self.reminders),
        )

    def summary(self) -> HandedOver:
        in_busy_times = self._in_busy_times()
        clashes = [clash_of(self.ctx, each, self.taker, is_busy=each.id in in_busy_times) for each in self.viewings]
        return self.counts().model_copy(update={"clashes": list(filter(None, [*clashes, self._diary.warning]))})

    def facts(self) -> dict[str, str]:
        summary = self.summary()
        return summary.facts() | filled({WARNING: joined("\n", summary.clashes)})

    def apply(self) -> HandedOver:
        ctx, taker, summary = self.ctx, self.taker, self.summary()
        db = ctx.db
        self._give_customers()
        for offer in self.offers:
            db.change(offer, agent_id=taker.id)
        for reminder in self.reminders:
            db.change(reminder, member_id=taker.id, surface=taker.surface)
        for viewing in self.viewings:
            former = viewing.agent
            # A calendar ignores news of an event unless its sequence has risen.
            is_in_a_calendar = former.invitations or taker.invitations
            db.change(viewing, agent_id=taker.id, sequence=viewing.sequence + is_in_a_calendar)
            invitations.to_an_agent(ctx, viewing, former, is_taken_back=True)
            invitations.to_an_agent(ctx, viewing, taker)
        if self.listings:
            changes.save(ctx, changes=self.listings)
        db.read_afresh()
        for viewing in self.viewings:
            viewings.plan_reminders(ctx, viewing)
        self._tell_both(summary)
        return summary

    def _give_customers(self) -> None:
        db, taker = self.ctx.db, self.taker
        if len(self.customer_ids) == 1:  # Then the record of this change is about them, and they may be a lead.
            customer = db.one(Customer, self.customer_ids[0])
            leads.close(self.ctx, customer, taker.name)
            db.change(customer, agent_id=taker.id, changed_in=db.org.revision)
        else:
            customers.give(db, self.customer_ids, taker.id)
            before = {"agent_id": self.giver and self.giver.id}
            db.journal.append({"table": "customers", "before": before, "after": {"agent_id": taker.id}})
        noted = {"author_id": self.ctx.user.id, "at": db.now, "kind": "agent", "text": taker.name}
        db.insert(CustomerNote, *(noted | {"customer_id": each} for each in self.customer_ids))

    def _tell_both(self, summary: HandedOver) -> None:
        db = self.ctx.db
        news: Json = {
            "from": self.giver and self.giver.name,
            "summary": summary.as_json() | {"clashes": []},
            "customers": list(self.customer_ids[:MOST_NAMED]),
            "viewings": [each.id for each in self.viewings[:MOST_NAMED]],
            "in_busy_times": self._in_busy_times(),
        }
        for kind, member in (("taken", self.giver), ("given", self.taker)):
            if member and member.is_staff and member.id != self.ctx.user.id:
                reminders.add(db, kind, member, db.now, text=to_json(news))

    @cached_property
    def _diary(self) -> Diary:
        return busy.diary_of(self.ctx, self.taker, *map(_span, self.viewings))

    def _in_busy_times(self) -> list[int]:
        """The ids of the viewings at which the taker's own calendar is busy."""
        return [each.id for each in self.viewings if self._diary.clash_with(_span(each))]


def clash_of(ctx: ToolContext, viewing: Viewing, agent: Member, *, is_busy: bool) -> str | None:
    """Say why the agent cannot be at a viewing, if so. `is_busy` is what their own calendar says of its time."""
    about = {"id": viewing.id, "when": wording.moment(viewing.starts_at, ctx.zone), "agent": agent.name}
    other = Slot(ctx, viewing.listing, agent, viewing.starts_at, moving=viewing).clash()
    if other and other.agent_id == agent.id:
        return _("Viewing {id}, on {when}, clashes with {agent}'s at {ref}. Move one.", **about, ref=other.listing.ref)
    if is_busy:
        return _("Viewing {id}, on {when}, clashes with {agent}'s own calendar. Move one.", **about)
    return None


def _span(viewing: Viewing) -> Span:
    return Span(viewing.starts_at, viewing.ends_at)
