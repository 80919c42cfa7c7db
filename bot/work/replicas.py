"""For PostgreSQL: Procrastinate jobs, which any replica may take."""

import asyncio
import time
from contextlib import suppress

from procrastinate import App, JobContext, PsycopgConnector, SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job as QueuedJob

from bot.app.telemetry import log, report
from bot.work.dispatch import GRACE_SECONDS, Runner, run_logged
from store import sweeps
from store.engine.database import Database
from store.engine.db import Db, Job
from store.engine.tables import Json

TASK = "simsar"
CONCURRENCY = 1000  # A job mostly waits for the model.
HEARTBEAT_SECONDS = 2
STALLED_AFTER = 6
POOL: Json = {"min_size": 1, "max_size": 4, "timeout": 5, "kwargs": {"prepare_threshold": None}}


class ReplicaDispatcher:
    def __init__(self, run: Runner, database: Database) -> None:
        self._database = database
        self._app = App(connector=PsycopgConnector(conninfo=database.postgres_url, **POOL))
        # It only ever writes through our transactions' connections, so it needs no pool.
        self._deferrer = App(connector=SyncPsycopgConnector())
        self._worker: asyncio.Task[None] | None = None
        self._ended: dict[int | None, float] = {}
        self.is_alive = False

        @self._app.task(name=TASK, pass_context=True)
        async def work(context: JobContext, job: list[str]) -> None:
            await run_logged(run, Job._make(job))
            self._ended[context.job.id] = time.monotonic()

    async def start(self) -> None:
        await self._app.open_async()
        self._worker = asyncio.create_task(self._keep_working())

    def before_commit(self, db: Db) -> None:
        for job in sorted(db.jobs):
            self._deferrer.configure_task(TASK, lock=_lock(job), connection=db.driver).defer(job=list(job))

    def after_commit(self, jobs: set[Job]) -> None:
        pass

    async def sweep(self, jobs: set[Job]) -> None:
        manager = self._app.job_manager
        orphans = await manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_AFTER)
        for stalled in (*orphans, *await self._never_closed()):
            log.info("taking over a stalled job", lock=stalled.lock)
            with suppress(ConnectorException):  # Another replica was quicker.
                await manager.retry_job(stalled)
        queued = await self._database.survey(sweeps.queued_locks) if jobs else set()
        for job in jobs:
            if _lock(job) not in queued:
                await self._app.configure_task(TASK, lock=_lock(job)).defer_async(job=list(job))

    async def stop(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.gather(self._worker, return_exceptions=True)
        await self._app.close_async()

    async def _never_closed(self) -> list[QueuedJob]:
        """Procrastinate tries only once to record a job's end. If that failed, the job would keep its lock."""
        old = {job_id for job_id, ended in self._ended.items() if time.monotonic() - ended > STALLED_AFTER}
        running = await self._app.job_manager.list_jobs_async(status="doing") if old else ()
        self._ended = {job_id: ended for job_id, ended in self._ended.items() if job_id not in old}
        return [job for job in running if job.id in old]

    async def _keep_working(self) -> None:
        """The worker ends when it loses the database, or finds itself pruned after a freeze."""
        while not (task := asyncio.current_task()) or not task.cancelling():
            self.is_alive = True
            try:
                await self._app.run_worker_async(
                    concurrency=CONCURRENCY,
                    install_signal_handlers=False,
                    delete_jobs="always",
                    fetch_job_polling_interval=0.25,  # A job that waited for a lock is announced by nothing.
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=STALLED_AFTER,
                    shutdown_graceful_timeout=GRACE_SECONDS,
                )
            except Exception as error:
                report("worker stopped", error)
            finally:
                self.is_alive = False
            await asyncio.sleep(0 if task and task.cancelling() else 1)


def _lock(job: Job) -> str:
    return ":".join(map(str, job))
