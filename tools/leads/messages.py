"""What agents and managers are told of a lead. The lead's own words are only ever shown, as inert text."""

from collections.abc import Sequence
from datetime import UTC

from store.brokerage import customers, enquiries, notes
from store.brokerage.assignments import Assignment, Way
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.chat import outbox
from store.chat.posts import Announcement, Notice
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import access
from store.firm.members import Member
from tools.calls import buttons
from tools.customers import mail, needs
from tools.customers.enquiry_rows import STRANGERS_WORDS, EnquiryRow
from tools.customers.handover import MOST_NAMED
from tools.kit import notices
from tools.kit.context import ToolContext
from tools.kit.views import Action, Link, View, filled, only_the_first
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import one_line, shorten
from tools.leads import matches

# These keep it to one message, which can later be redrawn without the phone.
LONGEST_LINE = 150
LONGEST_NOTE = 400

NOBODY_AT_WORK = _("Its rule has no agent who is at work.")
NO_RULE = _("No rule says who gets leads from this source.")


def topic(assignment: Assignment) -> str:
    return f"assignment:{assignment.id}"


def in_minutes(minutes: int) -> str:
    return plural("{n} minute", "{n} minutes", minutes)


def new_lead(ctx: ToolContext, lead: Customer, enquiry: Enquiry | None, assignment: Assignment, why: str) -> View:
    facts = _facts(ctx.db, lead, enquiry) | filled({_("Matches"): matches.in_words(ctx.db, lead, enquiry)})
    actions, deadline = buttons.outcomes(lead), []
    if assignment.way == Way.MANAGER:
        actions.append(_give(lead))
    if assignment.due_at:
        due = assignment.due_at.astimezone(ctx.zone)
        by = {"time": f"{due:%H:%M}", "day": wording.day_with_weekday(due.date())}
        if assignment.way == Way.BY_HAND:
            deadline.append(_("Note a call or a message by {time} on {day}, or the managers are told.", **by))
        else:
            deadline.append(_("Note a call or a message by {time} on {day}, or it is passed on.", **by))
    links = ways_to_reply(lead, enquiry)
    return View(_("New lead"), why, facts, notes=[*deadline], links=links, actions=actions, is_card=True)


def ask_the_managers(db: Db, lead: Customer, why: str) -> None:
    facts = _facts(db, lead, latest_enquiry(db, lead))
    view = View(_("A lead is waiting"), why, facts, actions=[_give(lead)], is_card=True)
    notices.tell_each(db, access.office(db), view, [lead.id], news=news_of(lead) | {"about": STRANGERS_WORDS})


def ask_about_many(db: Db, leads: Sequence[Customer]) -> None:
    named = leads[:MOST_NAMED]
    view = View(
        plural("{n} lead is waiting", "{n} leads are waiting", len(leads)),
        _("Nobody has claimed them in time."),
        {_("Who"): _names_and_phones(named)},
        notes=only_the_first(named, len(leads)),
        actions=[Action(_("Share them out"), "assign_customers", {"agent": "nobody"}, asks=["to"])],
        is_card=True,
    )
    notices.tell_each(db, access.office(db), view, [each.id for each in named])


def scrub(db: Db, lead: Customer) -> None:
    """Redraw what was posted of one who is being erased. Each edit has its message's id, as the post's row will go."""
    view = View(_("A customer has been erased"), notes=[_("Do not contact them.")], is_card=True)
    for entry in outbox.posted_about(db, lead.id, mail.topic(lead.id)):
        address, post = outbox.unpack(entry)
        shown = view.stored(address.language)
        if isinstance(post, Announcement):
            outbox.put(db, address, Announcement(view=shown, is_an_update=True), replaces=entry)
        elif isinstance(post, Notice):
            outbox.put(db, address, Notice(view=shown, news={}, is_an_update=True), replaces=entry)


def news_of(lead: Customer) -> Json:
    """A model is told who it is, and nothing else that they wrote."""
    return filled({"Customer": _line(lead.name), "customer_id": lead.id, "Phone": lead.phone})


def tell_its_agent(
    ctx: ToolContext, agent: Member, lead: Customer, enquiry: Enquiry | None, assignment: Assignment, view: View
) -> None:
    """They may ask about the enquiry, so the model has it too, marked as a stranger's words."""
    news = news_of(lead) | ({"enquiry": EnquiryRow.of(enquiry, ctx.zone).as_json()} if enquiry else {})
    notices.tell(ctx.db, agent, view, [lead.id], news=news, topic=topic(assignment))


def no_longer_theirs() -> View:
    return View(_("New lead"), notes=[_("This lead is no longer yours.")], is_card=True)


def passed_on(lead: Customer, taker: Member, why: str) -> View:
    facts: dict[str, str] = {_("Customer"): _line(lead.name), _("Agent"): taker.name}
    return View(_("A lead has been passed on"), why, facts, is_card=True)


def many_leads(first: Sequence[Customer], count: int) -> View:
    return View(
        plural("{n} new lead for you", "{n} new leads for you", count),
        facts={_("Who"): _names_and_phones(first)},
        notes=only_the_first(first, count),
        actions=[Action(_("My new leads"), "list_customers", {"stage": "new", "agent": "me"})],
        is_card=True,
    )


def latest_enquiry(db: Db, lead: Customer) -> Enquiry | None:
    return next(reversed(enquiries.of(db, lead.id)), None)


def ways_to_reply(lead: Customer, enquiry: Enquiry | None) -> list[Link]:
    return [*buttons.whatsapp(lead), *(EnquiryRow.of(enquiry, UTC).links() if enquiry else [])]


def _facts(db: Db, lead: Customer, enquiry: Enquiry | None) -> dict[str, str]:
    written = [each.text for each in notes.of(db, lead.id) if each.kind == "note"]
    wanted: dict[str, str] = {_("Needs"): needs.in_words(lead.needs)}
    shares_an_email = lead.email and len(customers.with_email(db, lead.email)) > 1
    facts: dict[str, str | None] = {
        _("Customer"): _line(lead.name),
        _("Phone"): wording.phone(lead.phone),
        _("Email"): _line(lead.email),
        _("Possible double"): _("Another customer has this email.") if shares_an_email else None,
        _("Source"): _line(lead.source),
        **(EnquiryRow.of(enquiry, UTC).beside_needs(db, lead.needs, wanted) if enquiry else wanted),
        _("Note"): shorten(written[-1], LONGEST_NOTE) if written else None,
    }
    return filled(facts)


def _names_and_phones(leads: Sequence[Customer]) -> str:
    return joined("\n", [joined(", ", [_line(each.name), wording.phone(each.phone)]) for each in leads])


def _line(text: str | None) -> str:
    return shorten(one_line(text or ""), LONGEST_LINE)


def _give(lead: Customer) -> Action:
    return Action(_("Give to an agent"), "update_customer", {"customer": str(lead.id)}, asks=["agent"])
