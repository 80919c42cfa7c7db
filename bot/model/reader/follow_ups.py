"""A message that changes an earlier call: whether it does, what it drops, and what stays in force."""

from bot.model.reader.draft import Draft
from bot.model.reader.slots import Slot, flattened
from bot.model.reader.thread import CONSENT, Call
from store.engine.tables import Json
from tools.kit import finders
from tools.kit.arguments import alternatives
from tools.language.message import Message
from tools.language.text import key

NEW_REQUEST = 2  # Of `Finder.novelty`.
_UNLIKELY = 0.2  # Of the classifier's chances.
_LEANING = ("instead", "only", "them", "forget", "anywhere")
_OPENING_A_CORRECTION = ("and", "but", "no", "not")
_ALSO = ("too", "also", "كمان")
_DROPPING = ("forget", "delete", "not", "no", "anywhere")


def follows(draft: Draft, earlier: Call) -> bool:
    message, is_a_write = draft.message, draft.tool.is_a_write
    if is_a_write and earlier.is_undone and _is_another_request(draft, earlier):
        return False
    if earlier.missing:
        return not (is_a_write and _has_a_subject_of_its_own(draft, earlier))
    if any(slot.finder.find is finders.whole_message for slot in draft.slots):
        return False  # Each question about the documents is its own query.
    if earlier.is_dismissed and not _only_corrects(draft, earlier):
        return False
    if _leans(message):
        asks_for_another = message.key(len(message.words) - 1) in _ALSO
        return not (is_a_write and asks_for_another)
    if earlier.is_open and draft.given and draft.needs_a_subject and not any(slot.is_required for slot in draft.given):
        return True  # "Karim is taking this one"
    if any(at not in draft.used for at in _naming_the_tool(draft)):
        return False
    if _has_a_subject_of_its_own(draft, earlier) if is_a_write else _is_about_something_else(draft):
        return False
    if any(given[0].starts_afresh for given in draft.given.values()):
        return False
    novelty = 0.0
    for slot, given in draft.given.items():
        is_repeated = key(str(earlier.arguments.get(slot.name))) == key(str(given[0].value))
        novelty += slot.finder.novelty / (2 if is_repeated else 1)
    return novelty < NEW_REQUEST


def _leans(message: Message) -> bool:
    """Whether it says that it goes on from the message before."""
    return message.has_any(*_LEANING) or message.term(0) in _OPENING_A_CORRECTION


def _is_another_request(draft: Draft, unmade: Call) -> bool:
    """Whether it neither completes nor corrects a change that was never made, and so must have nothing of that one."""
    before = flattened(unmade.arguments)
    added = [slot for slot in draft.given if slot.path not in before]
    if _leans(draft.message):
        return bool(added) and _has_a_subject_of_its_own(draft, unmade)
    awaited = {*unmade.missing, unmade.result.get("asks_for")} - {CONSENT, None}
    required = [slot for slot in draft.slots if slot.is_required]
    restated = [slot for slot in required if slot in draft.given and slot.path in before]
    if draft.is_asked_anew and _has_a_text_of_its_own(draft, unmade):
        return True
    if awaited:
        changed = [slot for slot in restated if key(str(draft.given[slot][0].value)) != key(str(before[slot.path]))]
        is_of_another = any(slot.is_of_a_client or slot is required[0] for slot in changed)
        return (bool(changed) and draft.is_asked_anew) or (is_of_another and len(draft.given) > 1)
    if required and required[0] in restated:
        return draft.is_asked_anew or bool(added)
    is_a_sentence = draft.has_a_verb or "her" in draft.message.terms
    return bool(added) and is_a_sentence and (draft.tool.name.startswith("update_") or not draft.needs_a_subject)


def _has_a_text_of_its_own(draft: Draft, earlier: Call) -> bool:
    """As "remind me at 5 to send the contract" has, after a reminder of something else."""
    rest = (word for at, word in enumerate(draft.message.words) if at not in {*draft.used, *draft.asking})
    had_one = any(slot.finder.takes_the_rest and slot.name in earlier.arguments for slot in draft.slots)
    return had_one and any(word.kind != "small" and word.term != "please" and not word.is_break for word in rest)


