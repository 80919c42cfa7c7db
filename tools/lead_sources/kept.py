"""Leads of which no customer could be made. Each is kept until a manager saves or dismisses it."""

from datetime import timedelta

from store.brokerage import arrivals, reminders
from store.brokerage.arrivals import Arrival, ArrivalState
from store.brokerage.reminders import Reminder
from store.engine.db import Db
from tools.customers.enquiry_rows import answer_lines
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Refusal, Result
from tools.kit.views import Action, Item, View, filled, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.lead_sources.leads import Lead
from tools.lead_sources.notices import readers
from tools.leads import drafts

SHOWN_AN_HOUR = 5  # The rest are counted in one message.
HOUR = timedelta(hours=1)
REMINDER = "kept_leads"


class KeptLead(Record):
    id: int
    source: str
    at: Moment
    is_test: bool = False
    unsourced: list[str] = []  # What it says. Under this name, no figure in it counts as a fact.

    @classmethod
    def of(cls, ctx: ToolContext, arrival: Arrival) -> "KeptLead":
        ctx.db.has_shown_secrets = True
        lead, at = Lead(**arrival.lead), arrival.at.astimezone(ctx.zone)
        return cls(id=arrival.id, source=arrival.source, at=at, is_test=lead.is_test, unsourced=_lines(lead))

    def item(self) -> Item:
        title = joined(" · ", [self.source, wording.day(self.at.date()), _("a test") if self.is_test else None])
        return Item(title, self.unsourced, actions=_buttons(self.id, self.unsourced, is_test=self.is_test))


class KeptLeads(Result):
    total: int
    results: list[KeptLead]
    next_page: int | None = None

    def view(self) -> View:
        actions = more_button("show_kept_leads", {}, self.next_page)
        if self.total > 1:
            actions.append(Action(_("Dismiss all"), "dismiss_kept_lead", {"all": True}))
        return View(how_many(self.total), items=[row.item() for row in self.results], actions=actions)


class KeptLeadSettled(Result):
    status: str

    def view(self) -> View:
        if self.status == "saved":
            return View(text=_("It is saved, and will be passed on like any other lead."))
        return View(text=_("Dismissed."))


def find(db: Db, arrival_id: int) -> Arrival:
    arrival = db.get(Arrival, arrival_id)
    if not arrival or arrival.state != ArrivalState.KEPT:
        raise Refusal(_("That lead has been saved or dismissed already."))
    return arrival


def keep(db: Db, arrival: Arrival) -> None:
    db.change(arrival, state=ArrivalState.KEPT)
    lately = arrivals.count(db, state=ArrivalState.KEPT, is_old=False, since=arrival.at - HOUR)
    if lately <= SHOWN_AN_HOUR and not arrival.is_old:
        notices.tell_each(db, readers(db), _card(arrival), news={})  # A model is told none of a stranger's words.
        return
    for reader in readers(db):
        if not reminders.matching(db, kind=REMINDER, member_id=reader.id):
            reminders.add(db, REMINDER, reader, db.now + HOUR)


def summary(ctx: ToolContext, _reminder: Reminder) -> View | None:
    count = arrivals.count(ctx.db, state=ArrivalState.KEPT)
    if not (count and ctx.access.runs_the_office):
        return None
    return View(how_many(count), actions=[Action(_("List them"), "show_kept_leads")], is_card=True)


def how_many(count: int) -> str:
    return plural("{n} lead could not be read", "{n} leads could not be read", count)


def _card(arrival: Arrival) -> View:
    lead = Lead(**arrival.lead)
    title = _("A lead from {source} could not be read", source=arrival.source)
    text = _("I could not get a phone or an email from it, so it is kept as it came.")
    if lead.is_test:
        title = _("A test lead came from {source}", source=arrival.source)
        text = _("The connection works. No customer was added.")
    facts = filled({_("Campaign"): lead.campaign, _("Their answers"): "\n".join(_lines(lead))})
    return View(title, text, facts, actions=_buttons(arrival.id, _lines(lead), is_test=lead.is_test), is_card=True)


def _lines(lead: Lead) -> list[str]:
    return answer_lines(lead.answers)


def _buttons(arrival_id: int, lines: list[str], *, is_test: bool) -> list[Action]:
    dismiss = Action(_("Dismiss"), "dismiss_kept_lead", {"lead": arrival_id}, is_decision=True)
    if is_test:
        return [dismiss]
    asks, guessed = ["name", "phone", "email"], drafts.lead_in("\n".join(lines))
    arguments = {"lead": arrival_id} | {name: guessed[name] for name in asks if name in guessed}
    return [Action(_("Save as lead"), "save_kept_lead", arguments, asks=asks, is_decision=True), dismiss]
