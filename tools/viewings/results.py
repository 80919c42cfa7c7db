"""What the tools for viewings give back."""

from zoneinfo import ZoneInfo

from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from tools.customers.results import VIEWING_WORDS, name_of, with_their_agent
from tools.kit.context import ToolContext
from tools.kit.results import Moment, Record, Result, for_the_view
from tools.kit.views import Action, Item, View, Words, filled, links, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.wording import place

OUTCOME_BUTTONS = {"liked": _("Liked it"), "not_interested": _("Not interested"), "no_show": _("No-show")}


def change_actions(viewing_id: int) -> list[Action]:
    return [
        Action(_("Move"), "reschedule_viewing", {"viewing": viewing_id}, asks=["day", "time"]),
        Action(_("Cancel viewing"), "cancel_viewing", {"viewing": viewing_id}),
    ]


def outcome_actions(viewing_id: int) -> list[Action]:
    return [
        Action(label, "record_outcome", {"viewing": viewing_id, "outcome": outcome}, is_decision=True)
        for outcome, label in OUTCOME_BUTTONS.items()
    ]


class ViewingRow(Result):
    id: int
    starts_at: Moment
    weekday: str
    property: str
    place: Words = ""
    customer: Words
    agent: str
    status: ViewingState
    outcome: str | None = None
    notes: str | None = None
    # After a change: how the customer hears of it.
    invitation_queued_for: str | None = None
    text_to_paste: str | None = None
    whatsapp: str | None = None
    new_customer: bool = False
    zone: ZoneInfo = for_the_view()
    has_begun: bool = for_the_view()

    @classmethod
    def of(cls, ctx: ToolContext, viewing: Viewing) -> "ViewingRow":
        starts_at = viewing.starts_at.astimezone(ctx.zone)
        ctx.db.has_shown_secrets |= bool(viewing.notes)
        return cls(
            id=viewing.id,
            starts_at=starts_at,
            weekday=f"{starts_at:%A}",
            property=viewing.listing.ref,
            place=place(viewing.listing.district, viewing.listing.city),
            customer=name_of(ctx, viewing.customer),
            agent=viewing.agent.name,
            status=viewing.status,
            outcome=viewing.outcome,
            notes=viewing.notes,
            zone=ctx.zone,
            has_begun=viewing.starts_at <= ctx.db.now,
        )

    def item(self) -> Item:
        who = with_their_agent(self.customer, self.agent)
        line = joined(" · ", [who, self.property, self.place, VIEWING_WORDS[self.outcome or self.status]])
        actions = []
        if self.status == ViewingState.BOOKED:
            actions = outcome_actions(self.id) if self.has_begun else change_actions(self.id)
        return Item(wording.moment(self.starts_at, self.zone), [line, self.notes or ""], actions=actions)

    def view(self) -> View:
        item = self.item()
        facts = {_("Invitation sent to"): self.invitation_queued_for, _("To send the customer"): self.text_to_paste}
        notes: list[str] = [_("{name} is now a customer.", name=self.customer)] if self.new_customer else []
        whatsapp = links((_("WhatsApp"), self.whatsapp))
        return View(
            items=[Item(item.title, item.lines, filled(facts), links=whatsapp, actions=item.actions)], notes=notes
        )


class AgentsViewings(Record):
    agent: str
    viewings: int


class ViewingList(Result):
    total: int
    results: list[ViewingRow]
    per_agent: list[AgentsViewings] = []
    next_page: int | None = None
    note: Words = ""
    colleagues: Words = ""
    arguments: Json = for_the_view({})

    def view(self) -> View:
        counts = [f"{each.agent}: {each.viewings:,}" for each in self.per_agent]
        return View(
            plural("{n} viewing", "{n} viewings", self.total),
            text=" · ".join(counts) if len(counts) > 1 else "",
            notes=[self.colleagues],
            items=[row.item() for row in self.results],
            actions=more_button("list_viewings", self.arguments, self.next_page),
        )
