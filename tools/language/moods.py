"""The words by which a message denies, asks or only wonders, and so gives no order."""

from tools.language import speech
from tools.language.message import Message

_QUESTION_WORDS = ("what", "who", "when", "where", "why", "how", "how much", "how many")
_NO_QUESTIONS = ("someone", "anyone", "anybody", "عدد", "number of")  # Though their terms are question words.
_ASKING = ("is", "are", "was", "were", "does", "did", "has", "have", "had", "do", "should", "shall", "will", "هل")
_MODALS = ("can", "could", "would", "will", "may", "ممكن", "تقدر", "ينفع", "بالامكان")
_WONDERING = ("could", "would", "may", "shed", "hed", "theyd", "ممكن")
_WISHING = ("like", "love", "rather", "prefer", "appreciate", "be grateful")
_TAKING_BACK = ("scratch that", "لسه", "wait")
_AROUND_A_REFUSAL = ("please", "instead", "it", "her", "is", "for")
_NOT_DOING = ("forgot", "failed", "tried", "trying", "meant", "hard", "easy", "free", "able", "time", "going")
_LEADING_IN = ("-", "–", "—", "so", "btw", "check")
_ADDRESSED = ("you", "u", "we", "انت", "حضرتك")
_VERBS = ("change", "send", "give", "note", "email", "disable", "enable", "link", "unlink", "share")
_OR_NOT = ("لا", "لسه", "ايه", "not", "no", "what")
_PRELIMINARIES = ("hello", "thanks", "please", "yes", "and", "but", "instead")


def opening(message: Message) -> int:
    """The place of the first word after any greeting."""
    words = enumerate(message.words)
    return next((at for at, word in words if word.term not in _PRELIMINARIES and not word.is_break), 0)


def negations(message: Message) -> list[int]:
    """The places of the words that deny. The "no" that opens a correction does not, nor the "no." of a number."""
    is_a_correction = message.is_a_correction and not _is_a_verb(message, 1)
    noes = (at for at in message.places_of("no") if not (is_a_correction and at == 0))
    numbered = [
        at for at in message.places_of_words("no") if message.key(at + 1 + (message.key(at + 1) == "."))[:1].isdigit()
    ]
    pending = [at for at in message.places_of_words("لسه") if _is_not_yet(message, at)] + message.places_of_words("yet")
    return sorted({*message.places_of("not"), *noes, *pending, *message.places_of_words("بلاش")} - set(numbered))


def is_taken_back(message: Message) -> bool:
    """Whether it ends as "…, no wait", "…, scratch that" and "… بس مش دلوقتي" do."""
    words = [at for at, word in enumerate(message.words) if not word.is_break]
    joints = [at for at in words[1:] if message.words[at - 1].is_break or message.key(at - 1) in ("but", "بس", "-")]
    ending = [at for at in words if joints and at >= joints[-1]]
    refusals = [
        at for at in ending if message.term(at) in ("no", "not", "keep", "forget") or message.key(at) in _TAKING_BACK
    ]
    return bool(refusals) and all(
        at in refusals or message.term(at) in _AROUND_A_REFUSAL or message.key(at) == "now" for at in ending
    )


def questions(message: Message) -> list[int]:
    """The places of the words that ask. A polite "can you book it?" is a request, and has none."""
    marks = [at for at in message.places_of(*_QUESTION_WORDS) if not _is_a_relative(message, at)]
    marks += [at for at in message.places_of("or") if message.key(at + 1) in _OR_NOT]
    if _is_a_polite_request(message):
        return marks
    marks += message.places_of_words("?", "؟", "هل")
    start = opening(message)
    openings = {start, *(at + 1 for at, word in enumerate(message.words) if word.is_break or word.key in _LEADING_IN)}
    return marks + [at for at in openings if _opens_a_question(message, at, is_first=at == start)]


def uncertainties(message: Message) -> list[int]:
    """As in "she might cancel", "if it sells" and "the owner would take 2m"."""
    wondering = (
        at
        for at in message.places_of_words(*_WONDERING)
        if not _is_polite(message, at) and message.key(at + 1) not in _WISHING
    )
    is_a_month = any(message.key(at + step)[:1].isdigit() for at in message.places_of_words("may") for step in (-1, 1))
    put_off = [at for at in message.places_of_words("بعدين") if at == len(message.words) - 1]
    return [*message.places_of("unsure"), *put_off] + [
        at for at in wondering if not (is_a_month and message.key(at) == "may")
    ]


