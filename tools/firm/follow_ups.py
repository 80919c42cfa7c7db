"""The reminders that people set for themselves."""

from collections.abc import Iterator, Sequence
from typing import Annotated
from zoneinfo import ZoneInfo

from store.brokerage import reminders
from store.brokerage.reminders import Reminder
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.kit import clock, finders
from tools.kit.arguments import ClockTime, Day, Line, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Kept, Reading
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


def _reminders(reading: Reading) -> Iterator[Found]:
    """By its number, by what it says, or as the only one."""
    message = reading.message
    if "reminders" not in message.terms and "remind" not in message.terms and not reading.last_shown(_reminder_in)[1]:
        return
    yield from finders.numbered(reading, "remind", "reminders")
    shared = {each.id: _words_about(reading, each) for each in own(reading.ctx)}
    best = [its_id for its_id, said in shared.items() if len(said) == max(map(len, shared.values()))]
    if len(best) == 1:
        yield Found(best[0], shared[best[0]], "stated" if shared[best[0]] else "implied")
    yield from finders.pointers(reading, _reminder_in)


def _words_about(reading: Reading, reminder: Reminder) -> list[int]:
    """Those that its text has too, or else its day, unless that is the day that it moves to."""
    message, ctx = reading.message, reading.ctx
    its_own = {word.key.removeprefix("ال").removesuffix("s") for word in Message(reminder.text or "").words}
    telling = (at for at, word in enumerate(message.words) if word.is_telling and word.kind != "actions")
    if shared := [at for at in telling if message.key(at).removeprefix("ال").removesuffix("s") in its_own]:
        return shared
    days = [each for each in reading.found(finders.days) if not each.role]
    due_on = reminder.due_at.astimezone(ctx.zone).date()
    is_named = not message.terms.isdisjoint(("cancel", "delete", "forget", "to"))
    return [at for each in days[:1] if is_named and clock.resolve_day(ctx, each.value) == due_on for at in each.words]


def _reminder_in(row: Json) -> int | None:
    return row.get("id") if "due_at" in row else None


def _present(pattern: str) -> Kept:
    return Kept(lambda ctx, arguments: f"{find(ctx, str(arguments['reminder'])).due_at.astimezone(ctx.zone):{pattern}}")


WhichReminder = Annotated[Line, about("its id, or words of it"), Finder(_reminders, _("Which reminder?"))]
NewDay = Annotated[Day, _present("%Y-%m-%d")]
NewTime = Annotated[ClockTime, _present("%H:%M")]
