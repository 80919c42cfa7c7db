"""The first step of an event: who it is from, whether it may go on, and what it adds to the transcript."""

import re
from collections.abc import Sequence

from bot.agent import closing, decisions, items
from bot.agent.ports import Attachment
from bot.agent.turn import Turn
from store.brokerage import documents
from store.chat import inbox
from store.chat.approvals import CardState
from store.chat.events import Click, Command, Message, Note, Withdrawal
from store.chat.posts import PrivateNote, Reply
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import team, usage
from store.firm.members import Member, Profile
from tools.kit.results import Refusal
from tools.language.detection import language_of
from tools.language.phrases import LANGUAGES, _, say
from tools.language.text import one_line, shorten

MAX_MESSAGE = 12_000
_DEFAULT = re.compile(r'\b(\w+)=(?:["“](.+?)["”]|([^\s,]+))')


def begin(db: Db, turn: Turn, attachments: Sequence[Attachment]) -> None:
    what, author = turn.event.what, turn.author
    if isinstance(what, Note):
        turn.append(items.data(what.news), private=what.is_for_a_manager)
        db.customers_shown.update(what.customers)
        closing.finish(db, turn, "noted")
    elif isinstance(what, Withdrawal):
        decisions.withdraw(db, turn, CardState(what.ending))
    elif turn.is_superseded:
        closing.finish(db, turn, "ignored")
    elif not author or not author.is_staff:
        _turn_away(db, turn)
    elif isinstance(what, Click):
        decisions.click(db, turn, author, what)
    elif isinstance(what, Command):
        _add_what_was_said(db, turn, author, f"(used {what.tool} directly)")
        turn.append(items.call(what.tool, what.arguments))
    else:
        _message(db, turn, author, what, attachments)
    db.change(turn.event, started=True)


def remember(db: Db, turn: Turn, user_id: str, profile: Profile) -> None:
    member = team.remember(db, user_id, profile, turn.rules.policy.timezone)
    if user_id == turn.event.author:
        turn.author = member
    if user_id == turn.origin.author:
        turn.requester = member


def _turn_away(db: Db, turn: Turn) -> None:
    sorry = _("Sorry, I work only with full members of this workspace.")
    text = " ".join(say(sorry, language) for language in LANGUAGES)
    address = turn.address_of(turn.event, None)
    if isinstance(turn.event.what, Message):
        turn.post(db, Reply(text=text), address)
    else:
        turn.post(db, PrivateNote(text=text), address._replace(user=turn.event.author))
    closing.finish(db, turn, "turned_away")


def _message(db: Db, turn: Turn, author: Member, message: Message, attachments: Sequence[Attachment]) -> None:
    _follow_language(db, author, message.text)
    readable = [file for file in attachments if turn.rules.registry.reader_of(file.name)]
    if limit := _limit_passed(db, turn, message, needs_model=not readable):
        turn.post(db, Reply(text=say(limit, author.language)))
        closing.finish(db, turn, "over_limit")
        return
    unread = [file.name for file in attachments if file not in readable]
    lines = [message.text, *(f"(attached {name}, which you cannot read)" for name in unread)]
    _add_what_was_said(db, turn, author, "\n".join(lines))
    if not readable:
        return
    inbox.revise(db, turn.event, message.model_copy(update={"manual": True}))
    for attachment in readable:
        _offer_file(db, turn, attachment, message.text)
    for name in unread:
        turn.keep_for_the_reply("", Refusal(_("{file} is not a kind of file that I read.", file=name)))


def _follow_language(db: Db, author: Member, text: str) -> None:
    if text.isascii() and author.language == "en":
        return  # Nothing to work out.
    language = language_of(text)
    if language and language != author.language:
        db.change(author, language=language)


def _limit_passed(db: Db, turn: Turn, message: Message, *, needs_model: bool) -> str | None:
    rules = turn.rules
    longest = min(MAX_MESSAGE, rules.context_tokens // 2)
    if len(message.text) > longest:
        return _("That message is too long: the limit is {limit:,} characters.", limit=longest)
    if inbox.messages_in_minute_up_to(db, turn.event) > rules.messages_per_minute:
        return _(
            "You are over the limit of {limit} messages a minute, so I skipped that one. Please wait a little.",
            limit=rules.messages_per_minute,
        )
    if needs_model and usage.tokens_today(db) >= rules.daily_tokens:
        return _(
            "The firm has used its daily budget of {limit:,} tokens. It resets at midnight UTC; buttons still work.",
            limit=rules.daily_tokens,
        )
    return None


def _add_what_was_said(db: Db, turn: Turn, author: Member, text: str) -> None:
    """The clock and the speaker go here, and not in the instructions, which must stay the same to be cached."""
    zone = turn.rules.policy.zone(db.org, author)
    sent = turn.event.at.astimezone(zone)
    turn.append(items.said(f"[{author.name}, {author.role}, wrote on {sent:%A %Y-%m-%d at %H:%M} ({zone}):]\n{text}"))
    if not turn.conversation.title:
        turn.change(title=shorten(one_line(text), 80) or "…")


def _offer_file(db: Db, turn: Turn, file: Attachment, text: str) -> None:
    """A file needs no model: its kind says which tool is meant, and "city=Cairo" beside it is an option."""
    registry, is_manager = turn.rules.registry, bool(turn.author and turn.author.is_manager)
    tool = registry.reader_of(file.name, is_manager=is_manager) or registry.reader_of(file.name)
    assert tool
    arguments: Json = {} if file.problem else {"file": documents.keep_upload(db, file.name, file.content)}
    takes = tool.parameters.model_fields.keys() - {"file", "set", "map"}
    for name, quoted, bare in _DEFAULT.findall(text):
        if name in takes:
            arguments[name] = quoted or bare
        elif "set" in tool.parameters.model_fields:
            arguments.setdefault("set", []).append(f"{name}={quoted or bare}")
    call = items.call(tool.name, arguments)
    turn.append(call)
    if file.problem:
        refusal = Refusal(file.problem)
        turn.append(items.output(call["call_id"], refusal.as_json()))
        turn.keep_for_the_reply(tool.name, refusal)
