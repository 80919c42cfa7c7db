"""How the reader finds a listing, and the order and length of a search, in a message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, get_args

from store.brokerage import listings as stored_listings
from store.engine.tables import Json
from tools.kit import clock, finders, pointers, span_finders
from tools.kit.finding import Found, Reading, Shown
from tools.kit.homes import GROUND_FLOOR, written_types
from tools.kit.members import colleagues
from tools.language import speech
from tools.language.message import Message
from tools.language.text import fold
from tools.language.vocabulary import TYPES
from tools.places.finders import named_places

SortOrder = Literal[
    "price_asc", "price_desc", "size_asc", "size_desc", "price_per_m2_asc", "price_per_m2_desc", "newest"
]
Grouping = Literal["city", "district", "compound", "type", "bedrooms"]
_CODE = re.compile(r"(?<![A-Za-z\d.,:@])(?=[A-Za-z_/-]*\d)[A-Za-z\d]+(?:[-/_][A-Za-z\d]+)*(?![.,:]\d|[\w.]*@)")
_LOOKS_LIKE_A_REF = re.compile(r"[A-Za-z]{1,2}-?\d{3,}")
_SHORT_CODE = re.compile(r"(?!Q[1-4]$|H[12]$|M2$)([A-Z]{1,3})-?\d+")
_PARTS_OF_A_PLACE = ("phase", "building", "block", "zone", "tower", "gate", "type", "مرحله", "عماره", "مبني", "بلوك")
_NUMBER_OF_A_REF = re.compile(r"(?!20[2-4]\d$)\d{4,}(?<!00)")  # Unlike a year, a size or a round price.
MOST_ROWS = 20
_COMPARATIVES = {"bigger": "size_desc", "larger": "size_desc", "اوسع": "size_desc", "smaller": "size_asc"}
_COMPARATIVES |= {"cheaper": "price_asc", "newer": "newest", "bigger than": "size_desc", "cheaper than": "price_asc"}
_COMPARATIVES |= {"اكبر من": "size_desc", "اصغر من": "size_asc", "ارخص من": "price_asc"}
_BEFORE_WHAT_IS_RULED_OUT = {"the", "in", "on", "at", "for", "from", "of", "to", "is", "me", "please"}
_BEFORE_WHAT_IS_RULED_OUT |= {"want", "listing", "show", "more", "both"}
_LIKING = ("take", "accept", "consider", "like", "likes", "fancy", "يحب", "تحب", "بيحب", "بتحب")
_AGAINST = ("hates", "hate", "dislikes", "besides", "غير", "سوي", "عدا", "بيكره", "بتكره", "يكره", "تكره")


def written_refs(reading: Reading) -> Iterator[Found]:
    message = reading.message
    measured = {at for each in reading.quantities if not each.is_bare for at in each.words}
    for words, match in message.matches(_CODE):
        if not measured.isdisjoint(words):
            continue
        code = fold(match[0]).upper()
        is_labelled = message.key(message.before(words[0], ("number",))) in ("ref", "listing", "unit", "code", "كود")
        is_clear = is_labelled or not code.isdigit() or bool(_NUMBER_OF_A_REF.fullmatch(code))
        if ref := _stored_ref(reading, code, may_lack_its_letters=is_clear):
            yield Found(ref, words, "stated" if is_clear else "guessed")
        elif is_labelled or _LOOKS_LIKE_A_REF.fullmatch(code) or _is_like_the_firms_refs(reading, words, code):
            yield Found(code, words)  # The tool will say that there is none.


def _letters_of_a_code(message: Message, words: range, code: str) -> str | None:
    """The PH of PH9, unless that is said to be a phase or a building."""
    label = message.key(message.before(words[0], ("number", "is", "to")))
    found = _SHORT_CODE.fullmatch(code)
    return found[1] if found and label not in _PARTS_OF_A_PLACE else None


def _is_like_the_firms_refs(reading: Reading, words: range, code: str) -> bool:
    letters = _letters_of_a_code(reading.message, words, code)
    alike = stored_listings.refs_starting(reading.ctx.db, letters) if letters else ()
    return any((found := _SHORT_CODE.fullmatch(each)) and found[1] == letters for each in alike)


def _unknown_codes(reading: Reading) -> Iterator[Found]:
    """Where a listing is needed, a word in the shape of a ref is meant, and not the thread's last listing."""
    for words, match in reading.message.matches(_CODE):
        letters = _letters_of_a_code(reading.message, words, code := fold(match[0]).upper())
        if letters and (match[0].isupper() or len(letters) == 1):  # "Sob7" is Arabic in Latin letters.
            is_its_subject = reading.message.term(words[0] - 1) in ("for", "of", "instead", "and")
            is_its_subject &= words.stop == reading.message.clause(words[0]).stop and bool(reading.thread)
            yield Found(code, words, "stated" if is_its_subject else "implied")


