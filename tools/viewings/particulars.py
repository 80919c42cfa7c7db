"""Telling which viewing or offer a message means from its particulars: "Sara's", "the one on S1001", "it"."""

from collections.abc import Callable, Iterator, Sequence

from store.brokerage.deals import Deal
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import stored_customers
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.listings.arguments import written_refs


def one_of(
    reading: Reading,
    candidates: Sequence[Viewing | Offer | Deal],
    id_in: Callable[[Json], int | None],
    words: Sequence[int] = (),
) -> Iterator[Found]:
    """`words` are those that have already narrowed the candidates."""
    used = list(words)
    named = sorted(reading.found(stored_customers), key=lambda each: -len(each.words))
    for customer in named[:1]:
        ids = {each.id for each in customers.matching(reading.ctx, customer.value)}
        candidates = [each for each in candidates if each.customer_id in ids]
        used += customer.words
    for ref in [each for each in reading.found(written_refs) if each.evidence == "stated"][:1]:
        candidates = [each for each in candidates if each.listing.ref == ref.value]
        used += ref.words
    pointed = list(finders.pointers(reading, id_in, pronouns=("it", "her")))
    if not used:
        yield from pointed or _of_the_last_customer(reading, candidates)
        return
    if len(candidates) > 1:
        candidates = [each for each in candidates if each.id in [found.value for found in pointed]]
    if len(candidates) == 1:
        yield Found(candidates[0].id, sorted(used))


def _of_the_last_customer(reading: Reading, candidates: Sequence[Viewing | Offer | Deal]) -> Iterator[Found]:
    """As in "cancel her viewing". With nobody in mind, it is the only one that there is."""
    _, people = reading.last_shown(lambda row: row.get("name") if "id" in row else row.get("customer"))
    said = reading.message.places_of("her")
    if said and len(set(people)) == 1:
        candidates = [each for each in candidates if each.customer and each.customer.name == people[0]]
    names_another = any(word.term is None and word.key.isalpha() for word in reading.message.words) and not said
    if len(candidates) == 1 and not names_another:
        yield Found(candidates[0].id, said[:1], "implied")
