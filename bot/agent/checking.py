"""Checking what a model wrote against its thread: each figure needs a source, and each "booked" a write."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple

from bot.agent import items
from bot.agent.arithmetic import Arithmetic
from bot.agent.sources import LONGEST_REQUEST, UNSOURCED, Sources
from bot.agent.turn import Turn
from store.chat.conversations import Entry
from store.engine.tables import Json
from tools.kit.annotations import Sentences
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import claims
from tools.language.figure_refs import with_refs
from tools.language.figures import Code, Figure, Phone, figures
from tools.language.phrases import _, joined
from tools.language.prose import Prose, listed, whole
from tools.language.rounded_numbers import Number
from tools.language.text import fold

MARK = "⚠"
FOOTNOTE = _("⚠ marks what is not from the records.")

_SUGGESTING = whole(listed("suggesting"))
_SMALL = 10  # Up to this, a number with no unit is a place in a list or a turn of speech.


class Doubt(NamedTuple):
    words: str
    end: int


def doubts(turn: Turn, text: str, *, is_for_a_customer: bool = False) -> list[Doubt]:
    """In the order of the text."""
    prose, thread = Prose(text), turn.visible(turn.entries)
    claimed = list(claims.made_in(prose))
    one_of_each = {claim.kind: claim for claim in claimed}
    done = {kind for kind, claim in one_of_each.items() if _was_done(turn, thread, claim, is_for_a_customer)}
    spans = {(claim.start, claim.end) for claim in claimed if claim.kind not in done}
    spans |= {(figure.start, figure.end) for figure in _unsourced(turn, thread, prose)}
    return [Doubt(text[start:end], end) for start, end in prose.as_written(sorted(spans))]


def marked(text: str, found: Sequence[Doubt]) -> str:
    ends = [0, *sorted({doubt.end for doubt in found}), len(text)]
    return f" {MARK}".join(text[start:end] for start, end in pairwise(ends))


def second_chance(found: Sequence[Doubt]) -> Json:
    reason = (
        "Your last answer was not shown, as no tool result and nothing that the user wrote bears out these parts. "
        "Your next one is shown in its place. It should stand by itself, and give only what the results say."
    )
    return items.check(reason, [doubt.words for doubt in found])


def refuse_unsourced_sentences(turn: Turn, call: Json) -> None:
    """Once for a message. After that they reach the card, and are marked there."""
    if (found := _doubts_in(turn, call)) and not was_refused_for_its_sentences(turn):
        raise Refusal(
            _("Parts of the text are not from the records."),
            hint="Correct them from the results, and call again.",
            unsourced=[doubt.words for each in found.values() for doubt in each],
        )


def was_refused_for_its_sentences(turn: Turn) -> bool:
    return any(f'"{UNSOURCED}":[' in entry.item.get("output", "") for entry in turn.own_entries)


def on_a_card(turn: Turn, call: Json, card: View) -> View:
    """The marks are for whoever decides. What is sent has none."""
    if not (found := _doubts_in(turn, call)):
        return card
    facts = {label: marked(fact, found.get(fact, [])) for label, fact in card.facts.items() if fact in found}
    return replace(card, facts=card.facts | facts, warning=joined(" ", [card.warning, FOOTNOTE]))


def _doubts_in(turn: Turn, call: Json) -> dict[str, list[Doubt]]:
    written = (str(text).strip() for name, text in items.arguments_of(call).items() if name in _sentences(turn, call))
    return {text: found for text in written if (found := doubts(turn, text, is_for_a_customer=True))}


def _sentences(turn: Turn, call: Json) -> list[str]:
    tool = turn.rules.registry.get(call["name"])
    return tool.marked(Sentences) if tool and turn.uses_model else []


def _unsourced(turn: Turn, thread: Sequence[Entry], prose: Prose) -> list[Figure]:
    """The thread is read backwards, and no further than is needed: a right answer quotes its latest result."""
    stated = dict(_stated(prose))
    doubted, sources, today = list(stated), Sources(), _today(turn, thread)
    for _item in _read_into(sources, turn, thread, today) if stated else ():
        if not (doubted := [each for each in doubted if not sources.vouch_for(each.meaning, today, stated[each])]):
            return []
    unsound = set(doubted)
    sums = Arithmetic([each for each in stated if each not in unsound], sources, fold(_request(thread)))
    return [
        each
        for each in doubted
        if not isinstance(each.meaning, Number)
        or not sums.bears_out(each.meaning, prose.clause_at(each.start, each.end), is_of_a_listing=bool(stated[each]))
    ]


def _stated(prose: Prose) -> Iterator[tuple[Figure, str | None]]:
    """Each with the ref that it is said of. Not the budget or the time in "shall I try 4 million?"."""
    suggested: set[int] = set()
    for sentence in prose.sentences():
        if opening := _SUGGESTING.search(prose.plain, *sentence.span()):
            suggested.update(range(opening.end(), sentence.end()))
    for figure, ref in with_refs(prose.plain, figures(prose.plain)):
        meaning = figure.meaning
        if isinstance(meaning, Number) and meaning.unit == "number" and meaning.value <= _SMALL:
            continue
        is_particular = isinstance(meaning, Code | Phone) or (isinstance(meaning, Number) and not meaning.is_round)
        if is_particular or figure.start not in suggested:
            yield figure, ref


def _read_into(sources: Sources, turn: Turn, thread: Sequence[Entry], today: date) -> Iterator[Json]:
    """Pauses after each item. What the model has said is no source for what it says next."""
    for approval in turn.proposed:
        if not _sentences(turn, {"name": approval.tool}):
            sources.add(approval.facts, today)
    done = Counter(name for name, result in _outcomes(_since_the_request(thread)) if "approved_by" in result)
    for count in done.values():  # "I cancelled 2 viewings."
        sources.add(count, today, "count")
    for _position, _event, item, *_rest in reversed(thread):
        if item.get("type") == items.OUTPUT:
            sources.add_json(item["output"], today)
        elif item.get("type") == items.CALL:
            own_words = _sentences(turn, item)
            sources.add({name: each for name, each in items.arguments_of(item).items() if name not in own_words}, today)
        elif (text := items.typed_in(item)) is not None:
            sources.add_request(text, items.written_at(item) or turn.origin.at)
        elif news := items.data_in(item):
            sources.add(news, today)
        else:
            continue
        yield item


def _today(turn: Turn, thread: Sequence[Entry]) -> date:
    """As the model was told it."""
    times: Iterator[datetime | None] = (items.written_at(entry.item) for entry in reversed(thread))
    return next(filter(None, times), turn.origin.at).date()


def _was_done(turn: Turn, thread: Sequence[Entry], claim: claims.Claim, is_for_a_customer: bool) -> bool:
    """An earlier booking does not bear out "booked" when another has just been asked for."""
    latest = _since_the_request(thread)
    request = _request(thread)
    signs = re.compile("|".join(claim.signs), re.IGNORECASE)
    if is_for_a_customer:  # The user may be passing on news, or the booking may be on the card beside this one.
        is_passed_on = any(each.signs == claim.signs for each in claims.made_in(Prose(request)))
        if not claim.signs or is_passed_on or any(signs.search(each.tool) for each in turn.pending):
            return True
    tries_to_write = any(turn.is_a_write(entry.item) for entry in latest)
    is_news = tries_to_write or (claim.is_own and not claims.asks_what_happened(request))
    for name, result in _outcomes(latest if is_news and not is_for_a_customer else thread):
        is_applied = "approved_by" in result
        if is_applied and signs.search(f"{name} {result}"):
            return True
        is_a_read = "error" not in result and result.get("note") != "Not done." and result != items.AWAITING
        tells_of_the_past = not claim.is_own or not is_news or is_for_a_customer
        if is_a_read and tells_of_the_past and claim.signs and not turn.proposed and signs.search(str(result)):
            return True
    return False


def _since_the_request(thread: Sequence[Entry]) -> Sequence[Entry]:
    asked_at = (at for at in reversed(range(len(thread))) if items.typed_in(thread[at].item) is not None)
    return thread[next(asked_at, 0) :]


def _request(thread: Sequence[Entry]) -> str:
    return (items.typed_in(_since_the_request(thread)[0].item) or "")[:LONGEST_REQUEST]


def _outcomes(entries: Sequence[Entry]) -> Iterator[tuple[str, Json]]:
    for call, result in items.steps(entries):
        if result:
            yield call["name"], result
    for news in filter(None, (items.data_in(entry.item) for entry in entries)):
        yield news.get("outcome_of", ""), news.get("result", news)
