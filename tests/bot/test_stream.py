"""A model's stream, as different servers send it."""

import asyncio

import httpx2
import pytest

from bot.agent.ports import ModelError
from bot.model.responses import stream

DONE = 'data: {"type": "response.completed"}\n\n'


def read(*chunks):
    async def body():
        for chunk in chunks:
            if isinstance(chunk, Exception):
                raise chunk
            yield chunk.encode()

    async def kinds():
        response = httpx2.Response(200, content=body(), request=httpx2.Request("POST", "http://127.0.0.1/"))
        return [event["type"] async for event in stream.events(response)]

    return asyncio.run(kinds())


@pytest.mark.parametrize(
    "chunks",
    [
        ["event: response.in_progress\ndata: {never parsed\n\n", f"event: response.completed\n{DONE}"],
        [": still here\n\n", DONE[:20], DONE[20:], "data: [DONE]\n\n"],
        [DONE.replace("\n", "\r\n")],
    ],
)
def test_only_the_events_that_are_used_are_parsed(chunks):
    assert read(*chunks) == ["response.completed"]


@pytest.mark.parametrize(
    ("chunk", "trouble"),
    [
        ('data: {"error": {"code": "insufficient_quota"}}\n\n', "no_credit"),
        ('event: error\ndata: {"type": "error", "code": "rate_limit_exceeded"}\n\n', "busy"),
        (httpx2.ReadTimeout(""), "timeout"),
        (httpx2.ReadError(""), "down"),
    ],
)
def test_a_failure_inside_a_stream_is_named(chunk, trouble):
    with pytest.raises(ModelError, match=trouble):
        read(chunk)
