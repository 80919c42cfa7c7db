"""How the reader finds a deal, and what has become of it, in a message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from store.brokerage import deals
from store.brokerage.deals import STANDING, Deal
from tools.customers import rules as customers
from tools.customers.finders import stored_customers
from tools.deals import deal_talk, part_finders, rules, term_finders, unit_finders
from tools.kit import finders, pointers, span_finders
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues
from tools.kit.people import colleagues_or_teams, myself
from tools.language import names, numbers, speech
from tools.language.money_talk import any_of, compiled, places_said, said
from tools.language.text import is_arabic
from tools.language.written_names import written_names
from tools.listings.finders import refs, written_refs
from tools.listings.plans.finders import named_plans
from tools.offers.finders import live_offers
from tools.viewings.finders import by_its_particulars

SMALLEST_PAYMENT = 100
MOST_IN_MIND = 200
_FROM_A_PAYER = ("received", "withheld", "refunded")


def standing_deals(reading: Reading) -> Iterator[Found]:
    ctx = reading.ctx
    return deals_among(reading, deals.matching(ctx.db, *rules.within_reach(ctx), limit=MOST_IN_MIND, status=STANDING))


def deals_among(reading: Reading, candidates: Sequence[Deal]) -> Iterator[Found]:
    """By its number, its customer, its listing or its developer. If that leaves several, the tool asks which."""
    found = [*reading.found(numbered_deals)]
    developers = [] if reading.found(term_finders.payers) else reading.found(paying_developers)
    clients = reading.found(stored_customers)
    for client in clients if not found else ():
        if any(set(client.words) == set(each.words) for each in developers):
            yield Found(reading.message.typed(client.words), client.words)  # The tool asks which is meant.
            return
    doubtful = {at for each in clients if _only_sounds_alike(reading, each) for at in each.words}
    doubtful -= {at for each in clients if len(each.words) > 1 for at in each.words}
    particular = by_its_particulars(reading, candidates, lambda row: row.get("id") if "closed_on" in row else None)
    found += [each for each in particular if doubtful.isdisjoint(each.words)]
    clients = [each for each in clients if doubtful.isdisjoint(each.words)]
    if any(each.evidence == "stated" for each in found):
        also_said = [at for each in developers for at in each.words]
        yield from (replace(each, words=[*each.words, *also_said]) for each in found)
        return
    cues = places_said(reading.message, *_FROM_A_PAYER)
    cues += reading.message.places_of("deal", "commission")
    named = [*reading.found(written_refs), *clients, *developers] if cues else []
    for each in named:
        if each.evidence == "stated" and rules.named(reading.ctx, each.value):
            yield Found(each.value, [*each.words, cues[0]], is_shared=True)
            return
    yield from found


def _only_sounds_alike(reading: Reading, client: Found) -> bool:
    """Whether a word that is no known name was matched by its sound, in the other script. That moves no money."""
    word = reading.message.key(client.words[0])
    is_a_name = any(map(speech.is_name, (word, *speech.without_prefixes(word))))
    stored = customers.matching(reading.ctx, client.value)
    return not is_a_name and all(is_arabic(each.name) != is_arabic(word) for each in stored)


def numbered_deals(reading: Reading) -> Iterator[Found]:
    return pointers.numbered(reading, "deal")


def paying_developers(reading: Reading) -> Iterator[Found]:
    """Those that pay on some deal."""
    is_of_money = deal_talk.is_about_a_deal(reading) or said(reading.message, *_FROM_A_PAYER)
    return firms_among(reading, deals.developers(reading.ctx.db) if is_of_money else ())


def firms_among(reading: Reading, known: Sequence[str]) -> Iterator[Found]:
    """By its whole name, which may hold plain words as Nile Homes does, or by a first word that is none."""
    message = reading.message
    first_words = [(words, written) for words, written in written_names(message) if len(words) == 1]
    for firm in known:
        first, *others = names.parts(firm) or [""]
        for words, _match in message.matches(compiled(any_of([firm]))):
            yield Found(firm, words)
        for words, written in first_words:
            is_a_person = speech.is_name(written) and not names.is_spelled_in(written, first)
            if names.is_heard_in(written, first) and not is_a_person:
                rest = range(words.stop, min(words.stop + len(others), len(message.words)))
                goes_on = all(speech.is_unfamiliar(message.key(at)) for at in rest)
                yield Found(firm, [*words, *(rest if goes_on else ())])


def closing_days(reading: Reading) -> Iterator[Found]:
    """The ends of "last month" or "in December", or else the days that were said."""
    if not reading.message.has_any("deal", "close") or reading.found(part_finders.parts):
        return
    if months := span_finders.runs_of_months(reading, looking_back=True):
        yield from span_finders.both_ends(months[-1].first, months[-1].last, months[-1].words)
    else:
        yield from span_finders.days_or_their_span(reading.found(finders.days))


def deal_states(reading: Reading) -> Iterator[Found]:
    """What is "not paid yet" is due. A part that has come in is a receipt, and no state."""
    message = reading.message
    if said(message, "next_part", "reservation") or reading.found(term_finders.portions_paid):
        return
    for found in reading.found(finders.choices(("collected", "fell_through", "due"))):
        before = message.before(found.words[0], skipping=("is", "me", "please", "the"))
        if found.value == "collected" and message.term(before) == "not":
            yield Found("due", range(before, found.words[-1] + 1))
        else:
            yield found
    for at in message.places_of("commission"):
        if message.is_possessive([at]) and message.key(at + 1) == "in":  # "The commission's in"
            yield Found("collected", [at + 1])


def sold_listings(reading: Reading) -> Iterator[Found]:
    """If none is named, it is the one that the customer has an offer on."""
    units = finders.words_taken(reading, unit_finders.units)
    plan = next(iter(reading.found(named_plans)), None)
    for ref in (each for each in reading.found(refs) if units.isdisjoint(each.words)):
        yield replace(ref, value=f"{ref.value} plan {plan.value}", words=[*ref.words, *plan.words]) if plan else ref
    yield from reading.found(unit_finders.projects)
    ctx = reading.ctx
    for named in sorted(reading.found(stored_customers), key=lambda each: -len(each.words))[:1]:
        ids = {each.id for each in customers.matching(ctx, named.value)}
        theirs = [each for each in live_offers(reading) if each.customer_id in ids]
        if len(theirs) == 1:
            yield Found(theirs[0].listing.ref, [], "implied")


def closing_prices(reading: Reading) -> Iterator[Found]:
    """The "a month" of "half a month's commission" is not the rent's period."""
    of_a_commission = finders.words_taken(reading, term_finders.commissions)
    periods = [each for each in reading.found(finders.periods)[:1] if of_a_commission.issuperset(each.words)]
    for price in reading.found(finders.prices):
        if periods:
            words = [at for at in price.words if at not in periods[0].words]
            yield Found(price.value.removesuffix(f" {periods[0].value}"), words, price.evidence)
        else:
            yield price


