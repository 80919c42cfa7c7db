"""Slot filling: giving each of a tool's arguments the values that its type has found."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal

from bot.model.reader import follow_ups, strangers
from bot.model.reader.draft import Draft
from bot.model.reader.slots import Slot, flattened
from bot.model.reader.thread import Call
from bot.model.reader.values import Values
from store.engine.tables import Json
from tools.kit import clock, finders
from tools.kit.finding import Evidence, Found
from tools.kit.registry import Tool
from tools.kit.results import Refusal
from tools.language import moments, speech, steps, wording
from tools.language.message import Message

_REMINDING = ("remind", "فكر", "ذكر")
_OF_THE_WHOLE = ("price", "size", "phone")
_WAITED = ("waited", "استنيت", "استنيته", "استنيتها", "انتظرت")
# What a number with no unit can be, by the field that the message names.
_COUNTED: dict[str | None, range] = {"bedrooms": range(1, 10), "bathrooms": range(1, 10), "size": range(20, 2000)}


def fill(tool: Tool, values: Values, chance: float, earlier: Call | None) -> Draft:
    """A message that names somebody else is read again, without the client whom the thread was about."""
    draft = _filled(Draft(tool, values, chance), earlier)
    if named := strangers.named_instead(draft):
        return _filled(Draft(tool, values, chance, strangers=named), None)
    return draft


def _filled(draft: Draft, earlier: Call | None) -> Draft:
    """What the words state comes first, then what they point at, and only then what they or the thread suggest."""
    if earlier:
        _take_the_answer(draft, earlier)
    _take_stated(draft)
    if earlier and follow_ups.follows(draft, earlier):
        draft.earlier = earlier
        follow_ups.drop_filters(draft, earlier)
    _take_from_thread(draft, "pointed")
    _take_guessed(draft)
    _take_from_thread(draft, "implied")
    _take_a_labelled_number(draft)
    _doubt_a_name_in_passing(draft)
    _take_steps(draft)
    _drop_a_value_of_something_else(draft)
    _shift_the_time(draft)
    _pass_over_old_values(draft)
    _take_text(draft)
    follow_ups.merge(draft)
    return draft


def _has_room(draft: Draft, slot: Slot, found: Found) -> bool:
    given = draft.given.get(slot, [])
    if not slot.is_list and (found.is_one_of_several or (given and not _is_another(slot, given, found))):
        return False
    if found.value in [each.value for each in given]:
        return False
    return draft.used.isdisjoint(found.words) or found.is_one_of_several or found.is_shared


def _is_another(slot: Slot, given: list[Found], found: Found) -> bool:
    """As the Glim of "Smouha or Glim" is. "A duplex apartment" is one thing."""
    others = [at for each in given for at in each.words]
    is_adjacent = bool(found.words) and (found.words[0] - 1 in others or found.words[-1] + 1 in others)
    return slot.finder.takes_several and (slot.finder.is_name or slot.finder.excludes or not is_adjacent)


def _take_the_answer(draft: Draft, earlier: Call) -> None:
    """A bare figure or name is for the argument that the tool has just asked for, whatever else it could be."""
    message, figures = draft.message, draft.values.reading.quantities
    slot = next((each for each in draft.slots if each.name == earlier.result.get("asks_for")), None)
    telling = [at for at, word in enumerate(message.words) if word.is_telling]
    if not slot or not telling:
        return
    if slot.finder.is_name:
        if not figures and not draft.values.actions_and_topics and not message.terms & {"not", "no", "yes"}:
            draft.give(slot, Found(message.typed(telling), telling))
    elif len(figures) == 1 and set(telling) <= set(figures[0].words):
        draft.give(slot, Found(message.typed(figures[0].words), figures[0].words))
    elif [message.term(at) for at in telling] == ["half"]:
        draft.give(slot, Found("50%", telling))


def _take_stated(draft: Draft) -> None:
    """The longest reading of any words wins, so that "Ahmed Samir" is not Ahmed."""
    offers = sorted(draft.offers("stated"), key=lambda offer: -len(offer[1].words))
    for slot, found in offers:
        if _has_room(draft, slot, found):
            draft.give(slot, found)
    in_text = {at for slot, given in draft.given.items() if slot.finder.is_text for at in given[0].words}
    for slot, found in offers:
        is_said_twice = found.value in [each.value for each in draft.given.get(slot, ())]
        is_needed = slot.is_required and slot not in draft.given and not slot.finder.is_text
        is_needed &= not any(each.evidence == "pointed" for each in draft.values.for_slot(slot))
        if is_said_twice:
            draft.used.update(found.words)
        elif is_needed and in_text.issuperset(found.words):  # A note may be all that names its customer.
            draft.give(slot, found)


def _take_guessed(draft: Draft) -> None:
    """A value that the words only suggest goes where one is needed, or where the call that it changes had one."""
    before = flattened(draft.earlier.arguments) if draft.earlier else {}
    for slot, found in draft.offers("guessed"):
        is_wanted = slot.is_required and slot.path not in before
        is_a_change = slot.path in before and not slot.finder.is_name and not slot.finder.is_text
        if (is_wanted or is_a_change) and _has_room(draft, slot, found):
            draft.give(slot, found)


def _take_from_thread(draft: Draft, evidence: Evidence) -> None:
    before = draft.earlier.arguments if draft.earlier else {}
    for slot, found in draft.offers(evidence):
        is_pointed_at = found.evidence == "pointed"
        is_wanted = slot.name not in before and (slot.is_required or (is_pointed_at and not draft.earlier))
        is_wanted &= is_pointed_at or slot.finder.stand_in not in {*before, *(each.name for each in draft.given)}
        is_wanted &= is_pointed_at or not (slot.is_of_a_client and draft.earlier and slot.name in draft.earlier.missing)
        is_compared = found.is_one_of_several or "compare" in draft.message.terms
        has_several = len(draft.given.get(slot, ())) > 1 and draft.given[slot][0].evidence == "stated"
        joins_the_others = is_pointed_at and is_compared and slot.is_list and not has_several
        has_a_place = joins_the_others or (is_wanted and slot not in draft.given)
        if has_a_place and _has_room(draft, slot, replace(found, words=())):
            draft.give(slot, found)


def _take_a_labelled_number(draft: Draft) -> None:
    """As in "the size is wrong, it's 170", where the label and its number stand apart."""
    message = draft.message
    labelled = [slot for slot in draft.slots if slot.finder.field in _COUNTED and slot.finder.field in message.terms]
    numbers = [each for each in draft.values.reading.quantities if draft.used.isdisjoint(each.words)]
    if draft.tool.is_a_write and len(labelled) == len(numbers) == 1 and numbers[0].is_bare:
        slot, number = labelled[0], numbers[0]
        if (
            slot not in draft.given
            and number.value in _COUNTED[slot.finder.field]
            and not message.is_negated(number.start)
        ):
            draft.give(slot, Found(int(number.value), number.words))


def _doubt_a_name_in_passing(draft: Draft) -> None:
    """In "Meridian raised prices, put Juniper Park up 7%", either name could say which listings are to change."""
    names = {slot: given[0] for slot, given in draft.given.items() if slot.finder.is_name and slot.finder.field}
    clauses = {draft.message.clause(found.words[0]) for found in names.values() if found.words}
    if draft.tool.is_a_write and not draft.needs_a_subject and len(clauses) > 1:
        slot = min(names, key=lambda each: min(names[each].words, default=0))
        draft.given[slot][0] = replace(names[slot], evidence="guessed")


def _drop_a_value_of_something_else(draft: Draft) -> None:
    """In "its garden is 80 m²" and "parking costs 200k", the figure is not the listing's own."""
    message = draft.message
    nouns = {at for slot, given in draft.given.items() if not slot.is_required for each in given for at in each.words}
    changes_one_row = draft.tool.name.startswith("update_") and draft.needs_a_subject
    for slot in [each for each in draft.given if each.name in _OF_THE_WHOLE and changes_one_row]:
        words = draft.given[slot][0].words
        figure = next((at for at in sorted(words) if message.key(at)[:1] in "+0123456789"), 0)
        head = message.before(figure, skipping=("is", "price", "size", "phone", "number"))
        is_said_of_it = head < figure - 1 and head in nouns.difference(words) and head in message.clause(figure)
        if is_said_of_it and not any(head in each.words for each in draft.values.reading.quantities):
            del draft.given[slot]
            draft.used.difference_update(words)


