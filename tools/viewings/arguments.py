"""The types of arguments that name a viewing, and how one is told from its customer, its listing or its day."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from store.brokerage import viewings as stored_viewings
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import stored_customers
from tools.kit import clock, finders
from tools.kit.annotations import Input
from tools.kit.arguments import ClockTime, Day, Line, Text, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Kept, Reading
from tools.kit.homes import UNSAID
from tools.kit.members import colleagues
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.viewings import particulars, rules

# How long after a viewing its outcome is still spoken of without an id.
RECENT = timedelta(days=14)
_OUTCOMES = finders.choices(("liked", "not_interested", "no_show"))
_INTRODUCED_REMARKS = finders.text_after("note", "says", "but")


def _to_cancel(reading: Reading) -> Iterator[Found]:
    return _among(reading, _booked(reading.ctx, ahead=True), reading.found(finders.days))


def _to_move(reading: Reading) -> Iterator[Found]:
    """A day says which viewing is meant only if a new day or time comes after it."""
    message, days = reading.message, reading.found(finders.days)
    later = [each.words[0] for each in days if each.role == "to"]
    later += [each.words[0] for each in reading.found(finders.times) if message.term(each.words[0] - 1) == "to"]
    old = [each for each in days if not each.role and (each is not days[-1] or max(later, default=0) > each.words[0])]
    return _among(reading, _booked(reading.ctx, ahead=True), old)


def _to_report_on(reading: Reading) -> Iterator[Found]:
    return _among(reading, _booked(reading.ctx, ahead=False), reading.found(finders.days), is_past=True)


def _booked(ctx: ToolContext, *, ahead: bool) -> Sequence[Viewing]:
    now = ctx.db.now
    since, until = (now - timedelta(minutes=ctx.org.viewing_minutes), None) if ahead else (now - RECENT, now)
    return stored_viewings.between(ctx.db, since, until, agent_id=ctx.only_agent_id, status=ViewingState.BOOKED)


def _among(
    reading: Reading, viewings: Sequence[Viewing], days: Sequence[Found], *, is_past: bool = False
) -> Iterator[Found]:
    ctx, words = reading.ctx, []
    for day in days[:1]:
        wanted = clock.resolve_day(ctx, day.value, past=is_past)
        if on_it := [each for each in viewings if each.starts_at.astimezone(ctx.zone).date() == wanted]:
            viewings, words = on_it, list(day.words)
    yield from finders.numbered(reading, "viewing")
    yield from particulars.one_of(reading, viewings, _viewing_in, words)


def _viewing_in(row: Json) -> int | None:
    found = str(row.get("id") if "starts_at" in row else row.get("viewing"))
    return int(found) if found.isdecimal() else None


def _colleagues_who_show(reading: Reading) -> Iterator[Found]:
    """As in "with Karim" and "Karim will take her"."""
    customers_named = {at for each in reading.found(stored_customers) for at in each.words}
    found = reading.found(colleagues) if reading.ctx.user.is_manager else []
    return (each for each in found if customers_named and customers_named.isdisjoint(each.words))


def _phones_of_newcomers(reading: Reading) -> Iterator[Found]:
    for phone in reading.found(finders.phones):
        with suppress(Refusal):
            if not customers.matching(reading.ctx, phone.value):
                yield phone


def _remarks(reading: Reading) -> Iterator[Found]:
    """After "but" or "note", or else the clause after the outcome: "not for him, too small"."""
    message = reading.message
    yield from reading.found(_INTRODUCED_REMARKS)
    for outcome in [] if reading.found(_INTRODUCED_REMARKS) else reading.found(_OUTCOMES)[-1:]:
        later = range(outcome.words[-1] + 1, len(message.words) - 1)
        openers = [at for at in later if message.words[at].is_break or message.key(at) in ("عشان", "علشان", "بس", "-")]
        for opener in openers[:1]:
            words = range(opener + 1, len(message.words))
            yield Found(message.typed(words), words, is_weak=True)


def _present_day(ctx: ToolContext, arguments: Json) -> str | None:
    viewing = rules.find(ctx, str(arguments["viewing"]))
    return f"{viewing.starts_at.astimezone(ctx.zone):%Y-%m-%d}"


def _present_time(ctx: ToolContext, arguments: Json) -> str | None:
    viewing = rules.find(ctx, str(arguments["viewing"]))
    return f"{viewing.starts_at.astimezone(ctx.zone):%H:%M}"


_ViewingId = Annotated[Line, about("its id, or its customer's name")]
_WHICH = _("Which viewing? Name its customer, its listing or its day.")

ViewingToCancel = Annotated[_ViewingId, Finder(_to_cancel, _WHICH)]
ViewingToMove = Annotated[_ViewingId, Finder(_to_move, _WHICH)]
PastViewing = Annotated[_ViewingId, Finder(_to_report_on, _WHICH)]
NewDay = Annotated[Day, Kept(_present_day)]
NewTime = Annotated[ClockTime, Kept(_present_time)]
Remarks = Annotated[Text, Finder(_remarks, is_text=True)]
ShownBy = Annotated[Line, about("a colleague, if not the user"), Finder(_colleagues_who_show, is_name=True)]
CustomersPhone = Annotated[
    Line, about("a new customer's"), Input(_("Phone")), Finder(_phones_of_newcomers, is_name=True)
]
# For a customer who has several viewings. The embedded model finds the viewing itself, and so needs neither.
WhichListing = Annotated[Line, about("if they have several"), UNSAID]
WhichDay = Annotated[Day, about("if they have several"), UNSAID]
