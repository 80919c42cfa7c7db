"""Changing a customer's record by hand."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from store.brokerage.customers import Customer
from store.engine.tables import Json
from tools.customers import changing_needs, editing, rules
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

_Clearable: Any = Literal[*(name for name, each in FIELDS.items() if each.can_be_cleared)]
Emptied = Annotated[
    list[_Clearable],
    BeforeValidator(lambda value: alternatives(value) if isinstance(value, str) else value),
    about("details to empty"),
    Finder(emptied_fields),
]


@with_optional({name: each.argument for name, each in FIELDS.items()})
class NewDetails(Arguments):
    """What can be changed of a customer."""


def propose(
    ctx: ToolContext,
    found: Customer,
    details: NewDetails,
    note: str | None,
    agent: str | None,
    clear: Sequence[str],
    drop_needs: Sequence[str],
) -> Proposal:
    stated: Json = {FIELDS[name].column: {} if name == "needs" else None for name in clear}
    saved_needs = stated.get("needs", found.needs)
    stated |= editing.checked(ctx, details, found)
    if stated.get("needs") or drop_needs:
        stated["needs"] = changing_needs.changed(ctx.db, saved_needs, stated.get("needs", {}), drop_needs)
    elif "needs" not in clear:
        stated.pop("needs", None)  # A model wrote null for each of them.
    values: Json = {field: value for field, value in stated.items() if value != getattr(found, field)}
    if "stage" in values:
        editing.require_it_to_hold(ctx, found, values["stage"])
    taker = find_member(ctx, agent) if agent else None
    if taker and not ctx.access.may_reassign(found.agent_id, taker.id):
        if ctx.access.led:
            raise Refusal(WITHIN_THE_TEAM)
        raise Refusal(_("Only a manager, or their own agent, can hand a customer to another agent."))
    handover = Handover.of_a_customer(ctx, found, taker) if taker and taker.id != found.agent_id else None
    if not (values or note or handover):
        raise Refusal(_("That would change nothing in {name}'s record.", name=found.name))

    def apply() -> CustomerRecord:
        if note:
            rules.note(ctx, found, note)
            rules.touch(ctx, found)
        clashes = handover.apply().clashes if handover else []
        editing.save(ctx, found, values)
        return CustomerRecord.of(ctx, found).model_copy(update={"clashes": clashes})

    facts: dict[str, str] = {
        _("Customer"): found.name,
        **editing.differences(ctx, found, values),
        **filled({_("Note"): note}),
        **editing.consequences(ctx, found, values).facts,
    }
    if handover:
        facts |= {_("Agent"): handover.taker.name} | handover.facts()
        del facts[_("Customers")]
    needs = values.get("needs", found.needs)
    changed = [name for name in values if name != "needs"]
    changed += sorted(name for name in needs.keys() | found.needs.keys() if needs.get(name) != found.needs.get(name))
    changed += [*(["notes"] if note else []), *(["agent_id"] if handover else [])]
    return Proposal(_("Update customer"), facts, f"customer:{found.id}:{','.join(changed)}", apply)
