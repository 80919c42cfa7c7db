"""How the reader finds who is away, until when, and who covers for them."""

from collections.abc import Iterator
from datetime import timedelta

from tools.customers.finders import known_customers, stored_customers
from tools.kit import clock, finders
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues_apart
from tools.language import moments, speech
from tools.language.lead_talk import said
from tools.language.message import Message
from tools.language.vocabulary import TYPES

_BEFORE_THE_COVER = ("by", "is", ":", "بديل", "البديل", "بديلي")


def _cues(reading: Reading) -> list[int]:
    """None where the one who is away is not of the staff. A client whom only the thread is about is not that one."""
    message = reading.message
    staff = finders.words_taken(reading, colleagues_apart)
    is_of_a_client = any(each.words and staff.isdisjoint(each.words) for each in reading.found(known_customers))
    is_of_something_else = message.has_any("note", "viewing", "remind", "agenda", "assign")
    if is_of_a_client or is_of_something_else or _has_another_subject(message):
        return []
    is_of_leave = said(message, "away") or reading.found(finders.days)
    return said(message, "away", "covering") if is_of_leave else []


def _has_another_subject(message: Message) -> bool:
    """As "the owner is away", "Mona's mother is sick" and "the office is off" have."""
    cues = said(message, "away")
    before = [message.words[at] for at in range(message.clause(cues[0]).start, cues[0])] if cues else []
    return any(
        word.term in ("owner", "customer", "customers", "her")
        or word.key in speech.OTHER_PEOPLE
        or TYPES.exactly(word.key)
        for word in before
    )


def days_away(reading: Reading) -> Iterator[Found]:
    """One day with no "until" is both the first and the last. "Back on Sunday" is away until Saturday."""
    message, ctx = reading.message, reading.ctx
    if not _cues(reading):
        return
    cues = said(message, "away")
    days = sorted(reading.found(finders.days), key=lambda each: each.words[0])
    lengths = [each for each in moments.lengths_of_time(message, reading.quantities) if each.time >= timedelta(1)]
    if lengths and len(days) < 2 and not any(set(each.words) & set(lengths[0].words) for each in days):
        first = clock.resolve_day(ctx, days[0].value) if days else ctx.today
        yield from (Found(each.value, each.words, role="min") for each in days)
        yield Found((first + lengths[0].time - timedelta(1)).isoformat(), [*lengths[0].words, *cues], role="max")
        return
    if len(days) == 2:
        yield Found(days[0].value, days[0].words, role="min")
    if len(days) not in (1, 2):
        return
    last, before = days[-1], message.before(days[-1].words[0], skipping=("the", "on"))
    if before in (returning := said(message, "back_on")):
        eve = clock.resolve_day(ctx, last.value) - timedelta(1)
        yield Found(eve.isoformat(), [*last.words, *returning, *cues], role="max")
    elif len(days) == 1 and message.term(before) == "from":
        yield Found(last.value, [*last.words, *cues], role="min")
    else:
        yield Found(last.value, [*last.words, *cues], role="max", is_shared=True)
        if len(days) == 1 and not last.role and last.value != "today":
            yield Found(last.value, last.words, role="min", is_shared=True)


def covers(reading: Reading) -> Iterator[Found]:
    """The colleague before "covers", or after "covered by"."""
    message = reading.message
    if not _cues(reading) or not (cues := said(message, "covering")):
        return
    people = reading.found(colleagues_apart)
    before = [each for each in people if each.words[-1] < cues[0] and each.words[-1] in message.clause(cues[0])]
    after = [each for each in people if each.words[0] > cues[-1]]
    follows_its_cue = message.key(cues[-1]) in _BEFORE_THE_COVER or message.key(cues[-1] + 1) in _BEFORE_THE_COVER
    is_the_absentee = bool(before) and any(before[-1].words[-1] < at < cues[0] for at in said(message, "away"))
    for each in after[:1] if follows_its_cue or not before or is_the_absentee else before[-1:]:
        yield Found(each.value, [*each.words, *cues])


def absentees(reading: Reading) -> Iterator[Found]:
    cover = {each.value for each in reading.found(covers)}
    yield from (each for each in reading.found(colleagues_apart) if _cues(reading) and each.value not in cover)


def returners(reading: Reading) -> Iterator[Found]:
    """Not "I'm back on Sunday", which says how long they are away."""
    message = reading.message
    is_later = any(each.value != "today" for each in reading.found(finders.days))
    if (cues := said(message, "back")) and not is_later and not reading.found(stored_customers):
        cues += said(message, "away")
        named = reading.found(colleagues_apart)
        if named:
            yield Found(named[0].value, [*named[0].words, *cues])
        elif said(message, "oneself", "away"):
            yield Found("me", cues)
