"""How the reader finds a customer, a new name and an email's text in a message."""

import re
import string
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rapidfuzz.distance import OSA

from store.brokerage.customers import Customer
from store.engine.tables import Json
from tools.customers import rules
from tools.kit import finders, pointers
from tools.kit.finding import Evidence, Found, Reading
from tools.kit.members import colleagues
from tools.kit.results import Refusal
from tools.language import speech, vocabulary
from tools.language.message import Message
from tools.language.text import fold, is_arabic
from tools.language.written_names import written_names

_LONGEST_NAME = 5
_MOST_SLIPS = 2
_LONGEST_PARTICLE = 4  # In Latin letters: "bta3", "howa".
_LONGEST_SUBJECT = 60
_OPENING_A_BODY = ("that", ":", ",", "ask", "asking", "ان", "انه", "انها")
_PARTICLES = ("el", "al", "abu", "bin", "بن", "ابو")
_FAMILY_NAME = re.compile(r"ال\w+ي|[ae]l\w+[yi]")


def stored_customers(reading: Reading) -> Iterator[Found]:
    """Those whom the words name. A name that several share stays as it was written, for the tool to ask about."""
    sources = [set(each.words) for each in finders.in_lexicon(vocabulary.LEAD_SOURCES, reading)]
    for words, written in written_names(reading.message):
        if any(set(words) < source for source in sources):  # As the "Finder" of Property Finder is.
            continue
        if found := rules.matching(reading.ctx, written):
            yield Found(_unique_name(reading, found[0]) if len(found) == 1 else written, words)


def _unique_name(reading: Reading, customer: Customer) -> str:
    has_a_namesake = len(rules.matching(reading.ctx, customer.name)) != 1
    return str(customer.id) if has_a_namesake else customer.name


def known_customers(reading: Reading) -> Iterator[Found]:
    yield from reading.found(stored_customers)
    is_choosing = bool(reading.thread) and "matches" in reading.thread[0].result
    is_still_the_subject = bool(reading.thread) and any(map(_customer_in, reading.thread[0].rows))
    for found in pointers.pointed_at(reading, _customer_in, pronouns=("her",)):
        if {"stated": is_choosing, "pointed": True, "implied": is_still_the_subject}[found.evidence]:
            yield found


def _customer_in(row: Json) -> str | None:
    named = row.get("name") if "id" in row else None
    return named or row.get("customer") or row.get("for_customer")


def customers_by_any_detail(reading: Reading) -> Iterator[Found]:
    yield from reading.found(known_customers)
    yield from reading.found(finders.phones)
    yield from reading.found(finders.emails)
    yield from (each for each in reading.found(personal_names) if each.evidence == "stated")


def customers_old_or_new(reading: Reading) -> Iterator[Found]:
    yield from reading.found(known_customers)
    for name in reading.found(personal_names):
        is_a_colleague = any(list(each.words) == list(name.words) for each in reading.found(colleagues))
        if is_a_colleague and reading.message.is_a_correction:  # "Karim is taking this one"
            continue
        yield replace(name, evidence="guessed") if is_a_colleague or _is_nearly_stored(reading, name) else name
    for phone in reading.found(finders.phones):
        with suppress(Refusal):
            if rules.matching(reading.ctx, phone.value):
                yield phone


def _is_nearly_stored(reading: Reading, name: Found) -> bool:
    """As "Sara Nabli" is, which may be a slip for a client's name and no new client."""
    inside = (each for each in reading.found(stored_customers) if set(each.words) < set(name.words))
    stored = (customer.name for each in inside for customer in rules.matching(reading.ctx, each.value))
    return any(0 < OSA.distance(fold(each), fold(name.value)) <= _MOST_SLIPS for each in stored)


