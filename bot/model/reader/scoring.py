"""How well a draft explains a message: the classifier's opinion, and how the message's values fit the tool.

The weights are those of a logistic regression on the tuning messages, rounded. A score is a log-probability.
"""

import math
from collections.abc import Sequence

from bot.model.reader import safeguards
from bot.model.reader.draft import Draft
from bot.model.reader.examples import vocabulary_of
from bot.model.reader.values import Values
from tools.language import moods

Signals = Sequence[tuple[float, float]]  # Each weight, and how much there is of what it weighs.

_LEAST_CHANCE = 1e-4
_ALL = ("all", "every", "everything", "whole", "entire", "across", "each", "sold out", "كل", "جميع", "كلها")


def of_draft(draft: Draft) -> float:
    signals = (*_of_its_words(draft), *_of_its_values(draft), *_of_its_kind(draft))
    return sum(weight * amount for weight, amount in signals)


def of_no_tool(values: Values) -> float:
    return sum(weight * amount for weight, amount in _of_no_tool(values))


def _of_no_tool(values: Values) -> Signals:
    return (
        (-1.7, 1),
        (-0.3, bool(values.actions_and_topics)),
        (+0.6, min(len(values.unknown_words), 3)),
        (+5.1, not values.message.terms.isdisjoint(("hello", "thanks", "bye", "help")) and not values.firm),
        (+0.1, min(len({found.words[0] for found in values.firm}), 3)),
        (-1.6, bool(values.subjects)),
    )


def _of_its_words(draft: Draft) -> Signals:
    message, vocabulary = draft.message, vocabulary_of(draft.tool)
    left = set(draft.unused).difference(*(found.words for found in draft.values.firm))
    kinds_left = [message.words[at].kind for at in left]
    quiet = (word for at, word in enumerate(message.words) if at not in draft.used and word.term not in vocabulary)
    quiet_kinds_left = [word.kind for word in quiet]
    return (
        (+1.1, math.log(max(draft.chance, _LEAST_CHANCE))),
        (+2.0, bool(draft.asking)),
        (-0.3, kinds_left.count("actions")),
        (-0.4, kinds_left.count("topics")),
        (-1.0, kinds_left.count("other") + kinds_left.count("measures")),
        (-1.6, quiet_kinds_left.count("hints")),
        (-0.8, quiet_kinds_left.count("fields")),
        (-0.8, min(kinds_left.count(None), 3)),
        (-0.8, None in kinds_left and not draft.asking and not draft.earlier and len(draft.stated) < 2),
        (+1.3, draft.is_complete and not draft.unused and not draft.takes_anything),
        (-0.7, draft.tool.is_a_write and not draft.is_ordered),
        (-1.3, _reads_what_is_news(draft)),
        (-1.0, "change" in message.terms and not draft.tool.is_a_write and not draft.earlier),
        (-4.3, draft.tool.is_a_write and bool(moods.questions(message)) and safeguards.is_questioned(draft)),
        (-1.6, draft.tool.is_a_write and message.term(0) == "show"),
        (+0.5, _is_sweeping(draft)),
    )


def _of_its_values(draft: Draft) -> Signals:
    values, in_text = draft.values, draft.in_free_text
    return (
        (+2.2, min(len(draft.stated) + len(draft.dropped), 3)),
        (-1.0, not draft.asking and any(found.is_weak for found in draft.stated)),
        (+0.9, len(draft.stated) > 3),
        (+3.4, draft.has("pointed")),
        (-0.4, draft.has("implied")),
        (-1.3, draft.has("guessed") and not draft.takes_anything),
        (-1.0, min(len(draft.missing), 2)),
        (-0.9, bool(draft.missing) and draft.has_its_verb),
        (+1.9, _is_about_the_last_rows(draft)),
        (-0.4, _values_with_no_place(draft)),
        (-4.2, any(draft.used.isdisjoint(found.words) for found in values.subjects)),
        (-1.3, _changes_nothing(draft)),
        (+0.0, draft.takes_anything),
        (+1.2, draft.takes_anything and bool(draft.asking)),
        (+0.2, min(len({found.words[0] for found in values.firm if in_text.issuperset(found.words)}), 3)),
        (-3.0, _takes_a_known_name_as_new(draft)),
        (-0.4, not draft.given and not draft.dropped and not draft.asking),
    )


