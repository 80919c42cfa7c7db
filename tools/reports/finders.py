"""How the reader finds a report's subject and period in a message."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from store.brokerage.figures import Days
from tools.customers.campaigns import named_campaigns
from tools.customers.finders import stored_customers
from tools.kit import finders, span_finders
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues
from tools.kit.people import colleagues_or_me, teams
from tools.language.lead_talk import said
from tools.language.message import Message
from tools.language.text import fold
from tools.lead_sources.finders import connections
from tools.reports.scope import months_after, months_from

_SUBJECTS = {"source": "sources", "conversion": "sources", "pipeline": "pipeline", "team": "agents"}
_MONTHS_IN = {"month": 1, "quarter": 3, "years": 12, "بالشهر": 1, "بالسنه": 12}
_STEPS = {"last": -1, "it": 0, "next": 1}
_ARTICLE = re.compile(r"\b(?:[وب]?ال|لل)(?=\w{3})")
_TO_US = ("لينا",)  # It is also a name.
_OWING = ("owe", "owes", "owed", "due")
_OF_ONESELF = frozenset(map(fold, ("my", "me", "am", "ليا", "نصيبي", "مستحقاتي", "حسابي", "هقبض")))
_SALES = frozenset(map(fold, ("sales", "sale", "sell", "volume", "مبيعات", "بيع", "يبيع", "تبيع")))
_QUARTERS = {fold(word): number for number, word in enumerate(("أول", "ثاني", "ثالث", "رابع"), 1)}
_QUARTERS |= {"first": 1, "second": 2, "third": 3, "fourth": 4, "تاني": 2, "تالت": 3}


class Period(NamedTuple):
    words: Sequence[int]
    first: date
    months: int


def report_subjects(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if reading.found(connections):
        return
    if of_leads := reading.found(_subjects_of_leads):
        yield from of_leads
        return
    if of_money := reading.found(_subjects_of_money):
        yield from of_money
        return
    named = message.places_of(*_SUBJECTS)
    for at in [each for each in named if message.term(each) != "team"] or _of_each_agent(reading, named):
        this_week = [each for week in message.places_of("week") for each in _with_this(message, week)]
        is_by_default = message.term(at) == "team"  # The agents' report is of this week.
        words = {at, *(this_week if is_by_default else ())} - finders.words_taken(reading, teams)
        yield Found(_SUBJECTS[message.term(at) or ""], sorted(words))
    for at in message.places_of("deal", "commission") if "report" in message.terms else ():
        yield Found("deals", [at])


def _subjects_of_leads(reading: Reading) -> Iterator[Found]:
    """Not "why did we lose Sara?", nor "leads from the Winter campaign", which are about clients."""
    message = reading.message
    why, losing = said(message, "why"), said(message, "losing")
    of_losses = said(message, "loss_report") + (why if losing else [])
    if (words := of_losses or said(message, "campaigns_report")) and not reading.found(stored_customers):
        named = (at for each in reading.found(named_campaigns) for at in each.words)
        beside = message.places_of("customers", "report", "why") + message.places_of_words("reasons", "reason")
        yield Found("lost" if of_losses else "campaigns", sorted({*words, *named, *beside, *losing}))


def splits(reading: Reading) -> Iterator[Found]:
    if any(each.value == "lost" for each in reading.found(_subjects_of_leads)):
        for term, split in (("team", "agent"), ("source", "source")):
            yield from (Found(split, [at]) for at in reading.message.places_of(term)[:1])
        yield from (Found("agent", [at]) for at in said(reading.message, "an_agent")[:1])


def _of_each_agent(reading: Reading, places: list[int]) -> list[int]:
    """The "team" of "Mona's team" says whose report it is. Only of a week does it ask for each agent's work too."""
    terms = reading.message.terms
    is_of_their_work = "week" in terms and terms.isdisjoint(("target", "deal", "commission"))
    return [at for at in places if is_of_their_work or at not in finders.words_taken(reading, teams)]


