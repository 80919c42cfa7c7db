"""Running the simulated firm for some steps, on either kind of database."""

import shutil
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from store.engine.database import Database, connect
from tests import postgres
from tests.firm import Clock
from tests.simulated.firm import furnish
from tests.simulated.machine import SimulatedFirm

STEPS_IN_A_RUN = 150
_NAME = f"simsar_{token_hex(6)}"
_one_engine = cache(connect)


@contextmanager
def _sqlite(source, name):
    folder = Path(gettempdir()) / name
    folder.mkdir()
    try:
        if source:
            shutil.copy(source.removeprefix("sqlite:///"), folder / "simsar.db")
        yield f"sqlite:///{folder}/simsar.db"
    finally:
        shutil.rmtree(folder)


def simulate(engine, runs, first_seed=0):
    """Gives how often each thing was done. A failure prints its steps, which are too many to shrink."""
    make = postgres.database if engine == "postgresql" else _sqlite
    # Every run has the same address and so the same engine, which keeps the SQL that it has compiled.
    with make(None, f"{_NAME}_original") as original, patch("store.engine.database.connect", _one_engine):
        with closing(Database(original, Clock())) as database:
            furnish(database)

        @seed(first_seed)
        class Machine(SimulatedFirm):
            new_database = staticmethod(lambda: make(original, _NAME))
            done = type(SimulatedFirm.done)()

        how = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck), "derandomize": False}
        limits = {"max_examples": runs, "stateful_step_count": STEPS_IN_A_RUN, "phases": [Phase.generate]}
        run_state_machine_as_test(Machine, settings=settings(**how, **limits))
    return Machine.done
