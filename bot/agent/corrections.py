"""Ending the cards that their asker has taken back or corrected, so that none is left to be approved by mistake.

A model should say so itself. Where it has not, the message's own words decide.
"""

from collections.abc import Iterable, Sequence

from bot.agent import items
from bot.agent.turn import Turn
from store.chat import approvals
from store.chat.approvals import Approval, CardState
from store.chat.events import Message
from store.engine.db import Db
from store.engine.tables import Json
from tools.language.second_thoughts import SecondThought, second_thought


def end(db: Db, turn: Turn, cards: Iterable[Approval], ending: CardState) -> None:
    for card in list(cards):
        approvals.end(db, card, ending)
        turn.pending.remove(card)
        turn.post_card(db, card)


def end_what_was_corrected(db: Db, turn: Turn) -> None:
    """Call when a turn ends, as all that was asked for in it is then known."""
    message = turn.event.what
    if not (isinstance(message, Message) and turn.uses_model and turn.open_cards) or turn.is_superseded:
        return
    writes = [each.item for each in turn.own_entries if turn.is_a_write(each.item)]
    named = [each for each in turn.open_cards if each.call_id in {call.get(items.REPLACES) for call in writes}]
    corrected = named or _corrected_by_its_words(db, turn, message.text, writes)
    end(db, turn, corrected, CardState.REPLACED if turn.proposed else CardState.WITHDRAWN)


def _corrected_by_its_words(db: Db, turn: Turn, text: str, writes: Sequence[Json]) -> list[Approval]:
    latest = [each for each in turn.open_cards if each.origin_id == turn.open_cards[-1].origin_id]
    thought = second_thought(text)
    if not thought or _has_ended_a_card(db, turn):
        return []
    is_the_topic = _follows_directly(turn, latest[0])
    if thought is SecondThought.NEVER_MIND:
        return latest if is_the_topic and not turn.proposed else []  # "Cancel it" may have been of a viewing.
    if thought is SecondThought.BARE:
        return _likest(latest, writes, most_differences=1) if is_the_topic else []
    if alike := _likest(latest, writes):
        return alike
    is_disowned = thought in (SecondThought.THE_OTHER_ONE, SecondThought.DISOWNED)
    is_displaced = thought is SecondThought.REFUSED and bool(writes)
    is_displaced |= thought is SecondThought.INSTEAD and any(_share_a_value(latest[0], call) for call in writes)
    return latest if is_the_topic and len(latest) == 1 and (is_disowned or is_displaced) else []


def _has_ended_a_card(db: Db, turn: Turn) -> bool:
    """Whether this turn has, already. Then that card was the one that the message is about."""
    every = approvals.all_in(db, turn.conversation.id)
    theirs = (each for each in every if each.requester.user_id == turn.event.author)
    taken_back = (each for each in theirs if each.status in (CardState.REPLACED, CardState.WITHDRAWN))
    return any(each.decided_at and each.decided_at >= turn.event.received_at for each in taken_back)


def _follows_directly(turn: Turn, card: Approval) -> bool:
    """Whether the message answers the card, and neither a later request nor a question of ours."""
    since = [each for each in turn.entries if card.origin_id <= each.event_id < turn.event.id]
    later = {each.event_id for each in since if items.typed_in(each.item) is not None} - {card.origin_id}
    has_moved_on = any(each.item.get("type") == items.CALL and each.event_id in later for each in since)
    was_asked = items.spoken(each.item for each in since).endswith(("?", "؟"))
    return not has_moved_on and not was_asked


def _likest(cards: Sequence[Approval], writes: Sequence[Json], most_differences: int | None = None) -> list[Approval]:
    """For each call, the cards of its tool from which it differs least."""
    found: list[Approval] = []
    for call in writes:
        gaps = {each: _differences(each, call) for each in cards if each.tool == call["name"]}
        least = min(gaps.values(), default=0)
        if most_differences is None or least <= most_differences:
            found += [each for each, gap in gaps.items() if gap == least and each not in found]
    return found


def _arguments_of(card: Approval) -> Json:
    return items.arguments_of({"arguments": card.arguments})


def _share_a_value(card: Approval, call: Json) -> bool:
    return any(value in _arguments_of(card).values() for value in items.arguments_of(call).values())


def _differences(card: Approval, call: Json) -> int:
    old, new = _arguments_of(card), items.arguments_of(call)
    return sum(old.get(name) != new.get(name) for name in old.keys() | new.keys())
