"""An absence's beginning and its end, which come by a click or by the clock."""

from dataclasses import replace

from store.brokerage import absences, assignments, routing
from store.brokerage.absences import Absence
from store.brokerage.assignments import Outcome
from store.brokerage.customers import OPEN, Customer
from store.firm import access
from store.firm.members import Member
from tools.cover import lending
from tools.customers.handover import Handover
from tools.kit import alarms, notices
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.views import Action, View, filled
from tools.language.phrases import _, joined
from tools.leads import escalation
from tools.leads.results import AwayRow

ALARM = "absence"


def begin(ctx: ToolContext, absence: Absence) -> None:
    """Their waiting leads move on, and then the rest of their work is lent."""
    db, agent = ctx.db, absence.member
    routing.lock(db)
    db.change(absence, has_begun=True)
    cover, why = _cover_at_work(ctx, absence), _("{name} is away.", name=agent.name)
    for assignment in assignments.on_the_clock(db, agent.id):
        if not escalation.pass_on(ctx, assignment, why, Outcome.AWAY) and not cover:
            escalation.leave_to_the_managers(db, assignment, why)
    if not cover:
        return
    handover = lending.to_lend(ctx, agent, cover)
    facts = AwayRow.of(absence, ctx.zone).facts() | handover.counts().facts()
    facts.pop(_("Covered by"))
    lending.lend(ctx, absence, handover)
    theirs_now = Action(_("My customers"), "list_customers", {"agent": "me", "stage": "open"})
    notices.tell(
        db, cover, View(_("You are covering for a colleague"), facts=facts, actions=[theirs_now], is_card=True)
    )


def lend_as_well(ctx: ToolContext, customer: Customer) -> None:
    """One who is open again while their agent is away goes to the cover, as the others did."""
    absence = absences.of(ctx.db, customer.agent_id) if customer.agent_id else None
    if absence and absence.has_begun and customer.stage in OPEN and (cover := _cover_at_work(ctx, absence)):
        as_them = alarms.unattended(replace(ctx, user=absence.member))
        lending.lend(as_them, absence, replace(Handover.of_a_customer(as_them, customer, cover), occasion="cover"))


def take_work_back(ctx: ToolContext, absence: Absence, *, is_lent_again: bool = False) -> None:
    handovers = lending.to_give_back(ctx, absence)
    lending.give_back(ctx, absence, handovers)
    for each in handovers:
        if facts := each.counts().facts():
            assert each.giver
            title = _("Given back to {name}", name=each.taker.name)
            notices.tell(ctx.db, each.giver, View(title, facts=facts, is_card=True))
            if not (is_lent_again and each.taker.id == absence.member_id):
                notices.tell(ctx.db, each.taker, View(_("Given back to you"), facts=facts, is_card=True))


def change_of_cover(ctx: ToolContext, giver: Member, taker: Member) -> Consequence:
    """Whoever takes over all of a cover's work covers in their place, though nobody covers for themselves."""
    covered = [each for each in absences.every(ctx.db) if each.cover_id == giver.id]

    def apply() -> None:
        for each in covered:
            ctx.db.change(each, cover_id=None if each.member_id == taker.id else taker.id)

    names = joined(", ", [each.member.name for each in covered if each.member_id != taker.id])
    return Consequence(filled({_("Will also cover for"): names}), apply)


def end(ctx: ToolContext, absence: Absence) -> None:
    take_work_back(ctx, absence)
    ctx.db.remove(absence)


def follow_the_clock(ctx: ToolContext, _customer_id: int | None = None) -> None:
    """End those that are over, and then begin those that are due. Each is done in the absent member's name."""
    for absence in sorted(absences.every(ctx.db), key=lambda each: each.ends_at):
        as_them = replace(ctx, user=absence.member)
        if absence.ends_at <= ctx.db.now:
            end(as_them, absence)
        elif absence.starts_at <= ctx.db.now and not absence.has_begun:
            begin(as_them, absence)


def _cover_at_work(ctx: ToolContext, absence: Absence) -> Member | None:
    """If the cover has gone away since they were chosen, their own cover stands in."""
    away, cover = absences.who_is_away(ctx.db), absence.cover
    asked: set[int] = set()
    while cover and cover.id in away - asked:
        asked.add(cover.id)
        theirs = absences.of(ctx.db, cover.id)
        cover = theirs.cover if theirs else None
    return cover if cover and access.takes_leads(cover) and cover.id not in away else None
