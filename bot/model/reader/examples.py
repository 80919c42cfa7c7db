"""The sentences from which the reader learns a tool, and the words that it takes from them."""

import tomllib
from functools import cache
from importlib.resources import files

from tools.kit.registry import Tool
from tools.language import speech
from tools.language.message import Message

# As in "S1001 was sold today". Such a day is no value, for a tool whose examples have one and that takes none.
DAYS_OF_NEWS = ("today", "yesterday")


@cache
def examples_of(tool: Tool) -> list[Message]:
    """Its name, the examples of its declaration, and those in a noun's `examples.toml`."""
    texts = (tool.name.replace("_", " "), *tool.examples, *further_examples().get(tool.name, ()))
    return [Message(text) for text in texts]


@cache
def vocabulary_of(tool: Tool) -> frozenset[str]:
    """The terms and words that a request for a tool may hold without their being values."""
    words = (word for example in examples_of(tool) for word in example.words)
    return frozenset(word.term or word.key for word in words if word.term or _is_a_plain_word(word.key))


def _is_a_plain_word(key: str) -> bool:
    return key in DAYS_OF_NEWS or (
        len(key) > 2 and key.isalpha() and not speech.is_name(key) and not speech.has_a_meaning(key)
    )


@cache
def further_examples() -> dict[str, list[str]]:
    found = (noun / "examples.toml" for noun in files("tools").iterdir())
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in found if file.is_file())
    return {name: examples for table in tables for name, examples in table.items()}