def _subjects_of_money(reading: Reading) -> Iterator[Found]:
    """A message with an amount or a rate in it tells of money, and does not ask about it."""
    message = reading.message
    amounts = [
        each for each in reading.found(finders.amounts) if str(each.value) not in _recent_years(reading.ctx.today)
    ]
    if amounts or "percent" in message.terms or "%" in message.text:
        return
    named = list(message.phrases(lambda phrase: _subjects_by_phrase().get(_bare(phrase))))
    owing = message.places_of_words(*_OWING)
    if not named and owing and reading.found(colleagues) and "deal" not in message.terms:  # "What is Mona owed?"
        named = [(range(owing[0], owing[0] + 1), "payouts")]
    if subjects := {subject for _words, subject in named}:
        subject = next(each for each in ("response", "vat", "payouts", "owed", "deals") if each in subjects)
        beside = message.places_of("team", "commission", "pay") + message.places_of_words(*_TO_US)
        beside += said(message, "leads") if subject == "response" else []
        if message.term(before := named[0][0].start - 1) in ("is", "what", "listing"):
            beside.append(before)  # By itself, "overdue" is named of clients who have not been called.
        its_words = {*beside, *(at for words, _subject in named for at in words)}
        yield Found(subject, sorted(its_words - finders.words_taken(reading, teams)))


@cache
def _subjects_by_phrase() -> dict[str, str]:
    listed = tomllib.loads((files("tools.reports") / "phrases.toml").read_text(encoding="utf-8"))
    return {
        _bare(" ".join(word.key for word in Message(phrase).words)): subject
        for subject, phrases in listed.items()
        for phrase in phrases
    }


def _bare(phrase: str) -> str:
    """A word that the glossary lacks still has its article, and "رد على" is one word to it."""
    return _ARTICLE.sub("", phrase).removesuffix(" علي")


def whose_figures(reading: Reading) -> Iterator[Found]:
    """A manager's "my statement" is their own, but "what do I pay?" and "my VAT" are the firm's."""
    subject = next(iter(reading.found(_subjects_of_money)), None)
    if not subject or reading.found(colleagues) or reading.found(teams):
        yield from reading.found(colleagues_or_me)
    elif subject.value == "payouts" and "team" not in reading.message.terms:
        is_their_own = not _OF_ONESELF.isdisjoint(fold(reading.message.typed(subject.words)).split())
        if is_their_own or "my" in reading.message.terms:
            yield Found("me", [])


def target_measures(reading: Reading) -> Iterator[Found]:
    if "target" in reading.message.terms:
        yield from (Found("sales", [at]) for at in reading.message.places_of_words(*_SALES))


def _with_this(message: Message, at: int) -> list[int]:
    return next(([at, each] for each in (at - 1, at + 1) if message.term(each) == "it"), [])


def _periods(reading: Reading, *, looking_back: bool) -> Iterator[Period]:
    """From "last quarter", "in December" and "Q4 2026"."""
    message, today = reading.message, reading.ctx.today
    years = {at: int(word.key) for at, word in enumerate(message.words) if word.key in _recent_years(today)}
    for words, first, _last in span_finders.months(reading, looking_back=looking_back):
        yield Period(words, first, 1)
        years = {at: each for at, each in years.items() if at not in words}
    numbered = list(_numbered_quarters(message))
    for places, number in numbered:
        month, at_year = 3 * number - 2, next((at for at in years if 0 < at - max(places) <= 2), None)
        year = years.pop(at_year) if at_year else today.year - (month > today.month)
        yield Period([*places, *filter(None, [at_year])], date(year, month, 1), 3)
    for at, word in enumerate(message.words):
        if not (length := _MONTHS_IN.get(word.term or word.key)):
            continue
        sides = (at - 1, at + 1) if word.key.isascii() else (at + 1, at - 1)  # In Arabic, "last" follows its noun.
        beside = [each for each in sides if message.term(each) in _STEPS][:1]
        if beside or (length == 3 and not numbered and reading.found(_subjects_of_money)):  # "VAT for the quarter"
            step = _STEPS[message.term(beside[0]) or ""] * length if beside else 0
            yield Period([at, *beside], months_after(today, step - (today.month - 1) % length), length)
    if not reading.found(finders.days):
        yield from (Period([at], date(year, 1, 1), 12) for at, year in years.items())


def _recent_years(today: date) -> list[str]:
    return [str(today.year - back) for back in range(6)]


