import shutil
from contextlib import closing, contextmanager
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine

from bot.app.config import Settings
from bot.surfaces.slack.live import Draft
from store.engine.database import Database
from tests import postgres
from tests.fakes.loopback import Background
from tests.fakes.site import Site
from tests.firm import HALA, KARIM, MONA, NORA, Clock, Desk, furnish
from tests.world import World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _apart_from_this_machine(monkeypatch, tmp_path):
    """No setting, `.env` or data folder of the developer's is seen, and every address is on loopback."""
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("SIMSAR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SLACK_API_URL", f"http://127.0.0.1:{postgres.free_port()}/api/")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))  # No authority is trusted, and none has to be loaded.
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _statements_are_compiled_once():
    """The suite opens a thousand engines, and SQLAlchemy would compile every statement again for each."""
    dialects, compiled = {}, {}

    def create(*given, **options):
        engine = create_engine(*given, **options, execution_options={"compiled_cache": compiled})
        engine.dialect = dialects.setdefault(engine.dialect.name, engine.dialect)
        return engine

    with patch("store.engine.database.create_engine", create):
        yield


@pytest.fixture(scope="session", params=["sqlite", pytest.param("postgresql", marks=postgres.NEEDED)])
def new_database(request, tmp_path_factory):
    """Makes a database of one kind: empty, or a copy of the two invented firms."""
    make = postgres.database if request.param == "postgresql" else lambda source: _sqlite(tmp_path_factory, source)
    with make(None) as original:
        with closing(Database(original, Clock())) as database:
            furnish(database)
        yield lambda furnished=True: make(original if furnished else None)


@contextmanager
def _sqlite(folders, source):
    file = folders.mktemp("db") / "simsar.db"
    if source:
        shutil.copy(source.removeprefix("sqlite:///"), file)
    yield f"sqlite:///{file}"
    shutil.rmtree(file.parent)


@pytest.fixture
def url(new_database):
    with new_database() as made:
        yield made


@pytest.fixture
def world(url):
    with closing(World(url)) as made:
        yield made


@pytest.fixture
def drafting(monkeypatch):
    """Every answer is streamed, as if it were slow."""

    async def has_news(draft):
        await draft._news.wait()
        return bool(draft._steps or draft._unsent)

    monkeypatch.setattr(Draft, "_is_slow", has_news)


@pytest.fixture
def database(url):
    with closing(Database(url, Clock())) as opened:
        yield opened


@pytest.fixture
def site():
    with closing(Background()) as background:
        yield Site(background)


@pytest.fixture
def hala(database):
    return Desk(database, HALA)


@pytest.fixture
def mona(database):
    return Desk(database, MONA)


@pytest.fixture
def karim(database):
    return Desk(database, KARIM)


@pytest.fixture
def nora(database):
    return Desk(database, NORA)


def pytest_collection_modifyitems(config, items):
    """A test marked `only_on("sqlite")` gains nothing from the other database, or cannot run there."""
    items[:] = [
        item
        for item in items
        if not ((only := item.get_closest_marker("only_on")) and "new_database" in item.fixturenames)
        or item.callspec.params["new_database"] in only.args
    ]
