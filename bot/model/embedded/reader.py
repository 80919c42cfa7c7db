"""From a message to the calls that it could mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.model.embedded import merit, prompt
from bot.model.embedded.fitting import Fit
from bot.model.embedded.thread import Thread
from bot.model.embedded.values import Values
from store.chat.conversations import Entry
from tools.kit.context import ToolContext
from tools.kit.finding import Reading
from tools.kit.registry import Registry
from tools.language.message import Message

# The model is seldom sure enough to make up for more than this.
MARGIN = 8


@dataclass(frozen=True)
class Choice:
    values: Values
    fits: dict[str, Fit]  # By the tool's name.
    merits: dict[str, float]  # Of those that are worth asking the model about, and perhaps of no tool. Best first.

    @property
    def question(self) -> str:
        return prompt.question(self.values.message, self.values.stated)


def read(ctx: ToolContext, registry: Registry, text: str, transcript: Sequence[Entry]) -> Choice:
    thread = Thread(transcript, registry)
    tools = [tool for tool in registry if tool.examples]
    latest = thread.latest
    message = Message(text, is_a_correction=bool(latest and (latest.is_open or latest.is_undone)))
    values = Values(Reading(message, ctx, thread.shown(ctx)), tools, latest.tool if latest else None)
    fits = {tool.name: Fit.of(tool, values, thread.to_follow(tool)) for tool in tools}
    merits = {name: merit.of_tool(fit) for name, fit in fits.items()}
    for name, fit in fits.items():
        if fit.earlier and fit.earlier is latest:
            has_no_rival = bool(latest.missing) or merits[name] == max(merits.values())
            if has_no_rival and _only_follows_up(fit):
                return Choice(values, fits, {name: 0})
    merits[prompt.NO_TOOL] = merit.of_no_tool(values)
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    return Choice(values, fits, {name: merits[name] for name in ranked if merits[name] > merits[ranked[0]] - MARGIN})


def _only_follows_up(fit: Fit) -> bool:
    """Whether it just answers our question, or changes the last call."""
    assert fit.earlier
    message = fit.values.message
    if not (fit.given or fit.dropped) or (fit.takes_anything and not fit.earlier.missing):
        return False
    asking = {at for at, word in enumerate(message.words) if word.kind in ("actions", "topics")}
    is_about_the_card = "it" in message.terms and fit.earlier.is_open  # "Move it to 6" changes the card.
    tolerated = set(message.places_of("move")) if is_about_the_card else set()
    if (asking | set(fit.unused)) - fit.used - tolerated:
        return False
    fit.used.update(tolerated)
    return True
