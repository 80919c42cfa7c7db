"""What the tools for leads give back."""

from dataclasses import replace
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from store.brokerage.absences import Absence
from tools.customers.records import CustomerRecord
from tools.kit.results import Record, Result, for_the_view
from tools.kit.views import Action, Item, Link, View, Words, filled, tally
from tools.kit.working_hours import EVERY_DAY, WorkingHours
from tools.language import wording
from tools.language.phrases import Phrase, _, joined
from tools.leads.messages import in_minutes

LONGEST_FILLED_IN = 1400  # A button holds only so much. For more agents than that, its form opens without them.


class RuleRow(Result):
    source: str | None = None
    to: str
    minutes: int
    next: str | None = None  # Whose turn it is.
    whom: Words = for_the_view("")

    def facts(self) -> dict[str, str]:
        facts = {
            _("Source"): source_in_words(self.source),
            _("Leads go to"): self.whom,
            _("Time to get in touch"): in_minutes(self.minutes),
            _("Next in turn"): self.next,
        }
        return filled(facts)

    def view(self) -> View:
        return View(facts=self.facts())

    def item(self) -> Item:
        facts, which = self.facts(), filled({"source": self.source})
        present = which | filled(
            {"to": self.to if len(self.to) <= LONGEST_FILLED_IN else None, "minutes": self.minutes}
        )
        change = Action(_("Change"), "set_routing", present, asks=["to", "minutes"])
        return Item(facts.pop(_("Source")), facts=facts, actions=[change, Action(_("Remove"), "remove_routing", which)])


class AwayRow(Result):
    agent: str
    day: date
    until: date  # Their last day away.
    cover: str | None = None

    @classmethod
    def of(cls, absence: Absence, zone: ZoneInfo) -> "AwayRow":
        first, back = (each.astimezone(zone).date() for each in (absence.starts_at, absence.ends_at))
        cover = absence.cover.name if absence.cover else None
        return cls(agent=absence.member.name, day=first, until=back - timedelta(1), cover=cover)

    def facts(self) -> dict[str, str]:
        facts = {
            _("Agent"): self.agent,
            _("Away from"): wording.day_with_weekday(self.day),
            _("Back on"): wording.day_with_weekday(self.until + timedelta(1)),
            _("Covered by"): self.cover,
        }
        return filled(facts)

    def view(self) -> View:
        return View(facts=self.facts())

    def line(self) -> str:
        first, last = wording.day(self.day), wording.day(self.until)
        days = first if self.day == self.until else _("{first} to {last}", first=first, last=last)
        return joined(" · ", [self.agent, days, _("covered by {name}", name=self.cover) if self.cover else None])


class Routing(Result):
    total: int
    results: list[RuleRow]
    otherwise: Words = ""  # Where the leads go that no rule covers.
    working_hours: Words
    away: list[AwayRow] = []

    def view(self) -> View:
        facts = {
            _("Working hours"): self.working_hours,
            _("Away"): joined("\n", [each.line() for each in self.away]),
            _("With no rule, leads go to"): self.otherwise,
        }
        add = Action(_("Add a rule"), "set_routing", asks=["source", "to", "minutes"])
        hours = Action(_("Working hours"), "set_working_hours", asks=["days", "opens", "closes"])
        items = [each.item() for each in self.results]
        return View(_("Routing"), facts=filled(facts), items=items, actions=[add, hours])


class RuleRemoved(Result):
    removed: Words

    def view(self) -> View:
        return View(text=_("The rule is removed: {source}.", source=self.removed))


class HoursSet(Result):
    working_hours: Words

    def view(self) -> View:
        return View(facts={_("Working hours"): self.working_hours})


class Share(Record):
    agent: str
    customers: int


class Assigned(Result):
    total: int
    results: list[Share]
    note: Words = ""

    def facts(self) -> dict[str, str]:
        shares = tally((each.agent, each.customers) for each in self.results)
        return filled({_("Customers"): f"{self.total:,}", _("They go to"): shares, _("Up for claim"): self.note})

    def view(self) -> View:
        return View(facts=self.facts())


class ClaimedLead(CustomerRecord):
    """With all that a routed lead's message has: what they asked, what matches, the deadline and the buttons."""

    briefing: View = for_the_view(View())
    buttons: list[Action] = for_the_view([])
    links: list[Link] = for_the_view([])

    def view(self) -> View:
        record = super().view()
        in_the_record = (_("Customer"), _("Note"), *record.facts)
        asked = {label: fact for label, fact in self.briefing.facts.items() if label not in in_the_record}
        notes, actions = [*record.notes, *self.briefing.notes], [*self.buttons, *record.actions]
        return replace(record, facts=record.facts | asked, notes=notes, actions=actions, links=self.links)


def source_in_words(source: str | None) -> str:
    return source or _("Any source with no rule of its own")


def hours_in_words(hours: WorkingHours) -> str:
    opens, closes = (f"{each:%H:%M}" for each in (hours.opens, hours.closes))
    times = _("{first} to {last}", first=opens, last=closes)
    when = _("all day") if hours.opens == hours.closes else times
    return joined(" · ", [_days_in_words(hours.days), when, wording.zone_name(hours.zone)])


def _days_in_words(days: frozenset[int]) -> str:
    """Each run of days by its first and its last."""
    if days == EVERY_DAY:
        return _("Every day")
    runs = []
    for first in sorted(day for day in days if (day - 1) % 7 not in days):
        last = first
        while (last + 1) % 7 in days:
            last = (last + 1) % 7
        runs.append(_day(first) if first == last else _("{first} to {last}", first=_day(first), last=_day(last)))
    return joined(", ", runs)


def _day(weekday: int) -> Phrase:
    from babel.dates import get_day_names

    return Phrase(lambda language: get_day_names(locale=language)[weekday])
