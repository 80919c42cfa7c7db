"""The tools for customers."""

from datetime import timedelta
from typing import Annotated

from store.brokerage import customers
from store.brokerage.customers import IS_HOT, OPEN, Stage
from store.chat.posts import Mail
from store.engine.db import Condition
from store.engine.tables import Json
from store.firm.members import Member
from tools.customers import editing, enquiries, mail, matches, merging, rules, timeline
from tools.customers.arguments import (
    Body,
    CustomerDetail,
    CustomerRef,
    Emptied,
    FirstAgent,
    Hot,
    Language,
    LeadSource,
    Name,
    NewName,
    NoteOrCall,
    OtherPhone,
    RecordKept,
    RecordMerged,
    SilentDays,
    StageFilter,
    StageName,
    Subject,
    WhoseCustomers,
)
from tools.customers.events import Added
from tools.customers.handover import Handover
from tools.customers.needs import FirstNeeds, NewNeeds
from tools.customers.records import CustomerList, CustomerRecord, CustomerRow
from tools.customers.results import MailQueued, name_of
from tools.kit import hooks
from tools.kit.arguments import Email, Note, Phone, about
from tools.kit.context import ToolContext
from tools.kit.homes import UNSAID
from tools.kit.hooks import Consequence
from tools.kit.members import Colleague, find_member, whose
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import View, filled, links, page_after
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, Page


@tool(
    "send Sara an email, subject: Keys, text: They are ready",
    "email Omar",
    "let him know by mail that we are late",
)
def send_email(ctx: ToolContext, customer: CustomerRef, subject: Subject, body: Body) -> Proposal:
    """Email a stored customer in plain text. If that cannot be done, gives a WhatsApp link."""
    if "@" in customer and not rules.matching(ctx, customer):
        raise Refusal(_("Mail goes only to a stored customer, and none of yours has that address."))
    found = rules.find_one(ctx, customer)
    address = mail.address_of(ctx, found)
    if not address:
        cause = _("Mail is not set up") if found.email else _("{name} has no email address", name=found.name)
        reason = _("{cause}, so nothing was sent. Here is the text to paste.", cause=cause)
        whatsapp = mail.whatsapp_link(found, body)
        shown = View(facts={_("Text"): body}, links=links((_("WhatsApp"), whatsapp)))
        raise Refusal(reason, shown=shown, text_to_paste=body, whatsapp=whatsapp)

    def apply() -> MailQueued:
        mail.send(ctx, found, Mail(to=address, name=found.name, subject=subject, body=body))
        rules.note(ctx, found, subject, "mail")
        rules.touch(ctx, found)
        return MailQueued(queued_for=address, name=found.name)

    facts: dict[str, str] = {_("To"): f"{found.name} ({address})", _("Subject"): subject, _("Text"): body}
    return Proposal(_("Send email"), facts, f"mail:{found.id}", apply)


PAGE = 10
MOST_NAMESAKES = 5
NOBODY = ("nobody", "none", "unassigned")


@tool(
    "what is Sara's phone number?",
    "whose number is 01001234567?",
    "what does Omar want?",
    "show me her notes",
    "what do we have on Omar?",
    "بيانات العميلة سارة",
)
def get_customer(ctx: ToolContext, customer: CustomerDetail, page: Page = 1) -> CustomerRecord:
    """Look up a customer, with their needs and their timeline."""
    return timeline.full_record(ctx, rules.find_one(ctx, customer), page)


@tool(
    "my hot clients",
    "who haven't I called for two weeks?",
    "who would want this flat?",
    "show the leads from Facebook",
    "عملائي اللي مكلمتهمش من أسبوعين",
)
def list_customers(
    ctx: ToolContext,
    stage: StageFilter | None = None,
    source: LeadSource | None = None,
    agent: Annotated[WhoseCustomers | None, about('or "nobody"')] = None,
    silent_days: SilentDays | None = None,
    for_property: Annotated[ListingFilter | None, about("those whose needs this ref meets")] = None,
    page: Page = 1,
) -> CustomerList:
    """List customers, the most recently in touch first."""
    where = _of_an_agent(ctx, agent)
    if stage == "hot":
        where.append(IS_HOT)
    elif stage or silent_days:
        where += customers.those(stage=OPEN if stage in (None, "open") else Stage(stage or ""))
    if source:
        where += customers.those(source=tuple(each for each in customers.sources(ctx.db) if key(each) == key(source)))
    if silent_days:
        where.append(customers.untouched_since(ctx.db.now - timedelta(silent_days)))
    skipped = (page - 1) * PAGE
    if for_property:
        ids = matches.who_would_want(ctx.db, listings.find(ctx.db, for_property), where)
        newest_first = ids[::-1]
        total, found = len(ids), list(reversed(customers.with_ids(ctx.db, newest_first[skipped : skipped + PAGE])))
    else:
        total = customers.count(ctx.db, *where)
        found = list(customers.page(ctx.db, where, skipped, PAGE, coldest_first=bool(silent_days)))
    asked = {"stage": stage, "source": source, "agent": agent, "silent_days": silent_days, "for_property": for_property}
    shown = [CustomerRow.of(ctx, each) for each in found]
    return CustomerList(total=total, results=shown, next_page=page_after(page, PAGE, total), arguments=filled(asked))


