"""Registrations on a customer's card and timeline, and the reminder before one lapses."""

from store.brokerage import registrations, reminders
from store.brokerage.customers import OPEN
from store.brokerage.registrations import Registration
from store.brokerage.reminders import Reminder
from tools.customers.events import FactsWanted, Line, Merged, TimelineWanted
from tools.customers.results import name_and_phone
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder
from tools.kit.views import View, filled
from tools.language.phrases import _, joined
from tools.registrations import rules
from tools.registrations.results import RegistrationRow


@on(FactsWanted)
def give_their_registrations(ctx: ToolContext, event: FactsWanted) -> dict[str, str]:
    lines = [RegistrationRow.of(ctx, each).in_words() for each in rules.not_ended(ctx, event.customer)]
    return filled({_("Registered with"): joined("\n", lines)})


@on(TimelineWanted)
def give_their_history(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for each in registrations.matching(ctx.db, customer_id=event.customer.id):
        whom = joined(" · ", [each.developer, each.project])
        steps = (
            (each.registered_at, _("Registered with {developer}", developer=whom)),
            (each.renewed_at, _("Registration renewed with {developer}", developer=whom)),
            (each.ended_at, _("Registration ended with {developer}", developer=whom)),
        )
        lines += [Line(at, what) for at, what in steps if at]
    return lines


@on(Merged)
def keep_the_longer_of_two(ctx: ToolContext, event: Merged) -> Consequence:
    """Where both records are registered with one developer for one project."""
    others = rules.not_ended(ctx, event.gone)
    pairs = [
        sorted((twin, each), key=lambda one: one.until)
        for each in rules.not_ended(ctx, event.kept)
        for twin in rules.same_as(others, each.developer, each.project)
    ]

    def apply() -> None:
        for shorter, longer in pairs:
            rules.end(ctx, shorter)
            ctx.db.change(longer, reference=longer.reference or shorter.reference)

    ending = [RegistrationRow.of(ctx, shorter).in_words() for shorter, _longer in pairs]
    return Consequence(filled({_("Ends, as the other record's covers it"): joined("\n", ending)}), apply)


@on_reminder(rules.REMINDER)
def tell_before_it_lapses(ctx: ToolContext, reminder: Reminder) -> View | None:
    """If the customer has come to another agent by any way, the reminder is passed on."""
    found = ctx.db.get(Registration, int(reminder.text or 0))
    if not found or found.ended_at or found.customer.stage not in OPEN:
        return None
    customer, agent = found.customer, found.customer.agent
    about = {"customer_id": customer.id, "text": reminder.text}
    if agent and agent.is_staff and agent.id != ctx.user.id:
        reminders.add(ctx.db, rules.REMINDER, agent, ctx.db.now, **about)
        return None
    if not ctx.may_know(customer):
        reminders.add_for_managers(ctx.db, rules.REMINDER, ctx.db.now, **about)
        return None
    row = RegistrationRow.of(ctx, found)
    facts: dict[str, str] = {_("Customer"): name_and_phone(ctx, customer), _("Registered with"): row.in_words()}
    return View(_("A registration is about to lapse"), facts=facts, actions=row.actions(), is_card=True)
