"""Two requests in one message: each gets its own call where both are plain, and otherwise neither does."""

from collections.abc import Callable
from typing import NamedTuple

from bot.model.reader import safeguards
from bot.model.reader.draft import Draft
from bot.model.reader.examples import vocabulary_of
from bot.model.reader.ranking import Ranking
from tools.language import moods
from tools.language.message import Message

_MOST_JOINTS = 5
_LIKELY = 0.5


class Halves(NamedTuple):
    first: Ranking
    second: Ranking
    are_plain: bool  # Each is a whole call by itself, beyond doubt.


def two_requests(whole: Ranking, rank: Callable[[str], Ranking]) -> Halves | None:
    """The message is cut at each "and" or stop, and its halves are read by themselves."""
    draft, message = whole.best, whole.values.message
    found = []
    for joint in _joints(message) if draft and _may_hide_a_request(draft) else ():
        assert draft
        sides = (range(joint.start), range(joint.stop, len(message.words)))
        halves = [rank(_text_of(message, side)) for side in sides]
        if not all(map(_is_a_request, halves)):
            continue
        if any(_is_left_undone(draft, half, side) for half, side in zip(halves, sides, strict=True)):
            first, second = halves
            found.append(Halves(first, second, _is_plain(first) and _is_plain(second) and _are_apart(first, second)))
    return max(found, key=lambda halves: halves.are_plain, default=None)


def has_two_subjects(ranking: Ranking) -> bool:
    """As in "S1001 and S1002 are sold", or "cancel both". A read that takes both is then not what was meant."""
    best = ranking.best
    if not best or best.tool.is_a_write:
        return bool(best and _has_a_second_subject(best))
    is_news = bool(best.unused) or not moods.questions(best.message)
    return is_news and any(each.chance > best.chance and _has_a_second_subject(each) for each in ranking.tried)


def _has_a_second_subject(draft: Draft) -> bool:
    message = draft.message
    for slot, spare in draft.spare if draft.tool.is_a_write else ():
        if not spare.words:
            continue
        beside = (message.before(spare.words[0], skipping=("the", "for", "to")), spare.words[-1] + 1)
        is_joined = spare.is_one_of_several or "and" in map(message.term, beside)
        if slot.is_required and not slot.finder.is_text and is_joined:
            return True
    return False


def _may_hide_a_request(draft: Draft) -> bool:
    return bool(_left_over(draft) or draft.in_free_text)


def _left_over(draft: Draft) -> list[int]:
    """Also a quiet word that belongs to another tool, as "details" does in a call for the distance."""
    hints = (
        at
        for at in draft.message.places_of("details", "send")
        if draft.message.term(at) not in vocabulary_of(draft.tool)
    )
    return [*draft.unused, *(at for at in hints if at not in draft.used and not draft.tool.is_a_write)]


def _joints(message: Message) -> list[range]:
    """Each run of words such as ", and" between two others."""
    joints: list[range] = []
    for at, word in enumerate(message.words):
        is_a_plus = word.key == "+" and not message.is_joined(at) and not message.is_joined(at + 1)
        is_a_stop = (
            word.is_break and word.key not in ":()" and not (message.is_joined(at) and message.is_joined(at + 1))
        )
        if word.term == "and" or is_a_stop or is_a_plus:
            start = joints.pop().start if joints and joints[-1].stop == at else at
            joints.append(range(start, at + 1))
        elif at and "\n" in message.typed([at - 1, at]) and not (joints and joints[-1].stop == at):
            joints.append(range(at, at))
    return [each for each in joints if each.start > 0 and each.stop < len(message.words)][:_MOST_JOINTS]


def _text_of(message: Message, side: range) -> str:
    """Without the "و" that is written onto its first word, and with a question mark that ends it."""
    is_a_question = message.key(side.stop) in ("?", "؟")
    text = message.typed(side) + "?" * is_a_question
    shares_a_word = side.start > 0 and message.words[side.start - 1].start == message.words[side.start].start
    return text.removeprefix("و") if shares_a_word else text


def _is_a_request(half: Ranking) -> bool:
    draft = half.best
    if not draft:
        return False
    is_told = bool(draft.asking) or not draft.message.terms.isdisjoint(("show", "change", "send", "give"))
    is_told |= draft.is_complete and draft.chance > _LIKELY and not draft.unused and not draft.earlier
    return is_told or (draft.tool.is_a_write and draft.is_complete and len(draft.stated) > 1)


def _is_left_undone(draft: Draft, half: Ranking, side: range) -> bool:
    """Whether a half asks for something that the reading of the whole would not do."""
    its = half.best
    assert its
    is_another_tool = its.tool is not draft.tool
    meaningful = (at for at in _left_over(draft) if draft.message.term(at) or at in draft.values.stated_words)
    if any(at in side for at in meaningful):
        return bool(its.given or its.asking) and (is_another_tool or bool(its.stated))
    is_another_order = is_another_tool or (side.start > 0 and its.message.term(0) == "change")
    if not is_another_order or not its.tool.is_a_write or not draft.tool.is_a_write:
        return False
    is_a_request = (its.is_complete and not its.unused and not its.takes_anything) or (
        its.has_its_verb and len(its.stated) > 1
    )
    return (
        not draft.in_free_text.isdisjoint(side)
        and bool(its.stated)
        and (is_a_request or its.takes_anything or not is_another_tool)
    )


def _is_plain(half: Ranking) -> bool:
    draft = half.best
    assert draft
    return draft.is_complete and not draft.unused and not half.rival and not safeguards.doubt_about(draft)


def _are_apart(first: Ranking, second: Ranking) -> bool:
    """Whether the second stands without the first. After free text, it may be more of that text."""
    one, other = first.best, second.best
    assert one and other
    leans = other.has("pointed") or other.has("implied") or bool(other.earlier) or not _names_its_subject(other)
    is_of_its_results = not one.tool.is_a_write and other.tool.is_a_write and not other.values.subjects
    return not leans and not is_of_its_results and not one.in_free_text


def _names_its_subject(draft: Draft) -> bool:
    pronouns = set(draft.message.places_of("it", "her", "them")) - draft.in_free_text
    return not pronouns
