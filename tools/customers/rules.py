"""Finding the customer who is meant, and the steps that every change to one shares."""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from store.brokerage import absences, customers, losses, stages
from store.brokerage.by_hand import including
from store.brokerage.customers import Alias, Customer, Stage
from store.brokerage.exclusions import Exclusions
from store.brokerage.notes import CustomerNote
from store.engine.tables import Json
from tools.customers.events import Closed, Contacted
from tools.customers.results import name_and_phone
from tools.kit import hooks
from tools.kit.choosing import MOST_CANDIDATES
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.kit.views import Action, Item, View, filled
from tools.language import names, phones, wording
from tools.language.phrases import _, joined, plural
from tools.language.text import fold, key

MOST_NAMED_IN_A_CHANNEL = 3
MOST_COUNTED = 100
LONGEST_ID = 18  # Digits. A database refuses a longer number.
NO_NAME = _("No name")  # Stored for someone who came with only a phone.
CONTACTS = {"phone": "phone", "other_phone": "phone", "email": "email", "name": "name"}  # Each one's kind of alias.
BY_HAND = tuple(customers.Stated.__annotations__)  # What a person can set.


class Party(NamedTuple):
    """The customer of a viewing or an offer, who may not be stored yet."""

    name: str
    stored: Customer | None
    phone: str | None = None  # One that their record does not have yet.

    @classmethod
    def named(cls, ctx: ToolContext, text: str, phone: str | None = None) -> "Party":
        """The phone may be written beside the name. It says who is meant, whatever the name is."""
        if is_name(text) and (beside := phones.IN_TEXT.search(text)):
            text, phone = text.replace(beside[0], " ").strip(" ,،-:"), phone or beside[0]
        phone = phone and normal_phone(ctx, phone)
        if phone and (theirs := matching(ctx, phone)):
            return cls(theirs[0].name, find_one(ctx, phone))
        refuse_duplicate(ctx, phone, None)
        known = matching(ctx, text)
        if not is_name(text) or (known and not (phone and all(each.phone for each in known))):
            customer = find_one(ctx, text)
            return cls(customer.name, customer, None if customer.phone else phone)
        if key(text) == key(ctx.user.name):
            raise Refusal(_("{name} is the agent who is asking. Name the customer.", name=ctx.user.name))
        return cls(text, None, phone)

    def facts(self, ctx: ToolContext) -> dict[str, str]:
        known = name_and_phone(ctx, self.stored) if self.stored else self.name
        facts: dict[str, str] = {_("Customer"): joined(", ", [known, wording.phone(self.phone)])}
        return facts if self.stored else facts | {_("New customer"): _("Will be added as a new customer.")}

    def ensure(self, ctx: ToolContext, agent_id: int | None) -> Customer:
        if self.stored and self.phone:
            change(ctx, self.stored, phone=self.phone)
        return self.stored or add(ctx, self.name, phone=self.phone, agent_id=agent_id)


def matching(ctx: ToolContext, text: str) -> list[Customer]:
    """The customers that the caller may see and that the text could mean."""
    if is_name(text):
        return _named(ctx, text)
    if "@" in text:
        found = customers.with_email(ctx.db, text)
    elif phones.looks_like_phone(text):
        found = customers.with_phone(ctx.db, normal_phone(ctx, text))
    else:
        found = _with_id(ctx, fold(text).lstrip("#"))
    return [each for each in found if ctx.may_know(each)]


def _with_id(ctx: ToolContext, digits: str) -> Sequence[Customer]:
    """A button may have the id of a record that has since been merged."""
    if not digits.isdecimal() or len(digits) > LONGEST_ID:
        return []
    customer = ctx.db.get(Customer, int(digits))
    return [customer] if customer else customers.with_former_id(ctx.db, int(digits))


def find_one(ctx: ToolContext, text: str, fits: Callable[[Customer], object] | None = None) -> Customer:
    """Of namesakes, those that `fits` is true of are meant, if there are any."""
    found = matching(ctx, text)
    if fits and len(found) > 1:
        found = list(filter(fits, found)) or found
    if not found:
        raise Refusal(_why_none(ctx, text))
    if len(found) > 1:
        reason = plural("{n} customer matches {text!r}.", "{n} customers match {text!r}.", len(found), text=text)
        if len(found) == MOST_COUNTED:
            reason = _("Many customers match {text!r}.", text=text)
        raise _which_one(ctx, found, reason)
    ctx.reveal(found[0])
    return found[0]


