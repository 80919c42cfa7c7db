"""A Responses server on loopback whose answers come from files, so that any model, or a person, can play the tasks.

    python -m tests.evals.relay serve FOLDER &     the hard tasks, several at a time, through the whole bot
    python -m tests.evals.relay next FOLDER        the requests that wait, without what has been shown already
    python -m tests.evals.relay answer FOLDER      reads answers from standard input, and goes on as `next` does
    python -m tests.evals.relay score FOLDER

Answers are one JSON object. Each key is a request's name, and each value is text, a call, or a list of those:

    {"03-01": {"name": "search_properties", "arguments": {"city": "Giza"}}, "04-02": "There are none."}

The folder keeps every request and answer whole. A player should read nothing but what these commands print.
"""

import argparse
import asyncio
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from bot.agent import items
from tests.fakes.loopback import Background, eventually
from tests.fakes.model import FakeModel, call

A_DAY = 24 * 3600
_REFERENCE = re.compile(r"\{[^{}]+\}")
_TYPED_FIGURE = re.compile(r"(?<![\w.,:-])\d[\d.,:-]*")


class Relay(FakeModel):
    """The server for one task. Tasks go by number, as their names would give them away."""

    def __init__(self, background, folder, number):
        super().__init__(background)
        self._folder, self._number, self._asked = folder, number, 0

    async def _step_for(self, body, history):
        self._asked += 1
        name = f"{self._number:02}-{self._asked:02}"
        _write(self._folder / f"{name}.request.json", body)
        answer = self._folder / f"{name}.answer.json"
        while not answer.exists():  # noqa: ASYNC110 - another process writes it
            await asyncio.sleep(0.05)
        return [part if isinstance(part, str) else call(part["name"], **part["arguments"]) for part in _read(answer)]


def serve(folder, tasks, at_once):
    from tests.evals.trial import attempt, furnished_database  # The other commands start quicker without the bot.

    def play(number, task):
        with closing(Background()) as background:
            url = Relay(background, folder, number).url
            try:
                result = attempt(task, openai_base_url=url, simsar_model_timeout=A_DAY)
                outcome = asdict(result) | {"passed": result.passed}
            except Exception as error:
                outcome = {"passed": False, "faults": [f"the try broke: {error!r}"]}
        _write(folder / f"{number:02}.result.json", {"task": task.name} | outcome)

    with furnished_database():  # Once, before the threads all want it.
        _write(folder / "game.json", {"tasks": len(tasks), "at_once": at_once})
    with ThreadPoolExecutor(at_once) as threads:
        list(threads.map(play, range(1, len(tasks) + 1), tasks))


def waiting(folder):
    """The names of the requests with no answer, once every task in play has one. None are left at the end."""

    def once_all_wait():
        game, finished = _read(folder / "game.json"), len(list(folder.glob("*.result.json")))
        asked = sorted(file.name.partition(".")[0] for file in folder.glob("*.request.json"))
        names = [name for name in asked if not (folder / f"{name}.answer.json").exists()]
        return len(names) >= min(game["at_once"], game["tasks"] - finished) and [names]

    eventually((folder / "game.json").exists, pause=0.1)
    return eventually(once_all_wait, timeout=300, pause=0.1)[0]


def show_next(folder):
    names = waiting(folder)
    shown_file = folder / "shown.json"
    shown = _read(shown_file) if shown_file.exists() else []
    for name in names:
        request = _read(folder / f"{name}.request.json")
        for part in [request["instructions"], *map(_compact, request["tools"])]:
            if part not in shown:
                shown.append(part)
                print(part)
    _write(shown_file, shown)
    for name in names:
        print(*_news_in(folder, name), sep="\n")
    if not names:
        print("Every task is over.")


