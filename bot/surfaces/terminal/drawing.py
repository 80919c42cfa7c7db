"""Any view, as lines of text. A view that comes here is in its reader's language."""

from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len

from bot.surfaces.terminal import console
from tools.kit.views import Action, Chart, Item, Link, View

LONGEST_BAR = 40
SHADES = "█▒░"


class Buttons:
    """Each action gets the next number, and "/3" presses the third."""

    def __init__(self) -> None:
        self.shown: list[Action] = []

    def line(self, actions: Sequence[Action]) -> str:
        first = len(self.shown) + 1
        self.shown += actions
        return "   ".join(f"/{number} {action.label}" for number, action in enumerate(actions, first))


def draw(view: View, buttons: Buttons) -> None:
    if view.is_card:
        card(view, buttons.line(view.actions))
        _rows(view, buttons)
        return
    _say(view.title, "bold")
    for line in _body(view):
        _say(line)
    _rows(view, buttons)
    _links(view.links)
    _say(buttons.line(view.actions), "dim")


def card(view: View, footer: str = "", *, stderr: bool = False) -> None:
    console.say(f"┌ {view.title}", "bold", stderr=stderr)
    for line in _body(view):
        console.say(f"│ {line}", stderr=stderr)
    _links(view.links, "│ ", stderr=stderr)
    console.say(f"└ {footer}".strip(), "bold", stderr=stderr)


def _rows(view: View, buttons: Buttons) -> None:
    """Its items, its table and its chart."""
    for item in view.items:
        _item(item, buttons)
    if view.table:
        console.table(view.table.headers, view.table.rows, view.table.text_columns)
    if view.chart:
        console.say(f"\n{view.chart.title}", "bold")
        console.table([], _bars(view.chart))
    for note in view.notes if view.table else ():
        _say(note, "dim")


def _bars(chart: Chart) -> Iterator[list[str]]:
    longest = max(value for values in chart.series.values() for value in values) or 1
    for at, category in enumerate(chart.categories):
        for place, (name, values) in enumerate(chart.series.items()):
            bar = SHADES[place % len(SHADES)] * round(LONGEST_BAR * values[at] / longest)
            yield ["" if place else category, name if len(chart.series) > 1 else "", f"{bar} {values[at]:,.0f}".strip()]


def _body(view: View) -> list[str]:
    warning = [f"⚠ {view.warning}"] if view.warning else []
    notes = [] if view.table else [note for note in view.notes if note]
    return [*view.text.splitlines(), *_facts(view.facts), *warning, *notes]


def _item(item: Item, buttons: Buttons) -> None:
    """On one line where it can be, so that a list stays short."""
    heading = " · ".join(part for part in (item.title, *item.lines) if part)
    console.say_with_aside(f"  {heading}", buttons.line(item.actions))
    warning = [f"⚠ {item.warning}"] if item.warning else []
    for line in (*_facts(item.facts), *warning):
        console.say(f"    {line}")
    _links(item.links, "    ")


def _facts(facts: Mapping[str, str]) -> Iterator[str]:
    width = max(map(cell_len, facts), default=0)
    for label, fact in facts.items():
        first, *others = fact.splitlines() or [""]
        yield f"{label}{' ' * (width - cell_len(label))}  {first}"
        yield from (f"{'':{width}}  {line}" for line in others)


def _links(links: Sequence[Link], margin: str = "", *, stderr: bool = False) -> None:
    """An address that carries a whole message is unreadable, and the message itself is shown beside it."""
    for link in links:
        if "?text=" in link.url:
            console.link(margin, link.label, link.url, stderr=stderr)
        else:
            console.say(f"{margin}{link.label}: {link.url}", stderr=stderr)


def _say(text: str, style: str = "") -> None:
    if text:
        console.say(text, style)
