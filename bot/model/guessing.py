"""Which tools a message may want, by the built-in reader's classifier, so that a language model is offered them."""

import asyncio
import re
from concurrent.futures import Future
from functools import cache
from threading import Thread

from bot.app.telemetry import report
from bot.model.reader.classifier import Classifier, classifier_for
from tools.kit.registry import Registry
from tools.language.message import Message

MOST_READ = 600  # Characters, at each end of a message. What is asked of a long paste comes before it or after.
_BETWEEN_REQUESTS = re.compile(r"[.!?؟;,،:]\s|\n|\s(?:and|then|also|w|we|wa|ثم)\s|\sو", re.IGNORECASE)


@cache
def learning(registry: Registry) -> Future[Classifier]:
    """Begin to train the classifier, once, in a thread. It is no daemon, so an exit waits for it."""
    learnt: Future[Classifier] = Future()

    def learn() -> None:
        try:
            learnt.set_result(classifier_for(registry))
        except Exception as error:
            report("the classifier could not be trained", error)
            learnt.set_exception(error)

    Thread(target=learn, name="classifier").start()
    return learnt


async def likely_tools(registry: Registry, text: str) -> dict[str, float]:
    """Each tool's chance. There are none while the classifier is still learning: a model can ask for tools."""
    learnt = learning(registry)
    if not learnt.done() or learnt.exception():
        return {}
    return await asyncio.to_thread(chances, learnt.result(), text)


def chances(classifier: Classifier, text: str) -> dict[str, float]:
    """Each tool's best chance in the message or in a part of it, since the classifier expects one request."""
    if len(text) > 2 * MOST_READ:
        text = f"{text[:MOST_READ]}\n{text[-MOST_READ:]}"
    parts = {text, *(part for part in _BETWEEN_REQUESTS.split(text) if len(part.split()) > 1)}
    guesses = [classifier.chances(Message(part)) for part in parts]
    return {name: max(guess[name] for guess in guesses) for name in guesses[0]}
