"""How the reader finds an offer, and a bid, in a message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from store.brokerage import listings, offers
from store.brokerage.offers import Offer, OfferState
from store.engine.tables import Json, from_mills
from tools.customers.finders import stored_customers
from tools.kit import finders, pointers
from tools.kit.context import ToolContext
from tools.kit.finding import Found, Reading
from tools.language import speech, wording
from tools.language.text import fold
from tools.listings.finders import refs
from tools.viewings.finders import by_its_particulars

_LARGEST_ID = 100_000  # A larger number after "offer" is its amount.
_TELLING = ("tell", "go back to", "قول")
_TOWARDS = ("to", "on", "for", "with", "offer", "of", "send")
_PLURALS = ("offers", "bids", "عروض", "اوفرات")
_STATES = {
    "open": "open pending outstanding unanswered live active waiting مفتوحه معلقه قايمه قائمه شغاله",
    "accepted": "accepted agreed مقبوله مقبول اتقبل اتقبلت",
    "cancelled": "withdrawn cancelled canceled ملغيه ملغاه مسحوبه اتلغت اتسحبت",
}
_STATE_OF_WORD = {fold(word): state for state, listed in _STATES.items() for word in listed.split()}


def states(reading: Reading) -> Iterator[Found]:
    """As in "open offers". Of a single offer, such a word is news or an order."""
    message = reading.message
    for at, word in enumerate(message.words) if message.places_of_words(*_PLURALS) else ():
        is_a_verb = word.key == "open" and message.term(at + 1) != "offer" and at == 0
        bare = fold(message.typed([at])).removeprefix("ال")
        if (state := _STATE_OF_WORD.get(word.key) or _STATE_OF_WORD.get(bare)) and not is_a_verb:
            yield Found(state, [at])


def numbered_offers(reading: Reading) -> Iterator[Found]:
    return (each for each in pointers.numbered(reading, "offer") if each.value < _LARGEST_ID)


def live_offers(reading: Reading) -> Sequence[Offer]:
    ctx = reading.ctx
    return offers.matching(ctx.db, agent_id=ctx.access.agent_ids, status=(OfferState.OPEN, OfferState.ACCEPTED))


def open_offers(reading: Reading) -> Iterator[Found]:
    """While another listing is on show, "Omar offers 2m" is more likely of that one than of his open offer."""
    yield from reading.found(numbered_offers)
    live = {each.id: each for each in live_offers(reading)}
    on_show = [each.value for each in reading.found(refs) if each.evidence in ("pointed", "implied")]
    may_be_new = on_show and reading.found(finders.amounts) and not reading.last_shown(_offer_in)[1]
    for found in by_its_particulars(reading, list(live.values()), _offer_in):
        if not may_be_new or found.value not in live or live[found.value].listing.ref in on_show:
            yield found


def _offer_in(row: Json) -> int | None:
    return row.get("id") if "made_on" in row else None


def sides(reading: Reading) -> Iterator[Found]:
    """It is made by whoever is named, unless they are whom it is made to."""
    message = reading.message
    buyers = [each.words[0] for each in reading.found(stored_customers)] + [
        at for at in message.places_of("her", "customer") if message.key(at) != "they"
    ]
    for side, places in (("seller", message.places_of("owner")), ("buyer", sorted(buyers)[:1])):
        for at in places:
            before = message.before(at)
            # Arabic puts the verb before its subject.
            is_countered = message.term(before) == "counter" and message.key(before) not in ("رد", "ردت")
            if message.term(before) not in _TOWARDS and message.key(before) not in _TELLING and not is_countered:
                yield Found(side, [at] if side == "seller" else [], is_weak=True)
                return
    for at in message.places_of("owner"):
        if message.key(message.before(at, skipping=("the", "to"))) in _TELLING:  # "Go back to the owner with 2.2"
            yield Found("buyer", [at], is_weak=True)


def bids(reading: Reading) -> Iterator[Found]:
    """Also a least, as in "the owner won't go below 2.3m"."""
    if reading.message.places_of_words(*speech.BUDGETS):  # That is what they can pay, and no bid.
        return iter(())
    floors = [replace(each, role=None) for each in reading.found(finders.amounts) if each.role == "min"]
    return iter(reading.found(finders.prices) or floors)


def amounts_on_the_table(reading: Reading) -> Iterator[Found]:
    """As in "the owner accepts her 2 million". Any other amount is a new bid."""
    named = {mills for each in live_offers(reading) for mills in (each.amount_mills, each.counter_mills) if mills}
    for found in reading.found(finders.prices) if "accept" in reading.message.terms else ():
        if found.value in [wording.number(from_mills(mills)) for mills in named]:
            yield found


def steps_from_a_bid(reading: Reading) -> Iterator[Found]:
    is_of_another_figure = reading.message.places_of_words(*speech.BUDGETS, "asking", "asking price", "saved", "needs")
    return iter(() if is_of_another_figure else reading.found(finders.amount_steps))


def steps_from_asking(reading: Reading) -> Iterator[Found]:
    """As in "60k under asking". Other steps may be from an earlier offer."""
    is_from_asking = "price" in reading.message.terms or reading.message.places_of_words("asking for")
    return iter(reading.found(finders.amount_steps) if is_from_asking else ())


def asking_price(ctx: ToolContext, arguments: Json) -> Decimal | None:
    listing = listings.find(ctx.db, arguments["property"])
    return from_mills(listing.price_mills) if listing and listing.price_mills else None


def last_bid(ctx: ToolContext, arguments: Json) -> Decimal | None:
    """Once there has been a counter, "100k more" could be on either side's figure."""
    offer = ctx.db.get(Offer, int(arguments["offer"])) if str(arguments["offer"]).isdecimal() else None
    is_plain = offer and ctx.may_see(offer.agent_id) and len(offer.rounds) <= 1
    return from_mills(offer.amount_mills) if offer and is_plain else None