def _is_about_something_else(draft: Draft) -> bool:
    """Whether it would only repeat a read, though it names what that has no place for: "list the ad spend"."""
    message = draft.message
    if draft.given or draft.values.reading.quantities or _cues_to_drop(message):  # A figure may yet be a step.
        return False
    has_a_topic = any(word.kind in ("fields", "topics", "actions") for word in message.words)
    return draft.values.names_something or (has_a_topic and draft.chance < _UNLIKELY)


def _cues_to_drop(message: Message) -> list[int]:
    return message.places_of(*_DROPPING) + message.places_of_words("any", "اي")


def _only_corrects(draft: Draft, earlier: Call) -> bool:
    """Whether it gives other values for what a card had, and asks for nothing anew."""
    is_asked_anew = any(draft.message.words[at].kind == "actions" for at in _naming_the_tool(draft))
    had_them = all(slot.path in flattened(earlier.arguments) for slot in draft.given)
    return had_them and not is_asked_anew and not _has_a_subject_of_its_own(draft, earlier)


def _has_a_subject_of_its_own(draft: Draft, earlier: Call) -> bool:
    """As "S1002 is sold" has, after a card about the price of S1001."""
    required = [slot for slot in draft.slots if slot.is_required]
    has_a_figure_left = any(draft.used.isdisjoint(each.words) for each in draft.values.reading.quantities)
    if (
        (len(draft.given) < 2 and not has_a_figure_left)
        or not required
        or not all(slot in draft.given for slot in required)
    ):
        return False
    subject: object = draft.given[required[0]][0].value
    before: object = earlier.arguments.get(required[0].name, subject)
    return subject != before


def _naming_the_tool(draft: Draft) -> list[int]:
    """The words that do, such as "book" or "viewings"."""
    named, words = set(draft.tool.name.replace("tenancies", "tenancy").split("_")), draft.message.words
    is_an_action = {at: words[at].kind == "actions" and draft.tool.is_a_write for at in draft.asking}
    return [at for at in draft.asking if is_an_action[at] or {words[at].term, f"{words[at].term}s"} & named]


def drop_filters(draft: Draft, earlier: Call) -> None:
    """As in "forget the budget", "any price" and "without the balcony"."""
    message = draft.message
    cues = _cues_to_drop(message)
    if not cues or draft.tool.is_a_write:
        return
    named = {at: word.term for at, word in enumerate(message.words) if word.kind == "fields" or word.term == "cheque"}
    named |= dict.fromkeys(message.places_of("anywhere", "city"), "district")
    if any(slot.finder.excludes for slot in draft.given):  # "Anywhere but Agami" stays in its city.
        draft.used.update(message.places_of("anywhere"))
    for slot in (each for each in draft.slots if each.name in earlier.arguments and not each.is_required):
        places = [at for at, term in named.items() if term == slot.finder.field and at not in draft.used]
        places = [at for at in places if any(abs(at - cue) <= 4 for cue in cues)]
        is_given_anew = any(each.finder.field == slot.finder.field for each in draft.given if each.finder.field)
        keeps_its_city = slot.name == "city" and "district" in earlier.arguments and "district" in message.terms
        if places and (is_given_anew or keeps_its_city):
            continue
        if places := places + _forgetting_its_value(draft, slot, key(str(earlier.arguments[slot.name]))):
            draft.dropped.add(slot)
            draft.used.update(places)
    if draft.dropped or draft.given:
        draft.used.update(at for at in cues if draft.dropped or (message.key(at) == "drop" and "to" in message.terms))


def _forgetting_its_value(draft: Draft, slot: Slot, in_force: str) -> list[int]:
    """The words of "forget Smouha", which widens the search and does not rule Smouha out."""
    message = draft.message
    named = [each.words for each in draft.values.reading.found(slot.finder.find) if key(str(each.value)) == in_force]
    named += [words for words, _phrase in message.phrases(lambda phrase: phrase if phrase == in_force else None)]
    for words in named:
        before = message.before(min(words, default=0), skipping=("the", "is", "details"))
        if message.term(before) in ("forget", "delete") and not slot.finder.excludes:
            for other in (slot, *(each for each in draft.slots if each.finder.excludes)):
                draft.given.pop(other, None)
            return list(words)
    return []


