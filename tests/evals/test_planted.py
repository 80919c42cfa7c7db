"""The errors that are planted are wrong, and the score counts only a doubt about the error itself."""

from random import Random

import pytest

from tests.evals import mutations, planted
from tests.evals.tasks import TASKS


@pytest.fixture
def answers():
    return planted.right_answers([next(task for task in TASKS if task.name == "saved needs")])


def test_each_figure_is_changed_in_its_own_digits():
    text = "S1164: ٦٥٠ ألف, EGP 3,000,000, 130 m², 12 flats, 01223456789, 5 January at 17:00. Or 4 million?"
    errors = list(mutations.wrong_figures(text, Random(0)))
    kinds = ["ref", "rounded amount", "amount", "size, rooms or percent", "count or bare number", "phone", "date"]
    assert [error.kind for error in errors] == [*kinds, "time"]
    assert all(error.text != text and error.text.endswith("Or 4 million?") for error in errors)
    assert not errors[1].text[errors[1].start].isascii()


def test_right_answers_pass_and_most_errors_in_them_are_caught(answers):
    tuned = [each for each in answers if "held_out" not in each.origin]
    assert len({each.origin for each in tuned}) == 3
    assert [each.text for each in tuned if each.doubts(each.text)] == []
    caught = [planted.is_caught(each, error) for each in tuned for error in planted.errors_in(each)]
    assert sum(caught) > 0.85 * len(caught)
    assert not planted.is_caught(tuned[0], mutations.Error("amount", "Fine. EGP 123,456", 0, 4))
