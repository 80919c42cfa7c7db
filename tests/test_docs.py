"""The manual says what the code does."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.app.config import Settings
from tests import tool_reference
from tests.process import COMMAND, environment

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.exhaustive
def test_the_example_of_adding_a_noun_runs(tmp_path):
    project = tmp_path / "project"
    for package in ("bot", "tools", "store"):
        shutil.copytree(ROOT / package, project / package)
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", read("docs/extending.md"), re.DOTALL):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(code, encoding="utf-8")

    def run(*command, typed=""):
        settings = environment(tmp_path / "home", simsar_model="none") | {"PYTHONPATH": str(project)}
        return subprocess.run(command, input=typed, env=settings, capture_output=True, text=True, check=True).stdout

    run(sys.executable, "-m", "store.engine.migrations", "key loans")
    shown = run(
        COMMAND, "chat", "--sample", typed="/lend_keys property=S1001 to=me\ny\n/list_keys\n/1\ny\n/list_keys\n"
    )

    expected = ["Lend keys: Approved", "1 set of keys is out", "/1 Returned", "Return keys: Approved", "0 sets of keys"]
    assert re.search(".*".join(expected), shown, re.DOTALL), shown


def test_the_tool_reference_is_current():
    assert read("docs/tools.md") == tool_reference.page(), "run make docs"


def test_every_setting_is_documented():
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in read("docs/setup.md")] == []


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\(([^):#]+)[#)]", read(page)):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
