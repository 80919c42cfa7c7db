"""What the clock brings. APScheduler only ticks: everything that is due is a row."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Protocol

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.agent.ports import ModelError, Rules
from bot.app.telemetry import report
from bot.work import notices
from store import attempts, sweeps
from store.brokerage import links, reminders
from store.brokerage.links import SheetLink
from store.brokerage.reminders import Reminder
from store.chat import inbox
from store.chat.approvals import Approval
from store.chat.events import Withdrawal
from store.engine.database import Database
from store.engine.db import Db, Job, Stale
from store.engine.failures import is_outage
from tools.imports import syncing
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.language.phrases import _

Tick = Callable[[], Awaitable[object]]


class Eraser(Protocol):
    async def erase(self, kind: str, remote_id: str) -> None: ...


@asynccontextmanager
async def ticking(*ticks: tuple[float, Tick]) -> AsyncIterator[AsyncIOScheduler]:
    """Run each tick now and then every so many seconds, never two of one at once."""
    scheduler = AsyncIOScheduler(timezone=UTC)
    for seconds, tick in ticks:
        first = datetime.now(UTC)
        scheduler.add_job(_logged, "interval", [tick], seconds=seconds, next_run_time=first, misfire_grace_time=None)
    scheduler.start()
    try:
        yield scheduler
    finally:
        scheduler.shutdown()
        await asyncio.sleep(0)  # It shuts down in the loop's next pass.


async def send_reminders(database: Database, policy: Policy, job: Job) -> None:
    surface, kind = job.key.split(":")
    overtaken: set[int] = set()
    while due := await database.run(job.org_id, reminders.due, surface, kind):
        if not (untried := [each for each in due if each not in overtaken]):
            return
        for reminder_id in untried:
            try:
                await _send_reminder(database, policy, job.org_id, reminder_id)
            except Stale:
                overtaken.add(reminder_id)  # Another replica has it. If it has not, the next tick brings it back.
            except Exception as error:
                if is_outage(error):
                    raise
                report("reminder dropped", error, org=job.org_id, reminder=reminder_id)  # Or it would block the rest.
                await database.run(job.org_id, Db.delete, Reminder, Reminder.id == reminder_id)


async def _send_reminder(database: Database, policy: Policy, org_id: int, reminder_id: int) -> None:
    if not (reminder := await database.run(org_id, Db.get, Reminder, reminder_id)):
        return
    if attempts.is_given_up(reminder):
        raise RuntimeError("It has crashed the process twice")
    fire = partial(notices.fire, reminder_id=reminder_id, policy=policy)
    await database.run(org_id, attempts.counted(database, reminder, fire))


async def sync_sheet(database: Database, rules: Rules, job: Job) -> None:
    """Its next turn is fixed first, so a crash costs one turn and a second replica finds nothing due."""
    with suppress(Stale):  # Another replica has it, or it has just been unlinked.
        if not (link := await database.run(job.org_id, _begin_sync, int(job.key))):
            return
        caller = Caller(link.member.user_id, rules.policy)
        # Only the reading is counted. A stop or an outage during the download is no crash.
        read = attempts.counted(database, link, partial(syncing.sync, caller=caller, link_id=link.id))
        try:
            await caller.errands.around(lambda: database.run(job.org_id, read), rules.web)
        except Exception as error:
            if isinstance(error, Stale) or is_outage(error):
                raise
            report("a linked sheet failed", error, org=job.org_id, link=link.id)
            await database.run(job.org_id, syncing.hold, link.id, _("Something went wrong on my side."))
        await database.run(job.org_id, attempts.forgive, link)


def _begin_sync(db: Db, link_id: int) -> SheetLink | None:
    """Take the link's turn. None if it is not to be read now. One that is given up stays so until it is reviewed."""
    link = links.take_turn(db, link_id)
    if link and attempts.is_given_up(link):
        reason = _("I crashed twice while reading it, so I will not read it again until it is reviewed.")
        syncing.hold(db, link_id, reason)
        return None
    return link


async def expire_cards(database: Database, surface: str) -> None:
    for org_id, approval_id in await database.survey(sweeps.overdue_approvals, database.clock(), surface):
        await database.run(org_id, _expire, approval_id)


async def forget_old(database: Database, model: Eraser, retention: timedelta) -> None:
    await database.survey(sweeps.forget_old, database.clock(), retention)
    await asyncio.to_thread(database.empty_the_log, seconds=1)  # A reader may have kept an erasure from doing so.
    await erase_remote_copies(database, model)


async def erase_remote_copies(database: Database, model: Eraser) -> None:
    """One that the server will not erase holds up no other."""
    refusal = None
    for copy in await database.survey(sweeps.orphaned_remote_copies):
        try:
            await model.erase(copy.kind, copy.remote_id)
        except ModelError as error:
            if error.trouble != "rejected":
                raise
            refusal = error
        else:
            await database.survey(sweeps.drop_remote_copy, copy.id)
    if refusal:
        raise refusal


def _expire(db: Db, approval_id: int) -> None:
    key = f"expiry:{approval_id}"
    db.lock(key)
    if (approval := db.get(Approval, approval_id)) and not inbox.has(db, key):
        inbox.put(db, approval.conversation_id, Withdrawal(approval=approval_id, ending="expired"), key=key)


async def _logged(tick: Tick) -> None:
    with suppress(asyncio.CancelledError):
        try:
            await tick()
        except Exception as error:
            report("tick failed", error)
