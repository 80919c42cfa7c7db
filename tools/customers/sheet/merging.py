"""How a sheet's customers are merged and written."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from store.brokerage import campaigns, customers, imports, losses, notes, stages
from store.brokerage.customers import Customer, Stage
from store.brokerage.enquiries import Enquiry
from store.brokerage.notes import CustomerNote
from store.engine import references
from store.engine.db import in_batches
from store.engine.tables import Json
from tools.customers import editing, enquiries, rules
from tools.customers.events import Added, Closed, EmailChanged, Lost
from tools.customers.fields import BY_COLUMN, IN_SHEETS
from tools.customers.handover import Handover
from tools.customers.sheet import history, wishes
from tools.customers.sheet.identity import Directory
from tools.customers.sheet.rows import Asked, Person, Reading
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.results import Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.sheets.agents import NamedAgents
from tools.sheets.memory import Memory
from tools.sheets.merging import Changes, Records, Sheet

_PHONES = ("phone", "other_phone")
_TAKEN_AS_SAID = ("email", "is_hot", "language", "stage", *(each.column for each in IN_SHEETS))
_STORED = (
    *("id", "set_by_hand", *rules.BY_HAND, "stated_stage", "stated_at"),
    *("agent_id", "offered_at", "added_at", "touched_at"),
)


class CustomerRecords(Records):
    """Beside its columns, a change may have an `agent` by name, `noted` as (when, text), `asked` and `has_enquired`.

    `lost_reason` is that of their latest loss, for as long as they are lost. `enquiry` is their latest, whose
    campaign a sheet may correct.
    """

    table = Customer
    groups = (set(_PHONES), {"stage", "stated_stage", "stated_at", "lost_reason"}, {"agent", "agent_id"})
    marks = ("offered_at", "touched_at", "stated_stage", "stated_at")
    derived = ("stage",)

    def stored(self, ids: Collection[int] | None = None) -> Iterator[Json]:
        reasons, latest = losses.reasons(self.ctx.db), campaigns.latest_enquiries(self.ctx.db, ids)
        for each in imports.cells(self.ctx.db, Customer, _STORED, ids):
            yield each | {"lost_reason": reasons.get(each["id"]), "enquiry": latest.get(each["id"])}

    def name(self, stored: Json) -> str:
        customer = self.ctx.db.one(Customer, stored["id"])
        return customer.name if self.ctx.reveal(customer) else f"#{customer.id}"

    def describe(self, stored: Json, values: Json) -> str:
        """A phone or an email is only named, so that the record of an import holds none."""
        said = []
        for name in (each for each in editing.LABELS if each in values):
            step = wording.change(editing.in_words(name, stored[name]), editing.in_words(name, values[name]))
            said.append(joined(" ", [editing.LABELS[name], None if name in (*_PHONES, "email") else step]))
        said += [joined(" ", [_("Agent"), values["agent"]])] if "agent" in values else []
        said += [_("They have enquired again")] if "has_enquired" in values else []
        named = [each.campaign for each in values.get("asked", ()) if each.campaign]
        said += [_("An enquiry by the campaign {name} is added", name=each) for each in named]
        if "enquiry" in values:
            step = wording.change(*(each["enquiry"]["campaign"] or _("none") for each in (stored, values)))
            said.append(joined(" ", [_("Campaign"), step]))
        return joined(": ", [stored["name"], joined("; ", said) or _("Notes")])

    def outweighed(self, changed: Changes) -> Iterator[tuple[int, str]]:
        for stored in self.stored([row_id for row_id, values in changed.items() if values.keys() & {"stage", "agent"}]):
            row_id, stage = stored["id"], changed[stored["id"]].get("stage", "")
            if stored["agent_id"] or stored["offered_at"]:
                yield row_id, "agent"
            if stage == Stage.LOST:  # Their offers and viewings end with that, so only a deal outweighs it.
                is_outweighed = stages.if_stated(self.ctx.db, row_id, stage, self.ctx.db.now) == Stage.WON
            else:
                is_outweighed = bool(stage) and stages.if_stated(self.ctx.db, row_id, Stage(stage), None) != stage
            if is_outweighed:
                yield row_id, "stage"

    def consequences(self, changed: Changes) -> Consequence:
        lost = {row_id for row_id, values in changed.items() if values.get("stage") == Stage.LOST}
        moved = {row_id for row_id, values in changed.items() if values.get("email")} - lost
        return hooks.consequences(
            self.ctx, *(event(ids) for event, ids in ((Lost, lost), (EmailChanged, moved)) if ids)
        )

    def taking(self, row_id: int, values: Json) -> Consequence:
        ctx, customer = self.ctx, self.ctx.db.one(Customer, row_id)
        if not ctx.reveal(customer) or ("agent" in values and not ctx.access.runs_the_office):
            raise Refusal(_("Only a manager can do that."))
        own = {name: value for name, value in values.items() if name in editing.LABELS}
        editing.require_contacts_of_their_own(ctx, own, customer)
        if "stage" in own:
            editing.require_it_to_hold(ctx, customer, Stage(own["stage"]))
        parts = [Consequence(editing.consequences(ctx, customer, own).facts, lambda: editing.save(ctx, customer, own))]
        if "agent" in values:
            taker = NamedAgents(ctx, [values["agent"]]).staff(values["agent"])
            if taker.id != customer.agent_id:
                handover = Handover.of_a_customer(ctx, customer, taker)
                parts.append(Consequence(handover.facts(), handover.apply))
        return hooks.together(parts)

    def can_restore(self, row_id: int, values: Json) -> bool:
        """Somebody else may have been given their former phone."""
        holders = (
            each for name in _PHONES if values.get(name) for each in customers.with_phone(self.ctx.db, values[name])
        )
        return all(each.id == row_id for each in holders) or not values.get("phone")

    def undoing(self, revision: int, removed: Collection[int], restored: Changes) -> Consequence:
        ctx, db = self.ctx, self.ctx.db
        leads = [row_id for row_id, values in restored.items() if values.get("offered_at")]
        closing = hooks.consequences(ctx, Closed(removed, are_removed=True))
        emails = {row_id: {"email": values["email"]} for row_id, values in restored.items() if "email" in values}
        following = self.consequences(emails)

        def apply() -> None:
            closing.apply()
            losses.forget_all(db, removed)
            references.erase(db, {Customer: removed})
            campaigns.forget_enquiries(db, revision, restored)
            notes.forget(db, revision, list(restored))
            customers.forget_aliases(db, revision)
            self.update(restored)
            following.apply()
            rules.derive_stages(ctx, restored)
            losses.forget(db, revision)
            hooks.consequences(ctx, Added(len(leads), leads)).apply()

        return Consequence(following.facts, apply)

    def update(self, changed: Changes) -> None:
        for row_id, values in changed.items():
            if columns := imports.as_columns(Customer, rules.with_its_sound(values)):
                self.ctx.db.update(Customer, Customer.id == row_id, **columns)
            if "lost_reason" in values:
                losses.give_reason(self.ctx.db, row_id, values["lost_reason"])
            if enquiry := values.get("enquiry"):
                self.ctx.db.update(Enquiry, Enquiry.id == enquiry["id"], campaign=enquiry["campaign"])
        self.ctx.db.read_afresh()


class CustomerSheet(Sheet[Person]):
    """An empty cell erases nothing, as a sheet of clients seldom knows all that the firm does."""

    records: CustomerRecords

    def __init__(self, ctx: ToolContext, read: Reading, source: str) -> None:
        self._ctx, self.source = ctx, source
        self.records, self.memory = CustomerRecords(ctx), Memory(ctx.db, Customer)
        self.agents = NamedAgents(ctx, (each.agent for each in read.people))
        self._directory = Directory(ctx, self.records.stored(), self.memory, self.agents)
        self.people = self._directory.identify(read)
        self._written: dict[int, list[str]] = defaultdict(list)
        for customer_id, text in notes.written(ctx.db):
            self._written[customer_id].append(text)
        self._enquiries = history.Enquiries(ctx)
        self._to_add: dict[int, list[Asked]] = defaultdict(list)
        self._to_note: dict[int, list[tuple[datetime | None, str]]] = defaultdict(list)

    def identified(self) -> Iterable[tuple[Person, Json | None]]:
        return self.people

    def says(self, row: Person) -> tuple[str, Json]:
        cells = {name: value for name, value in row.details.items() if name != "added_at"}
        cells |= dict(zip(_PHONES, (*row.phones, None, None), strict=False))
        cells |= {"name": str(row.name)} if row.is_named else {}
        cells |= {"agent": row.agent, "noted": [text for _at, text in row.notes]}
        cells |= filled({"lost_reason": row.lost_reason, "asked": self._asked_in(row)})
        return row.key, cells | {"contacted_on": self._day(row.last_contact), "enquired_on": self._day(row.enquired_at)}

    def wanted(self, row: Person, stored: Json, news: Json, last: Json) -> Json:
        wanted: Json = {name: news[name] for name in _TAKEN_AS_SAID if name in news}
        for name in news.keys() & {"name", "source"}:  # Another sheet's word for them is no correction.
            if stored[name] in (None, "", rules.NO_NAME, last.get(name)):
                wanted[name] = news[name]
        if "phone" in news:
            wanted |= zip(_PHONES, self._directory.phones_after(row, stored, last), strict=False)
        if "needs" in news:
            wanted["needs"] = wishes.over_saved(self._ctx.db, stored["needs"], news["needs"])
        if (agent := news.get("agent")) and not self.agents.is_member(agent, stored["agent_id"]):
            wanted["agent"] = agent
        if (news.get("contacted_on") or "") > self._day(stored["touched_at"]) and row.last_contact:
            wanted["touched_at"] = row.last_contact.isoformat()
        if news.get("noted") and (noted := self._unwritten(row, stored)):
            wanted["noted"] = noted
        has_enquired_again = self._has_enquired_again(row, stored, news, wanted, last)
        wanted |= self._history(row, stored, news, has_enquired_again=has_enquired_again)
        wanted |= self._corrected_enquiry(row, stored, last)
        if not stored["source"] and _came_before(stored, wanted.get("asked") or ()):
            wanted.pop("source", None)  # It is that enquiry's, and does not say how they first came.
        if has_enquired_again:
            return wanted | {"stage": stored["stage"], "has_enquired": True}
        if wanted.get("stage") == Stage.NEW and stored["stage"] != Stage.LOST and not last.get("stage"):
            del wanted["stage"]  # They are new only to this sheet.
        return wanted

    def offering(self, new: Sequence[Person], ids: Sequence[int] = ()) -> Consequence:
        """What follows for those who are leads. An agent's own import has none. `ids` is needed only to apply it."""
        if not self._ctx.access.runs_the_office:
            return Consequence()
        leads = [at for at, each in enumerate(new) if each.is_a_lead]
        their_ids = [ids[at] for at in leads] if ids else []
        sources = [new[at].details.get("source") for at in leads]
        return hooks.consequences(self._ctx, Added(len(leads), their_ids, sources)) if leads else Consequence()

    def write(self, new: Sequence[Person], changed: Changes) -> Sequence[int]:
        ctx, db, revision = self._ctx, self._ctx.db, self._ctx.org.revision
        following = self.records.consequences(changed)
        for customer in customers.with_ids(db, list(changed)):
            self._change(customer, changed[customer.id])
        self.records.update({row_id: self._as_stated(values) for row_id, values in changed.items()})
        for batch in in_batches(new):
            db.insert(Customer, *map(self._row, batch))
        ids = [each["id"] for each in customers.values(db, ["id"], *customers.those(added_in=revision))]
        added = dict(zip(ids, new, strict=True))
        for batch in in_batches(list(added.items())):
            db.insert(CustomerNote, *(note for each in batch for note in self._first_notes(*each)))
        self._write_history(added, changed)
        following.apply()
        self.offering(new, ids).apply()
        rules.derive_stages(ctx, changed)
        return ids

    def _history(self, row: Person, stored: Json, news: Json, *, has_enquired_again: bool) -> Json:
        asked, added_at = self._to_add[stored["id"]], _first_came(stored)
        if "asked" in news and added_at and not has_enquired_again:
            asked += self._enquiries.of_a_known_one(row, stored["id"], added_at, stored["source"])
        elif "asked" in news:
            asked += self._enquiries.unrecorded(row, stored["id"])
        reason = news.get("lost_reason") if news.get("stage") == Stage.LOST else None
        return filled({"asked": asked, "lost_reason": reason})

    def _corrected_enquiry(self, row: Person, stored: Json, last: Json) -> Json:
        """Where a sheet has put another campaign in the place of one on the same day, they enquired only once."""
        if not (latest := stored["enquiry"]):
            return {}
        day, adding = self._day(latest["at"]), self._to_add[stored["id"]]
        as_it_was_said = self._as_said(latest["at"], latest["campaign"])
        is_replaced = as_it_was_said in last.get("asked", ()) and as_it_was_said not in self._asked_in(row)
        corrected = next((each for each in adding if self._day(each.at) == day), None)
        if not (is_replaced and corrected):
            return {}
        adding.remove(corrected)
        return {"enquiry": latest | {"campaign": corrected.campaign}, "asked": adding or None}

    def _asked_in(self, row: Person) -> list[str]:
        return [self._as_said(each.at, each.campaign) for each in row.enquiries]

    def _as_said(self, at: datetime | str | None, campaign: str | None) -> str:
        return f"{self._day(at)} {campaign or ''}"

    def _write_history(self, new: Mapping[int, Person], changed: Changes) -> None:
        ctx, asked = self._ctx, self._enquiries
        asked.write((row_id, each) for row_id, values in changed.items() for each in values.get("asked", ()))
        asked.write(
            (row_id, each)
            for row_id, person in new.items()
            for each in asked.of_a_newcomer(person, row_id, self._added_at(person))
        )
        lost_now = {
            row_id: each.get("lost_reason") for row_id, each in changed.items() if each.get("stage") == Stage.LOST
        }
        came_lost = {
            row_id: each.lost_reason for row_id, each in new.items() if each.details.get("stage") == Stage.LOST
        }
        history.record_losses(ctx, lost_now, are_new=False)
        history.record_losses(ctx, came_lost, are_new=True)

    def _has_enquired_again(self, row: Person, stored: Json, news: Json, wanted: Json, last: Json) -> bool:
        """Whether a lost customer is a lead again: by a later date, or with none, by a source and something new."""
        if stored["stage"] != Stage.LOST or news.get("stage", Stage.NEW) != Stage.NEW:
            return False
        if row.enquired_at:
            day = news.get("enquired_on", "")
            return bool(day and day >= self._day(stored["stated_at"]) and (last or day > self._day(stored["added_at"])))
        has_other_needs = wanted.get("needs", stored["needs"]) != stored["needs"]
        is_another_enquiry = has_other_needs or news.get("source", stored["source"]) != stored["source"]
        return "source" in row.details and row.details.get("stage", Stage.NEW) == Stage.NEW and is_another_enquiry

    def _unwritten(self, row: Person, stored: Json) -> list[tuple[datetime | None, str]]:
        written, noted = "\n".join([stored["notes"] or "", *self._written[stored["id"]]]), self._to_note[stored["id"]]
        noted += [(at or row.enquired_at, text) for at, text in row.notes if text not in written]
        return noted

    def _change(self, customer: Customer, values: Json) -> None:
        ctx, revision = self._ctx, self._ctx.org.revision
        rules.keep_former_contacts(ctx, customer, values, revision)
        ctx.db.insert(CustomerNote, *(self._note(customer.id, None, *each) for each in values.get("noted", ())))
        if "has_enquired" in values:
            ctx.db.insert(CustomerNote, self._note(customer.id, None, None, self.source) | {"kind": "enquiry"})
            enquiries.tell(ctx, customer, self.source, revision)

    def _as_stated(self, values: Json) -> Json:
        """Any viewing outweighs an open stage, as a sheet does not say since when it has held."""
        stated, now = dict(values), self._ctx.db.now.isoformat()
        if stage := stated.pop("stage", None):
            stated |= {"stated_stage": stage, "stated_at": now if stage == Stage.LOST else None}
        if "has_enquired" in values:
            stated |= {"stated_stage": Stage.NEW, "stated_at": now, "touched_at": now}
        return stated | {"agent_id": self.agents.member(values["agent"]).id} if "agent" in values else stated

    def _row(self, person: Person) -> Json:
        now = self._ctx.db.now
        row: Json = dict.fromkeys(BY_COLUMN) | {"stage": Stage.NEW, "is_hot": False, "needs": {}}
        row |= {"name": str(person.name), **person.details, "added_at": self._added_at(person)}
        row |= zip(_PHONES, (*person.phones, None, None), strict=False)
        return rules.with_its_sound(row) | {
            "agent_id": self._agent_id(person.agent),
            "stated_stage": None if row["stage"] == Stage.NEW else row["stage"],
            "stated_at": now if row["stage"] == Stage.LOST else None,
            "touched_at": person.last_contact or row["added_at"],
            "added_in": self._ctx.org.revision,
        }

    def _added_at(self, person: Person) -> datetime:
        """One that came with only a dated comment was a customer by then."""
        commented = min((at for at, _text in person.notes if at), default=person.last_contact or self._ctx.db.now)
        return min((each.at for each in person.enquiries if each.at), default=person.details.get("added_at", commented))

    def _first_notes(self, customer_id: int, person: Person) -> Iterator[Json]:
        for at, text in person.notes:
            yield self._note(customer_id, person.agent, at or person.details.get("added_at"), text)

    def _note(self, customer_id: int, agent: str | None, at: datetime | None, text: str) -> Json:
        ctx = self._ctx
        about = {"customer_id": customer_id, "kind": "note", "revision": ctx.org.revision}
        return about | {"author_id": self._agent_id(agent) or ctx.user.id, "at": at or ctx.db.now, "text": text}

    def _agent_id(self, agent: str | None) -> int | None:
        if agent:
            return self.agents.member(agent).id
        return None if self._ctx.access.runs_the_office else self._ctx.user.id

    def _day(self, moment: datetime | str | None) -> str:
        """Empty for none, which is before any day."""
        at = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return at.astimezone(self._ctx.zone).date().isoformat() if at else ""


def _first_came(stored: Json) -> datetime | None:
    return datetime.fromisoformat(stored["added_at"]) if stored["added_at"] else None


def _came_before(stored: Json, asked: Sequence[Asked]) -> bool:
    """Whether they were a customer before all of those enquiries. One with no day is today's."""
    added_at = _first_came(stored)
    return bool(asked and added_at and all(not each.at or each.at > added_at for each in asked))
