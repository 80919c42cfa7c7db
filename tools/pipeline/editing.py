"""Changing a customer's record, and making one of two."""

from store.brokerage import moving, reminders
from store.brokerage.customers import OPEN, Customer, Stage
from store.engine.tables import Json
from tools.customers import mail, rules
from tools.customers.results import STAGE_NAMES
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _
from tools.listings import needs
from tools.pipeline import leads
from tools.pipeline.results import LANGUAGE_NAMES
from tools.viewings import rules as viewings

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
# For choosing between two stages. Interest that was shown outweighs being marked as lost only once there is a bid.
PROGRESS = (Stage.NEW, Stage.CONTACTED, Stage.VIEWING, Stage.LOST, Stage.NEGOTIATING, Stage.WON)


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
    if values.get("email") and ctx.policy.can_mail and (ahead := viewings.upcoming(ctx, customer_id=customer.id)):
        facts[_("Calendar invitations")] = _("{count:,} will be sent to the new address.", count=len(ahead))
    return facts


def save(ctx: ToolContext, customer: Customer, values: Json) -> None:
    rules.change(ctx, customer, **values)
    if "stage" in values:
        rules.note(ctx, customer, values["stage"], "stage")
        reminders.clear(ctx.db, "untouched", customer_id=customer.id)
    if customer.stage not in OPEN:
        leads.close(ctx, customer, None)
    for viewing in viewings.upcoming(ctx, customer_id=customer.id) if values.get("email") else ():
        if mail.address_of(ctx, customer):
            viewings.announce(ctx, viewing)


def merged(kept: Customer, other: Customer) -> tuple[Json, list[str]]:
    """What the record that is kept gains, and the other's details that there is no room for."""
    phones = list(dict.fromkeys(filter(None, (kept.phone, kept.other_phone, other.phone, other.other_phone))))
    values: Json = dict(zip(("phone", "other_phone"), phones, strict=False))
    values |= {
        name: getattr(kept, name) or getattr(other, name) for name in ("email", "source", "language", "needs", "is_hot")
    }
    values["notes"] = "\n".join(filter(None, (kept.notes, other.notes))) or None
    values["stage"] = max(kept.stage, other.stage, key=PROGRESS.index)
    spare = [
        other.name,
        *phones[2:],
        *(getattr(other, name) for name in ("email", "source") if getattr(other, name) != values[name]),
    ]
    spare.append(needs.in_words(other.needs) if other.needs != values["needs"] else "")
    return {name: value for name, value in values.items() if value != getattr(kept, name)}, list(filter(None, spare))


def merge(ctx: ToolContext, kept: Customer, other: Customer) -> None:
    values, spare = merged(kept, other)
    leads.close(ctx, other, None)
    if other.agent and not kept.agent:
        leads.close(ctx, kept, other.agent.name)
        ctx.db.change(kept, agent_id=other.agent_id)
    touched = [each.touched_at for each in (kept, other) if each.touched_at]
    moving.history_of(ctx.db, other, kept)
    ctx.db.remove(other)  # First, as a phone can be only one customer's.
    ctx.db.touched.remove(other)
    ctx.db.read_afresh()
    rules.note(ctx, kept, ", ".join(spare), "merged")
    save(ctx, kept, values | {"touched_at": max(touched, default=None)})
