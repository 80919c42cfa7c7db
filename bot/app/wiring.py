"""Building the parts from the settings."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.agent.ports import Model, Rules
from bot.app.config import Settings, SetupError, reveal
from bot.outbound.delivery import Courier
from bot.outbound.fetcher import Fetcher
from store.chat.posts import Address
from store.engine.database import Database, Unusable
from store.firm import members, orgs
from tools.kit.context import Policy, ToolContext
from tools.kit.registry import discover
from tools.stock import rereading


def rules(settings: Settings) -> Rules:
    return Rules(
        discover(),
        settings.policy,
        Fetcher(settings.policy.own_hosts),
        max_steps=settings.simsar_max_steps,
        context_tokens=settings.simsar_context_tokens,
        daily_tokens=settings.simsar_daily_tokens,
        messages_per_minute=settings.simsar_messages_per_minute,
        card_expiry=settings.simsar_card_expiry,
    )


def model(settings: Settings) -> Model:
    if settings.model_kind != "embedded":
        from bot.model.responses.client import ResponsesModel

        return ResponsesModel(settings)
    from bot.model.reader.model import ReaderModel

    return ReaderModel(discover())


def home(settings: Settings) -> Path:
    folder = settings.simsar_home.expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"{folder} cannot be made ({error.strerror}): set SIMSAR_HOME to a folder you can write to."
        ) from None
    return folder


def database_url(settings: Settings) -> str:
    return reveal(settings.simsar_database_url) or f"sqlite:///{home(settings) / 'simsar.db'}"


@contextmanager
def alone_on(file: Path | None, advice: str) -> Iterator[None]:
    """SQLite allows one server."""
    if not file:
        yield
        return
    try:
        # A little patience, for a restart whose predecessor is just leaving.
        lock = FileLock(f"{file.resolve()}.serving").acquire(timeout=2)
    except Timeout:
        raise SetupError(f"Another simsar serve is using this SQLite database: {advice}.") from None
    with lock:
        yield


@contextmanager
def database(settings: Settings, *, sample: bool = False) -> Iterator[Database]:
    try:
        opened = Database(f"sqlite:///{home(settings) / 'sample.db'}" if sample else database_url(settings))
    except Unusable as error:
        raise SetupError(str(error)) from None
    with closing(opened):
        yield opened


def mail_couriers(settings: Settings) -> dict[str, Courier]:
    if not settings.simsar_smtp_url:
        return {}
    from bot.outbound.mail import Mailer

    return {"mail": Mailer(reveal(settings.simsar_smtp_url), settings.simsar_mail_from or "")}


def catch_up(database: Database, policy: Policy) -> None:
    """The part of an upgrade that needs the tools. It is done before anything is shown to anyone."""
    with database.across_orgs() as across:
        behind = [org.id for org in orgs.every(across) if org.has_unread_stock]
    for org_id in behind:
        with database.transaction(org_id) as db:
            anyone = members.every(db)[0]
            rereading.catch_up(ToolContext(db, anyone, db.now, policy, Address.of(anyone), lambda _fraction: None))
