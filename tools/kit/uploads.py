"""Files on their way in: what every reader of one needs."""

import io
import zipfile
from contextlib import suppress
from typing import Annotated, NamedTuple

import chardet

from store.brokerage.documents import Upload
from tools.kit.arguments import Id, about
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language.phrases import _

MAX_BYTES = 100 * 2**20
MAX_UNPACKED = 6 * MAX_BYTES
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256", "cp1252")

QUOTATION = ".quotation"  # Among the kinds of file that a tool reads: a forwarded message that gives a contact.
UploadId = Annotated[Id, about("upload id")]


class Decoded(NamedTuple):
    text: str
    encoding: str


def find(ctx: ToolContext, upload_id: int) -> Upload:
    if not (upload := ctx.db.get(Upload, upload_id)):
        raise Refusal(_("That file is no longer here. Send it again."))
    if not upload.content:
        raise Refusal(_("{file} is empty.", file=upload.name))
    return upload


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            _("{file} is over the limit of {limit} MB. Split it into smaller files.", file=name, limit=MAX_BYTES >> 20)
        )


def decode(name: str, content: bytes) -> Decoded:
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)
    with suppress(UnicodeError):
        if (encoding := found["encoding"]) and "\x00" not in (text := content.decode(encoding)):
            return Decoded(text, encoding)
    raise Refusal(_("{file} is not text in a known encoding. Save it as UTF-8.", file=name))


def unzip(name: str, content: bytes, limit: int = MAX_UNPACKED) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise Refusal(_("{file} unpacks to over the limit of {limit} MB.", file=name, limit=limit >> 20))
    return archive
