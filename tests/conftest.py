import gc
import multiprocessing
import shutil
from contextlib import closing, contextmanager
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine

from bot.app.config import Settings
from bot.cli.main import collect_garbage_seldom
from bot.surfaces.slack.live import Draft
from store.engine import migrations
from store.engine.database import Database
from tests import postgres
from tests.fakes.loopback import Background
from tests.fakes.site import Site
from tests.firm import HALA, KARIM, MONA, NORA, Clock, Desk, furnish
from tests.world import World
from tools.kit import children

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
        shared = dialects.setdefault(engine.dialect.name, engine.dialect)
        if shared.server_version_info:
            engine.dialect = shared
        else:  # A dialect learns of its server only when its own engine connects, which that one has not.
            dialects[engine.dialect.name] = engine.dialect
        return engine

    with patch("store.engine.database.create_engine", create):
        yield


@pytest.fixture(scope="session", autouse=True)
def _children_are_forked():
    """A spawned child imports the tools afresh, for each workbook. These are copies of one that has done so."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tools.imports.importer", "tools.calendars.busy", "tools.sharing.printing"])
    with patch.object(children, "_SPAWN", context):
        yield


@pytest.fixture(scope="session", autouse=True)
def _a_new_file_is_migrated_once():
    """Each backup and restore makes one. Later ones get the schema that the migrations gave the first."""
    upgrade, schemas = migrations._upgrade, {}

    def upgrade_or_repeat(connection, to):
        run, history = connection.exec_driver_sql, (migrations.HERE, to)
        if connection.dialect.name != "sqlite" or run("SELECT 1 FROM sqlite_master").first():
            upgrade(connection, to)
        elif history not in schemas:
            upgrade(connection, to)
            schemas[history] = run("SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").all()
        else:
            for name, sql in schemas[history]:
                if not run("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).first():  # The text index makes some.
                    run(sql)
            run("INSERT INTO alembic_version VALUES (?)", (to,))

    with patch.object(migrations, "_upgrade", upgrade_or_repeat):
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
    shutil.rmtree(file.parent, ignore_errors=True)  # SQLite may be removing its own log at this moment.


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


def pytest_configure():
    collect_garbage_seldom()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """What has outlived a test is modules and caches. Walking those again takes the collector most of a second."""
    gc.collect()
    gc.freeze()


def pytest_collection_modifyitems(items):
    """A test marked `only_on("sqlite")` gains nothing from the other database, or cannot run there."""
    items[:] = [
        item
        for item in items
        if not ((only := item.get_closest_marker("only_on")) and "new_database" in item.fixturenames)
        or item.callspec.params["new_database"] in only.args
    ]
    for item in filter(_is_a_repeat_on_postgres, items):
        item.add_marker("repeat")


def _is_a_repeat_on_postgres(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    engines = {name for name, value in parameters.items() if isinstance(value, str) and value == "postgresql"}
    if (only := item.get_closest_marker("only_on")) and "sqlite" not in only.args:
        engines.discard("new_database")
    return bool(engines)
