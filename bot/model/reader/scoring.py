"""How well a draft explains a message: the classifier's opinion, and how the message's values fit the tool.

The weights are those of a logistic regression on the tuning messages, rounded. A score is a log-probability.
"""

import math
from collections.abc import Sequence

from bot.model.reader import safeguards
from bot.model.reader.draft import Draft
from bot.model.reader.examples import vocabulary_of
from bot.model.reader.values import Values
from tools.exports.finders import kinds as exported_kinds
from tools.kit import finders
from tools.language import moods, speech
from tools.language.message import Message

Signals = Sequence[tuple[float, float]]  # Each weight, and how much there is of what it weighs.

_LEAST_CHANCE = 1e-4
_ORDERS = ("book", "cancel", "move", "remind", "merge", "accept")  # No read begins with one.


def of_draft(draft: Draft) -> float:
    signals = (*_of_its_words(draft), *_of_its_values(draft), *_of_its_kind(draft))
    return sum(weight * amount for weight, amount in signals)


def of_no_tool(values: Values, chance: float) -> float:
    """`chance` is the classifier's for its likeliest tool."""
    return sum(weight * amount for weight, amount in _of_no_tool(values, chance))


def _of_no_tool(values: Values, chance: float) -> Signals:
    is_civil = not values.message.terms.isdisjoint(("hello", "thanks", "bye", "help"))
    return (
        (-2.2, chance),
        (-0.9, 1),
        (+0.6, min(len(values.unknown_words), 3)),
        (+5.6, is_civil and not values.firm and not values.actions_and_topics),
        (-1.3, bool(values.subjects)),
        (-1.0, values.names_something),
    )


def _of_its_words(draft: Draft) -> Signals:
    message, vocabulary = draft.message, vocabulary_of(draft.tool)
    left = set(draft.unused).difference(*(found.words for found in draft.values.firm))
    kinds_left = [message.words[at].kind for at in left]
    quiet = (word for at, word in enumerate(message.words) if at not in draft.used and word.term not in vocabulary)
    quiet_kinds_left = [word.kind for word in quiet]
    return (
        (+1.4, math.log(max(draft.chance, _LEAST_CHANCE))),
        (-0.7, kinds_left.count("actions")),
        (-0.7, kinds_left.count("topics")),
        (-1.9, quiet_kinds_left.count("hints")),
        (-1.1, quiet_kinds_left.count("fields")),
        (-1.5, None in kinds_left and not draft.asking and not draft.earlier and len(draft.stated) < 2),
        (+1.9, draft.is_complete and not draft.unused and not draft.takes_anything),
        (-1.1, "change" in message.terms and not draft.tool.is_a_write and not draft.earlier),
        (-3.8, draft.tool.is_a_write and bool(moods.questions(message)) and safeguards.is_questioned(draft)),
        (-3.0, not draft.tool.is_a_write and _opens_with_an_order(message)),
        (-0.1, _is_sweeping(draft)),
    )


def _of_its_values(draft: Draft) -> Signals:
    return (
        (+1.0, min(len(draft.stated) + len(draft.dropped), 3)),
        (-2.5, not draft.asking and any(found.is_weak for found in draft.stated)),
        (+0.8, len(draft.stated) > 3),
        (+3.3, draft.has("pointed")),
        (-0.3, draft.has("implied")),
        (-0.8, draft.has("guessed") and not draft.takes_anything),
        (-1.0, bool(draft.missing) and draft.has_its_verb),
        (+2.1, draft.is_about_the_last_rows),
        (+1.0, draft.is_about_the_last_rows and bool(draft.stated)),
        (-0.7, bool(draft.missing) and not draft.tool.is_a_write),
        (-4.0, _is_refused_for_something_else(draft)),
        (-3.0, any(draft.used.isdisjoint(found.words) for found in draft.values.subjects)),
        (-3.0, any(draft.used.isdisjoint(found.words) for found in draft.values.reading.found(finders.phones))),
        (-3.0, _lists_what_is_to_be_exported(draft)),
        (-1.3, _changes_nothing(draft)),
        (+1.2, draft.takes_anything and bool(draft.asking)),
        (-1.0, bool(safeguards.known_names_taken_as_new(draft))),
        (-3.0, _is_new_only_in_a_detail(draft)),
        (-1.6, not draft.given and not draft.dropped and not draft.asking),
    )


