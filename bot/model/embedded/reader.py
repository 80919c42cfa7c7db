"""From a message to what could be meant by it, and from the choice among those to a call or a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.model.embedded import prompt
from bot.model.embedded.fitting import Fit
from bot.model.embedded.slots import needs_no_cue, vocabulary_of
from bot.model.embedded.thread import Thread
from bot.model.embedded.values import Values
from store.chat.conversations import Entry
from tools.kit.context import ToolContext
from tools.kit.finding import Reading
from tools.kit.registry import Registry
from tools.language.message import Message

# A tool is offered if it leaves no more than this much more unexplained than the best does.
MARGIN = 0.5
_POINTED_HINTS = {"details", "how many", "how much", "who", "when", "where"}


@dataclass(frozen=True)
class Choice:
    """The tools that a message could mean, the likeliest first."""

    fits: list[Fit]
    values: Values
    is_settled: bool = False  # It only answers our question or changes the last call, so the model is not needed.

    @property
    def question(self) -> str:
        return prompt.question(self.values.message, self.values.stated)

    @property
    def options(self) -> list[str]:
        """A message that one tool explains in full is not for no tool."""
        is_explained = any(_is_convincing(fit) for fit in self.fits)
        return [fit.tool.name for fit in self.fits] + ([] if is_explained else [prompt.NO_TOOL])


def read(ctx: ToolContext, registry: Registry, text: str, transcript: Sequence[Entry]) -> Choice:
    thread = Thread(transcript, registry)
    tools = [tool for tool in registry if tool.examples]
    latest = thread.latest
    message = Message(text, is_a_correction=bool(latest and (latest.is_open or latest.is_undone)))
    values = Values(Reading(message, ctx, thread.shown(ctx)), tools)
    fits = [Fit.of(tool, values, thread.to_follow(tool)) for tool in tools]
    for fit in fits:
        if fit.earlier and fit.earlier is latest and _only_follows_up(fit):
            return Choice([fit], values, is_settled=True)
    return Choice(_likeliest([fit for fit in fits if _is_possible(fit)]), values)


def _likeliest(fits: list[Fit]) -> list[Fit]:
    """A tool that takes any words explains every message, so it is offered only if it is asked for, or no other is."""
    exacting = [fit for fit in fits if not _takes_anything(fit)]
    best = min(map(cost, exacting), default=0)
    likeliest = [fit for fit in exacting if cost(fit) <= best + (0 if fit.missing else MARGIN)]
    asked_for = [fit for fit in fits if _takes_anything(fit) and (fit.cues or (fit.earlier and fit.earlier.is_open))]
    if asked_for:
        return asked_for + [fit for fit in likeliest if cost(fit) <= 1]
    if not any(map(_is_convincing, likeliest)):
        likeliest += [fit for fit in fits if _takes_anything(fit)]
    return sorted(likeliest, key=cost)


def cost(fit: Fit) -> float:
    """How badly a tool explains a message. An unknown word is the same loss to all, and is not counted."""
    words, unused = fit.values.message.words, set(fit.unused)
    kinds_left = [words[at].kind for at in unused.difference(*(found.words for found in fit.values.firm))]
    hints_left = (fit.values.message.terms & _POINTED_HINTS) - vocabulary_of(fit.tool)
    return (
        2 * kinds_left.count("actions")
        + 1.5 * _values_with_no_place(fit)
        + kinds_left.count("topics")
        + 0.75 * len(hints_left)
        + min(0.5 * len(fit.missing), 0.75)
        + _changes_nothing(fit)
        + _cost_of_no_cue(fit)
    )


def _values_with_no_place(fit: Fit) -> int:
    values = fit.values
    homeless = set(fit.unused) - {at for _, found in fit.spare for at in found.words}
    firm = (found for found in values.firm if not values.is_negated(found))
    return len({min(found.words) for found in firm if homeless.issuperset(found.words)})


def _changes_nothing(fit: Fit) -> bool:
    """Whether it is an edit that has its subject and nothing else."""
    is_an_edit = fit.tool.is_a_write and sum(slot.is_required for slot in fit.slots) == 1 < len(fit.slots)
    return is_an_edit and len(fit.arguments) <= 1 and not _is_asked_for(fit)


def _is_asked_for(fit: Fit) -> bool:
    return any(fit.values.message.words[at].is_telling for at in fit.cues)


def _cost_of_no_cue(fit: Fit) -> float:
    if _is_asked_for(fit) or fit.earlier:
        return 0
    if fit.tool.is_a_write:
        return (0.25 if fit.cues or needs_no_cue(fit.tool) else 1) + bool(fit.missing)
    return 0 if fit.cues or needs_no_cue(fit.tool) else 0.5


def _is_possible(fit: Fit) -> bool:
    if any(slot.finder.takes_the_rest for slot in fit.slots):
        return bool(fit.cues or fit.earlier)
    if _takes_anything(fit):
        return bool(fit.cues) or _has_unknown_words(fit)
    if fit.cues or fit.dropped or (fit.stated and (fit.earlier or needs_no_cue(fit.tool))):
        return True
    # With no word that we know for it, all that it needs must have been said.
    required = [slot for slot in fit.slots if slot.is_required]
    is_pointed_at = any(found.evidence == "pointed" for given in fit.given.values() for found in given)
    is_named = len(fit.stated) > 1 if fit.tool.is_a_write else bool(fit.stated) or is_pointed_at
    return bool(required) and not fit.missing and is_named


def _is_convincing(fit: Fit) -> bool:
    if _takes_anything(fit):
        return bool(fit.cues)
    evidence = len(fit.stated) + len(fit.dropped) + _is_asked_for(fit)
    if fit.earlier and evidence and cost(fit) < 1:
        return True
    return evidence > 1 or (evidence == 1 and not fit.unused)


def _has_unknown_words(fit: Fit) -> bool:
    words = enumerate(fit.values.message.words)
    return any(word.is_telling and not word.term and at not in fit.values.stated_words for at, word in words)


def _takes_anything(fit: Fit) -> bool:
    every_word = len(fit.values.message.words)
    return any(
        slot.finder.takes_the_rest or (slot.finder.is_text and len(given[0].words) == every_word)
        for slot, given in fit.given.items()
    )


def _only_follows_up(fit: Fit) -> bool:
    assert fit.earlier
    message = fit.values.message
    asks_for_something = [at for at, word in enumerate(message.words) if word.kind in ("actions", "topics")]
    is_about_it = "it" in message.terms and fit.earlier.is_open  # "Move it to 6" changes the card.
    tolerated = [at for at in asks_for_something if is_about_it and message.term(at) == "move"]
    left = [at for at in {*fit.unused, *asks_for_something} if at not in fit.used and at not in tolerated]
    is_settled = bool(fit.given or fit.dropped) and not left and not (_takes_anything(fit) and not fit.earlier.missing)
    if is_settled:
        fit.used.update(tolerated)
    return is_settled
