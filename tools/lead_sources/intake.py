"""Making a customer and an enquiry of a lead that has arrived. Whoever connected its source has approved that."""

from collections.abc import Iterable
from contextlib import suppress

from store.brokerage import customers, enquiries, exclusions, lead_sources
from store.brokerage.arrivals import Arrival, ArrivalState
from store.brokerage.customers import OPEN, Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.exclusions import Exclusions
from store.brokerage.lead_sources import LeadSource
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import access, audit, members
from store.firm.members import Member
from tools.cover import absence
from tools.customers import editing, rules
from tools.customers.enquiries import announce, reopen
from tools.customers.events import Added
from tools.customers.sheet import wishes
from tools.customers.sheet.rows import Person
from tools.kit import hooks
from tools.kit.context import Policy, ToolContext
from tools.kit.invoke import Caller
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import names
from tools.language.phrases import _
from tools.lead_sources import kept, notices, people
from tools.lead_sources.labels import Answer
from tools.lead_sources.leads import Lead
from tools.lead_sources.people import Enquirer
from tools.listings import rules as listings


def take_in(db: Db, arrival_id: int, policy: Policy) -> None:
    """It is the org's only writer before it looks for the person, so two leads of one person make one customer."""
    arrival = db.one(Arrival, arrival_id)
    if arrival.state != ArrivalState.WAITING:
        return
    source, lead = lead_sources.named(db, arrival.source), Lead(**arrival.lead)
    ctx = Caller(_approver(db, source).user_id, policy).context(db)
    found = None if lead.is_test else people.enquirer(ctx, lead.answers)
    db.take_write_turn(db.org.revision)
    if arrival.state != ArrivalState.WAITING:
        return
    if found:
        state = _take_an_old_one(ctx, arrival, lead, found) if arrival.is_old else _take(ctx, arrival, lead, found)
        db.change(arrival, state=state, lead={})
        if db.journal:
            audit.record(db, "take_in_lead", {_("Source"): arrival.source}, ctx.user, ctx.user)
    else:
        kept.keep(db, arrival)
    if source and arrival.is_old:
        notices.announce_old_leads(db, source)


def set_aside(db: Db, arrival_id: int) -> None:
    """For a lead that failed to be taken in, and must hold up no other."""
    db.take_write_turn(db.org.revision)
    arrival = db.one(Arrival, arrival_id)
    if arrival.state == ArrivalState.WAITING:
        kept.keep(db, arrival)


def _approver(db: Db, source: LeadSource | None) -> Member:
    """Leads go on arriving after whoever connected their source has left."""
    if source and access.of(db, source.member).runs_the_office:
        return source.member
    return max(members.staff(db), key=lambda each: each.is_manager)


def _take(ctx: ToolContext, arrival: Arrival, lead: Lead, found: Enquirer) -> ArrivalState:
    person = found.person
    customer = _known(ctx.db, person)
    if not customer and exclusions.any_added_after(ctx.db, arrival.at, [*person.phones, person.email]):
        return ArrivalState.DONE  # They were erased after they asked, and before we heard of it.
    changes: dict[str, str] = {}
    was_lost = False
    if customer:
        needs = wishes.over_saved(ctx.db, customer.needs, found.needs)
        changes = editing.differences(ctx, customer, {"needs": needs}) if needs != customer.needs else {}
        found = _complete(ctx, customer, found, needs)
        was_lost = reopen(ctx, customer)
    customer = customer or _add(ctx, arrival, found)
    enquiry = _add_enquiry(ctx.db, customer, arrival, lead, found)
    if customer.stage not in OPEN or (customer.agent and customer.agent.is_with_the_firm):
        absence.lend_as_well(ctx, customer)
        announce(ctx, customer, enquiry, changes, was_lost=was_lost)
        return ArrivalState.DONE
    if customer.agent_id:
        ctx.db.change(customer, first_agent_id=customer.first_agent_id or customer.agent_id, agent_id=None)
        ctx.db.read_afresh()
    hooks.consequences(ctx, Added(1, [customer.id])).apply()
    return ArrivalState.DONE


