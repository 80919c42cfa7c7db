"""How the reader finds a lead's source, a note and who hands over to whom in a message."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from store.brokerage import customers, listings, routing
from store.brokerage.customers import Stage
from tools.customers import rules
from tools.customers.finders import stored_customers
from tools.kit import finders, span_finders
from tools.kit.arguments import NOTES
from tools.kit.finding import Find, Found, Reading
from tools.kit.members import colleagues
from tools.kit.people import colleagues_or_me
from tools.language import names, speech
from tools.language.lead_talk import outcome_of_a_call, said
from tools.language.message import Message
from tools.language.text import key
from tools.language.vocabulary import LEAD_SOURCES
from tools.language.written_names import written_names
from tools.places.finders import named_places

COLD_AFTER_DAYS = 14
_OTHER = ("second", "other", "another", "alternative", "alternate", "backup", "work", "تاني", "ثاني", "اخر", "اضافي")
_TAKING = ("take", "took", "inherits", "يمسك", "تمسك", "يستلم", "تستلم")
_TWO = ("two", "both", "الاتنين", "اتنين", "الاثنين")
_BY_WAY_OF = ("via", "through", "thru", "off", "طريق")
_ALSO_ELSE = ("WhatsApp", "Website", "Advert", "Bayut", "Walk-in", "Cold call")  # Their words have other meanings.
_NEEDS = {"price": "budget", "district": "area"}
_NEEDS |= {name: name for name in ("bedrooms", "bathrooms", "size", "finishing")}


def own_sources(reading: Reading) -> Iterator[Found]:
    """Those that the firm's customers came from, or that it has a rule for."""
    db = reading.ctx.db
    own = {key(each): each for each in (*customers.sources(db), *(rule.source for rule in routing.rules(db))) if each}
    for words, source in reading.message.phrases(lambda phrase: own.get(key(phrase))):
        yield Found(source, words)


def lead_sources(reading: Reading) -> Iterator[Found]:
    """Not inside a note, which may say anything."""
    message = reading.message
    before_a_note = min(message.places_of("note"), default=len(message.words))
    usual = list(finders.in_lexicon(LEAD_SOURCES, reading))
    is_of_clients = message.has_any("customer", "customers", "source")
    own = [each for each in reading.found(own_sources) if not LEAD_SOURCES.exactly(each.value)] if is_of_clients else []
    for found in (*own, *usual):
        label = message.before(found.words[0], skipping=("the", "is"))
        following = message.term(found.words[-1] + 1)
        is_labelled = (
            message.term(label) in ("from", "source")
            or message.key(label) in _BY_WAY_OF
            or following in ("customer", "customers")
        )
        is_plainly_one = found in usual and found.value not in _ALSO_ELSE
        if (is_labelled or is_plainly_one) and found.words[0] < before_a_note:
            yield replace(found, is_weak=True)


def never_called(reading: Reading) -> Iterator[Found]:
    """Not "nobody has called for a week", which is a silence."""
    if not reading.found(span_finders.lengths_in_days) and (cues := said(reading.message, "never_called")):
        yield Found("uncalled", cues)


def stage_filters(reading: Reading) -> Iterator[Found]:
    stages = finders.choices(("new", "contacted", "viewing", "negotiating", "won", "lost", "hot", "open"))
    yield from reading.found(never_called) or reading.found(stages)


def nobody(reading: Reading) -> Iterator[Found]:
    """For those with no agent, unlike the "nobody" of "nobody has called"."""
    calling = said(reading.message, "never_called")
    yield from (Found("nobody", [at]) for at in reading.message.places_of("unassigned") if at not in calling)


def silences(reading: Reading) -> Iterator[Found]:
    """As in "haven't called for two weeks" and "cold clients"."""
    message = reading.message
    if not (cues := said(message, "never_called") or message.places_of("silent")) or reading.found(never_called):
        return
    if lengths := reading.found(span_finders.lengths_in_days):
        yield Found(lengths[0].value, [*cues, *message.places_of("not", "in"), *lengths[0].words])
    else:
        yield Found(COLD_AFTER_DAYS, cues)


def hot_marks(reading: Reading) -> Iterator[Found]:
    message = reading.message
    undoing = message.places_of("not", "delete", "forget") + message.places_of_words("unflag", "unmark")
    for found in reading.found(finders.choices(("hot",))):
        yield Found(not undoing, [*undoing, *found.words])


def other_phones(reading: Reading) -> Iterator[Found]:
    """As in "his second number is …"."""
    message = reading.message
    labels = message.places_of("phone", "number")
    marks = [
        at
        for at in message.places_of_words(*_OTHER)
        if at + 1 in labels or at - 1 in labels or _is_before_a_phone(reading, at)
    ]
    phones = reading.found(finders.phones)
    if marks and phones:
        yield replace(phones[-1], words=[*marks, *phones[-1].words])
    else:
        yield from phones[1:2]


