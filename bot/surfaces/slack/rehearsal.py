"""Everything that Simsar does in a thread, once and with no fallback, to learn what a real workspace refuses."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import aiohttp
from PIL import Image
from slack_sdk.web.async_client import AsyncWebClient

from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import blocks, history, messages, profiles, uploads
from bot.surfaces.slack.api import INERT, Place, request, retrying
from bot.surfaces.slack.drawing import draw
from store.engine.tables import Json
from store.firm.members import STAFF
from tools.kit.views import Chart, Item, Link, Table, View

OPENING = "A test by simsar doctor. Nothing in this thread is real, and its buttons do nothing."
LOOKS_AT_A_NEW_PHOTO = 5  # Slack refuses one until it has processed it.
BETWEEN_LOOKS = 1.0
_MARK = "rehearsal"
_WHATSAPP = Link("Open WhatsApp", "https://wa.me/", is_button=True)
_BLOCKS = {
    "markdown": [{"type": "markdown", "text": "An answer, with **bold** words.\n\nوجملة بالعربية."}],
    "a card": draw(View("A header", "A section", {"A fact": "A value"}, "A warning", ["A note"], is_card=True)),
    "buttons": [blocks.DIVIDER, *blocks.actions(blocks.button("A button", _MARK, style="primary"))],
    "a link button": draw(View(links=[_WHATSAPP])),
    "a table": draw(View(table=Table(["District", "Listings"], [["Maadi", "12"], ["سموحة", "7"]]))),
    "a chart": draw(View(chart=Chart("A chart", ["Maadi", "Smouha"], {"Listings": [12, 7]}))),
    "feedback buttons": [messages.thumbs(0, "en")],
}


class Finding(NamedTuple):
    what: str
    refusal: str | None


class Rehearsal:
    def __init__(self, client: AsyncWebClient, http: aiohttp.ClientSession, team_id: str, channel: str) -> None:
        self._client, self._http, self._team_id = client, http, team_id
        self._place, self._photo = Place(channel, None), ""

    async def findings(self) -> AsyncIterator[Finding]:
        """Without the first post there is no thread for the rest."""
        yield (opening := await _try("post", self._open_a_thread))
        if opening.refusal:
            return
        steps: dict[str, Callable[[], Awaitable[object]]] = {
            "find a post again": self._find_a_post,
            "see whether the channel is shared": partial(self._call, "conversations.info", channel=self._place.channel),
            "show a status": self._show_a_status,
            "stream": self._stream,
            "edit": self._edit,
            "delete": self._delete,
            "upload": self._upload,
            **{f"draw {name}": partial(self._post, name, drawn) for name, drawn in _BLOCKS.items()},
            "draw a photo": self._draw_a_photo,
        }
        for what, step in steps.items():
            yield await _try(what, step)

    async def _open_a_thread(self) -> None:
        posted = await self._post(OPENING, blocks.sections(OPENING))
        self._place = Place(posted["channel"], posted["ts"])  # By its id, if it was given by name.

    async def _find_a_post(self) -> None:
        """After a crash, this is what keeps a post from being repeated."""
        thread = {"channel": self._place.channel, "ts": self._place.thread_ts}
        await self._post("A post to find again.", blocks.sections("A post to find again."))
        page = await self._call("conversations.replies", **thread, include_all_metadata=True)
        if not any(_MARK in history.marks(each) for each in page["messages"]):
            raise Undeliverable("its mark did not come back")

    async def _show_a_status(self) -> None:
        thread = {"channel_id": self._place.channel, "thread_ts": self._place.thread_ts}
        await self._call("agents.sessions.setStatus", **thread, status="processing", title="A test")
        await self._call("agents.sessions.setStatus", **thread, status="active")

    async def _stream(self) -> None:
        channel, thread_ts, _is_private = self._place
        step = {"type": "task_update", "id": "step", "title": "A step", "status": "complete"}
        reader = {"recipient_user_id": await self._a_colleague(), "recipient_team_id": self._team_id}
        started = await self._call("chat.startStream", channel=channel, thread_ts=thread_ts, chunks=[step], **reader)
        draft = {"channel": channel, "ts": started["ts"]}
        try:
            await self._call("chat.appendStream", **draft, chunks=[{"type": "markdown_text", "text": "A draft…"}])
            await self._call(
                "chat.appendStream", **draft, chunks=[{"type": "blocks", "blocks": blocks.sections("A row.")}]
            )
        finally:
            await self._call("chat.stopStream", **draft, session_status="active")
        await self._replace(started["ts"], "A streamed answer.")

    async def _edit(self) -> None:
        posted = await self._post("Before an edit.", blocks.sections("Before an edit."))
        await self._replace(posted["ts"], "An edited post.")

    async def _delete(self) -> None:
        posted = await self._post("To be deleted.", blocks.sections("To be deleted."))
        await self._call("chat.delete", channel=self._place.channel, ts=posted["ts"])

    async def _upload(self) -> None:
        Image.new("RGB", (240, 160), "teal").save(picture := io.BytesIO(), "PNG")
        file_id = await uploads.send_bytes(self._call, self._http, "test.png", picture.getvalue())
        await uploads.share(self._call, self._place, file_id, "A test picture")
        self._photo = file_id

    async def _draw_a_photo(self) -> None:
        if not self._photo:
            raise Undeliverable("it needs the upload")
        post = partial(self._post, "a photo", draw(View(items=[Item("A listing, with a photo", photo=self._photo)])))
        for _look in range(LOOKS_AT_A_NEW_PHOTO - 1):
            if not (await _try("", post)).refusal:
                return
            await asyncio.sleep(BETWEEN_LOOKS)
        await post()

    async def _a_colleague(self) -> str:
        """A stream in a channel must be for somebody."""
        for user in (await self._call("users.list", limit=200))["members"]:
            if profiles.account_type(user, self._team_id) in STAFF:
                return str(user["id"])
        raise Undeliverable("nobody to stream to")

    async def _post(self, text: str, drawn: list[Json]) -> Json:
        where = {"channel": self._place.channel, "thread_ts": self._place.thread_ts}
        return await self._call("chat.postMessage", **where, text=text, blocks=drawn, **INERT, **history.marking(_MARK))

    async def _replace(self, ts: str, text: str) -> None:
        """With all that an answer may have, since Slack may take one kind of block in an edit and not another."""
        drawn = [*blocks.markdown(text), *_BLOCKS["a card"], *_BLOCKS["buttons"], *_BLOCKS["a table"]]
        drawn += _BLOCKS["feedback buttons"]
        await self._call("chat.update", channel=self._place.channel, ts=ts, text=text, blocks=drawn, parse="none")

    async def _call(self, method: str, **arguments: Any) -> Json:
        try:
            return await retrying()(request, self._client, method, **arguments)
        except Later as later:
            raise Undeliverable(str(later)) from None


async def _try(what: str, step: Callable[[], Awaitable[object]]) -> Finding:
    try:
        await step()
    except (Later, Undeliverable) as refusal:
        return Finding(what, str(refusal))
    return Finding(what, None)
