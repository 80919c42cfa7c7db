"""Building the parts from the settings."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from bot.agent.ports import Model, Rules
from bot.app.config import Settings, SetupError, reveal
from bot.outbound.delivery import Courier
from store.engine.database import Database, Unusable
from tools.kit.registry import discover


def rules(settings: Settings) -> Rules:
    return Rules(
        discover(),
        settings.policy,
        max_steps=settings.simsar_max_steps,
        context_tokens=settings.simsar_context_tokens,
        daily_tokens=settings.simsar_daily_tokens,
        messages_per_minute=settings.simsar_messages_per_minute,
        card_expiry=settings.simsar_card_expiry,
    )


def model(settings: Settings, *, is_serving: bool = False) -> Model:
    """Nothing is fetched or loaded until it is started."""
    if settings.model_kind != "embedded":
        from bot.model.responses.client import ResponsesModel

        return ResponsesModel(settings)
    from bot.model.embedded import prompt
    from bot.model.embedded.model import EmbeddedModel
    from bot.model.embedded.progress import ProgressReport
    from bot.model.embedded.runtime import Runtime

    name, report = settings.simsar_embedded_model, ProgressReport(to_log=is_serving)
    runtime = Runtime(name, model_cache(), prompt.prefix(discover()), settings.simsar_model_timeout, report)
    return EmbeddedModel(name, discover(), runtime)


def model_cache() -> Path:
    return user_cache_path("simsar") / "models"


def home(settings: Settings) -> Path:
    folder = settings.simsar_home.expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"{folder} cannot be made ({error.strerror}): set SIMSAR_HOME to a folder you can write to."
        ) from None
    return folder


@contextmanager
def database(settings: Settings, *, sample: bool = False) -> Iterator[Database]:
    given = "" if sample else reveal(settings.simsar_database_url)
    try:
        opened = Database(given or f"sqlite:///{home(settings) / ('sample.db' if sample else 'simsar.db')}")
    except Unusable as error:
        raise SetupError(str(error)) from None
    with closing(opened):
        yield opened


def mail_couriers(settings: Settings) -> dict[str, Courier]:
    if not settings.simsar_smtp_url:
        return {}
    from bot.outbound.mail import Mailer

    return {"mail": Mailer(reveal(settings.simsar_smtp_url), settings.simsar_mail_from or "")}
