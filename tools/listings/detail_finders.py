"""How the reader finds a listing's new price, owner and details in a message."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise, takewhile

from store.brokerage import listings
from store.brokerage.listings import READY
from store.engine.tables import from_mills
from tools.kit import finders, homes, terms
from tools.kit.finding import Find, Found, Reading
from tools.kit.members import colleagues
from tools.language import numbers, speech, wording
from tools.language.message import Message
from tools.language.written_names import written_names
from tools.listings.finders import refs, written_refs
from tools.listings.letting_finders import features_named, refusal_of
from tools.listings.wording import AMENITY_NAMES

_UP_OR_DOWN = speech.STEPS["up"] | speech.STEPS["down"]
_ANY_WAY = _UP_OR_DOWN | speech.STEPS["faintly_down"]
_RENT = ("rent", "ايجار")  # As in "its rent is now 14k".
_ALSO = re.compile(r"\b(?:also|too|as well|كمان|[أا]يضاً?|برضه|برضو)(?!\w)", re.IGNORECASE)
_FURTHEST = 3  # Times the present price, or that much less. Beyond it a figure is more likely misread than meant.


def owners(reading: Reading) -> Iterator[Found]:
    """As in "the owner is Hoda Samir"."""
    message = reading.message
    for words, _name in written_names(message):
        label = message.before(words[0], skipping=("is", "name", "mr", "the", "to"))
        follows_is = "owner" in message.terms and message.key(message.before(words[0], ("mr",))) == "is"
        precedes_a_phone = any(phone.words[0] == words.stop for phone in reading.found(owners_phones))
        is_named_with_it = precedes_a_phone and message.key(words[0] - 1) == ":"  # "The owner of S1001: Hoda 010…"
        if follows_is or is_named_with_it or (message.term(label) == "owner" and _is_meant_as_a_name(reading, words)):
            yield Found(message.typed(words), words)


def _is_meant_as_a_name(reading: Reading, words: range) -> bool:
    """The word after "owner" is often a verb, as in "owner dropped it to 6m"."""
    message, before = reading.message, words[0] - 1
    is_introduced = message.key(before) == ":" or message.term(before) in ("name", "mr")
    looks_like_a_name = speech.is_name(message.key(words[0])) or message.typed(words)[0].isupper()
    has_a_phone_after = any(phone.words[0] == words.stop for phone in reading.found(finders.phones))
    return is_introduced or looks_like_a_name or has_a_phone_after


def owners_phones(reading: Reading) -> Iterator[Found]:
    return iter(reading.found(finders.phones) if "owner" in reading.message.terms else ())


def new_holders(reading: Reading) -> Iterator[Found]:
    is_handed_over = reading.message.has_any("assign", "give", "move")
    return iter(reading.found(colleagues) if is_handed_over else ())


def phases(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of("phase", "stage"):  # Arabic has one word for both.
        named = speech.ORDINALS.exactly(message.key(at + 1)) or speech.NUMBERS.exactly(message.key(at + 1))
        if phase := named or (message.key(at + 1) if message.key(at + 1).isdecimal() else None):
            yield Found(phase, [at, at + 1])
        elif phase := speech.ORDINALS.exactly(message.key(at - 1)):
            yield Found(phase, [at - 1, at])


def deliveries(reading: Reading) -> Iterator[Found]:
    return (replace(each, value="ready") if each.value == READY else each for each in reading.found(terms.deliveries))


def listing_details(finders_by_field: Mapping[str, Find], reading: Reading) -> Iterator[Found]:
    """As FIELD=VALUE, from "on the 4th floor, semi finished, with no lift"."""
    message = reading.message
    for field, find in finders_by_field.items():
        for found in [each for each in reading.found(find) if not message.is_negated(each.words[0])][:1]:
            yield Found(f"{field}={found.value}", found.words)
    for found in reading.found(features_named):
        if found.value in AMENITY_NAMES or found.value == "furnished":
            removal = [at for at in (message.before(found.words[0]),) if message.term(at) == "delete"]
            denial = refusal_of(message, found) or removal
            yield Found(f"{found.value.replace(' ', '_')}={'no' if denial else 'yes'}", sorted([*denial, *found.words]))


def column_headers(reading: Reading) -> Iterator[Found]:
    """The words before "column", or else those after it."""
    message = reading.message
    for at in message.places_of("column")[:1]:
        before = list(takewhile(partial(_is_of_a_header, message), range(at - 1, -1, -1)))[::-1]
        after = list(takewhile(partial(_is_of_a_header, message), range(at + 1, len(message.words))))
        if words := (before or after) if message.key(at).isascii() else after:
            yield Found(message.typed(words), words)


def _is_of_a_header(message: Message, at: int) -> bool:
    word = message.words[at]
    is_of_the_request = word.kind in ("small", "everyday", "actions") or word.term in ("everyone", "managers", "team")
    is_capitalised = at > 0 and message.text[word.start].isupper()
    return not word.is_break and (is_capitalised or not is_of_the_request)


def several_refs(reading: Reading) -> Iterator[Found]:
    stated = [each for each in reading.found(written_refs) if each.evidence == "stated"]
    between = (at for one, other in pairwise(stated) for at in range(one.words[-1] + 1, other.words[0]))
    are_one_list = not any(reading.message.words[at].is_telling for at in between)  # Unlike "A is sold, B is 2m".
    return iter(stated if len(stated) > 1 and are_one_list else ())


def dropped_photos(reading: Reading) -> Iterator[Found]:
    latest: list[int] = next((each.arguments["files"] for each in reading.thread if "files" in each.arguments), [])
    return (Found(each, [], "pointed", is_one_of_several=True) for each in latest)


def new_prices(reading: Reading) -> Iterator[Found]:
    """As in "cut it by 200k", "50k more" and "up 5%", or else the price itself."""
    is_after_an_offer = bool(reading.thread) and any("made_on" in row for row in reading.thread[0].rows)
    if is_after_an_offer and "price" not in reading.message.terms and not reading.found(written_refs):
        return  # What the owner then wants is a counter to it.
    for found in reading.found(finders.amount_steps):
        step = found.value
        is_a_cash_discount = step.is_a_percentage and step.sign < 0 and "cash" in reading.message.terms
        if is_a_cash_discount or _is_put_down(reading.message, found):
            continue
        if not step.is_from(_present_price(reading)):
            yield replace(found, value=wording.number(step.size))
        elif step.sign:
            size = f"{numbers.plain(step.size)}{'%' if step.is_a_percentage else ''}"
            yield replace(found, value=f"{'+' if step.sign > 0 else '-'}{size}")
    verbs = [at for at, word in enumerate(reading.message.words) if word.key in _UP_OR_DOWN or word.key in _RENT]
    is_what_it_fetched = reading.message.has_any("sold", "close") and "price" not in reading.message.terms
    for found in [] if reading.found(finders.amount_steps) or is_what_it_fetched else reading.found(finders.prices):
        is_in_doubt = _is_far_from(_present_price(reading), found.value) and not _is_spelled_out(reading, found)
        is_in_doubt |= _is_the_rent_of_a_sale(reading)
        is_stated = found.evidence == "stated" and not is_in_doubt
        yield replace(found, words=[*found.words, *verbs]) if is_stated else replace(found, evidence="guessed")


def _is_put_down(message: Message, step: Found) -> bool:
    """As in "15% down", which is a deposit, unlike "down 15%" and "the price is 15% down"."""
    is_only_down = [message.key(at) for at in step.words if message.key(at) in _ANY_WAY] == ["down"]
    return is_only_down and message.key(max(step.words)) == "down" and "price" not in message.terms


def _is_spelled_out(reading: Reading, price: Found) -> bool:
    """As "to 650k" is, which can be nothing but the new price."""
    said = next(each for each in reading.quantities if price.words[0] in each.words)
    is_led_to = reading.message.term(said.start - 1) in ("to", "change", "is", "price") or said.bound == "max"
    return is_led_to and said.value >= 1000


def _is_the_rent_of_a_sale(reading: Reading) -> bool:
    listing = _named_listing(reading) if reading.message.places_of_words(*_RENT) else None
    return bool(listing and listing.purpose == "sale")


def _is_far_from(present: Decimal, new: object) -> bool:
    if not isinstance(new, int | float) or not present or present.is_infinite():
        return False
    return not present / _FURTHEST <= Decimal(new) <= present * _FURTHEST


def _present_price(reading: Reading) -> Decimal:
    """Of the listing that is named. A change to many is always a step."""
    listing = _named_listing(reading)
    return from_mills(listing.price_mills or 0) if listing else Decimal("Infinity")


def _named_listing(reading: Reading) -> listings.Listing | None:
    named = reading.found(refs)
    return listings.find(reading.ctx.db, named[0].value) if named else None


def types_of_a_new_listing(reading: Reading) -> Iterator[Found]:
    """Not those of "new flats in Smouha" and "I want a new flat", which are searches."""
    message = reading.message
    has_a_verb = any(message.key(at) not in ("new", "جديد", "جديده") for at in message.places_of("add"))
    is_sought = message.has_any("want", "show") and not has_a_verb
    is_sought |= any(each.bound and each.unit == "price" for each in reading.quantities)  # "List a flat under 3m"
    says_only_where = not has_a_verb and not reading.quantities and "listing" not in message.terms
    for found in [] if is_sought or says_only_where else reading.found(homes.written_types):
        if not message.key(found.words[-1]).endswith(("s", "ات", "شقق", "فلل")):
            yield found


def homes_listed_again(reading: Reading) -> Iterator[Found]:
    """As in "S1350 is also for sale" and "list it to let as well"."""
    message = reading.message
    also = message.places_matching(_ALSO)
    purposes = reading.found(finders.choices(("sale", "rent"))) if also else []
    for found in reading.found(refs)[:1] if purposes else ():
        is_beside = any(abs(at - each) <= 3 for at in also for each in purposes[0].words)
        if found.evidence in ("stated", "pointed") and (is_beside or also[-1] == len(message.words) - 1):
            yield Found(found.value, sorted({*found.words, *also}))
