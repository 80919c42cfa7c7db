"""The tools for being away."""

from datetime import datetime, timedelta
from typing import Annotated

from store.brokerage import absences
from store.brokerage.absences import Absence
from store.engine.tables import Json
from store.firm.members import Member
from tools.cover import absence, finders, lending
from tools.customers.handover import counted
from tools.kit import alarms, clock
from tools.kit.arguments import Day, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.members import Colleague, find_member
from tools.kit.people import WITHIN_THE_TEAM, require_an_agent
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal, Result
from tools.kit.views import View, filled
from tools.language.phrases import _
from tools.leads.results import AwayRow

LONGEST_ABSENCE = timedelta(days=366)

LastDayAway = Annotated[
    Day, about("the last day away"), Finder(finders.days_away, _("Until which day?"), roles=("max",))
]
FirstDayAway = Annotated[Day, about("the first, if not today"), Finder(finders.days_away, roles=("min",))]
Cover = Annotated[Colleague, about("who is lent their clients"), Finder(finders.covers)]
Absentee = Annotated[Colleague, about("else the user"), Finder(finders.absentees)]
Returner = Annotated[Absentee, Finder(finders.returners)]


class Back(Result):
    back: str

    def view(self) -> View:
        return View(text=_("{name} is back, and gets leads again.", name=self.back))


@tool("I'm away until Thursday, Karim covers", "Mona is on leave until Sunday", "أنا في إجازة لحد الخميس")
def set_away(
    ctx: ToolContext,
    until: LastDayAway,
    cover: Cover | None = None,
    agent: Absentee | None = None,
    day: FirstDayAway | None = None,
) -> Proposal:
    """Mark someone as away for some days: they get no leads, and a cover has their clients until then."""
    db, member = ctx.db, _absentee(ctx, agent)
    before = absences.of(db, member.id)
    if before and clock.resolve_day(ctx, until) < ctx.today:
        return _ending(ctx, before)
    starts_at, ends_at = _span(ctx, before, day, until)
    chosen_before = before.cover if before else None
    stand_in = _cover(ctx, member, cover, starts_at) if cover else chosen_before
    values: Json = {"cover_id": stand_in.id if stand_in else None, "starts_at": starts_at, "ends_at": ends_at}
    row = AwayRow.of(Absence(member=member, cover=stand_in, **values), ctx.zone)
    is_now = starts_at <= db.now
    goes_on = bool(before and before.has_begun and is_now and chosen_before is stand_in)

    def apply() -> AwayRow:
        if before and not goes_on:
            absence.take_work_back(ctx, before, is_lent_again=is_now and bool(stand_in))
        stored = before or db.add(Absence(member_id=member.id, has_begun=False, **values))
        if before:
            db.change(before, has_begun=goes_on, **values)
        db.read_afresh()
        if not is_now:
            alarms.set_for(ctx, absence.ALARM, starts_at)
        elif not goes_on:
            absence.begin(ctx, stored)
        alarms.set_for(ctx, absence.ALARM, ends_at)
        return row

    facts = row.facts() | filled({_("In place of"): AwayRow.of(before, ctx.zone).line() if before else None})
    if is_now and not goes_on:
        facts |= _what_moves(ctx, member, stand_in)
    return Proposal(_("Set away"), facts, f"away:{member.id}", apply)


@tool("I'm back", "Mona is back from leave", "رجعت من الإجازة")
def end_away(ctx: ToolContext, agent: Returner | None = None) -> Proposal:
    """End or cancel someone's time away. What was lent goes back."""
    member = _absentee(ctx, agent)
    if not (found := absences.of(ctx.db, member.id)):
        raise Refusal(_("{name} is not away.", name=member.name))
    return _ending(ctx, found)


def _ending(ctx: ToolContext, found: Absence) -> Proposal:
    back = Back(back=found.member.name)

    def apply() -> Back:
        absence.end(ctx, found)
        return back

    facts = {_("Away"): AwayRow.of(found, ctx.zone).line(), **counted(lending.to_give_back(ctx, found))}
    return Proposal(_("Back at work"), facts, f"away:{found.member_id}", apply)


def _absentee(ctx: ToolContext, agent: str | None) -> Member:
    member = find_member(ctx, agent) if agent else ctx.user
    if not ctx.access.sees_work_of(member.id):
        raise Refusal(_("Only a manager, an admin or their team's leader can say that a colleague is away, or back."))
    return member


def _span(ctx: ToolContext, before: Absence | None, day: str | None, until: str) -> tuple[datetime, datetime]:
    """With no first day, one that has begun keeps its own."""
    starts_at, ends_at = clock.span(ctx, day, until)
    if ends_at <= ctx.db.now:
        raise Refusal(_("Those days are over."))
    if ends_at - ctx.db.now > LONGEST_ABSENCE:
        raise Refusal(_("That is more than a year away. For so long, hand their work over."))
    return before.starts_at if before and before.has_begun and not day else starts_at, ends_at


def _cover(ctx: ToolContext, member: Member, cover: str, starts_at: datetime) -> Member:
    found = find_member(ctx, cover)
    if found.id == member.id:
        raise Refusal(_("Name two different colleagues."))
    if not ctx.access.may_reassign(member.id, found.id):
        raise Refusal(WITHIN_THE_TEAM)
    require_an_agent(found)
    theirs = absences.of(ctx.db, found.id)
    if theirs and theirs.starts_at <= max(starts_at, ctx.db.now) < theirs.ends_at:
        raise Refusal(_("{name} is away then too. Choose another cover.", name=found.name))
    return found


def _what_moves(ctx: ToolContext, member: Member, cover: Member | None) -> dict[str, str]:
    """It gives no count of leads, which would call for a new card with each one that comes in."""
    facts: dict[str, str] = {}
    if cover:
        facts[_("Lent until then")] = _("Their open customers, viewings and reminders.")
        facts |= filled({WARNING: lending.to_lend(ctx, member, cover).facts().get(WARNING)})
    facts[_("Leads")] = _("They get none, and those with a deadline for a call move on.")
    return facts