def add(ctx: ToolContext, name: str, **values: Any) -> Customer:
    now, revision = ctx.db.now, ctx.org.revision
    stage = values.pop("stage", None)
    given: Json = {"agent_id": ctx.own_agent_id, "is_hot": False} | values
    given |= {"stage": stage or Stage.NEW, "stated_stage": stage or Stage.NEW, "stated_at": now if stage else None}
    given["set_by_hand"] = "stage" if stage else ""
    dates = {"added_at": now, "touched_at": now, "added_in": revision}
    _lift_their_erasure(ctx, values)
    added = ctx.db.add(Customer(name=name, sound=sound_of(name), **dates, **given))
    if stage == Stage.LOST:
        losses.record(ctx.db, [added.id], None)
    ctx.reveal(added)
    return added


def change(ctx: ToolContext, customer: Customer, **values: Any) -> None:
    """A person's change. No sheet overwrites it."""
    keep_former_contacts(ctx, customer, values)
    _lift_their_erasure(ctx, values)
    stated = [*values, "stage"] if values.get("stated_stage") else values
    set_by_hand = including(customer.set_by_hand, (name for name in stated if name in BY_HAND))
    ctx.db.change(customer, **with_its_sound(values), set_by_hand=set_by_hand)


def with_its_sound(values: Json) -> Json:
    return values | {"sound": sound_of(values["name"])} if "name" in values else values


def keep_former_contacts(ctx: ToolContext, customer: Customer, values: Json, revision: int | None = None) -> None:
    """Call before those values replace them."""
    for name in values.keys() & CONTACTS.keys():
        if (former := getattr(customer, name)) and former not in values.values():
            keep_alias(ctx, customer, name, former, is_current=False, revision=revision)


def keep_alias(ctx: ToolContext, customer: Customer, name: str, value: str, **about: Any) -> None:
    kind = CONTACTS[name]
    alias = {"kind": kind, "value": value.lower() if kind == "email" else value}
    ctx.db.insert(Alias, {"customer_id": customer.id, **alias, **about})


def note(ctx: ToolContext, customer: Customer, text: str, kind: str = "note") -> None:
    ctx.db.add(CustomerNote(customer_id=customer.id, author_id=ctx.user.id, at=ctx.db.now, kind=kind, text=text))


def touch(ctx: ToolContext, customer: Customer, *, outdates_their_stage: bool = False) -> None:
    """Call when something has been done with them. An offer or a deal outdates whatever was said of their stage."""
    is_outdated = customer.stated_stage == Stage.NEW or (outdates_their_stage and customer.stated_stage != Stage.WON)
    unstated = {"stated_stage": None, "stated_at": None} if is_outdated else {}
    change(ctx, customer, touched_at=ctx.db.now, **unstated)
    derive_stages(ctx, [customer.id])
    hooks.consequences(ctx, Contacted(customer)).apply()


def derive_stages(ctx: ToolContext, ids: Collection[int]) -> None:
    """Call when their deals, offers or viewings have changed, or what is said of their stage."""
    moved = stages.derive(ctx.db, ids)
    losses.record_if_none(ctx.db, moved.get(Stage.LOST, ()))
    if closed := [*moved.get(Stage.WON, ()), *moved.get(Stage.LOST, ())]:
        hooks.consequences(ctx, Closed(closed)).apply()


def sees_dealings(ctx: ToolContext, customer: Customer, agent_id: int) -> bool:
    """A customer of the whole firm may have seen homes with a colleague. That stays the colleague's business."""
    return ctx.may_see(agent_id) or ctx.access.sees_work_of(customer.agent_id)


