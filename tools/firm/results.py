"""What the tools for the firm's settings and its record give back."""

from zoneinfo import ZoneInfo

from store.engine.tables import Json
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Item, View, Words, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural

SETTING_LABELS = {
    "firm_name": _("The firm's name"),
    "timezone": _("Timezone"),
    "currency": _("Currency"),
    "reminders": _("Reminders"),
    "viewing_minutes": _("Viewing minutes"),
    "travel_minutes": _("Travel minutes"),
    "size_unit": _("Sizes in"),
    "lead_channel": _("Leads channel"),
    "lead_minutes": _("Lead minutes"),
    "commission": _("Commission"),
    "vat": _("VAT (%)"),
    "agent_share": _("Agent's share (%)"),
    "holder_share": _("Holder's share (%)"),
    "renewal_days": _("Days before a tenancy ends"),
    "cheque_days": _("Days before a cheque"),
    "notice_days": _("Days of notice"),
}


def as_written(setting: object) -> object:
    """A percentage of 14.0 is written as 14."""
    return wording.number(setting) if isinstance(setting, float) else setting


class ActivityRow(Record):
    """Its facts are the record's own, which is kept in English."""

    at: Moment
    action: str
    asked_by: str
    approved_by: str
    facts: dict[str, str]
    changes: list[Json]


class Activity(Result):
    total: int
    results: list[ActivityRow]
    per_agent: list[Json] = []
    next_page: int | None = None
    note: Words = ""
    zone: ZoneInfo = for_the_view()
    arguments: Json = for_the_view({})

    def view(self) -> View:
        return View(
            plural("{n} change", "{n} changes", self.total),
            items=[self._item(row) for row in self.results],
            actions=more_button("get_activity", self.arguments, self.next_page),
        )

    def _item(self, row: ActivityRow) -> Item:
        who = _("Asked by {asker}, approved by {approver}", asker=row.asked_by, approver=row.approved_by)
        return Item(joined(" · ", [row.action, wording.moment(row.at, self.zone)]), [who], row.facts)


class SettingsChanged(Result):
    firm_name: str | None = None
    timezone: str | None = None
    currency: str | None = None
    reminders: str | None = None
    viewing_minutes: int | None = None
    travel_minutes: int | None = None
    size_unit: str | None = None
    lead_channel: str | None = None
    lead_minutes: int | None = None
    commission: str | None = None
    vat: float | None = None
    agent_share: float | None = None
    holder_share: float | None = None
    renewal_days: str | None = None
    cheque_days: str | None = None
    notice_days: int | None = None

    def view(self) -> View:
        return View(facts={SETTING_LABELS[name]: str(as_written(value)) for name, value in self.as_json().items()})
