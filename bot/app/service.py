"""The bot: Slack on one side, the workers on the other, and the database between them."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.agent.loop import Agent
from bot.agent.ports import ModelError
from bot.app import wiring
from bot.app.config import OPEN_TO_ALL, Settings, SetupError
from bot.app.telemetry import QUEUE_DEPTH, log
from bot.leads.polling import Poller
from bot.leads.taking_in import take_in_leads
from bot.leads.webhook import Webhook
from bot.outbound.delivery import Delivery
from bot.surfaces.slack import app as bolt
from bot.surfaces.slack.api import SLACK, Slack
from bot.surfaces.slack.courier import SlackCourier
from bot.surfaces.slack.directory import Directory
from bot.surfaces.slack.receiver import Receiver
from bot.surfaces.slack.surface import SlackSurface
from bot.work import ticks
from bot.work.backoff import Backoff
from bot.work.scrubbing import Scrubber
from store import sweeps
from store.brokerage import lead_sources
from store.engine.database import Database
from store.engine.db import Job

TICK_SECONDS = 1
DIRECTORY_SECONDS = 5
HOUSEKEEPING_SECONDS = 600
UNHEALTHY_AFTER = 15


class Service:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        rules = wiring.rules(settings)
        self.slack = Slack(settings, database)
        self.model = wiring.model(settings)
        surface = SlackSurface(self.slack)
        self.agent = Agent(
            database, self.model, {SLACK: surface}, rules, Scrubber(database, self.model, wiring.home(settings))
        )
        self.delivery = Delivery(
            database, {SLACK: SlackCourier(self.slack, surface, rules.policy), **wiring.mail_couriers(settings)}
        )
        self.receiver = Receiver(database)
        self.app = bolt.build(settings, self.slack, self.receiver, rules)
        self.poller = Poller(settings, database)
        self._backoff = Backoff()
        self._is_connected: Callable[[], bool] | None = None
        self.dispatcher = wiring.dispatcher(self.run, database, rules.policy)
        self.port = settings.simsar_port
        self._swept_at = time.monotonic()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Things stop in the reverse of this order: first nothing more comes in, and then the work is finished."""
        settings = self.settings
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.close)
            await asyncio.to_thread(wiring.catch_up, self.database, settings.policy)
            if settings.slack_bot_token:
                await self.slack.introduce()
            await stack.enter_async_context(self._dispatching())
            housekeeping = partial(ticks.forget_old, self.database, self.model, settings.simsar_retention)
            schedule = [(TICK_SECONDS, tick) for tick in (self.sweep, self.remind, self.receiver.drain)]
            schedule.append((DIRECTORY_SECONDS, Directory(self.slack).read_those_due))
            self.scheduler = await stack.enter_async_context(
                ticks.ticking(*schedule, (HOUSEKEEPING_SECONDS, housekeeping))
            )
            await stack.enter_async_context(self._listening())
            if settings.slack_app_token:
                self._is_connected = await stack.enter_async_context(bolt.socket_mode(settings, self.slack, self.app))
            stack.callback(asyncio.create_task(self._start_model()).cancel)
            if settings.anyone_may_install:
                log.warning(OPEN_TO_ALL)
            log.info("serving", port=self.port, transport="socket" if settings.slack_app_token else "http")
            yield

    async def run(self, job: Job) -> None:
        await self._backoff.run(job, self._do)

    async def _do(self, job: Job) -> None:
        match job.kind:
            case "advance":
                await self.receiver.make_way(job.org_id)
                await self.agent.advance(job.org_id, int(job.key))
            case "deliver":
                await self.delivery.deliver(job.org_id, job.key)
            case "remind":
                await ticks.send_reminders(self.database, self.agent.rules.policy, job)
            case "sync":
                await ticks.sync_sheet(self.database, self.agent.rules, job)
            case "poll":
                await self.poller.poll(job.org_id, int(job.key))
            case "take_in":
                await take_in_leads(self.database, self.agent.rules.policy, job.org_id)

    async def sweep(self) -> None:
        """Take up what a crash, another process or a postponed send has left."""
        self.agent.interrupt(await self.database.survey(sweeps.stopped_events))
        jobs = await self.database.survey(sweeps.unfinished_jobs, self.database.clock(), (SLACK, "mail"))
        await self.dispatcher.sweep({job for job in jobs if not self._backoff.is_resting(job)})
        self._swept_at = time.monotonic()

    async def remind(self) -> None:
        now = self.database.clock()
        jobs = await self.database.survey(sweeps.reminder_jobs, now, SLACK)
        jobs |= await self.database.survey(lead_sources.jobs, now)
        if jobs := jobs | await self.database.survey(sweeps.sync_jobs, now):
            await self.dispatcher.sweep(jobs)
        await ticks.expire_cards(self.database, SLACK)

    async def close(self) -> None:
        self.receiver.close()
        await self.model.close()
        await self.slack.session.close()

    async def _start_model(self) -> None:
        """Events are stored and acked meanwhile. After a failure buttons still work, and each message tries again."""
        try:
            await self.model.start()
        except ModelError as error:
            log.error("the model did not start", cause=error.detail)

    @asynccontextmanager
    async def _dispatching(self) -> AsyncIterator[None]:
        self.database.wake = self.dispatcher.wake
        await self.dispatcher.start()
        try:
            yield
        finally:
            await self.dispatcher.stop()

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[None]:
        site = web.Application()
        site.add_routes(
            [
                web.get("/healthz", self._health),
                web.get("/metrics", self._metrics),
                Webhook(self.database).route,
                *bolt.routes(self.settings, self.app),
            ]
        )
        runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)
        await runner.setup()
        host = self.settings.simsar_host
        try:
            try:
                await web.TCPSite(runner, host, self.port, backlog=1024).start()
            except OSError as error:
                raise SetupError(
                    f"Cannot listen on {host}:{self.port} ({error.strerror}): change SIMSAR_PORT or SIMSAR_HOST."
                ) from None
            self.port = runner.addresses[0][1]
            yield
        finally:
            await runner.cleanup()

    async def _health(self, _request: web.Request) -> web.Response:
        worker = self.dispatcher.is_taking_jobs and time.monotonic() - self._swept_at < UNHEALTHY_AFTER
        health = {"database": await self._measure_queues() and not self.database.is_broken, "worker": worker}
        if self._is_connected:
            health["slack"] = self._is_connected()
        return web.json_response(health, status=200 if all(health.values()) else 503)

    async def _metrics(self, _request: web.Request) -> web.Response:
        await self._measure_queues()
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _measure_queues(self) -> bool:
        """False if the database does not answer."""
        try:
            depths = await asyncio.wait_for(self.database.survey(sweeps.queue_depths), 3)
        except Exception:
            return False
        for queue, depth in depths.items():
            QUEUE_DEPTH.labels(queue).set(depth)
        return True
