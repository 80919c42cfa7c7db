"""What a listing's holder is told."""

from store.brokerage import listings
from store.brokerage.reminders import Reminder
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.kit.views import View
from tools.language.phrases import _
from tools.listings import permits, same_home
from tools.listings.events import LeftTheMarket
from tools.listings.wording import STATUS_NAMES, describe


@on_reminder("held")
def tell_its_holder(ctx: ToolContext, reminder: Reminder) -> View | None:
    """A colleague's customer has taken the listing off the market, or put it back."""
    if not (listing := listings.find(ctx.db, reminder.text or "")):
        return None
    facts: dict[str, str] = {_("Property"): describe(listing), _("The listing is now"): STATUS_NAMES[listing.status]}
    return View(_("News of a listing that you hold"), facts=facts, is_card=True)


@on(LeftTheMarket)
def ask_about_the_same_home(ctx: ToolContext, event: LeftTheMarket) -> Consequence:
    return same_home.asking_about_the_others(ctx, [each for each, status in event.statuses.items() if status == "sold"])


on_reminder(same_home.KIND)(same_home.notice)
on_reminder(permits.KIND)(permits.notice)
