"""Fetching a model's own weights from the Hugging Face hub."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import httpx2
from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from bot.model.embedded import weights
from bot.model.embedded.runtime import Progress, Unavailable
from bot.model.embedded.weights import CONVERTED_SHARE, Report, Source, gigabytes

_SHA256_LENGTH = 64
_OTHERWISE = "or set SIMSAR_EMBEDDED_MODEL to a folder or a GGUF file, or OPENAI_API_KEY for a hosted model."


class RemoteFile(NamedTuple):
    name: str
    url: str
    size: int
    etag: str


def fetch(source: Source, report: Report) -> Path:
    """Gives the folder. What an earlier try left in it is not fetched again."""
    folder = source.folder / "download"
    folder.mkdir(exist_ok=True)
    try:
        files = _files_of(source.name)
        _announce(source, files, folder, report)
        for file in files:
            _download(
                file, folder, lambda: report(Progress("Fetching", _size_of(folder), sum(each.size for each in files)))
            )
    except HfHubHTTPError as error:
        status = error.response.status_code
        cause = "it has no such model, or not for you" if status in (401, 403, 404) else f"it answered {status}"
        raise Unavailable(
            f"{source.name} could not be fetched from the hub, as {cause}: try again, {_OTHERWISE}"
        ) from None
    except (httpx2.HTTPError, OfflineModeIsEnabled):
        raise Unavailable(
            f"{source.name} could not be fetched, as the hub cannot be reached:"
            f" check the network and try again, {_OTHERWISE}"
        ) from None
    return folder


def _files_of(name: str) -> list[RemoteFile]:
    about = HfApi().model_info(name, timeout=30)
    names = [each.rfilename for each in about.siblings or () if "/" not in each.rfilename]
    wanted = [each for each in names if each in ("config.json", "tokenizer.json") or each.endswith(".safetensors")]
    if len(wanted) < 3:
        raise Unavailable(f"{name} lacks config.json, tokenizer.json or safetensors weights: name another model.")
    files = []
    for each in wanted:
        url = hf_hub_url(name, each, revision=about.sha)
        found = get_hf_file_metadata(url)
        files.append(RemoteFile(each, url, found.size or 0, found.etag or ""))
    return files


def _announce(source: Source, files: list[RemoteFile], folder: Path, report: Report) -> None:
    total, have = sum(each.size for each in files), _size_of(folder)
    weights.require_memory(CONVERTED_SHARE * total)
    weights.require_disk(folder, total - have + CONVERTED_SHARE * total)
    resuming = f" Resuming after {gigabytes(have)}." if have else " Ctrl-C is safe: it will resume."
    report(
        Progress(
            f"Fetching {source.name} from Hugging Face, once: {gigabytes(total)}. It is converted to about"
            f" {gigabytes(CONVERTED_SHARE * total)}, which is all that is kept, in {source.folder}.{resuming}"
        )
    )


def _download(file: RemoteFile, folder: Path, on_growth: Callable[[], None]) -> None:
    path = folder / file.name
    if path.exists() and path.stat().st_size > file.size:
        path.unlink()
    path.touch()
    # The library's own download starts a file again after Ctrl-C, and one of these is 5 GB.
    with _Growing(path, on_growth) as growing:
        have = growing.seek(0, io.SEEK_END)
        headers = build_hf_headers()
        http_get(file.url, cast(BinaryIO, growing), resume_size=have, expected_size=file.size, headers=headers)
    on_growth()
    if len(file.etag) == _SHA256_LENGTH and weights.digest_of(path) != file.etag:
        path.unlink()
        raise Unavailable(f"{file.name} arrived damaged, and was deleted: try again.")


class _Growing(io.BufferedRandom):
    def __init__(self, path: Path, on_growth: Callable[[], None]) -> None:
        super().__init__(io.FileIO(path, "r+"))
        self._on_growth = on_growth

    def write(self, chunk: Any, /) -> int:
        written = super().write(chunk)
        self._on_growth()
        return written


def _size_of(folder: Path) -> int:
    return sum(each.stat().st_size for each in folder.iterdir())
