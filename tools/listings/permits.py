"""Reminding a listing's holder, once, that its permit is about to expire."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from store.brokerage import listings, reminders
from store.brokerage.listings import ON_THE_MARKET, Listing, Stated
from store.brokerage.reminders import Reminder
from store.engine.db import in_batches
from store.firm import members
from tools.kit.context import ToolContext
from tools.kit.views import Action, View, only_the_first
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.wording import kind_of, whereabouts

KIND = "permit"  # Of reminder. Its text is the listing's ref.
NOTICE = timedelta(days=14)
REMINDED_AT = time(9)
MOST_LISTED = 15
MOST_BUTTONS = 5


def plan_reminders(
    ctx: ToolContext, changed: Sequence[tuple[Stated | None, Stated]], but_for: Reminder | None = None
) -> None:
    """From listings as they were and as they are. Only a new date, a new holder or a return to the market counts.

    `but_for` is a reminder that is being sent, which its sender removes.
    """
    db = ctx.db
    affected = [after for before, after in changed if _watched(before) != _watched(after)]
    if not affected:
        return
    for batch in in_batches([each.ref for each in affected]):
        db.delete(
            Reminder, Reminder.kind == KIND, Reminder.text.in_(batch), Reminder.id != (but_for.id if but_for else 0)
        )
    staff = [each for each in members.every(db) if each.is_staff]
    planned = []
    for listing in filter(_watched, affected):
        day = date.fromisoformat(listing.permit_expiry or "") - NOTICE
        due_at = max(db.now, datetime.combine(day, REMINDED_AT, ctx.zone).astimezone(UTC))
        told = [each for each in staff if each.id == listing.holder_id] or [each for each in staff if each.is_manager]
        about = {"kind": KIND, "due_at": due_at, "text": listing.ref}
        planned += [about | {"member_id": each.id, "surface": each.surface} for each in told]
    db.insert(Reminder, *planned)


def notice(ctx: ToolContext, reminder: Reminder) -> View | None:
    """One message has all that are due to its reader, since a sheet may bring hundreds."""
    db, expiring = ctx.db, []
    for each in reminders.matching(db, kind=KIND, member_id=reminder.member_id):
        if each.due_at > db.now:
            break
        if (listing := listings.find(db, each.text or "")) and _watched(listing):
            expiring.append(listing)
        if each is not reminder:
            db.remove(each)
    passed_on = [each for each in expiring if _is_a_colleagues(ctx, each)]
    plan_reminders(ctx, [(None, each) for each in passed_on], but_for=reminder)
    expiring = sorted((each for each in expiring if each not in passed_on), key=lambda each: each.permit_expiry or "")
    if not expiring:
        return None
    facts = {each.ref: _in_words(ctx, each) for each in expiring[:MOST_LISTED]}
    actions = list(map(_renewal, expiring[:MOST_BUTTONS]))
    title = plural("{n} permit needs renewing", "{n} permits need renewing", len(expiring))
    return View(title, facts=facts, notes=only_the_first(facts, len(expiring)), actions=actions, is_card=True)


def warning(listing: Listing, today: date) -> str:
    has_expired = _watched(listing) and (listing.permit_expiry or "") < today.isoformat()
    return _("Its permit has expired.") if has_expired else ""


def _watched(listing: Stated | None) -> tuple[str, int | None] | None:
    if listing and listing.permit_expiry and listing.status in ON_THE_MARKET:
        return listing.permit_expiry, listing.holder_id
    return None


def _is_a_colleagues(ctx: ToolContext, listing: Listing) -> bool:
    """A sheet may have named its holder before they were a member, when only managers could be told."""
    if listing.holder_id in (None, ctx.user.id):
        return False
    return ctx.db.one(members.Member, listing.holder_id or 0).is_staff


def _in_words(ctx: ToolContext, listing: Listing) -> str:
    expiry = date.fromisoformat(listing.permit_expiry or "")
    if expiry < ctx.today:
        when = _("Expired on {day}", day=wording.day(expiry))
    else:
        when = _("Expires on {day}", day=wording.day(expiry))
    number = listing.permit and _("permit {number}", number=listing.permit)
    return joined("\n", [joined(" · ", [when, number]), joined(" · ", [kind_of(listing), whereabouts(listing)])])


def _renewal(listing: Listing) -> Action:
    label = _("New date for {ref}", ref=listing.ref)
    return Action(label, "update_property", {"property": listing.ref}, asks=["permit_expiry", "permit"])
