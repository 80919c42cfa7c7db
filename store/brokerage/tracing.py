"""Keeping the traces of a customer who is about to be erased, so that past figures stay as they were."""

from collections.abc import Callable

from store.brokerage import assignments, calls, customers, figures, traces
from store.brokerage.assignments import Outcome
from store.brokerage.campaigns import Attribution
from store.brokerage.traces import Traced
from store.engine.db import Db
from store.engine.tables import Json


def keep(db: Db, customer_id: int, without_them: Callable[[str], str]) -> None:
    """`without_them` blots the customer out of a text, as a source or a campaign could name them."""
    kept = [
        each | {name: without_them(each[name]) for name in ("campaign", "source") if each.get(name)}
        for each in _counted_of(db, customer_id)
    ]
    traces.keep(db, kept)


def _counted_of(db: Db, customer_id: int) -> list[Json]:
    """All that any report counts of a customer."""
    found = [each for counted in (*figures.WORK.values(), calls.MADE) for each in counted.as_traces(db, customer_id)]
    found += Attribution(db, None, customers.those(id=customer_id), None, {}).as_traces()
    for given in assignments.of(db, customer_id):
        ending = {"outcome": (given.outcome or Outcome.OVERTAKEN).value, "minutes_taken": given.minutes_taken}
        found.append({"kind": Traced.ASSIGNMENT, "at": given.given_at, "agent_id": given.agent_id, **ending})
    [customer] = (each for each in found if each["kind"] == Traced.CUSTOMER)
    return [each | {"credited_id": customer["credited_id"]} for each in found]
