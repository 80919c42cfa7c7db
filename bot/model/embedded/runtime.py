"""The model's process, from the outside.

It is a process of its own so that a damaged file or too little memory cannot take Simsar down with it, and so that
Slack's acks never wait for it. The two speak in JSON lines over its standard input and output.
"""

import asyncio
import json
import signal
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from store.engine.tables import Json

WORKER = "bot.model.embedded.worker"


class Unavailable(Exception):
    """The model cannot run. The message gives the cause and the way out."""


class Completion(NamedTuple):
    text: str
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    logprob: float = 0  # How likely the model would have been to write it with no grammar.


class Progress(NamedTuple):
    """News of a start. With no total it is a sentence, and with one a stage that takes a while."""

    what: str
    done: float = 0
    total: float = 0


class Reporter(Protocol):
    def __call__(self, progress: Progress) -> None: ...
    def close(self) -> None: ...


class Runtime:
    def __init__(self, source: str, cache: Path, prefix: str, timeout: float, report: Reporter) -> None:
        self._orders = {"source": source, "cache": str(cache), "prefix": prefix}
        self._timeout, self._report = timeout, report
        self._process: asyncio.subprocess.Process | None = None
        self._starting: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    @property
    def is_ready(self) -> bool:
        return bool(self._starting and self._starting.done() and self._is_alive)

    @property
    def _is_alive(self) -> bool:
        return bool(self._process and self._process.returncode is None)

    async def start(self) -> None:
        """All who ask meanwhile share one start. After a failure, the next to ask tries again."""
        if not self._starting or (self._starting.done() and not self._is_alive):
            self._starting = asyncio.create_task(self._start())
        await asyncio.shield(self._starting)

    async def complete(self, text: str, grammar: str) -> Completion:
        # Shielded, or a turn that is stopped would leave its answer in the pipe for the next.
        return await asyncio.shield(self._complete(text, grammar))

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._stop()

    async def _start(self) -> None:
        pipe = asyncio.subprocess.PIPE
        # In a session of its own, so that Ctrl-C reaches only us. It leaves when its input closes.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", WORKER),
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        with closing(self._report):
            await self._exchange(self._orders)

    async def _complete(self, text: str, grammar: str) -> Completion:
        async with self._turn:
            await self.start()
            try:
                async with asyncio.timeout(self._timeout):
                    return Completion(**await self._exchange({"text": text, "grammar": grammar}))
            except TimeoutError:
                await self._stop()
                raise Unavailable("The embedded model took too long: the machine may be too busy for it.") from None

    async def _exchange(self, order: Json) -> Json:
        process = self._process
        assert process and process.stdin and process.stdout
        process.stdin.write(json.dumps(order).encode() + b"\n")
        while line := await process.stdout.readline():
            news = json.loads(line)
            if "progress" in news:
                self._report(Progress(*news["progress"]))
            elif "failed" in news:
                await self._stop()
                raise Unavailable(news["failed"])
            else:
                return dict(news["done"])
        raise Unavailable(_why_it_ended(await process.wait()))

    async def _stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.terminate()
            await self._process.wait()


def _why_it_ended(code: int) -> str:
    if code == -signal.SIGKILL:
        return "The embedded model was killed, most likely for lack of memory: free some, or set OPENAI_API_KEY."
    if code == -signal.SIGILL:
        return "This processor lacks instructions that the embedded model needs (AVX2): set OPENAI_API_KEY instead."
    return f"The embedded model stopped with code {code}. Its file may be damaged: run simsar doctor."
