"""The tools for customers."""

from typing import Annotated

from store.brokerage import calls, customers, stages
from store.brokerage.customers import IS_HOT, OPEN, Stage
from store.chat.posts import Mail
from store.engine.db import Condition
from store.firm.access import Rank
from tools.customers import adding, campaigns, erasure, filters, mail, matches, merging, rules, timeline, updating
from tools.customers.adding import NOBODY, FirstDetails
from tools.customers.arguments import (
    Body,
    CustomerDetail,
    CustomerRef,
    CustomerToErase,
    FirstAgent,
    LeadSource,
    Name,
    NoteOrCall,
    RecordKept,
    RecordMerged,
    SilentDays,
    StageFilter,
    Subject,
    WhoseCustomers,
)
from tools.customers.campaigns import Advert, Campaign
from tools.customers.changing_needs import DroppedNeeds
from tools.customers.records import CustomerList, CustomerRecord, CustomerRow
from tools.customers.results import MailQueued
from tools.customers.updating import Emptied, History, NewDetails
from tools.customers.wanting import Wanting
from tools.kit.arguments import Note, about
from tools.kit.context import ToolContext
from tools.kit.members import Colleague
from tools.kit.people import whose
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.spreading import Spread
from tools.kit.views import View, filled, links, page_after
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import rules as listings
from tools.listings.arguments import ListingFilter, Page

PAGE = 10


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


@tool(
    "what is Sara's phone number?",
    "whose number is 01001234567?",
    "what does Omar want?",
    "show me her notes",
    "what do we have on Omar?",
    "بيانات العميلة سارة",
    daily=True,
)
def get_customer(ctx: ToolContext, customer: CustomerDetail, page: Page = 1) -> CustomerRecord:
    """Look up a customer, with their needs and their timeline."""
    return timeline.full_record(ctx, rules.find_one(ctx, customer), page)


@tool(
    "my hot clients",
    "who haven't I called for two weeks?",
    "who would want this flat?",
    "show the leads from Facebook",
    "leads from the Winter campaign",
    "عملائي اللي مكلمتهمش من أسبوعين",
    daily=True,
)
def list_customers(
    ctx: ToolContext,
    wanting: Annotated[Wanting, Spread()],
    stage: StageFilter | None = None,
    source: LeadSource | None = None,
    campaign: Campaign | None = None,
    agent: Annotated[WhoseCustomers | None, about('or "nobody"')] = None,
    silent_days: SilentDays | None = None,
    for_property: Annotated[ListingFilter | None, about("those whose needs this ref meets")] = None,
    page: Page = 1,
) -> CustomerList:
    """List customers, the most recently in touch first. By the area, purpose or budget of their needs, the newest."""
    by_needs = wanting.as_arguments()
    at_stage = stage or ("open" if silent_days or by_needs else None)
    where = conditions_for(ctx, at_stage, source, agent, silent_days)
    if campaign:
        where.append(campaigns.came_by(ctx.db, campaign))
    size = ctx.page_size(PAGE)
    skipped = (page - 1) * size
    if for_property or by_needs:
        ids = by_their_needs(ctx, where, wanting, for_property)
        newest_first = ids[::-1]
        total, found = len(ids), customers.with_ids(ctx.db, newest_first[skipped : skipped + size])
    else:
        total = customers.count(ctx.db, *where)
        found = customers.page(ctx.db, where, skipped, size, coldest_first=bool(silent_days))
    asked = {"stage": stage, "source": source, "agent": agent, "silent_days": silent_days, "for_property": for_property}
    shown = [CustomerRow.of(ctx, each) for each in found]
    arguments = filled(asked | {"campaign": campaign}) | by_needs
    said = filters.in_words(ctx, at_stage, agent, silent_days, [source, campaign, for_property], wanting)
    return CustomerList(
        total=total, results=shown, next_page=page_after(page, size, total), arguments=arguments, filters=said
    )


@tool(
    "new client Laila Mansour, phone 01098765432",
    "save Dina, email dina@example.com, note: from Facebook",
    "just met Hany Samir, 01002003004",
    "سجل عميل اسمه هشام عادل",
    folded_into="save_customer",
)
def create_customer(
    ctx: ToolContext,
    name: Name,
    details: Annotated[FirstDetails, Spread()],
    note: Note | None = None,
    agent: FirstAgent | None = None,
    campaign: Campaign | None = None,
    advert: Advert | None = None,
) -> Proposal:
    """Add a customer."""
    return adding.propose(ctx, name, details, note, agent, campaign, advert)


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
    folded_into="save_customer",
)
def update_customer(
    ctx: ToolContext,
    customer: CustomerRef,
    details: Annotated[NewDetails, Spread()],
    history: Annotated[History, Spread()],
    note: NoteOrCall | None = None,
    agent: Annotated[Colleague | None, about("who takes them over, with their viewings")] = None,
    clear: Emptied | None = None,
    drop_needs: DroppedNeeds | None = None,
) -> Proposal:
    """Change a customer's record, or give them to a colleague."""
    found = rules.find_one(ctx, customer)
    return updating.propose(ctx, found, details, history, note, agent, clear or [], drop_needs or [])


@tool("Ahmed Hassan and Ahmed Hussein are the same person, merge them")
def merge_customers(ctx: ToolContext, customer: RecordKept, other: RecordMerged) -> Proposal:
    """Merge two records of the same person."""
    kept, gone = rules.find_one(ctx, customer), rules.find_one(ctx, other)
    if kept is gone:
        raise Refusal(_("Those are one record already."))
    return merging.propose(ctx, kept, gone)


@tool(
    "erase Sara for good",
    "delete the client Omar and all his data",
    "امسح بيانات العميلة سارة نهائي",
    needs=Rank.MANAGER,
)
def erase_customer(ctx: ToolContext, customer: CustomerToErase) -> Proposal:
    """Erase a customer and all that names them, for good."""
    return erasure.propose(ctx, rules.find_one(ctx, customer))


def conditions_for(
    ctx: ToolContext, stage: str | None, source: str | None, agent: str | None, silent_days: int | None
) -> list[Condition]:
    where = _of_an_agent(ctx, agent)
    if stage == "hot":
        where.append(IS_HOT)
    elif stage == "uncalled":
        where += [*customers.those(stage=Stage.NEW), calls.never_made()]
    elif stage:
        where += customers.those(stage=OPEN if stage == "open" else Stage(stage))
    if source:
        where += customers.those(source=tuple(each for each in customers.sources(ctx.db) if key(each) == key(source)))
    if silent_days:
        where.append(stages.is_stale(ctx.db.now, silent_days))
    return where


def by_their_needs(ctx: ToolContext, where: list[Condition], wanting: Wanting, ref: str | None) -> list[int]:
    if not ref:
        return wanting.among(ctx, where)
    ids = matches.who_would_want(ctx.db, listings.find(ctx.db, ref), where)
    return sorted(set(ids).intersection(wanting.among(ctx, where))) if wanting.as_arguments() else ids


def _of_an_agent(ctx: ToolContext, agent: str | None) -> list[Condition]:
    visible = [customers.visible_to(ctx.access.agent_ids)]
    if not agent:
        return visible
    if agent.lower() in NOBODY:
        return [*visible, customers.without_an_agent()]
    return customers.those(agent_id=whose(ctx, agent).ids)
