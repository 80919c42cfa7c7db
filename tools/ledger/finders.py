"""How the reader finds a payment, an agent's terms and a team in a message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from store.brokerage import deals
from store.firm import team
from store.firm.members import Member
from tools.customers.finders import stored_customers
from tools.deals import rules
from tools.deals.finders import MOST_IN_MIND, SMALLEST_PAYMENT, deals_among, firms_among, numbered_deals, sums_of_money
from tools.deals.payers import PAYERS
from tools.deals.term_finders import portions_paid
from tools.kit import finders, span_finders
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues, only_match
from tools.language import numbers
from tools.language.money_talk import places_said, said
from tools.language.quantities import Quantity


def paid_deals(reading: Reading) -> Iterator[Found]:
    """Also one that fell through. The deal that was just shown is meant, unless it is a payout."""
    kinds = reading.found(payment_kinds)
    candidates = _deals_in_reach(reading) if kinds or _follows_a_payment(reading) else ()
    for found in deals_among(reading, candidates) if candidates else ():
        if found.evidence == "stated":
            yield found
        elif kinds and not reading.found(payees):
            yield Found(found.value, found.words, "pointed")


def bounced_deals(reading: Reading) -> Iterator[Found]:
    """As in "the cheque on deal 3 bounced". A cheque that is only said to be a client's is for their rent."""
    message = reading.message
    bounced = [at for each in reading.found(finders.choices(("bounced",))) for at in each.words]
    what = [*message.places_of("cheque"), *places_said(message, "payment")]
    is_of_a_deal = message.has_any("deal", "commission")
    if bounced and what and is_of_a_deal and not reading.found(numbered_payments):
        for found in deals_among(reading, _deals_in_reach(reading)):
            yield replace(found, words=sorted({*found.words, *what, *bounced}))


def _deals_in_reach(reading: Reading) -> Sequence[deals.Deal]:
    return deals.matching(reading.ctx.db, *rules.within_reach(reading.ctx), limit=MOST_IN_MIND)


def _follows_a_payment(reading: Reading) -> bool:
    return any("kind" in each.arguments or each.arguments.keys() >= {"deal", "amount"} for each in reading.thread[:1])


def paid_amounts(reading: Reading) -> Iterator[Found]:
    """Of two, the one in the clause that says what kind of payment it is."""
    message, kinds = reading.message, reading.found(payment_kinds)
    amounts, with_vat = _amounts(reading), places_said(message, "with_vat")
    if taxes := reading.found(taxes_beside_a_receipt):
        amounts = [each for each in amounts if each.words[0] not in taxes[0].words]
    elif kinds and len(amounts) > 1:
        amounts = [each for each in amounts if each.words[0] in message.clause(kinds[0].words[0])]
    if kinds or _follows_a_payment(reading):
        yield from (Found(each.value, [*each.words, *with_vat]) for each in amounts)


def _amounts(reading: Reading) -> list[Found]:
    return reading.found(sums_of_money) or reading.found(portions_paid)


def taxes_beside_a_receipt(reading: Reading) -> Iterator[Found]:
    """As in "Ora paid us 201,432 and withheld 9,240 tax"."""
    message, amounts = reading.message, reading.found(sums_of_money)
    cues = said(message, "withheld")
    is_tax = cues and (said(message, "tax") or message.typed(cues[0]).isascii())
    if is_tax and len(amounts) == 2 and said(message, "received"):
        taxes = [each for each in amounts if each.words[0] in message.clause(cues[0][-1])]
        labels = places_said(message, "withheld", "tax")
        if len(taxes) == 1:
            yield Found(taxes[0].value, sorted({*taxes[0].words, *labels}))


