"""Changing a customer's record by hand."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from store.brokerage.customers import Customer, Stage
from store.brokerage.losses import reason_of
from store.engine.tables import Json
from store.firm.members import Member
from tools.customers import campaigns, changing_needs, editing, losses, rules
from tools.customers.detail_finders import emptied_fields
from tools.customers.fields import FIELDS
from tools.customers.handover import Handover
from tools.customers.records import CustomerRecord
from tools.kit.arguments import about, alternatives
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.members import find_member
from tools.kit.people import WITHIN_THE_TEAM
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Arguments, with_optional
from tools.kit.views import filled
from tools.language.phrases import _

_Clearable: Any = Literal[*(name for name, each in FIELDS.items() if each.can_be_cleared), *campaigns.LABELS]
Emptied = Annotated[
    list[_Clearable],
    BeforeValidator(lambda value: alternatives(value) if isinstance(value, str) else value),
    about("details to empty"),
    Finder(emptied_fields),
]


@with_optional({name: each.argument for name, each in FIELDS.items()})
class NewDetails(Arguments):
    """What can be changed of a customer."""


class History(Arguments):
    """What is said of how they came and why they went. Those are rows of their own."""

    campaign: campaigns.Campaign | None = None
    advert: campaigns.Advert | None = None
    lost_reason: losses.LostReason | None = None


def propose(
    ctx: ToolContext,
    found: Customer,
    details: NewDetails,
    history: History,
    note: str | None,
    agent: str | None,
    clear: Sequence[str],
    drop_needs: Sequence[str],
) -> Proposal:
    stated: Json = {FIELDS[name].column: {} if name == "needs" else None for name in clear if name in FIELDS}
    saved_needs = stated.get("needs", found.needs)
    stated |= editing.checked(ctx, details, found)
    if stated.get("needs") or drop_needs:
        stated["needs"] = changing_needs.changed(ctx.db, saved_needs, stated.get("needs", {}), drop_needs)
    elif "needs" not in clear:
        stated.pop("needs", None)  # A model wrote null for each of them.
    values: Json = {field: value for field, value in stated.items() if value != getattr(found, field)}
    if "stage" in values:
        editing.require_it_to_hold(ctx, found, values["stage"])
    if history.lost_reason:
        values |= _why_lost(ctx, found, values.get("stage", found.stage), history.lost_reason)
        note = "\n".join(filter(None, [losses.free_words(history.lost_reason), note])) or None
    emptied = {name: None for name in clear if name in campaigns.LABELS}
    came_by = campaigns.correction(ctx, found, emptied | filled(history.model_dump(include=set(campaigns.LABELS))))
    taker = find_member(ctx, agent) if agent else None
    handover = handover_to(ctx, found, taker)
    if not (values or note or handover or came_by.facts):
        raise Refusal(_("That would change nothing in {name}'s record.", name=found.name))

    is_lost_now = values.get("stage") == Stage.LOST

    def apply() -> CustomerRecord:
        if note:
            rules.note(ctx, found, note)
            rules.touch(ctx, found)
        clashes = handover.apply().clashes if handover else []
        editing.save(ctx, found, values)
        came_by.apply()
        return CustomerRecord.of(ctx, found).model_copy(update={"clashes": clashes, "is_just_lost": is_lost_now})

    facts: dict[str, str] = {
        _("Customer"): found.name,
        **editing.differences(ctx, found, values),
        **came_by.facts,
        **filled({_("Note"): note}),
        **editing.consequences(ctx, found, values).facts,
    }
    facts |= handover_facts(handover)
    others = {"notes": note, "agent_id": handover, "campaign": came_by.facts}
    changed = [*_names_of(found, values), *filled(others)]
    return Proposal(_("Update customer"), facts, f"customer:{found.id}:{','.join(changed)}", apply)


def handover_to(ctx: ToolContext, customer: Customer, taker: Member | None) -> Handover | None:
    """None if their agent stays. Refuses a caller who may not move them."""
    if taker and not ctx.access.may_reassign(customer.agent_id, taker.id):
        if ctx.access.led:
            raise Refusal(WITHIN_THE_TEAM)
        raise Refusal(_("Only a manager, or their own agent, can hand a customer to another agent."))
    return Handover.of_a_customer(ctx, customer, taker) if taker and taker.id != customer.agent_id else None


def handover_facts(handover: Handover | None) -> dict[str, str]:
    """For the card of one customer, on which their number is no news."""
    if not handover:
        return {}
    facts = {_("Agent"): handover.taker.name} | handover.facts()
    del facts[_("Customers")]
    return facts


def _why_lost(ctx: ToolContext, found: Customer, stage: Stage, written: str) -> Json:
    """A reason alone loses nobody, as its button may be pressed after they have come back."""
    if stage != Stage.LOST:
        raise Refusal(_("{name} is not marked as lost.", name=found.name), hint="If they are, give `stage` too.")
    reason = losses.reason_in(written)
    return {} if reason == reason_of(ctx.db, found) else {"lost_reason": reason}


def _names_of(found: Customer, values: Json) -> list[str]:
    """Of what would change. A card with a reason for a loss replaces one with the loss alone."""
    needs = values.get("needs", found.needs)
    changed = dict.fromkeys("stage" if name == "lost_reason" else name for name in values if name != "needs")
    return [*changed, *sorted(name for name in {*needs, *found.needs} if needs.get(name) != found.needs.get(name))]
