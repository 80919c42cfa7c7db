"""The runs of words in a message that could be the name of someone on record."""

from collections.abc import Iterator

from tools.language import speech
from tools.language.message import Message

LONGEST_NAME = 3


def written_names(message: Message) -> Iterator[tuple[range, str]]:
    """Each with its spelling as typed, for a name must not be mended like a typo."""
    for start in range(len(message.words)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(message.words)) + 1):
            if not _could_be_a_name(message, end - 1):
                break
            first, *rest = (_spelling(message, at) for at in range(start, end))
            for bare in speech.without_prefixes(first) if speech.is_unfamiliar(first) else [first]:
                name = " ".join([bare, *rest])
                yield range(start, end), name
                if name.endswith("s") and speech.is_name(name.split()[-1][:-1]):  # "Omars viewing"
                    yield range(start, end), name[:-1]


def _could_be_a_name(message: Message, at: int) -> bool:
    word = message.words[at]
    is_capitalised = at > 0 and message.text[word.start].isupper()
    is_a_plain_word = not (
        word.is_mended or is_capitalised or speech.is_name(word.key) or speech.is_unfamiliar(word.key)
    )
    is_a_preposition = word.kind == "small" and not message.is_joined(at) and message.typed([at]) != "علي"
    return word.key.isalpha() and len(word.key) > 1 and not is_a_plain_word and not is_a_preposition


def _spelling(message: Message, at: int) -> str:
    word = message.words[at]
    typed = message.typed([at])
    is_a_plural = typed.istitle() and typed.lower() == f"{word.key}s"
    return typed if word.is_mended or is_a_plural else word.key
