"""How many likely slips the check of figures catches, and how many right answers it marks.

`answers/README.md` gives the format. Run as a module, this prints a file's real results, and checks nothing.
"""

import json
import sys
import tomllib
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.agent import checking, items
from bot.agent.turn import Turn
from bot.app import wiring
from bot.app.config import Settings
from store.chat.conversations import Conversation, Entry
from store.chat.inbox import Event
from store.engine.database import Database
from store.engine.tables import Org
from tests.evals.trial import furnished_database
from tests.firm import HALA, KARIM, MONA, Clock, Desk
from tools.kit.registry import discover

ANSWERS = Path(__file__).with_name("answers")
PEOPLE = {"Mona": MONA, "Karim": KARIM, "Hala": HALA}


class Verdict(NamedTuple):
    language: str
    kind: str
    right: str
    slip: str
    marks_on_the_right: list[str]
    marks_on_the_slip: list[str]


def threads(name):
    file = Path(name) if name.endswith(".toml") else ANSWERS / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))["thread"]


def transcript(thread):
    """Its calls are really made, on a firm of its own."""
    writer, found = thread.get("as", "Mona"), []
    with furnished_database() as url, closing(Database(url, Clock())) as database:

        def run(call):
            person = PEOPLE[call.get("as", writer)]
            arguments = {name: value for name, value in call.items() if name not in ("tool", "as")}
            result = Desk(database, person)(call["tool"], **arguments)
            is_applied = discover().find(call["tool"]).is_a_write and "error" not in result
            made = items.call(call["tool"], arguments)
            return made, items.output(made["call_id"], {"approved_by": person.name} | result if is_applied else result)

        for call in thread.get("given", ()):
            if "error" in (result := json.loads(run(call)[1]["output"])):
                raise ValueError(f"{call} was refused: {result['error']}")
        for turn in (*thread.get("earlier", ()), thread):
            found.append(asked(turn["said"], PEOPLE[writer].name))
            found += [item for call in turn.get("calls", ()) for item in run(call)]
            found += [items.answer(turn["answer"])] if "answer" in turn else []
    return found


def asked(text, name=MONA.name):
    return items.said(f"[{name}, agent, wrote on Monday 2027-01-04 at 09:00 (Africa/Cairo):]\n{text}")


def turn_after(thread):
    event = Event(id=1, kind="message", payload={"text": ""}, at=Clock()())
    entries = [Entry.of(position, 1, item) for position, item in enumerate(thread)]
    rules, org = wiring.rules(Settings(_env_file=None)), Org(currency="EGP")
    return Turn(rules, Conversation(), event, event, None, None, None, entries, [], org)


def score(name):
    verdicts = []
    for thread in threads(name):
        turn = turn_after(transcript(thread))
        for pair in thread["pairs"]:
            texts = pair["right"], pair["slip"]
            marks = ([doubt.words for doubt in checking.checked(turn, text).doubts] for text in texts)
            verdicts.append(Verdict(thread["language"], pair["kind"], *texts, *marks))
    return verdicts


def report(verdicts):
    groups = defaultdict(list)
    for each in verdicts:
        if each.marks_on_the_right:
            print(f"Marked {each.marks_on_the_right} in {each.right!r}")
        if not each.marks_on_the_slip:
            print(f"Missed ({each.kind}): {each.slip!r}")
        for group in (f"of the kind {each.kind}", f"in {each.language}", "in all"):
            groups[group].append(each)
    print("\nSlips caught  Right answers marked  Pairs")
    for name, group in sorted(groups.items(), key=lambda each: (each[0] == "in all", each[0])):
        caught = sum(bool(each.marks_on_the_slip) for each in group) / len(group)
        marked = sum(bool(each.marks_on_the_right) for each in group) / len(group)
        print(f"{caught:12.1%}  {marked:20.1%}  {len(group):5} {name}")


def show_results(name):
    for thread in threads(name):
        for item in transcript(thread):
            print(
                item.get("output") or (f"{item['name']} {item['arguments']}" if "name" in item else items.text_of(item))
            )
        print()


if __name__ == "__main__":
    show_results(sys.argv[1])
