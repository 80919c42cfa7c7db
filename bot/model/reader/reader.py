"""From a message to what is done about it: a call, two calls, a question or a civil line."""

from collections.abc import Sequence
from functools import partial

from bot.agent import items
from bot.model.reader import courtesies, forwards, replies, retractions, safeguards, splitting
from bot.model.reader.ranking import Ranking, rank
from bot.model.reader.thread import CONSENT, Call, Thread
from store.chat.conversations import Entry
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.registry import Registry
from tools.language.message import Message

_INITIALS = {"y": "yes", "n": "no"}  # Where one is the whole message. Beside a number, "y" is years.


def answer(ctx: ToolContext, registry: Registry, text: str, transcript: Sequence[Entry], language: str) -> list[Json]:
    """The items that it adds to the transcript."""
    thread = Thread(transcript, registry)
    text = _INITIALS.get(text.strip(" .!").lower(), text)
    if thread.latest and (settled := _yes_or_no(thread.latest, Message(text), language)):
        return settled
    return (
        retractions.answer(ctx, text, thread, language)
        or forwards.saving_first(ctx, text, transcript)
        or _for_a_message(ctx, registry, text, thread, language)
    )


def go_on(
    ctx: ToolContext, registry: Registry, sequel: forwards.Sequel, transcript: Sequence[Entry], language: str
) -> list[Json]:
    """The second half of a message, now that the first is done."""
    thread = Thread(transcript, registry)
    if sequel.ref:
        thread.calls.insert(1, Call(None, {"property": sequel.ref}))
    return _for_a_message(ctx, registry, sequel.text, thread, language)


def _for_a_message(ctx: ToolContext, registry: Registry, text: str, thread: Thread, language: str) -> list[Json]:
    read = partial(rank, ctx, registry, thread=thread)
    whole = read(text)
    halves = splitting.two_requests(whole, read)
    if not halves and (civil := courtesies.reply(whole, registry, language)):
        return [items.answer(civil)]
    if halves and halves.are_plain:
        return [item for half in (halves.first, halves.second) for item in _for_one_request(half, language)]
    if halves or splitting.has_two_subjects(whole):
        return replies.one_at_a_time(language)
    return _for_one_request(whole, language)


def _for_one_request(ranking: Ranking, language: str) -> list[Json]:
    draft = ranking.best
    assert draft
    doubt = safeguards.doubt_about(draft)
    if doubt in (safeguards.Doubt.NEGATED, safeguards.Doubt.QUESTIONED):
        return replies.nothing_changed(doubt, language)
    if doubt is safeguards.Doubt.UNASKED:
        return replies.which_of([draft.tool], language)
    if not draft.is_complete:
        return replies.asking_for_the_rest(draft, language)
    if ranking.rival and draft.tool.is_a_write:
        return replies.which_of([draft.tool, ranking.rival.tool], language)
    return replies.asking_for_consent(draft, doubt, language) if doubt else replies.calling(draft, language)


def _yes_or_no(latest: Call, message: Message, language: str) -> list[Json]:
    """The answer to our "shall I go ahead?", if the message is nothing else."""
    said = {word.term for word in message.words if word.key.isalnum() or word.term} - {"please", "thanks"}
    if CONSENT not in latest.missing or not latest.tool or not said:
        return []
    if said <= {"no", "not", "cancel", "forget", "it"} and said != {"it"}:
        return replies.dropping_the_question(language)
    is_yes = said <= {"yes", "accept", "is", "it"} and not said.isdisjoint(("yes", "accept"))
    return [replies.call(latest.tool, latest.arguments, replaces=latest.call_id)] if is_yes else []
