"""The passages of a PDF, a Word file or plain text."""

import re
import unicodedata
from collections.abc import Generator
from contextlib import closing
from pathlib import PurePath

from store.engine.tables import Json
from tools.documents import passages, word
from tools.kit import uploads
from tools.kit.children import InAChild
from tools.kit.errands import Errands
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.text import storable

_PLAIN = (".md", ".markdown", ".txt")
SUFFIXES = (".pdf", ".docx", *_PLAIN)
LONGEST_READ_IN_PLACE = 20_000  # Bytes.
MAX_CHARACTERS = 5_000_000
# Ligatures, and Arabic letters in the forms in which they are drawn. Nothing else is evened out: 2½ is not 21⁄2.
_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u00a0]+")


def passages_of(errands: Errands, name: str, content: bytes) -> list[Json]:
    """Give each passage's page, text and search terms. Only a short text, which cannot unpack, is read in place."""
    if PurePath(name).suffix.lower() in _PLAIN and len(content) <= LONGEST_READ_IN_PLACE:
        return _passages_of(name, content)
    return errands.result(InAChild(name, _passages_of, (name, content)))


def _passages_of(name: str, content: bytes) -> list[Json]:
    return [
        {"page": page, "text": text, "terms": " ".join(passages.terms(text))}
        for page, whole in _pages_of(name, content)
        for text in passages.split(whole)
    ]


def _pages_of(name: str, content: bytes) -> list[tuple[int | None, str]]:
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise Refusal(_("{file} is not a kind of document that I read: {kinds}.", file=name, kinds=", ".join(SUFFIXES)))
    pages, length = [], 0
    try:
        with closing(_pages(name, suffix, content)) as read:
            for page, text in read:
                if (length := length + len(text)) > MAX_CHARACTERS:
                    raise Refusal(
                        _("{file} is over the limit of {limit:,} characters.", file=name, limit=MAX_CHARACTERS)
                    )
                pages.append((page, storable(_SHAPED.sub(_unshaped, text))))
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # Parsers of damaged files raise all sorts.
        raise Refusal(
            _("{file} could not be read: it is damaged, locked, or not a {suffix} file.", file=name, suffix=suffix)
        ) from error
    return pages


def _pages(name: str, suffix: str, content: bytes) -> Generator[tuple[int | None, str], None, None]:
    """Only a PDF has pages."""
    if suffix == ".pdf":
        import pypdfium2  # Slow to import, and seldom needed.

        with closing(pypdfium2.PdfDocument(content)) as document:
            for number, page in enumerate(document, 1):
                with closing(page):  # Or a long document's pages would add up to the memory limit.
                    yield number, page.get_textpage().get_text_bounded()
    elif suffix == ".docx":
        yield None, word.text_of(uploads.unzip(name, content, uploads.MAX_BYTES))
    else:
        yield None, uploads.decode(name, content).text


def _unshaped(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[0])
