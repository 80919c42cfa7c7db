"""Adding a customer by hand."""

from dataclasses import replace

from store.brokerage.customers import Customer
from store.firm.members import Member
from tools.customers import campaigns, editing, enquiries, rules, updating
from tools.customers.campaigns import CameBy
from tools.customers.events import Added
from tools.customers.fields import BY_COLUMN, FIELDS
from tools.customers.handover import Handover
from tools.customers.records import CustomerRecord
from tools.customers.results import name_of
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.members import find_member
from tools.kit.results import WARNING, Proposal, Result
from tools.kit.spreading import Arguments, with_optional
from tools.kit.views import filled
from tools.language.phrases import _, joined
from tools.language.text import key

MOST_NAMESAKES = 5
NOBODY = ("nobody", "none", "unassigned")
_KEPT_ON_RETURN = {"phone", "stage", "source"}  # When a known customer is added again.
_TYPES = {name: each.argument if each.first_argument is True else each.first_argument for name, each in FIELDS.items()}


@with_optional(filled(_TYPES))
class FirstDetails(Arguments):
    """What can be said of a new customer."""


def propose(
    ctx: ToolContext,
    name: str,
    details: FirstDetails,
    note: str | None,
    agent: str | None,
    campaign: str | None = None,
    advert: str | None = None,
) -> Proposal:
    rules.require_a_name(name)
    phone, email, stage = (getattr(details, each) for each in ("phone", "email", "stage"))
    came_by = CameBy(dict(details)["source"], campaign, advert)
    if phone and (known := enquiries.returning(ctx, name, phone, came_by)):
        handover = updating.handover_to(ctx, known, _first_agent(ctx, agent)) if agent else None
        return _enquiring_again(ctx, known, details, note, came_by, handover)
    if phone:
        rules.refuse_duplicate(ctx, rules.normal_phone(ctx, phone), None, enquiry=filled(came_by._asdict()))
    values = filled(editing.checked(ctx, details))
    namesakes = rules.matching(ctx, name)
    same = [each for each in namesakes if key(each.name) == key(name)]
    if same and not (phone or email):
        reason = _("{name} is already a customer. If this is someone else, give a phone.", name=name)
        raise rules.refusal_naming(ctx, same, reason)
    ctx.db.has_shown_secrets = True
    taker = _first_agent(ctx, agent)
    new_ids: list[int] = []
    is_a_lead = not taker and stage in (None, "new")
    offering = hooks.consequences(ctx, Added(1, new_ids, [values.get("source")])) if is_a_lead else Consequence()

    def apply() -> CustomerRecord:
        added = rules.add(ctx, name, **values, agent_id=ctx.user.id if taker is ctx.user else None)
        if campaign or advert:
            campaigns.add(ctx, added, came_by)
        if note:
            rules.note(ctx, added, note)
        if taker and taker is not ctx.user:
            Handover.of_a_customer(ctx, added, taker).apply()
        ctx.db.read_afresh()
        record = CustomerRecord.of(ctx, added)
        new_ids.append(added.id)
        offering.apply()
        record.note = offering.summary.get("note", "")
        return record

    facts: dict[str, str] = {_("Name"): name}
    facts |= {BY_COLUMN[column].label: BY_COLUMN[column].in_words(value) for column, value in values.items()}
    facts |= came_by.facts()
    facts |= filled({_("Note"): note, _("Agent"): taker.name if taker and agent else None})
    facts |= offering.facts
    if namesakes:
        others = joined(", ", [name_of(ctx, each) for each in namesakes[:MOST_NAMESAKES]])
        facts[WARNING] = _("Is this someone other than {names}? If not, reject this card.", names=others)
    return Proposal(_("Add customer"), filled(facts), f"customer:{key(name)}", apply)


def _enquiring_again(
    ctx: ToolContext,
    known: Customer,
    details: FirstDetails,
    note: str | None,
    came_by: CameBy,
    handover: Handover | None,
) -> Proposal:
    stated = filled(editing.checked(ctx, details, known))
    again = enquiries.propose(
        ctx, known, note, came_by, {name: stated[name] for name in stated.keys() - _KEPT_ON_RETURN}
    )

    def apply() -> Result:
        if handover:
            handover.apply()
            ctx.db.read_afresh()
        return again.apply()

    facts = again.facts | updating.handover_facts(handover)
    if handover:
        facts.pop(_("To be told"), None)  # It names the agent whom they are leaving.
    return replace(again, facts=facts, apply=apply)


def _first_agent(ctx: ToolContext, agent: str | None) -> Member | None:
    if not agent:
        return ctx.user if ctx.own_agent_id else None
    return None if agent.lower() in NOBODY else find_member(ctx, agent)
