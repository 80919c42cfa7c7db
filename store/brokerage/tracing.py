"""Keeping the traces of a customer who is about to be erased, so that past figures stay as they were."""

from collections.abc import Callable

from store.brokerage import assignments, calls, customers, traces
from store.brokerage.assignments import Outcome
from store.brokerage.campaigns import Attribution
from store.brokerage.customers import Customer
from store.brokerage.traces import Traced
from store.engine.db import Db, columns


def keep(db: Db, customer_id: int, without_them: Callable[[str], str]) -> None:
    """`without_them` blots the customer out of a text, as a source or a campaign could name them."""
    this_one = customers.those(id=customer_id)
    credited = columns(Customer, customers.credited_agent(as_they_came=True)).where(*this_one)
    credited_id = db.execute(credited).scalar()
    kept = [
        each
        | {name: each[name] and without_them(each[name]) for name in ("campaign", "source")}
        | {"credited_id": credited_id}
        for each in Attribution(db, None, this_one, None, {}).as_traces()
    ]
    for given in assignments.of(db, customer_id):
        ending = {"outcome": (given.outcome or Outcome.OVERTAKEN).value, "minutes_taken": given.minutes_taken}
        kept.append({"kind": Traced.ASSIGNMENT, "at": given.given_at, "agent_id": given.agent_id, **ending})
    for call in calls.of(db, customer_id):
        kept.append({"kind": Traced.CALL, "at": call.at, "agent_id": call.agent_id, "outcome": call.outcome})
    traces.keep(db, kept)
