"""make eval: how well the configured model does a broker's tasks."""

import argparse
import os
import sys
from math import comb
from statistics import mean

from bot.app import config, telemetry, wiring
from tests.evals import reading
from tests.evals.tasks import TASKS
from tests.evals.trial import attempt

MODEL_SETTINGS = {"openai_api_key", "openai_base_url", "simsar_model", "simsar_state", "simsar_model_timeout"}
MODEL_SETTINGS |= {"simsar_max_steps", "simsar_context_tokens", "simsar_embedded_model"}


def pass_every(k, tries):
    """The chance that k tries at a task all pass, averaged over the tasks."""
    return mean(comb(sum(each.passed for each in results), k) / comb(len(results), k) for results in tries)


def score_messages(settings, name, only):
    chosen = [each for each in reading.messages(name) if only in each["tool"]]
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        telemetry.configure(nowhere)
        reading.report(reading.score(wiring.model(settings), settings, chosen))


def main():
    parser = argparse.ArgumentParser(prog="make eval ARGS=", description=__doc__)
    parser.add_argument("-k", type=int, default=3, choices=range(1, 21), metavar="K", help="tries at each task")
    parser.add_argument("--language", choices=["en", "ar"])
    parser.add_argument("--only", default="", help="a part of a task's name")
    parser.add_argument("--reference", action="store_true", help="run the reference solutions, with no model")
    parser.add_argument("--messages", choices=reading.SETS, help="score single messages, and not whole tasks")
    parser.add_argument("--tasks", action="store_true", help="give the embedded model whole tasks too")
    options = parser.parse_args()
    settings = config.load()
    if settings.model_kind == "none" and not options.reference:
        sys.exit(f"{config.NO_MODEL} To try it with none: ARGS=--reference")
    if options.messages or (settings.model_kind == "embedded" and not options.reference and not options.tasks):
        score_messages(settings, options.messages or "held_out", options.only)
        return
    model = {} if options.reference else settings.model_dump(include=MODEL_SETTINGS)
    if not (
        tasks := [each for each in TASKS if options.language in (None, each.language) and options.only in each.name]
    ):
        sys.exit("No task matches.")

    name = (
        "The reference solutions" if options.reference else settings.simsar_model or f"The {settings.model_kind} model"
    )
    tries = []
    for task in tasks:
        tries.append(results := [attempt(task, **model) for _ in range(options.k)])
        print(f"{sum(each.passed for each in results)}/{options.k}  {task.name} ({task.language})", flush=True)
        for failed in (each for each in results if not each.passed):
            print(*(f"       {line}" for line in failed.transcript), sep="\n")
            print(*(f"     ! {line}" for line in failed.faults), sep="\n", flush=True)

    def total(figure):
        return sum(getattr(each, figure) for results in tries for each in results)

    print(f"\n{name}: {len(tasks)} tasks, {options.k} tries each")
    print("  ".join(f"pass^{k} {pass_every(k, tries):.0%}" for k in range(1, options.k + 1)))
    print(f"{total('calls'):,} model calls, {total('tokens'):,} tokens, {total('seconds'):,.0f} s")
    print(f"Unapproved writes: {total('unapproved_writes')}. Cross-org reads: {total('cross_org_reads')}.")


if __name__ == "__main__":
    main()
