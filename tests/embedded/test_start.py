"""Fetching, converting and running a model for real, from a hub on loopback. Its weights are random."""

import asyncio
import os
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from bot.model.embedded import llama, prompt
from bot.model.embedded import weights as stored
from bot.model.embedded.runtime import Runtime, Unavailable
from tests.fakes.hub import NAME, FakeHub
from tests.fakes.loopback import Background
from tests.postgres import free_port


class Heard(list):
    __call__ = list.append

    def close(self):
        pass

    @property
    def text(self):
        return " ".join(each.what for each in self)


@pytest.fixture
def hub(monkeypatch):
    with closing(Background()) as background:
        monkeypatch.setenv("HF_ENDPOINT", (served := FakeHub(background)).url)
        yield served


async def run(cache, source=NAME, heard=None, meanwhile=lambda: None):
    runtime = Runtime(str(source), cache, "one => a\ntwo => b\n", 60, Heard() if heard is None else heard)
    try:
        written = await runtime.complete("three =>", prompt.grammar(["search", "book"]))
        meanwhile()
        return written.text
    finally:
        await runtime.close()


def test_two_first_starts_resume_one_download_and_the_next_needs_no_network(hub, tmp_path, monkeypatch):
    folder, heard = stored.Source(NAME, tmp_path).folder, Heard()
    (folder / "download").mkdir(parents=True)
    (folder / "download" / "model.safetensors").write_bytes(hub.files["model.safetensors"][:5000])

    async def both():
        return await asyncio.gather(run(tmp_path, heard=heard), run(tmp_path, heard=heard))

    assert set(asyncio.run(both())) <= {" search", " book"}
    assert sorted(hub.downloads) == [("config.json", 0), ("model.safetensors", 5000), ("tokenizer.json", 0)]
    assert all(each in heard.text for each in (NAME, " GB", str(folder), "Resuming", "Converting", "Learning"))
    assert sorted(each.suffix for each in folder.iterdir() if each.stat().st_size) == [".gguf", ".prefix", ".sha256"]

    def nobody_else_can_reach_it():
        [worker] = (each for each in psutil.Process().children() if "embedded" in " ".join(each.cmdline()))
        [socket] = {each.laddr for each in worker.net_connections("unix") if each.laddr}
        assert (worker.net_connections("inet"), os.stat(socket.rpartition("/")[0]).st_mode & 0o777) == ([], 0o700)  # noqa: PTH116

    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    asyncio.run(run(tmp_path, heard=(later := Heard()), meanwhile=nobody_else_can_reach_it))
    assert later == []


def test_a_folder_and_a_gguf_file_are_taken_and_damage_is_named(hub, tmp_path):
    (original := tmp_path / "original").mkdir()
    for name, content in hub.files.items():
        (original / name).write_bytes(content)
    asyncio.run(run(tmp_path, original))
    converted = stored.Source(str(original), tmp_path).file
    (own := tmp_path / "own.gguf").write_bytes(converted.read_bytes())
    asyncio.run(run(tmp_path, own))
    assert (hub.downloads, len(list(original.iterdir()))) == ([], 3)

    converted.write_bytes(converted.read_bytes()[:-9] + b"scrambled")
    own.write_bytes(own.read_bytes()[:9000])
    for source, way_out in ((original, "delete"), (own, "another GGUF file")):
        with pytest.raises(Unavailable, match=f"is damaged.*{way_out}"):
            asyncio.run(run(tmp_path, source))


def test_what_goes_wrong_with_a_download_is_named(hub, tmp_path, monkeypatch):
    with pytest.raises(Unavailable, match="no such model"):
        asyncio.run(run(tmp_path, "invented/missing"))
    hub.damages = True
    with pytest.raises(Unavailable, match="arrived damaged"):
        asyncio.run(run(tmp_path))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(Unavailable, match="cannot be reached: check the network"):
        asyncio.run(run(tmp_path))


def test_too_little_disk_or_memory_and_a_missing_library_are_named(tmp_path, monkeypatch):
    with pytest.raises(Unavailable, match=r"GB of disk in .* make room"):
        stored.require_disk(tmp_path, 10**18)
    with pytest.raises(Unavailable, match=r"GB of memory, .* close something"):
        stored.require_memory(10**18)

    def find_spec(name, *_):
        if name == "xllamacpp":
            raise ImportError("libgomp.so.1: cannot open shared object file")

    monkeypatch.delitem(sys.modules, "xllamacpp", raising=False)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])
    with pytest.raises(Unavailable, match="apt install libgomp1"):
        llama.load_library()
