"""Any view, as blocks. Pure. A view that comes here is in its reader's language."""

from collections.abc import Mapping, Sequence

from bot.surfaces.slack import blocks
from bot.surfaces.slack.blocks import DIVIDER, context, sections
from bot.surfaces.slack.text import link, pieces, safe
from store.engine.tables import Json
from tools.kit.views import Action, Item, Link, Table, View
from tools.language.text import shorten

# With more items than this, dividers would push a list over several messages.
MOST_DIVIDED = 8
LONGEST_INLINE_FACT = 110
TABLE_ROWS = 20  # Of Slack's 100, so that the cells stay within its 10,000 characters.


def draw(view: View) -> list[Json]:
    if view.is_card:
        drawn = [blocks.header(view.title), *sections(safe(view.text))]
    else:
        drawn = sections(_lines(_bold(view.title), safe(view.text)))
    drawn += sections(_lines(*_facts(view.facts), _warning(view.warning)))
    notes = context(safe(_lines(*view.notes)))
    drawn += [] if view.table else notes
    is_divided = len(view.items) <= MOST_DIVIDED and not view.is_card
    for at, item in enumerate(view.items):
        if is_divided and (at or view.text or view.facts):
            drawn.append(DIVIDER)
        drawn += _item(item)
    if view.table:
        drawn += _table(view.table)
    if view.chart:
        drawn.append(blocks.bar_chart(view.chart.title, view.chart.categories, view.chart.series))
    drawn += notes if view.table else []
    drawn += context(_links(view.links))
    if view.items and view.actions:
        drawn.append(DIVIDER)
    return drawn + _buttons(view.actions, view.links)


def _item(item: Item) -> list[Json]:
    lines = [safe(shorten(line, 1000)) for line in item.lines]
    text = _lines(_bold(item.title), *lines, *_facts(item.facts), _warning(item.warning))
    drawn = sections(text)
    if drawn and item.photo:
        alt_text = next(pieces(safe(item.title), 200), "…")
        source: Json = {"image_url": item.photo} if "://" in item.photo else {"slack_file": {"id": item.photo}}
        drawn[0] |= {"accessory": {"type": "image", **source, "alt_text": alt_text}}
    return drawn + context(_links(item.links)) + _buttons(item.actions)


def _facts(facts: Mapping[str, str]) -> list[str]:
    lines = []
    for label, fact in facts.items():
        gap = "\n" if "\n" in fact or len(fact) > LONGEST_INLINE_FACT else " "
        lines.append(f"*{safe(label)}:*{gap}{safe(fact)}")
    return lines


def _table(table: Table) -> list[Json]:
    starts = range(0, len(table.rows), TABLE_ROWS)
    return [
        blocks.table([table.headers, *table.rows[start : start + TABLE_ROWS]], table.text_columns) for start in starts
    ]


def _links(links: Sequence[Link]) -> str:
    """A link cannot be split, so one that might not fit is left out."""
    live = [link(each.url, each.label) for each in links if not each.is_button]
    return "  ·  ".join(each for each in live if len(each) < blocks.SECTION // 2 + 200)


def _buttons(actions: Sequence[Action], links: Sequence[Link] = ()) -> list[Json]:
    opening = [
        blocks.button(each.label, f"open:{at}") | {"url": each.url} for at, each in enumerate(links) if each.is_button
    ]
    acting = [blocks.button(action.label, f"act:{at}", vars(action)) for at, action in enumerate(actions)]
    return blocks.actions(*opening, *acting)


def _bold(text: str) -> str:
    return f"*{safe(text)}*" if text else ""


def _warning(text: str) -> str:
    return f":warning: {safe(text)}" if text else ""


def _lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)
