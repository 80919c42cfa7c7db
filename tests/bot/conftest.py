import io
import os
import sys
from typing import NamedTuple

import pytest

from bot.cli import main as cli
from tests import postgres


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def simsar(monkeypatch, capsys):
    def run(*arguments, typed="", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(name.upper(), str(value))
        monkeypatch.setattr(sys, "argv", ["simsar", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(typed.encode())), "utf-8"))
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Run(ended.value.code, *capsys.readouterr())

    umask = os.umask(0o022)  # The usual one. The command line sets its own.
    yield run
    os.umask(umask)


@pytest.fixture
def configured(simsar, world):
    """The command line beside a running bot."""
    return lambda *given, **more: simsar(*given, **world.settings, simsar_database_url=world.url, **more)


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=postgres.NEEDED)])
def elsewhere(request, tmp_path):
    """The address of a place of each kind that has no database of Simsar's yet."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/elsewhere.db"
    else:
        with postgres.database(None) as url:
            yield url
