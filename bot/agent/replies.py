"""An answer's words, rows and files, each posted where it may be seen."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from bot.agent import items
from bot.agent.turn import Turn
from store.chat.events import Click
from store.chat.inbox import Event
from store.chat.posts import Handout, PrivateNote, Reply
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.phrases import _, say

_LINK_FIELDS = ("url", "map", "whatsapp")
_IN_THE_DM = _("That is not for everyone, so it is in our DM.")


def post(db: Db, turn: Turn, words: str, shown: list[Json], *, is_rated: bool = False) -> None:
    """`shown` is some of what the turn kept for its reply. If any of it is confidential, it goes to the asker's DM."""
    reply = _reply(turn, say(words, turn.language), [each["view"] for each in shown], is_rated)
    has_private_rows = any(each.get("is_confidential") for each in shown)
    has_a_private_card = any(each.is_confidential for each in turn.proposed)
    follows_a_private_card = bool(turn.approval and turn.approval.is_confidential)
    has_private_words = turn.model_knows_too_much and bool(items.spoken(entry.item for entry in turn.own_entries))

    if has_private_rows or has_a_private_card or follows_a_private_card or (has_private_words and not shown):
        pointer = "" if follows_a_private_card else say(_IN_THE_DM, turn.language)
        _post_in_the_thread(db, turn, Reply(text=pointer))
        if reply.text or reply.views:
            turn.post_to_the_asker(db, reply)
    elif has_private_words:  # A remark on rows that everyone sees makes sense only beside them.
        _post_in_the_thread(db, turn, Reply(views=reply.views))
        turn.post(db, PrivateNote(text=reply.text))
    else:
        _post_in_the_thread(db, turn, reply)
    if not turn.is_stopped:
        _hand_out(db, turn)


def status(db: Db, turn: Turn) -> Literal["active", "suspended"]:
    """The thread's, which is suspended while a card in it is open."""
    waiting_in = {db.one(Event, each.origin_id).thread_ts for each in turn.pending}  # A DM has many threads.
    return "suspended" if turn.address.thread_ts in waiting_in else "active"


def _reply(turn: Turn, text: str, views: list[Json], is_rated: bool) -> Reply:
    links = sorted(set(_links(turn))) if "://" in text else []
    return Reply(text=text, links=links, views=views, rated_event=turn.event.id if is_rated and text else None)


def _post_in_the_thread(db: Db, turn: Turn, reply: Reply) -> None:
    """It takes the place of the draft, if there is one."""
    if turn.event.stream_ts:
        reply.stream_ts, reply.status = turn.event.stream_ts, status(db, turn)
    if reply.text or reply.views or reply.stream_ts:
        turn.post(db, reply)


def _hand_out(db: Db, turn: Turn) -> None:
    for kept in (each for each in turn.unshown if "handout" in each):
        send = turn.post_to_the_asker if kept.get("is_confidential") else turn.post
        send(db, Handout(**kept["handout"]))


def _links(turn: Turn) -> Iterator[str]:
    if isinstance(turn.event.what, Click):
        yield from _links_in(turn.event.what.result)
    for entry in turn.entries:
        if entry.item.get("type") == items.OUTPUT and "://" in entry.item["output"]:
            yield from _links_in(json.loads(entry.item["output"]))


def _links_in(value: Any) -> Iterator[str]:
    """Those in a field that a tool fills from the org's rows or builds itself, never those inside free text."""
    if isinstance(value, list):
        for each in value:
            yield from _links_in(each)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name in _LINK_FIELDS and isinstance(inner, str):
                yield inner
            elif name != "other":
                yield from _links_in(inner)