def _known(draft: Draft) -> Json:
    """The arguments so far, by their paths."""
    said = {slot.path: given[0].value for slot, given in draft.given.items()}
    return flattened(draft.earlier.arguments if draft.earlier else {}) | said


def _present(draft: Draft, slot: Slot) -> object:
    """What a step is counted from: the call that is being changed, or else what is stored."""
    before = flattened(draft.earlier.arguments) if draft.earlier else {}
    return before[slot.path] if slot.path in before else slot.stored(draft.values.reading.ctx, _known(draft))


def _take_steps(draft: Draft) -> None:
    """As in "200k more". With nothing to count it from, or no direction, its words stay unused."""
    for slot in draft.slots:
        for found in draft.values.reading.found(slot.finder.steps)[:1] if slot.finder.steps else ():
            base = _present(draft, slot)
            if not isinstance(base, int | float | Decimal) or not found.value.sign:
                continue
            if (new := found.value.counted_from(Decimal(str(base)))) > 0:
                draft.given.pop(slot, None)
                draft.give(slot, replace(found, value=wording.number(new)))


def _shift_the_time(draft: Draft) -> None:
    """As in "an hour earlier"."""
    reading, known = draft.values.reading, _known(draft)
    when = [slot for find in (finders.days, finders.times) for slot in draft.slots if slot.finder.find is find]
    if len(when) != 2 or not (shift := steps.of_time(reading.message, reading.quantities)):
        return
    day, hour = (known.get(slot.path) or _present(draft, slot) for slot in when)
    with suppress(ValueError, Refusal):  # There is nothing to count from, and so the words go unused.
        then = datetime.combine(clock.resolve_day(reading.ctx, str(day)), time.fromisoformat(str(hour))) + shift.by
        for slot, value in zip(when, (then.date().isoformat(), f"{then:%H:%M}"), strict=True):
            draft.given.pop(slot, None)
            draft.give(slot, Found(value, shift.words))


