"""The reminders that people set for themselves."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from store.brokerage import reminders
from store.brokerage.reminders import Reminder
from tools.customers import rules as customers
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Refusal, Result, for_the_view
from tools.kit.views import Action, Item, View, more_button
from tools.language import wording
from tools.language.message import Message
from tools.language.phrases import _, plural
from tools.language.text import fold, words
from tools.language.written_names import written_names


class ReminderRow(Record):
    id: int
    text: str
    due_at: Moment
    zone: ZoneInfo = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, reminder: Reminder) -> "ReminderRow":
        return cls(id=reminder.id, text=reminder.text or "", due_at=reminder.due_at.astimezone(ctx.zone), zone=ctx.zone)

    def item(self) -> Item:
        move = Action(_("Move"), "move_reminder", {"reminder": self.id}, asks=["day", "time"])
        cancel = Action(_("Cancel"), "cancel_reminder", {"reminder": self.id})
        return Item(wording.moment(self.due_at, self.zone), [self.text], actions=[move, cancel])


class ReminderList(Result):
    total: int
    results: list[ReminderRow]
    next_page: int | None = None

    def view(self) -> View:
        title = plural("{n} reminder", "{n} reminders", self.total)
        more = more_button("list_reminders", {}, self.next_page)
        return View(title, items=[row.item() for row in self.results], actions=more)


class ReminderCancelled(Result):
    cancelled: str

    def view(self) -> View:
        return View(text=_("I will not remind you of: {text}", text=self.cancelled))


def own(ctx: ToolContext) -> Sequence[Reminder]:
    return reminders.matching(ctx.db, kind="follow_up", member_id=ctx.user.id)


def find(ctx: ToolContext, which: str) -> Reminder:
    """By its id, or by some of its words."""
    ctx.db.has_shown_secrets = True
    found = [each for each in own(ctx) if str(each.id) == fold(which).lstrip("#")]
    found = found or [
        each for each in own(ctx) if not which.isdecimal() and set(words(which)) <= set(words(each.text or ""))
    ]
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