def personal_names(reading: Reading) -> Iterator[Found]:
    """What reads as a person's name, whoever's it is."""
    message, start = reading.message, 0
    while start < len(message.words):
        is_unfamiliar, is_introduced = _is_unknown(message, start), _is_introduced(message, start)
        if not is_unfamiliar and not _is_plainly_a_name(message, start):
            start += 1
            continue
        end = start + 1
        while end - start < _LONGEST_NAME and _continues(message, end, is_introduced or is_unfamiliar):
            end += 1
        start += message.term(start) == "name" and end - start > 2  # باسم is a name, and also "by the name of".
        start -= _also_belongs(message, start - 1)
        words = range(start, end)
        is_placed = is_introduced or _is_for(message, start) or message.text[message.words[start].start].isupper()
        if is_unfamiliar and not is_placed and end - start > 1 and _is_plainly_a_name(message, start + 1):
            start += 1
            continue
        is_added = message.term(start - 1) == "add" and len(words) > 1 and _ends_a_name(message, end - 1)
        if is_introduced or is_added or any(_is_plainly_a_name(message, at) for at in words):
            yield Found(_as_a_name(message, words), words, _evidence_for(message, words), is_weak=True)
        elif is_placed or reading.found(finders.phones) or len(words) == len(message.words):
            yield Found(_as_a_name(message, words), words, "guessed")
        start = end


def _also_belongs(message: Message, at: int) -> bool:
    """Whether the word before a name is a first name that is also a term: "client Mark Hanna", "اسمه سيد علي"."""
    if at < 1 or not _is_introduced(message, at) or message.is_joined(at):
        return False
    is_after_its_label = message.term(message.before(at, ("it", "her"))) == "name"
    is_capitalised = message.typed([at]).istitle() and message.term(at) in ("change", "is")
    return is_capitalised or (is_after_its_label and message.key(at) in ("سيد", "may", "will", "mark"))


def _may_begin_earlier(message: Message, start: int) -> bool:
    """In Arabic, a word that means nothing to us may be the first half of a name, as in "منة الله"."""
    before = message.key(start - 1)
    is_a_value = speech.has_a_meaning(before) or vocabulary.LEAD_SOURCES.exactly(before)
    return is_arabic(before) and not message.term(start - 1) and not is_a_value and not message.is_joined(start)


def _evidence_for(message: Message, words: range) -> Evidence:
    """Among Arabic in Latin letters, an unknown word may as well be a spelling that we failed to trace."""
    typed = [message.typed([at]) for at in words]
    is_unlike_the_rest = len({each[0].isupper() for each in typed if each.lower() not in _PARTICLES}) > 1
    is_in_doubt = is_unlike_the_rest or any(word.is_sounded for word in message.words)
    is_named = message.term(message.before(words.start, ("it", "her"))) == "name"
    opens_unknown = _is_unknown(message, words.start) and not typed[0][0].isupper() and not is_named
    ends_unlike = is_unlike_the_rest and _is_unknown(message, words[-1]) and typed[-1].islower() and words.start > 0
    is_start_unsure = message.term(words.start) == "name" and len(words) > 1
    is_start_unsure |= _may_begin_earlier(message, words.start) or _has_a_strange_end(message, words)
    return "guessed" if is_start_unsure or (is_in_doubt and opens_unknown) or ends_unlike else "stated"


def _has_a_strange_end(message: Message, words: range) -> bool:
    """Beside two other names, a word that is unknown and has no capital may be no part of them."""
    parts = [at for at in words if message.key(at) not in (*_PARTICLES, "عبد", "abd", "abdel")]
    for at in (parts[0], parts[-1]) if len(parts) > 2 else ():
        is_a_family_name = _FAMILY_NAME.fullmatch(message.key(at)) or at - 1 in set(words) - set(parts)
        is_placed = is_a_family_name or _ends_a_name(message, at) or message.typed([at])[0].isupper()
        if _is_unknown(message, at) and not is_placed:
            return True
    return False


def _is_unknown(message: Message, at: int) -> bool:
    is_a_code = message.is_joined(at + 1) and message.key(at + 1)[:1].isdigit()
    return speech.is_unfamiliar(message.key(at)) and not is_a_code


def _is_for(message: Message, at: int) -> bool:
    return message.term(at - 1) in ("for", "with", "to") or message.key(at).startswith("ل")


def _is_introduced(message: Message, start: int) -> bool:
    at = start - 1
    while message.key(at) in (":", "-", ",") or message.term(at) in ("add", "is", "her", "it"):
        at -= 1
    return message.term(at) in ("customer", "name", "mr")


def _is_plainly_a_name(message: Message, at: int) -> bool:
    word = message.words[at]
    if word.term:  # علي, the name, is spelled like على, "on".
        return (
            speech.is_name(word.key) and is_arabic(word.key) and (message.is_joined(at) or _is_introduced(message, at))
        )
    is_capitalised = at > 0 and message.text[word.start].isupper() and not message.words[at - 1].is_break
    is_a_place = message.term(at - 1) in ("in", "at", "far", "compound")
    return speech.is_name(word.key) or (is_capitalised and _is_unknown(message, at) and not is_a_place)


