"""Running the simulated firm for some steps, on either kind of database."""

import shutil
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from store.engine.database import Database
from tests import postgres
from tests.firm import Clock
from tests.simulated.firm import furnish
from tests.simulated.machine import SimulatedFirm

STEPS_IN_A_RUN = 150


@contextmanager
def _sqlite(source):
    with TemporaryDirectory() as folder:
        if source:
            shutil.copy(source.removeprefix("sqlite:///"), Path(folder) / "simsar.db")
        yield f"sqlite:///{folder}/simsar.db"


def simulate(engine, runs, first_seed=0):
    """Gives how often each thing was done. A failure prints its steps, which are too many to shrink."""
    make = postgres.database if engine == "postgresql" else _sqlite
    with make(None) as original:
        with closing(Database(original, Clock())) as database:
            furnish(database)

        @seed(first_seed)
        class Machine(SimulatedFirm):
            new_database = staticmethod(lambda: make(original))
            done = type(SimulatedFirm.done)()

        how = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck), "derandomize": False}
        limits = {"max_examples": runs, "stateful_step_count": STEPS_IN_A_RUN, "phases": [Phase.generate]}
        run_state_machine_as_test(Machine, settings=settings(**how, **limits))
    return Machine.done
