"""What the commands share: the org that is meant, and running one tool in it without a conversation."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bot import config, console, telemetry, wiring
from bot.agent import calls
from bot.config import Settings, SetupError
from bot.work.delivery import Courier
from store import documents, members, orgs, sweeps
from store.database import Database, to_json
from store.db import Db
from store.posts import Address
from store.tables import TERMINAL, Json
from tools import uploads
from tools.kit.context import Policy, Proposal, Refusal, ToolContext
from tools.kit.registry import Outcome, discover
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

        def attempt(shown: dict[str, str] | None, *, approved: bool) -> Outcome:
            with self.database.transaction(self.org_id) as db:
                return calls.guarded(db, lambda: work(db, shown, approved))

        def work(db: Db, shown: dict[str, str] | None, approved: bool) -> Outcome:
            if not (user := members.find(db, self.user_id)) or not user.is_staff:
                raise Refusal(f"{self.user_id} is not a member who has written to Simsar in this workspace.")
            tool = discover().find(name)
            ctx = ToolContext(
                db, user, began, self.policy, Address.of(user), "", name, to_json(arguments), (), progress
            )
            if not (approved and tool.requires_confirmation):
                return tool(ctx)
            return calls.perform(tool, ctx, user, shown, before_applying=_show if yes else None)

        began = self.database.clock()
        outcome = attempt(None, approved=yes)
        while isinstance(outcome, Proposal):
            _show(outcome)
            if not console.confirm("Approve?"):
                return {"error": "Not approved. Nothing was changed."}
            outcome = attempt(outcome.facts, approved=True)
        self._send_mail()
        return outcome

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

    def _send_mail(self) -> None:
        if not self.policy.can_mail:
            return
        courier = Courier(self.database, wiring.mail_senders(self.settings))
        with self.database.across_orgs() as across:
            lanes = sweeps.loose_lanes(across, self.org_id, "mail")
        for lane in lanes:
            asyncio.run(courier.deliver(self.org_id, lane))


@contextmanager
def opened(
    team_id: str | None = None, *, create: bool = False, sample: bool = False, user_id: str | None = None
) -> Iterator[Session]:
    settings = config.load()
    with log_to_file(settings), wiring.database(settings, sample=sample) as database:
        org_id = _org(database, team_id, create=create)
        policy = replace(settings.policy, can_mail=False) if sample else settings.policy  # Its customers are invented.
        with database.transaction(org_id) as db:
            members.remember(db, TERMINAL, console.operator(), policy.timezone)
        yield Session(settings, database, org_id, policy, user_id or TERMINAL)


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


def _show(proposal: Proposal) -> None:
    console.panel(proposal.title, proposal.facts, stderr=True)
