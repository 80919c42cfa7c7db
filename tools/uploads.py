"""Files on their way in: what every reader of one needs."""

import io
import zipfile
from contextlib import suppress
from typing import Annotated, NamedTuple

import chardet

from store.tables import Upload
from tools.kit.arguments import Id, about
from tools.kit.context import Refusal, ToolContext

MAX_BYTES = 100 * 2**20
MAX_UNPACKED = 6 * MAX_BYTES
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256", "cp1252")

UploadId = Annotated[Id, about("upload id")]


class Decoded(NamedTuple):
    text: str
    encoding: str


def find(ctx: ToolContext, upload_id: int) -> Upload:
    if not (upload := ctx.db.get(Upload, upload_id)):
        raise Refusal("That file is no longer here. Send it again.")
    if not upload.content:
        raise Refusal(f"{upload.name} is empty.")
    return upload


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"{name} is over the limit of {MAX_BYTES >> 20} MB. Split it into smaller files.")


def decode(name: str, content: bytes) -> Decoded:
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)
    with suppress(UnicodeError):
        if (encoding := found["encoding"]) and "\x00" not in (text := content.decode(encoding)):
            return Decoded(text, encoding)
    raise Refusal(f"{name} is not text in a known encoding. Save it as UTF-8.")


def unzip(name: str, content: bytes, limit: int = MAX_UNPACKED) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise Refusal(f"{name} unpacks to over the limit of {limit >> 20} MB.")
    return archive