def _stored_ref(reading: Reading, code: str, *, may_lack_its_letters: bool) -> str | None:
    """Agents drop a ref's letters: "is 1042 still available?"."""
    if listing := stored_listings.find(reading.ctx.db, code):
        return listing.ref
    numbered = stored_listings.refs_numbered(reading.ctx.db, code) if code.isdigit() and may_lack_its_letters else []
    return numbered[0] if len(numbered) == 1 else None


def refs(reading: Reading) -> Iterator[Found]:
    yield from reading.found(written_refs) or _unknown_codes(reading)
    shown, _ = reading.last_shown(_ref_in)
    if shown and "sort" in shown.arguments and "page" not in shown.arguments and shown.result.get("results"):
        # After "sort by size", "it" is the one at the top.
        said = pointers.standing_alone(reading.message, "it")
        yield Found(shown.rows[0]["ref"], said[:1], "pointed" if said else "implied")
    yield from pointers.pointed_at(reading, _ref_in)
    yield from _best_of_last_search(reading)


def _ref_in(row: Json) -> str | None:
    ref = row.get("ref") or row.get("property")
    return ref if isinstance(ref, str) else None


def _last_search(reading: Reading) -> Shown | None:
    return next((each for each in reading.thread if "sort" in each.result), None)


def _best_of_last_search(reading: Reading) -> Iterator[Found]:
    """Which is "the cheapest" is for the search to say: it may not be among those that were shown."""
    search = _last_search(reading)
    if not search or "sort" in reading.message.terms:
        return
    for order in reading.found(sort_orders):
        if reading.message.key(order.words[-1]) in ("first", "اول", "اولا", *_COMPARATIVES):
            continue
        ranks = [each for each in reading.found(_ordinals) if each.words[0] + 1 in order.words]
        rank = ranks[0].value if ranks else 1
        count = next((each for each in reading.found(limits) if each.value > 1), Found(1, []))  # "The cheapest three"
        for best in search.again({"sort": order.value, "limit": count.value, "page": rank}).get("results", []):
            one = [at for at in (order.words[-1] + 1,) if reading.message.key(at) in ("one", "واحده")]
            words = [*(ranks[0].words if ranks else ()), *order.words, *count.words, *one]
            yield Found(best["ref"], words, is_one_of_several=count.value > 1)


def _ordinals(reading: Reading) -> Iterator[Found]:
    """As in "the second cheapest"."""
    for words, rank in reading.message.phrases(speech.ORDINALS.exactly):
        yield Found(int(rank), words)


def sort_orders(reading: Reading) -> Iterator[Found]:
    """Of "from the dearest to the cheapest", or "by size, smallest first", only one is the order."""
    message = reading.message
    said = reading.found(finders.choices(get_args(SortOrder))) or _comparatives(reading)
    per_metre = message.places_of("per metre")
    if not said and "sort" in message.terms:
        said = [Found("price_asc", [at]) for at in message.places_of("price", "per metre")]
    if not said:
        return
    order = next((each for each in said if message.term(each.words[0]) != "by"), said[0])
    first = [at for at in message.places_of_words("first", "اول", "اولا") if at > order.words[0]]
    words = sorted({*(at for each in said for at in each.words), *per_metre, *first})
    value = order.value.replace("price", "price_per_m2") if per_metre and "m2" not in order.value else order.value
    yield replace(order, value=value, words=words)