def _pass_over_old_values(draft: Draft) -> None:
    """In "6, not 5" the 5 is what the card said. In "the Stanley flat", "flat" asks for no type."""
    values = draft.values
    is_about_something = any(slot.is_required and not given[0].is_weak for slot, given in draft.given.items())
    lacks_a_value = any(
        each.is_required and each not in draft.given and not each.finder.is_text for each in draft.slots
    )
    if (is_about_something and not lacks_a_value) or (draft.earlier and draft.earlier.is_open):
        draft.used.update(values.plain_nouns)
    _pass_over_a_refused_action(draft)
    _pass_over_a_refused_number(draft)
    _pass_over_a_wait(draft)
    for slot in draft.given:
        for found in filter(values.is_negated, values.reading.found(slot.finder.find)):
            negation = draft.message.negation_of(min(found.words))
            # "Drop" may lower a price, and "at 5, no 6" refuses the 5.
            unsure = ("forget", "no") if draft.tool.is_a_write else ("forget",)
            is_refused = negation is not None and draft.message.term(negation) not in unsure
            if negation is not None and is_refused and found.value not in [each.value for each in draft.given[slot]]:
                draft.used.update([negation, *found.words])


def _pass_over_a_refused_action(draft: Draft) -> None:
    """As the first two words of "don't cancel it, just move it to 6"."""
    message = draft.message
    own = [at for at in draft.asking if message.words[at].kind == "actions"]
    if draft.stated and "accept" in message.terms:  # "He didn't accept, he wants 3m"
        own += message.places_of("want")
    for at in (each for each in draft.values.actions_and_topics if message.words[each].kind == "actions"):
        is_refused = at not in own and message.term(at - 1) in ("not", "no")
        later = [each for each in own if each > at]
        if is_refused and later and (message.term(later[0] - 1) == "only" or later[0] not in message.clause(at)):
            draft.used.update([at - 1, at])


