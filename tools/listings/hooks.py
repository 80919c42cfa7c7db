"""What a listing's holder is told."""

from store.brokerage import listings
from store.brokerage.reminders import Reminder
from tools.kit.context import ToolContext
from tools.kit.hooks import on_reminder
from tools.kit.views import View
from tools.language.phrases import _
from tools.listings.wording import STATUS_NAMES, describe


@on_reminder("held")
def tell_its_holder(ctx: ToolContext, reminder: Reminder) -> View | None:
    """A colleague's customer has taken the listing off the market, or put it back."""
    if not (listing := listings.find(ctx.db, reminder.text or "")):
        return None
    facts: dict[str, str] = {_("Property"): describe(listing), _("The listing is now"): STATUS_NAMES[listing.status]}
    return View(_("News of a listing that you hold"), facts=facts, is_card=True)
