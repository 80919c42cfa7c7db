"""What the tools for reminders give back."""

from zoneinfo import ZoneInfo

from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from tools.customers.results import name_of
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, more_button
from tools.language import wording
from tools.language.phrases import _, plural, say


def text_of(ctx: ToolContext, reminder: Reminder) -> str:
    """One to try a call again has no words of its own."""
    if reminder.kind == "follow_up":
        return reminder.text or ""
    customer = ctx.db.one(Customer, reminder.customer_id or 0)
    return say(_("Call {name}", name=name_of(ctx, customer)), ctx.user.language)


class ReminderRow(Record):
    id: int
    text: str
    due_at: Moment
    zone: ZoneInfo = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, reminder: Reminder) -> "ReminderRow":
        return cls(
            id=reminder.id, text=text_of(ctx, reminder), due_at=reminder.due_at.astimezone(ctx.zone), zone=ctx.zone
        )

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


class ReminderSet(Result):
    reminder: str
    due_at: Moment
    zone: ZoneInfo = for_the_view()

    def view(self) -> View:
        return View(facts={_("Reminder"): self.reminder, _("When"): wording.moment(self.due_at, self.zone)})


class AgendaSwitched(Result):
    morning_agenda: str

    def view(self) -> View:
        return View(facts={_("Morning agenda"): _("On") if self.morning_agenda == "on" else _("Off")})


class WeeklySwitched(Result):
    weekly_report: str

    def view(self) -> View:
        return View(facts={_("Weekly report"): _("On") if self.weekly_report == "on" else _("Off")})