def _pass_over_a_refused_number(draft: Draft) -> None:
    """As the end of "it has 3 bathrooms, not 2"."""
    message = draft.message
    bare = [each.words for each in draft.values.reading.quantities if each.is_bare]
    bare += [words for words, _position in message.phrases(speech.ORDINALS.exactly)]
    for words in bare if len(draft.stated) > 1 else ():
        if message.term(words[0] - 1) == "not" and draft.used.isdisjoint(words):
            draft.used.update([words[0] - 1, *words])


def _pass_over_a_wait(draft: Draft) -> None:
    """As in "waited 40 minutes and he never came"."""
    message = draft.message
    for length in moments.lengths_of_time(message, draft.values.reading.quantities):
        verb = message.before(min(length.words), skipping=("the", "for", "her", "it", "around"))
        if message.key(verb) in _WAITED:
            draft.used.update(length.words)


def _take_text(draft: Draft) -> None:
    message = draft.message
    awaited = draft.earlier.missing if draft.earlier else ()
    before = draft.earlier.arguments if draft.earlier else {}
    for slot in (each for each in draft.slots if each.finder.is_text and each not in draft.given):
        if slot.finder.takes_the_rest and slot.name not in before:
            _take_the_rest(draft, slot)
        elif awaited and slot.name == awaited[0] and not draft.given and message.words:
            draft.give(slot, Found(message.text, range(len(message.words))))


def _take_the_rest(draft: Draft, slot: Slot) -> None:
    message = draft.message
    verbs = [at for at in draft.asking if message.words[at].kind == "actions"]
    verb = next((at for at in verbs if message.term(at) in Message(draft.tool.name.replace("_", " ")).terms), None)
    if verb is None and not draft.earlier:
        verb = next(iter(verbs), None)
    gone = draft.used | ({verb, *_somebody_else(draft, verb)} if verb is not None else set())
    for at in sorted(gone, reverse=True):  # "On Sunday at 11" goes with its little words.
        while message.term(at - 1) in ("on", "at", "the", "in", "for") and at - 1 not in gone:
            at -= 1
            gone.add(at)
    rest = [at for at in range(len(message.words)) if at not in gone]
    while rest and _is_padding(message, rest[0]):
        rest.pop(0)
    while rest and (message.words[rest[-1]].is_break or message.term(rest[-1]) in ("please", "and", "thanks")):
        rest.pop()
    if rest:
        runs = [message.typed(run) for run in _runs(rest)]
        _doubt_what_may_be_text(draft, rest)
        draft.give(slot, Found(" ".join(runs).strip(" ,،"), rest))


def _somebody_else(draft: Draft, verb: int) -> list[int]:
    """The Karim of "remind Karim to call". He is no part of the text, and so goes unused."""
    message = draft.message
    is_a_name = verb + 1 < len(message.words) and message.words[verb + 1].is_telling and not message.term(verb + 1)
    is_told = message.key(verb) in _REMINDING and not message.is_joined(verb + 1)
    return [verb + 1] if is_a_name and is_told else []


def _doubt_what_may_be_text(draft: Draft, text: list[int]) -> None:
    """In "remind me at 5 to confirm tomorrow's viewing", the day may be the viewing's and not the reminder's."""
    starts = {slot: min(given[0].words) for slot, given in draft.given.items() if given[0].words}
    for slot in (each for each, start in starts.items() if start > text[0]):
        has_another = any(other is slot and set(found.words) & set(text) for other, found in draft.offers("stated"))
        is_a_late_day = slot.finder.find is finders.days and any(start < text[0] for start in starts.values())
        if has_another or is_a_late_day:
            draft.given[slot] = [replace(draft.given[slot][0], evidence="guessed")]


def _is_padding(message: Message, at: int) -> bool:
    word = message.words[at]
    is_grammar = word.term in ("me", "to", "of", "and", "with", "please", "yes", "hello", "is", "the") or word.is_break
    is_part_of_a_word = word.kind != "small" and message.is_joined(at) and not word.is_sounded
    return is_grammar or is_part_of_a_word or word.key in ("about", "that", "set", "add", "اني", "-")


def _runs(places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in places:
        if runs and runs[-1][-1] == at - 1:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs
