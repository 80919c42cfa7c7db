"""The tools for registering customers with developers. Each starts from a customer whom the caller may see."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import Field

from store.brokerage import registrations
from store.brokerage.customers import Customer, visible_to
from store.brokerage.registrations import Registration
from store.engine.tables import Json
from tools.customers import rules as customers
from tools.customers.arguments import CustomerFilter, CustomerRef
from tools.kit.arguments import Day, Line, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import Proposal, Refusal
from tools.kit.views import filled, page_after
from tools.language import wording
from tools.language.phrases import _
from tools.language.text import key
from tools.listings.arguments import Page
from tools.registrations import finders, rules
from tools.registrations.results import RegistrationList, RegistrationRow

A_PAGE = 10

Registered = Annotated[CustomerRef, Finder(finders.registered_customers, _("For which customer?"), is_name=True)]
Developer = Annotated[Line, Finder(finders.developers, _("With which developer?"), is_name=True)]
OnRecord = Annotated[Line, Finder(finders.developers_on_record, is_name=True)]
Project = Annotated[Line, Finder(finders.projects, is_name=True)]
Reference = Annotated[Line, about("the developer's"), Finder(finders.references, is_name=True)]
Length = Annotated[int, Field(ge=1, le=1100), Finder(finders.lengths, is_name=True)]
Within = Annotated[int, Field(ge=0, le=1100), about("days"), Finder(finders.lapsing_within, is_name=True)]


@tool("register Sara with Palm Hills for 60 days", "سجل سارة مع شركة إعمار لمدة ٣٠ يوم")
def register_customer(
    ctx: ToolContext,
    customer: Registered,
    developer: Developer,
    project: Project | None = None,
    until: Day | None = None,
    days: Annotated[
        Length | None, Finder(finders.lengths, _("For how many days?"), is_name=True, stand_in="until")
    ] = None,
    reference: Reference | None = None,
) -> Proposal:
    """Record that a customer is registered with a developer, until a day or for some days."""
    client, last = customers.find_one(ctx, customer), rules.last_day(ctx, ctx.today, until, days)
    earlier = rules.same_as(rules.not_ended(ctx, client), developer, project)
    if earlier and earlier[-1].until >= ctx.today:
        reason = _("They are already registered there, until {day}. Renew that.", day=wording.day(earlier[-1].until))
        raise Refusal(reason, shown=RegistrationRow.of(ctx, earlier[-1]).view())
    values = {"customer_id": client.id, "developer": developer, "project": project, "reference": reference}

    def apply() -> RegistrationRow:
        for lapsed in earlier:
            ctx.db.change(lapsed, ended_at=ctx.db.now)
        term = {"until": last, "term_days": (last - ctx.today).days, "registered_at": ctx.db.now}
        added = ctx.db.add(Registration(**values, **term))
        rules.plan_its_reminder(ctx, added)
        return RegistrationRow.of(ctx, added)

    facts = _about(client, developer, project) | {_("Until"): wording.day(last)} | _the_rest(ctx, last, reference)
    return Proposal(_("Register with a developer"), facts, f"registration:{client.id}:{key(developer)}", apply)


@tool("renew Sara's registration with Palm Hills", "جدد تسجيل سارة مع إعمار")
def renew_registration(
    ctx: ToolContext,
    customer: Registered,
    developer: OnRecord | None = None,
    project: Project | None = None,
    until: Day | None = None,
    days: Annotated[Length | None, about("more; by default as many as before")] = None,
    reference: Reference | None = None,
) -> Proposal:
    """Renew a customer's registration with a developer, or correct its last day."""
    found = rules.find(ctx, customers.find_one(ctx, customer), developer, project)
    start = max(found.until, ctx.today)
    last = rules.last_day(ctx, start, until, days or (None if until else found.term_days or 1))
    if last == found.until and reference in (None, found.reference):
        raise Refusal(_("That would change nothing."))

    def apply() -> RegistrationRow:
        renewed: Json = {"term_days": (last - start).days, "renewed_at": ctx.db.now} if last > start else {}
        if last < found.until:  # Its term was given wrongly.
            renewed = {"term_days": max(found.term_days - (found.until - last).days, 1)}
        ctx.db.change(found, until=last, reference=reference or found.reference, **renewed)
        rules.plan_its_reminder(ctx, found)
        return RegistrationRow.of(ctx, found)

    facts = _about(found.customer, found.developer, found.project)
    facts[_("Until")] = wording.change(wording.day(found.until), wording.day(last))
    return Proposal(
        _("Renew registration"), facts | _the_rest(ctx, last, reference), f"registration:#{found.id}", apply
    )


@tool("end Sara's registration with Palm Hills", "الغي تسجيل سارة مع إعمار")
def end_registration(
    ctx: ToolContext, customer: Registered, developer: OnRecord | None = None, project: Project | None = None
) -> Proposal:
    """End a customer's registration with a developer."""
    found = rules.find(ctx, customers.find_one(ctx, customer), developer, project)

    def apply() -> RegistrationRow:
        rules.end(ctx, found)
        return RegistrationRow.of(ctx, found)

    facts = _about(found.customer, found.developer, found.project) | {_("Until"): wording.day(found.until)}
    return Proposal(_("End registration"), facts, f"registration:#{found.id}", apply)


@tool("which registrations expire soon?", "who is registered with Palm Hills?", "تسجيلات العملاء عند المطورين")
def list_registrations(
    ctx: ToolContext,
    customer: CustomerFilter | None = None,
    developer: OnRecord | None = None,
    ending_within: Within | None = None,
    lapsed: Annotated[bool, Finder(finders.lapsed, is_name=True)] = False,
    page: Page = 1,
) -> RegistrationList:
    """List the registrations with developers in force, the soonest to lapse first. A customer's include the lapsed."""
    by = None if ending_within is None else ctx.today + timedelta(ending_within)
    first = date.min if lapsed or (customer and not by) else ctx.today
    last = ctx.today - timedelta(1) if lapsed else by
    where = (registrations.in_force(first, last), registrations.of_customers(visible_to(ctx.access.agent_ids)))
    wanted: Json = {"customer_id": customers.find_one(ctx, customer).id if customer else None}
    if developer:
        on_record = registrations.developers(ctx.db)
        wanted["developer"] = tuple(each for each in on_record if rules.is_one_name(each, developer))
    total, size = registrations.count(ctx.db, *where, **wanted), ctx.page_size(A_PAGE)
    found = registrations.matching(ctx.db, *where, offset=(page - 1) * size, limit=size, **wanted)
    return RegistrationList(
        total=total,
        results=[RegistrationRow.of(ctx, each) for each in found],
        next_page=page_after(page, size, total),
        arguments=filled(
            {"customer": customer, "developer": developer, "ending_within": ending_within, "lapsed": lapsed or None}
        ),
    )


def _about(customer: Customer, developer: str, project: str | None) -> dict[str, str]:
    return filled({_("Customer"): customer.name, _("Developer"): developer, _("Project"): project})


def _the_rest(ctx: ToolContext, last: date, reference: str | None) -> dict[str, str]:
    reminded = rules.reminder_time(ctx, last)
    day = wording.day(reminded.astimezone(ctx.zone).date()) if reminded else None
    return filled({_("Reference"): reference, _("Reminder"): day})
