"""How well a tool explains a message, before the model has its say.

A merit is on the scale of the model's log-probabilities, to which it is added. The weights began as a logistic
regression on the tuning messages, and were then rounded and adjusted on the same.
"""

from collections.abc import Sequence

from bot.model.embedded.fitting import Fit
from bot.model.embedded.slots import needs_no_cue, vocabulary_of
from bot.model.embedded.values import Values
from tools.language.message import Message
from tools.language.text import is_arabic

Evidence = Sequence[tuple[float, float]]  # Each weight, and how much there is of what it weighs.

_QUESTION_WORDS = {"details", "how many", "how much", "who", "when", "where"}
_ASKING = ("is", "are", "was", "were", "does", "did", "has", "have", "any", "هل")
_OR_NOT = ("لا", "لسه")
_REQUESTING = ("can", "could", "you", "u", "ممكن", "تقدر")
_ALL = ("all", "every", "everything", "whole", "entire", "across", "each", "sold out", "كل", "جميع", "كلها")


def of_tool(fit: Fit) -> float:
    return sum(weight * amount for weight, amount in (*_of_its_words(fit), *_of_its_values(fit), *_of_its_kind(fit)))


def of_no_tool(values: Values) -> float:
    return sum(weight * amount for weight, amount in _of_no_tool(values))


def _of_no_tool(values: Values) -> Evidence:
    words = values.message.words
    return (
        (+2.5, 1),
        (-4.0, any(word.kind in ("actions", "topics") for word in words)),
        (+2.0, min(len(values.unknown_words), 3)),
        (+4.5, "hello" in values.message.terms and not values.firm),
        (-1.0, min(len({found.words[0] for found in values.firm}), 3)),
    )


def _of_its_words(fit: Fit) -> Evidence:
    message = fit.values.message
    left = set(fit.unused).difference(*(found.words for found in fit.values.firm))
    kinds_left = [message.words[at].kind for at in left]
    hints_left = {word.term for at, word in enumerate(message.words) if word.kind == "hints" and at not in fit.used}
    vocabulary = vocabulary_of(fit.tool)
    return (
        (+2.0, _has_grounds(fit)),
        (+1.5, _is_asked_for(fit)),
        (+2.0, bool(fit.cues)),
        (+2.0, any(message.words[at].kind == "actions" for at in fit.cues)),
        (+2.5, len({message.term(at) for at in fit.cues}) > 1),
        (-3.5, not fit.cues and not fit.earlier and not needs_no_cue(fit.tool)),
        (-3.5, kinds_left.count("actions")),
        (-1.0, "actions" in kinds_left and not fit.tool.is_a_write),
        (-5.0, kinds_left.count("topics")),
        (-1.5, len((message.terms & _QUESTION_WORDS) - vocabulary)),
        (-2.5, len(hints_left - vocabulary - _QUESTION_WORDS)),
        (-2.5, "change" in message.terms and not fit.tool.is_a_write and not fit.earlier),
        (-5.0, fit.tool.is_a_write and _is_a_question(message)),
        (-1.5, fit.tool.is_a_write and message.term(0) == "show"),
        (+4.5, _is_sweeping(fit)),
    )


def _of_its_values(fit: Fit) -> Evidence:
    in_text = _in_free_text(fit)
    return (
        (+3.5, min(len(fit.stated) + len(fit.dropped), 3)),
        (-1.0, not fit.cues and any(found.is_weak for found in fit.stated)),
        (+2.0, len(fit.stated) > 3),
        (+5.5, _is_pointed_at(fit)),
        (-3.0, min(len(fit.missing), 2)),
        (-2.5, _values_with_no_place(fit)),
        (-2.0, any(fit.used.isdisjoint(found.words) for found in fit.values.subjects)),
        (-3.5, _changes_nothing(fit)),
        (-3.0, fit.takes_anything),
        (+4.5, fit.takes_anything and bool(fit.cues)),
        (-1.0, min(len({found.words[0] for found in fit.values.firm if in_text.issuperset(found.words)}), 3)),
        (-4.0, _takes_a_known_name_as_new(fit)),
    )


