"""The embedded model behind the loop's port."""

import math
from typing import Protocol

from bot.agent import items
from bot.agent.ports import Answer, ModelError, Request, Usage
from bot.model.embedded import answers, prompt, reader
from bot.model.embedded.runtime import Completion, Unavailable
from store.engine.tables import Json
from tools.kit.registry import Registry
from tools.language.phrases import _, say

MAX_MESSAGE = 1000
MOST_ROUNDS = 5
LEAST_CHANCE = 1e-5
# Unlike any server's, so that a hosted model that takes the thread over starts its own state afresh.
NOTE = {"mode": "embedded"}


class Completer(Protocol):
    @property
    def is_ready(self) -> bool: ...
    async def start(self) -> None: ...
    async def complete(self, text: str, grammar: str) -> Completion: ...
    async def close(self) -> None: ...


class EmbeddedModel:
    writes_prose = False

    def __init__(self, name: str, registry: Registry, runtime: Completer) -> None:
        self.name, self._registry, self.runtime = name, registry, runtime

    async def start(self) -> None:
        try:
            await self.runtime.start()
        except Unavailable as error:
            raise ModelError("unavailable", str(error)) from None

    async def respond(self, request: Request) -> Answer:
        *earlier, last = request.transcript
        text = items.typed_in(last.item)
        if text is None:
            return Answer([], Usage(), NOTE)  # A tool has answered, and its result speaks for itself.
        if len(text) > MAX_MESSAGE:
            limit = _("That message is too long: the limit is {limit:,} characters.", limit=MAX_MESSAGE)
            return Answer([items.answer(say(limit, request.language))], Usage(), NOTE)
        if not self.runtime.is_ready:
            request.on_text(say(_("I am getting my model ready, and will answer when it is."), request.language) + " ")
        await self.start()
        choice = await request.consult(lambda ctx: reader.read(ctx, self._registry, text, earlier))
        name, usage = await self._choose(choice)
        return Answer(self._items(choice, name, request.language), usage, NOTE)

    async def transcribe(self, name: str, audio: bytes) -> str:
        raise ModelError("no_model")

    async def erase(self, kind: str, remote_id: str) -> None:
        raise ModelError("rejected", "the server that keeps this copy is not set")

    async def close(self) -> None:
        await self.runtime.close()

    async def _choose(self, choice: reader.Choice) -> tuple[str, Usage]:
        """The best by merit and likelihood together. The model names one at a time, until no other could win."""
        contenders, usage = list(choice.merits), Usage()
        best, best_score, chance_left = contenders[0], -math.inf, 1.0
        for _round in range(MOST_ROUNDS if len(contenders) > 1 else 0):
            written = await self._complete(choice.question, contenders)
            usage = Usage(written.input_tokens, written.cached_tokens, usage.output_tokens + written.output_tokens)
            name = written.text.strip()
            if (score := choice.merits[name] + written.logprob) > best_score:
                best, best_score = name, score
            chance_left = max(chance_left - math.exp(written.logprob), LEAST_CHANCE)
            merit_needed = best_score - math.log(chance_left)
            contenders = [each for each in contenders if each != name and choice.merits[each] > merit_needed]
            if not contenders:
                break
        return best, usage

    async def _complete(self, question: str, names: list[str]) -> Completion:
        try:
            return await self.runtime.complete(question, prompt.grammar(names))
        except Unavailable as error:
            raise ModelError("unavailable", str(error)) from None

    def _items(self, choice: reader.Choice, name: str, language: str) -> list[Json]:
        if name == prompt.NO_TOOL:
            return answers.for_no_tool(choice.values.message, self._registry, language)
        return answers.for_fit(choice.fits[name], language)
