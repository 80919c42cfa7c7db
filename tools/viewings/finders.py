"""How the reader finds a viewing, by its customer, its listing or its day, in a message."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta

from store.brokerage import viewings as stored_viewings
from store.brokerage.deals import Deal
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.finders import stored_customers
from tools.kit import clock, finders, pointers
from tools.kit.context import ToolContext
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues
from tools.kit.people import myself
from tools.kit.results import Refusal
from tools.language import moods, speech
from tools.language.message import Message, Word
from tools.listings.finders import written_refs
from tools.places.finders import named_places

# How long after a viewing its outcome is still spoken of without an id.
_RECENT = timedelta(days=14)
_OUTCOMES = finders.choices(("liked", "not_interested", "no_show"))
_PLURALS = ("viewings", "showings", "visits", "معاينات")
_NO_SHOWS = re.compile(r"\bno[- ]?shows\b", re.IGNORECASE)
_INTRODUCED_REMARKS = finders.text_after("note", "says", "but")


def viewings_to_cancel(reading: Reading) -> Iterator[Found]:
    return _among(reading, _ahead(reading.ctx), reading.found(finders.days))


def viewings_to_move(reading: Reading) -> Iterator[Found]:
    """A day says which viewing is meant only if a new day or time comes after it."""
    message, days = reading.message, reading.found(finders.days)
    later = [each.words[0] for each in days if each.role == "to"]
    later += [each.words[0] for each in reading.found(finders.times) if message.term(each.words[0] - 1) == "to"]
    old = [each for each in days if not each.role and (each is not days[-1] or max(later, default=0) > each.words[0])]
    return _among(reading, _ahead(reading.ctx), old)


def viewings_to_report_on(reading: Reading) -> Iterator[Found]:
    return _among(reading, _awaiting_an_outcome(reading.ctx), reading.found(finders.days), is_past=True)


def _ahead(ctx: ToolContext) -> Sequence[Viewing]:
    since = ctx.db.now - timedelta(minutes=ctx.org.viewing_minutes)
    return stored_viewings.between(ctx.db, since, None, agent_id=ctx.access.agent_ids, status=ViewingState.BOOKED)


def _awaiting_an_outcome(ctx: ToolContext) -> Sequence[Viewing]:
    """A past viewing that came from a sheet is done, though nobody has said how it went."""
    now, held = ctx.db.now, (ViewingState.BOOKED, ViewingState.DONE)
    recent = stored_viewings.between(ctx.db, now - _RECENT, now, agent_id=ctx.access.agent_ids, status=held)
    return [each for each in recent if not each.outcome]


def _among(
    reading: Reading, viewings: Sequence[Viewing], days: Sequence[Found], *, is_past: bool = False
) -> Iterator[Found]:
    ctx, words = reading.ctx, []
    if reading.found(myself):
        viewings = [each for each in viewings if each.agent_id == ctx.user.id] or viewings
    for day in days[:1]:
        wanted = clock.resolve_day(ctx, day.value, past=is_past)
        if on_it := [each for each in viewings if each.starts_at.astimezone(ctx.zone).date() == wanted]:
            viewings, words = on_it, list(day.words)
    yield from pointers.numbered(reading, "viewing")
    yield from by_its_particulars(reading, viewings, _viewing_in, words)


def _viewing_in(row: Json) -> int | None:
    found = str(row.get("id") if "starts_at" in row else row.get("viewing"))
    return int(found) if found.isdecimal() else None


def colleagues_who_show(reading: Reading) -> Iterator[Found]:
    """As in "with Karim" and "Karim will take her"."""
    customers_named = finders.words_taken(reading, stored_customers)
    found = reading.found(colleagues) if reading.ctx.access.sees_colleagues else []
    has_a_customer = bool(customers_named) or reading.message.is_a_correction
    return (each for each in found if has_a_customer and customers_named.isdisjoint(each.words))


def phones_of_newcomers(reading: Reading) -> Iterator[Found]:
    for phone in reading.found(finders.phones):
        with suppress(Refusal):
            if not customers.matching(reading.ctx, phone.value):
                yield phone


def outcomes(reading: Reading) -> list[Found]:
    """Of one viewing. Of several, an outcome says which are asked for."""
    return [] if reading.message.places_of_words(*_PLURALS) else reading.found(_OUTCOMES)


def outcomes_asked_about(reading: Reading) -> Iterator[Found]:
    """As in "who didn't show up?" and "the viewings that went well". Otherwise an outcome is news of one viewing."""
    message = reading.message
    is_asked = message.term(moods.opening(message)) in ("who", "what", "how many", "show")
    if is_asked or message.places_of_words(*_PLURALS):
        yield from reading.found(_OUTCOMES)
    yield from (Found("no_show", words) for words, _match in message.matches(_NO_SHOWS))


def remarks(reading: Reading) -> Iterator[Found]:
    """After "but" or "note", or else the clause after the outcome: "not for him, too small"."""
    message = reading.message
    if any(message.term(at + 1) == "not" and message.term(at + 2) == "the" for at in message.places_of("but")):
        return  # "He liked the area but not the flat" takes the outcome back.
    yield from reading.found(_INTRODUCED_REMARKS)
    for outcome in [] if reading.found(_INTRODUCED_REMARKS) else reading.found(_OUTCOMES)[-1:]:
        later = range(outcome.words[-1] + 1, len(message.words) - 1)
        openers = [at for at in later if message.words[at].is_break or message.key(at) in ("عشان", "علشان", "بس", "-")]
        for opener in openers[:1]:
            words = range(opener + 1, len(message.words))
            yield Found(message.typed(words), words, is_weak=True)


def by_its_particulars(
    reading: Reading,
    candidates: Sequence[Viewing | Offer | Deal],
    id_in: Callable[[Json], int | None],
    words: Sequence[int] = (),
) -> Iterator[Found]:
    """Which viewing, offer or deal is meant by "Sara's", "the one on S1001" or "it".

    `words` are those that have already narrowed the candidates.
    """
    used = list(words)
    message, everyone = reading.message, reading.found(stored_customers)
    ruled_out = {at for each in everyone for at in _ruling_out(message, each)}
    named = sorted((each for each in everyone if ruled_out.isdisjoint(each.words)), key=lambda each: -len(each.words))
    for customer in named[:1]:
        ids = {each.id for each in customers.matching(reading.ctx, customer.value)}
        candidates = [each for each in candidates if each.customer_id in ids]
        used += [*customer.words, *ruled_out]
    for ref in [each for each in reading.found(written_refs) if each.evidence == "stated"][:1]:
        candidates = [each for each in candidates if each.listing.ref == ref.value]
        used += ref.words
    for place in reading.found(named_places)[:1]:
        if there := [each for each in candidates if place.value in (each.listing.district, each.listing.compound)]:
            candidates = there
            used += place.words
    pointed = list(pointers.pointed_at(reading, id_in, pronouns=("it", "her")))
    if not used:
        yield from pointed or _of_the_last_customer(reading, candidates)
        return
    if len(candidates) > 1:
        candidates = [each for each in candidates if each.id in [found.value for found in pointed]]
    if len(candidates) == 1:
        # "Delete Sara" does not say that it is her viewing or her offer that is to go.
        names_its_kind = any(word.kind == "topics" for word in message.words) or bool(words or reading.thread)
        if names_its_kind or "delete" not in message.terms:
            yield Found(candidates[0].id, sorted(used))


def _ruling_out(message: Message, customer: Found) -> range:
    """The words of "not Omar's" and "leave Omar's", if the name is so ruled out."""
    cue = message.before(customer.words[0], skipping=("viewing", "offer", "of"))
    is_ruled_out = message.term(cue) == "not" or message.key(cue) in ("leave", "سيب")
    return range(cue, customer.words[-1] + 1) if is_ruled_out else range(0)


def _of_the_last_customer(reading: Reading, candidates: Sequence[Viewing | Offer | Deal]) -> Iterator[Found]:
    """As in "cancel her viewing". With nobody in mind, it is the only one that there is."""
    _, people = reading.last_shown(lambda row: row.get("name") if "id" in row else row.get("customer"))
    said = reading.message.places_of("her")
    if said and len(set(people)) == 1:
        candidates = [each for each in candidates if each.customer and each.customer.name == people[0]]
    names_another = not said and any(_may_be_a_name(word) for word in reading.message.words)
    if len(candidates) == 1 and not names_another:
        yield Found(candidates[0].id, said[:1], "implied")


def _may_be_a_name(word: Word) -> bool:
    return not word.term and (speech.is_name(word.key) or speech.is_unfamiliar(word.key))
