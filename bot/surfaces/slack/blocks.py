"""Block Kit's pieces, each within Slack's limits. What they are given as `text` is made safe here."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from bot.surfaces.slack.text import in_its_own_order, pieces, safe
from store.engine.database import to_json
from store.engine.tables import Json
from tools.language.text import shorten

SECTION = 2900
FALLBACK = 3900
MESSAGE_BLOCKS = 44  # Of 50, and
MESSAGE_CHARACTERS = 9000  # of about 13,000: the rest is left for a card's buttons, or for how it ended.
BUTTON_VALUE = 2000
CHART_LABEL = 20
TABLE_CELL = 80
DIVIDER: Json = {"type": "divider"}
_UNESCAPED = re.compile("&(?!amp;|lt;|gt;)|[<>]")
# In Markdown, the line of dashes under a table's headers.
_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ \t|:-]+$", re.MULTILINE)
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")


class Message(NamedTuple):
    blocks: list[Json]
    text: str  # For notifications, and for when the blocks are refused.


def plain(text: str, limit: int = 75) -> Json:
    return {"type": "plain_text", "text": next(pieces(safe(shorten(text, limit)), limit), "…"), "emoji": False}


def mrkdwn(escaped: str) -> Json:
    return {"type": "mrkdwn", "text": escaped, "verbatim": True}


def markdown(escaped: str) -> list[Json]:
    """Each table after the first begins a new block, so that it can go in a message of its own."""
    headers = [escaped.rfind("\n", 0, max(rule.start() - 1, 0)) + 1 for rule in _TABLE_RULE.finditer(escaped)]
    parts = (escaped[start:end].rstrip() for start, end in pairwise([0, *headers[1:], len(escaped)]))
    return [{"type": "markdown", "text": piece} for part in parts for piece in pieces(part, FALLBACK)]


def sections(escaped: str) -> list[Json]:
    return [{"type": "section", "text": mrkdwn(piece)} for piece in pieces(escaped, SECTION)]


def context(escaped: str) -> list[Json]:
    return [{"type": "context", "elements": [mrkdwn(piece)]} for piece in pieces(escaped, SECTION)]


def header(text: str) -> Json:
    return {"type": "header", "text": plain(text, 150)}


def button(label: str, action_id: str, value: str | int | Json = "-", style: str | None = None) -> Json:
    written = to_json(value) if isinstance(value, dict) else str(value)
    made = {"type": "button", "text": plain(label), "action_id": action_id, "value": written}
    return made | {"style": style} if style else made


def actions(*buttons: Json) -> list[Json]:
    usable = [each for each in buttons if len(each.get("value", "")) <= BUTTON_VALUE]
    return [{"type": "actions", "elements": usable}] if usable else []


def table(rows: list[list[str]], text_columns: int) -> Json:
    """Its cells are not escaped: Slack shows raw text as it is, and makes no link or mention of it."""
    texts = [[shorten(in_its_own_order(cell), TABLE_CELL) or "–" for cell in row] for row in rows]
    cells = [[{"type": "raw_text", "text": text} for text in row] for row in texts]
    settings = [{"align": "left" if at < text_columns else "right"} for at in range(len(rows[0]))]
    return {"type": "table", "rows": cells, "column_settings": settings}


def bar_chart(title: str, categories: list[str], series: Mapping[str, list[float]]) -> Json:
    """Labels are cut to Slack's length, and must still differ."""
    short = [shorten(each, CHART_LABEL) for each in categories]
    labels = [f"{each[:-3]} {at + 1}" if short.count(each) > 1 else each for at, each in enumerate(short)]
    drawn = [
        {
            "name": shorten(name, CHART_LABEL),
            "data": [{"label": label, "value": value} for label, value in zip(labels, values, strict=True)],
        }
        for name, values in series.items()
    ]
    chart = {"type": "bar", "series": drawn, "axis_config": {"categories": labels}}
    return {"type": "data_visualization", "title": shorten(title, 50), "chart": chart}


def packed(blocks: Iterable[Json]) -> list[Message]:
    """As few messages as will hold the blocks."""
    groups: list[list[Json]] = [[]]
    length = 0
    for block in blocks:
        text = _text_of([block])
        room = FALLBACK if block["type"] == "markdown" else MESSAGE_CHARACTERS
        is_a_second_figure = (figure := _figure_in(block)) and figure in map(_figure_in, groups[-1])
        if groups[-1] and (len(groups[-1]) == MESSAGE_BLOCKS or length + len(text) > room or is_a_second_figure):
            groups.append([])
            length = 0
        groups[-1].append(block)
        length += len(text) + bool(text)
    return [message(group) for group in groups if group]


def _figure_in(block: Json) -> str | None:
    """The kind of figure that it draws. A message takes one of each kind."""
    if block["type"] == "markdown":
        return "table" if _TABLE_RULE.search(block["text"]) else None
    return block["type"] if block["type"] in ("table", "data_visualization") else None


def message(blocks: list[Json]) -> Message:
    """An edit's text is counted in bytes, as Slack stores it."""
    text = _text_of(blocks)[:FALLBACK]
    while (excess := _stored_size(text) - FALLBACK) > 0:
        text = text[: -max(1, excess // 30)]
    return Message(blocks, text or "…")


def _stored_size(text: str) -> int:
    """Slack escapes what is not yet escaped, and spells out each emoji's name."""
    return len(text.encode()) + 4 * len(_UNESCAPED.findall(text)) + 26 * len(_EMOJI.findall(text))


def as_plain_text(refused: Message) -> Iterator[str]:
    return pieces(_text_of(refused.blocks), FALLBACK)


def plainer(refused: Message, blamed: Collection[int]) -> Message | None:
    """Without the photos and charts that Slack blamed, or else without any. None if it has none left to lose."""
    for positions in (blamed, range(len(refused.blocks))):
        bare = (_without_its_picture(block) if at in positions else block for at, block in enumerate(refused.blocks))
        kept = [block for block in bare if block]
        if kept and kept != refused.blocks:
            return refused._replace(blocks=kept)
    return None


def _without_its_picture(block: Json) -> Json | None:
    if block["type"] == "data_visualization":
        return None
    return {name: value for name, value in block.items() if name != "accessory"}


def text_alone(part: Message) -> Message | None:
    """None if its text is not all of it."""
    return part._replace(blocks=[]) if part.text == _text_of(part.blocks) else None


def _text_of(blocks: Iterable[Json]) -> str:
    lines = []
    for block in blocks:
        match block["type"]:
            case "markdown":
                lines.append(block["text"])
            case "section" | "header":
                lines.append(block["text"]["text"])
            case "context":
                lines += [each["text"] for each in block["elements"]]
            case "table":
                lines += [" · ".join(safe(cell["text"]) for cell in row) for row in block["rows"]]
    return "\n".join(lines)
