from zoneinfo import ZoneInfo

from store.engine.tables import Json
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Item, View, Words
from tools.language import wording
from tools.language.phrases import _, joined, plural

ROLE_NAMES = {"manager": _("manager"), "agent": _("agent")}
SETTING_LABELS = {
    "timezone": _("Timezone"),
    "currency": _("Currency"),
    "reminders": _("Reminders"),
    "viewing_minutes": _("Viewing minutes"),
    "travel_minutes": _("Travel minutes"),
    "size_unit": _("Sizes in"),
}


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
    note: Words = ""
    zone: ZoneInfo = for_the_view()

    def view(self) -> View:
        return View(plural("{n} change", "{n} changes", self.total), items=[self._item(row) for row in self.results])

    def _item(self, row: ActivityRow) -> Item:
        who = _("Asked by {asker}, approved by {approver}", asker=row.asked_by, approver=row.approved_by)
        return Item(joined(" · ", [row.action, wording.moment(row.at, self.zone)]), [who], row.facts)


class SettingsChanged(Result):
    timezone: str | None = None
    currency: str | None = None
    reminders: str | None = None
    viewing_minutes: int | None = None
    travel_minutes: int | None = None
    size_unit: str | None = None

    def view(self) -> View:
        return View(facts={SETTING_LABELS[name]: str(value) for name, value in self.as_json().items()})


class RoleChanged(Result):
    member: str
    role: str

    def view(self) -> View:
        return View(text=joined(": ", [self.member, ROLE_NAMES[self.role]]))


class ReminderSet(Result):
    reminder: str
    due_at: Moment
    zone: ZoneInfo = for_the_view()

    def view(self) -> View:
        return View(facts={_("Reminder"): self.reminder, _("When"): wording.moment(self.due_at, self.zone)})


class AgendaSwitched(Result):
    morning_agenda: str

    def view(self) -> View:
        return View(facts={_("Morning agenda"): _("On") if self.morning_agenda == "on" else _("Off")})
