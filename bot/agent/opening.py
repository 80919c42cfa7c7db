"""The first step of an event: who it is from, whether it may go on, and what it adds to the transcript."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from bot.agent import closing, decisions, items
from bot.agent.ports import Attachment
from bot.agent.turn import Turn
from bot.phrases import say
from store import documents, inbox, members, usage
from store.db import Db
from store.members import Profile
from store.posts import Reply, Whisper
from store.tables import Json, Member
from tools import documents as document_tools
from tools.importing import tables
from tools.language.text import is_arabic, one_line, shorten

MAX_MESSAGE = 12_000
MAX_FILES = 10
_DEFAULT = re.compile(r'\b(\w+)=(?:["“](.+?)["”]|([^\s,]+))')
_READERS = dict.fromkeys(tables.SUFFIXES, "import_listings") | dict.fromkeys(document_tools.SUFFIXES, "add_document")


def readable_files(payload: Json) -> list[Json]:
    """And those whose name is not yet known."""
    return [file for file in payload.get("files", ()) if is_readable(file["name"]) or not file["name"]][:MAX_FILES]


def is_readable(name: str) -> bool:
    return bool(_reader(name))


def begin(db: Db, turn: Turn, attachments: Sequence[Attachment]) -> None:
    event = turn.event
    if event.kind == "note":
        turn.append(items.data(event.payload))
        closing.finish(db, turn, "noted")
    elif event.kind == "withdrawal":
        decisions.withdraw(db, turn, event.payload["ending"])
    elif not turn.author or not turn.author.is_staff:
        _turn_away(db, turn)
    elif event.kind == "click":
        decisions.click(db, turn, turn.author)
    elif event.kind == "command":
        _say(db, turn, turn.author, f"(used {event.payload['tool']} directly)")
        turn.append(items.call(event.payload["tool"], event.payload["arguments"]))
    else:
        _message(db, turn, turn.author, attachments)
    db.change(event, started=True)


def remember_author(db: Db, turn: Turn, profile: Profile) -> None:
    turn.author = members.remember(db, turn.event.author or "", profile, turn.rules.policy.timezone)
    if turn.origin.author == turn.event.author:
        turn.requester = turn.author


def _turn_away(db: Db, turn: Turn) -> None:
    text = "Sorry, I work only with full members of this workspace. عذرًا، أعمل فقط مع أعضاء مساحة العمل هذه."
    address = turn.address_of(turn.event, None)
    if turn.event.kind == "message":
        turn.post(db, Reply(text=text), address)
    else:
        turn.post(db, Whisper(text=text), address._replace(user=turn.event.author))
    closing.finish(db, turn, "turned_away")


def _message(db: Db, turn: Turn, author: Member, attachments: Sequence[Attachment]) -> None:
    payload, rules = turn.event.payload, turn.rules
    text: str = payload["text"]
    if re.search(r"[^\W\d_]{3}", text) and (language := "ar" if is_arabic(text) else "en") != author.language:
        db.change(author, language=language)
    if len(text) > (most := min(MAX_MESSAGE, rules.context_tokens // 2)):
        refusal = say(author.language, "That message is too long: the limit is {limit:,} characters.", limit=most)
    elif inbox.messages_in_minute_up_to(db, turn.event) > rules.messages_per_minute:
        limit = "You are over the limit of {limit} messages a minute, so I skipped that one. Please wait a little."
        refusal = say(author.language, limit, limit=rules.messages_per_minute)
    elif not attachments and usage.tokens_today(db) >= rules.daily_tokens:
        limit = "The firm has used its daily budget of {limit:,} tokens. It resets at midnight UTC; buttons still work."
        refusal = say(author.language, limit, limit=rules.daily_tokens)
    else:
        names = (file["name"] for file in payload.get("files", ()))
        unread = (f"(attached {name}, which you cannot read)" for name in names if name and not is_readable(name))
        _say(db, turn, author, "\n".join([text, *unread]))
        _offer_files(db, turn, attachments)
        return
    turn.post(db, Reply(text=refusal))
    closing.finish(db, turn, "over_limit")


def _say(db: Db, turn: Turn, author: Member, text: str) -> None:
    """The clock and the speaker go here, and not in the instructions, which must stay the same to be cached."""
    sent = turn.event.at.astimezone(zone := turn.rules.policy.zone(db.org, author))
    turn.append(items.said(f"[{author.name}, {author.role}, wrote on {sent:%A %Y-%m-%d at %H:%M} ({zone}):]\n{text}"))
    if not turn.conversation.title:
        turn.change(title=shorten(one_line(text), 80) or "…")


def _offer_files(db: Db, turn: Turn, attachments: Sequence[Attachment]) -> None:
    """A file needs no model: its kind says which tool is meant, and "city=Cairo" beside it is a default."""
    if attachments:
        db.change(turn.event, payload=turn.event.payload | {"manual": True})
    for name, content, problem in attachments:
        tool = _reader(name) or ""
        arguments: Json = {} if problem else {"file": documents.keep_upload(db, name, content)}
        if tool == "import_listings" and (defaults := _DEFAULT.findall(turn.event.payload["text"])):
            arguments["set"] = [f"{field}={quoted or bare}" for field, quoted, bare in defaults]
        turn.append(call := items.call(tool, arguments))
        if problem:
            turn.append(items.output(call["call_id"], {"error": problem}))


def _reader(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())
