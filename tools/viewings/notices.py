"""A viewing's reminders. Each is checked against the viewing as it now is, and may turn out not to be needed."""

from datetime import timedelta

from store.brokerage import reminders
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing, ViewingState
from tools.customers import mail
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.views import View, links
from tools.language import wording
from tools.language.phrases import _, say
from tools.listings.wording import STATUS_NAMES, describe, map_link
from tools.viewings import rules
from tools.viewings.results import change_actions, outcome_actions

OUTCOME_STALE_AFTER = timedelta(days=2)
_CAUSES = {
    "sold": _("Viewing cancelled: the property is taken"),
    "lost": _("Viewing cancelled: the customer is lost"),
    "address": _("Your viewing has a new address"),
    "booked": _("A viewing was booked for you"),
    "moved": _("Your viewing was moved"),
    "cancelled": _("Your viewing was cancelled"),
}


def before(ctx: ToolContext, reminder: Reminder) -> View | None:
    viewing = _still_booked(ctx, reminder)
    if not viewing or viewing.starts_at <= ctx.db.now or reminders.is_overtaken(ctx.db, reminder):
        return None
    status = viewing.listing.status
    return View(
        _("Viewing reminder"),
        facts=_facts(ctx, viewing),
        warning="" if status == "available" else _("This property is now {status}.", status=STATUS_NAMES[status]),
        links=links((_("Map"), map_link(viewing.listing))),
        actions=change_actions(viewing.id),
        is_card=True,
    )


def after(ctx: ToolContext, reminder: Reminder) -> View | None:
    viewing = _still_booked(ctx, reminder)
    if not viewing or ctx.db.now - reminder.due_at > OUTCOME_STALE_AFTER:
        return None
    return View(
        _("How did the viewing go?"), facts=_facts(ctx, viewing), actions=outcome_actions(viewing.id), is_card=True
    )


def revised(ctx: ToolContext, reminder: Reminder) -> View | None:
    if not (viewing := ctx.db.get(Viewing, reminder.viewing_id or 0)):
        return None
    facts, customer = _facts(ctx, viewing), viewing.customer
    chat = None
    if mail.address_of(ctx, customer):
        facts[_("Calendar invitation")] = _("Updated by email.")
    elif ctx.reveal(customer):
        facts[_("To send the customer")] = text = say(
            rules.letter(ctx, viewing)[1], customer.language or ctx.user.language
        )
        chat = mail.whatsapp_link(customer, text)
    return View(_CAUSES[reminder.text or ""], facts=facts, links=links((_("WhatsApp"), chat)), is_card=True)


def _still_booked(ctx: ToolContext, reminder: Reminder) -> Viewing | None:
    viewing = ctx.db.get(Viewing, reminder.viewing_id or 0)
    return viewing if viewing and viewing.status == ViewingState.BOOKED else None


def _facts(ctx: ToolContext, viewing: Viewing) -> dict[str, str]:
    return {
        _("Customer"): name_and_phone(ctx, viewing.customer),
        _("When"): wording.moment(viewing.starts_at, ctx.zone),
        _("Property"): describe(viewing.listing),
    }
