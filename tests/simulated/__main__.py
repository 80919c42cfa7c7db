"""The simulated firm, run long. With SIMSAR_TEST_POSTGRES set, it runs there."""

import argparse
import time
from collections import Counter

from tests import postgres
from tests.benchmarks.report import row, table
from tests.simulated.running import simulate

RUNS_AT_A_TIME = 20


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulated", description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    engine, done, seed, began = "postgresql" if postgres.SERVER else "sqlite", Counter(), options.seed, time.monotonic()
    while done.total() < options.steps:
        done += simulate(engine, RUNS_AT_A_TIME, seed)
        print(f"{engine}, seed {seed}: {done.total():,} steps in {time.monotonic() - began:.0f} s", flush=True)
        seed += 1
    table("Step", "Changed something", "Refused, or only read")
    for name in sorted({name for name, _has_changed in done}):
        row(name, done[name, True], done[name, False])


if __name__ == "__main__":
    main()
