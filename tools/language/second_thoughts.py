"""How a message takes back, or corrects, what its writer has just asked for."""

import re
from enum import Enum, auto

from tools.language.message import Message
from tools.language.text import fold


class SecondThought(Enum):
    NEVER_MIND = auto()  # All of it is taken back, and nothing is asked in its place.
    THE_OTHER_ONE = auto()  # It was about the wrong thing, and the right one is not named.
    DISOWNED = auto()  # "Scratch that, …", "wrong flat, …"
    REFUSED = auto()  # "No, …", "I meant …": whatever is asked for now takes its place.
    INSTEAD = auto()  # A request of the same kind does, or one about the same thing.
    AMENDED = auto()  # "Sorry, …", "make it …": only a request of the same kind does.
    BARE = auto()  # Values and nothing else, which may be a correction or the next of a series.


def _any_of(phrases: str) -> re.Pattern[str]:
    """They are written with a bar between them, and are found as whole words."""
    listed = sorted((" ".join(fold(each).split()) for each in phrases.split("|")), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, listed))})(?!\w)")


_TAKING_BACK = _any_of(
    """never mind|nevermind|nvm|forget it|forget that|forget this|forget about it|forget about that|scratch that
    |scrap that|scrap it|cancel that|cancel it|cancel this|drop it|drop that|ignore that|ignore it|disregard that
    |skip it|dont bother|dont do it|dont do that|no need|i changed my mind|ive changed my mind|i take that back
    |take that back|withdraw that|withdraw it|سيبك|سيبك منها|سيبك منه|سيبك من ده|انسى|انساها|انسى الموضوع|انس الأمر
    |بلاش|بلاها|فكك|فكك منها|كنسل|كنسلها|كنسله|الغي|الغيها|الغيه|الغها|الغه|الغي ده|الغي الطلب|غيرت رأيي|رجعت في كلامي
    |هونت|هونا|ما يحتاج|ما له داعي|ماله داعي|لا داعي|مالوش لازمة|ملوش لازمة|مش عايز|مش عايزة|ما أبي|ما أبغى
    |اصرف نظر|طنش|متعملش حاجة|لا تسوي شي|balash|sebak|seebak|sibak|fokak|ensa"""
)
_BARE_REFUSALS = _any_of("no|nope|nah|cancel|dont|not now|لا|لأ|مش دلوقتي|مو الحين|la2|la2a")
_THE_OTHER = _any_of(
    """the other one|other one|the other|not that one|not this one|wrong one|the wrong one|التانية|التاني|الثانية|الثاني
    |الأخرى|مش دي|مش ده|مو هذي|مو هذا|ليس هذه|ليس هذا|el tanya|el tany"""
)
_WRONG_THING = _any_of(
    """scratch that|scrap that|not that one|not this one|wrong one|wrong flat|wrong listing|wrong unit|wrong ref
    |wrong client|wrong customer|wrong person|wrong file|مش دي|مش ده|مو هذي|مو هذا|سيبك من دي|سيبك من ده
    |بلاش دي|بلاش ده"""
)
_MEANING = _any_of("i meant|قصدي|أقصد")
_INSTEAD = _any_of("instead|rather|بدل|بدال|بدلها|بداله|بدالها|بدلا")
_AMENDING = _any_of(  # At the start of a clause.
    """sorry|oops|whoops|actually|wait|hold on|hang on|my bad|my mistake|correction|typo|i mean|meant|make it|make that
    |on second thought|on second thoughts|معلش|آسف|آسفة|عفوا|سوري|استنى|استني|لحظة|ثواني|غلط|غلطت
    |خليها|خليه|خلها|الصح"""
)
_ADDING = _any_of(
    """also|too|as well|another|one more|a second|in addition|plus|both|forgot|and then|same for|the same for
    |كمان|برضه|برضو|بردو|أيضا|وكمان|وأيضا|وبرضه|وبعد|نسيت|الاتنين|kaman"""
)
_OF_EXCESS = re.compile(r"\btoo (?!$)(?=[a-z])(?!please|pls|thanks)")  # "Too easy" adds nothing.
_PADDING = _any_of(
    """oh|ah|ok|okay|well|please|pls|thanks|thank you|just|then|for now|after all|actually|sorry|wait|hold on|hang on
    |oops|i meant|i mean|meant|its|it is|thats|that is|you know what|simsar|خلاص|طب|طيب|معلش|آسف|آسفة|شكرا|استنى
    |استني|لحظة|يا عم|لو سمحت|قصدي|أقصد|أنا|بقى|خالص|khalas|5alas"""
)
_OPENING_NO = re.compile(r"(?:no|nope|nah|لا|la2a?)(?:\W*[,.!;:-]|(?= (?:no|wait|not|sorry|لا|استني|مش|مو)\b))")
_NO_WITHOUT_ITS_COMMA = re.compile(
    r"(?:no|nope|لا|la2a?) (?!news|rush|problem|worries|answer|reply|word|show|one|longer|more|تنس|مشكل|يوجد|باس|هنت)"
)
_OPENING_AND = re.compile(r"(?:and|then|now|next)\b|و")