def limits(reading: Reading) -> Iterator[Found]:
    """As in "top 3", "the 3 cheapest", and "which one is the cheapest?"."""
    message = reading.message
    orders = reading.found(sort_orders)
    beside_an_order = {at for each in orders for at in (each.words[0] - 1, each.words[-1] + 1)}
    for each in reading.quantities:
        label = each.start - 1
        is_counted = message.term(label) in ("top", "show") or message.key(label) in ("first", "اول", "me")
        is_a_limit = is_counted or message.term(each.end) == "listing" or each.start in beside_an_order
        if each.is_bare and each.value in range(1, MOST_ROWS + 1) and is_a_limit:
            yield Found(int(each.value), range(label if is_counted else each.start, each.end))
            return
    one = message.places_of_words("one", "واحده", "واحد")
    is_of_the_last_search = _last_search(reading) and not reading.quantities
    if orders and (one or (is_of_the_last_search and "what" in message.terms and not reading.found(written_types))):
        yield Found(1, one or message.places_of("what")[:1])


def pages(reading: Reading) -> Iterator[Found]:
    message = reading.message
    yield from pointers.numbered(reading, "page")
    for rank in reading.found(_ordinals):
        if "page" in (message.term(rank.words[0] - 1), message.term(rank.words[0] + 1)):
            yield rank
    search = _last_search(reading)
    names_a_filter = any(word.kind == "fields" and word.term != "page" for word in message.words)
    counts = [each for each in reading.quantities if each.is_bare]  # "The next five"
    asks_for_nothing_else = (
        len(counts) == len(reading.quantities) and not names_a_filter and not reading.found(sort_orders)
    )
    if search and asks_for_nothing_else and (asking := _asking_for_more(message)):
        yield Found(int(search.arguments.get("page", 1)) + 1, [*asking, *(each.start for each in counts)])


def _asking_for_more(message: Message) -> list[int]:
    """Arabic's "also" is "more" when it is all that is said."""
    is_alone = not any(word.is_telling for word in message.words)
    return message.places_of("more", "next") or (message.places_of_words("كمان") if is_alone else [])


def holders(reading: Reading) -> Iterator[Found]:
    """As in "Karim's listings", "held by Mona" and "my listings"."""
    message = reading.message
    for found in reading.found(colleagues):
        if "listing" in message.terms or message.term(message.before(found.words[0])) == "by":
            yield found
    for at in message.places_of("my"):
        if "listing" in (message.term(at + 1), message.term(at - 1)):
            yield Found("me", [at])


