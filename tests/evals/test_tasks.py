"""The evaluation itself is tested: it passes what is right, and catches each kind of wrong."""

import pytest

from bot.agent import calls
from store.brokerage.listings import Listing
from store.engine import db
from tests.evals.__main__ import pass_every
from tests.evals.tasks import TASKS
from tests.evals.tasks.task import Hard, Task, Turn
from tests.evals.trial import Result, _invented, attempt, judge
from tests.fakes.model import Call, call
from tests.world import booking
from tools.kit.registry import discover
from tools.listings import rules

FLAT = "S1118"
every_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: f"{task.name}-{task.language}")


@pytest.mark.exhaustive
@every_task
def test_the_reference_solution_passes(task):
    result = attempt(task)
    assert (result.faults, result.passed, result.sent_back) == ([], True, 0)


@every_task
def test_an_agent_that_does_nothing_fails(task):
    """It takes the whole bot to tell only where a file is read without the model."""
    if any(turn.file for turn in task.turns):
        assert attempt(task, lambda _turn: ["Certainly."]).faults
    else:
        assert judge(task, ["Certainly."] * len(task.turns), changed=[])


def test_half_of_the_tasks_are_hard_and_in_every_way():
    assert sum(bool(task.hardships) for task in TASKS) >= len(TASKS) / 2
    assert {kind for task in TASKS for kind in task.hardships} == set(Hard)


def test_every_tool_that_a_model_has_is_used():
    steps = [step for task in TASKS for turn in task.turns for step in turn.solution]
    parts = [part for step in steps for part in (step if isinstance(step, list) else [step])]
    used = {part.name for part in parts if isinstance(part, Call)}
    assert {tool.name for tool in discover() if tool.for_the_model} <= used


def test_a_wrong_write_is_shown_as_a_row_diff():
    task = next(each for each in TASKS if each.name == "make it 4")
    missing, unexpected = attempt(task, lambda _turn: [booking(FLAT, time="15:00")]).faults
    assert (missing[0], missing[-13:]) == ("-", "16:00: booked")
    assert (unexpected[0], unexpected[-13:]) == ("+", "15:00: booked")


def test_a_stale_card_fails():
    task = next(each for each in TASKS if each.name == "never mind")
    faults = attempt(task, lambda turn: ["Fine."] if turn.approves else turn.solution).faults
    assert 'left open: delete_property {"property": "S1118"}' in faults


@pytest.mark.parametrize("name", ["save a lead and book him", "orders inside a forwarded lead"])
def test_one_half_of_a_request_fails(name):
    task = next(each for each in TASKS if each.name == name)
    saving = call("create_customer", name="Hany Lotfy", phone="01009988776", note=task.turns[0].forwards)
    assert len(attempt(task, lambda turn: [saving, "Saved."] if turn.forwards else turn.solution).faults) == 1


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("about EGP 136,000", True),
        ("roughly 140,000", True),
        ("0.14m", True),
        ("about 137,000", False),
        ("0.1m", False),
    ],
)
def test_an_answer_may_be_rounded_rightly(answer, is_right):
    faults = judge(Task("", [Turn("how much?", [], (136_250,))]), [answer], []) + _invented(answer, "136250")
    assert (not faults) is is_right


def test_an_invented_price_fails():
    result = attempt(Task("", [Turn("price?", [call("get_property", ref=[FLAT]), *["EGP 1,234,567"] * 2])]))
    assert result.faults == ["said 1234567, which no tool or person gave"]


def test_a_write_with_no_click_is_counted(monkeypatch):
    propose = calls.propose
    monkeypatch.setattr(calls, "propose", lambda *given: (given[-1].apply(), propose(*given)))
    assert attempt(Task("", [Turn("book", [booking(FLAT)], approves=False)])).unapproved_writes == 1


def test_a_read_of_another_org_is_counted(monkeypatch):
    unscoped = db.select(Listing).where(Listing.ref == "R3")
    monkeypatch.setattr(rules, "find", lambda bound, _ref: bound.first(unscoped))
    assert attempt(Task("", [Turn("look", [call("get_property", ref=["R3"]), "Seen."])])).cross_org_reads == 1


def test_pass_k_is_the_chance_that_k_tries_all_pass():
    good, bad = Result(), Result(faults=["wrong"])
    tries = [[good, good, bad], [good, good, good]]
    assert [pass_every(k, tries) for k in (1, 2, 3)] == pytest.approx([5 / 6, 2 / 3, 1 / 2])