def payment_kinds(reading: Reading) -> Iterator[Found]:
    """A receipt needs its amount or its part. Without either, the whole commission is collected."""
    message, amounts = reading.message, _amounts(reading)

    def words(*cues: str) -> list[int]:
        return [at for name in cues for at in places_said(message, name)]

    if said(message, "reservation") or message.has_any("note", "remind"):
        return
    if reading.found(taxes_beside_a_receipt):
        yield Found("received", words("received"), is_shared=True)
    elif words("withheld") and amounts and (words("tax") or message.typed(words("withheld")).isascii()):
        yield Found("withheld", words("withheld", "tax"), is_shared=True)
    elif words("refunded") and not reading.found(numbered_payments):
        yield Found("refunded", words("refunded"), is_shared=True)
    elif _comes_back(reading):
        yield Found("refunded", sorted({*words("gave", "received", "back")}), is_shared=True)
    elif (
        words("paid_out")
        and _is_paid(reading)
        and _receivers(reading)
        and (amounts or words("their_share") or _ends_with_them(reading))
    ):
        yield Found("paid_out", words("paid_out", "their_share"), is_shared=True)
    elif words("received") and (amounts or words("next_part")):
        yield Found("received", words("received", "next_part"), is_shared=True)


def _colleagues_or_agencies(reading: Reading) -> Iterator[Found]:
    clients = [set(each.words) for each in reading.found(stored_customers)]
    yield from (each for each in reading.found(colleagues) if not any(set(each.words) < words for words in clients))
    yield from firms_among(reading, deals.partners(reading.ctx.db))


def _givers(reading: Reading) -> list[Found]:
    """The colleagues and agencies from whom the money came, as in "Mona paid us" and "we got it from Mona"."""
    message, named = reading.message, reading.found(_colleagues_or_agencies)
    verbs = [words.start for words in said(message, "gave")]
    givers = [each for each in named if each.words[-1] + 1 in verbs or message.term(each.words[0] - 1) == "from"]
    return [each for each in named if any(set(each.words) & set(giver.words) for giver in givers)]


def _receivers(reading: Reading) -> list[Found]:
    givers = _givers(reading)
    return [each for each in reading.found(_colleagues_or_agencies) if each not in givers]


def _comes_back(reading: Reading) -> bool:
    """Whether a share comes back to the firm, or a commission goes back to its payer."""
    message, givers = reading.message, _givers(reading)
    goes_back = bool(message.places_of_words("back"))
    if _receivers(reading) or not said(message, "gave", "received"):
        return False
    if not givers:
        return goes_back and message.term(0) == "me" and bool(said(message, "gave"))  # "We paid Omar back"
    clients = finders.words_taken(reading, stored_customers)
    may_be_a_client = any(clients.issuperset(each.words) for each in givers)
    return goes_back or (bool(_amounts(reading)) and _is_paid(reading) and not may_be_a_client)


def _is_paid(reading: Reading) -> bool:
    """Unlike the Mona of "Sara paid 50k on Mona's deal"."""
    message = reading.message
    named = reading.found(_colleagues_or_agencies)
    return any("deal" not in (message.term(each.words[0] - 1), message.term(each.words[-1] + 1)) for each in named)


def _ends_with_them(reading: Reading) -> bool:
    """As "pay Mona" does."""
    return any(each.words[-1] == len(reading.message.words) - 1 for each in reading.found(_colleagues_or_agencies))


def payees(reading: Reading) -> Iterator[Found]:
    kinds = {each.value for each in reading.found(payment_kinds)}
    if kinds & {"paid_out", "refunded"} and _is_paid(reading):
        yield from _receivers(reading) if "paid_out" in kinds else reading.found(_colleagues_or_agencies)


def sides(reading: Reading) -> Iterator[Found]:
    """Whose money it is, where the buyer and the seller both pay."""
    if reading.found(payment_kinds):
        yield from finders.in_lexicon(PAYERS, reading)


def numbered_payments(reading: Reading) -> Iterator[Found]:
    message = reading.message
    for words in said(message, "payment"):
        start = words.stop + (message.term(words.stop) in ("number", "no"))
        for figure in (each for each in reading.quantities if each.start == start and each.is_bare):
            if figure.value % 1 == 0 and (figure.value < SMALLEST_PAYMENT or not said(message, "refunded")):
                yield Found(int(figure.value), range(words.start, figure.end))


def _follows_terms(reading: Reading) -> bool:
    return any(each.arguments.keys() & {"share", "per_million", "override"} for each in reading.thread[:1])


