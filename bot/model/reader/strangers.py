"""A name that is no client of the asker's. Whoever it means, it is not the client of the message before."""

from bot.model.reader.draft import Draft
from tools.customers.finders import personal_names
from tools.kit.finding import Found
from tools.kit.members import colleagues, colleagues_apart
from tools.language import names, speech
from tools.language.lead_talk import said
from tools.team.finders import roles


def named_instead(draft: Draft) -> set[int]:
    """The words that may name another client than the one whom a draft has taken from the thread."""
    slots = [slot for slot in draft.slots if slot.is_of_a_client]
    given = [draft.given[slot][0] for slot in slots if slot in draft.given]
    is_carried_over = any(slot.name in draft.earlier.arguments for slot in slots) if draft.earlier else False
    if any(each.evidence in ("stated", "guessed") for each in given) or not (given or is_carried_over):
        return set()
    message = draft.message
    # In "Bassem called, move his viewing", the pronoun is the name's. In "give her to Samy", it is not.
    pronouns = [*message.places_of("her"), *(at for each in given for at in each.words)]
    first_pronoun = min(pronouns, default=len(message.words))
    places = _unused_names(draft, is_pointed_at=bool(pronouns)) | _opening_a_note(draft) | _taken_for_colleagues(draft)
    return {at for at in places if at < first_pronoun}


def _unused_names(draft: Draft, *, is_pointed_at: bool) -> set[int]:
    """In a new request for a change that has no pronoun, any word that we do not know could be one."""
    reading, message = draft.values.reading, draft.message
    named = {at for find in (personal_names, colleagues) for each in reading.found(find) for at in each.words}
    if draft.tool.is_a_write and not is_pointed_at and (not draft.earlier or draft.is_asked_anew):
        named.update(at for at in draft.values.unknown_words if speech.is_unfamiliar(message.key(at)))
    return named.intersection(draft.unused)


def _opening_a_note(draft: Draft) -> set[int]:
    """As the name in "note that Bassem wants a garden" does."""
    reading, words = draft.values.reading, draft.message.words
    telling = (at for at in draft.in_free_text if words[at].is_telling and at not in draft.asking)
    opening = min(telling, default=None)
    if any(opening in each.words for each in reading.found(colleagues) if _is_a_first_name(draft, each)):
        return set()
    named = (each for each in reading.found(personal_names) if each.evidence == "stated")
    return {at for each in named if opening in each.words for at in each.words}


def _taken_for_colleagues(draft: Draft) -> set[int]:
    """As "Adel" is for Mona Adel in "give Adel to Mona", and "Karim" for the agent in "we lost Karim"."""
    reading, message = draft.values.reading, draft.message
    if not draft.tool.is_a_write:
        return set()
    taken = [each for each in reading.found(colleagues_apart) if set(each.words) <= draft.used - draft.in_free_text]
    says_more = any(all(set(found.words).isdisjoint(each.words) for each in taken) for found in draft.stated)
    is_given_work = len(taken) == 1 and not reading.found(roles) and (not says_more or said(message, "taking_on"))
    places: set[int] = set()
    for each in taken:
        is_introduced = message.term(message.before(each.words[0])) in ("to", "with", "for", "by")
        is_the_whole_answer = bool(draft.earlier) and not draft.is_asked_anew and len(taken) == 1 and not says_more
        if not (is_introduced or is_the_whole_answer or (is_given_work and _is_a_first_name(draft, each))):
            places.update(each.words)
    return places


def _is_a_first_name(draft: Draft, colleague: Found) -> bool:
    """Or more than that, as a full name and a mention are."""
    written = draft.message.key(colleague.words[0])
    return len(colleague.words) > 1 or names.is_heard_in(written, names.parts(colleague.value)[0])
