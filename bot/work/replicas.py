"""For PostgreSQL: jobs go through PgQueuer, which gives each to one replica, and to another if that one goes silent.

A conversation is one job there. While a replica has it, its turns and its posts run there at no further cost.
"""

import asyncio
import json
import time
from contextlib import AsyncExitStack, suppress

from bot.app import keys
from bot.app.config import SetupError
from bot.app.telemetry import log, report
from bot.work.dispatch import Dispatcher, Runner, conversation_of, on_behalf_of, stand_in
from store.engine import presence
from store.engine.database import Database
from store.engine.db import Job
from store.engine.fairness import PERSON
from store.engine.queue import Queue, Refused
from tools.kit.vault import Vault

# Between offers of a job whose key is taken. PgQueuer records a job's end within the first.
FIRST_PAUSE = 0.125
LONGEST_PAUSE = 0.5
GATHERING = 0.02  # The least time between two offers, so that a crowd shares its statements.
UNHURRIED = 0.2  # The same, for jobs that are for nobody in particular, as a flood of leads brings.

Wanted = dict[Job, str | None]  # With the person for whom each is done.


class ReplicaDispatcher(Dispatcher):
    def __init__(self, run: Runner, database: Database, vault: Vault) -> None:
        super().__init__(run)
        self._database, self._vault = database, vault
        self._held: dict[str, set[Job]] = {}  # The keys that this replica has, and the jobs begun under each.
        self._wanted: Wanted = {}
        self._is_woken = asyncio.Event()
        self._leaving = AsyncExitStack()

    @property
    def is_taking_jobs(self) -> bool:
        return self.is_alive and self._queue.is_taking_jobs

    async def start(self) -> None:
        try:
            replica = await self._database.survey(presence.join, self._vault.fingerprint())
        except presence.OtherKey:
            raise SetupError(keys.OTHER_KEY) from None
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._leave, replica)
            # Only now, when no replica with another key is left to need the old seals.
            await asyncio.to_thread(keys.check_seals, self._database, self._vault)
            await super().start()
            self._queue = Queue(self._database.engine, replica, self)
            stack.push_async_callback(self._queue.close)
            try:
                await self._queue.open()
            except Refused as cause:
                raise SetupError(f"The queue of jobs could not be opened ({cause}).") from None
            stack.callback(asyncio.create_task(self._keep_offering()).cancel)
            stack.callback(asyncio.create_task(self._watch_for_a_freeze()).cancel)
            self._leaving = stack.pop_all()

    async def sweep(self, jobs: set[Job]) -> None:
        """A job whose key is taken is left to the replica that has it, whose own sweep finds it too."""
        if self.is_alive:
            await self._offer({job: stand_in(job) for job in jobs - self._running.keys()})

    async def stop(self) -> None:
        self._queue.take_no_more()
        await super().stop()
        await self._leaving.aclose()

    async def take(self, payload: bytes) -> None:
        """Run a job from the queue, and keep its key until all that was started under it has ended."""
        job, person = _unpack(payload)
        begun = self._held.setdefault(_key(job), set())
        self._start_those_held({job: person})
        while tasks := [task for each in begun if (task := self._running.get(each)) and not task.done()]:
            await asyncio.wait(tasks)
        self._held.pop(_key(job), None)

    def queue_again(self, payload: bytes) -> None:
        job, person = _unpack(payload)
        on_behalf_of(person).run(self._start, {job})

    def _start(self, jobs: set[Job]) -> None:
        if others := self._start_those_held(dict.fromkeys(jobs, PERSON.get())):
            self._wanted |= others
            self._is_woken.set()

    async def _keep_offering(self) -> None:
        """A wake-up is offered until the queue takes it, as the job that has its key may be past its last look."""
        pause = FIRST_PAUSE
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause if self._wanted else None):
                    await self._is_woken.wait()
            pause = FIRST_PAUSE if self._is_woken.is_set() else min(2 * pause, LONGEST_PAUSE)
            self._is_woken.clear()
            wanted, self._wanted = self._wanted, {}
            try:
                refused = await self._offer(wanted)
                self._wanted |= refused
            except Exception as error:
                report("jobs were not queued", error)  # The sweep will find them again.
            await self._gather(GATHERING if any(wanted.values()) else UNHURRIED)

    async def _gather(self, seconds: float) -> None:
        """Let wake-ups add up for that long, or until one is for a person."""
        for _time in range(round(seconds / GATHERING)):
            await asyncio.sleep(GATHERING)
            if any(self._wanted.values()):
                return

    async def _offer(self, wanted: Wanted) -> Wanted:
        """Start each job here or queue it. Gives those whose key is taken."""
        if not (others := self._start_those_held(wanted)):
            return {}
        by_key = {_key(job): job for job in others}
        queued = await self._queue.put({key: _pack(job, others[job]) for key, job in by_key.items()})
        for key in queued:
            del others[by_key[key]]
        return others

    def _start_those_held(self, wanted: Wanted) -> Wanted:
        """Gives the others."""
        others: Wanted = {}
        for job, person in wanted.items():
            if (begun := self._held.get(_key(job))) is None:
                others[job] = person
                continue
            begun.add(job)
            on_behalf_of(person).run(super()._start, {job})
        return others

    async def _watch_for_a_freeze(self) -> None:
        """After a long freeze, other replicas have this one's jobs. To go on with them could repeat a post."""
        while True:
            began = time.monotonic()
            await asyncio.sleep(1)
            if time.monotonic() - began > presence.HEARTBEAT_TIMEOUT.total_seconds():
                log.warning("frozen for too long: dropping all jobs")
                await self._drop_all()

    async def _leave(self, replica: str) -> None:
        with suppress(Exception):  # Then the others will notice the silence.
            await self._database.survey(presence.leave, replica)


def _pack(job: Job, person: str | None) -> bytes:
    return json.dumps([job, person]).encode()


def _unpack(payload: bytes) -> tuple[Job, str | None]:
    fields, person = json.loads(payload)
    return Job(*fields), person


def _key(job: Job) -> str:
    """A job's key in the queue. A conversation's lanes of posts have that of its turns."""
    if conversation := conversation_of(job):
        return f"advance:{job.org_id}:{conversation}"
    return f"{job.kind}:{job.org_id}:{job.key}"
