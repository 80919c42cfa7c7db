"""How the reader finds a reminder in a message."""

from collections.abc import Iterator

from store.brokerage.reminders import Reminder
from store.engine.tables import Json
from tools.kit import clock, finders, pointers
from tools.kit.finding import Found, Reading
from tools.language.message import Message
from tools.reminders.rules import own


def own_reminders(reading: Reading) -> Iterator[Found]:
    """By its number, by what it says, or as the only one."""
    message = reading.message
    if not message.has_any("reminders", "remind") and not reading.last_shown(_reminder_in)[1]:
        return
    yield from pointers.numbered(reading, "remind", "reminders")
    shared = {each.id: _words_about(reading, each) for each in own(reading.ctx)}
    most = max(map(len, shared.values()), default=0)
    best = [its_id for its_id, said in shared.items() if len(said) == most]
    if len(best) == 1:
        yield Found(best[0], shared[best[0]], "stated" if shared[best[0]] else "implied")
    yield from pointers.pointed_at(reading, _reminder_in)


def _words_about(reading: Reading, reminder: Reminder) -> list[int]:
    """Those that its text has too, or else its day, unless that is the day that it moves to."""
    message, ctx = reading.message, reading.ctx
    its_own = {word.key.removeprefix("ال").removesuffix("s") for word in Message(reminder.text or "").words}
    telling = (at for at, word in enumerate(message.words) if word.is_telling and word.kind != "actions")
    if shared := [at for at in telling if message.key(at).removeprefix("ال").removesuffix("s") in its_own]:
        return shared
    days = [each for each in reading.found(finders.days) if not each.role]
    due_on = reminder.due_at.astimezone(ctx.zone).date()
    is_named = message.has_any("cancel", "delete", "forget", "to")
    return [at for each in days[:1] if is_named and clock.resolve_day(ctx, each.value) == due_on for at in each.words]


def _reminder_in(row: Json) -> int | None:
    return row.get("id") if "due_at" in row else None


def later_today(reading: Reading) -> Iterator[Found]:
    """The day of "remind me at 4", while 4 is still to come."""
    now = f"{reading.ctx.sent_at.astimezone(reading.ctx.zone):%H:%M}"
    names_a_period = reading.message.has_any("week", "month", "days", "next", "by")
    is_to_come = any(each.evidence == "stated" and each.value > now for each in reading.found(finders.times))
    if is_to_come and not names_a_period:
        yield Found("today", [], "implied")