def _of_its_kind(draft: Draft) -> Signals:
    """What kind of tool it is, and its place in the thread."""
    is_a_write, rank = draft.tool.is_a_write, draft.values.reading.ctx.access.rank
    return (
        (+1.6, is_a_write),
        (-0.8, is_a_write and not draft.asking and not draft.earlier),
        (-2.0, is_a_write and bool(draft.missing) and not draft.is_ordered),
        (+1.1, is_a_write and not draft.missing and len(draft.given) > 1),
        (-3.0, draft.tool.needs > rank),
        (+5.3, bool(draft.earlier)),
        (+3.1, bool(draft.earlier and draft.earlier.is_open)),
        (+2.5, _goes_on_from_the_last_call(draft)),
        (-1.9, bool(draft.earlier) and not draft.given and not draft.dropped),
    )


def _goes_on_from_the_last_call(draft: Draft) -> bool:
    """As "and with 2 cheques?" does after a cost, though an older search could take it too."""
    is_the_last = bool(draft.earlier and draft.earlier.arguments is draft.values.reading.thread[0].arguments)
    return is_the_last and draft.message.term(0) in ("and", "instead") and bool(draft.stated) and not draft.unused


def _opens_with_an_order(message: Message) -> bool:
    start = moods.opening(message)
    return message.term(start + (message.term(start) == "want")) in _ORDERS and not moods.questions(message)


def _is_refused_for_something_else(draft: Draft) -> bool:
    """As accepting is in "he didn't accept, he wants 3m"."""
    is_refused = draft.tool.is_a_write and any(draft.message.term(at - 1) == "not" for at in draft.asking)
    return is_refused and any(each.start in draft.unused for each in draft.values.reading.quantities)


def _lists_what_is_to_be_exported(draft: Draft) -> bool:
    """As listing viewings would for "صدر معايناتي", with no use for its verb."""
    exports = (each for each in draft.values.reading.found(exported_kinds) if draft.tool.name == f"list_{each.value}")
    return any(at in draft.unused for each in exports for at in each.words)


def _is_sweeping(draft: Draft) -> bool:
    """Whether it is a change to many things, and the words speak of many."""
    has_no_subject = draft.tool.is_a_write and not any(slot.is_required for slot in draft.slots)
    is_of_many = draft.message.places_of_words(*speech.ALL) or len({found.value for found in draft.values.subjects}) > 1
    return has_no_subject and len(draft.given) > 1 and bool(is_of_many) and not moods.questions(draft.message)


def _is_new_only_in_a_detail(draft: Draft) -> bool:
    """As "Sara's new phone is…" speaks of the Sara whom the firm knows, and adds no second one."""
    message = draft.message
    start = moods.opening(message)
    is_a_note = any(message.before(at) == start for at in message.places_of("note")) and message.term(start) == "add"
    if "customer" in message.terms or (message.term(start) == "add" and not is_a_note):
        return False
    if is_a_note and draft.tool.name == "create_customer":  # Whether or not the asker can see whom it is for.
        return True
    details = message.places_of("phone", "number", "email", "note")
    names = safeguards.known_names_taken_as_new(draft)
    return any(at in message.clause(name.words[0]) for name in names for at in details)


def _changes_nothing(draft: Draft) -> bool:
    """Whether it is an edit that has its subject and nothing else."""
    if draft.lacks_a_change:
        return "change" not in draft.message.terms
    required = [slot for slot in draft.slots if slot.is_required]
    is_an_edit = draft.tool.is_a_write and len(required) == 1 and len(draft.slots) > 1
    return is_an_edit and len(draft.arguments) <= 1 and not draft.asking