@tool(
    "new client Laila Mansour, phone 01098765432",
    "save Dina, email dina@example.com, note: from Facebook",
    "just met Hany Samir, 01002003004",
    "سجل عميل اسمه هشام عادل",
)
def create_customer(
    ctx: ToolContext,
    name: Name,
    phone: Phone | None = None,
    other_phone: OtherPhone | None = None,
    email: Email | None = None,
    note: Note | None = None,
    needs: FirstNeeds | None = None,
    stage: Annotated[StageName | None, UNSAID] = None,
    source: LeadSource | None = None,
    language: Language | None = None,
    agent: FirstAgent | None = None,
) -> Proposal:
    """Add a customer."""
    if not rules.is_name(name):
        raise Refusal(_("Give the customer's name, and any phone or email apart from it."))
    given = {"phone": phone, "other_phone": other_phone, "email": email, "needs": needs and needs.stored(ctx)}
    if phone and (lost := enquiries.lost_customer(ctx, phone)):
        return enquiries.propose(ctx, lost, note)
    values = editing.checked(ctx, given | {"stage": stage and Stage(stage), "source": source, "language": language})
    namesakes = rules.matching(ctx, name)
    same = [each for each in namesakes if key(each.name) == key(name)]
    if same and not (phone or email):
        reason = _("{name} is already a customer. If this is someone else, give a phone.", name=name)
        raise rules.refusal_naming(ctx, same, reason)
    ctx.db.has_shown_secrets = True
    keeper = _keeper(ctx, agent)
    new_ids: list[int] = []
    is_a_lead = not keeper and stage in (None, "new")
    offering = hooks.consequences(ctx, Added(1, new_ids)) if is_a_lead else Consequence()

    def apply() -> CustomerRecord:
        added = rules.add(ctx, name, **values, agent_id=ctx.user.id if keeper is ctx.user else None)
        if note:
            rules.note(ctx, added, note)
        if keeper and keeper is not ctx.user:
            Handover.of_a_customer(ctx, added, keeper).apply()
        ctx.db.read_afresh()
        record = CustomerRecord.of(ctx, added)
        new_ids.append(added.id)
        offering.apply()
        record.note = offering.summary.get("note", "")
        return record

    facts: dict[str, str] = {
        _("Name"): name,
        **{editing.LABELS[each]: editing.in_words(each, values[each]) for each in values},
    }
    facts |= filled({_("Note"): note, _("Agent"): keeper.name if keeper and agent else None})
    facts |= offering.facts
    if namesakes:
        others = joined(", ", [name_of(ctx, each) for each in namesakes[:MOST_NAMESAKES]])
        facts[WARNING] = _("Not the same person as: {names}.", names=others)
    return Proposal(_("Add customer"), filled(facts), f"customer:{key(name)}", apply)


@tool(
    "change Omar's phone to 01112223334",
    "Sara's budget is now 6 million",
    "add a note to Omar: prefers evenings",
    "give Sara to Karim",
    "move Sara to Karim",
    "remove Omar's email",
    "Omar has a new email",
    "mark Omar as lost",
    "spoke to Sara, she is away",
)
def update_customer(
    ctx: ToolContext,
    customer: CustomerRef,
    name: NewName | None = None,
    phone: Phone | None = None,
    other_phone: OtherPhone | None = None,
    email: Email | None = None,
    note: NoteOrCall | None = None,
    needs: NewNeeds | None = None,
    stage: StageName | None = None,
    hot: Hot | None = None,
    source: LeadSource | None = None,
    language: Language | None = None,
    agent: Colleague | None = None,
    clear: Emptied | None = None,
) -> Proposal:
    """Change a customer's record, or give them to a colleague."""
    found = rules.find_one(ctx, customer)
    given: Json = {"name": name, "phone": phone, "other_phone": other_phone, "email": email, "is_hot": hot}
    given |= {"stage": stage and Stage(stage), "source": source, "language": language}
    stated: Json = {each: {} if each == "needs" else None for each in clear or ()}
    stated |= editing.checked(ctx, given, found)
    stated |= {"needs": needs.stored(ctx)} if needs else {}
    values: Json = {field: value for field, value in stated.items() if value != getattr(found, field)}
    if "stage" in values:
        editing.require_it_to_hold(ctx, found, values["stage"])
    taker = find_member(ctx, agent) if agent else None
    if taker and not ctx.user.is_manager and found.agent_id != ctx.user.id:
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
    changed = [*values, *(["notes"] if note else []), *(["agent_id"] if handover else [])]
    return Proposal(_("Update customer"), facts, f"customer:{found.id}:{','.join(changed)}", apply)


@tool(
    "Ahmed Hassan and Ahmed Hussein are the same person, merge them",
)
def merge_customers(ctx: ToolContext, customer: RecordKept, other: RecordMerged) -> Proposal:
    """Make one record of two that are of the same person."""
    kept, gone = rules.find_one(ctx, customer), rules.find_one(ctx, other)
    if kept is gone:
        raise Refusal(_("Those are one record already."))
    return merging.propose(ctx, kept, gone)


def _of_an_agent(ctx: ToolContext, agent: str | None) -> list[Condition]:
    visible = [customers.visible_to(ctx.only_agent_id)]
    if not agent:
        return visible
    if agent.lower() in NOBODY:
        return [*visible, customers.without_an_agent()]
    member = whose(ctx, agent, _("Only a manager can see a colleague's customers."))
    return customers.those(agent_id=member and member.id)


def _keeper(ctx: ToolContext, agent: str | None) -> Member | None:
    if not agent:
        return ctx.user if ctx.own_agent_id else None
    return None if agent.lower() in NOBODY else find_member(ctx, agent)
