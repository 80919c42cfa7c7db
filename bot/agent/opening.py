"""The first step of an event: who it is from, whether it may go on, and what it adds to the transcript."""

import re
from collections.abc import Mapping

from bot.agent import closing, decisions, items, thinking
from bot.agent.enclosures import Enclosure, Enclosures
from bot.agent.gathering import Gathered
from bot.agent.turn import Turn
from store.chat import inbox, upcoming
from store.chat.approvals import CardState
from store.chat.events import Click, Command, Message, Note, Withdrawal
from store.chat.posts import PrivateNote, Reply
from store.engine.db import Db
from store.firm import access, team
from store.firm.members import Member, Profile
from tools.kit.results import Refusal
from tools.language.detection import language_of
from tools.language.phrases import LANGUAGES, _, joined, say
from tools.language.text import one_line, shorten

MAX_MESSAGE = 12_000

_SEPARATORS = re.compile(r"[\[\],\s]+")  # Of a message's header. With them, a name could forge one, or pass for data.


def begin(db: Db, turn: Turn, gathered: Gathered) -> None:
    what, author = turn.event.what, turn.author
    if isinstance(what, Note):
        turn.append(items.data(what.news), circle=what.private_to)
        db.customers_shown.update(what.customers)
        thinking.narrow_if_full(turn)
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
        _add_what_was_said(turn, author, f"(used {what.tool} directly)")
        turn.append(items.call(what.tool, what.arguments))
    else:
        _message(db, turn, author, what, gathered)
    turn.change_the_event(started=True)


def begin_plainly(db: Db, turn: Turn, profiles: Mapping[str, Profile]) -> None:
    remember(db, turn, profiles)
    begin(db, turn, Gathered())


def remember(db: Db, turn: Turn, profiles: Mapping[str, Profile]) -> None:
    for user_id, profile in profiles.items():
        known = turn.author if user_id == turn.event.author else turn.requester
        if known and turn.org.timezone and not team.news_in(profile, known):
            db.change(known, checked_at=db.now)
            continue
        member = team.remember(db, user_id, profile, turn.rules.policy.timezone)
        turn.org = db.org  # It may have taken their zone.
        if user_id == turn.event.author:
            turn.author = member
        if user_id == turn.origin.author:
            turn.requester, turn.access = member, access.of(db, member)


def _turn_away(db: Db, turn: Turn) -> None:
    sorry = _("Sorry, I work only with full members of this workspace.")
    text = " ".join(say(sorry, language) for language in LANGUAGES)
    address = turn.address_of(turn.event, None)
    if isinstance(turn.event.what, Message):
        turn.post(db, Reply(text=text), address)
    else:
        turn.post(db, PrivateNote(text=text), address._replace(user=turn.event.author))
    closing.finish(db, turn, "turned_away")


def _message(db: Db, turn: Turn, author: Member, message: Message, gathered: Gathered) -> None:
    text = "\n".join(filter(None, [message.text, *(each.heard for each in gathered.spoken)]))
    _follow_language(db, author, text)
    enclosures = Enclosures.of(db, turn, message, gathered)
    asked_for = enclosures.asked_for(text)
    if limit := _limit_passed(db, turn, text, needs_model=not asked_for):
        turn.post(db, Reply(text=say(limit, author.language)))
        closing.finish(db, turn, "over_limit")
        return
    if remarks := _remarks(gathered):
        turn.post(db, Reply(text=say(remarks, author.language)))
    news = enclosures.news()
    if not (text or news or enclosures.unread) and remarks:
        closing.finish(db, turn, "answered")
        return

    # With all that was heard and quoted, since erasing a customer looks for them here.
    whole = {"text": text, "quotations": [each for each, _files in gathered.quoted], "manual": bool(asked_for)}
    if (revised := message.model_copy(update=whole)) != message:
        inbox.revise(db, turn.event, revised)
    if news and (message.quotations or not asked_for):
        turn.append(news)
    lines = [text, *(f"(attached {name}, which you cannot read)" for name in enclosures.unread)]
    _add_what_was_said(turn, author, "\n".join(lines))
    if not asked_for:
        enclosures.offer()
        return
    for each in asked_for:
        _read(db, turn, each)
    for name in enclosures.unread:
        turn.keep_for_the_reply(db, "", Refusal(_("{file} is not a kind of file that I read.", file=name)))


def _remarks(gathered: Gathered) -> str:
    """What was heard, so that a mishearing is seen at once, and what could not be heard or read."""
    said: list[str | None] = []
    for each in (*gathered.spoken, *gathered.own):
        if each.heard:
            said.append(_("🎙 I heard: “{words}”", words=shorten(each.heard, MAX_MESSAGE)))
        elif each.is_audio or each in gathered.spoken:
            said.append(each.problem)
    if gathered.missed_the_thread:
        said.append(_("I could not read the earlier messages of this thread, so I am answering without them."))
    return joined("\n", said)


def _follow_language(db: Db, author: Member, text: str) -> None:
    if text.isascii() and author.language == "en":
        return  # Nothing to work out.
    language = language_of(text)
    if language and language != author.language:
        db.change(author, language=language)


def _limit_passed(db: Db, turn: Turn, text: str, *, needs_model: bool) -> str | None:
    rules = turn.rules
    longest = min(MAX_MESSAGE, rules.context_tokens // 2)
    if len(text) > longest:
        return _("That message is too long: the limit is {limit:,} characters.", limit=longest)
    spent = upcoming.spent_up_to(db, turn.event)
    if spent.messages_this_minute > rules.messages_per_minute:
        return _(
            "You are over the limit of {limit} messages a minute, so I skipped that one. Please wait a little.",
            limit=rules.messages_per_minute,
        )
    if needs_model and spent.tokens_today >= rules.daily_tokens:
        return _(
            "The firm has used its daily budget of {limit:,} tokens. It resets at midnight UTC; buttons still work.",
            limit=rules.daily_tokens,
        )
    return None


def _add_what_was_said(turn: Turn, author: Member, text: str) -> None:
    """The clock and the speaker go here, and not in the instructions, which must stay the same to be cached."""
    zone = turn.rules.policy.zone(turn.org, author)
    sent = turn.event.at.astimezone(zone)
    name, role = _SEPARATORS.sub(" ", author.name).strip(), turn.access.rank.name.lower()
    turn.append(items.said(f"[{name}, {role}, wrote on {sent:%A %Y-%m-%d at %H:%M} ({zone}):]\n{text}"))
    if not turn.conversation.title:
        turn.change(title=shorten(one_line(text), 80) or "…")


def _read(db: Db, turn: Turn, enclosure: Enclosure) -> None:
    call = items.call(enclosure.tool.name, enclosure.arguments)
    turn.append(call)
    if enclosure.problem:
        refusal = Refusal(enclosure.problem)
        turn.append(items.output(call["call_id"], refusal.as_json()))
        turn.keep_for_the_reply(db, enclosure.tool.name, refusal)
