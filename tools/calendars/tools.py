"""The tools for an agent's own calendar."""

from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from tools.calendars import busy
from tools.calendars.busy import Span
from tools.kit import clock
from tools.kit.annotations import Input, Secret
from tools.kit.arguments import WebAddress
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.views import Action, View
from tools.language.phrases import _, joined

SecretAddress = Annotated[WebAddress, Secret(), Input(_("Your calendar's secret address, in iCal format"))]


class CalendarSet(Result):
    calendar: str

    def view(self) -> View:
        if self.calendar == "connected":
            return View(text=_("Your calendar is connected. Its busy times now block your viewings."))
        return View(text=_("Your calendar is disconnected, and its address is forgotten."))


@tool(for_the_model=False)
def set_calendar(ctx: ToolContext, url: SecretAddress) -> Proposal:
    """Connect the user's own calendar by its secret address, or give "none" to disconnect it."""
    sealed = ctx.policy.vault.seal(url)
    address = busy.opened(ctx, sealed)
    if address.lower() in ("none", "off"):
        if not ctx.user.sealed_calendar:
            raise Refusal(_("You have no calendar connected."))
        return _proposal(ctx, None, _("Disconnected"))

    today = clock.midnight(ctx.today, ctx.zone)
    diary = busy.read(ctx, ctx.user, sealed, Span(today, today + timedelta(weeks=1)))
    fact = _("At {host}. Only when you are busy is read, never why.", host=urlsplit(address).hostname)
    return _proposal(ctx, sealed, joined(" ", [fact, diary.warning]))


def switch(ctx: ToolContext) -> Action:
    if ctx.user.sealed_calendar:
        return Action(_("Disconnect my calendar"), "set_calendar", {"url": "none"})
    return Action(_("Connect my calendar"), "set_calendar", asks=["url"], is_decision=True)


def _proposal(ctx: ToolContext, sealed: str | None, fact: str) -> Proposal:
    def apply() -> CalendarSet:
        state = "connected" if sealed else "disconnected"
        ctx.db.change(ctx.user, sealed_calendar=sealed)
        ctx.db.journal.append({"table": "members", "id": ctx.user.id, "before": None, "after": {"calendar": state}})
        return CalendarSet(calendar=state)

    return Proposal(_("My calendar"), {_("Calendar"): fact}, "calendar", apply)
