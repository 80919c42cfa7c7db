"""What the tool for calls gives back."""

from datetime import datetime

from store.brokerage.customers import Stage
from tools.kit.results import Moment, Result, for_the_view
from tools.kit.views import Action, View, filled
from tools.language import wording
from tools.language.phrases import _, joined

OUTCOME_NAMES = {
    "reached": _("Reached"),
    "no_answer": _("No answer"),
    "busy": _("The line was busy"),
    "wrong_number": _("Wrong number"),
    "call_back": _("Asked to be called back"),
}


def day_and_time(local: datetime) -> str:
    return joined(", ", [wording.day_with_weekday(local.date()), f"{local:%H:%M}"])


class CallLogged(Result):
    id: int
    name: str
    outcome: str
    stage: Stage
    call_again_at: Moment | None = None
    call: int | None = for_the_view()

    def view(self) -> View:
        facts = {
            _("Customer"): self.name,
            _("Call"): OUTCOME_NAMES[self.outcome],
            _("Reminder to call again"): day_and_time(self.call_again_at) if self.call_again_at else None,
        }
        note = Action(_("Add a note"), "update_customer", {"customer": str(self.id)}, asks=["note"], is_decision=True)
        slip = Action(_("Take back"), "log_call", {"customer": str(self.id), "outcome": "not_made", "call": self.call})
        return View(facts=filled(facts), actions=[note, slip] if self.outcome == "reached" else [slip])


class CallTakenBack(CallLogged):
    def view(self) -> View:
        return View(text=_("The call to {name} is taken back. No report will count it.", name=self.name))
