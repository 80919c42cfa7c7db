"""Which tool a message asks for, judged by its words alone: a logistic regression on the tools' examples.

It needs no thread and no firm's rows. Words count by their meanings in `speech.toml`, so an example in English also
teaches Arabic, in either script.
"""

import math
from array import array
from collections.abc import Container, Iterator, Mapping, MutableSequence, Sequence
from functools import cache
from itertools import pairwise
from operator import add
from random import Random

from bot.model.reader.examples import examples_of
from tools.kit.registry import Registry
from tools.language import moods, speech, vocabulary
from tools.language.message import Message
from tools.places import atlas

_LATER_ROUNDS = 7
_LEARNING_RATE = 0.35
_NEGLIGIBLE = 0.02  # An error so small is not learnt from, which keeps the training quick.
_GRAMMAR = frozenset({"the", "and", "or", "is", "of", "in", "on", "with", "please", "yes", "mr", "hello", "thanks"})
_KINDS_OF_VALUE = {"type": vocabulary.TYPES, "day": vocabulary.WEEKDAYS, "amount": vocabulary.SCALES}
_KINDS_OF_VALUE |= {"number": speech.NUMBERS, "position": speech.ORDINALS, "amenity": vocabulary.AMENITIES}
_KINDS_OF_VALUE |= {"month": vocabulary.MONTHS, "size": vocabulary.AREAS, "source": vocabulary.LEAD_SOURCES}
_CHOICES = vocabulary.Lexicon(
    {" ".join(("choice", option)): phrases for option, phrases in speech.CHOICES.items() if phrases}
)
_TELLING = ("actions", "topics", "measures", "other")
_SHORTEST_PHONE = 9


class Classifier:
    def __init__(self, examples: Mapping[str, Sequence[Message]]) -> None:
        """`examples` are by the name of their tool."""
        self._names = list(examples)
        lessons = [(features_of(message), tool) for tool, each in enumerate(examples.values()) for message in each]
        # For each feature, a weight for each tool.
        self._weights: dict[str, MutableSequence[float]] = {
            feature: [0.0] * len(examples) for features, _tool in lessons for feature in features
        }
        chance = Random(1)
        self._go_through(lessons, chance)
        # The last weights lean towards the last lessons. A mean of the later rounds' does not.
        totals = {feature: array("d", [0.0] * len(examples)) for feature in self._weights}
        for _round in range(_LATER_ROUNDS):
            self._go_through(lessons, chance)
            for feature, weights in self._weights.items():
                totals[feature] = array("d", map(add, totals[feature], weights))
        for feature in self._weights:
            self._weights[feature] = array("d", [total / _LATER_ROUNDS for total in totals.pop(feature)])

    def chances(
        self, message: Message, *, ignoring: Container[int] = (), names: Container[int] = ()
    ) -> dict[str, float]:
        """For each tool's name, the probability that it is the one asked for.

        `ignoring` has the places of words that only look like terms, being parts of a firm's own names.
        `names` has those of words that are known to be a person's name.
        """
        known = [feature for feature in features_of(message, ignoring, names) if feature in self._weights]
        return dict(zip(self._names, self._chances(known), strict=True))

    def _chances(self, features: Sequence[str]) -> list[float]:
        by_tool = zip([0.0] * len(self._names), *(self._weights[feature] for feature in features), strict=True)
        scores = list(map(sum, by_tool))
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]

    def _go_through(self, lessons: list[tuple[list[str], int]], chance: Random) -> None:
        chance.shuffle(lessons)
        for features, tool in lessons:
            self._learn(features, tool)

    def _learn(self, features: Sequence[str], right: int) -> None:
        errors = [-chance for chance in self._chances(features)]
        errors[right] += 1
        worth_learning = [(tool, error) for tool, error in enumerate(errors) if abs(error) > _NEGLIGIBLE]
        for feature in features:
            weights, rate = self._weights[feature], _LEARNING_RATE * _importance(feature)
            for tool, error in worth_learning:
                weights[tool] += rate * error


@cache
def classifier_for(registry: Registry) -> Classifier:
    return Classifier({tool.name: examples_of(tool) for tool in registry if tool.examples})


def features_of(message: Message, ignoring: Container[int] = (), names: Container[int] = ()) -> list[str]:
    """What each word means, each pair of those, and the fixed choices that it names, such as "sold"."""
    meanings = list(_meanings(message, ignoring, names))
    pairs = (" + ".join(sorted(pair)) for pair in pairwise(meanings))
    choices = (choice for _words, choice in message.phrases(_CHOICES.exactly))
    mood = "<question>" if moods.questions(message) else "<statement>"
    return list(dict.fromkeys([mood, *meanings, *pairs, *choices]))


@cache
def _importance(feature: str) -> float:
    """What is asked for, and of what, says more than the words around it, and so is learnt faster."""
    if " + " in feature:
        return 0.5
    return 3 if speech.KIND_OF_TERM.get(feature) in _TELLING or feature.startswith("choice") else 1


def _meanings(message: Message, ignoring: Container[int], names: Container[int]) -> Iterator[str]:
    named = (words for words, _place in message.phrases(atlas.of_countries("Egypt").find))
    places = {at for words in named for at in words if len(words) > 1 or not message.term(at)}
    last = ""
    for at, word in enumerate(message.words):
        if at in ignoring and at not in places:
            continue
        meaning = "<place>" if at in places else word.term or _kind_of_value(message, at)
        if at in names:
            meaning = "<name>"
        elif word.key in speech.BUDGETS:
            yield "budget"
        if meaning and meaning != last and meaning not in _GRAMMAR:
            yield (last := meaning)


def _kind_of_value(message: Message, at: int) -> str:
    """Or the word itself, if it is none. Punctuation means nothing."""
    key = message.key(at)
    if not any(letter.isalnum() for letter in key):
        return ""
    if "@" in key:
        return "<email>"
    if key[0].isdigit():
        return "<ref>" if _is_a_ref(message, at - 1) else "<phone>" if len(key) >= _SHORTEST_PHONE else "<number>"
    if _is_a_ref(message, at):
        return "<ref>"
    if speech.is_name(key):
        return "<name>"
    return next((f"<{kind}>" for kind, lexicon in _KINDS_OF_VALUE.items() if lexicon.exactly(key)), key)


def _is_a_ref(message: Message, at: int) -> bool:
    """Whether a word is the letters of one."""
    letters = message.key(at)
    return letters.isascii() and letters.isalpha() and message.is_joined(at + 1) and message.key(at + 1).isdecimal()