def corrected_prices(reading: Reading) -> Iterator[Found]:
    """In "Sara paid 50k" the figure is no price."""
    is_of_money = said(reading.message, *_FROM_A_PAYER, "paid_out")
    if "price" in reading.message.terms or not (is_of_money or reading.found(deal_states)):
        yield from reading.found(finders.prices)


def corrected_agents(reading: Reading) -> Iterator[Found]:
    """As in "deal 3 was closed by Karim" and "deal 3 was Mona's, not Karim's"."""
    message, named = reading.message, reading.found(colleagues)
    refused = [each for each in named if message.term(each.words[0] - 1) == "not"]
    ruling_out = [at for each in refused for at in (each.words[0] - 1, *each.words)]
    for colleague in named:
        start, end = colleague.words[0], colleague.words[-1] + 1
        cues = [at for words in said(message, "agent_is") if words.stop == start for at in words]
        is_possessive = message.is_possessive(colleague.words) and end == message.clause(start).stop
        if cues or (is_possessive and message.term(start - 1) == "is" and "deal" in message.terms):
            yield Found(colleague.value, [*cues, *colleague.words, *ruling_out])


def agents_or_me(reading: Reading) -> Iterator[Found]:
    """A manager's "my deals" are those in which they have a share, also at the terminal."""
    yield from reading.found(colleagues_or_teams)
    yield from reading.found(myself)


def sums_of_money(reading: Reading) -> Iterator[Found]:
    """Each figure as it was written, with its currency. None is taken to be in millions, as a price may be."""
    others = finders.words_taken(reading, finders.days, finders.phones)
    for figure in reading.quantities:
        is_an_id = reading.message.term(figure.start - 1) in ("deal", "number")
        is_money = figure.unit in (None, "price", "deposit", "instalment") and figure.value >= SMALLEST_PAYMENT
        if is_money and not is_an_id and others.isdisjoint(figure.words):
            yield finders.with_its_currency(reading, numbers.unambiguous(figure.value), figure.words)


def days_of_payment(reading: Reading) -> Iterator[Found]:
    """With the whole of "this morning", where money is said to have come."""
    message = reading.message
    for day in reading.found(finders.days):
        after = max(day.words) + 1
        is_longer = message.term(after) in ("morning", "evening") and said(message, *_FROM_A_PAYER)
        yield replace(day, words=[*day.words, after]) if is_longer and message.key(after - 1) == "this" else day
