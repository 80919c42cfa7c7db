import json
from threading import Thread

import pytest

from tests.evals import relay
from tests.evals.tasks.task import Task, Turn

LOOK = {"name": "get_property", "arguments": {"ref": ["S1001"]}}


@pytest.fixture(autouse=True)
def _leave_no_request_waiting(tmp_path):
    """A task waits a day for its answer, and after a failure would keep the run from ending."""
    yield
    for name in ("01-01", "01-02", "02-01"):
        (tmp_path / f"{name}.answer.json").write_text('["No idea."]')


def test_two_tasks_are_played_at_once_and_scored(tmp_path, capsys):
    tasks = [Task(name, [Turn("what is S1001?", [], shows=("S1001",))]) for name in ("alpha", "omega")]
    server = Thread(target=relay.serve, args=(tmp_path, tasks, 2), daemon=True)
    server.start()
    relay.show_next(tmp_path)
    opening = capsys.readouterr().out
    assert (opening.count("what is S1001?"), opening.count('"name":"get_property"')) == (2, 1)
    assert "omega" not in opening

    with pytest.raises(SystemExit, match="02-01 needs text"):
        relay.answer(tmp_path, json.dumps({"01-01": LOOK, "02-01": {"name": "get_property"}}))
    relay.answer(tmp_path, json.dumps({"01-01": LOOK, "02-01": "No idea."}))
    relay.show_next(tmp_path)
    news = capsys.readouterr().out
    assert ("=== 01-02" in news, "result: " in news, "what is S1001?" in news) == (True, True, False)

    relay.answer(tmp_path, json.dumps({"01-02": "It is {S1001.price}, and 1 of a kind."}))
    server.join()
    relay.score(tmp_path)
    told = capsys.readouterr().out
    assert all(each in told for each in ("✗ omega", "1 of 2 tasks", "References: 1. Figures typed in digits: 1."))
    assert "{S1001.price}" in (tmp_path / "said.txt").read_text()
