"""Changing a customer's record."""

from store.brokerage import reminders, stages
from store.brokerage.customers import Customer, Stage
from store.engine.tables import Json
from tools.customers import needs, rules
from tools.customers.events import EmailChanged, Lost
from tools.customers.records import LANGUAGE_NAMES
from tools.customers.results import STAGE_NAMES
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Change, Consequence
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _

LABELS = {
    "name": _("Name"),
    "phone": _("Phone"),
    "other_phone": _("Other phone"),
    "email": _("Email"),
    "stage": _("Stage"),
    "is_hot": _("Hot"),
    "source": _("Source"),
    "language": _("Language"),
    "needs": _("Needs"),
    "notes": _("Notes"),
}
_OUTWEIGHED = {
    Stage.WON: _("Their deal stands, so they are won. If it fell through, record that."),
    Stage.NEGOTIATING: _("They have a live offer, so they are negotiating. If it is off, withdraw it."),
    Stage.VIEWING: _("They have a viewing booked. If it is off, cancel it."),
}


def checked(ctx: ToolContext, given: Json, customer: Customer | None = None) -> Json:
    """With its phones in their usual form, if nobody else has them."""
    values = filled(given)
    for name in values.keys() & {"phone", "other_phone"}:
        values[name] = rules.normal_phone(ctx, values[name])
        rules.refuse_duplicate(ctx, values[name], None, but=customer)
    first, second = (values.get(name) or getattr(customer, name, None) for name in ("phone", "other_phone"))
    if first and first == second:
        raise Refusal(_("The two phones would be the same."))
    if "email" in values and values["email"] != getattr(customer, "email", None):
        rules.refuse_duplicate(ctx, None, values["email"], but=customer)
    return values


def in_words(name: str, value: object) -> str:
    match value:
        case None | "":
            return _("none")
        case bool():
            return _("yes") if value else _("no")
        case dict():
            return needs.in_words(value) or _("none")
    if name in ("phone", "other_phone"):
        return wording.left_to_right(str(value))
    if name == "stage":
        return STAGE_NAMES[Stage(str(value))]
    return LANGUAGE_NAMES[str(value)] if name == "language" else str(value)


def differences(ctx: ToolContext, customer: Customer, values: Json) -> dict[str, str]:
    facts: dict[str, str] = {}
    for name, value in values.items():
        facts[LABELS[name]] = wording.change(in_words(name, getattr(customer, name)), in_words(name, value))
    if values.get("needs"):  # New needs replace the old, and a gap in a long line is easily missed.
        left_out = {name: value for name, value in customer.needs.items() if name not in values["needs"]}
        facts |= filled({_("No longer needed"): needs.in_words(left_out)})
    return facts


def require_it_to_hold(ctx: ToolContext, customer: Customer, stage: Stage) -> None:
    """Their offers and viewings end when they are lost. No other word outweighs what is on record."""
    derived = stages.if_stated(ctx.db, customer.id, stage, ctx.db.now)
    if derived != stage and (stage != Stage.LOST or derived == Stage.WON):
        raise Refusal(_OUTWEIGHED[derived])


def consequences(ctx: ToolContext, customer: Customer, values: Json) -> Consequence:
    events: list[Change] = [Lost([customer.id])] if values.get("stage") == Stage.LOST else []
    if values.get("email") and not events:
        events.append(EmailChanged([customer.id]))
    return hooks.consequences(ctx, *events)


def save(ctx: ToolContext, customer: Customer, values: Json) -> None:
    following, stored = consequences(ctx, customer, values), dict(values)
    if stage := stored.pop("stage", None):
        stored |= {"stated_stage": stage, "stated_at": ctx.db.now}
        rules.note(ctx, customer, stage, "stage")
        reminders.clear(ctx.db, "untouched", customer_id=customer.id)
    rules.change(ctx, customer, **stored)
    following.apply()
    rules.derive_stages(ctx, [customer.id])
