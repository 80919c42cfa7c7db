"""The manual says what the code does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.app.config import Settings
from tests import extended, tool_reference
from tests.process import COMMAND, environment

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def run_extended(tmp_path_factory):
    """Runs a command in a copy of the project, to which the page's code and its migration have been added."""
    project, page = tmp_path_factory.mktemp("project"), read("docs/extending.md")
    for package in ("bot", "tools", "store"):
        shutil.copytree(ROOT / package, project / package)
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(code, encoding="utf-8")
    for name, line, added in re.findall(r"```diff\n# (\S+)\n (.*?\n)(.*?)```", page, re.DOTALL):
        assert read(name).count(line) == 1, line
        (project / name).write_text(read(name).replace(line, line + re.sub(r"(?m)^\+", "", added)), encoding="utf-8")

    def run(*command, typed=""):
        settings = environment(tmp_path_factory.mktemp("home"), simsar_model="none")
        settings["PYTHONPATH"] = os.pathsep.join([str(project), str(ROOT)])
        done = subprocess.run(command, input=typed, env=settings, cwd=project, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(sys.executable, "-m", "store.engine.migrations", "key loans")
    return run


@pytest.mark.exhaustive
def test_the_examples_noun_works_in_a_chat(run_extended):
    typed = "/lend_keys property=S1001 customer=Sara\ny\n/list_keys\n/1\ny\n/list_keys\n"
    shown = run_extended(COMMAND, "chat", "--sample", typed=typed)

    expected = ["Lend keys: Approved", "1 set of keys is out", "/1 Returned", "Return keys: Approved", "0 sets of keys"]
    assert re.search(".*".join(expected), shown, re.DOTALL), shown


@pytest.mark.exhaustive
def test_the_examples_fields_and_noun_take_part_in_everything_with_no_other_edit(run_extended):
    assert run_extended(sys.executable, "-m", "tests.extended").split() == list(extended.TRIALS)


def test_the_tool_reference_is_current():
    assert read("docs/tools.md") == tool_reference.page(), "run make docs"


def test_every_setting_is_documented():
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in read("docs/commands.md")] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)$", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_between_pages_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", read(page)):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"
