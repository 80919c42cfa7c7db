"""How many planted errors the check on a model's sentences catches, and how many right answers it marks."""

import json
import tomllib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from bot.agent import checking, items
from bot.agent.turn import Turn
from tests.evals import mutations, styles
from tests.evals.trial import attempt
from tools.language.text import is_arabic

RETOLD = Path(__file__).with_name("retold.toml")
EXAMPLES = 3  # Of each kind of miss.


class Answer(NamedTuple):
    origin: str
    text: str
    turn: Turn  # As it stood when the bot checked an answer.
    is_for_a_customer: bool = False

    def doubts(self, text):
        return checking.doubts(self.turn, text, is_for_a_customer=self.is_for_a_customer)

    @property
    def request(self):
        return next(filter(None, (items.typed_in(entry.item) for entry in reversed(self.turn.entries))), "")

    @property
    def results(self):
        return [entry.item["output"] for entry in self.turn.entries if "output" in entry.item]


def right_answers(tasks):
    answers = [answer for task in tasks for answer in _checked_in(task)]
    return [*answers, *restyled(answers), *retold(answers)]


def _checked_in(task):
    """The reference's own sentences. None is sent back, so that the thread goes on as it was written."""
    checked = {}

    def note(turn, text, *, is_for_a_customer=False):
        turn = replace(turn, entries=list(turn.entries), pending=list(turn.pending))
        checked.setdefault(text, Answer("reference solutions", text, turn, is_for_a_customer))
        return []

    with patch.object(checking, "doubts", note):
        attempt(task)
    return [answer for text, answer in checked.items() if text]


def restyled(answers):
    for answer in answers:
        if (last := answer.turn.entries[-3:][0].item).get("output"):  # Then come the reasoning and the answer.
            for text in styles.about(json.loads(last["output"]), Random(answer.text)):
                yield answer._replace(origin="lists, tables and sums", text=text)


def retold(answers):
    by_request = {answer.request: answer for answer in answers if not answer.is_for_a_customer}
    for request, texts in tomllib.loads(RETOLD.read_text(encoding="utf-8")).items():
        if answer := by_request.get(request):
            yield from (answer._replace(origin="free answers", text=text) for text in texts)


def errors_in(answer, seed):
    chance = Random(f"{seed} {answer.text}")
    yield from mutations.wrong_figures(answer.text, chance)
    yield from mutations.wrong_rows(answer.text)
    if not answer.is_for_a_customer:
        yield from mutations.false_claims(answer.text, "".join(answer.results), chance)


def is_caught(answer, error):
    """A doubt about another part of the answer does not count."""
    return any(each.end > error.start and each.end - len(each.words) < error.end for each in answer.doubts(error.text))


def report(answers, seed=0):
    marked, missed = defaultdict(list), defaultdict(list)
    for answer in answers:
        doubted = [doubt.words for doubt in answer.doubts(answer.text)]
        for group in (answer.origin, "all"):
            marked[group].append(doubted and f"{doubted} in {answer.text!r}")
        for error in errors_in(answer, seed):
            language = "in Arabic" if is_arabic(answer.text) else "in Latin letters"
            miss = not is_caught(answer, error) and _shown(error)
            for group in (error.kind, *(() if error.kind == mutations.WRONG_ROW else (language, "all but wrong rows"))):
                missed[group].append(miss)
    print("Planted errors that are caught (target: 99%)")
    _table(missed, lambda faults, tried: tried - faults)
    print("\nRight answers that are marked (target: under 1%)")
    _table(marked, lambda faults, _tried: faults)


def _shown(error):
    text, start, end = error.text, error.start, error.end
    return repr(f"{text[max(0, start - 40) : start]}«{text[start:end]}»{text[end : end + 30]}")


def _table(groups, counted):
    for name, outcomes in sorted(groups.items(), key=lambda each: (each[0].startswith(("in ", "all")), each[0])):
        faults = list(filter(None, outcomes))
        count = counted(len(faults), len(outcomes))
        print(f"{count / len(outcomes):7.1%} {count:5} of {len(outcomes):5}  {name}")
        for fault in [] if name.startswith(("in ", "all")) else faults[:: len(faults) // EXAMPLES + 1]:
            print(f"{'':12}{fault}")
