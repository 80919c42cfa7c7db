"""The words beside a file: "these are S1001", "load this city=Cairo"."""

import re
from typing import NamedTuple

from store.engine.tables import Json
from tools.kit.annotations import marker
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Reading
from tools.kit.registry import Tool
from tools.language.message import Message

LONGEST = 200
_OPTION = re.compile(r'\b(\w+)=(?:["“](.+?)["”]|([^\s,]+))')
_ASKING = {"add", "import"}
# "Average" is the term for "stock", and "brochure" for "PDF".
_OF_ANY_FILE = {*_ASKING, "average", "customers", "viewing", "text", "photos", "brochure"}
_QUESTIONS = {"what", "who", "when", "where", "how", "how much", "how many", "show", "not"}
_GOING_ON = {*_QUESTIONS, "send", "call", "give", "change", "want"}  # In a later clause, each asks for something more.


class Caption(NamedTuple):
    arguments: Json
    is_all_it_says: bool  # Those, with what was given, make a whole call, and the words want nothing else.
    asks: bool  # Its words ask for the tool, and are not merely silent.


def read(ctx: ToolContext, tool: Tool, text: str, given: Json) -> Caption:
    arguments = _options(tool, text)
    words = _OPTION.sub("", text)
    if len(words) > LONGEST:
        return Caption(arguments, is_all_it_says=False, asks=False)

    message = Message(words)
    reading = Reading(message, ctx)
    used: set[int] = set()
    needed = [name for name in tool.required if name not in given | arguments]
    for name in needed:
        finder = marker(tool.hints[name], Finder)
        stated = [each for each in reading.found(finder.find) if each.evidence == "stated"] if finder else []
        if len(stated) == 1:
            arguments[name] = stated[0].value
            used.update(stated[0].words)

    expected = _OF_ANY_FILE | Message(tool.name.replace("_", " ")).terms
    others = [
        word
        for at, word in enumerate(message.words)
        if word.is_telling and at not in used and word.term not in expected
    ]
    for asking in message.places_of(*_ASKING)[:1]:
        others += [word for word in message.words[message.clause(asking).stop :] if word.term in _GOING_ON]
    is_a_question = not message.terms.isdisjoint(_QUESTIONS) or words.rstrip().endswith(("?", "؟"))
    asks = bool(used) or not message.terms.isdisjoint(_ASKING)
    is_whole = set(needed) <= arguments.keys()
    return Caption(
        arguments, is_whole and not others and not (is_a_question and message.terms.isdisjoint(_ASKING)), asks
    )


def _options(tool: Tool, text: str) -> Json:
    """NAME=VALUE is an argument if the tool has one of that name, and otherwise one more of its `set`."""
    fields = tool.parameters.model_fields
    options: Json = {}
    for name, quoted, bare in _OPTION.findall(text):
        if name in fields.keys() - {"file", "files", "text", "set", "map"}:
            options[name] = quoted or bare
        elif "set" in fields:
            options.setdefault("set", []).append(f"{name}={quoted or bare}")
    return options
