"""Slack's limits on blocks and views, and what in a message Slack would make live."""

import html
import re
from collections.abc import Iterator

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

_LONGEST = {"block_id": 255, "action_id": 255, "value": 2000, "image_url": 3000, "url": 3000, "alt_text": 2000}
_LONGEST_TEXT = {"section": 3000, "header": 150, "button": 75}
_MOST_ELEMENTS = {"actions": 25, "context": 10, "context_actions": 5}
_MESSAGE_ONLY = ("markdown", "context_actions", "data_visualization")


def problem_with_message(blocks):
    if sum(len(block["text"]) for block in blocks if block["type"] == "markdown") > 12_000:
        return "over 12,000 characters of markdown"
    if sum(map(len, texts(blocks))) > 13_000:
        return "over 13,000 characters"
    tables = [block["rows"] for block in blocks if block["type"] == "table"]
    if any(len(rows) > 100 or sum(map(len, texts(rows))) > 10_000 for rows in tables):
        return "a table that is too large"
    if sum(block["type"] == "data_visualization" for block in blocks) > 2:
        return "over two charts"
    return _problem_with_blocks(blocks, 50)


def tables_in(blocks):
    """Those in Markdown count too, since Slack turns Markdown into blocks."""
    prose = "\n".join(block["text"] for block in blocks if block["type"] == "markdown")
    rules = [line for line in prose.splitlines() if {"|", "-"} <= set(line) <= set("|-: ")]
    return len(rules) + sum(block["type"] == "table" for block in blocks)


def problem_with_view(view):
    if any(len(view[part]["text"]) > 24 for part in ("title", "submit", "close") if part in view):
        return "a title or label over 24 characters"
    if len(view.get("private_metadata", "")) > 3000:
        return "private_metadata over 3,000 characters"
    if any(block["type"] in _MESSAGE_ONLY for block in view["blocks"]):
        return "a block that only a message may hold"
    return _problem_with_blocks(view["blocks"], 100)


def nodes(tree) -> Iterator[dict]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


def texts(blocks):
    return [node["text"] for node in nodes(blocks) if isinstance(node.get("text"), str)]


def parsed_texts(blocks):
    """Those in which Slack looks for links and mentions. It shows a table's raw text as it is."""
    return texts([block for block in blocks if block["type"] != "table"])


def shown(blocks):
    """Raw text is shown as it is, and any other with its entities decoded."""
    found = (node for node in nodes(blocks) if isinstance(node.get("text"), str))
    return [node["text"] if node.get("type") == "raw_text" else html.unescape(node["text"]) for node in found]


def live_parts(text):
    """The mentions and links that Slack could make of a text, whichever way it parses it."""
    linked = re.findall(r"<([^<>|]+)(?:\|[^<>]*)?>", text)
    rest = re.sub(r"<[^<>]+>", " ", text)
    bare = r"@(?:here|channel|everyone)\b|\w+://[^\s)]+|(?<![\w@.-])(?:[a-z0-9-]+\.)+(?:com|net|org|io|example)\b"
    return [*linked, *re.findall(r"\]\(([^)]+)\)", rest), *re.findall(bare, rest, re.IGNORECASE)]


def _problem_with_blocks(blocks, most):
    if len(blocks) > most:
        return f"over {most} blocks"
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    if len(ids) != len(set(ids)):
        return "a repeated block_id"
    for block in blocks:
        try:
            if (parsed := Block.parse(block)) is None:
                return f"an unknown block, {block['type']}"
            parsed.to_dict()
        except SlackObjectFormationError as error:
            return str(error)
        actions = [node["action_id"] for node in nodes(block) if "action_id" in node]
        if len(actions) != len(set(actions)):
            return "a repeated action_id"
    return next(filter(None, map(_problem_with_node, nodes(blocks))), None)


def _problem_with_node(node):
    kind, text = node.get("type"), node.get("text")
    if "label" in node and "value" in node:  # A chart's point.
        return None if isinstance(node["value"], int | float) else "a point that is no number"
    if over := [name for name, most in _LONGEST.items() if name in node and not 0 < len(node[name]) <= most]:
        return f"{over[0]} is empty or too long"
    if isinstance(text, dict) and len(text["text"]) > _LONGEST_TEXT.get(kind, 75):
        return f"the text of a {kind} is too long"
    if isinstance(text, str) and not 0 < len(text) <= (12_000 if kind == "markdown" else 3000):
        return f"a {kind} is empty or too long"
    if kind in _MOST_ELEMENTS and not 0 < len(node["elements"]) <= _MOST_ELEMENTS[kind]:
        return f"a {kind} block has too few or too many elements"
    return None
