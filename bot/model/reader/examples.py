"""The sentences from which the reader learns a tool, and the words that it takes from them."""

import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files

from bot.model.reader.slots import slots_of
from tools.kit.registry import Tool
from tools.language import speech
from tools.language.message import QUIET, Message

# As in "S1001 was sold today". Such a day is no value, for a tool whose examples have one and that takes none.
DAYS_OF_NEWS = ("today", "yesterday")


@cache
def examples_of(tool: Tool) -> list[Message]:
    """Its name, the examples of its declaration, and those in a noun's `examples.toml`."""
    texts = (tool.name.replace("_", " "), *tool.examples, *further_examples().get(tool.name, ()))
    return [Message(text) for text in texts]


@cache
def vocabulary_of(tool: Tool) -> frozenset[str]:
    """The terms and words that a request for a tool may hold without their being values.

    A word that is not here is reported as unused. One further example is too little to silence that for a tool
    of filters, where "near a school" would otherwise seem to have been searched for.
    """
    meanings = [_meanings_in(example) for example in examples_of(tool)]
    declared, further = meanings[: 1 + len(tool.examples)], meanings[1 + len(tool.examples) :]
    counts = Counter(meaning for each in further for meaning in each)
    only_filters = not tool.is_a_write and not any(slot.is_required for slot in slots_of(tool))
    often = (meaning for meaning, count in counts.items() if count > 1 or not only_filters or _is_quiet(meaning))
    return frozenset(often).union(*declared)


def _is_quiet(meaning: str) -> bool:
    return speech.KIND_OF_TERM.get(meaning) in QUIET


def _meanings_in(example: Message) -> set[str]:
    return {word.term or word.key for word in example.words if word.term or _is_a_plain_word(word.key)}


def _is_a_plain_word(key: str) -> bool:
    return key in DAYS_OF_NEWS or (
        len(key) > 2 and key.isalpha() and not speech.is_name(key) and not speech.has_a_meaning(key)
    )


@cache
def further_examples() -> dict[str, list[str]]:
    found = (noun / "examples.toml" for noun in files("tools").iterdir())
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in found if file.is_file())
    return {name: examples for table in tables for name, examples in table.items()}
