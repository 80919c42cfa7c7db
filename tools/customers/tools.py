from typing import Annotated

from store.brokerage import viewings
from store.chat.posts import Mail
from store.engine.tables import Json
from tools.customers import mail, rules
from tools.customers.arguments import Body, CustomerDetail, CustomerRef, FirstNeeds, Name, NewName, NewNeeds, Subject
from tools.customers.results import CustomerRecord, CustomersViewing, MailQueued, name_of, needs_in_words
from tools.kit.arguments import Email, Note, Phone, about
from tools.kit.context import ToolContext
from tools.kit.members import Colleague, find_member
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import View, filled, links
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key

MOST_VIEWINGS = 10
MOST_NAMESAKES = 5
_LABELS = {"name": _("Name"), "phone": _("Phone"), "email": _("Email")}


@tool(
    "what is Sara's phone number?",
    "whose number is 01001234567?",
    "what does Omar want?",
    "show me her notes",
    "what do we have on Omar?",
    "بيانات العميلة سارة",
    cues="phone email note details number who customer",
)
def get_customer(ctx: ToolContext, customer: CustomerDetail) -> CustomerRecord:
    """Look up a customer, with their notes, needs and viewings."""
    found = rules.find_one(ctx, customer)
    theirs = viewings.between(ctx.db, None, customer_id=found.id)
    visible = [each for each in theirs if ctx.may_see(each.agent_id) or found.agent_id == ctx.user.id]
    record = CustomerRecord.of(found)
    record.agent = found.agent.name if found.agent else None
    record.viewings = [
        CustomersViewing(
            id=each.id,
            property=each.listing.ref,
            starts_at=each.starts_at.astimezone(ctx.zone),
            status=each.outcome or each.status,
            notes=each.notes,
        )
        for each in visible[-MOST_VIEWINGS:]
    ]
    return record


@tool(
    "new client Laila Mansour, phone 01098765432",
    "save Dina, email dina@example.com, note: from Facebook",
    "just met Hany Samir, 01002003004",
    "سجل عميل اسمه هشام عادل",
    cues="add",
)
def create_customer(
    ctx: ToolContext,
    name: Name,
    phone: Phone | None = None,
    email: Email | None = None,
    note: Note | None = None,
    needs: FirstNeeds | None = None,
) -> Proposal:
    """Add a customer."""
    if not rules.is_name(name):
        raise Refusal(_("Give the customer's name, and any phone or email apart from it."))
    phone = phone and rules.normal_phone(ctx, phone)
    rules.refuse_duplicate(ctx, phone, email)
    namesakes = rules.matching(ctx, name)
    same = [each for each in namesakes if key(each.name) == key(name)]
    if same and not (phone or email):
        reason = _("{name} is already a customer. If this is someone else, give a phone.", name=name)
        raise rules.refusal_naming(ctx, same, reason)
    wanted = needs.stored() if needs else {}

    def apply() -> CustomerRecord:
        return CustomerRecord.of(rules.add(ctx, name, phone=phone, email=email, notes=note, needs=wanted))

    facts = {
        _("Name"): name,
        _("Phone"): wording.phone(phone),
        _("Email"): email,
        _("Note"): note,
        _("Needs"): needs_in_words(wanted),
    }
    if namesakes:
        others = joined(", ", [name_of(ctx, each) for each in namesakes[:MOST_NAMESAKES]])
        facts[WARNING] = _("Not the same person as: {names}.", names=others)
    return Proposal(_("Add customer"), filled(facts), f"customer:{key(name)}", apply)


@tool(
    "change Omar's phone to 01112223334",
    "Sara's budget is now 6 million",
    "add a note to Omar: prefers evenings",
    "move Sara to Karim",
    "Omar has a new email",
    cues="change phone email note name assign price",
)
def update_customer(
    ctx: ToolContext,
    customer: CustomerRef,
    name: NewName | None = None,
    phone: Phone | None = None,
    email: Email | None = None,
    note: Annotated[Note | None, about("added to earlier notes")] = None,
    needs: NewNeeds | None = None,
    agent: Colleague | None = None,
) -> Proposal:
    """Change a customer's record."""
    found = rules.find_one(ctx, customer)
    given = filled({"name": name, "phone": phone and rules.normal_phone(ctx, phone), "email": email})
    values: Json = {field: value for field, value in given.items() if value != getattr(found, field)}
    rules.refuse_duplicate(ctx, values.get("phone"), values.get("email"), but=found)
    facts: dict[str, str] = {_("Customer"): found.name}
    for field, value in values.items():
        facts[_LABELS[field]] = wording.change(getattr(found, field) or _("none"), value)
    if note:
        values["notes"] = f"{found.notes}\n{note}" if found.notes else note
        facts[_("Note")] = note
    if needs and needs.stored() != found.needs:
        values["needs"] = needs.stored()
        facts[_("Needs")] = needs_in_words(needs.stored()) or _("none")
    if agent:
        if not ctx.user.is_manager:
            raise Refusal(_("Only a manager can hand a customer to another agent."))
        member = find_member(ctx, agent)
        values["agent_id"] = member.id
        facts[_("Agent")] = member.name
    if not values:
        raise Refusal(_("That would change nothing in {name}'s record.", name=found.name))

    def apply() -> CustomerRecord:
        ctx.db.change(found, **values, sound=rules.sound_of(name or found.name))
        return CustomerRecord.of(found)

    return Proposal(_("Update customer"), facts, f"customer:{found.id}:{','.join(values)}", apply)


@tool(
    "send Sara an email, subject: Keys, text: They are ready",
    "email Omar",
    "let him know by mail that we are late",
    cues="email send",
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
        return MailQueued(queued_for=address, name=found.name)

    facts: dict[str, str] = {_("To"): f"{found.name} ({address})", _("Subject"): subject, _("Text"): body}
    return Proposal(_("Send email"), facts, f"mail:{found.id}", apply)
