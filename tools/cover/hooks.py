"""What a hand-over or a merge does to what is on loan."""

from store.brokerage import absences
from store.brokerage.customers import Customer
from store.firm.members import Member
from tools.cover import absence
from tools.customers.events import HandedOver, Merged
from tools.kit.alarms import on_alarm
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on
from tools.language.phrases import _


@on(HandedOver)
def move_or_end_their_loans(ctx: ToolContext, event: HandedOver) -> Consequence:
    """A customer who is picked out and given to someone stays there. Among all of a cover's work, a loan is a loan."""

    def apply() -> None:
        loan_ids = [each.id for each in absences.loans_of(ctx.db, {Customer: event.customer_ids, **event.work})]
        if event.occasion in ("everything", "cover"):
            absences.move(ctx.db, loan_ids, event.taker.id)
        else:
            absences.forget(ctx.db, loan_ids)

    return Consequence(apply=apply)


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
