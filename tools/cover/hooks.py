"""What a hand-over or a merge does to what is on loan."""

from store.brokerage import absences
from store.brokerage.customers import Customer
from tools.cover import absence
from tools.customers.events import HandedOver, Merged
from tools.kit.alarms import on_alarm
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on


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
def end_the_other_records_loan(ctx: ToolContext, event: Merged) -> Consequence:
    """The record that is kept says whose they are, unless it was nobody's."""
    loans = absences.loans_of(ctx.db, {Customer: [event.gone.id]}) if event.kept_had_an_agent else []
    loan_ids = [each.id for each in loans]
    return Consequence(apply=lambda: absences.forget(ctx.db, loan_ids))


on_alarm(absence.ALARM)(absence.follow_the_clock)