def second_thought(text: str) -> SecondThought | None:
    """None for a request of its own. This is for a message that follows a card of its writer's."""
    said = re.sub("['’]", "", " ".join(fold(text).split()))
    if whole := _as_a_whole(said):
        return whole
    if _ADDING.search(_OF_EXCESS.sub("", said)) and not (_MEANING.search(said) or _INSTEAD.search(said)):
        return None
    clauses = [each.strip() for each in re.split(r"[,.!;:]| - ", said) if each.strip()]
    opening = _PADDING.sub("", said).lstrip(" ,.!-")
    if any(map(_WRONG_THING.match, [opening, *clauses])) or any(map(_TAKING_BACK.fullmatch, clauses[:-1][:2])):
        return SecondThought.DISOWNED
    if _OPENING_NO.match(opening) or _MEANING.search(said):
        return SecondThought.REFUSED
    if _INSTEAD.search(said):
        return SecondThought.INSTEAD
    message = Message(text)
    if any(map(_AMENDING.match, clauses)) or _NO_WITHOUT_ITS_COMMA.match(opening) or _has_a_rejected_value(message):
        return SecondThought.AMENDED
    has_only_values = all(word.kind in (None, "small", "fields") or word.term == "last" for word in message.words)
    return SecondThought.BARE if has_only_values and not _OPENING_AND.match(said) else None


def _as_a_whole(said: str) -> SecondThought | None:
    """Those that are all that a message says."""
    if "?" in said or "؟" in said:
        return None
    if _THE_OTHER.search(said) and _is_nothing_but(said, _THE_OTHER, _TAKING_BACK, _BARE_REFUSALS):
        is_an_ordinal = _is_nothing_but(said, re.compile(r"ال[تث]انيه?|el tanya?"))  # Alone, it is "the second".
        return SecondThought.BARE if is_an_ordinal else SecondThought.THE_OTHER_ONE
    is_refused = _TAKING_BACK.search(said) or _BARE_REFUSALS.search(said)
    return SecondThought.NEVER_MIND if is_refused and _is_nothing_but(said, _TAKING_BACK, _BARE_REFUSALS) else None


def _is_nothing_but(said: str, *kinds: re.Pattern[str]) -> bool:
    for phrases in (*kinds, _PADDING):
        said = phrases.sub("", said)
    return not any(letter.isalnum() for letter in said)


def _has_a_rejected_value(message: Message) -> bool:
    """As "S1024, not S1118" has, and unlike "Omar is not coming"."""
    bare = message.places_of_words("not", "مش", "مو")
    return any(at == 0 or message.words[at - 1].is_break or message.key(at - 1).isdecimal() for at in bare)
