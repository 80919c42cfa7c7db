"""What the commands share: the org that is meant, and running one tool in it without a conversation."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bot.agent import calls
from bot.app import config, telemetry, wiring
from bot.app.config import Settings, SetupError
from bot.outbound.delivery import Delivery
from bot.surfaces.terminal import console, drawing, files
from store import sweeps
from store.brokerage import documents
from store.engine import scrubbing
from store.engine.database import Database
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import orgs, team
from store.firm.members import TERMINAL
from tools.kit import uploads
from tools.kit.context import Policy
from tools.kit.errands import ErrandNeeded, Errands
from tools.kit.invoke import Caller, Consent, invoke
from tools.kit.registry import Outcome, discover
from tools.kit.results import Proposal, Refusal, Result
from tools.language.text import storable


@dataclass(frozen=True)
class Session:
    settings: Settings
    database: Database
    org_id: int
    policy: Policy
    user_id: str = TERMINAL

    def call(
        self, name: str, arguments: Json, *, yes: bool, progress: Callable[[float], None] = lambda _: None
    ) -> Json:
        """A write shows its card and asks. No transaction is open while it waits for the answer."""

        caller = Caller(self.user_id, self.policy, self.database.clock(), progress=progress)

        def run(db: Db, asker: Caller, consent: Consent | None) -> Outcome:
            return invoke(db, asker, discover().find(name), arguments, consent)

        def attempt(consent: Consent | None) -> Outcome | Refusal:
            asker = replace(caller, errands=Errands())
            while True:
                try:
                    with self.database.transaction(self.org_id) as db:
                        return calls.guarded(db, partial(run, db, asker, consent))
                except ErrandNeeded as needed:
                    asyncio.run(asker.errands.run(needed.errand, wiring.rules(self.settings).web))

        shown: list[Proposal] = []

        def show(proposal: Proposal) -> None:
            shown.append(proposal)
            drawing.card(proposal.view(), stderr=True)

        outcome = attempt(Consent(before_applying=show) if yes else None)
        while isinstance(outcome, Proposal):
            show(outcome)
            if not console.confirm("Approve?"):
                return {"error": "Not approved. Nothing was changed."}
            outcome = attempt(Consent(shown=outcome.facts))
        if isinstance(outcome, Result) and shown and (erased := shown[-1].erases):
            scrubbing.drop_from_the_spool(self.database, self.org_id, erased)
            self.scrub()
        self._send_mail()
        if isinstance(outcome, Result) and (file := outcome.attachment):
            return outcome.as_json() | {"file": str(files.save(wiring.home(self.settings), *file))}
        return outcome.with_secrets() if isinstance(outcome, Result) else outcome.as_json()

    def call_with_file(
        self, name: str, path: Path, arguments: Json, *, yes: bool, progress: Callable[[float], None] = lambda _: None
    ) -> Json:
        try:
            uploads.check_size(path.name, path.stat().st_size)
            content = path.read_bytes()
        except OSError as error:
            raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
        with self.database.transaction(self.org_id) as db:
            upload_id = documents.keep_upload(db, storable(path.name), content)
        del content
        try:
            return self.call(name, arguments | {"file": upload_id}, yes=yes, progress=progress)
        finally:
            with self.database.transaction(self.org_id) as db:
                documents.drop_upload(db, upload_id)

    def scrub(self) -> None:
        """After an erasure: the files here, and the copies on the model's server."""
        is_scrubbed = scrubbing.scrub_files(self.database, wiring.home(self.settings))
        self._erase_remote_copies()
        if not is_scrubbed:
            raise SetupError(
                "A backup or another reader keeps a copy in the database's files:"
                " simsar serve will go on trying to erase it."
            )

    def _erase_remote_copies(self) -> None:
        with self.database.across_orgs() as across:
            if not sweeps.orphaned_remote_copies(across):
                return
        from bot.agent.ports import ModelError
        from bot.model.responses.client import ResponsesModel
        from bot.work import ticks

        async def erase_them() -> None:
            model = ResponsesModel(self.settings)
            try:
                await ticks.erase_remote_copies(self.database, model)
            finally:
                await model.close()

        try:
            asyncio.run(erase_them())
        except ModelError as error:
            raise SetupError(
                f"The model's server still has a copy ({error.trouble}): simsar serve will go on trying to erase it."
            ) from None

    def _send_mail(self) -> None:
        if not self.policy.can_mail:
            return
        delivery = Delivery(self.database, wiring.mail_couriers(self.settings))
        with self.database.across_orgs() as across:
            lanes = sweeps.lanes_outside_conversations(across, self.org_id, "mail")
        for lane in lanes:
            asyncio.run(delivery.deliver(self.org_id, lane))


@contextmanager
def opened(
    team_id: str | None = None,
    *,
    create: bool = False,
    sample: bool = False,
    user_id: str | None = None,
    if_missing: wiring.IfMissing = "make",
) -> Iterator[Session]:
    settings = config.load()
    with log_to_file(settings), wiring.database(settings, sample=sample, if_missing=if_missing) as database:
        wiring.catch_up(database, settings.policy)
        org_id = _org(database, team_id, create=create)
        if if_missing == "stand in":
            say_if_absent(settings)
        policy = replace(settings.policy, can_mail=False) if sample else settings.policy  # Its customers are invented.
        with database.transaction(org_id) as db:
            team.remember(db, TERMINAL, console.operator(), policy.timezone)
        yield Session(settings, database, org_id, policy, user_id or TERMINAL)


def say_if_absent(settings: Settings) -> None:
    """An empty answer from the wrong folder must not pass for the firm's."""
    if absent := wiring.absence(settings):
        console.say(absent, stderr=True)


@contextmanager
def log_to_file(settings: Settings) -> Iterator[None]:
    """The terminal is for people. A failure's reference leads to this file."""
    with (wiring.home(settings) / "simsar.log").open("a", encoding="utf-8") as file:
        telemetry.configure(file)
        try:
            yield
        finally:
            telemetry.configure()


def _org(database: Database, team_id: str | None, *, create: bool) -> int:
    with database.across_orgs() as across:
        known = {org.team_id: org.id for org in orgs.every(across)}
        if team_id is None and len(known) > 1:
            raise SetupError(f"There are several orgs: choose with --org, from {', '.join(known)}.")
        if team_id is not None and team_id not in known and not create:
            raise SetupError(f"There is no org {team_id}. Known: {', '.join(known) or 'none'}.")
        return orgs.ensure(across, team_id or next(iter(known), orgs.LOCAL)).id
