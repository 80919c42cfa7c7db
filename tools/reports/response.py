"""How quickly each agent gets in touch with their leads, and how many calls they make."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from store.brokerage import assignments, calls
from store.brokerage.assignments import Outcome
from store.firm import members
from tools.kit.results import Number, Record
from tools.kit.views import View, filled, tally
from tools.language import wording
from tools.language.phrases import _
from tools.reports.results import Report, first_of, table_of
from tools.reports.scope import Scope, week_ending

SLOW_END = 0.9
# Most agents have none of these, so they get a line each, and the table stays as narrow as a message.
_NOT_CONTACTED: dict[str, str] = {
    "tried": _("Only tried"),
    "passed_on": _("Went to another"),
    "ended_otherwise": _("Ended otherwise"),
    "waiting": _("Still waiting"),
}

Given = tuple[Outcome | None, float | None]  # A lead's outcome, and the minutes that its agent took.


class Response(Record):
    agent: str | None = None
    leads: int
    contacted: int
    tried: int
    passed_on: int
    ended_otherwise: int = 0  # By leave, a hand-over, a merge, an erasure or a colleague.
    waiting: int
    median_minutes: Number | None = None
    slow_minutes: Number | None = None  # Nine in ten took no longer.
    calls: int
    answered: int

    @classmethod
    def of(cls, agent: str | None, given: Sequence[Given], called: Sequence[tuple[int, int]]) -> "Response":
        outcomes = Counter(outcome for outcome, _minutes in given)
        minutes = sorted(taken for _outcome, taken in given if taken is not None)
        return cls(
            agent=agent,
            leads=len(given),
            contacted=outcomes[Outcome.CONTACTED],
            tried=outcomes[Outcome.TRIED],
            passed_on=outcomes[Outcome.PASSED],
            ended_otherwise=outcomes[Outcome.OVERTAKEN] + outcomes[Outcome.AWAY],
            waiting=outcomes[None],
            median_minutes=_rounded(statistics.median(minutes)) if minutes else None,
            slow_minutes=_rounded(minutes[math.ceil(SLOW_END * len(minutes)) - 1]) if minutes else None,
            calls=sum(made for made, _answered in called),
            answered=sum(answered for _made, answered in called),
        )

    def cells(self) -> dict[str, str]:
        figures = {
            _("Leads given"): self.leads,
            _("Contacted"): self.contacted,
            _("Median minutes"): self.median_minutes,
            _("9 in 10 within"): self.slow_minutes,
        }
        answered = _("{answered:,} of {calls:,}", answered=self.answered, calls=self.calls) if self.calls else ""
        cells: dict[str, str] = {label: "" if figure is None else f"{figure:,}" for label, figure in figures.items()}
        return cells | {_("Calls answered"): answered}


class ResponseReport(Report):
    people: int  # Each lead once, however many agents had them.
    overall: Response
    results: list[Response]

    def view(self) -> View:
        title = _("Response to leads")
        if not self.results:
            return self.framed(title, notes=[_("Nothing.")])
        if len(self.results) == 1 and self.agent:
            others = {
                label: f"{count:,}" for name, label in _NOT_CONTACTED.items() if (count := getattr(self.overall, name))
            }
            return self.framed(title, filled(self.overall.cells()) | others)
        rows = [{_("Agent"): each.agent or _("Total"), **each.cells()} for each in (*self.results, self.overall)]
        facts = {label: self._whose(name) for name, label in _NOT_CONTACTED.items()}
        return self.framed(title, filled({_("People who enquired"): f"{self.people:,}", **facts}), table=table_of(rows))

    def _whose(self, name: str) -> str:
        return tally((each.agent or "", count) for each in self.results if (count := getattr(each, name)))


def report(scope: Scope) -> ResponseReport:
    db, days = scope.ctx.db, scope.days or week_ending(scope.ctx.today)
    given: dict[int, list[Given]] = defaultdict(list)
    people: dict[int, set[int]] = defaultdict(set)
    for agent_id, person, outcome, minutes in assignments.given_between(db, *scope.moments(days)):
        given[agent_id].append((outcome, minutes))
        people[agent_id].add(person)
    called = {agent_id: [(made, answered)] for agent_id, made, answered in calls.counts(db, *scope.moments(days))}
    busy = [each for each in members.every(db) if each.id in {*given, *called} and scope.people.include(each.id)]
    counted = [scope.people.member] if scope.people.member else busy
    rows = [Response.of(each.name, given[each.id], called.get(each.id, [])) for each in counted]
    rows.sort(key=lambda each: (each.median_minutes is None, each.median_minutes))
    overall = Response.of(
        None,
        [lead for each in counted for lead in given[each.id]],
        [count for each in counted for count in called.get(each.id, [])],
    )
    counts = _(
        "Leads by the day on which each agent got them, so one that was passed on counts for both. "
        "Minutes are of working time, until the first call or other contact, answered or not."
    )
    shown = first_of(rows, scope.most_rows)
    everyone = {person for each in counted for person in people[each.id]}
    return ResponseReport(
        total=len(rows), people=len(everyone), counts=counts, overall=overall, **shown, **scope.described(days)
    )


def _rounded(minutes: float) -> Number:
    return wording.number(round(minutes, 1))
