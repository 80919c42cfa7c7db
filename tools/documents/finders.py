"""How the reader finds a document in a message."""

from collections.abc import Iterator
from pathlib import PurePath

from tools.documents.rules import readable
from tools.kit.finding import Found, Reading
from tools.language.text import key


def document_names(reading: Reading) -> Iterator[Found]:
    """With or without its extension."""
    message = reading.message
    by_stem = {key(PurePath(each.name).stem): each.name for each in readable(reading.ctx)}
    for words, name in message.phrases(lambda phrase: by_stem.get(key(phrase))):
        yield Found(name, range(words.start, words.stop + 2) if message.has_an_extension(words) else words)
    names_another = any(word.is_telling and not word.term for word in message.words)
    if len(by_stem) == 1 and "document" in message.terms and not names_another:
        yield from (Found(name, [], "implied") for name in by_stem.values())
