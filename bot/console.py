"""Printing. Nothing that a model, a file or a customer wrote is taken for markup or for a control code."""

import getpass
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from rich.console import Console
from rich.table import Table
from rich.text import Text
from tzlocal import get_localzone_name

from bot import wording
from bot.config import SetupError
from bot.phrases import say as translate
from store.members import Profile
from store.posts import Reply
from store.tables import Approval, Json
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
    return Profile(name, "admin", zone)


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


def prompt() -> None:
    Console().print("\n> ", style="bold", end="")


def confirm(question: str) -> bool:
    Console(stderr=True).print(_inert(f"{question} [y/N] "), end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes", "approve")


def as_json(result: Json) -> None:
    say(json.dumps(result, ensure_ascii=False, indent=2, default=str))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    drawn = Table(*headers, box=None, pad_edge=False)
    for row in rows:
        drawn.add_row(*(_inert(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(drawn)


def panel(title: str, facts: Mapping[str, str], footer: str = "", *, stderr: bool = False) -> None:
    width = max(map(len, facts), default=0)
    say(f"┌ {title}", "bold", stderr=stderr)
    for label, value in facts.items():
        for number, line in enumerate(value.splitlines()):
            say(f"│ {'' if number else label:{width}}  {line}", stderr=stderr)
    say(f"└ {footer}".strip(), "bold", stderr=stderr)


def card(approval: Approval, language: str) -> None:
    if approval.status == "pending":
        panel(f"{approval.title} (card {approval.id})", approval.facts, "Approve or Reject? [y/n]")
    else:
        say(f"{translate(language, approval.title)}: {wording.standing(approval, language)}", "bold")


def reply(post: Reply, language: str) -> None:
    if post.text:
        say(post.text)
    if search := post.search:
        heading, filters = wording.search_heading(search, language)
        say(f"{heading}{f' ({filters})' if filters else ''}", "bold")
        for row in search["results"]:
            line = (
                wording.listing_price(row, language),
                wording.listing_place(row),
                wording.listing_details(row, language),
            )
            say(f"  {' · '.join(filter(None, (*line, row.get('warning'))))}")
        if "note" in search:
            say(search["note"])
    if post.result:
        as_json(post.result)


def tools(registry: Registry) -> None:
    say("Run a tool with /TOOL arg=value. Answer a card with y or n, or with y 12 for card 12.")
    say("/new starts afresh, and /quit leaves.")
    for tool in registry:
        say(f"/{tool.name} {' '.join(f'{name}=' for name in tool.parameters.model_fields)}", "bold")
        say(f"    {tool.description}")


def _inert(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style=style)
