"""make bench: every benchmark, or those named in ARGS. Each prints a Markdown table."""

import argparse
import importlib
import os
import platform

from bot.app import telemetry
from tests.benchmarks.checkouts import THIS, Checkout

SIDE_BY_SIDE = ("statements", "turns", "load", "fairness")
PARTS = (*SIDE_BY_SIDE, "stock", "clients", "money", "reminders", "leads", "outside", "heavy")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=" ".join(PARTS))
    against = f"another checkout, with the bench extra in its .venv, to run {', '.join(SIDE_BY_SIDE)} beside"
    parser.add_argument("--against", type=Checkout.at, metavar="FOLDER", help=against)
    parser.add_argument("--scale", type=float, default=1, help="of the sizes of those, as 0.2 for a quick look")
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"Choose from: {' '.join(PARTS)}")
    checkouts = [given.against, THIS] if given.against else [THIS]

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        telemetry.configure(nowhere)
        for part in given.parts or (SIDE_BY_SIDE if given.against else PARTS):
            main = importlib.import_module(f"tests.benchmarks.{part}").main
            main(checkouts, given.scale) if part in SIDE_BY_SIDE else main()
