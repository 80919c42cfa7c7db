"""Slack, as the loop sees it: who someone is, their files, and a place to show progress."""

from collections import Counter

from bot.agent.ports import Attachment, Live, Unreachable
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack import contents, profiles
from bot.surfaces.slack.api import INERT, Slack, next_cursor
from bot.surfaces.slack.downloads import download
from bot.surfaces.slack.live import Draft
from bot.surfaces.slack.lookups import Lookups
from bot.surfaces.slack.text import safe
from store.chat.events import File, Quotation, ThreadPlace, Transcript
from store.chat.inbox import Event
from store.chat.posts import Address
from store.engine.tables import Json
from store.firm.members import Profile
from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _

MOST_PAGES = 5
_PICTURES_THAT_SLACK_DRAWS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")  # How PNG, JPEG and GIF begin.


class SlackSurface:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._users = Lookups(self._user)
        self._open_drafts: Counter[int] = Counter()

    async def identify(self, org_id: int, user_id: str, team_id: str | None) -> Profile:
        own_team = (await self._slack.org(org_id)).team_id
        try:
            user = await self._users(org_id, user_id)
        except Later as later:
            raise Unreachable(str(later)) from None
        # A Grid org's id says nothing about which of its workspaces someone is in.
        stated = {"team_id": team_id} if team_id and team_id != own_team and not team_id.startswith("E") else {}
        return profiles.of(user_id, user | stated, own_team)

    async def fetch(self, org_id: int, file: File) -> Attachment:
        name, transcript = file.name, None
        try:
            if not file.url or file.is_a_voice_note:  # A transcript may have been finished since.
                about = (await self._slack.call(org_id, "files.info", file=file.id))["file"]
                file, name = contents.file_of(about), name or contents.file_of(about).name
                transcript = await self._transcript(org_id, about) if file.is_audio else None
            uploads.check_size(name, file.size or 0)
            content = await download(self._slack, org_id, name, file.url or "")
            surface_id = file.id if content.startswith(_PICTURES_THAT_SLACK_DRAWS) else None
            return Attachment(name, content, surface_id=surface_id, is_audio=file.is_audio, transcript=transcript)
        except Refusal as refusal:
            return Attachment(name, problem=refusal.reason, is_audio=file.is_audio, transcript=transcript)
        except Later as later:
            raise Unreachable(str(later)) from None
        except Undeliverable:
            return Attachment(name, problem=_("{file} could not be fetched. Please send it again.", file=name))

    async def thread_before(self, org_id: int, message: ThreadPlace) -> list[Quotation] | None:
        """Slack may allow one call a minute, and nobody should wait for the next."""
        query: Json = {"channel": message.channel, "ts": message.thread_ts, "latest": message.ts, "limit": 200}
        found: list[Json] = []
        for _page in range(MOST_PAGES):
            try:
                page = await self._slack.call(org_id, "conversations.replies", **query)
            except (Later, Undeliverable):
                break
            found += [each for each in page.get("messages", ()) if float(each["ts"]) < float(message.ts)]
            query["cursor"] = next_cursor(page)
            if not query["cursor"]:
                once_each = {each["ts"]: each for each in found}.values()  # Every page may begin with the parent.
                return [quotation for each in once_each for quotation in contents.earlier(each)]
        return None

    async def tell_at_once(self, org_id: int, address: Address, text: str) -> None:
        try:
            channel, thread_ts, _is_private = await self._slack.place(org_id, address)
            await self._slack.call(
                org_id, "chat.postMessage", channel=channel, thread_ts=thread_ts, text=safe(text), **INERT
            )
        except (Later, Undeliverable) as failure:
            raise Unreachable(str(failure)) from None

    def watch(self, event: Event, address: Address, *, quiet: bool) -> Live:
        return Draft(self._slack, self._open_drafts, event, address, quiet=quiet)

    async def _transcript(self, org_id: int, file: Json) -> Transcript:
        transcript = contents.transcript_of(file)
        return transcript._replace(words=transcript.words or await self._subtitles(org_id, file))

    async def _subtitles(self, org_id: int, file: Json) -> str:
        """The whole of a transcript whose preview is cut short."""
        if (file.get("transcription") or {}).get("status") != "complete" or not file.get("vtt"):
            return ""
        try:
            return contents.words_of_subtitles(await download(self._slack, org_id, "", file["vtt"]))
        except Refusal:
            return ""

    async def _user(self, org_id: int, user_id: str) -> Json:
        try:
            return dict((await self._slack.call(org_id, "users.info", user=user_id))["user"])
        except Undeliverable as refusal:
            if str(refusal) in ("user_not_found", "user_not_visible"):
                return {"is_stranger": True}
            raise
