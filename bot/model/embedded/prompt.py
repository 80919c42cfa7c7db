"""What the model reads and what it may write. Both come from the registry."""

from collections.abc import Iterable, Sequence
from random import Random

from tools.kit.finding import Found
from tools.kit.registry import Tool
from tools.language.message import Message
from tools.language.text import is_arabic

NO_TOOL = "none"
# A message is read at some 15 tokens a second, and its start says what it is about.
MOST_BYTES = 160

_OPENING = "Messages from real-estate agents, each with the tool that serves it.\n\n"
_NOT_FOR_A_TOOL = (
    "thanks, bye",
    "write a poem about the sea",
    "what is the weather tomorrow?",
    "book me a taxi",
    "any advice on being a good salesman?",
    "one moment",
    "how are you?",
)


def prefix(tools: Iterable[Tool]) -> str:
    """The same for every message, so that it is read only once. Arabic is put into English before the model sees it."""
    examples = [(example, tool.name) for tool in tools for example in tool.examples if not is_arabic(example)]
    examples += [(example, NO_TOOL) for example in _NOT_FOR_A_TOOL]
    Random(1).shuffle(examples)  # A run of one tool would draw the next answer to it.
    return _OPENING + "".join(f"{example} => {name}\n" for example, name in examples)


def question(message: Message, values: Sequence[Found]) -> str:
    """The message on one line, with typos mended and the Arabic that we know in English."""
    english: dict[int, str] = {}
    for found in sorted(values, key=lambda each: len(each.words)):
        is_foreign = any(is_arabic(message.key(at)) for at in found.words)
        is_slow_to_read = any(len(message.key(at)) > 9 and not message.key(at).isalpha() for at in found.words)
        if found.english and (is_foreign or is_slow_to_read):
            english |= dict.fromkeys(found.words, "") | {found.words[0]: found.english}
    line = ""
    for at, word in enumerate(message.words):
        if is_arabic(word.key):
            said = english.get(at, word.term or word.key)
        else:
            said = english.get(at, word.key if word.is_mended or not word.key.isascii() else message.typed([at]))
        is_attached = message.is_joined(at) and not is_arabic(word.key) and not is_arabic(message.key(at - 1))
        is_repeat = message.is_joined(at) and word.start == message.words[at - 1].start and word.key.isascii()
        line += "" if is_repeat or not said else said if is_attached else f" {said}"
    return line.strip().replace("=>", " ").encode()[:MOST_BYTES].decode(errors="ignore") + " =>"


def grammar(names: Sequence[str]) -> str:
    """In llama.cpp's notation: one of the names, and nothing else."""
    return "root ::= " + " | ".join(f'" {name}"' for name in names)
