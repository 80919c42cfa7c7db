"""Building the parts from the settings."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from bot.agent.ports import Model, Rules
from bot.app.config import Settings, SetupError, reveal
from bot.outbound.delivery import Courier
from bot.outbound.fetcher import Fetcher
from bot.work.dispatch import Dispatcher, Runner
from store.chat.posts import Address
from store.engine import files
from store.engine.database import Database, Unusable, connect, exists, file_of
from store.firm import members, orgs
from tools.kit.context import Policy, ToolContext
from tools.kit.registry import discover
from tools.listings.sheet import upgrade

# What a command does where there is no database. A stand-in is an empty one that is thrown away afterwards.
IfMissing = Literal["make", "refuse", "stand in"]
_KEPT_AT_HOME = ("simsar.log", "sample.db*", "simsar.db*", "secret.key", "files", "files/*")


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


def dispatcher(run: Runner, database: Database, policy: Policy) -> Dispatcher:
    if database.file:
        return Dispatcher(run)
    from bot.work.replicas import ReplicaDispatcher

    return ReplicaDispatcher(run, database, policy.vault)


def home(settings: Settings) -> Path:
    folder = settings.simsar_home.expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"{folder} cannot be made ({error.strerror}): set SIMSAR_HOME to a folder you can write to."
        ) from None
    return folder


def tidy_home(settings: Settings) -> None:
    """Make private what an earlier release left readable, and remove what a killed command left behind."""
    folder = settings.simsar_home.expanduser()
    files.make_private(path for pattern in _KEPT_AT_HOME for path in folder.glob(pattern))
    files.remove_abandoned_folders(folder)


def database_url(settings: Settings) -> str:
    return reveal(settings.simsar_database_url) or f"sqlite:///{home(settings) / 'simsar.db'}"


@contextmanager
def alone_on(file: Path | None, advice: str, patience: float = 2) -> Iterator[None]:
    """SQLite allows one server. The patience is for a restart whose predecessor is just leaving."""
    if not file:
        yield
        return
    try:
        lock = FileLock(f"{file.resolve()}.serving").acquire(timeout=patience)
    except Timeout:
        raise SetupError(f"Another simsar serve is using this SQLite database: {advice}.") from None
    with lock:
        yield


def absence(settings: Settings) -> str | None:
    """A sentence that says where there is no database. None if there is one."""
    url = database_url(settings)
    try:
        return None if exists(url) else f"There is no database in {file_of(connect(url)) or 'PostgreSQL'} yet."
    except Unusable as error:
        raise SetupError(str(error)) from None


@contextmanager
def database(settings: Settings, *, sample: bool = False, if_missing: IfMissing = "make") -> Iterator[Database]:
    url = f"sqlite:///{home(settings) / 'sample.db'}" if sample else database_url(settings)
    tidy_home(settings)
    with ExitStack() as stack:
        if if_missing != "make" and (absent := absence(settings)):
            if if_missing == "refuse":
                raise SetupError(f"{absent} Check SIMSAR_HOME and SIMSAR_DATABASE_URL, or run this beside your .env.")
            url = f"sqlite:///{stack.enter_context(files.scratch_folder(home(settings), 'unfinished'))}/empty.db"
        try:
            opened = Database(url)
        except Unusable as error:
            raise SetupError(str(error)) from None
        yield stack.enter_context(closing(opened))


def mail_couriers(settings: Settings) -> dict[str, Courier]:
    if not settings.simsar_smtp_url:
        return {}
    from bot.outbound.mail import Mailer

    return {"mail": Mailer(reveal(settings.simsar_smtp_url), settings.simsar_mail_from or "")}


def catch_up(database: Database, policy: Policy) -> None:
    """The part of an upgrade that needs the tools. It is done before anything is shown to anyone."""
    with database.across_orgs() as across:
        behind = [org.id for org in orgs.every(across) if org.has_unread_stock or org.has_unread_columns]
    for org_id in behind:
        with database.transaction(org_id) as db:
            anyone = members.every(db)[0]
            upgrade.catch_up(ToolContext(db, anyone, db.now, policy, Address.of(anyone), lambda _fraction: None))
