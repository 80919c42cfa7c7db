"""A thread's items as the records that an answer is checked against.

Reading an item's figures costs far more than the rest of a turn, so the records of earlier turns are kept in memory.
They are used only while the thread begins with the very same items, so an erasure or another reader makes new ones.
"""

import re
import threading
from collections.abc import Iterable
from copy import copy
from dataclasses import fields, replace
from datetime import datetime
from typing import NamedTuple

from cachetools import TTLCache

from bot.agent import items
from bot.figures.records import UNSOURCED, Records
from store.engine.tables import Json

MOST_ROWS_KEPT = 10_000
KEPT_FOR_SECONDS = 900


class _Earlier(NamedTuple):
    thread: list[Json]
    records: Records


_kept: TTLCache[int, _Earlier] = TTLCache(MOST_ROWS_KEPT, KEPT_FOR_SECONDS, getsizeof=lambda it: len(it.records.rows))
_lock = threading.Lock()


def in_conversation(conversation_id: int, thread: list[Json], now: datetime) -> Records:
    """Like `records_of`, without reading again what was read for an earlier answer."""
    latest = next((at for at in reversed(range(len(thread))) if items.begins_turn(thread[at])), 0)
    if not latest:
        return records_of(thread, now)
    with _lock:
        earlier = _kept.get(conversation_id)
    if not earlier or thread[:latest][: len(earlier.thread)] != earlier.thread:
        earlier = _Earlier([], Records(now.date()))
    earlier = _Earlier(thread[:latest], records_of(thread[len(earlier.thread) : latest], now, earlier.records))
    if 0 < len(earlier.records.rows) <= MOST_ROWS_KEPT:
        with _lock:
            _kept[conversation_id] = earlier
    return records_of(thread[latest:], now, earlier.records)


def records_of(thread: Iterable[Json], now: datetime, earlier: Records | None = None) -> Records:
    """`earlier` are those of the turns before these, and stay as they are."""
    records, calls = _copy(earlier) if earlier else Records(now.date()), {}
    for item in thread:
        if (text := items.typed_in(item)) is not None:
            records.add_request(text, items.written_at(item) or now)
            records.writer = item["content"].removeprefix("[").partition(",")[0]
        elif item.get("type") == items.CALL:
            calls[item["call_id"]] = item
        elif news := items.result_in(item):
            call = calls.get(item.get("call_id"), {"name": "", "arguments": "{}"})
            arguments = items.arguments_of(call)
            if UNSOURCED not in news:  # The model's own sentences are no source for it.
                records.add(
                    {name: each for name, each in arguments.items() if not re.search(r"\{| .* ", str(each))}, "asked"
                )
            records.add(news, arguments=arguments)
            records.applied[call["name"]] += "approved_by" in news.get("result", news)
    return records


def _copy(records: Records) -> Records:
    """It shares the rows, which remember what has been read from them."""
    return replace(records, **{each.name: copy(getattr(records, each.name)) for each in fields(records)})
