"""Sources and leads for tests that have no server."""

from store.brokerage import arrivals
from store.brokerage.arrivals import Arrival, ArrivalState
from tools.lead_sources import intake
from tools.lead_sources.labels import answers_in
from tools.lead_sources.leads import Lead

LEAD_SOURCE_TOOLS = {"add_lead_source", "show_lead_sources", "update_lead_source", "remove_lead_source"}
LEAD_SOURCE_TOOLS |= {"show_kept_leads", "save_kept_lead", "dismiss_kept_lead"}


def arrive(desk, said, source="Website", **about):
    """Store a lead and take it in. Gives its arrival's id."""
    with desk.database.transaction(desk.org_id) as db:
        lead, key = Lead.of(answers_in(said)).stored(), str(arrivals.count(db))
        about = {"at": db.now} | about
        arrival = db.add(Arrival(source=source, key=key, state=ArrivalState.WAITING, lead=lead, **about))
    with desk.database.transaction(desk.org_id) as db:
        intake.take_in(db, arrival.id, desk.policy)
    return arrival.id


def sample_arguments(manager, tool_name):
    manager("add_lead_source", kind="webhook", name="Website")
    kept = arrive(manager, {"message": "Ring me"})
    return {
        "add_lead_source": {"kind": "meta", "name": "Facebook", "token": "a token"},
        "update_lead_source": {"source": "Website", "paused": True},
        "remove_lead_source": {"source": "Website"},
        "save_kept_lead": {"lead": kept, "phone": "01001112225"},
        "dismiss_kept_lead": {"lead": kept},
    }.get(tool_name, {})
