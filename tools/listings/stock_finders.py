"""How the reader finds whose listings are asked for, and how old they are."""

from collections.abc import Iterator

from tools.kit import finders, span_finders
from tools.kit.finding import Found, Reading
from tools.kit.homes import written_types
from tools.kit.members import colleagues
from tools.language import speech
from tools.language.message import Message
from tools.language.text import fold
from tools.language.written_names import written_names
from tools.listings.finders import refs

_STALE_AFTER_DAYS = 30
_OWNING = ("owned", "own", "owns", "belong", "belongs", "belonging", "يملك", "تملك", "ملك", "يملكها", "تملكها")
_BETWEEN_OWNER_AND_NAME = ("is", "name", "mr", "the", "to", "by", "it", "her", "phone", "number", "of")
_LISTED = ("listed", "added", "market", "old", "older", "sitting", "unsold")
_LISTED_IN_ARABIC = ("معروض", "نازل", "نزلت", "اتضاف", "مضاف", "سوق")
_STALE = ("untouched", "stale", "idle", "راكد", "نايم")
_TOUCHED = ("touched", "updated", "activity", "edited", "changed", "لمس", "تحدث", "اتعدل", "حركه")
_RECENTLY = ("last", "past", "this", "within", "اخر", "خلال", "ده", "دي", "هذا")


def owners_asked_about(reading: Reading) -> Iterator[Found]:
    """As in "listings owned by Hoda Samir" and "شقق المالك هدى". Of one listing, an owner's name is news."""
    message = reading.message
    cues = message.places_of("owner") + message.places_of_words(*_OWNING)
    is_of_listings = "listing" in message.terms or reading.found(written_types) or "what" in message.terms
    is_of_one = any(each.evidence != "implied" for each in reading.found(refs)) or "add" in message.terms
    if not is_of_listings or is_of_one:
        return
    people = [(words, message.typed(words)) for words, _name in written_names(message) if _is_a_name(message, words)]
    people += [(range(each.words[0], each.words[-1] + 1), each.value) for each in reading.found(finders.phones)]
    for words, written in sorted(people, key=lambda each: -len(each[0])):
        before = message.before(words.start, skipping=_BETWEEN_OWNER_AND_NAME)
        is_its_subject = words.stop in cues and message.key(words.stop) in _OWNING
        if before in cues or is_its_subject:
            yield Found(written, [*words, words.stop] if is_its_subject else range(before, words.stop))
            return
        if _has_listings(reading, words):
            yield Found(written[:-2], words)
            return


def _has_listings(reading: Reading, name: range) -> bool:
    """As in "Hoda Samir's listings". A colleague's are those that they hold."""
    message = reading.message
    is_possessive = message.is_possessive(name) and message.term(name.stop) == "listing"
    is_a_colleague = any(set(each.words) == set(name) for each in reading.found(colleagues))
    return is_possessive and message.key(name.stop) in ("listings", "properties", "units") and not is_a_colleague


def _is_a_name(message: Message, words: range) -> bool:
    is_capitalised = message.typed(words)[0].isupper() and not message.term(words.start)
    return (speech.is_name(message.key(words.start)) or is_capitalised) and message.key(words[-1]) not in _OWNING


def ages(reading: Reading) -> Iterator[Found]:
    """As in "listed over 3 months ago", "added this week" and "untouched for 30 days"."""
    message = reading.message
    denials = message.places_of("not", "no", "unassigned") + _cues(message, ("محدش", "ماحد"))
    stale, touched = _cues(message, _STALE), _cues(message, _TOUCHED)
    listed = _cues(message, (*_LISTED, *_LISTED_IN_ARABIC))
    is_of_listings = "listing" in message.terms or reading.found(written_types) or listed
    if not is_of_listings or message.has_any("customers", "instalment"):
        return
    if not (lengths := reading.found(span_finders.lengths_in_days)):
        yield from (Found(_STALE_AFTER_DAYS, [at], role="untouched") for at in stale)
        return
    days, at = lengths[0].value, lengths[0].words[-1]
    recently = [each for each in message.places_of_words(*_RECENTLY) if abs(each - at) <= 2]
    words = {*lengths[0].words, *listed, *recently, *message.places_of_words("ago")}
    if stale or (touched and denials):
        yield Found(days, sorted({*words, *stale, *touched, *denials}), role="untouched")
    elif listed and not touched:
        is_recent = recently or message.term(message.before(at)) == "under"
        role = lengths[0].role or ("max" if is_recent else "min")
        yield Found(days, sorted({*words, *message.places_of("silent")}), role=role)


def _cues(message: Message, stems: tuple[str, ...]) -> list[int]:
    """An Arabic stem is found inside its word, whatever is written onto it."""
    typed = {at: fold(message.typed([at])) for at in range(len(message.words))}
    return [
        at
        for at, written in typed.items()
        if any(stem in (written.split() if stem.isascii() else written) for stem in stems)
    ]
