"""Which registration is meant, how long one runs, and when its agent is reminded."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from store.brokerage import registrations, reminders
from store.brokerage.customers import Customer
from store.brokerage.registrations import Registration
from tools.kit import clock
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import names, wording
from tools.language.phrases import _, plural
from tools.language.text import is_arabic, key
from tools.registrations.results import RegistrationRow

REMINDER = "registration"  # A kind of reminder. Its text is the registration's id.
DAYS_OF_NOTICE = (7, 1)  # The first that is still ahead.
REMINDED_AT = time(9)


def not_ended(ctx: ToolContext, customer: Customer) -> list[Registration]:
    return [each for each in registrations.matching(ctx.db, customer_id=customer.id) if not each.ended_at]


def is_one_name(one: str | None, other: str | None) -> bool:
    """Of a developer or a project. Agents write the same one in Latin letters and in Arabic."""
    if not (one and other) or is_arabic(one) == is_arabic(other):
        return key(one or "") == key(other or "")
    arabic, latin = (one, other) if is_arabic(one) else (other, one)
    spellings = (arabic, re.sub(r"ز\b", "س", arabic))  # The "s" of Hills is written as it sounds.
    return any(names.is_heard_in(each, latin) and names.is_heard_in(latin, each) for each in spellings)


def same_as(among: Sequence[Registration], developer: str, project: str | None) -> list[Registration]:
    return [each for each in among if is_one_name(each.developer, developer) and is_one_name(each.project, project)]


def find(ctx: ToolContext, customer: Customer, developer: str | None, project: str | None) -> Registration:
    theirs = not_ended(ctx, customer)
    named = list(filter(None, (developer, project)))
    found = same_as(theirs, developer or "", project) or [each for each in theirs if _has_all(each, named)]
    if not found:
        raise Refusal(_("{name} has no such registration.", name=customer.name))
    if_several = plural("{n} registration could be meant.", "{n} registrations could be meant.", len(found))
    return only_one(found, lambda each: RegistrationRow.of(ctx, each), if_several)


def end(ctx: ToolContext, registration: Registration) -> None:
    ctx.db.change(registration, ended_at=ctx.db.now)
    plan_its_reminder(ctx, registration)


def _has_all(registration: Registration, named: Sequence[str]) -> bool:
    """People do not say which name is the developer's, and which the project's."""
    return all(is_one_name(name, registration.developer) or is_one_name(name, registration.project) for name in named)


def last_day(ctx: ToolContext, start: date, until: str | None, days: int | None) -> date:
    if not (until or days):
        raise Refusal(_("Until when, or for how many days?"))
    last = clock.resolve_day(ctx, until) if until else start + timedelta(days or 0)
    if days and last != start + timedelta(days):
        raise Refusal(_("Give its last day or its number of days, and not both."))
    if last < ctx.today:
        raise Refusal(_("{day} has already passed.", day=wording.day(last)))
    return last


def reminder_time(ctx: ToolContext, until: date) -> datetime | None:
    times = (datetime.combine(until - timedelta(days), REMINDED_AT, ctx.zone) for days in DAYS_OF_NOTICE)
    return next((each.astimezone(UTC) for each in times if each > ctx.db.now), None)


def plan_its_reminder(ctx: ToolContext, registration: Registration) -> None:
    """For a customer with no agent, it goes to whoever registered them."""
    customer, about = registration.customer, {"customer_id": registration.customer_id, "text": str(registration.id)}
    reminders.clear(ctx.db, REMINDER, **about)
    if not registration.ended_at and (due_at := reminder_time(ctx, registration.until)):
        member = customer.agent if customer.agent and customer.agent.is_staff else ctx.user
        reminders.add(ctx.db, REMINDER, member, due_at, **about)