def _of_its_kind(fit: Fit) -> Evidence:
    """What kind of tool it is, and its place in the thread."""
    is_a_write, is_manager = fit.tool.is_a_write, fit.values.reading.ctx.user.is_manager
    return (
        (+1.0, needs_no_cue(fit.tool) and not is_a_write),
        (-0.5, is_a_write),
        (-1.0, is_a_write and not fit.cues and not fit.earlier),
        (+2.0, is_a_write and not fit.missing and len(fit.given) > 1),
        (-6.0, fit.tool.for_managers and not is_manager),
        (+3.5, bool(fit.earlier)),
        (+3.0, bool(fit.earlier and fit.earlier.is_open)),
        (-3.0, bool(fit.earlier) and _is_pointed_at_a_row(fit)),
        (-3.5, bool(fit.earlier) and not fit.given and not fit.dropped),
        (+2.5, fit.values.noun == fit.tool.function.__module__),
    )


def _is_a_question(message: Message) -> bool:
    """Unlike "can you book it?", which asks for it to be done."""
    if any(message.key(at) in _REQUESTING for at in range(3)) or "please" in map(
        message.term, (0, len(message.words) - 2)
    ):
        return False
    asks = {message.term(at) for at in range(2)} & {"what", "how", *_QUESTION_WORDS} - {"details"}
    asks_in_arabic = is_arabic(message.text) and message.terms & {"what", *_QUESTION_WORDS} - {"details"}
    asks_either_way = message.key(len(message.words) - 2) == "ولا" and message.key(len(message.words) - 1) in _OR_NOT
    return (
        bool(asks or asks_in_arabic or asks_either_way)
        or message.key(0) in _ASKING
        or message.text.rstrip().endswith(("?", "؟"))
    )


def _is_pointed_at_a_row(fit: Fit) -> bool:
    """Whether a list is asked for again, only to show one of its own rows."""
    return not fit.tool.is_a_write and any(slot.finder.is_a_subject and not slot.is_required for slot in fit.given)


def _is_sweeping(fit: Fit) -> bool:
    """Whether it is a change to many things, and the words speak of many."""
    has_no_subject = fit.tool.is_a_write and not any(slot.is_required for slot in fit.slots)
    is_of_many = fit.values.message.places_of_words(*_ALL) or len({found.value for found in fit.values.subjects}) > 1
    return has_no_subject and len(fit.given) > 1 and bool(is_of_many) and not _is_a_question(fit.values.message)


def _in_free_text(fit: Fit) -> set[int]:
    texts = (given[0] for slot, given in fit.given.items() if slot.finder.is_text and not slot.finder.is_name)
    return {at for found in texts for at in found.words}


def _takes_a_known_name_as_new(fit: Fit) -> bool:
    new = [list(given[0].words) for slot, given in fit.given.items() if slot.finder.is_text and slot.finder.is_name]
    return any(list(found.words) in new for found in fit.values.firm)


def _has_grounds(fit: Fit) -> bool:
    if any(slot.finder.takes_the_rest for slot in fit.slots):
        return bool(fit.cues or fit.earlier)
    if fit.takes_anything:
        return bool(fit.cues or fit.values.unknown_words)
    if fit.cues or fit.dropped or (fit.stated and (fit.earlier or needs_no_cue(fit.tool))):
        return True
    # With no word that we know for it, all that it needs must have been said.
    if fit.missing or not any(slot.is_required for slot in fit.slots):
        return False
    return len(fit.stated) > 1 if fit.tool.is_a_write else bool(fit.stated) or _is_pointed_at(fit)


def _is_asked_for(fit: Fit) -> bool:
    return any(fit.values.message.words[at].is_telling for at in fit.cues)


def _is_pointed_at(fit: Fit) -> bool:
    return any(found.evidence == "pointed" for given in fit.given.values() for found in given)


def _changes_nothing(fit: Fit) -> bool:
    """Whether it is an edit that has its subject and nothing else."""
    if fit.lacks_a_change:
        return "change" not in fit.values.message.terms
    required = [slot for slot in fit.slots if slot.is_required]
    is_an_edit = fit.tool.is_a_write and len(required) == 1 and len(fit.slots) > 1
    return is_an_edit and len(fit.arguments) <= 1 and not _is_asked_for(fit)


def _values_with_no_place(fit: Fit) -> int:
    homeless = set(fit.unused)
    for _slot, found in fit.spare:
        homeless -= set(found.words)
    words, cues = fit.values.message.words, fit.cues
    wanted = (found for found in fit.values.firm if not fit.values.is_negated(found))
    telling = ([at for at in found.words if words[at].is_telling and at not in cues] for found in wanted)
    return len({min(places) for places in telling if places and homeless.issuperset(places)})
