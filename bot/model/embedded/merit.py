"""How well a tool explains a message, before the model has its say.

A merit is on the scale of the model's log-probabilities, to which it is added. The weights began as a logistic
regression on the tuning messages, and were then rounded and adjusted on the same.
"""

from bot.model.embedded.fitting import Fit
from bot.model.embedded.slots import needs_no_cue, vocabulary_of
from bot.model.embedded.values import Values

_QUESTION_WORDS = {"details", "how many", "how much", "who", "when", "where"}


def of_tool(fit: Fit) -> float:
    message, is_manager = fit.values.message, fit.values.reading.ctx.user.is_manager
    left = set(fit.unused).difference(*(found.words for found in fit.values.firm))
    kinds_left = [message.words[at].kind for at in left]
    evidence = (
        (+3.5, _has_grounds(fit)),
        (+3.0, _is_asked_for(fit)),
        (+2.0, any(message.words[at].kind == "actions" for at in fit.cues)),
        (+2.5, min(len(fit.stated) + len(fit.dropped), 3)),
        (+3.5, _is_pointed_at(fit)),
        (+4.0, bool(fit.earlier)),
        (+1.0, bool(fit.earlier and fit.earlier.is_open)),
        (+2.0, len({message.term(at) for at in fit.cues}) > 1),
        (+3.0, fit.takes_anything and bool(fit.cues)),
        (+0.5, needs_no_cue(fit.tool) and not fit.tool.is_a_write),
        (-4.0, fit.takes_anything),
        (-3.0, fit.tool.is_a_write),
        (-4.5, fit.tool.for_managers and not is_manager),
        (-4.5, _changes_nothing(fit)),
        (-2.0, min(len(fit.missing), 2)),
        (-3.0, _values_with_no_place(fit)),
        (-3.0, kinds_left.count("actions")),
        (-4.0, kinds_left.count("topics")),
        (-1.5, len((message.terms & _QUESTION_WORDS) - vocabulary_of(fit.tool))),
    )
    return sum(weight * amount for weight, amount in evidence)


def of_no_tool(values: Values) -> float:
    is_about_the_trade = any(word.kind in ("actions", "topics") for word in values.message.words)
    return 1.0 if is_about_the_trade else 2.5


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
