"""The firm's documents: adding them, and finding passages in them."""

import io
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePath
from typing import Annotated

import snowballstemmer

from store import documents
from store.tables import Document, Json, Passage
from tools import uploads
from tools.kit import finders
from tools.kit.arguments import Line
from tools.kit.context import Proposal, Refusal, ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.registry import manual_tool, tool
from tools.language.text import counted, is_arabic, key, storable, words
from tools.language.vocabulary import STOP_WORDS
from tools.listings import compact
from tools.uploads import UploadId

SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".txt")
PASSAGE_LENGTH = 700
MAX_CHARACTERS = 5_000_000
MOST_FOUND = 4

_ARABIC_AFFIXES = re.compile("^(?:[وفبك]?ال|و?لل)(?=..)|(?<=...)(?:تنا|تها|تهم|ات|ون|ين|يه|ها|نا|ه)$")


def _document_names(reading: Reading) -> Iterator[Found]:
    stored = [each.name for each in documents.every(reading.ctx.db)]
    known = {key(written): name for name in stored for written in (PurePath(name).stem, name)}
    for name_words, name in reading.message.phrases(lambda phrase: known.get(key(phrase))):
        extension = range(name_words.stop, name_words.stop + 2 * (reading.message.key(name_words.stop) == "."))
        yield Found(name, [*name_words, *extension][: len(reading.message.words) - name_words.start])


Query = Annotated[Line, Finder(finders.whole_message, "What should I look for?", is_text=True)]
DocumentName = Annotated[Line, Finder(_document_names, "Which document?", is_text=True)]


@tool(
    "what is our resale commission?",
    "when do we return the keys?",
    "do we need to confirm with the owner?",
    cues="rule document",
)
def search_documents(ctx: ToolContext, query: Query) -> Json:
    """Search the firm's rules, fees and contracts by keywords, in the document's language. Name the file you cite."""
    terms = list(dict.fromkeys(_terms(query)))
    found = documents.search(ctx.db, terms, MOST_FOUND) if terms else []
    if not found:
        files = [each.name for each in documents.every(ctx.db)][:30]
        return {"results": [], "note": "Nothing about that is recorded in the firm's documents.", "files": files}
    return {"results": [compact(file=each.document.name, page=each.page, text=each.text) for each in found]}


@manual_tool
def add_document(ctx: ToolContext, file: UploadId) -> Proposal:
    """Add a PDF, docx, Markdown or text file. It replaces a document of the same name."""
    ctx.require_manager("add documents")
    db, upload = ctx.db, uploads.find(ctx, file)
    db.allow_slow_work()
    passages = [
        {"page": page, "text": text, "terms": " ".join(_terms(text))}
        for page, whole in _read(upload.name, upload.content)
        for text in _split(whole)
    ]
    if not passages:
        raise Refusal(f"{upload.name} holds no text. A scanned document needs text recognition first.")
    earlier = documents.named(db, upload.name)

    def apply() -> Json:
        if earlier:
            db.remove(earlier)
        document = db.add(Document(name=upload.name, added_at=db.now))
        db.insert(Passage, *(passage | {"document_id": document.id} for passage in passages))
        documents.drop_upload(db, upload.id)
        return {"document": upload.name, "passages": len(passages)}

    facts = {"File": upload.name, "Contents": counted(len(passages), "passage")}
    facts |= {"Replaces": "The document of the same name."} if earlier else {}
    return Proposal("Add document", facts, f"document:{upload.name.casefold()}", apply)


@tool("remove the old handbook", cues="document")
def remove_document(ctx: ToolContext, name: DocumentName) -> Proposal:
    """Remove a document. For managers."""
    ctx.require_manager("remove documents")
    if not (found := documents.named(ctx.db, name)):
        raise Refusal(f"There is no document {name!r}.", files=[each.name for each in documents.every(ctx.db)][:30])

    def apply() -> Json:
        ctx.db.remove(found)
        return {"removed": found.name}

    return Proposal("Remove document", {"File": found.name}, f"document:{found.name.casefold()}", apply)


def _read(name: str, content: bytes) -> list[tuple[int | None, str]]:
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise Refusal(f"{name} is not a kind of document that I read: {', '.join(SUFFIXES)}.")
    pages, length = [], 0
    try:
        for page, text in _pages(name, suffix, content):
            if (length := length + len(text)) > MAX_CHARACTERS:
                raise Refusal(f"{name} is over the limit of {MAX_CHARACTERS:,} characters.")
            pages.append((page, storable(unicodedata.normalize("NFKC", text))))
    except Refusal:
        raise
    except Exception as error:  # Parsers of damaged files raise all sorts.
        raise Refusal(f"{name} could not be read: it is damaged, locked, or not a {suffix} file.") from error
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


def _split(text: str) -> Iterator[str]:
    """Into passages, at line ends where it can, and always before a Markdown heading."""
    passage = ""
    for line in (part for whole in text.splitlines() for part in textwrap.wrap(whole, PASSAGE_LENGTH)):
        if passage and (len(passage) + len(line) > PASSAGE_LENGTH or line.startswith("#")):
            yield passage
            passage = ""
        passage = f"{passage}\n{line}".strip()
    if passage:
        yield passage


def _terms(text: str) -> list[str]:
    return [_stem(word) for word in words(text) if word.isalnum() and word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if not is_arabic(word):
        return str(snowballstemmer.stemmer("english").stemWord(word))
    # Arabic's article and plural endings only: a root would join words that mean different things.
    return _ARABIC_AFFIXES.sub("", word)
