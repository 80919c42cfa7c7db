"""What a hand-over or a merge does to what is on loan."""

from store.brokerage import absences
from store.brokerage.absences import Loan
from store.brokerage.customers import Customer
from store.firm.members import Member
from tools.cover import absence
from tools.customers.events import HandedOver, Merged
from tools.kit.alarms import on_alarm
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on
from tools.kit.results import WARNING
from tools.language import wording
from tools.language.phrases import _
from tools.leads import taking_away
from tools.leads.results import AwayRow


@on(HandedOver)
def move_or_end_their_loans(ctx: ToolContext, event: HandedOver) -> Consequence:
    """A customer who is picked out and given to someone stays there. However else they move, a loan is a loan."""

    def apply() -> None:
        loan_ids = [each.id for each in absences.loans_of(ctx.db, {Customer: event.customer_ids, **event.work})]
        if event.occasion == "choice":
            absences.forget(ctx.db, loan_ids)
        else:
            absences.move(ctx.db, loan_ids, event.taker.id)

    return Consequence(apply=apply)


@on(HandedOver)
def say_who_will_not_go_back(ctx: ToolContext, event: HandedOver) -> Consequence:
    if event.occasion != "choice":
        return Consequence()
    return taking_away.from_their_lenders(ctx, event.customer_ids, event.taker)


@on(HandedOver)
def say_what_is_still_on_loan(ctx: ToolContext, event: HandedOver) -> Consequence:
    if not event.work.get(Loan):
        return Consequence()
    later = _("What they have lent stays with the cover for now, and then goes to {name}.", name=event.taker.name)
    return Consequence({_("On loan"): later})


@on(HandedOver)
def warn_that_the_taker_is_away(ctx: ToolContext, event: HandedOver) -> Consequence:
    theirs = absences.of(ctx.db, event.taker.id) if event.occasion in ("choice", "everything") else None
    if not (theirs and theirs.has_begun):
        return Consequence()
    until = wording.day_with_weekday(AwayRow.of(theirs, ctx.zone).until)
    return Consequence({WARNING: _("{name} is away until {day}.", name=event.taker.name, day=until)})


@on(Merged)
def let_one_loan_stand(ctx: ToolContext, event: Merged) -> Consequence:
    """The kept record's, or else the other's. So a cover cannot keep a lent customer by merging them into their own."""
    db, holder_id = ctx.db, event.kept.agent_id or event.gone.agent_id
    own, others = (absences.loans_of(db, {Customer: [each.id]}) for each in (event.kept, event.gone))
    is_the_offices_choice = event.kept_had_an_agent and ctx.access.runs_the_office
    standing = own or [each for each in others if each.holder_id == holder_id and not is_the_offices_choice]
    ending = [each.id for each in others if each not in standing]
    facts: dict[str, str] = {}
    if standing:
        lender = db.one(Member, min(standing, key=lambda each: each.id).lender_id)
        facts[_("On loan")] = _("The merged customer goes back to {name} after their time away.", name=lender.name)
    return Consequence(facts, lambda: absences.forget(db, ending))


on_alarm(absence.ALARM)(absence.follow_the_clock)