def _is_before_a_phone(reading: Reading, at: int) -> bool:
    """Arabic puts it after the name: "رقم عمر التاني ٠١٠…"."""
    is_arabic = not reading.message.key(at).isascii()
    return is_arabic and any(each.words[0] == at + 1 for each in reading.found(finders.phones))


def agents_or_nobody(reading: Reading) -> Iterator[Found]:
    yield from reading.found(nobody)
    yield from reading.found(colleagues_or_me)


def emptied_fields(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if removing := message.places_of("delete", "forget"):
        for at in message.places_of("phone", "email"):
            if not reading.found(finders.phones) and not reading.found(finders.emails):
                yield Found(message.term(at), [at, *removing])


def dropped_needs(reading: Reading) -> Iterator[Found]:
    """As in "remove Sara's budget". Beside a new value, such a verb changes the need and does not drop it."""
    message = reading.message
    if (removing := message.places_of("delete", "forget")) and not reading.quantities:
        for at in message.places_of(*_NEEDS) if reading.found(stored_customers) or "her" in message.terms else ():
            is_its_object = any(at in message.clause(verb) and at > verb for verb in removing)
            if is_its_object and not reading.found(named_places) and "suits" not in message.terms:
                yield Found(_NEEDS[message.term(at) or ""], [at, *removing])


def about_customers(find: Find) -> Find:
    """For "clients who want Smouha". Where the talk is of one client, a place or a price is for a search."""

    def found(reading: Reading) -> list[Found]:
        return reading.found(find) if reading.message.has_any("customers", "wanting") else []

    return found


def customer_notes(reading: Reading) -> Iterator[Found]:
    """Also an account of a call, as in "called Omar, he is away until March"."""
    message = reading.message
    yield from reading.found(NOTES.find)
    named = finders.words_taken(reading, stored_customers)
    if named and not reading.found(NOTES.find) and _tells_of_a_call(reading, min(named)):
        yield Found(message.text, [at for at in range(len(message.words)) if at not in named])


def _tells_of_a_call(reading: Reading, customer_at: int) -> bool:
    """Unlike "when did I call Sara?", and "Sara called, move her viewing"."""
    message = reading.message
    calls = [at for at in message.places_of("call") if message.key(at) != "call"] + message.places_of_words("called")
    if not calls or outcome_of_a_call(message) or message.has_any("when", "who", "remind"):
        return False
    holds_a_request = any(word.kind in ("actions", "topics") and word.key != "left" for word in message.words)
    return min(calls) < customer_at or not (holds_a_request or "change" in message.terms or reading.quantities)


def _two_people(reading: Reading, find: Find) -> list[Found]:
    """Each with all the words that name them, in the order in which they are first named."""
    apart: list[Found] = []
    for found in sorted(reading.found(find), key=lambda each: (each.words[0], -len(each.words))):
        if not apart or found.words[0] > apart[-1].words[-1]:
            apart.append(found)
    people: dict[str, Found] = {}
    for found in (each for each in apart if not _is_of_both(each, apart)):
        earlier = people.get(found.value, replace(found, words=[]))
        people[found.value] = replace(earlier, words=[*earlier.words, *found.words])
    if len(people) != 2:
        return []
    first, second = people.values()
    of_both = [at for each in apart if _is_of_both(each, apart) for at in each.words]
    counting = [at for at in reading.message.places_of_words(*_TWO) if at not in second.words]
    return [replace(first, words=[*first.words, *of_both, *counting]), second]


def _is_of_both(name: Found, people: list[Found]) -> bool:
    """As "the two Ahmeds" is, beside Ahmed Hassan and Ahmed Hussein."""
    return len({each.value for each in people if each.value.lower().startswith(f"{name.value.lower()} ")}) > 1


def _follows(message: Message, person: Found, *terms: str) -> bool:
    return any(message.term(message.before(at)) in terms for at in person.words)


def _records_named(reading: Reading) -> Iterator[Found]:
    """Two records of one person often have one name, and so a merge may name either by its phone."""
    named = reading.found(stored_customers)
    yield from named
    if "merge" in reading.message.terms and not _two_people(reading, stored_customers):
        yield from reading.found(finders.phones)


def kept_and_merged(reading: Reading) -> list[Found]:
    """The first is kept, except in "A into B", "A is a duplicate of B" and "keep B"."""
    message, two = reading.message, _two_people(reading, _records_named)
    if not two or _follows(message, two[0], "keep"):
        return two
    is_the_original = message.key(two[1].words[0] - 1).endswith(" of")
    is_reversed = (
        is_the_original or _follows(message, two[1], "keep", "to", "in") or _follows(message, two[0], "delete")
    )
    return two[::-1] if is_reversed else two


def _colleagues_or_holders(reading: Reading) -> Iterator[Found]:
    """Beside one colleague, also an agent whom only a sheet of listings has named, for the tool to explain."""
    message, known = reading.message, reading.found(colleagues)
    yield from known
    if len({each.value for each in known}) == 1 and message.has_any("assign", "give", "leaving"):
        holders, named = listings.names_in(reading.ctx.db, "holder"), {at for each in known for at in each.words}
        for words, written in written_names(message):
            if named.isdisjoint(words) and any(names.is_heard_in(written, each) for each in holders):
                yield Found(message.typed(words), words)


def giver_and_taker(reading: Reading) -> list[Found]:
    """The first gives, except in "A takes over from B" and "give A all of B's"."""
    message, two = reading.message, _two_people(reading, _colleagues_or_holders)
    if not two or _follows(message, two[1], "to") or _follows(message, two[0], "from"):
        return two
    between = range(two[0].words[0], two[1].words[0])
    takes = any(verb in message.key(at).replace("taking", "take") for at in between for verb in _TAKING)
    is_given = _follows(message, two[0], "to", "give") or message.key(two[0].words[0] - 1) in ("ادي", "عط")
    return two[::-1] if takes or is_given or _follows(message, two[1], "from") else two


def one_of_a_pair(pair: Callable[[Reading], list[Found]], place: int) -> Find:
    return lambda reading: pair(reading)[place : place + 1]


def agents_of_newcomers(reading: Reading) -> Iterator[Found]:
    """As in "a lead for Karim" and "assign her to Karim". Any other name may be the new customer's own."""
    message = reading.message
    for found in reading.found(colleagues):
        is_all_of_a_name = not speech.is_name(message.key(found.words[-1] + 1))
        if message.term(found.words[0] - 1) in ("for", "to") and is_all_of_a_name:
            yield found


def stages(reading: Reading) -> Iterator[Found]:
    """Not the "lost" of "he lost his phone"."""
    message = reading.message
    for found in reading.found(finders.choices(("new", "contacted", "viewing", "negotiating", "won", "lost"))):
        following = found.words[-1] + 1
        goes_on = following + 1 in message.clause(following)
        has_an_object = goes_on and message.key(following) in ("his", "her", "their", "a")
        is_of_a_number = speech.is_name(message.key(following)) and message.term(following + 1) in ("number", "phone")
        if found.value == "lost" and (denial := _denial_of_a_loss(reading, found)):
            yield Found("contacted", denial)
        elif not has_an_object and not is_of_a_number:
            yield found


def account_after(reading: Reading, at: int) -> range:
    """What follows a word's clause, if it tells of somebody and asks for nothing: "her husband said no"."""
    message = reading.message
    stop = message.clause(at).stop
    rest = range(stop + 1, len(message.words))
    if not rest or not message.words[stop].is_break or reading.quantities or reading.found(colleagues):
        return range(0)
    is_of_somebody = message.term(rest.start) == "her" or message.key(rest.start) in speech.OTHER_PEOPLE
    told = (word for word in message.words[rest.start :] if word.term != "withdraw")  # Backing out is the loss itself.
    asks = any(word.kind in ("actions", "topics") or word.term == "change" for word in told)
    return rest if is_of_somebody and not asks else range(0)


def _denial_of_a_loss(reading: Reading, lost: Found) -> list[int]:
    """The words of "Farid is not lost, my mistake", if it is said of one who is marked as lost."""
    message = reading.message
    if (negation := message.negation_of(lost.words[0])) is None:
        return []
    named = (each for found in reading.found(stored_customers) for each in rules.matching(reading.ctx, found.value))
    if not any(each.stage == Stage.LOST for each in named):
        return []
    return [negation, *lost.words, *message.places_of("mistake"), *message.places_of_words("after", "anymore")]


def those_to_erase(reading: Reading) -> Iterator[Found]:
    """Only one who is named beside a word for erasing. "Delete Sara's phone" and "remove Sara" erase nobody."""
    message = reading.message
    stressing = said(message, "for_good")
    is_asked = said(message, "erasing") or (stressing and said(message, "removing"))
    for found in reading.found(stored_customers) if is_asked else ():
        rest = [word for at, word in enumerate(message.words) if at not in (*found.words, *stressing)]
        is_of_a_part = any(word.kind in ("topics", "fields") for word in rest)
        is_possessive = message.is_possessive(found.words)
        is_from_somewhere = any(word.term == "from" for word in rest)  # "Delete Omar from my list"
        says_more = is_possessive or is_from_somewhere or sum(word.is_telling for word in rest) > 1
        if not is_of_a_part and (stressing or not says_more):
            yield Found(found.value, sorted({*found.words, *stressing}))
