"""How the reader finds a call's outcome, its note and when to call again."""

from collections.abc import Iterator

from tools.customers.finders import stored_customers
from tools.kit import finders
from tools.kit.arguments import NOTES
from tools.kit.finding import Found, Reading
from tools.language import moods
from tools.language.lead_talk import outcome_of_a_call, said
from tools.language.message import Message

_AGAIN = ("try", "retry", "call", "ring", "again", "اكلمه", "اكلمها", "هكلمه", "هكلمها", "تاني")


def outcomes(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if found := outcome_of_a_call(message):
        outcome, words = found
        names = finders.words_taken(reading, stored_customers)
        is_written = not said(message, "called") and bool(said(message, "written"))
        is_an_order = outcome == "call_back" and words[0] == moods.opening(message) and words[-1] + 1 in names
        if not (is_written or is_an_order or _has_another_object(message, words[-1], names)):
            beside = [*said(message, "called", "about_a_call"), *_days_of_the_call(reading, "today")]
            yield Found(outcome, sorted({*words, *beside} - names))


def corrections(reading: Reading) -> Iterator[Found]:
    if words := said(reading.message, "call_corrected"):
        yield Found(True, words)


def _has_another_object(message: Message, end: int, names: set[int]) -> bool:
    """As "no answer from the bank" and "Sara reached the flat" have. `end` is the outcome's last word."""
    rest = range(end + 1, message.clause(end).stop)
    its_object = next((at for at in rest if message.term(at) not in ("from", "the")), None)
    if its_object is None or its_object in names or message.term(its_object) in ("her", "customer"):
        return False
    is_a_source = message.term(end + 1) == "from" and message.key(end + 1) != "since"
    return is_a_source or (message.key(end + 1) == "the" and end in said(message, "reached"))


def days_to_call(reading: Reading) -> Iterator[Found]:
    yield from _later(reading, reading.found(finders.days))


def times_to_call(reading: Reading) -> Iterator[Found]:
    yield from _later(reading, reading.found(finders.times))


def _later(reading: Reading, moments: list[Found]) -> Iterator[Found]:
    """Only after "call back" or "try again": in "called at 5, no answer", the hour is that of the call."""
    message = reading.message
    if not (found := outcome_of_a_call(message)):
        return
    outcome, words = found
    again = [at for at in message.places_of_words(*_AGAIN) + message.places_of("remind") if at > words[-1]]
    for each in moments if outcome == "call_back" or again else ():
        if each.words[0] > words[0]:
            yield Found(each.value, [*each.words, *again], each.evidence, is_shared=True)


def remarks(reading: Reading) -> Iterator[Found]:
    """What follows the outcome after a stop, unless it asks for something."""
    message = reading.message
    if not (found := outcome_of_a_call(message)):
        return
    if noted := reading.found(NOTES.find):
        yield from noted
        return
    _outcome, words = found
    taken = {*words, *finders.words_taken(reading, days_to_call, times_to_call)}
    rest = range(message.clause(max(taken)).stop + 1, len(message.words))
    is_a_request = any(message.words[at].kind == "actions" or message.term(at) == "change" for at in rest)
    is_a_remark = any(message.words[at].is_telling for at in rest) and not is_a_request
    if (past := _days_of_the_call(reading, "yesterday")) and not is_a_request:
        # A call is stored with the time at which it is noted, so only its note can say when it was made.
        yield Found(message.text, [*past, *(rest if is_a_remark else ())])
    elif is_a_remark:
        yield Found(message.typed(rest), rest)


def _days_of_the_call(reading: Reading, day: str) -> list[int]:
    """The words that say that it was made on that day."""
    again = finders.words_taken(reading, days_to_call)
    named = (each for each in reading.found(finders.days) if each.value == day and again.isdisjoint(each.words))
    return [at for each in named for at in each.words] if said(reading.message, "called") else []
