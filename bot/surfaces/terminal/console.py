"""Printing. Nothing that a model, a file or a customer wrote is taken for markup or for a control code."""

import getpass
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import Progress
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text
from tzlocal import get_localzone_name

from bot.app.config import SetupError
from store.engine.tables import Json
from store.firm.members import TERMINAL, Profile
from tools.kit import clock
from tools.kit.registry import Registry

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def operator() -> Profile:
    """Whoever has the terminal has the database too, and so is a manager."""
    name, zone = "Terminal", None
    with suppress(OSError, KeyError):
        name = f"{getpass.getuser()} (terminal)"
    with suppress(LookupError, ValueError):
        zone = clock.known_zone(get_localzone_name() or "UTC")
    return Profile(name, "admin", TERMINAL, zone)


def arguments(pairs: Iterable[str]) -> Json:
    """ARG=VALUE pairs. An argument that is given twice becomes a list."""
    given: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise SetupError(f"Write arguments as ARG=VALUE, with quotes around spaces: {pair!r} has no '='.")
        given.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in given.items()}


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    Console(stderr=stderr, soft_wrap=True).print(_inert(text, style))


def say_with_aside(text: str, aside: str) -> None:
    Console(soft_wrap=True).print(_inert(text) + _inert(f"   {aside}" if aside else "", "dim"))


def link(margin: str, label: str, url: str, *, stderr: bool = False) -> None:
    """Words to click on. A pipe has no use for them."""
    if (screen := Console(stderr=stderr, soft_wrap=True)).is_terminal:
        screen.print(_inert(margin).append(_CONTROL.sub("", label), Style(link=_CONTROL.sub("", url), underline=True)))


def prompt() -> None:
    Console().print("\n> ", style="bold", end="")


def confirm(question: str) -> bool:
    Console(stderr=True).print(_inert(f"{question} [y/N] "), end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes", "approve")


def as_json(result: Json) -> None:
    say(json.dumps(result, ensure_ascii=False, indent=2, default=str))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 100) -> None:
    columns = (
        Column(_inert(each), justify="left" if at < text_columns else "right") for at, each in enumerate(headers)
    )
    drawn = Table(*columns, box=None, pad_edge=False, show_header=bool(headers))
    for row in rows:
        drawn.add_row(*(_inert(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(drawn)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """It shows only once the work has proved long, and makes way for what follows."""
    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task(title, total=1)

    def advance(fraction: float) -> None:
        bar.update(task, completed=fraction)
        (bar.start if fraction < 1 else bar.stop)()

    try:
        yield advance
    finally:
        bar.stop()


def tools(registry: Registry) -> None:
    say("Run a tool with /TOOL arg=value. Answer a card with y or n, with y 12 for card 12, or with y all.")
    say("Press a button with its number, as in /3, or /4 day=friday time=17:00.")
    say("/new starts afresh, and /quit leaves.")
    for tool in registry:
        say(f"/{tool.name} {' '.join(f'{name}=' for name in tool.parameters.model_fields)}", "bold")
        say(f"    {tool.description}")


def _inert(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style=style)
