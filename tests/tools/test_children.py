"""Heavy files are read in child processes. The limits are lowered here, so that they are soon reached."""

import asyncio
import multiprocessing
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from store.engine.fairness import PERSON
from tests import heavy_files
from tests.fakes.loopback import eventually
from tests.firm import MONA, picture
from tools.imports import downloads, importer
from tools.kit import children
from tools.kit.limits import Limits
from tools.language.phrases import say

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]


@pytest.fixture(autouse=True)
def _children_are_spawned(monkeypatch):
    """As they are in the product. Other tests fork theirs."""
    monkeypatch.setattr(children, "_SPAWN", multiprocessing.get_context("spawn"))


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(children, "LIMITS", Limits(megabytes=150, seconds=60))


@pytest.mark.parametrize(
    ("name", "make"), [("plan.pdf", heavy_files.pdf_of_strokes), ("rules.docx", heavy_files.docx_of_empty_paragraphs)]
)
def test_a_small_document_that_needs_much_memory_is_refused(hala, little_memory, name, make):
    refused = hala("add_document", file=hala.upload(name, make(millions=1)))
    assert refused["error"] == f"{name} is too heavy: it needs over 150 MB of memory."


def test_a_small_workbook_that_needs_much_memory_is_refused(hala, monkeypatch):
    monkeypatch.setattr(importer, "SHEET_LIMITS", Limits(megabytes=200, seconds=60))
    refused = hala.load(heavy_files.workbook_of_one_long_text(rows=3000), "stock.xlsx")
    assert refused["error"] == "stock.xlsx is too heavy: it needs over 200 MB of memory."


def test_so_is_the_workbook_behind_a_google_sheet(world, site, monkeypatch):
    monkeypatch.setattr(downloads, "SHEET_LIMITS", Limits(megabytes=200, seconds=60))
    site.put("/spreadsheets/d/ID/export?format=csv", "Code,Type,Price\nG1,Flat,EGP 2.9M")
    site.put("/spreadsheets/d/ID/export?format=xlsx", heavy_files.workbook_of_one_long_text(rows=3000))
    refused = world.desk()("link_sheet", url=f"{site.origin}/spreadsheets/d/ID/edit")
    assert refused["error"].endswith("is too heavy: it needs over 200 MB of memory.")


def test_a_picture_that_needs_much_memory_is_refused_and_an_ordinary_one_is_not(hala, little_memory):
    vast, ordinary = hala.upload("vast.png", heavy_files.png(7000, 7000)), hala.upload("a.jpg", picture())
    assert "vast.png is too heavy" in hala("add_photos", property="S1001", files=[vast])["error"]
    assert hala("add_photos", property="S1001", files=[ordinary])["added"] == 1


def test_a_calendar_that_takes_too_long_is_refused(world, site, monkeypatch):
    monkeypatch.setattr(children, "LIMITS", Limits(megabytes=500, seconds=1))
    refused = world.desk(MONA)("set_calendar", url=site.put("/basic.ics", heavy_files.minutely_calendar()))
    assert refused["error"].startswith("The calendar is too heavy: it takes over")


def test_a_refusal_from_a_child_is_still_translated(hala):
    refusal = hala.result("add_document", file=hala.upload("cut.docx", b"PK\x03\x04 and no more"))
    assert "cut.docx" in (arabic := say(refusal.reason, "ar")) and "damaged" not in arabic


def test_one_persons_heavy_files_keep_nobody_else_waiting_and_end_when_they_are_cancelled(monkeypatch):
    monkeypatch.setattr(children, "LIMITS", Limits(megabytes=500, seconds=600))

    async def ask(person, work):
        PERSON.set(person)
        return await children.run("It", work)

    async def play():
        heavy = [asyncio.create_task(ask("mona", partial(time.sleep, 600))) for _ in range(2 * children.MOST_AT_ONCE)]
        await asyncio.sleep(0)
        assert await ask("karim", os.getpid) != os.getpid()
        assert not any(task.done() for task in heavy)
        return await asyncio.to_thread(eventually, lambda: _readers_of(psutil.Process()))

    readers = asyncio.run(play())
    eventually(lambda: not any(map(_is_alive, readers)))


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    begun = tmp_path / "begun"
    work = f"import time; open({str(begun)!r}, 'w'); time.sleep(600)"
    program = f"""
import asyncio, functools
from tools.kit import children, limits
children.LIMITS = limits.Limits(500, 600)
asyncio.run(children.run("It", functools.partial(exec, {work!r})))
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(children.__file__).parents[2]) as parent:
        eventually(begun.exists)
        offspring = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert offspring
    eventually(lambda: not any(map(_is_alive, offspring)))


def _readers_of(parent):
    return [each for each in parent.children() if _is_alive(each) and "spawn_main" in " ".join(each.cmdline())]


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
