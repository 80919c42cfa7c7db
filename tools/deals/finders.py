"""How the reader finds a deal, and its terms, in a message."""

from collections.abc import Iterator

from store.brokerage import deals
from store.brokerage.deals import STANDING
from tools.customers import rules as customers
from tools.customers.finders import stored_customers
from tools.deals import rules
from tools.kit import finders, pointers
from tools.kit.finding import Found, Reading
from tools.language import numbers
from tools.listings.finders import refs
from tools.offers.finders import _MOST_IN_MIND, _live_offers
from tools.viewings.finders import by_its_particulars

_PER_SIDE = ("side", "sides", "party", "parties", "طرف", "الطرفين")


def standing_deals(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    standing = deals.matching(ctx.db, *rules.within_reach(ctx), limit=_MOST_IN_MIND, status=STANDING)
    yield from pointers.numbered(reading, "deal")
    yield from by_its_particulars(reading, standing, lambda row: row.get("id") if "closed_on" in row else None)


def commissions(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if message.places_of_words(*_PER_SIDE):  # The whole commission is then some multiple of what is said.
        return
    labels = message.places_of("commission") + message.places_of_words("fee", "fees")
    for said in reading.quantities:
        label = message.before(said.start, skipping=("the", "is", "of", "at", "with", "me"))
        is_anothers = any(each.start in (said.end + 1, said.end + 2) for each in reading.quantities)
        beside = [at for at in labels if at == label or (at == said.end and not is_anothers)]
        if said.unit == "percent":
            yield Found(f"{numbers.plain(said.value)}%", [*said.words, *beside])
        elif beside and said.value > 100 and not any(each.unit == "percent" for each in reading.quantities):
            yield Found(numbers.plain(said.value), [*said.words, *beside])
    for at in message.places_of("month") if labels else ():
        if any(abs(at - label) <= 3 for label in labels) and message.term(at - 1) not in ("it", "last", "next"):
            count = next((each for each in reading.quantities if each.end == at and each.value <= 12), None)
            is_half = message.term(message.before(at)) == "half"
            months = "0.5" if is_half else numbers.plain(count.value) if count else "1"
            start = count.start if count else message.before(at) if is_half else at - (message.key(at - 1) == "one")
            if message.key(at - 1) not in ("a", "per", "في") or at - 2 in labels or at + 1 in labels or is_half:
                yield Found(f"{months} month", [*range(start, at + 1), *labels])


def deal_states(reading: Reading) -> Iterator[Found]:
    """What is "not paid yet" is due."""
    message = reading.message
    for found in reading.found(finders.choices(("collected", "fell_through", "due"))):
        before = message.before(found.words[0], skipping=("is", "me", "please", "the"))
        if found.value == "collected" and message.term(before) == "not":
            yield Found("due", range(before, found.words[-1] + 1))
        else:
            yield found


def sold_listings(reading: Reading) -> Iterator[Found]:
    """If none is named, it is the one that the customer has an offer on."""
    yield from reading.found(refs)
    ctx = reading.ctx
    for named in sorted(reading.found(stored_customers), key=lambda each: -len(each.words))[:1]:
        ids = {each.id for each in customers.matching(ctx, named.value)}
        theirs = [each for each in _live_offers(reading) if each.customer_id in ids]
        if len(theirs) == 1:
            yield Found(theirs[0].listing.ref, [], "implied")
