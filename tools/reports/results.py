"""What all reports have in common, and the reports on clients and on work."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from store.brokerage.customers import Stage
from store.brokerage.figures import Days
from store.engine.tables import Json
from tools.customers.results import STAGE_NAMES
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Chart, Table, View, Words, filled, only_the_first
from tools.language import wording
from tools.language.phrases import Phrase, _, joined, plural, say
from tools.reports.scope import months_from

MOST_BARS = 12
WORK = {
    "new_customers": _("New customers"),
    "notes": _("Notes"),
    "viewings": _("Viewings"),
    "offers": _("Offers"),
    "deals": _("Deals"),
}


class Report(Result):
    total: int
    counts: Words  # What its figures are of.
    day: date | None = None
    until: date | None = None
    agent: Words | None = None  # Or a team.
    note: Words = ""  # That its rows were cut short.
    arguments: Json = for_the_view({})

    def framed(
        self, title: str, facts: Mapping[str, str] | None = None, notes: Sequence[str] = (), **rest: Any
    ) -> View:
        """A view of its figures, with whom and when it counts above them, and how in a note below."""
        days = in_words(Days(self.day, self.until)) if self.day and self.until else None
        scope = joined(" · ", [self.agent or _("The whole firm"), days])
        return View(title, scope, dict(facts or {}), notes=list(filter(None, [*notes, self.note, self.counts])), **rest)

    def as_a_sheet(self, kind: str) -> list[Action]:
        return [Action(_("Excel"), "export_sheet", {"kind": kind, **filled(self.arguments)}, is_private=True)]


class StageCount(Record):
    stage: Stage
    customers: int


class PipelineReport(Report):
    results: list[StageCount]

    def view(self) -> View:
        title = plural("{n} customer", "{n} customers", self.total)
        if not self.total:
            return self.framed(title)
        names: list[str] = [STAGE_NAMES[each.stage] for each in self.results]
        rows = [
            [name, f"{each.customers:,}", share(each.customers, self.total)]
            for name, each in zip(names, self.results, strict=True)
        ]
        chart = Chart(_("The pipeline"), names, {_("Customers"): [each.customers for each in self.results]})
        return self.framed(title, table=Table([_("Stage"), _("Customers"), _("Percent")], rows), chart=chart)


class SourceFigures(Record):
    source: Words
    customers: int
    viewing_or_further: int
    won: int
    lost: int
    conversion: float  # The percentage that were won.


class SourcesReport(Report):
    results: list[SourceFigures]

    def view(self) -> View:
        title = plural("{n} customer", "{n} customers", self.total)
        if not self.results:
            return self.framed(title)
        headers: list[str] = [
            _("Source"),
            _("Customers"),
            _("Viewing or further"),
            _("Won"),
            _("Lost"),
            _("Conversion"),
        ]
        rows = [
            [
                each.source,
                *(f"{count:,}" for count in (each.customers, each.viewing_or_further, each.won, each.lost)),
                share(each.won, each.customers),
            ]
            for each in self.results
        ]
        largest = self.results[:MOST_BARS]
        series: dict[str, list[float]] = {
            _("Customers"): [each.customers for each in largest],
            _("Won"): [each.won for each in largest],
        }
        chart = Chart(_("Customers by source"), [each.source for each in largest], series)
        return self.framed(title, table=Table(headers, rows), chart=chart)


class AgentsWork(Record):
    agent: str
    new_customers: int
    notes: int
    viewings: int
    offers: int
    deals: int


class AgentsReport(Report):
    results: list[AgentsWork]

    def view(self) -> View:
        if not self.results:
            return self.framed(_("Each agent's work"), notes=[_("Nothing.")])
        rows = [[each.agent, *(f"{getattr(each, kind):,}" for kind in WORK)] for each in self.results]
        busiest = self.results[:MOST_BARS]
        series: dict[str, list[float]] = {
            WORK[kind]: [getattr(each, kind) for each in busiest] for kind in ("viewings", "offers", "deals")
        }
        chart = Chart(_("Each agent's work"), [each.agent for each in busiest], series) if len(busiest) > 1 else None
        return self.framed(_("Each agent's work"), table=Table([_("Agent"), *WORK.values()], rows), chart=chart)


class TargetSet(Result):
    agent: Words
    amount: Number
    currency: str
    month: date
    measure: str = "commission"

    def view(self) -> View:
        amount = wording.money(self.amount, self.currency, "month") if self.amount else _("none")
        label = _("Sales") if self.measure == "sales" else _("Commission")
        return View(facts={_("For"): self.agent, label: amount, _("Starting"): wording.day(self.month)})


def share(part: float, whole: float) -> str:
    return signed(f"{part / whole:.0%}") if whole else "–"


def figure(value: Number, currency: str | None = None, period: str | None = None) -> str:
    """An amount that may be below zero."""
    written = wording.money(value, currency, period)
    return (
        Phrase(lambda language: say(wording.left_to_right(say(written, language)), language)) if value < 0 else written
    )


def signed(written: str) -> str:
    return wording.left_to_right(written) if written[0] in "+-" else written


def in_words(days: Days) -> str:
    if days == months_from(days.first):
        return wording.month(days.first)
    if days.first == days.last:
        return wording.day(days.first)
    is_one_month = days.first.replace(day=1) == days.last.replace(day=1)
    first = str(days.first.day) if is_one_month else wording.day(days.first)
    return _("{first} to {last}", first=first, last=wording.day(days.last))


def first_of(rows: Sequence[Record], most: int, total: int | None = None) -> Json:
    shown = rows[:most]
    return {"results": shown, "note": joined(" ", only_the_first(shown, total or len(rows)))}


def by_currency(each: Sequence[Mapping[str, str | None]]) -> dict[str, str]:
    """Facts in which each currency has a line of its own."""
    labels = dict.fromkeys(label for facts in each for label in facts)
    return filled({label: joined("\n", [facts.get(label) for facts in each]) for label in labels})


def table_of(rows: Sequence[Mapping[str, str]], text_columns: int = 1) -> Table | None:
    """Each row is its cells by their headers. A column that is empty in every row is left out."""
    headers = [header for header in rows[0] if any(row[header] for row in rows)] if rows else []
    return Table(headers, [[row[header] or "–" for header in headers] for row in rows], text_columns) if rows else None


def main_currency_first(currencies: Iterable[str], firms: str | None) -> list[str]:
    return sorted(set(currencies), key=lambda each: (each != firms, each))
