"""The manual says what the code does."""

import re
from pathlib import Path

import pytest

from bot.config import Settings
from store.tables import Property
from tests import tool_reference
from tests.firm import MONA, Desk, stock
from tools.kit.registry import Registry, Tool

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.only_on("sqlite")
def test_the_examples_of_adding_a_tool_run(database):
    defined = {"__name__": __name__}
    exec("\n".join(re.findall(r"```python\n(.*?)```", read("docs/extending.md"), re.DOTALL)), defined)
    mona = Desk(database, MONA, registry=Registry(each for each in defined.values() if isinstance(each, Tool)))

    assert [schema["name"] for schema in mona.registry.schemas] == [
        "count_interest",
        "estimate_commission",
        "set_photo",
    ]
    assert mona("count_interest", property="S1001") == {"ref": "S1001", "open_offers": 0}
    assert mona("estimate_commission", property="S1001") == {"commission": f"EGP {stock()[0]['price'] // 40:,}"}
    mona("set_photo", property="S1001", url="https://firm.example/1.jpg")
    assert mona.rows(Property)[0].photo == "https://firm.example/1.jpg"


def test_the_tool_reference_is_current():
    assert read("docs/tools.md") == tool_reference.page(), "run make docs"


def test_every_setting_is_documented():
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in read("docs/setup.md")] == []


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\(([^):#]+)[#)]", read(page)):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
