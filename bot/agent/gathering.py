"""What must be asked of a surface before an event can begin: who its people are now, and all that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.agent import hearing
from bot.agent.ports import Attachment, Model, Surface, Unreachable
from bot.agent.turn import Turn
from bot.app.telemetry import report
from store.chat.events import File, Message, Press, Quotation, Transcript
from store.firm.members import Profile
from tools.language.calendar_addresses import speaks_of_a_calendar, without_calendar_addresses
from tools.language.phrases import _

MAX_FILES = 10
WAIT_FOR_A_FILE = timedelta(minutes=10)


async def profiles(surface: Surface, turn: Turn, now: datetime) -> dict[str, Profile]:
    """Of the author and the requester, unless they were asked about just now."""
    found = {}
    for event, known in ((turn.event, turn.author), (turn.origin, turn.requester)):
        if not event.author or event.author in found or (known and known.is_current(now)):
            continue
        team = event.what.team if isinstance(event.what, Message | Press) else None
        try:
            found[event.author] = await surface.identify(event.org_id, event.author, team)
        except Exception as error:
            if not known:
                raise
            report("going by the stored profile", error)
            break
    return found


class Gathered(NamedTuple):
    """All that came with a message."""

    own: Sequence[Attachment] = ()  # One for each of its files, so that none is passed over in silence.
    spoken: Sequence[Attachment] = ()  # Its voice notes, which are not among those.
    quoted: Sequence[tuple[Quotation, list[Attachment]]] = ()
    missed_the_thread: bool = False


def is_plain(turn: Turn) -> bool:
    """Whether it is only words, as most are: there is nothing to gather, and no tool to run."""
    what = turn.event.what
    return isinstance(what, Message) and not (what.has_enclosures or what.joins)


def takes_a_while(turn: Turn) -> bool:
    what = turn.event.what
    return isinstance(what, Message) and _is_heeded(turn) and any(_may_be_fetched(turn, each) for each in what.files)


@dataclass
class Gathering:
    surface: Surface
    model: Model
    turn: Turn
    now: datetime
    _fetched: int = 0

    async def everything(self) -> Gathered:
        message = self.turn.event.what
        if not isinstance(message, Message) or not _is_heeded(self.turn):
            return Gathered()
        own = [await self._attachment(each) for each in message.files if not each.is_a_voice_note]
        spoken = [await self._attachment(each) for each in message.files if each.is_a_voice_note]
        forwarded = [(each, [await self._attachment(file) for file in each.files]) for each in message.quotations]
        earlier = await self.surface.thread_before(self.turn.event.org_id, message.joins) if message.joins else []
        earlier = earlier and _without_calendar_addresses(earlier, message)
        # Of a thread's files, only the latest can be what "this" means.
        latest = next((each for each in reversed(earlier or []) if each.files), None)
        its_files = [await self._attachment(file) for file in latest.files] if latest else []
        thread = [(each, its_files if each is latest else []) for each in earlier or []]
        return Gathered(own, spoken, [*thread, *forwarded], missed_the_thread=earlier is None)

    async def _attachment(self, file: File) -> Attachment:
        if not _may_be_readable(self.turn, file):
            return Attachment(file.name)
        if not _may_be_fetched(self.turn, file):
            return Attachment(file.name, problem=_("Only a manager can add a document."))
        if self._fetched == MAX_FILES:
            about = {"file": file.name, "limit": MAX_FILES}
            problem = _("{file} was not read: the limit is {limit} files a message. Send it again.", **about)
            return Attachment(file.name, problem=problem)
        self._fetched += 1
        fetched = await self._fetch(file)
        return await self._hear(file, fetched) if file.is_audio or fetched.is_audio else fetched

    async def _fetch(self, file: File) -> Attachment:
        try:
            return await self.surface.fetch(self.turn.event.org_id, file)
        except Unreachable:
            if self.now - self.turn.event.received_at < WAIT_FOR_A_FILE:
                raise
            problem = _("{file} could not be fetched. Please send it again.", file=file.name)
            return Attachment(file.name, problem=problem)

    async def _hear(self, file: File, fetched: Attachment) -> Attachment:
        transcript = Transcript(file.transcript, file.transcript_language) if file.transcript else fetched.transcript
        audio = fetched._replace(is_audio=True, transcript=transcript)
        return await hearing.hear(audio, self.model, self.turn.language, self.now - self.turn.event.received_at)


def _without_calendar_addresses(thread: list[Quotation], message: Message) -> list[Quotation]:
    """One message may give an address, and another say that it is a calendar's."""
    if not speaks_of_a_calendar(message.text, *(each.text for each in thread)):
        return thread
    return [
        each.model_copy(update={"text": without_calendar_addresses(each.text, is_about_a_calendar=True)})
        for each in thread
    ]


def _is_heeded(turn: Turn) -> bool:
    return bool(turn.author and turn.author.is_staff and not turn.is_superseded)


def _may_be_fetched(turn: Turn, file: File) -> bool:
    reader = turn.rules.registry.reader_of(file.name, turn.access.rank)
    return file.is_audio or not file.name or bool(reader)


def _may_be_readable(turn: Turn, file: File) -> bool:
    """Its name may not be known until it is fetched."""
    return file.is_audio or not file.name or bool(turn.rules.registry.reader_of(file.name))
