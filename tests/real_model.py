"""A tiny real model, fetched and converted as the default one is. CI runs it apart from `make test`."""

import asyncio
import os

from bot.model.embedded import prompt
from bot.model.embedded.runtime import Runtime
from tests.embedded.test_start import Heard

ENVIRONMENT = dict(os.environ)  # Before the suite points every address at loopback.


def test_a_real_model_survives_conversion_and_keeps_to_a_grammar(tmp_path, monkeypatch):
    for name in ("HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, ENVIRONMENT[name]) if name in ENVIRONMENT else monkeypatch.delenv(name, raising=False)
    capitals = prompt.grammar(["Cairo", "Paris", "Tokyo", "Madrid"])
    prefix = "The capital of Italy is Rome.\n"

    async def ask():
        runtime = Runtime("HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path, prefix, 60, Heard())
        try:
            right = [
                await runtime.complete(f"The capital of {each} is", capitals) for each in ("France", "Japan", "Spain")
            ]
            return right, await runtime.complete("The capital of France is", prompt.grammar(["Tokyo"]))
        finally:
            await runtime.close()

    right, forced = asyncio.run(ask())
    assert [each.text for each in (*right, forced)] == [" Paris", " Tokyo", " Madrid", " Tokyo"]
    assert forced.logprob + 3 < right[0].logprob < 0
