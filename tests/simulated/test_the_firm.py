import pytest

from tests import postgres
from tests.simulated.machine import WRITES
from tests.simulated.moves import Moves
from tests.simulated.running import simulate


def test_every_tool_that_writes_is_in_the_machine():
    assert [tool.name for tool in WRITES if not hasattr(Moves, tool.name)] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgresql", marks=postgres.NEEDED)])
def test_the_firm_adds_up_after_every_step(engine):
    done = simulate(engine, runs=8)
    assert all(done[name, True] for name in ("close_deal", "merge_customers", "hand_over", "undo_import", "sync"))
