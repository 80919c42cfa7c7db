"""The tool for calls."""

from datetime import datetime, time
from typing import Annotated, Literal

from pydantic import BeforeValidator

from store.brokerage import assignments, calls, reminders
from store.brokerage.calls import ANSWERED, Call
from store.brokerage.customers import Customer
from tools.calls import finders, slips
from tools.calls.hooks import ALARM
from tools.calls.results import OUTCOME_NAMES, CallLogged
from tools.calls.rules import TRY_AGAIN_AFTER, is_to_be_tried_again, reminder_text
from tools.customers import rules as customers
from tools.customers.arguments import CustomerRef
from tools.customers.events import Contacted
from tools.kit import alarms, clock, hooks
from tools.kit.arguments import ClockTime, Day, Id, Note, about
from tools.kit.context import ToolContext
from tools.kit.finders import nothing
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled
from tools.kit.working_hours import WorkingHours
from tools.language import wording
from tools.language.phrases import _

CallOutcome = Annotated[
    Literal["reached", "no_answer", "busy", "wrong_number", "call_back", "not_made"],
    about("not_made takes back today's"),
    BeforeValidator(lambda written: "_".join(str(written).lower().replace("-", " ").split())),
    Finder(finders.outcomes, _("How did the call go?"), is_name=True),
]


@tool("called Omar, no answer", "reached Sara", "Sara asked me to call back tomorrow at 5", "كلمت عمر ومردش")
def log_call(
    ctx: ToolContext,
    customer: CustomerRef,
    outcome: CallOutcome,
    note: Annotated[Note, Finder(finders.remarks, is_text=True)] | None = None,
    day: Annotated[Day, about("to call again"), Finder(finders.days_to_call)] | None = None,
    time: Annotated[ClockTime, Finder(finders.times_to_call)] | None = None,
    correction: Annotated[bool, about("of today's last call"), Finder(finders.corrections)] = False,
    call: Annotated[Id, about("only a button gives it"), Finder(nothing)] | None = None,
) -> Proposal:
    """Record a call to a customer, and when to call again."""
    db, found = ctx.db, _find(ctx, customer)
    if outcome == "not_made":
        if day or time:
            raise Refusal(_("Take the call back first, and then ask for a reminder to call."))
        return slips.propose_taking_back(ctx, found, call)
    slip = slips.Slip.find(ctx, found, call) if correction else None
    earlier = [each for each in calls.of(db, found.id) if not (slip and each is slip.call)]
    agreed_at = _agreed_time(ctx, day, time) if day or time else None
    tries_again = not agreed_at and is_to_be_tried_again(
        slip.stage_without_it if slip else found.stage, earlier, outcome
    )

    def apply() -> CallLogged:
        if slip:
            slip.correct(outcome, note)
            noted = slip.call
        else:
            noted = db.add(Call(customer_id=found.id, agent_id=ctx.user.id, at=db.now, outcome=outcome, note=note))
        if outcome in ANSWERED:
            customers.touch(ctx, found)
        else:
            customers.change(ctx, found, touched_at=db.now)
            hooks.consequences(ctx, Contacted(found, is_only_an_attempt=True)).apply()
        again_at = agreed_at
        if agreed_at:
            reminders.add(db, "follow_up", ctx.user, agreed_at, text=reminder_text(ctx, found), customer_id=found.id)
        elif tries_again:
            again_at = WorkingHours.of_the_firm(ctx).after(db.now, TRY_AGAIN_AFTER)
            alarms.set_for(ctx, ALARM, again_at, found.id)
        local = again_at.astimezone(ctx.zone) if again_at else None
        return CallLogged(
            id=found.id, name=found.name, outcome=outcome, stage=found.stage, call_again_at=local, call=noted.id
        )

    reminder = _("After {time} of working time", time=wording.duration(TRY_AGAIN_AFTER)) if tries_again else None
    facts = {
        _("Customer"): found.name,
        **(slip.facts() if slip else {}),
        _("Call"): OUTCOME_NAMES[outcome],
        _("Note"): note,
        _("Reminder to call again"): wording.moment(agreed_at, ctx.zone) if agreed_at else reminder,
    }
    return Proposal(_("Correct call") if slip else _("Log call"), filled(facts), f"call:{found.id}", apply, agreed_at)


def _find(ctx: ToolContext, text: str) -> Customer:
    """A button may outlast its presser's hold on the lead."""
    if text.isdecimal() and not customers.matching(ctx, text) and len(text) < 10:
        had_them = {each.agent_id for each in assignments.of(ctx.db, int(text))}
        if ctx.user.id in had_them:
            raise Refusal(_("This lead is no longer yours."))
    return customers.find_one(ctx, text)


def _agreed_time(ctx: ToolContext, day: str | None, at: time | None) -> datetime:
    """An hour alone is the next such hour. A day alone is its opening hour, or if that is past, a while from now."""
    now = ctx.sent_at.astimezone(ctx.zone)
    if at:
        return clock.future_moment(ctx, day or ("today" if at > now.time() else "tomorrow"), at)
    opens = WorkingHours.of_the_firm(ctx).opens
    if day in ("today", ctx.today.isoformat()) and opens <= now.time():
        return ctx.sent_at.replace(minute=0, second=0, microsecond=0) + TRY_AGAIN_AFTER
    return clock.future_moment(ctx, day or "today", opens)