def _take_an_old_one(ctx: ToolContext, arrival: Arrival, lead: Lead, found: Enquirer) -> ArrivalState:
    """Nobody is told of it by itself, and it undoes nothing that has been done since."""
    db, person = ctx.db, found.person
    if customer := _known(db, person):
        if not enquiries.has_one_at(db, customer.id, arrival.at):
            _add_enquiry(db, customer, arrival, lead, _complete(ctx, customer, found, customer.needs or found.needs))
        return ArrivalState.DONE
    erased = Exclusions(db)
    if any(each in erased for each in (*person.phones, person.email)):
        return ArrivalState.DONE
    customer = _add(ctx, arrival, found)
    db.change(customer, added_at=arrival.at, touched_at=arrival.at, offered_at=db.now)
    _add_enquiry(db, customer, arrival, lead, found)
    return ArrivalState.UNANNOUNCED


def _known(db: Db, person: Person) -> Customer | None:
    """A phone decides. An email is not enough under another name and another phone."""
    for phone in person.own_phones:
        if theirs := customers.with_phone(db, phone):
            return theirs[0]
    sharing = customers.with_email(db, person.email) if person.email else ()
    alike = [each for each in sharing if not _has_another_name(person, each)]
    return next(iter(alike if person.phones else alike or sharing), None)


def _has_another_name(person: Person, customer: Customer) -> bool:
    is_the_same = names.is_heard_in(person.name, customer.name) or names.is_heard_in(customer.name, person.name)
    return person.is_named and customer.name != _("No name") and not is_the_same


def _add(ctx: ToolContext, arrival: Arrival, found: Enquirer) -> Customer:
    person = found.person
    values: Json = dict(zip(("phone", "other_phone"), person.phones, strict=False))
    values |= filled({name: person.details.get(name) for name in ("email", "language")})
    return rules.add(ctx, str(person.name), **values, needs=found.needs, source=arrival.source, agent_id=None)


def _complete(ctx: ToolContext, customer: Customer, found: Enquirer, needs: Json) -> Enquirer:
    """Fill the blanks in their record. What differs from it replaces nothing, and joins the enquiry's answers."""
    db, person = ctx.db, found.person
    news: Json = {"needs": needs} if needs != customer.needs else {}
    differing: list[Answer] = []
    has_another_name = _has_another_name(person, customer)
    if person.is_named and customer.name == _("No name"):
        news["name"] = person.name
    elif has_another_name:
        differing.append(Answer("Name", person.name))

    places = ("phone",) if has_another_name else ("phone", "other_phone")  # Two people may share a phone.
    blanks = [name for name in places if not getattr(customer, name)]
    for phone in person.phones:
        holders = customers.with_phone(db, phone)
        if not holders and blanks:
            news[blanks.pop(0)] = phone
        elif not holders and not has_another_name:
            rules.keep_alias(ctx, customer, "phone", phone, is_current=True)
        if customer not in holders and phone != news.get("phone"):
            differing.append(Answer("Phone", phone))
    if person.email and person.email != (customer.email or "").lower():
        if customer.email or customers.with_email(db, person.email):
            differing.append(Answer("Email", person.email))
        else:
            news["email"] = person.email
    if news:
        db.change(customer, **rules.with_its_sound(news))
    return found._replace(answers=[*differing, *found.answers])


def _add_enquiry(db: Db, customer: Customer, arrival: Arrival, lead: Lead, found: Enquirer) -> Enquiry:
    about = lead.model_dump(include={"campaign", "advert", "listing_ref", "reply_link"})
    if lead.listing_ref:
        with suppress(Refusal):
            about["listing_id"] = listings.find(db, lead.listing_ref).id
    answers = _by_label(found.answers)
    return db.add(Enquiry(customer_id=customer.id, at=arrival.at, source=arrival.source, answers=answers, **about))


def _by_label(answers: Iterable[Answer]) -> Json:
    merged: Json = {}
    for label, value in answers:
        merged[label] = f"{merged[label]}, {value}" if label in merged else value
    return merged