def answer(folder, written):
    """Nothing is kept unless all of it can be used."""
    try:
        answers = {name: each if isinstance(each, list) else [each] for name, each in json.loads(written).items()}
    except (ValueError, AttributeError) as error:
        sys.exit(f"That is not one JSON object: {error}")
    names = waiting(folder)
    for name, parts in answers.items():
        if name not in names:
            sys.exit(f"{name} is not waiting. These are: {', '.join(names)}.")
        if not parts or not all(map(_is_text_or_a_call, parts)):
            sys.exit(f'{name} needs text, {{"name": …, "arguments": {{…}}}}, or a list of those.')
    for name, parts in answers.items():
        _write(folder / f"{name}.answer.json", parts)


def score(folder):
    results = [_read(file) for file in sorted(folder.glob("*.result.json"))]
    for failed in (each for each in results if not each["passed"]):
        print(f"✗ {failed['task']}", *failed["faults"], sep="\n    ")
    total = {name: sum(each.get(name, 0) for each in results) for name in ("passed", "calls", "messages", "sent_back")}
    print(f"{total['passed']} of {len(results)} tasks passed, of {_read(folder / 'game.json')['tasks']} in the game.")
    print(f"{total['calls']} model calls for {total['messages']} messages. Answers sent back: {total['sent_back']}.")
    parts = (part for file in sorted(folder.glob("*.answer.json")) for part in _read(file))
    said = "\n".join(part for part in parts if isinstance(part, str))
    (folder / "said.txt").write_text(said, encoding="utf-8")
    references, typed = _REFERENCE.findall(said), _TYPED_FIGURE.findall(_REFERENCE.sub("", said))
    print(f"References: {len(references)}. Figures typed in digits: {len(typed)}. The raw text is in said.txt.")


def _news_in(folder, name):
    """A request's tools by name, and its input from where it differs from the task's last."""
    task, _dash, number = name.partition("-")
    request, last_file = _read(folder / f"{name}.request.json"), folder / f"{task}-{int(number) - 1:02}.request.json"
    last = _read(last_file) if last_file.exists() else {"input": [], "tools": []}
    goes_on = bool(last["input"]) and request["input"][: len(last["input"])] == last["input"]
    yield f"\n=== {name}, {'after the earlier input of this task' if goes_on else 'the whole input'}"
    if request["tools"] != last["tools"]:
        yield f"tools: {' '.join(tool['name'] for tool in request['tools'])}"
    for item in request["input"][len(last["input"]) if goes_on else 0 :]:
        if item.get("type") == items.CALL:
            yield f"call: {item['name']} {item['arguments']}"
        elif item.get("type") == items.OUTPUT:
            yield f"result: {item['output']}"
        elif "role" in item:
            yield f"{item['role']}: {items.text_of(item)}"


def _is_text_or_a_call(part):
    if isinstance(part, dict):
        return isinstance(part.get("name"), str) and isinstance(part.get("arguments"), dict)
    return isinstance(part, str) and bool(part.strip())


def _compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _read(file):
    return json.loads(file.read_text(encoding="utf-8"))


def _write(file, value):
    """All at once, as another process is waiting for it."""
    unfinished = file.with_suffix(".unfinished")
    unfinished.write_text(_compact(value), encoding="utf-8")
    unfinished.replace(file)


def _hard_tasks(only, part):
    from tests.evals.tasks import TASKS

    which, parts = part
    return [task for task in TASKS if task.hardships and only in task.name][which - 1 :: parts]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["serve", "next", "answer", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--at-once", type=int, choices=range(1, 51), default=8, metavar="N", help="tasks in play")
    parser.add_argument("--only", default="", help="a part of a task's name")
    parser.add_argument(
        "--part", type=int, nargs=2, default=(1, 1), metavar=("K", "OF"), help="for one of some players"
    )
    options = parser.parse_args()
    folder = options.folder
    if options.command == "serve":
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            sys.exit(f"{folder} is not empty.")
        serve(folder, _hard_tasks(options.only, options.part) or sys.exit("No task matches."), options.at_once)
    if options.command == "answer":
        answer(folder, sys.stdin.read())
    if options.command in ("next", "answer"):
        show_next(folder)
    if options.command == "score":
        score(folder)


if __name__ == "__main__":
    main()
