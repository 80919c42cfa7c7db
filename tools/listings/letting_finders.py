"""How the reader finds a listing's cheques, building, permit and features in a message."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from store.brokerage import listings
from tools.kit import finders, homes, span_finders
from tools.kit.finding import Found, Reading
from tools.language import speech
from tools.language.message import Message
from tools.language.quantities import Quantity
from tools.language.text import key, words
from tools.language.vocabulary import AMENITIES
from tools.listings import features, values
from tools.listings.finders import written_refs
from tools.places.finders import named_places

_SOON = timedelta(days=30)
_BUILDING = ("building", "tower", "برج", "مبني", "بنايه", "عماره")
_PERMIT_NUMBER = re.compile(r"(?<![\w/.-])(?:[A-Za-z]{1,4}-)?\d{5,}(?![\w/-])")
_BOUNDS = {"or more": "min", "or less": "max"}
_ADDING = ("and", "also", "too", "و", "كمان")
_QUALITIES = ("chiller free", "furnished", "renovated", "resale", "primary")
_REFUSING = ("not", "no", "غير", "مش", "ممنوع", "ممنوعه")


def cheques(reading: Reading) -> Iterator[Found]:
    """As in "4 cheques", "a single cheque", "at least 6 cheques" and "change the cheques to 4"."""
    message = reading.message
    for at in message.places_of("cheque"):
        if message.key(at - 1) in ("one", "single") or message.key(at + 1) == "واحد":
            yield Found(1, [at - 1, at] if message.key(at).isascii() else [at, at + 1])
    for each in reading.quantities if "cheque" in message.terms else ():
        if (label := _label_of_a_count(reading, each)) is not None:
            end = max(each.end, label + 1)
            end += message.term(end) in _BOUNDS
            places = sorted({label, *range(each.start, end)})
            yield Found(int(each.value), places, role=each.bound or _BOUNDS.get(message.term(end - 1) or ""))


def _label_of_a_count(reading: Reading, number: Quantity) -> int | None:
    """The place of its "cheques". That of "cheque 4" says which one, and not how many."""
    message = reading.message
    if number.unit == "cheques":
        return min(at for at in message.places_of("cheque") if at >= number.end)
    of_a_ref = finders.words_taken(reading, written_refs)
    before = message.before(number.start, skipping=("is", "to", "change"))
    if before in of_a_ref:  # "The cheques on S1350 to 4"
        before = message.before(min(of_a_ref), skipping=("on", "of", "for", "in", "to"))
    is_of_several = message.term(before) == "cheque" and message.key(before).endswith(("s", "ات"))
    is_a_day = any(number.start in each.words for each in reading.found(finders.days))
    is_a_count = not number.unit and not is_a_day and number.value in range(1, values.MOST_CHEQUES + 1)
    return before if is_of_several and is_a_count else None


def known_buildings(reading: Reading) -> Iterator[Found]:
    """By its whole name, or by its first two words, as "Marina Gate" is for both of its towers."""
    message, stored = reading.message, listings.names_in(reading.ctx.db, "building")
    spellings = {key(short): short for name in stored for short in (" ".join(name.split()[:2]), name)}
    of_places = [set(each.words) for each in reading.found(named_places)]
    for places, name in message.phrases(lambda phrase: spellings.get(key(phrase))):
        if not name.isdecimal() and not any(each.issuperset(places) for each in of_places):
            labels = [at for at in (places.start - 1, places.stop) if message.key(at) in _BUILDING]
            yield Found(name, sorted([*places, *labels]))


def buildings(reading: Reading) -> Iterator[Found]:
    """A known one, or what follows "the building is"."""
    message = reading.message
    taken = finders.words_taken(reading, written_refs, named_places, cheques)
    for label in message.places_of_words(*_BUILDING):
        start = label + 1
        while start in taken or message.term(start) in ("is", "to", "of", "name") or message.key(start) == ":":
            start += 1
        name = list(takewhile(lambda at: at not in taken and _is_of_a_name(message, at), range(start, start + 4)))
        if name and message.key(name[0]).isalpha():
            yield Found(message.typed(name), [label, *name])
            return
    yield from reading.found(known_buildings)


def _is_of_a_name(message: Message, at: int) -> bool:
    if not message.key(at).isalnum():
        return False
    is_its_number = message.key(at).isdecimal() and len(message.key(at)) < 3 and not message.key(at + 1).isalnum()
    return is_its_number or message.typed([at])[0].isupper() or speech.is_unfamiliar(message.key(at))


def permits(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for places, found in message.matches(_PERMIT_NUMBER) if "permit" in message.terms else ():
        label = max((at for at in message.places_of("permit") if at < places.start), default=None)
        if label is not None and places.start in message.clause(label + 2) and places.start - label < 8:
            yield Found(found[0], sorted({label, *places}))
            return


def permit_expiries(reading: Reading) -> Iterator[Found]:
    """As in "its permit expires on 15 March". A span, such as "next month", is no expiry."""
    days = reading.found(finders.days) if "permit" in reading.message.terms else []
    if len(days) == 1:
        yield Found(days[0].value, sorted({*days[0].words, *reading.message.places_of("expiring")}))


def permits_running_out(reading: Reading) -> Iterator[Found]:
    """As in "which permits expire this month?", "expired permits" and "permits that are running out"."""
    message = reading.message
    if not message.terms >= {"permit", "expiring"} or reading.found(written_refs) or reading.found(permits):
        return
    today = reading.ctx.today
    said = message.places_of("permit", "expiring", "next") + message.places_of_words("soon", "قريب")
    spans = [each for each in reading.found(span_finders.lengths_in_days) if len(each.words) > 1 and each.value < 1000]
    if days := reading.found(finders.days):
        yield Found(days[-1].value, sorted({*said, *(at for each in days for at in each.words)}))
    elif spans:
        yield Found((today + timedelta(spans[0].value)).isoformat(), sorted({*said, *spans[0].words}))
    else:
        is_past = message.places_of_words("expired", "منتهي", "منتهيه", "انتهت")
        yield Found((today - timedelta(1) if is_past else today + _SOON).isoformat(), sorted(said))


def features_named(reading: Reading) -> list[Found]:
    """Amenities, and whatever else the firm's sheets speak of. Each holds the words that qualify it."""
    message, known = reading.message, {*reading.ctx.org.features, *AMENITIES.names}

    def meaning(phrase: str) -> str | None:
        said = words(phrase)
        name = features.name_of(said)
        is_plain_talk = all(word in speech.TERMS for word in said)
        is_whole = not {speech.kind_of(said[0]), speech.kind_of(said[-1])} & {"small"}
        is_an_amenity = name in AMENITIES.names
        if name not in known or is_plain_talk or not is_whole:
            return None
        return name if is_an_amenity else phrase

    stated = [Found(name, places) for places, name in message.phrases(meaning)]
    longest_first = sorted([*homes.amenities_named(reading), *stated], key=lambda each: -len(each.words))
    found: list[Found] = []
    for each in longest_first:
        is_taken = any(not set(each.words).isdisjoint(other.words) for other in found)
        if not is_taken and message.term(each.words[-1] + 1) != "city":  # Garden City
            found.append(Found(each.value, _with_its_qualifier(message, list(each.words))))
    return sorted(found, key=lambda each: each.words[0])


