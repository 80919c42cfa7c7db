"""Alarms: reminders that set work going, and are for nobody in particular.

One rings even if the member under whose name it is kept has left. Its listener looks at the rows as they then are,
so an alarm that is no longer needed does nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NoReturn

from store.brokerage import reminders
from store.brokerage.reminders import Reminder
from store.engine.db import Db
from store.firm import members
from store.firm.members import TERMINAL
from tools.kit.context import Policy, ToolContext
from tools.kit.errands import Errands
from tools.kit.hooks import modules_named
from tools.kit.invoke import Caller
from tools.kit.results import Refusal

Listener = Callable[[ToolContext, int | None], None]  # It is given the id of the customer whom the alarm is about.

_listeners: dict[str, Listener] = {}


def on_alarm(*kinds: str) -> Callable[[Listener], Listener]:
    """The kinds are among `reminders.ALARMS`."""

    def listen(listener: Listener) -> Listener:
        _listeners.update(dict.fromkeys(kinds, listener))
        return listener

    return listen


def set_for(ctx: ToolContext, kind: str, due_at: datetime, customer_id: int | None = None) -> None:
    """It is kept under someone in Slack if there is anyone, as the terminal's reminders wait for a terminal."""
    keeper = ctx.user
    if keeper.surface == TERMINAL:
        keeper = next((each for each in members.staff(ctx.db) if each.surface != TERMINAL), keeper)
    reminders.add(ctx.db, kind, keeper, due_at, customer_id=customer_id)


def ring(db: Db, alarm: Reminder, policy: Policy) -> None:
    """It takes the org's turn to write, so that it comes wholly before a click or wholly after it."""
    modules_named("hooks")
    alarm_id = alarm.id
    db.take_write_turn(db.org.revision)
    if not (due := db.get(Reminder, alarm_id)):
        return
    db.remove(due)
    if stand_in := max(members.staff(db), key=lambda each: each.is_manager, default=None):
        _listeners[due.kind](unattended(Caller(stand_in.user_id, policy).context(db)), due.customer_id)


def unattended(ctx: ToolContext) -> ToolContext:
    """For work that nobody is there to wait for. It does without errands, such as reading a calendar."""
    return replace(ctx, errands=_NoErrands())


class _NoErrands(Errands):
    def result(self, errand: object) -> NoReturn:
        raise Refusal("")