def groupings(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of(*get_args(Grouping)):
        before = message.before(at, skipping=("the", "how many", "of"))
        if message.term(before) in ("by", "with") or message.key(at - 1) == "كل":
            yield Found(message.term(at), range(before, at + 1))


def destinations(reading: Reading) -> Iterator[Found]:
    message = reading.message
    named = [replace(each, role=None) for each in reading.found(named_places)]
    for at in message.places_of("airport"):
        beside = next((each for each in named if {at - 1, at + 1} & set(each.words)), None)
        if beside:
            yield Found(f"{beside.value} airport", sorted([at, *beside.words]))
        else:
            yield Found("airport", [at])
    yield from named
    stated = [each for each in reading.found(refs) if each.evidence == "stated"]
    for each in stated:
        before = message.before(each.words[0])
        is_second = len(stated) > 1 and each is stated[-1]
        is_from_it = (
            len(stated) == 1
            and message.term(before) in ("to", "from", "far", "of", "and", "between")
            and "it" in message.terms
            and bool(reading.last_shown(_ref_in)[1])
        )
        if is_second or is_from_it:
            yield replace(each, words=[before, *each.words])
    for at in message.places_of("to", "from", "far", "of"):
        start = at + 1 + (message.term(at + 1) == "the")
        end = start
        while end < len(message.words) and speech.is_unfamiliar(message.key(end)):
            end += 1
        if end > start:
            yield Found(message.typed(range(start, end)), range(start, end), "guessed")


def exclusions(reading: Reading) -> Iterator[Found]:
    """As in "anything but Agami", "no villas or duplexes" and "leave the ground floor out"."""
    message = reading.message
    kinds = [reading.found(named_places), list(finders.in_lexicon(TYPES, reading)), list(_ground_floors(reading))]
    named = sorted(((found, kind) for kind in kinds for found in kind), key=lambda each: each[0].words[0])
    last: tuple[Found, list[Found]] | None = None  # What was last ruled out, and the others of its kind.
    for found, kind in named:
        marks = _ruling_out(message, found)
        if marks or (last and _continues_a_list(message, last[0], found, is_alike=kind is last[1])):
            yield Found(found.value, sorted({*marks, *found.words}), is_shared=True)
            last = (found, kind)
        else:
            last = None


def _ground_floors(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of_words("ground", "ارضي", "الارضي", "gf"):
        label = [each for each in (at - 1, at + 1) if message.term(each) == "floor" or message.key(each) == "دور"]
        yield Found(GROUND_FLOOR, sorted([at, *label]))


def _ruling_out(message: Message, found: Found) -> list[int]:
    """The words that do, before it or after it."""
    before = message.before(found.words[0], skipping=_BEFORE_WHAT_IS_RULED_OUT)
    before -= message.key(before) in _LIKING  # "He doesn't like Seyouf"
    is_no_of_a_correction = message.term(before) == "no" and not message.is_negated(found.words[0])
    if message.term(before) in ("not", "no", "minus", "forget", "delete") or message.key(before) in _AGAINST:
        return [] if is_no_of_a_correction else [before, *message.places_of_words(*_LIKING)]
    after = found.words[-1] + 1
    while message.key(after) in ("is", "are", "a"):
        after += 1
    ends_its_clause = after + 1 == len(message.words) or after + 1 not in message.clause(after)
    is_dismissed = message.key(after) in ("out", "excluded", "مرفوض") or message.term(after) == "no"
    return [after, *message.places_of_words("leave")] if is_dismissed and ends_its_clause else []


def _continues_a_list(message: Message, last: Found, found: Found, *, is_alike: bool) -> bool:
    """After a comma it may be what is wanted instead, as in "not Agami, Smouha", unless the list goes on."""
    between = {message.term(at) or message.key(at) for at in range(last.words[-1] + 1, found.words[0])}
    between -= {"the", "in"} if is_alike else {"the"}
    if between == {","}:
        rest = range(found.words[-1] + 1, min(found.words[-1] + 4, len(message.words)))
        return is_alike and not {"and", "or"}.isdisjoint(map(message.term, rest))
    joints = between - {","}
    is_ground = GROUND_FLOOR in (found.value, last.value) and "," not in between
    return joints in ({"or"}, {"/"}) or (joints == {"and"} and (is_alike or is_ground))


def wanted_purposes(reading: Reading) -> Iterator[Found]:
    """Whoever is called a buyer wants to buy, where the message says what they want."""
    said = reading.found(finders.choices(("sale", "rent")))
    yield from said
    describes_a_home = reading.found(named_places) or reading.found(written_types)
    for at in reading.message.places_of_words("buyer", "مشتري") if describes_a_home and not said else ():
        yield Found("sale", [at])


def budget_steps(reading: Reading) -> Iterator[Found]:
    """Unless it says so, a client's "50k more" may as well be on their offer."""
    return iter(reading.found(finders.amount_steps) if reading.message.places_of_words(*speech.BUDGETS) else ())


def _comparatives(reading: Reading) -> list[Found]:
    """After a search, "anything bigger?" asks for its biggest."""
    message = reading.message
    is_after_a_search = _last_search(reading) and not reading.quantities
    said = (at for at, word in enumerate(message.words) if word.key in _COMPARATIVES)
    return [Found(_COMPARATIVES[message.key(at)], [at]) for at in said if is_after_a_search]


def vacancies(reading: Reading) -> Iterator[Found]:
    """As in "vacant by 1 March", "available in April" and "to move in next month"."""
    days = [
        (clock.resolve_day(reading.ctx, each.value), each.words)
        for each in reading.found(finders.days)
        if each.role != "min"
    ]
    days += [(each.last, each.words) for each in span_finders.months(reading, looking_back=False)]
    for cue in reading.message.places_of("vacant", "available", "starting")[:1]:
        for day, words in days:
            if 0 < words[0] - cue <= 4:
                yield Found(day.isoformat(), range(cue, words[-1] + 1))
                return
