"""A call that was noted by mistake. Whoever noted it can take it back or correct it on the same day, as with a loss."""

from dataclasses import dataclass
from datetime import datetime

from store.brokerage import assignments, calls, enquiries, losses, notes, reminders, stages
from store.brokerage.assignments import Outcome
from store.brokerage.calls import Call
from store.brokerage.customers import Customer, Stage
from store.brokerage.reminders import Reminder
from store.engine.db import Db
from tools.calls.hooks import ALARM
from tools.calls.results import OUTCOME_NAMES, CallTakenBack
from tools.calls.rules import TRY_AGAIN_AFTER, is_to_be_tried_again, reminder_text
from tools.customers import rules as customers
from tools.customers.events import CallMisnoted, TimelineWanted
from tools.customers.results import STAGE_NAMES
from tools.kit import alarms, clock, hooks
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled
from tools.kit.working_hours import WorkingHours
from tools.language import wording
from tools.language.phrases import _, joined


@dataclass(frozen=True)
class Slip:
    ctx: ToolContext
    customer: Customer
    call: Call
    stage_without_it: Stage
    call_back: Reminder | None  # For a time that was agreed in it.
    reopened_at: datetime | None  # If they had come back after a loss, and were new again until this call.

    @classmethod
    def find(cls, ctx: ToolContext, customer: Customer, call_id: int | None = None) -> "Slip":
        """The user's last call to them. A button gives the id of the call that it is under."""
        db = ctx.db
        own = [each for each in calls.of(db, customer.id) if each.agent_id == ctx.user.id]
        if not own or own[-1].at < clock.midnight(ctx.today, ctx.zone):
            raise Refusal(_("You have noted no call to {name} today.", name=customer.name))
        if call_id and own[-1].id != call_id:
            raise Refusal(_("That is not your last call to {name} today, so nothing is changed.", name=customer.name))
        about = {"member_id": ctx.user.id, "customer_id": customer.id, "text": reminder_text(ctx, customer)}
        is_its_own = len(own) == 1 or own[-1].outcome == "call_back"  # Otherwise an earlier call may have agreed it.
        agreed = reminders.matching(db, kind="follow_up", **about) if is_its_own else ()
        call_back = max(agreed, key=lambda each: each.id, default=None)
        if reopened_at := _reopened_before(db, customer, own[-1]):
            stage = stages.if_stated(db, customer.id, Stage.NEW, reopened_at)
        else:
            stage = stages.without_call(db, own[-1])
        return cls(ctx, customer, own[-1], stage, call_back, reopened_at)

    def facts(self) -> dict[str, str]:
        time = f"{self.call.at.astimezone(self.ctx.zone):%H:%M}"
        noted = joined(" · ", [time, OUTCOME_NAMES[self.call.outcome], self.call.note])
        dropped = wording.moment(self.call_back.due_at, self.ctx.zone) if self.call_back else None
        return filled({_("Noted by mistake"): noted, _("Reminder cancelled"): dropped})

    def correct(self, outcome: str, note: str | None) -> None:
        self.ctx.db.change(self.call, outcome=outcome, note=note or self.call.note)
        self._undo_what_followed(self.call.at)

    def take_back(self) -> None:
        db, at = self.ctx.db, self.call.at
        was_the_last = calls.of(db, self.customer.id)[-1] is self.call
        db.remove(self.call)
        self._undo_what_followed(at)
        if self.customer.touched_at == at:
            self._restore_their_silence(at)
        if was_the_last:
            self._restore_the_reminder()

    def _undo_what_followed(self, at: datetime) -> None:
        if self.call_back:
            self.ctx.db.remove(self.call_back)
        if self.reopened_at:
            self.ctx.db.change(self.customer, stated_stage=Stage.NEW, stated_at=self.reopened_at)
        customers.derive_stages(self.ctx, [self.customer.id])
        hooks.consequences(self.ctx, CallMisnoted(self.customer, at)).apply()

    def _restore_their_silence(self, at: datetime) -> None:
        """They were last in touch at the latest thing that is left on their timeline."""
        ctx, customer = self.ctx, self.customer
        times = [line.at for lines in hooks.answers(ctx, TimelineWanted(customer)) for line in lines]
        times += [each.at for each in notes.of(ctx.db, customer.id)]
        times += [each.at for each in enquiries.of(ctx.db, customer.id)]
        earlier = (each for each in (customer.added_at, *times) if each and each <= at)
        ctx.db.change(customer, touched_at=max(earlier, default=at))

    def _restore_the_reminder(self) -> None:
        """To that of the call before, if its time is still to come."""
        ctx, customer = self.ctx, self.customer
        reminders.clear(ctx.db, ALARM, customer_id=customer.id)
        left = calls.of(ctx.db, customer.id)
        has_an_agreed_time = reminders.matching(ctx.db, customer_id=customer.id, text=reminder_text(ctx, customer))
        if left and not has_an_agreed_time and is_to_be_tried_again(customer.stage, left[:-1], left[-1].outcome):
            due_at = WorkingHours.of_the_firm(ctx).after(left[-1].at, TRY_AGAIN_AFTER)
            if due_at > ctx.db.now:
                alarms.set_for(ctx, ALARM, due_at, customer.id)


def _reopened_before(db: Db, customer: Customer, call: Call) -> datetime | None:
    """When their wait began anew, if that call ended it and nothing has been done with them since."""
    if customer.stated_stage or customer.touched_at != call.at or not losses.has_any(db, customer.id):
        return None
    reached = (each for each in assignments.of(db, customer.id) if each.outcome == Outcome.CONTACTED)
    return next((each.given_at for each in reached if each.ended_at == call.at), None)


def propose_taking_back(ctx: ToolContext, customer: Customer, call_id: int | None) -> Proposal:
    slip = Slip.find(ctx, customer, call_id)

    def apply() -> CallTakenBack:
        slip.take_back()
        return CallTakenBack(id=customer.id, name=customer.name, outcome="not_made", stage=customer.stage)

    facts: dict[str, str] = {_("Customer"): customer.name, **slip.facts()}
    if slip.stage_without_it != customer.stage:
        facts[_("Stage")] = wording.change(STAGE_NAMES[customer.stage], STAGE_NAMES[slip.stage_without_it])
    return Proposal(_("Take back a call"), facts, f"call:{customer.id}", apply)
