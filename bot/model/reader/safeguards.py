"""Why a write must not go ahead. A wrong card is the worst answer, so any doubt stops one."""

from enum import Enum, auto

from bot.model.reader.draft import Draft
from bot.model.reader.examples import vocabulary_of
from tools.kit.finding import Found
from tools.language import moods, speech

LEAST_CHANCE = 0.04  # The classifier's.
LEAST_CHANCE_WITHOUT_A_VERB = 0.3
_PLURALS = ("s", "ات", "شقق", "فلل", "مكاتب", "اراضي")
_MOVING = ("instead", "same time", "later", "earlier")
_MAKE_IT = ("make it", "make that", "خليها", "خليه")


class Doubt(Enum):
    NEGATED = auto()  # "Don't cancel it"
    QUESTIONED = auto()  # "Is it sold?", "she might cancel"
    UNASKED = auto()  # Its values fit, but nothing in the words asks for this change.
    UNUSED_WORDS = auto()  # Among them any step, such as "50k more", that the tool has no way to take.
    GUESSED = auto()  # A bare "4" was taken for an hour, or an unknown word for a name.


def doubt_about(draft: Draft) -> Doubt | None:
    """The gravest, if there is any. Only a write has one."""
    if not draft.tool.is_a_write:
        return None
    if is_negated(draft) or moods.is_taken_back(draft.message):
        return Doubt.NEGATED
    if is_questioned(draft):
        return Doubt.QUESTIONED
    if not _is_asked_for(draft):
        return Doubt.UNASKED
    if draft.unused:
        return Doubt.UNUSED_WORDS
    # What answers our question, or corrects a card, is no guess: "6" can then be nothing but the hour.
    return Doubt.GUESSED if draft.has("guessed") and not draft.earlier else None


def _is_asked_for(draft: Draft) -> bool:
    """By its words, or else by values that leave little choice, as a listing, a client, a day and an hour do."""
    has_telling_values = len(draft.stated) > 3 or (draft.is_about_the_last_rows and bool(draft.stated))
    has_telling_values |= len(draft.values.subjects) > 1 and draft.has_a_verb  # "Mark S1001 and S1002 sold"
    has_telling_values |= _is_dictated(draft)
    if _sweeps_for_one(draft):
        return False
    if draft.earlier or draft.has_its_verb:
        return True
    if _would_replace_unasked(draft):
        return False
    return draft.chance >= (LEAST_CHANCE if draft.has_a_verb else LEAST_CHANCE_WITHOUT_A_VERB) or has_telling_values


def _is_dictated(draft: Draft) -> bool:
    """As "email Sara, subject: …, text: …" is. The classifier reads those texts too, which may be about anything."""
    texts = {tuple(found.words) for found in draft.stated if found.words and draft.in_free_text.issuperset(found.words)}
    return len(texts) > 1 and moods.opening(draft.message) in draft.asking


def _sweeps_for_one(draft: Draft) -> bool:
    """As "the one in Smouha is sold" would, if it were taken for every listing there."""
    message = draft.message
    if draft.needs_a_subject or not any(slot.finder.is_a_plain_noun for slot in draft.slots):
        return False
    nouns = [*draft.values.plain_nouns, *message.places_of("listing")]
    is_of_many = any(message.key(at).endswith(_PLURALS) for at in nouns) or len(draft.values.subjects) > 1
    is_of_many |= bool(draft.earlier or message.places_of_words(*speech.ALL) or message.places_of("them", "both"))
    return not is_of_many and bool(nouns or message.places_of_words("one") or "status" in draft.arguments)


def _would_replace_unasked(draft: Draft) -> bool:
    """As "a viewing for Sara tomorrow" may be a second one, it does not move the one that she has."""
    is_a_move = any(slot.kept for slot in draft.slots if slot.name == "day")
    return (
        is_a_move and not (draft.has_a_verb or draft.is_about_the_last_rows) and draft.message.terms.isdisjoint(_MOVING)
    )


