"""How the reader finds a deal's terms in a message: its commission, and who pays it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from store.brokerage import deals, listings
from store.brokerage.deals import Payer
from tools.customers.finders import stored_customers
from tools.deals.deal_talk import is_about_a_deal, without_an_and
from tools.deals.part_finders import parts
from tools.deals.payers import BOTH, PAYERS
from tools.deals.sharer_finders import shared
from tools.fees import vat
from tools.fees.finders import deposits
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language import numbers
from tools.language.money_talk import PERCENT, any_of, compiled, cue, name, said, words_of
from tools.language.text import key

_SMALLEST_FEE = 100
_LARGEST_RATE = 10  # "Ora paid 3%" tells of the commission's rate, and not of a part of it.
_OF_THE_COMMISSION = (
    r" (?:of )?(?:the|our|his|her|their) (?:commission|fee|share)| of it| (?:من )?(?:العمول[هة]|عمولتنا)"
)
_PORTION = compiled(
    rf"(?P<size>{PERCENT}|{cue('half')})(?:(?P<whole>{_OF_THE_COMMISSION})|(?= (?:on|for|من|على) (?:deal|صفق)|[.!]?$))"
)


@cache
def _paying_patterns() -> tuple[re.Pattern[str], ...]:
    role, who = rf"(?P<role>{any_of(PAYERS.phrases)})", name("pays", "takes", "paid_by")
    developer = rf"(?:{any_of(PAYERS.spellings_of(Payer.DEVELOPER))}[,:]? )"
    return (
        compiled(rf"(?:{cue('paid_by', 'from')}:? )?{developer}{who}(?: {cue('pays')})?"),
        compiled(rf"{cue('paid_by')}:? (?:{role}|{who})"),
        compiled(rf"(?:{role}|{who}) {cue('pays')}"),
        compiled(rf"(?P<loose>{cue('from')} )(?:{role}|{who})"),
        compiled(rf"(?P<loose>){role}"),
    )


def _paying(reading: Reading) -> Iterator[Found]:
    """A bare "the seller", or "from Ora", says who pays only beside a commission."""
    message, taken = reading.message, finders.words_taken(reading, shared)
    beside = {at + step for at in finders.words_taken(reading, _rates) for step in (-1, 1)}
    beside |= {at + 1 for at in message.places_of("commission")}
    clients = finders.words_taken(reading, stored_customers)
    for pattern in _paying_patterns() if is_about_a_deal(reading) else ():
        for words, match in message.matches(pattern):
            groups = match.groupdict()
            if not taken.isdisjoint(words) or ("loose" in groups and beside.isdisjoint(words)):
                continue
            if groups.get("role"):
                payer = _payer_called(match["role"])
            elif clients.issuperset(words_of(message, match, "name")) or (
                "loose" in groups and not _may_be_a_firm(reading, match)
            ):
                continue
            else:
                payer = without_an_and(match)
            taken.update(words)
            yield Found(payer, words)


def _payer_called(role: str) -> str:
    return next(each for each in PAYERS.names if compiled(any_of(PAYERS.spellings_of(each))).fullmatch(role))


def _may_be_a_firm(reading: Reading, match: re.Match[str]) -> bool:
    """After "on" or "from", it is one that we know, or its words are no day and mean nothing else."""
    known = [*deals.developers(reading.ctx.db), *listings.names_in(reading.ctx.db, "developer")]
    if key(match["name"]) in map(key, known):
        return True
    its_words = set(words_of(reading.message, match, "name"))
    is_a_day = not its_words.isdisjoint(finders.words_taken(reading, finders.days))
    return key(match["loose"]) in ("from", "من") and not is_a_day and not reading.message.term(min(its_words))


def payers(reading: Reading) -> Iterator[Found]:
    """If the seller has a rate of their own, it is the other one."""
    found, sellers = reading.found(_paying), reading.found(sellers_commissions)
    if sellers:
        yield from (each for each in found if each.value != Payer.SELLER)
    elif {each.value for each in found} == {Payer.BUYER, Payer.SELLER}:
        yield Found(BOTH, [at for each in found for at in each.words])
    else:
        yield from found


def _rates(reading: Reading) -> Iterator[Found]:
    """Each figure that may be a commission: any percentage that is no share and no part, and a labelled amount."""
    message = reading.message
    yield from reading.found(_kept)
    others = (shared, parts, minimum_fees, vat.rates, _kept, portions_paid, deposits)
    claimed = finders.words_taken(reading, *others)
    free = [each for each in reading.quantities if claimed.isdisjoint(each.words)]
    labels = [
        at for at in message.places_of("commission") + message.places_of_words("fee", "fees") if at not in claimed
    ]
    has_a_percentage = any(each.unit == "percent" for each in free)
    for figure in free:
        label = message.before(figure.start, skipping=("the", "is", "of", "at", "with", "me", "to"))
        is_anothers = any(each.start in (figure.end + 1, figure.end + 2) for each in free)
        beside = [at for at in labels if at == label or (at == figure.end and not is_anothers)]
        if figure.unit == "percent":
            yield Found(f"{numbers.plain(figure.value)}%", [*figure.words, *beside])
        elif beside and figure.value > _SMALLEST_FEE and not has_a_percentage:
            yield Found(numbers.plain(figure.value), [*figure.words, *beside])
    yield from (each for each in _months_of_rent(reading, labels) if claimed.isdisjoint(each.words))


def portions_paid(reading: Reading) -> Iterator[Found]:
    """As in "they paid half" and "we received 60% of the commission"."""
    message = reading.message
    is_of_money = said(message, "received", "withheld", "refunded", "paid_out") and not said(message, "sold", "paid_by")
    has_an_amount = any(
        each.value > _SMALLEST_FEE for each in reading.quantities if message.term(each.start - 1) != "deal"
    )
    if not is_of_money or "close" in message.terms or has_an_amount:
        return
    for words, match in message.matches(_PORTION):
        percent = numbers.percentage(match["size"]) or Decimal(50)
        if match["whole"] or percent > _LARGEST_RATE:
            yield Found(f"{numbers.plain(percent)}%", words)


def _kept(reading: Reading) -> Iterator[Found]:
    """As in "it fell through, and we keep 100k of the commission"."""
    message = reading.message
    for words in said(message, "kept") if reading.found(finders.choices(("fell_through",))) else ():
        for figure in (each for each in reading.quantities if 0 <= each.start - words.stop <= 2):
            if figure.value > _SMALLEST_FEE:
                kept = finders.with_its_currency(reading, numbers.plain(figure.value), figure.words)
                yield Found(kept.value, sorted({*words, *kept.words, *message.places_of("commission")}))


def _months_of_rent(reading: Reading, labels: Sequence[int]) -> Iterator[Found]:
    message = reading.message
    for at in message.places_of("month") if labels else ():
        if any(abs(at - label) <= 3 for label in labels) and message.term(at - 1) not in ("it", "last", "next"):
            count = next((each for each in reading.quantities if each.end == at and each.value <= 12), None)
            is_half = message.term(message.before(at)) == "half"
            months = "0.5" if is_half else numbers.plain(count.value) if count else "1"
            start = count.start if count else message.before(at) if is_half else at - (message.key(at - 1) == "one")
            if message.key(at - 1) not in ("a", "per", "في") or at - 2 in labels or at + 1 in labels or is_half:
                yield Found(f"{months} month", [*range(start, at + 1), *labels])


def commissions(reading: Reading) -> Iterator[Found]:
    sellers = finders.words_taken(reading, sellers_commissions)
    says_who_pays = finders.words_taken(reading, _paying)
    if set(reading.message.places_of_words("side", "sides", "party", "parties", "طرف", "الطرفين")) <= says_who_pays:
        yield from (each for each in reading.found(_rates) if sellers.isdisjoint(each.words))


def sellers_commissions(reading: Reading) -> Iterator[Found]:
    """Of two rates, the one that is nearer to the seller than to any other payer."""
    rates, paying = reading.found(_rates), reading.found(_paying)
    for seller in (each for each in paying if each.value == Payer.SELLER and len(rates) == 2):
        comes_first = min(paying, key=lambda each: min(each.words)) is seller and len(paying) > 1
        nearest = min(rates, key=lambda each: min(abs(at - other) for at in each.words for other in seller.words))
        rate = (rates[0] if comes_first else rates[1]) if len(paying) > 1 else nearest
        yield Found(rate.value, sorted({*rate.words, *seller.words}))


def minimum_fees(reading: Reading) -> Iterator[Found]:
    for words in said(reading.message, "minimum") if is_about_a_deal(reading) else ():
        for amount in (each for each in reading.quantities if words[-1] < each.end and each.start <= words[-1] + 3):
            if amount.value >= _SMALLEST_FEE and amount.unit != "percent":
                yield Found(numbers.plain(amount.value), range(min(words[0], amount.start), amount.end))


def vat_marks(reading: Reading) -> Iterator[Found]:
    if without := said(reading.message, "before_vat"):
        yield Found(False, without[0])
    else:
        yield from (Found(True, words) for words in said(reading.message, "with_vat"))