def refuse_duplicate(
    ctx: ToolContext, phone: str | None, email: str | None, but: Customer | None = None, enquiry: Json | None = None
) -> None:
    """`enquiry` is how they came, where someone was being added. A button then notes that they have enquired again."""
    again = [Action(_("They have enquired again"), "note_enquiry", {"phone": phone, **(enquiry or {})})]
    same = [(_("phone"), other) for other in (customers.with_phone(ctx.db, phone) if phone else ())]
    # That a phone is taken is all that an agent may learn of a colleague's client.
    same += [
        (_("email"), other) for other in (customers.with_email(ctx.db, email) if email else ()) if ctx.may_know(other)
    ]
    for detail, other in same:
        if other is but:
            continue
        if other.offered_at and not ctx.may_know(other):
            reason = _("That {detail} belongs to a lead that has no agent yet.", detail=detail)
            raise Refusal(reason, shown=View(actions=again))
        if other.agent and not ctx.may_know(other):
            reason = _("That {detail} belongs to a customer of {agent}.", detail=detail, agent=other.agent.name)
            raise Refusal(reason, shown=View(actions=again))
        reason = _("That {detail} belongs to {name}, who is already a customer.", detail=detail, name=other.name)
        raise refusal_naming(ctx, [other], reason, actions=[] if enquiry is None else again)


def refusal_naming(
    ctx: ToolContext, found: Sequence[Customer], reason: str, hint: str = "", actions: Sequence[Action] = ()
) -> Refusal:
    listed = found[:MOST_CANDIDATES]
    matches = [filled({"id": each.id, "name": each.name, "phone": each.phone}) for each in listed]
    shown = View(items=[Item(name_and_phone(ctx, each)) for each in listed], actions=list(actions))
    return Refusal(reason, hint=hint, shown=shown, matches=matches)


def normal_phone(ctx: ToolContext, text: str) -> str:
    if phone := phones.international(text, ctx.countries):
        return phone
    raise Refusal(_("{text} is not a valid phone number. Check it, or give it with its country code.", text=text))


def is_name(text: str) -> bool:
    return "@" not in text and any(letter.isalpha() for letter in text)


def require_a_name(text: str) -> None:
    if not is_name(text):
        raise Refusal(_("Give the customer's name, and any phone or email apart from it."))


def sound_of(name: str) -> str:
    return " ".join(names.sounds(name))


def _lift_their_erasure(ctx: ToolContext, values: Json) -> None:
    """Someone who was erased, and whom a person enters again, may come in sheets again."""
    if contacts := [values[name].lower() for name in ("phone", "other_phone", "email") if values.get(name)]:
        Exclusions(ctx.db).lift(contacts)


def _why_none(ctx: ToolContext, text: str) -> str:
    for its_id, name, phone, cover, ends_at in absences.customers_lent_by(ctx.db, ctx.access.agent_ids or ()):
        is_their_phone = phone and phone == phones.international(text, ctx.countries)
        if is_their_phone or text == str(its_id) or (is_name(text) and names.is_heard_in(text, name)):
            last_day = wording.day_with_weekday(ends_at.astimezone(ctx.zone).date() - timedelta(1))
            return _("{text!r} is lent to {cover} until {day}.", text=text, cover=cover, day=last_day)
    return _("No customer of yours matches {text!r}.", text=text)


def _which_one(ctx: ToolContext, found: Sequence[Customer], reason: str) -> Refusal:
    """A channel can be asked, if a few names alone tell them apart."""
    hint, their_names = "Ask which one is meant.", [each.name for each in found]
    if ctx.address.is_direct or len(found) > MOST_NAMED_IN_A_CHANNEL or len(set(their_names)) < len(found):
        return refusal_naming(ctx, found, reason, hint)
    matches = [{"id": each.id, "name": each.name} for each in found if ctx.reveal(each)]
    return Refusal(joined("\n", [reason, joined(", ", their_names)]), hint=hint, matches=matches)


def _named(ctx: ToolContext, text: str) -> list[Customer]:
    """Only names are read, until it is known which rows are meant."""
    alike = customers.names_sounding_like(ctx.db, names.sounds(text), ctx.access.agent_ids)
    heard = [name for name in alike if names.is_heard_in(text, name)]
    if len(names.parts(text)) > 1:  # A full name spelled exactly is no guess, but a first name alone is.
        heard = [name for name in heard if names.is_spelled_in(text, name)] or heard
    heard = heard[:MOST_COUNTED]
    return list(customers.named(ctx.db, heard, list(map(sound_of, heard)), ctx.access.agent_ids, MOST_COUNTED))
