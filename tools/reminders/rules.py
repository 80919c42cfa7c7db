"""Finding the reminders that are a person's own."""

from collections.abc import Sequence

from store.brokerage import calls, reminders
from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from tools.customers import rules as customers
from tools.kit.context import ToolContext
from tools.kit.ids import id_in
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.text import words
from tools.language.written_names import written_names
from tools.reminders.results import ReminderRow, text_of


def own(ctx: ToolContext) -> Sequence[Reminder]:
    """Those that they have set, and those to try a call again. The soonest is first."""
    db = ctx.db
    to_call = (
        each for each in calls.to_try_again(db, ctx.user.id) if ctx.may_know(db.one(Customer, each.customer_id or 0))
    )
    found = [*reminders.matching(db, kind="follow_up", member_id=ctx.user.id), *to_call]
    return sorted(found, key=lambda each: (each.due_at, each.id))


def find(ctx: ToolContext, which: str) -> Reminder:
    """By its id, or by some of its words."""
    ctx.db.has_shown_secrets = True
    if (reminder_id := id_in(which, "reminder")) is not None:
        found = [each for each in own(ctx) if each.id == reminder_id]
    else:
        found = [each for each in own(ctx) if set(words(which)) <= set(words(text_of(ctx, each)))]
    if len(found) == 1:
        return found[0]
    shown = [ReminderRow.of(ctx, each) for each in found or own(ctx)][:10]
    reason = (
        _("Several reminders match {text!r}.", text=which) if found else _("You have no reminder {text!r}.", text=which)
    )
    raise Refusal(reason, shown=View(items=[each.item() for each in shown]), matches=[each.as_json() for each in shown])


def customer_named_in(ctx: ToolContext, text: str) -> int | None:
    """If it can mean only one. The reminder then goes with them to another agent."""
    longest_first = sorted(written_names(Message(text)), key=lambda each: -len(each[0]))
    found = next(filter(None, (customers.matching(ctx, name) for _words, name in longest_first)), [])
    return found[0].id if len(found) == 1 else None
