"""Reading a streamed answer. Only the events that we use are parsed, as several repeat the whole request."""

import json
from collections.abc import AsyncGenerator

import httpx2

from bot.agent.ports import ModelError
from bot.model.responses import errors
from store.engine.tables import Json

FINAL = ("response.completed", "response.incomplete", "response.failed")
_USED = {"response.created", "response.output_item.added", "response.output_text.delta", "response.output_item.done"}
_USED |= set(FINAL)


async def events(response: httpx2.Response) -> AsyncGenerator[Json]:
    """Raises `ModelError`. Some servers give their events no names, and then all are parsed."""
    response.headers["content-type"] = "text/event-stream"  # Not every server says so.
    try:
        async for sent in httpx2.EventSource(response, max_event_size=None):
            is_unused = sent.event.startswith("response.") and sent.event not in _USED
            if is_unused or not sent.data or sent.data.startswith("[DONE]"):
                continue
            event = json.loads(sent.data)
            if event.get("error") or event.get("type") == "error":
                raise errors.from_body(event, "failed")
            yield event
    except (httpx2.RequestError, OSError) as error:
        raise ModelError("timeout" if isinstance(error, httpx2.TimeoutException) else "down") from None
    finally:
        await response.aclose()
