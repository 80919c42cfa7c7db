"""The reader behind the loop's port for a model."""

import asyncio
from functools import partial

from bot.agent import items
from bot.agent.ports import Answer, ModelError, Request, Usage
from bot.model.reader import forwards, reader
from bot.model.reader.classifier import classifier_for
from tools.kit.registry import Registry
from tools.language.phrases import _, say

MAX_MESSAGE = 1000
# Unlike any server's, so that a hosted model that takes the thread over starts its own state afresh.
NOTE = {"mode": "embedded"}


class ReaderModel:
    name = "The built-in reader"
    writes_prose = False
    left_out: frozenset[str] = frozenset()

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    async def start(self) -> None:
        """It learns the tools' examples, once, in a fraction of a second."""
        await asyncio.to_thread(classifier_for, self._registry)

    async def likely_tools(self, text: str) -> dict[str, float]:
        """It knows every tool, and needs none offered."""
        return {}

    async def respond(self, request: Request) -> Answer:
        *earlier, last = request.transcript
        text = items.typed_in(last.item)
        if text is None and (sequel := forwards.sequel_of(request.transcript)):
            go_on = partial(reader.go_on, registry=self._registry, sequel=sequel, transcript=request.transcript)
            return Answer(await request.consult(partial(go_on, language=request.language)), Usage(), NOTE)
        if text is None:
            return Answer([], Usage(), NOTE)  # A tool has answered, and its result speaks for itself.
        if len(text) > MAX_MESSAGE:
            limit = _("That message is too long: the limit is {limit:,} characters.", limit=MAX_MESSAGE)
            return Answer([items.answer(say(limit, request.language))], Usage(), NOTE)
        said = await request.consult(lambda ctx: reader.answer(ctx, self._registry, text, earlier, request.language))
        return Answer(said, Usage(), NOTE)

    async def transcribe(self, name: str, audio: bytes) -> str:
        raise ModelError("no_model")

    async def erase(self, kind: str, remote_id: str) -> None:
        raise ModelError("rejected", "the server that keeps this copy is not set")

    async def close(self) -> None:
        """It holds nothing open."""