def _of_its_kind(draft: Draft) -> Signals:
    """What kind of tool it is, and its place in the thread."""
    is_a_write, is_manager = draft.tool.is_a_write, draft.values.reading.ctx.user.is_manager
    return (
        (+1.3, is_a_write),
        (-0.4, is_a_write and not draft.asking and not draft.earlier),
        (+0.2, is_a_write and not draft.missing and len(draft.given) > 1),
        (-3.2, draft.tool.for_managers and not is_manager),
        (+4.8, bool(draft.earlier)),
        (+3.9, bool(draft.earlier and draft.earlier.is_open)),
        (-0.8, bool(draft.earlier) and _is_pointed_at_a_row(draft)),
        (-2.4, bool(draft.earlier) and not draft.given and not draft.dropped),
    )


def _is_pointed_at_a_row(draft: Draft) -> bool:
    """Whether a list is asked for again, only to show one of its own rows."""
    return not draft.tool.is_a_write and any(slot.finder.is_a_subject and not slot.is_required for slot in draft.given)


def _reads_what_is_news(draft: Draft) -> bool:
    """Whether it only looks up what is stated of one listing or person, as in "Sara's budget is 6m"."""
    has_a_subject = any(slot.finder.is_a_subject or slot.finder.is_a_person for slot in draft.given)
    is_a_statement = not moods.questions(draft.message) and "show" not in draft.message.terms
    return not draft.tool.is_a_write and has_a_subject and is_a_statement and len(draft.stated) > 1


def _is_about_the_last_rows(draft: Draft) -> bool:
    """Whether it needs one of the things that the thread has just shown, as "accept it" does after an offer."""
    last = draft.values.reading.thread[0].rows if draft.values.reading.thread else []
    shown = [row[name] for row in last for name in ("id", "ref") if name in row]
    found = (given[0].value for slot, given in draft.given.items() if slot.is_required)
    return next(found, None) in shown


def _is_sweeping(draft: Draft) -> bool:
    """Whether it is a change to many things, and the words speak of many."""
    has_no_subject = draft.tool.is_a_write and not any(slot.is_required for slot in draft.slots)
    is_of_many = draft.message.places_of_words(*_ALL) or len({found.value for found in draft.values.subjects}) > 1
    return has_no_subject and len(draft.given) > 1 and bool(is_of_many) and not moods.questions(draft.message)


def _takes_a_known_name_as_new(draft: Draft) -> bool:
    new = [list(given[0].words) for slot, given in draft.given.items() if slot.finder.is_text and slot.finder.is_name]
    return any(list(found.words) in new for found in draft.values.firm)


def _changes_nothing(draft: Draft) -> bool:
    """Whether it is an edit that has its subject and nothing else."""
    if draft.lacks_a_change:
        return "change" not in draft.message.terms
    required = [slot for slot in draft.slots if slot.is_required]
    is_an_edit = draft.tool.is_a_write and len(required) == 1 and len(draft.slots) > 1
    return is_an_edit and len(draft.arguments) <= 1 and not draft.asking


def _values_with_no_place(draft: Draft) -> int:
    homeless = set(draft.unused)
    for _slot, found in draft.spare:
        homeless -= set(found.words)
    words = draft.message.words
    wanted = (found for found in draft.values.firm if not draft.values.is_negated(found))
    telling = ([at for at in found.words if words[at].is_telling and at not in draft.asking] for found in wanted)
    return len({min(places) for places in telling if places and homeless.issuperset(places)})