def _with_its_qualifier(message: Message, places: list[int]) -> list[int]:
    """As the first word of "مسموح بالحيوانات"."""
    before = message.before(places[0], skipping=("with", "the"))
    return [before, *places] if features.is_a_qualifier(message.key(before)) else places


def refusal_of(message: Message, feature: Found) -> list[int]:
    """The words that deny it, as in "no pets" and "pets are not allowed"."""
    if (negation := message.negation_of(feature.words[0])) is not None:
        return [negation]
    after = feature.words[-1] + 1
    after += message.term(after) == "is"
    if message.key(after) in _REFUSING and features.is_a_qualifier(message.key(after + 1)):
        return [after, after + 1]
    return [at for at in (feature.words[0] - 1, after) if message.key(at).startswith("ممنوع")]


def features_wanted(reading: Reading) -> Iterator[Found]:
    """After a search, "and pets allowed" keeps the features that it had."""
    message = reading.message
    named = [asked for each in reading.found(features_named) if (asked := _as_asked_for(reading, each))]
    is_added = message.key(0) in _ADDING or message.key(len(message.words) - 1) in _ADDING
    earlier = [each.arguments.get("words") for each in reading.thread[:1] if is_added]
    if named:
        wanted = dict.fromkeys(filter(None, [*earlier, *(each.value for each in named)]))
        yield Found(" ".join(wanted), [at for each in named for at in each.words])


def _as_asked_for(reading: Reading, feature: Found) -> Found | None:
    """Its lack is asked for by "no pets", but not by "she has no pets", nor where that only takes a filter back."""
    message = reading.message
    if not (refusal := refusal_of(message, feature)):
        return feature
    places = sorted({*refusal, *feature.words})
    is_outright = message.key(refusal[0]) in (*_REFUSING, "without", "بدون") and places[-1] - places[0] < len(places)
    is_of_a_person = message.key(places[0] - 1) in ("has", "have", "is", "does", "do")
    is_taken_back = any(feature.value in each.arguments.get("words", "") for each in reading.thread[:1])
    if not is_outright or is_of_a_person or (is_taken_back and message.key(refusal[0]) in ("without", "بدون")):
        return None
    return Found(f"{'not' if feature.value in _QUALITIES else 'no'} {feature.value}", places)
