"""The check of figures holds its score on the pairs that it was developed on."""

import pytest

from tests.evals import pairs


@pytest.mark.exhaustive
def test_nearly_all_slips_are_caught_and_no_right_answer_is_marked():
    verdicts = pairs.score("tuning")
    assert [each.right for each in verdicts if each.marks_on_the_right] == []
    assert sum(bool(each.marks_on_the_slip) for each in verdicts) >= 0.97 * len(verdicts)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("name", "missed", "marked"),
    [
        ("daily_work", 3, 0),
        ("stock_and_clients", 10, 0),
        ("comparisons", 2, 0),
        ("money", 13, 3),
        ("ledger", 12, 0),
        ("mixed", 6, 2),
        ("searches", 7, 0),
        ("whole_business", 11, 1),
        ("sales_and_rentals", 23, 11),
        ("worked_out", 28, 24),
    ],
)
def test_no_more_slips_are_missed_and_no_more_right_answers_marked(name, missed, marked):
    verdicts = pairs.score(name)
    assert sum(not each.marks_on_the_slip for each in verdicts) <= missed
    assert sum(bool(each.marks_on_the_right) for each in verdicts) <= marked


def test_the_readmes_example_is_scored_on_real_results(tmp_path, capsys):
    example = (pairs.ANSWERS / "README.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    (file := tmp_path / "example.toml").write_text(example, encoding="utf-8")
    [verdict] = pairs.score(str(file))
    assert (verdict.marks_on_the_right, verdict.marks_on_the_slip) == ([], ["2.85M"])
    pairs.show_results(str(file))
    assert '"amount":2850000' in capsys.readouterr().out
