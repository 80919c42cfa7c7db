"""Calling the Responses API: streamed, and retried within one deadline."""

import asyncio
from contextlib import aclosing
from dataclasses import asdict, replace
from typing import cast

import httpx2
import openai
import pydantic_core
from openai import AsyncOpenAI, DefaultAioHttpClient

from bot.agent.ports import Answer, ModelError, Request, Usage
from bot.app.config import Settings, reveal
from bot.app.telemetry import log
from bot.model import guessing
from bot.model.responses import errors, optional, stream, transcription
from bot.model.responses.state import State
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.registry import discover
from tools.language.text import storable

ATTEMPTS = 4
_PASSING = ("timeout", "busy", "down", "failed")


class Forgetful(Exception):
    """The server keeps no state of the kind that we asked for."""


class ResponsesModel:
    writes_prose = True

    first_pause = 0.5

    def __init__(self, settings: Settings) -> None:
        self.name, self.deadline = settings.hosted_model, settings.simsar_model_timeout
        self.mode: str = settings.simsar_state
        self._effort = settings.simsar_reasoning_effort
        self._transcriber = settings.simsar_transcription_model if settings.model_kind == "hosted" else None
        self.left_out: frozenset[str] = frozenset()
        self._client = AsyncOpenAI(
            api_key=reveal(settings.openai_api_key) or "none",
            base_url=settings.openai_base_url,
            max_retries=0,  # A blind retry would add to a remote conversation twice.
            timeout=openai.Timeout(self.deadline, connect=5),
            http_client=DefaultAioHttpClient(),
        )

    async def start(self) -> None:
        """A server needs no getting ready, and the classifier is not waited for."""
        guessing.learning(discover())

    async def likely_tools(self, text: str) -> dict[str, float]:
        return await guessing.likely_tools(discover(), text)

    async def respond(self, request: Request) -> Answer:
        """The answer, or the error, has the usage of every attempt, as each is paid for."""
        spent: list[Usage] = []
        try:
            return await self._in_time(request, spent)
        except ModelError as error:
            error.usage = Usage.total(spent) if spent else None
            raise

    async def _in_time(self, request: Request, spent: list[Usage]) -> Answer:
        try:
            async with asyncio.timeout(self.deadline) as limit:
                return await self._with_retries(request, limit.when() or 0, spent)
        except TimeoutError:
            raise ModelError("timeout") from None

    async def transcribe(self, name: str, audio: bytes) -> str:
        if not (model := self._transcriber):
            raise ModelError("no_model")
        file = (transcription.file_name(name), audio)
        try:
            retrying = self._client.with_options(max_retries=2)
            heard = await retrying.audio.transcriptions.create(model=model, file=file, **transcription.hints(model))
        except openai.NotFoundError:
            raise ModelError("no_model") from None
        except openai.OpenAIError as error:
            raise errors.from_exception(error) from None
        return storable(str(getattr(heard, "text", None) or ""))

    async def erase(self, kind: str, remote_id: str) -> None:
        """Deleting a conversation leaves its items, so those go first."""
        try:
            if kind == "response":
                await self._client.responses.delete(remote_id)
                return
            conversations = self._client.conversations
            for item in [item async for item in conversations.items.list(remote_id, limit=100)]:
                await conversations.items.delete(item.id or "", conversation_id=remote_id)
            await conversations.delete(remote_id)
        except openai.NotFoundError:
            return
        except openai.OpenAIError as error:
            raise errors.from_exception(error) from None

    async def close(self) -> None:
        await self._client.close()

    async def _with_retries(self, request: Request, deadline: float, spent: list[Usage]) -> Answer:
        end = request.window[-1].position + 1
        state = State.resume(request.note, self.mode, self.name, request.epoch, end)
        failures, rebuilt = 0, False
        while True:
            try:
                return await self._as_the_server_takes_it(request, state, end, spent)
            except Forgetful:
                log.warning("the model's server keeps no state: replaying our transcript instead", asked=state.mode)
                self.mode = "local"
                state = State("local", self.name, request.epoch, plain_until=end)
            except ModelError as error:
                failures += 1
                pause = max(error.wait, self.first_pause * 2 ** (failures - 1))
                afresh = replace(state.unlinked(), plain_until=end)
                can_rebuild = not rebuilt and afresh.carries(request.window) != state.carries(request.window)
                can_retry = failures < ATTEMPTS and asyncio.get_running_loop().time() + pause < deadline
                # State that is gone, locked or out of step, and reasoning that no longer decrypts, all look like this.
                if error.trouble == "rejected" and can_rebuild:
                    log.info("rebuilding the model's state", detail=error.detail)
                    state, rebuilt = afresh, True
                elif error.trouble in _PASSING and can_retry:
                    log.info("retrying the model", trouble=error.trouble, detail=error.detail)
                    state = state.unlinked() if state.mode == "conversation" else state
                    await asyncio.sleep(pause)
                else:
                    raise

    async def _as_the_server_takes_it(self, request: Request, state: State, end: int, spent: list[Usage]) -> Answer:
        """Try again without each optional part that is refused. That is remembered only if it then works."""
        left_out = set(self.left_out)
        while True:
            try:
                answer = await self._attempt(request, state, end, left_out, spent)
                break
            except ModelError as error:
                if state.mode != "local" and optional.refuses_state(error):
                    raise Forgetful from None
                if not (refused := optional.refused(error, self._body(request, state, left_out))):
                    raise
                left_out |= refused
        if news := left_out - self.left_out:
            log.warning("the model's server refuses parts of a request: leaving them out", parts=sorted(news))
            self.left_out |= news
        return answer

    async def _attempt(
        self, request: Request, state: State, end: int, left_out: set[str], spent: list[Usage]
    ) -> Answer:
        try:
            if state.mode == "conversation":
                state = await self._open_conversation(request, state)
            response = await self._post(request, state, self._body(request, state, left_out))
        except openai.OpenAIError as error:
            found = errors.from_exception(error)
            if errors.lacks_the_route(error):
                found.trouble = "no_route"
            raise found from None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError("failed", f"unreadable answer: {type(error).__name__}") from None
        spent.append(errors.usage_of(response))
        if not state.is_echoed_by(response):
            raise Forgetful
        output = [_storable(item) for item in errors.usable_output(response)]
        return Answer(output, Usage.total(spent), asdict(state.after(response, end + len(output))))

    async def _open_conversation(self, request: Request, state: State) -> State:
        created = None
        if not state.remote_id:
            try:
                created = (await self._client.conversations.create()).id
            except openai.APIStatusError as error:
                raise Forgetful if error.status_code in (404, 405, 501) else error from None
            await request.note_copy("conversation", created)
        state = replace(state, remote_id=state.remote_id or created, in_flight=True)
        await request.remember(asdict(state))
        return state

    def _body(self, request: Request, state: State, left_out: set[str]) -> Json:
        body = {
            "model": self.name,
            "instructions": request.instructions,
            "tools": request.tools,
            **state.carries(request.window),
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": request.cache_key,
            "safety_identifier": request.speaker,
            "stream": True,
        }
        if self._effort:
            body["reasoning"] = {"effort": self._effort}
        return optional.without(left_out, body)

    async def _post(self, request: Request, state: State, body: Json) -> Json:
        # Untyped both ways: the SDK's walk over every item and event would cost more than all the rest of a turn.
        try:
            content = pydantic_core.to_json(body)
        except ValueError:  # Half of a character, somewhere. This way is slower.
            content = to_json(body).encode()
        if "stream" in body:
            return await self._stream(request, state, content)
        response = cast("Json", await self._client.post("/responses", content=content, cast_to=object))
        if state.mode != "local":
            await request.note_copy("response", response["id"])
        return response

    async def _stream(self, request: Request, state: State, content: bytes) -> Json:
        response = await self._client.post("/responses", content=content, cast_to=httpx2.Response, stream=True)
        final, done, trusted, shown = None, [], False, True
        async with aclosing(stream.events(response)) as events:
            async for event in events:
                match event.get("type"):
                    case "response.created":
                        trusted = state.is_echoed_by(event["response"])
                        if state.mode != "local":
                            await request.note_copy("response", event["response"]["id"])
                    case "response.output_item.added":
                        shown = event["item"].get("phase") != "commentary"
                    case "response.output_text.delta" if trusted and shown:
                        request.on_text(event["delta"])
                    case "response.output_item.done":
                        done.append(event["item"])
                    case kind if kind in stream.FINAL:
                        final = event["response"]
        if final is None:
            raise ModelError("down", "the stream ended early")
        return cast("Json", final | {"output": final.get("output") or done})


def _storable(item: Json) -> Json:
    """A call's parts are also kept in columns of their own."""
    return {name: storable(value) if isinstance(value, str) else value for name, value in item.items()}
