"""The sources, on the office's Home tab. It is drawn as it is sent and never stored, so it may hold their addresses."""

from store.brokerage import arrivals, lead_sources
from store.brokerage.arrivals import ArrivalState
from store.brokerage.lead_sources import WEBHOOK
from tools.kit.context import ToolContext
from tools.kit.views import Action, Link, View
from tools.language.phrases import _, joined
from tools.lead_sources import kept
from tools.lead_sources.results import ASKED, SourceRow

MOST_SHOWN = 4
_ADDING = {
    "meta": (_("Add Meta"), "Facebook"),
    "property_finder": (_("Add Property Finder"), "Property Finder"),
    WEBHOOK: (_("Add a webhook"), "Website"),
}


def sources(ctx: ToolContext) -> View:
    rows = [SourceRow.of(ctx, each) for each in lead_sources.every(ctx.db)]
    actions = [
        Action(label, "add_lead_source", {"kind": kind, "name": name}, asks=["name", *ASKED[kind]], is_decision=True)
        for kind, (label, name) in _ADDING.items()
    ]
    actions.append(Action(_("Routing"), "list_routing"))
    if len(rows) > MOST_SHOWN:
        actions.append(Action(_("All sources"), "show_lead_sources"))
    if count := arrivals.count(ctx.db, state=ArrivalState.KEPT):
        actions.append(Action(kept.how_many(count), "show_kept_leads"))
    links = [Link(_("Address of {source}", source=row.name), row.url) for row in rows if row.url]
    notes: list[str] = [_("Copy a webhook's link into the form or service that sends leads. Keep it secret.")]
    failing = joined(", ", [row.name for row in rows if row.is_failing])
    return View(
        _("Sources of leads"),
        warning=_("No leads are coming from {names}.", names=failing) if failing else "",
        notes=notes if links else [],
        items=[row.item() for row in sorted(rows, key=lambda row: not row.is_failing)[:MOST_SHOWN]],
        links=links,
        actions=actions,
        is_card=True,
    )
