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

RETOLD = Path(__file__).with_name("answers")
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
        if result := answer.turn.entries[-3:][0].item.get("output"):  # After it come the reasoning and the answer.
            for text in styles.about(json.loads(result), Random(answer.text)):
                yield answer._replace(origin="lists, tables and sums", text=text)


def retold(answers):
    by_request = {answer.request: answer for answer in answers if not answer.is_for_a_customer}
    for file in sorted(RETOLD.glob("*.toml")):
        for request, texts in tomllib.loads(file.read_text(encoding="utf-8")).items():
            if answer := by_request.get(request):
                yield from (answer._replace(origin=f"free answers, {file.stem}", text=text) for text in texts)


def errors_in(answer):
    chance = Random(answer.text)
    yield from mutations.wrong_figures(answer.text, chance)
    yield from mutations.wrong_rows(answer.text)
    if not answer.is_for_a_customer:
        yield from mutations.false_claims(answer.text, "".join(answer.results), chance)


def is_caught(answer, error):
    """A doubt about another part of the answer does not count."""
    return any(each.end > error.start and each.end - len(each.words) < error.end for each in answer.doubts(error.text))


def report(answers):
    by_kind, by_group, marked = defaultdict(list), defaultdict(list), defaultdict(list)
    for answer in answers:
        doubted = [doubt.words for doubt in answer.doubts(answer.text)]
        marked[answer.origin].append(doubted and f"{doubted} in {answer.text!r}")
        for error in errors_in(answer):
            by_kind[error.kind].append(miss := not is_caught(answer, error) and _shown(error))
            if error.kind != mutations.WRONG_ROW:
                for group in ("all", "in Arabic" if is_arabic(answer.text) else "in Latin letters", answer.origin):
                    by_group[group].append(miss)
    print("Planted errors that are caught (target: 99%), with some that are not")
    _table(by_kind, EXAMPLES)
    print("\nThe same, but for wrong rows")
    _table(by_group, 0)
    print("\nRight answers that are left unmarked (target: over 99%), with some that are not")
    _table(marked, EXAMPLES)


def _shown(error):
    text, start, end = error.text, error.start, error.end
    return repr(f"{text[max(0, start - 40) : start]}«{text[start:end]}»{text[end : end + 30]}")


def _table(groups, examples):
    for name, outcomes in sorted(groups.items()):
        faults = list(filter(None, outcomes))
        good = len(outcomes) - len(faults)
        print(f"{good / len(outcomes):7.1%} {good:5} of {len(outcomes):5}  {name}")
        for fault in Random(0).sample(faults, min(examples, len(faults))):
            print(f"{'':12}{fault}")
