"""What the office is told of a source: that it ails, that it is well again, and that its old leads are in."""

from store.brokerage import arrivals
from store.brokerage.arrivals import ArrivalState
from store.brokerage.lead_sources import Ailment, LeadSource
from store.engine.db import Db
from store.firm import access
from store.firm.members import TERMINAL, Member
from tools.kit import notices
from tools.kit.views import Action, View
from tools.language.phrases import _, plural
from tools.lead_sources.results import new_key_button


def readers(db: Db) -> list[Member]:
    """Those of the office whom a message can reach."""
    return [each for each in access.office(db) if each.surface != TERMINAL]


def ailing(source: LeadSource, cause: str) -> View:
    is_dead = source.ailment == Ailment.DEAD_KEY
    return View(
        _("No leads are coming from {source}", source=source.name),
        text=cause,
        notes=[_("I keep trying. When it works again, I will fetch what was missed and tell you.")],
        actions=[new_key_button(source.name, source.kind)] if is_dead else [],
        is_card=True,
    )


def recovered(source: LeadSource) -> View:
    title = _("{source} is working again", source=source.name)
    return View(title, text=_("Leads that came meanwhile are passed on as usual."), is_card=True)


def announce_old_leads(db: Db, source: LeadSource) -> None:
    """Once, when the last of them has been fetched and taken in."""
    unannounced = {"source": source.name, "state": ArrivalState.UNANNOUNCED}
    if not source.read_at or arrivals.exists(db, source=source.name, state=ArrivalState.WAITING, is_old=True):
        return
    if not (arrivals.exists(db, **unannounced) and readers(db) and (count := arrivals.finish(db, **unannounced))):
        return
    text = plural(
        "{n} new customer enquired before it was connected. No agent can see them until you share them out.",
        "{n} new customers enquired before it was connected. No agent can see them until you share them out.",
        count,
    )
    theirs = {"source": source.name, "agent": "nobody"}
    actions = [
        Action(_("Share them out"), "assign_customers", theirs, asks=["to"]),
        Action(_("List them"), "list_customers", theirs),
    ]
    view = View(_("Old leads from {source}", source=source.name), text, actions=actions, is_card=True)
    notices.tell_each(db, readers(db), view)
