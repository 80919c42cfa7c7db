"""All that has happened with a customer, in one list."""

from collections.abc import Iterator
from datetime import datetime

from store.brokerage import deals, notes, offers, viewings
from store.brokerage.customers import Customer, Stage
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing
from store.engine.tables import from_mills
from tools.customers.results import STAGE_NAMES, VIEWING_WORDS
from tools.deals.closed import DEAL_STATES
from tools.deals.results import STATE_NAMES
from tools.kit.context import ToolContext
from tools.kit.views import page_after, page_of
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import shorten
from tools.pipeline.results import CustomerRecord, CustomersViewing, Happening

MOST_HAPPENINGS = 20
MOST_VIEWINGS = 10
LONGEST_NOTE = 300

Line = tuple[datetime, str, str | None]  # When, what and by whom.


def full_record(ctx: ToolContext, customer: Customer, page: int = 1) -> CustomerRecord:
    """A customer of the whole firm may have seen homes with a colleague. That stays the colleague's business."""

    def is_visible(agent_id: int) -> bool:
        return ctx.may_see(agent_id) or customer.agent_id == ctx.user.id

    db, record = ctx.db, CustomerRecord.of(ctx, customer)
    seen = [each for each in viewings.between(db, None, customer_id=customer.id) if is_visible(each.agent_id)]
    lines: list[Line] = [(customer.added_at, _("Added"), None)] if customer.added_at else []
    lines += [(each.at, _noted(each), each.author.name) for each in notes.of(db, customer.id)]
    lines += [(each.starts_at, _viewed(ctx, each), each.agent.name) for each in seen]
    for offer in (each for each in reversed(offers.matching(db, customer_id=customer.id)) if is_visible(each.agent_id)):
        lines += _haggling(offer)
    for deal in (each for each in deals.matching(db, customer_id=customer.id) if is_visible(each.agent_id)):
        price = wording.money(from_mills(deal.price_mills), deal.currency, deal.period)
        closed = _("Deal on {ref} at {price}", ref=deal.listing.ref, price=price)
        lines.append((deal.closed_at, joined(" · ", [closed, DEAL_STATES[deal.status]]), deal.agent.name))
    latest = page_of(sorted(lines, key=lambda line: line[0])[::-1], page, MOST_HAPPENINGS)
    if len(lines) > MOST_HAPPENINGS:
        record.timeline_total, record.next_page = len(lines), page_after(page, MOST_HAPPENINGS, len(lines))
    record.timeline = [Happening(at=at.astimezone(ctx.zone), what=what, by=by) for at, what, by in latest]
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
        case "merged":
            return _("Merged with another record: {details}", details=note.text)
    return shorten(note.text, LONGEST_NOTE)


def _viewed(ctx: ToolContext, viewing: Viewing) -> str:
    at = _("Viewing of {ref} at {time:%H:%M}", ref=viewing.listing.ref, time=viewing.starts_at.astimezone(ctx.zone))
    return joined(
        " · ", [at, VIEWING_WORDS[viewing.outcome or viewing.status], shorten(viewing.notes or "", LONGEST_NOTE)]
    )


def _haggling(offer: Offer) -> Iterator[Line]:
    rounds = offer.rounds or [{"by": "buyer", "mills": offer.amount_mills, "at": offer.made_at.isoformat()}]
    for each in rounds:
        about = {"ref": offer.listing.ref, "amount": wording.money(from_mills(each["mills"]), offer.currency)}
        is_a_bid = each["by"] == "buyer"
        said = (
            _("Offered {amount} for {ref}", **about) if is_a_bid else _("The seller of {ref} asked {amount}", **about)
        )
        ending = STATE_NAMES[offer.status] if each is rounds[-1] else None
        yield datetime.fromisoformat(each["at"]), joined(" · ", [said, ending]), offer.agent.name
