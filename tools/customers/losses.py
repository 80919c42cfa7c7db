"""Why a customer was lost: the list of reasons, and how one is read from what a person wrote."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Annotated

from store.brokerage.losses import Reason
from tools.customers.detail_finders import account_after, stages
from tools.customers.finders import stored_customers
from tools.kit.arguments import NOTES, Line, about
from tools.kit.finding import Finder, Found, Reading
from tools.kit.views import Action
from tools.language.message import Message
from tools.language.money_talk import any_of, compiled
from tools.language.phrases import _
from tools.language.text import key, words
from tools.language.vocabulary import NEGATIONS, Lexicon

REASON_NAMES = {
    Reason.PRICE: _("price"),
    Reason.BOUGHT_ELSEWHERE: _("bought elsewhere"),
    Reason.NO_ANSWER: _("no answer"),
    Reason.NOT_SERIOUS: _("not serious"),
    Reason.WRONG_NUMBER: _("wrong number"),
    Reason.POSTPONED: _("postponed"),
    Reason.FINANCING: _("financing"),
    Reason.NOTHING_SUITABLE: _("nothing suitable"),
    Reason.OTHER: _("another reason"),
}
LABEL = _("Why lost")

_PHRASES: dict[str, list[str]] = tomllib.loads(
    (files("tools.customers") / "loss_reasons.toml").read_text(encoding="utf-8")
)
REASONS = Lexicon(_PHRASES)
_NAMED = Lexicon({name: phrases for name, phrases in _PHRASES.items() if name != Reason.OTHER})
_ANY_NAMED = compiled(any_of(each for name in _NAMED.names for each in (name, *_PHRASES[name])))
_BECAUSE: tuple[str, ...] = ("because of", "because", "due to", "reason is", "reason was", "reason", "cos", "coz")
_BECAUSE += ("بسبب", "السبب", "عشان", "علشان", "لأن", "لأنه", "لأنها")
_EXPLAINING = compiled(rf"(?P<cue>{any_of(_BECAUSE)})[\s:,]*(?P<why>\w.*)")


def reason_in(written: str) -> Reason:
    """Words that name no reason, or two, or that deny one, are "other"."""
    if named := REASONS.exactly(written):
        return Reason(named)
    rest = _NAMED.take(key(written))[1]
    found = _NAMED.all_within(written)
    is_denied = not NEGATIONS.isdisjoint(words(rest)) or "n t" in rest
    return Reason(found.pop()) if len(found) == 1 and not is_denied else Reason.OTHER


def free_words(written: str) -> str | None:
    """What is to be kept as a note, as the reason alone would lose it."""
    return None if REASONS.exactly(written) else written


def buttons(customer_id: int) -> list[Action]:
    return [
        Action(name, "update_customer", {"customer": str(customer_id), "lost_reason": reason.value}, is_decision=True)
        for reason, name in REASON_NAMES.items()
    ]


def reasons_for_a_loss(reading: Reading) -> Iterator[Found]:
    """Only beside the word that someone is lost. "Sara is not answering" by itself is a note."""
    message = reading.message
    lost = [at for each in reading.found(stages) if each.value == "lost" for at in each.words]
    if not lost:
        return
    noted = {at for each in reading.found(NOTES.find) for at in each.words}
    named = {at for each in reading.found(stored_customers) for at in each.words}
    for places, match in message.matches(_EXPLAINING):
        if noted.isdisjoint(places) and min(lost) < places.start and named.isdisjoint(places):
            yield Found(match["why"].rstrip(" .!"), places)
            return
    said = [(places, match[0]) for places, match in message.matches(_ANY_NAMED) if noted.isdisjoint(places)]
    if len(reasons := {_reason_of(message, places, phrase) for places, phrase in said}) == 1:
        yield Found(reasons.pop().value, [at for places, _phrase in said for at in places], is_shared=True)
    elif not reasons and not noted and (account := account_after(reading, max([*lost, *named]))):
        yield Found(message.typed(account).rstrip(" .!"), account)


def _reason_of(message: Message, places: range, phrase: str) -> Reason:
    """In Arabic, a phrase may have an "and" joined to it."""
    return Reason(_NAMED.exactly(phrase) or _NAMED.exactly(phrase[1:]) or reason_in(message.typed(places)))


LostReason = Annotated[
    Line,
    about("price, bought elsewhere, no answer, not serious, wrong number, postponed, financing, nothing suitable"),
    Finder(reasons_for_a_loss, is_text=True),
]
