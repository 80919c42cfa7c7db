"""Two requests in one message: each gets its own call where both are plain, and otherwise neither does."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.model.reader import safeguards
from bot.model.reader.draft import Draft
from bot.model.reader.examples import vocabulary_of
from bot.model.reader.ranking import Ranking
from tools.language import moods
from tools.language.message import Message

_MOST_JOINTS = 5
_LIKELY = 0.5
_TELLING = ("show", "change", "send", "give")


class Halves(NamedTuple):
    first: Ranking
    second: Ranking
    are_plain: bool  # Each is a whole call by itself, beyond doubt.


def two_requests(whole: Ranking, rank: Callable[[str], Ranking]) -> Halves | None:
    """The message is cut at each "and" or stop, and its halves are read by themselves."""
    draft, message = whole.best or whole.likeliest_by_its_words, whole.values.message
    found = []
    for joint in _joints(message) if _may_hide_a_request(draft) else ():
        sides = (range(joint.start), range(joint.stop, len(message.words)))
        halves = [rank(_text_of(message, side)) for side in sides]
        if not all(map(_is_a_request, halves)):
            continue
        first, second = halves
        is_left_undone = any(_is_left_undone(draft, half, side) for half, side in zip(halves, sides, strict=True))
        if is_left_undone or _are_two_changes(draft, first, second) or _are_two_reads(first, second):
            found.append(Halves(first, second, _is_plain(first) and _is_plain(second) and _are_apart(first, second)))
    plain = [each for each in found if each.are_plain]
    if len(plain) == 1:
        return plain[0]._replace(are_plain=not _may_be_one_change(whole))
    found = [each for each in found if each.are_plain or _is_asked_twice(each)]
    return found[0]._replace(are_plain=False) if found else None  # There may be several ways to cut it.


def cuts(message: Message) -> Iterator[tuple[str, str]]:
    """Each way to cut a message in two, at an "and" or a stop."""
    for joint in _joints(message):
        yield _text_of(message, range(joint.start)), _text_of(message, range(joint.stop, len(message.words)))


def _may_be_one_change(whole: Ranking) -> bool:
    """As "add Hany, 010…, wants a flat in Maadi" is, if a likely rival takes every word of it."""
    writes = (each for each in whole.drafts[1:] if each.tool.is_a_write and each.needs_a_subject)
    return any(each.is_complete and not each.unused and not each.in_free_text for each in writes)


def _is_asked_twice(halves: Halves) -> bool:
    """A long enquiry only seems to be two reads. It is answered as one, which names what it did not use."""
    drafts = [each.best for each in (halves.first, halves.second) if each.best]
    is_told = [bool(each.asking) or not each.message.terms.isdisjoint(_TELLING) for each in drafts]
    changes = [each for each in drafts if each.tool.is_a_write and each.is_ordered]
    is_a_change = any(each.is_complete or any(not found.is_weak for found in each.stated) for each in changes)
    is_a_search = any(not each.tool.is_a_write and len(each.stated) > 2 for each in drafts)
    return is_a_change or ((all(is_told) or bool(changes)) and not is_a_search)


def has_two_subjects(ranking: Ranking) -> bool:
    """As in "S1001 and S1002 are sold", or "cancel both". A read that takes both is then not what was meant."""
    best = ranking.best
    if best and best.tool.needs > best.values.reading.ctx.access.rank:
        return any(map(_has_a_second_subject, ranking.tried))  # An agent may still change each by itself.
    if not best or best.tool.is_a_write:
        return bool(best and _has_a_second_subject(best))
    if _is_sent_to_two(best):
        return True
    is_news = bool(best.unused) or not (moods.questions(best.message) or "compare" in best.message.terms)
    return is_news and any(each.chance > best.chance and _has_a_second_subject(each) for each in ranking.tried)


def _is_sent_to_two(draft: Draft) -> bool:
    """As in "send the first to Sara and the second to Omar"."""
    return "send" in draft.message.terms and any(slot.name == "customer" for slot, _spare in draft.spare)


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
    is_asked_twice = len(draft.message.places_of("show")) > 1
    return draft.tool.is_a_write or is_asked_twice or bool(_left_over(draft) or draft.in_free_text)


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
    if not draft or any(len(each.words) == len(draft.message.words) for each in draft.values.subjects):
        return False  # A ref by itself is the first of two subjects.
    if draft.tool.is_a_write and not (draft.given or draft.has_a_verb):
        return False  # A noun, such as "commission", asks for no change.
    is_told = bool(draft.asking) or not draft.message.terms.isdisjoint(_TELLING)
    named = {at for found in draft.values.subjects for at in found.words}
    is_only_a_subject = len(named) == len(draft.message.words)  # As the first half of "S1001 and S1002 are sold" is.
    is_told |= draft.is_complete and draft.chance > _LIKELY and not (draft.unused or draft.earlier or is_only_a_subject)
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
    comes_first = side.stop <= min(
        draft.message.places_of("remind", "note", "email"), default=0
    )  # "Cancel it and remind me to…"
    is_a_request = its.is_complete and not its.unused and not its.takes_anything
    is_a_request |= its.has_its_verb and (len(its.stated) > 1 or comes_first)
    return (
        not draft.in_free_text.isdisjoint(side)
        and bool(its.stated)
        and (is_a_request or (its.takes_anything and its.has_its_verb) or not is_another_tool)
    )


def _are_two_changes(whole: Draft, first: Ranking, second: Ranking) -> bool:
    """Whether each half is a change of its own, though one call could swallow the words of both."""
    one, other = first.best, second.best
    assert one and other
    are_whole = all(each.tool.is_a_write and each.is_complete and each.has_a_verb for each in (one, other))
    has_its_own_values = all(each.stated and not each.unused and not each.earlier for each in (one, other))
    are_one_call = one.tool is other.tool is whole.tool and not other.takes_anything
    return are_whole and has_its_own_values and not are_one_call and not _completes(whole, one, other)


def _completes(whole: Draft, one: Draft, other: Draft) -> bool:
    """Whether the second half gives a value that the first needs: "take back his leads and give them to Mona"."""
    if one.tool is not whole.tool or whole.unused or not other.has("pointed"):
        return False
    needed = [whole.arguments[name] for name in whole.tool.required if name in whole.arguments]
    return any(found.value in needed and found.value not in one.arguments.values() for found in other.stated)


def _are_two_reads(first: Ranking, second: Ranking) -> bool:
    """As in "get Sara's number and show flats in Glim", which is no search for Sara."""
    one, other = first.best, second.best
    assert one and other
    return one.tool is not other.tool and all(each.message.term(0) == "show" and each.stated for each in (one, other))


def _is_plain(half: Ranking) -> bool:
    draft = half.best
    assert draft
    if draft.tool.is_a_write and not draft.has_a_verb:  # As in "book Sara at 3 and Omar at 4".
        return False
    if draft.tool.is_a_write and not draft.needs_a_subject and len(draft.given) < 2:  # It says what, but not of which.
        return False
    if safeguards.known_names_taken_as_new(draft):  # It says more of somebody, and adds nobody.
        return False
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