def _continues(message: Message, at: int, takes_any_word: bool) -> bool:
    if at >= len(message.words) or message.is_joined(at) or message.is_possessive([at - 1]):
        return False
    if is_arabic(message.typed([at])) != is_arabic(message.typed([at - 1])):
        return False
    if _ends_a_name(message, at):
        return True
    if message.key(at - 1) == "عبد" or message.typed([at]) == "السيد":
        return message.key(at).isalpha()
    if message.key(at) in _PARTICLES:
        return message.key(at + 1).isalpha()
    if message.typed([at]) == "علي":  # Unless it is "on", before a listing.
        following = message.key(at + 1)
        return not (following.isascii() and following.isalpha()) and not speech.ORDINALS.exactly(following)
    is_a_family_name = message.key(at - 1) in _PARTICLES or bool(_FAMILY_NAME.fullmatch(message.key(at)))
    is_unknown = _is_unknown(message, at) or message.words[at].is_mended
    return _is_plainly_a_name(message, at) or (is_unknown and (takes_any_word or is_a_family_name))


def _ends_a_name(message: Message, at: int) -> bool:
    """Between a name and a phone, a word is a family name, even if it is also a common one."""
    following = at + 1
    while message.key(following) in (",", "-", "+", ":") or message.term(following) in ("and", "phone", "number", "it"):
        following += 1
    if message.key(at).isascii() and speech.is_an_aside(message.key(at)):
        return False
    is_before_a_phone = message.key(following).isdecimal() and len(message.key(following)) > 9
    word = message.words[at]
    is_only_a_lookalike = (word.is_sounded or word.is_mended) and word.kind not in ("fields", "topics")
    is_only_a_lookalike &= word.kind != "small" or word.end - word.start > _LONGEST_PARTICLE
    is_a_value = vocabulary.LEAD_SOURCES.exactly(word.key) or speech.ORDINALS.exactly(word.key)
    return is_before_a_phone and word.key.isalpha() and (not word.term or is_only_a_lookalike) and not is_a_value


def _as_a_name(message: Message, words: range) -> str:
    first, *rest = re.sub("['’]s$", "", message.typed(words)).split()
    if message.words[words.start].is_sounded:
        first = first[1:] if message.is_joined(words.start) else first
    elif message.is_joined(words.start) and is_arabic(first):  # Without the "for" that was written onto it.
        first = first[-len(message.key(words.start)) :]
    elif first.startswith("ل") and _is_unknown(message, words.start) and not _is_introduced(message, words.start):
        first = first[1:]
    name = " ".join([first, *rest])
    return string.capwords(name) if name.islower() else name


def new_names(reading: Reading) -> Iterator[Found]:
    """As in "rename Sara to Sara Adel", and "her name is Sarah"."""
    message = reading.message
    for found in reading.found(personal_names) if "name" in message.terms else ():
        is_corrected = message.key(found.words[0] - 1) in ("should be", "المفروض")
        label = message.before(found.words[0], skipping=("is", "her", "change"))
        if is_corrected or message.term(label) in ("name", "to"):
            yield Found(found.value, [found.words[0] - 1, *found.words])


_STATED_SUBJECTS = finders.text_after("subject", until=["text", "says"])
_STATED_BODIES = finders.text_after("text", "says")


def email_bodies(reading: Reading) -> Iterator[Found]:
    """After "saying" or "text:", or else as in "email Sara that the keys are ready"."""
    message = reading.message
    if (stated := reading.found(_STATED_BODIES)) or reading.found(_STATED_SUBJECTS):
        yield from stated
        return
    for email in message.places_of("email")[:1]:
        openers = [at for at in range(email + 1, len(message.words) - 2) if message.key(at) in _OPENING_A_BODY]
        for opener in openers[:1]:
            words = range(opener + (not message.key(opener).startswith("ask")), len(message.words))
            yield Found(message.typed(words), [opener, *words], is_weak=True)


def email_subjects(reading: Reading) -> Iterator[Found]:
    """If none is given, the text's first words will do."""
    if stated := reading.found(_STATED_SUBJECTS):
        yield from stated
        return
    for body in reading.found(email_bodies):
        yield Found(textwrap.shorten(body.value, _LONGEST_SUBJECT, placeholder="…"), [], "implied")
