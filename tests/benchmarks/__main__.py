"""make bench: every benchmark, or those named in ARGS. Each prints a Markdown table."""

import importlib
import os
import platform
import sys

from bot.app import telemetry

PARTS = ("turns", "load", "fairness", "stock", "clients", "money", "reminders", "outside", "heavy")

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"Choose from: {' '.join(PARTS)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        telemetry.configure(nowhere)
        for part in sys.argv[1:] or PARTS:
            importlib.import_module(f"tests.benchmarks.{part}").main()
