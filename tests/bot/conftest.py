import io
import sys
from typing import NamedTuple

import pytest

from bot.cli import main as cli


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

    return run


@pytest.fixture
def configured(simsar, world):
    """The command line beside a running bot."""
    return lambda *given, **more: simsar(*given, **world.settings, simsar_database_url=world.url, **more)
