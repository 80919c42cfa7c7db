"""What a colleague's offer or deal means for an agent."""

from store.brokerage import listings
from store.brokerage.customers import Customer
from store.brokerage.reminders import Reminder
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.views import Action, View
from tools.language.phrases import _
from tools.listings.wording import STATUS_NAMES, describe


def outbid(ctx: ToolContext, reminder: Reminder) -> View | None:
    listing, customer = listings.find(ctx.db, reminder.text or ""), ctx.db.get(Customer, reminder.customer_id or 0)
    if not listing or not customer:
        return None
    facts: dict[str, str] = {_("Customer"): name_and_phone(ctx, customer), _("Property"): describe(listing)}
    others = (
        [Action(_("Find matches"), "search_properties", {"for_customer": str(customer.id)})] if customer.needs else []
    )
    return View(_("Their offer lost to another buyer"), facts=facts, actions=others, is_card=True)


def held(ctx: ToolContext, reminder: Reminder) -> View | None:
    if not (listing := listings.find(ctx.db, reminder.text or "")):
        return None
    facts: dict[str, str] = {_("Property"): describe(listing), _("The listing is now"): STATUS_NAMES[listing.status]}
    return View(_("News of a listing that you hold"), facts=facts, is_card=True)