def _percentages(reading: Reading) -> list[Quantity]:
    has_a_colleague = reading.found(colleagues) or _follows_terms(reading)
    if not has_a_colleague or "close" in reading.message.terms or reading.found(numbered_deals):
        return []
    return [each for each in reading.quantities if each.unit == "percent"]


def overrides(reading: Reading) -> Iterator[Found]:
    cues, figures = said(reading.message, "override"), _percentages(reading)
    if cues and figures:
        nearest = min(figures, key=lambda each: min(abs(cues[0].start - each.end), abs(each.start - cues[0].stop)))
        yield Found(f"{numbers.plain(nearest.value)}%", [*nearest.words, *(at for each in cues for at in each)])


def agents_shares(reading: Reading) -> Iterator[Found]:
    taken = finders.words_taken(reading, overrides)
    labels = places_said(reading.message, "share", "takes")
    for figure in (each for each in _percentages(reading) if taken.isdisjoint(each.words)):
        yield Found(f"{numbers.plain(figure.value)}%", [*figure.words, *labels])


def sums_per_million(reading: Reading) -> Iterator[Found]:
    labels = places_said(reading.message, "share", "takes")
    for words in said(reading.message, "per_million"):
        for amount in (each for each in reading.found(sums_of_money) if 0 < words.start - max(each.words) <= 1):
            yield Found(amount.value, [*amount.words, *words, *labels])


def starting_days(reading: Reading) -> Iterator[Found]:
    """A month stands for its first day."""
    message, days = reading.message, reading.found(finders.days)
    if not (_percentages(reading) or said(message, "per_million") or _follows_terms(reading)):
        return
    for words, first, _last in span_finders.months(reading, looking_back=False):
        label = [words.start - 1] if message.key(words.start - 1) in ("اول", "start of", "beginning") else []
        yield Found(first.isoformat(), [*label, *words])
    for day in (each for each in days if each.role != "max"):
        yield Found(day.value, [*day.words, *(at for each in days if each.role == "max" for at in each.words)])


def _team(reading: Reading) -> tuple[Found, Sequence[Found]] | None:
    """The leader, with the words that say so, and the others."""
    message = reading.message
    named = sorted(reading.found(colleagues), key=lambda each: (each.words[0], -len(each.words)))
    named = [each for at, each in enumerate(named) if not any(each.words[0] in other.words for other in named[:at])]
    if len(named) < 2 or not (said(message, "leads") or "team" in message.terms or said(message, "reports_to")):
        return None
    cues = places_said(message, "leads", "reports_to", "joins") + message.places_of("team")
    before_a_leader = [words.stop for words in said(message, "reports_to", "team_of")]
    likely = [each for each in named if each.words[0] in before_a_leader]
    # In "Mona's leads", the word is a noun.
    for words in said(message, "leads"):
        before = (each for each in named if 0 < words.start - each.words[-1] <= 2)
        is_a_team = message.term(words.start) == "team"
        likely += [each for each in before if is_a_team or not message.is_possessive(each.words)]
    if not (leader := next(iter(likely), None)):
        return None
    return (Found(leader.value, [*leader.words, *cues]), [each for each in named if each is not leader])


def leaders(reading: Reading) -> Iterator[Found]:
    if found := _team(reading):
        yield found[0]


def team_members(reading: Reading) -> Iterator[Found]:
    """One who is added joins those who are there, and one who is removed leaves the rest."""
    if not (found := _team(reading)):
        return
    message, db, (leader, named) = reading.message, reading.ctx.db, found
    known = only_match(reading.ctx, leader.value)
    present = [db.one(Member, each).name for each in team.led_by(db, known.id)] if known else []
    words = [at for each in named for at in each.words]
    if removing := message.places_of("delete"):
        staying = [name for name in present if name not in (each.value for each in named)]
        yield from (Found(name, [*removing, *words], is_one_of_several=True) for name in staying or ["none"])
        return
    yield from named
    if said(message, "joins", "reports_to") or "add" in message.terms:
        yield from (Found(name, named[0].words, is_one_of_several=True) for name in present)
