"""The text of a PDF, a Word file or plain text."""

import io
import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.text import storable

SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".txt")
MAX_CHARACTERS = 5_000_000


def pages_of(name: str, content: bytes) -> list[tuple[int | None, str]]:
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise Refusal(_("{file} is not a kind of document that I read: {kinds}.", file=name, kinds=", ".join(SUFFIXES)))
    pages, length = [], 0
    try:
        for page, text in _pages(name, suffix, content):
            if (length := length + len(text)) > MAX_CHARACTERS:
                raise Refusal(_("{file} is over the limit of {limit:,} characters.", file=name, limit=MAX_CHARACTERS))
            pages.append((page, storable(unicodedata.normalize("NFKC", text))))
    except Refusal:
        raise
    except Exception as error:  # Parsers of damaged files raise all sorts.
        raise Refusal(
            _("{file} could not be read: it is damaged, locked, or not a {suffix} file.", file=name, suffix=suffix)
        ) from error
    return pages


def _pages(name: str, suffix: str, content: bytes) -> Iterator[tuple[int | None, str]]:
    """Only a PDF has pages. Its reader and Word's are slow to import, and seldom needed."""
    if suffix == ".pdf":
        from pypdf import PdfReader

        yield from enumerate((page.extract_text() for page in PdfReader(io.BytesIO(content)).pages), 1)
    elif suffix == ".docx":
        from docx import Document as read_docx
        from docx.table import Table

        uploads.unzip(name, content, uploads.MAX_BYTES)
        lines: list[str] = []
        for block in read_docx(io.BytesIO(content)).iter_inner_content():
            if isinstance(block, Table):
                lines += [" | ".join(cell.text for cell in row.cells) for row in block.rows]
            else:
                lines.append(block.text)
        yield None, "\n".join(lines)
    else:
        yield None, uploads.decode(name, content).text
