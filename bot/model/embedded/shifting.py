"""The new day and time of something that is moved by "an hour earlier"."""

from contextlib import suppress
from datetime import datetime, time

from bot.model.embedded.slots import Slot
from store.engine.tables import Json
from tools.kit import clock, finders
from tools.kit.finding import Found, Reading
from tools.kit.results import Refusal
from tools.language import steps


def shifted(reading: Reading, slots: list[Slot], known: Json) -> dict[Slot, Found]:
    """From the day and time among the known arguments, or else from those that are stored."""
    when = [slot for find in (finders.days, finders.times) for slot in slots if slot.finder.find is find]
    if len(when) != 2 or not (shift := steps.of_time(reading.message, reading.quantities)):
        return {}
    with suppress(KeyError, ValueError, Refusal):  # There is nothing to count from, and so the words go unused.
        day, hour = (_present(reading, slot, known) for slot in when)
        then = datetime.combine(clock.resolve_day(reading.ctx, day), time.fromisoformat(hour)) + shift.by
        new = (then.date().isoformat(), f"{then:%H:%M}")
        return {slot: Found(value, shift.words) for slot, value in zip(when, new, strict=True)}
    return {}


def _present(reading: Reading, slot: Slot, known: Json) -> str:
    return str(slot.kept.present(reading.ctx, known) if slot.kept and slot.name not in known else known[slot.name])
