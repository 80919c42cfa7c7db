"""Checking, describing and saving a change to a customer's record, wherever it comes from."""

from store.brokerage import losses, stages
from store.brokerage.by_hand import including
from store.brokerage.customers import Customer, Stage
from store.brokerage.losses import Reason
from store.engine.tables import Json
from tools.customers import needs, rules
from tools.customers.events import Contacted, EmailChanged, Lost
from tools.customers.fields import BY_COLUMN, FIELDS
from tools.customers.losses import LABEL, REASON_NAMES
from tools.kit import clock, hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Change, Consequence
from tools.kit.results import Refusal
from tools.kit.spreading import Arguments
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _

LABELS = {column: each.label for column, each in BY_COLUMN.items()} | {"notes": _("Notes"), "lost_reason": LABEL}
_OUTWEIGHED = {
    Stage.WON: _("Their deal stands, so they are won. If it fell through, record that."),
    Stage.NEGOTIATING: _("They have a live offer, so they are negotiating. If it is off, withdraw it."),
    Stage.VIEWING: _("They have a viewing booked. If it is off, cancel it."),
}


def checked(ctx: ToolContext, given: Arguments, customer: Customer | None = None) -> Json:
    """The details that were given, by their columns. The phones are in their usual form, and nobody else has them."""
    values: Json = {FIELDS[name].column: value for name, value in filled(dict(given)).items()}
    if "name" in values:
        rules.require_a_name(values["name"])
    if "needs" in values:
        values["needs"] = values["needs"].stored(ctx)
    if "stage" in values:
        values["stage"] = Stage(values["stage"])
    for name in values.keys() & {"phone", "other_phone"}:
        values[name] = rules.normal_phone(ctx, values[name])
    require_contacts_of_their_own(ctx, values, customer)
    return values


def require_contacts_of_their_own(ctx: ToolContext, values: Json, customer: Customer | None) -> None:
    for name in values.keys() & {"phone", "other_phone"}:
        rules.refuse_duplicate(ctx, values[name], None, but=customer)
    first, second = (values.get(name) or getattr(customer, name, None) for name in ("phone", "other_phone"))
    if first and first == second:
        raise Refusal(_("The two phones would be the same."))
    if "email" in values and values["email"] != getattr(customer, "email", None):
        rules.refuse_duplicate(ctx, None, values["email"], but=customer)


def in_words(column: str, value: object) -> str:
    if column == "lost_reason" and value:
        return REASON_NAMES[Reason(str(value))]
    return BY_COLUMN[column].in_words(value) if column in BY_COLUMN else str(value or "") or _("none")


def differences(ctx: ToolContext, customer: Customer, values: Json) -> dict[str, str]:
    facts: dict[str, str] = {}
    for name, value in values.items():
        before = losses.reason_of(ctx.db, customer) if name == "lost_reason" else getattr(customer, name)
        change = wording.change(in_words(name, before), in_words(name, value))
        facts[LABELS[name]] = in_words(name, value) if name == "lost_reason" and not before else change
    if values.get("needs"):  # A gap in a long line is easily missed.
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
    return hooks.together([hooks.consequences(ctx, *events), _taking_back_a_loss(ctx, customer, values.get("stage"))])


def _taking_back_a_loss(ctx: ToolContext, customer: Customer, stage: Stage | None) -> Consequence:
    """A loss that a person takes back on the same day was a slip, so it is deleted."""
    is_reopened = customer.stage == Stage.LOST and stage not in (None, Stage.LOST)
    slip = losses.standing_since(ctx.db, customer.id, clock.midnight(ctx.today, ctx.zone)) if is_reopened else None
    if not slip:
        return Consequence()
    return Consequence({_("Today's loss"): _("Taken back. No report will count it.")}, lambda: ctx.db.remove(slip))


def save(ctx: ToolContext, customer: Customer, values: Json) -> None:
    following, stored = consequences(ctx, customer, values), dict(values)
    if stage := stored.pop("stage", None):
        stored |= {"stated_stage": stage, "stated_at": ctx.db.now}
        rules.note(ctx, customer, stage, "stage")
    reason = stored.pop("lost_reason", None)
    rules.change(ctx, customer, **stored)
    if stage == Stage.LOST:
        losses.record(ctx.db, [customer.id], reason)
    elif reason:
        losses.give_reason(ctx.db, customer.id, reason)
    if reason:  # No sheet overwrites it.
        ctx.db.change(customer, set_by_hand=including(customer.set_by_hand, ["lost_reason"]))
        ctx.db.touched.append(customer)
        ctx.db.journal.append({"table": "losses", "before": None, "after": {"reason": reason}})
    following.apply()
    rules.derive_stages(ctx, [customer.id])
    if stage and stage != Stage.NEW:
        hooks.consequences(ctx, Contacted(customer)).apply()
