"""Sources as the tools give them. A webhook's address is in no view and in no JSON that a conversation keeps."""

from store.brokerage import arrivals
from store.brokerage.lead_sources import WEBHOOK, Ailment, LeadSource
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Result, for_the_view
from tools.kit.views import Action, Item, View, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.lead_sources import addresses

KIND_NAMES = {WEBHOOK: _("Webhook"), "meta": "Meta Lead Ads", "property_finder": "Property Finder"}
KEYS = {WEBHOOK: [], "meta": ["token"], "property_finder": ["token", "secret"]}  # The arguments that each kind needs.
ASKED = KEYS | {"meta": ["token", "secret"]}  # By a form. Only some Meta apps need their secret.
_STATUS_NAMES = {
    "on": _("connected"),
    "no_lead_yet": _("no lead has come yet"),
    "paused": _("paused"),
    "checking": _("checking"),
    "removed": _("removed"),
    Ailment.DEAD_KEY: _("its key is refused"),
    Ailment.OUTAGE: _("not answering"),
}
_WHERE_ADDRESSES_ARE = _("A webhook's address is on the Home tab, and simsar tool show_lead_sources prints it.")


class SourceRow(Result):
    name: str
    kind: str
    status: str
    read_at: Moment | None = None
    url: str | None = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, source: LeadSource) -> "SourceRow":
        ailment = "checking" if source.ailment and not source.failing_since else source.ailment  # As after a new key.
        is_untried = source.kind == WEBHOOK and not arrivals.has_ever_come(ctx.db, source.name)
        return cls(
            name=source.name,
            kind=source.kind,
            status="paused" if source.is_paused else ailment or ("no_lead_yet" if is_untried else "on"),
            read_at=source.read_at and source.read_at.astimezone(ctx.zone),
            url=addresses.of(source, ctx.policy),
        )

    @property
    def is_failing(self) -> bool:
        return self.status in (Ailment.DEAD_KEY, Ailment.OUTAGE)

    def with_secrets(self) -> Json:
        return self.as_json() | filled({"url": self.url})

    def item(self) -> Item:
        at = self.read_at
        read = _("read on {day} at {at:%H:%M}", day=wording.day(at.date()), at=at) if at else None
        about = joined(" · ", [KIND_NAMES[self.kind], _STATUS_NAMES[self.status], read])
        return Item(self.name, [about], actions=[] if self.status == "removed" else self._buttons())

    def view(self) -> View:
        return View(items=[self.item()], notes=[_WHERE_ADDRESSES_ARE] if self.url else [])

    def _buttons(self) -> list[Action]:
        this, is_paused = {"source": self.name}, self.status == "paused"
        label = _("Resume") if is_paused else _("Pause")
        switch = Action(label, "update_lead_source", this | {"paused": not is_paused}, is_decision=True)
        return [switch, new_key_button(self.name, self.kind), Action(_("Remove"), "remove_lead_source", this)]


class SourceList(Result):
    total: int
    results: list[SourceRow]

    def with_secrets(self) -> Json:
        return self.as_json() | {"results": [row.with_secrets() for row in self.results]}

    def view(self) -> View:
        notes: list[str] = [_WHERE_ADDRESSES_ARE] if any(row.url for row in self.results) else []
        notes.append(_("To connect a source, open my Home tab and see Sources of leads."))
        title = plural("{n} source of leads", "{n} sources of leads", self.total)
        return View(title, notes=notes, items=[row.item() for row in self.results])


def new_key_button(name: str, kind: str) -> Action:
    if kind == WEBHOOK:
        return Action(_("New address"), "update_lead_source", {"source": name, "new_address": True})
    return Action(_("New key"), "update_lead_source", {"source": name}, asks=ASKED[kind], is_decision=True)
