"""All that a Slack message holds: its words, its files, the tables pasted into it and the messages forwarded in it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from bot.surfaces.slack import text, withholding
from store.chat.events import File, Message, Quotation, Rows, Transcript
from store.engine.tables import Json
from tools.language.calendar_addresses import speaks_of_a_calendar, without_calendar_addresses
from tools.language.text import one_line, storable

PARTS = ("text", "files", "attachments", "blocks")
_AUDIO = (".m4a", ".mp3", ".ogg", ".oga", ".opus", ".wav", ".flac", ".aac", ".amr")
_AFTER_A_FILES_ID = re.compile(r"/(?:edit|view)\b|[?#]")


def of(event: Json, bot_user_id: str) -> Message:
    attachments = event.get("attachments") or ()
    own = [event, *(each for each in attachments if not _is_a_message(each))]
    return Message(
        text=_with_addresses(text.typed(event.get("text") or "", bot_user_id), event),
        files=_files_in_slack(event),
        tables=[table for each in own for table in _tables(each.get("blocks"))],
        quotations=[_forwarded(each) for each in attachments if _is_a_message(each)],
    )


def earlier(message: Json) -> list[Quotation]:
    """A message of a thread, and those that it forwards."""
    whole = of(without_secrets(message), "")
    author = message.get("user") or message.get("username") or ""
    said = Quotation(
        how="earlier in this thread", author=author, text=whole.text, files=whole.files, tables=whole.tables
    )
    return [said, *(each.model_copy(update={"how": said.how}) for each in whole.quotations)]


def without_secrets(event: Json) -> Json:
    whole = of(event, "")
    is_about_a_calendar = speaks_of_a_calendar(whole.text, *(each.text for each in whole.quotations))
    return dict(withholding.withheld(event, is_about_a_calendar=is_about_a_calendar))


def addresses_missing_from(written: str, message: Json) -> list[str]:
    """Those of its files that are kept outside Slack. The writer's own link to one is better: it names the tab."""
    files = (each for each in message.get("files") or () if _is_external(each))
    addresses = (without_calendar_addresses(each["url_private"]) for each in files)
    return [each for each in addresses if _AFTER_A_FILES_ID.split(each)[0] not in written]


def file_of(file: Json) -> File:
    name = storable(file.get("name") or "")[-200:]
    is_a_voice_note = file.get("subtype") == "slack_audio"
    transcript = transcript_of(file)
    return File(
        id=file.get("id"),
        name=name,
        size=file.get("size"),
        url=file.get("url_private_download") or file.get("url_private"),
        is_audio=is_a_voice_note or str(file.get("mimetype")).startswith("audio/") or name.lower().endswith(_AUDIO),
        transcript=transcript.words or None,
        transcript_language=transcript.language,
        is_a_voice_note=is_a_voice_note,
    )


def transcript_of(file: Json) -> Transcript:
    """It has words only if its preview holds them all."""
    transcription = file.get("transcription") or {}
    status, preview = transcription.get("status"), transcription.get("preview") or {}
    is_whole = status == "complete" and not preview.get("has_more")
    return Transcript(
        words=storable(preview.get("content") or "").strip() if is_whole else "",
        language=str(transcription.get("locale") or "")[:2].lower() or None,
        is_pending=status in ("none", "processing"),
    )


def words_of_subtitles(vtt: bytes) -> str:
    """In WebVTT, each cue's words are under the line that times it."""
    cues = re.split(r"\n\s*\n", vtt.decode(errors="replace").replace("\r", ""))
    said = (cue.partition("-->")[2].partition("\n")[2] for cue in cues)
    return one_line(storable(html.unescape(re.sub(r"<[^>]*>|(?m:^- )", "", "\n".join(said)))))


def _is_external(file: Json) -> bool:
    """As a sheet in Google Drive is. Slack has only its address."""
    return bool(file.get("is_external") or file.get("mode") == "external") and bool(file.get("url_private"))


def _files_in_slack(message: Json) -> list[File]:
    return [file_of(each) for each in message.get("files") or () if not _is_external(each)]


def _with_addresses(written: str, message: Json) -> str:
    return storable("\n".join([written, *addresses_missing_from(written, message)]).strip())


def _is_a_message(attachment: Json) -> bool:
    """A forward, or a link to a message. The preview of a web page is neither."""
    return bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def _forwarded(attachment: Json) -> Quotation:
    blocks = [block for each in attachment.get("message_blocks") or () for block in each["message"].get("blocks") or ()]
    written = text.typed(attachment.get("text") or "", "") or _words(
        [each for each in blocks if each["type"] != "table"]
    )
    return Quotation(
        how="forwarded",
        author=storable(attachment.get("author_name") or attachment.get("author_id") or ""),
        text=_with_addresses(written, attachment),
        files=_files_in_slack(attachment),
        tables=list(_tables([*blocks, *(attachment.get("blocks") or ())])),
    )


def _tables(blocks: list[Json] | None) -> Iterator[Rows]:
    for block in blocks or ():
        if block.get("type") == "table" and block.get("rows"):
            yield [[storable(_words(cell)).strip() for cell in row or ()] for row in block["rows"]]


def _words(node: Any) -> str:
    """The leaves of rich text. A number's value is exact, where its text may be rounded."""
    if isinstance(node, list):
        return "".join(map(_words, node))
    if not isinstance(node, dict):
        return str(node or "")
    if node.get("type") == "raw_number" and not _says_more_than_its_value(node):
        return format(node["value"], ".15g")
    if node.get("type") == "rich_text":
        return "\n".join(map(_words, node.get("elements") or ()))
    return _words(node.get("elements") or node.get("text") or node.get("url"))


def _says_more_than_its_value(cell: Json) -> bool:
    """As a currency, a percentage, a date and a phone's leading zero do."""
    shown = str(cell.get("text") or "1").strip()
    is_plain = shown.rstrip("KkMm").replace(",", "").replace(".", "", 1).lstrip("-").isdecimal()
    return not isinstance(cell.get("value"), int | float) or not is_plain or shown.startswith("0")
