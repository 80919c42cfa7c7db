"""How a customer is named to each reader, and the words for their stages."""

from store.brokerage.customers import Customer, Stage
from tools.kit.context import ToolContext
from tools.kit.results import Result, for_the_view
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import Phrase, _, joined

# How a viewing stands, or how it went.
VIEWING_WORDS = {
    "booked": _("booked"),
    "done": _("done"),
    "cancelled": _("cancelled"),
    "liked": _("liked"),
    "not_interested": _("not interested"),
    "no_show": _("no show"),
}
STAGE_NAMES = {
    Stage.NEW: _("new"),
    Stage.CONTACTED: _("contacted"),
    Stage.VIEWING: _("viewing"),
    Stage.NEGOTIATING: _("negotiating"),
    Stage.WON: _("won"),
    Stage.LOST: _("lost"),
}


class MailQueued(Result):
    queued_for: str
    name: str = for_the_view()

    def view(self) -> View:
        return View(text=_("The email is on its way to {name} ({address}).", name=self.name, address=self.queued_for))


def name_of(ctx: ToolContext, customer: Customer) -> str:
    """A viewing or an offer may outlast its agent's right to see its customer: by a hand-over, or a demotion."""
    if ctx.reveal(customer):
        return customer.name
    return _("a customer of {agent}", agent=customer.agent.name) if customer.agent else _("a lead")


def name_and_phone(ctx: ToolContext, customer: Customer) -> str:
    return joined(", ", [name_of(ctx, customer), wording.phone(customer.phone) if ctx.reveal(customer) else None])


def with_their_agent(customer: str, agent: str) -> str:
    """What stands in for a name is set apart, as "a customer of Mona with Mona" is no sentence."""
    if not isinstance(customer, Phrase):
        return _("{customer} with {agent}", customer=customer, agent=agent)
    who = _("an erased customer") if customer == _("erased") else customer
    return joined(" · ", [who, _("agent: {agent}", agent=agent)])