def merge(draft: Draft) -> None:
    """The arguments are what was in force, less what is dropped or displaced, with what is given."""
    flat = flattened(draft.earlier.arguments) if draft.earlier else {}
    _add_what_is_stored(draft, flat)
    before = dict(flat)
    for slot in draft.slots:
        if slot.path in flat and (slot in draft.dropped or _displaces(draft, slot, flat[slot.path])):
            del flat[slot.path]
    for slot, given in draft.given.items():
        in_order = sorted(given, key=lambda found: min(found.words, default=0))
        flat[slot.path] = slot.value_of([found.value for found in in_order])
    for slot in (each for each in draft.given if each.kept and each.path in before and _is_added(draft, each)):
        flat[slot.path] = ", ".join(dict.fromkeys(alternatives(f"{before[slot.path]}, {flat[slot.path]}")))
    for slot in (each for each in draft.slots if each.finder.excludes):
        _settle_exclusions(draft, slot, flat, before)
    for slot in draft.slots:
        if slot.path in flat:
            into = draft.arguments.setdefault(slot.inside, {}) if slot.inside else draft.arguments
            into[slot.name] = flat[slot.path]


def _is_added(draft: Draft, slot: Slot) -> bool:
    """As in "add Glim to her areas" and "she wants Glim too", which keep the areas that she had."""
    message, first = draft.message, min(draft.given[slot][0].words, default=0)
    return slot.finder.takes_several and (message.term(first - 1) == "add" or bool(message.places_of_words(*_ALSO)))


def _add_what_is_stored(draft: Draft, flat: Json) -> None:
    """Only where one of them is changed: "move it" alone must still be asked when to."""
    known = flat | {slot.path: given[0].value for slot, given in draft.given.items()}
    kept = [slot for slot in draft.slots if slot.kept]
    for slot in kept if any(each.path in known for each in kept) else ():
        if slot.path not in flat and (value := slot.stored(draft.values.reading.ctx, known)) is not None:
            flat[slot.path] = value


def _settle_exclusions(draft: Draft, excluding: Slot, flat: Json, before: Json) -> None:
    """Exclusions add up. Nothing is both wanted and ruled out: of the two, what this message says stands."""
    new = [found.value for found in draft.given.get(excluding, ())]
    old = [] if excluding in draft.dropped else alternatives(before.get(excluding.path, ""))
    for slot in (each for each in draft.slots if each.finder.takes_several and each is not excluding):
        if slot in draft.given:
            old = [each for each in old if each not in alternatives(flat[slot.path])]
            new = [each for each in new if each not in alternatives(before.get(slot.path, ""))]  # "Not A, B"
        elif wanted := [each for each in alternatives(flat.pop(slot.path, "")) if each not in new]:
            flat[slot.path] = ", ".join(wanted)
    flat.pop(excluding.path, None)
    if old or new:
        flat[excluding.path] = ", ".join(dict.fromkeys([*old, *new]))


def _displaces(draft: Draft, slot: Slot, old: object) -> bool:
    """Whether something new takes the place of a value that was in force."""
    if slot.finder.is_passing:
        return bool(draft.dropped) or any(not each.finder.is_passing for each in draft.given)
    for other, (found, *_) in draft.given.items():
        if found.starts_afresh or other.finder.stand_in == slot.name:
            return True
        if other is slot and slot.finder.takes_the_rest:
            continue
        if other.finder.find is not slot.finder.find or found.goes_with == old:
            continue
        is_other_bound = {"min", "max"} <= {slot.finder.roles[0], other.finder.roles[0]}
        if not is_other_bound or _crosses(slot, old, found.value):
            return True
    return False


def _crosses(slot: Slot, old: object, new: object) -> bool:
    """Whether a new bound leaves nothing between it and the opposite one."""
    if not isinstance(old, int | float) or not isinstance(new, int | float):
        return True
    return old >= new if slot.finder.roles[0] == "min" else old <= new
