"""Putting a file into Slack, once."""

from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack.api import Place, Slack
from bot.surfaces.slack.downloads import transfer_options
from store.brokerage.documents import Upload
from store.chat.outbox import OutboxEntry
from store.chat.posts import Handout
from store.engine.db import Db
from store.engine.tables import Json

Call = Callable[..., Awaitable[Json]]  # A method of the Web API, in one workspace.

LOOKS_FOR_A_SHARE = 4


async def hand_out(slack: Slack, entry: OutboxEntry, place: Place, post: Handout) -> None:
    """The file's id is stored before it is shared, so that after a crash we can ask whether it was."""
    org_id, call = entry.org_id, partial(slack.call, entry.org_id)
    if entry.posted_as and await _is_shared(call, entry.posted_as):
        return
    if entry.posted_as and entry.attempts <= LOOKS_FOR_A_SHARE:
        raise Later("a file may be on its way", in_doubt=True)  # Slack shares it a little after it is asked to.
    if not (upload := await slack.database.run(org_id, Db.get, Upload, post.upload_id)):
        raise Undeliverable("too late")
    file_id = await send_bytes(call, slack.session, post.name, upload.content)
    await slack.database.run(org_id, Db.change, entry, expecting="attempts", posted_as=file_id)
    await share(call, place, file_id, post.name)


async def send_bytes(call: Call, http: aiohttp.ClientSession, name: str, content: bytes) -> str:
    """Gives the id of a file that nobody can see yet."""
    try:
        ticket = await call("files.getUploadURLExternal", filename=name, length=len(content))
    except Undeliverable as refusal:
        if str(refusal) == "missing_scope":
            raise Undeliverable("the app lacks the files:write scope: add it, and reinstall") from None
        raise
    try:
        async with http.post(ticket["upload_url"], data=content, **transfer_options()) as response:
            response.raise_for_status()
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Later(type(error).__name__) from None
    return str(ticket["file_id"])


async def share(call: Call, place: Place, file_id: str, title: str) -> None:
    where = {"channel_id": place.channel, "thread_ts": place.thread_ts}
    await call("files.completeUploadExternal", files=[{"id": file_id, "title": title}], **where)


async def _is_shared(call: Call, file_id: str) -> bool:
    try:
        return bool((await call("files.info", file=file_id))["file"].get("shares"))
    except Undeliverable:
        return False