def _numbered_quarters(message: Message) -> Iterator[tuple[list[int], int]]:
    for at in message.places_of_words("q"):
        if message.key(at + 1) in ("1", "2", "3", "4"):
            yield [at, at + 1], int(message.key(at + 1))
    for at in message.places_of("quarter"):
        for beside in (at - 1, at + 1):
            if number := _QUARTERS.get(message.key(beside).removeprefix("ال")):
                yield [at, beside], number


def period_ends(reading: Reading) -> Iterator[Found]:
    """A report looks back, by whole months and years as well as by days."""
    message, today = reading.message, reading.ctx.today
    periods = sorted(_periods(reading, looking_back=True), key=lambda each: min(each.words))
    if comparing := _comparing(reading, periods):
        yield from _compared(reading, periods, comparing)
    elif len(periods) == 2 and message.has_any("to", "between") and periods[0].first < periods[1].first:
        yield from span_finders.both_ends(
            periods[0].first, _days(periods[1], today).last, [*periods[0].words, *periods[1].words]
        )
    elif periods:
        is_since = message.key(min(periods[0].words) - 1) == "since"
        last = today if is_since else _days(periods[0], today).last
        yield from span_finders.both_ends(periods[0].first, last, periods[0].words)
    else:
        yield from reading.found(finders.days)
        for at in message.places_of("week") if _asks_for_a_bare_week(reading) else ():
            yield from span_finders.both_ends(today - timedelta(6), today, [at])


def whole_period_ends(reading: Reading, apart_from: Collection[int]) -> Iterator[Found]:
    """Of what is paid for a period: "this month" is all of it, and not only its days so far."""
    periods = [each for each in _periods(reading, looking_back=True) if set(each.words).isdisjoint(apart_from)]
    if not periods:
        yield from (each for each in reading.found(finders.days) if set(each.words).isdisjoint(apart_from))
        return
    first, last = min(periods, key=lambda each: each.first), max(periods, key=lambda each: each.first)
    words = [at for each in periods for at in each.words]
    yield from span_finders.both_ends(first.first, months_from(last.first, last.months).last, words)


def _comparing(reading: Reading, periods: Sequence[Period]) -> list[int]:
    """The words that set one period against another. "Against target" and "compare the agents" do not."""
    message = reading.message
    cues = message.places_of("compare") + message.places_of_words("compared", "than", "beat")
    if len(periods) > 1:
        return cues
    subjects = reading.found(report_subjects)
    if "target" in message.terms or any(each.value != "deals" or set(cues) & set(each.words) for each in subjects):
        return []
    if not periods:
        return cues if {"week", "last"} <= message.terms else []
    return cues if "last" in message.terms or any(cue < min(periods[0].words) for cue in cues) else []


def _compared(reading: Reading, periods: Sequence[Period], cues: list[int]) -> Iterator[Found]:
    """With one period named, the other is the present one, or the one before it."""
    message, today = reading.message, reading.ctx.today
    words = sorted({*cues, *message.places_of("last", "week"), *(at for each in periods for at in each.words)})
    if not periods:
        these, others = (Days(today - timedelta(back + 6), today - timedelta(back)) for back in (0, 7))
    else:
        named = periods[0]
        present = months_after(today, -((today.month - 1) % named.months))
        has_a_bare_last = not set(message.places_of("last")) <= set(named.words)
        before = months_after(named.first, -named.months)
        unnamed = named._replace(first=before if named.first == present or has_a_bare_last else present)
        earlier, later = sorted([*periods, unnamed][:2], key=lambda each: each.first)
        if (earlier.months, later.months) == (12, 1):  # "December vs last year"
            earlier = later._replace(first=later.first.replace(year=earlier.first.year))
        these, others = _days(later, today), months_from(earlier.first, earlier.months)
    yield from span_finders.both_ends(these.first, these.last, words)
    yield from span_finders.both_ends(others.first, others.last, words, ("against", "against_until"))


def _days(period: Period, today: date) -> Days:
    """A period that is not over runs to today."""
    days = months_from(period.first, period.months)
    return Days(days.first, today) if days.first <= today < days.last else days


def _asks_for_a_bare_week(reading: Reading) -> bool:
    """As "each agent's week" does. It need only be said where an earlier report's days would stay in force."""
    return not reading.found(finders.days) and any("until" in each.arguments for each in reading.thread)


def first_months(reading: Reading) -> Iterator[Found]:
    for words, first, _months in _periods(reading, looking_back=False):
        yield Found(first.isoformat(), words)