def known_names_taken_as_new(draft: Draft) -> list[Found]:
    """The firm's own names that it would give to something new, as a second Sara Nabil."""
    new = [list(given[0].words) for slot, given in draft.given.items() if slot.finder.is_text and slot.finder.is_name]
    return [found for found in draft.values.firm if list(found.words) in new]


def is_negated(draft: Draft) -> bool:
    """Whether there is a "not" that no value accounts for, as "not interested" and "6, not 5" do."""
    message = draft.message
    negations = moods.negations(message)
    if "keep" not in vocabulary_of(draft.tool):
        negations += message.places_of("keep") + message.places_of_words("still")
    negations += [at for at in message.places_of("forget") if _refuses_the_request(draft, at)]  # "No need to cancel"
    first_value = min(draft.in_free_text, default=len(message.words))
    for at in negations:
        is_inside_a_value = at in draft.used and (at not in draft.in_free_text or _follows_the_request(draft, at))
        if at not in draft.in_free_text and _refuses_the_request(draft, at):
            return True
        if not is_inside_a_value and not (at < first_value and _gives_a_reason(draft, at)):
            return True
    return False


def _refuses_the_request(draft: Draft, at: int) -> bool:
    """As in "don't stop the report" and "don't mark her hot", where a value might take the "not" for its own."""
    verb = at + 1
    while draft.message.term(verb) in ("me", "want", "to", "is", "please"):
        verb += 1
    is_its_verb = verb in draft.asking and draft.message.words[verb].kind == "actions"
    return is_its_verb or draft.message.term(verb) in ("change", "disable", "enable")


def _follows_the_request(draft: Draft, at: int) -> bool:
    """As the "not" of "remind me not to be late" does, and unlike that of "don't note that…"."""
    message = draft.message
    request = [each for each in draft.asking if message.term(each) in ("remind", "note", "email")]
    if at == moods.opening(message):
        return False
    return not request or min(request) < at or min(request) not in message.clause(at)


def _gives_a_reason(draft: Draft, at: int) -> bool:
    """As in "she can't come, cancel it": a clause that asks for nothing, beside another that asks outright."""
    message, clause = draft.message, draft.message.clause(at)
    orders = [each for each in draft.asking if message.words[each].kind == "actions" or message.term(each) == "unlink"]
    opening = (each for each in message.places_of("change", "instead") if each == message.clause(each).start)
    orders += [each for each in opening if message.term(each) == "change" or message.key(each) in _MAKE_IT]
    is_about_somebody = message.term(message.before(at, skipping=("is", "please"))) in ("her", "owner", "customer")
    is_ordered = any(each >= clause.stop or (is_about_somebody and each < clause.start) for each in orders)
    has_a_subject = not message.key(at).isascii() or message.before(at, skipping=("is", "please")) >= clause.start
    is_a_whole_clause = (
        has_a_subject and clause.stop > at + 1 and message.term(at) == "not" and message.key(at) != "yet"
    )
    holds_a_request = any(each in clause for each in orders) or "change" in map(message.term, clause)
    return is_ordered and is_a_whole_clause and not holds_a_request


def is_questioned(draft: Draft) -> bool:
    """Free text may ask what it likes, as in "remind me to ask when they move"."""
    message = draft.message
    marks = moods.questions(message) + moods.uncertainties(message)
    marks += [at for at in draft.asking if moods.is_only_spoken_of(message, at)]
    if "show" not in vocabulary_of(draft.tool):
        marks += [at for at in message.places_of("show") if at == message.clause(at).start and at not in draft.used]
    in_text = draft.in_free_text - {moods.opening(message), *message.places_of_words("?", "؟")}
    is_a_correction = bool(draft.earlier) and "instead" in message.terms  # "What about 6?"
    return any(at not in in_text and not (is_a_correction and message.words[at].is_break) for at in marks)
