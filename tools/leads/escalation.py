"""What becomes of a lead that is left waiting: it goes to the next agent, and at last to a manager."""

from store.brokerage import assignments, customers
from store.brokerage.assignments import Assignment, Outcome, Way
from store.brokerage.customers import Customer
from store.brokerage.routing import Rule
from store.engine.db import Db
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.language.phrases import _, joined
from tools.leads import channel, giving, messages, waiting
from tools.leads.router import Route, Router


def when_due(ctx: ToolContext, customer_id: int | None) -> None:
    for assignment in assignments.waiting(ctx.db, [customer_id or 0]):
        if assignment.due_at and assignment.due_at <= ctx.db.now:
            time = messages.in_minutes(assignment.minutes or 0)
            if not assignment.agent_id and len(unclaimed := _unclaimed(ctx.db)) > 1:
                _leave_all_to_the_managers(ctx.db, unclaimed)
            elif not pass_on(ctx, assignment, _("Nothing was noted in {time}.", time=time)):
                leave_to_the_managers(ctx.db, assignment, _left_waiting(assignment, time))


def pass_on(ctx: ToolContext, assignment: Assignment, why: str, outcome: Outcome = Outcome.PASSED) -> bool:
    """False if it has nowhere to go. Only what a rule gave is taken away: a person's choice of agent stands."""
    db, loser, came_at = ctx.db, assignment.agent, assignment.came_at
    earlier = [each for each in assignments.of(db, assignment.customer_id) if each.came_at == came_at]
    let_it_pass = [each for each in earlier if (each.outcome or outcome) == Outcome.PASSED]
    route = _onward(db, assignment, {assignment.agent_id, *(each.agent_id for each in let_it_pass)})
    if not (loser and route and route.agent) or route.agent.id == loser.id:
        return False
    had_it = joined(", ", list(dict.fromkeys(each.agent.name for each in let_it_pass if each.agent)))
    history = [
        _("Not taken up by: {agents}.", agents=had_it) if had_it else None,
        why if outcome == Outcome.AWAY else None,
    ]
    if not waiting.end(db, [assignment], outcome):
        return True  # Its agent has got in touch at this very moment.
    lead = db.one(Customer, assignment.customer_id)
    waiting.withdraw_messages(db, [assignment], route.agent.name)
    giving.give(ctx, lead, route.agent, route, came_at, joined(" ", history))
    assignments.withdraw_credit(db, [(lead.id, loser.id)])
    notices.tell(db, loser, messages.passed_on(lead, route.agent, why), [lead.id])
    return True


def leave_to_the_managers(db: Db, assignment: Assignment, why: str) -> None:
    """It stays where it is, and its clock stops."""
    db.change(assignment, due_at=None)
    messages.ask_the_managers(db, db.one(Customer, assignment.customer_id), why)


def after_a_refused_post(db: Db, lead_id: int, cause: str) -> None:
    """Nobody can claim it, so there is nothing to wait for."""
    for assignment in assignments.waiting(db, [lead_id]):
        if assignment.way == Way.CLAIM:
            mend = channel.MENDS.get(cause) or _("The cause: {cause}.", cause=cause)
            why = _("I could not post this lead in the leads channel. {mend}", mend=mend)
            leave_to_the_managers(db, assignment, why)


def _unclaimed(db: Db) -> list[Assignment]:
    return [
        each for each in assignments.on_the_clock(db) if not each.agent_id and each.due_at and each.due_at <= db.now
    ]


def _leave_all_to_the_managers(db: Db, unclaimed: list[Assignment]) -> None:
    """Those that were posted together come due together, and make one message."""
    for each in unclaimed:
        db.change(each, due_at=None)
    messages.ask_about_many(db, customers.with_ids(db, [each.customer_id for each in unclaimed]))


def _onward(db: Db, assignment: Assignment, had_it: set[int | None]) -> Route | None:
    if assignment.way not in (Way.TURN, Way.HOLDER) or not assignment.rule_id:
        return None
    return Router(db).onward(db.one(Rule, assignment.rule_id), assignment.agent_id, had_it)


def _left_waiting(assignment: Assignment, time: str) -> str:
    if agent := assignment.agent:
        return _("{agent} has had this lead for {time}, and has noted nothing.", agent=agent.name, time=time)
    return _("Nobody has claimed this lead in {time}.", time=time)
