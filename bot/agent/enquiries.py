"""What must be asked of a surface before an event can begin: who its people are now, and its files."""

from datetime import datetime, timedelta

from bot.agent.ports import Attachment, Surface, Unreachable
from bot.agent.turn import Turn
from bot.app.telemetry import report
from store.chat.events import File, Message, Press
from store.firm.members import Profile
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


def has_files_to_read(turn: Turn) -> bool:
    return any(_may_be_fetched(turn, file) for file in _files(turn))


async def attachments(surface: Surface, turn: Turn, now: datetime) -> list[Attachment]:
    """One for each file, so that none is passed over in silence."""
    found, fetched = [], 0
    for file in _files(turn):
        if not _may_be_readable(turn, file):
            found.append(Attachment(file.name))
        elif not _may_be_fetched(turn, file):
            found.append(Attachment(file.name, problem=_("Only a manager can add a sheet or document.")))
        elif fetched == MAX_FILES:
            about = {"file": file.name, "limit": MAX_FILES}
            problem = _("{file} was not read: the limit is {limit} files a message. Send it again.", **about)
            found.append(Attachment(file.name, problem=problem))
        else:
            found.append(await _fetch(surface, turn, file, now))
            fetched += 1
    return found


async def _fetch(surface: Surface, turn: Turn, file: File, now: datetime) -> Attachment:
    try:
        return await surface.fetch(turn.event.org_id, file)
    except Unreachable:
        if now - turn.event.received_at < WAIT_FOR_A_FILE:
            raise
        return Attachment(file.name, problem=_("{file} could not be fetched. Please send it again.", file=file.name))


def _files(turn: Turn) -> list[File]:
    return turn.event.what.files if isinstance(turn.event.what, Message) else []


def _may_be_fetched(turn: Turn, file: File) -> bool:
    if not turn.author or not turn.author.is_staff or turn.is_superseded:
        return False
    return not file.name or bool(turn.rules.registry.reader_of(file.name, is_manager=turn.author.is_manager))


def _may_be_readable(turn: Turn, file: File) -> bool:
    """Its name may not be known until it is fetched."""
    return not file.name or bool(turn.rules.registry.reader_of(file.name))
