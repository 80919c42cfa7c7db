"""All that has happened with a customer, in one list."""

from store.brokerage import enquiries, notes, viewings
from store.brokerage.customers import Customer, Stage
from store.brokerage.notes import CustomerNote
from tools.customers import rules
from tools.customers.enquiry_rows import EnquiryRow
from tools.customers.events import FactsWanted, Line, TimelineWanted
from tools.customers.records import CustomerRecord, CustomersViewing, Happening
from tools.customers.results import STAGE_NAMES
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.views import page_after, page_of
from tools.language.phrases import _, joined
from tools.language.text import shorten

MOST_HAPPENINGS = 20
MOST_VIEWINGS = 10
MOST_ENQUIRIES = 3
LONGEST_NOTE = 300


def full_record(ctx: ToolContext, customer: Customer, page: int = 1) -> CustomerRecord:
    db, record = ctx.db, CustomerRecord.of(ctx, customer)
    lines = [Line(customer.added_at, _("Added"))] if customer.added_at else []
    lines += [Line(each.at, _noted(each), each.author.name) for each in notes.of(db, customer.id)]
    for of_a_noun in reversed(hooks.answers(ctx, TimelineWanted(customer))):  # Viewings, then offers, then deals.
        lines += of_a_noun
    record.also = {label: fact for each in hooks.answers(ctx, FactsWanted(customer)) for label, fact in each.items()}
    theirs = viewings.between(db, None, customer_id=customer.id)
    seen = [each for each in theirs if rules.sees_dealings(ctx, customer, each.agent_id)]
    latest = page_of(sorted(lines, key=lambda line: line.at)[::-1], page, MOST_HAPPENINGS)
    if len(lines) > MOST_HAPPENINGS:
        record.timeline_total, record.next_page = len(lines), page_after(page, MOST_HAPPENINGS, len(lines))
    record.timeline = [Happening(at=at.astimezone(ctx.zone), what=what, by=by) for at, what, by in latest]
    record.enquiries = [EnquiryRow.of(each, ctx.zone) for each in enquiries.of(db, customer.id)[::-1][:MOST_ENQUIRIES]]
    record.viewings_total = len(seen) if len(seen) > MOST_VIEWINGS else None
    record.viewings = [
        CustomersViewing(
            id=each.id,
            property=each.listing.ref,
            starts_at=each.starts_at.astimezone(ctx.zone),
            status=each.outcome or each.status,
            notes=each.notes,
        )
        for each in seen[-MOST_VIEWINGS:]
    ]
    return record


def _noted(note: CustomerNote) -> str:
    match note.kind:
        case "stage":
            return _("Marked as {stage}", stage=STAGE_NAMES[Stage(note.text)])
        case "agent":
            return _("Now with {agent}", agent=note.text)
        case "mail":
            return _("Emailed: {subject}", subject=note.text)
        case "shared":
            return _("Prepared for WhatsApp: {refs}", refs=note.text)
        case "enquiry":
            return joined(": ", [_("Enquired again"), shorten(note.text, LONGEST_NOTE)])
        case "merged":
            return _("Merged with another record: {details}", details=note.text)
    return shorten(note.text, LONGEST_NOTE)
