from store.chat.posts import Mail
from tools.customers import mail, rules
from tools.customers.arguments import Body, CustomerRef, Subject
from tools.customers.results import MailQueued
from tools.kit.context import ToolContext
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import View, links
from tools.language.phrases import _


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