def is_only_spoken_of(message: Message, at: int) -> bool:
    """Whether an action hangs on a verb that does not ask for it: "refused to cancel", unlike "wants to cancel"."""
    is_foretold = message.key(at - 1) == "will" or message.typed([at]).startswith(("هي", "هت"))
    if is_foretold and message.term(at) == "accept":
        return True
    if message.words[at].kind != "actions" or message.key(at - 1) != "to" or at < 2:
        return False
    verb = message.words[at - 2]
    return verb.term in ("withdraw", "cancel", "forget", "disable") or verb.key in _NOT_DOING


def _is_a_relative(message: Message, at: int) -> bool:
    """As the "who" of "add Hany, who called today" is, and the "what" of "more than what she offered"."""
    is_inside = at > opening(message) and message.term(message.before(at, ("me", "the"))) not in ("show", "and")
    is_compared = message.term(at) == "what" and message.key(at - 1).endswith(("than", "of", "above", "over", "below"))
    return is_compared or message.key(at) in _NO_QUESTIONS or (is_inside and message.key(at) in ("who", "which"))


def _is_not_yet(message: Message, at: int) -> bool:
    """Before a verb that is not negated, "لسه" is "just now"."""
    following = message.key(at + 1)
    return at + 1 not in message.clause(at) or following.endswith("ش") or following.startswith(("ما", "مش", "ه"))


def _opens_a_question(message: Message, at: int, *, is_first: bool) -> bool:
    """By its word order: "is S1001 sold", "did Sara cancel", "هي الشقة اتباعت"."""
    following = at + 1 + (message.term(at + 1) == "the")
    if message.key(at) in ("انت", "انتي", "انتو", "you", "u") and is_first:  # "You booked her?"
        return _is_a_verb(message, at + 1) or message.term(at + 1) in ("calendar", "cancelled", "sold")
    if message.key(at) in ("هو", "هي") and is_first:
        return (
            not message.is_joined(at + 1) and not _is_a_verb(message, following) and _is_a_subject(message, following)
        )
    is_delegated = message.key(at) == "have" and speech.is_name(message.key(at + 1))  # "Have Karim show it"
    if is_delegated or message.key(at - 1) in ("please", "pls", "kindly"):
        return False
    is_about_somebody = message.term(following) in ("me", "it", "her") or _is_a_subject(message, following)
    is_a_verb_first = message.key(at) in (*_ASKING, "can", "am i", "do i have")
    return is_a_verb_first and (is_about_somebody or (is_first and message.key(at) not in ("have", "had", "do")))


def _is_a_subject(message: Message, at: int) -> bool:
    is_a_ref = message.key(at).isascii() and message.key(at).isalpha() and message.is_joined(at + 1)
    is_a_noun = message.term(at) in ("owner", "customer", "offer", "viewing", "deal", "commission", "listing")
    return is_a_ref or is_a_noun or speech.is_name(message.key(at)) or message.key(at) == "الشقه"


def _is_a_polite_request(message: Message) -> bool:
    has_please = bool(message.places_of_words("please", "pls", "plz", "لو سمحت", "من فضلك"))
    is_asked = any(_is_polite(message, at) for at in message.places_of_words(*_MODALS))
    return is_asked or (has_please and _is_a_verb(message, opening(message)))


def _is_polite(message: Message, at: int) -> bool:
    """Whether a "could" or a "ممكن" leads straight to what is asked for."""
    is_addressed = message.key(at + 1) in _ADDRESSED or (message.key(at + 1) == "i" and message.term(at + 2) == "book")
    verb = at + 1 + is_addressed
    while message.term(verb) in ("please", "only", "instead"):
        verb += 1
    opens_its_clause = all(message.term(each) in _PRELIMINARIES for each in range(message.clause(at).start, at))
    is_a_request = _is_a_verb(message, verb) or message.key(verb) in ("do", "record", "write", "see", "view", "visit")
    return is_a_request and (is_addressed or (opens_its_clause and not message.key(at).isascii()))


def _is_a_verb(message: Message, at: int) -> bool:
    return at < len(message.words) and (message.words[at].kind == "actions" or message.term(at) in _VERBS)
