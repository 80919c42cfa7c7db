"""A thread's items as the records that an answer is checked against.

Reading an item's figures costs far more than the rest of a turn, so the records of the last check are kept in memory.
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
from bot.figures.records import Records
from bot.figures.rows import UNSOURCED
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
    with _lock:
        earlier = _kept.get(conversation_id)
    if not earlier or thread[: len(earlier.thread)] != earlier.thread:
        earlier = _Earlier([], Records(now.date()))
    records = _copy(earlier.records)
    _read(records, thread, now, start=len(earlier.thread))
    if 0 < len(records.rows) <= MOST_ROWS_KEPT:
        records.indexed()  # Before it is copied, so that the next check has the index too.
        with _lock:
            _kept[conversation_id] = _Earlier(thread, _copy(records))
    return records


def forget_all() -> None:
    """After an erasure, as any thread may have named the one who was erased."""
    with _lock:
        _kept.clear()


def records_of(thread: Iterable[Json], now: datetime) -> Records:
    records = Records(now.date())
    _read(records, list(thread), now, start=0)
    return records


def _read(records: Records, thread: list[Json], now: datetime, *, start: int) -> None:
    calls = {item["call_id"]: item for item in thread[:start] if item.get("type") == items.CALL}
    for item in thread[start:]:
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


def _copy(records: Records) -> Records:
    """It shares the index and the rows, which remember what has been read from them."""
    return replace(records, **{each.name: copy(getattr(records, each.name)) for each in fields(records)})
