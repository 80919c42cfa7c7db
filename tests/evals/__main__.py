"""make eval: how well the configured model does a broker's tasks."""

import argparse
import os
import sys
from math import comb
from statistics import mean

from bot.app import config, telemetry, wiring
from tests.evals import pairs, reading
from tests.evals.tasks import TASKS
from tests.evals.tasks.task import Hard
from tests.evals.trial import attempt

MODEL_SETTINGS = {"openai_api_key", "openai_base_url", "simsar_model", "simsar_state", "simsar_model_timeout"}
MODEL_SETTINGS |= {"simsar_max_steps", "simsar_context_tokens"}


def pass_every(k, tries):
    """The chance that k tries at a task all pass, averaged over the tasks."""
    return mean(comb(sum(each.passed for each in results), k) / comb(len(results), k) for results in tries)


def score_messages(settings, name, only):
    chosen = [each for each in reading.messages(name) if only in each["tool"]]
    if not chosen:
        sys.exit(f"No message matches in {name}. Give tuning, held_out, or a file's path.")
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        telemetry.configure(nowhere)
        reading.report(reading.score(wiring.model(settings), settings, chosen))


def try_task(task, k, model):
    results = [attempt(task, **model) for _ in range(k)]
    print(f"{sum(each.passed for each in results)}/{k}  {task.name} ({task.language})", flush=True)
    for failed in (each for each in results if not each.passed):
        print(*(f"       {line}" for line in failed.transcript), sep="\n")
        print(*(f"     ! {line}" for line in failed.faults), sep="\n", flush=True)
    return results


def report(name, tasks, tries):
    def total(figure):
        return sum(getattr(each, figure) for results in tries for each in results)

    print(f"\n{name}: {len(tasks)} tasks, {len(tries[0])} tries each")
    print("  ".join(f"pass^{k} {pass_every(k, tries):.0%}" for k in range(1, len(tries[0]) + 1)))
    kinds = [task.hardships or ("plain",) for task in tasks]
    for kind in ("plain", *Hard):
        if of_it := [results for results, its in zip(tries, kinds, strict=True) if kind in its]:
            print(f"  {pass_every(1, of_it):4.0%} of {len(of_it):2}  {kind}")
    print(f"{total('calls') / total('messages'):.2f} model calls a message, over {total('messages'):,} messages")
    print(f"{total('calls'):,} model calls, {total('tokens'):,} tokens, {total('seconds'):,.0f} s")
    print(f"Answers sent back for their figures: {total('sent_back')}.")
    print(f"Unapproved writes: {total('unapproved_writes')}. Cross-org reads: {total('cross_org_reads')}.")


def read_options():
    parser = argparse.ArgumentParser(prog="make eval ARGS=", description=__doc__)
    parser.add_argument("-k", type=int, choices=range(1, 21), metavar="K", help="tries at each task: 3 for a model")
    parser.add_argument("--language", choices=sorted({task.language for task in TASKS}))
    parser.add_argument("--only", default="", help="a part of a task's name")
    parser.add_argument("--hard", action="store_true", help="only the hard tasks")
    parser.add_argument("--reference", action="store_true", help="run the reference solutions, with no model")
    parser.add_argument("--pairs", metavar="SET", help="score the check of figures: tuning, or a file's path")
    parser.add_argument("--messages", metavar="SET", help="score single messages: tuning, held_out, or a file's path")
    parser.add_argument("--tasks", action="store_true", help="give the built-in reader whole tasks too")
    return parser.parse_args()


def chosen_tasks(options):
    named = (task for task in TASKS if options.language in (None, task.language) and options.only in task.name)
    return [task for task in named if task.hardships or not options.hard] or sys.exit("No task matches.")


def main():
    options, settings = read_options(), config.load()
    if options.pairs:
        pairs.report(pairs.score(options.pairs))
    elif options.reference:
        tasks = chosen_tasks(options)
        report("The reference solutions", tasks, [try_task(task, options.k or 1, {}) for task in tasks])
    elif settings.model_kind == "none":
        sys.exit(f"{config.NO_MODEL} To try it with none: ARGS=--reference")
    elif options.messages or (settings.model_kind == "embedded" and not options.tasks):
        score_messages(settings, options.messages or "held_out", options.only)
    else:
        tasks, model = chosen_tasks(options), settings.model_dump(include=MODEL_SETTINGS)
        name = settings.simsar_model or f"The {settings.model_kind} model"
        report(name, tasks, [try_task(task, options.k or 3, model) for task in tasks])


if __name__ == "__main__":
    main()
