"""What a sheet would change among the customers, and changing it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from store.brokerage import customers, notes
from store.brokerage.customers import Customer, Stage
from store.brokerage.notes import CustomerNote
from store.engine.db import in_batches
from store.engine.tables import Json
from store.firm import audit
from tools.customers import rules
from tools.customers.editing import PROGRESS
from tools.customers.events import Added
from tools.customers.fields import BY_COLUMN
from tools.customers.sheet import wishes
from tools.customers.sheet.rows import Person, Reading
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.language.phrases import _
from tools.language.text import key
from tools.sheets.agents import NamedAgents
from tools.sheets.problems import Problem

_STORED = ("id", *BY_COLUMN, "agent_id", "offered_at", "touched_at", "changed_in", "notes", "stated_stage")


class Plan:
    """A sheet adds to what is known. It never renames a customer, takes one from their agent, moves one back, or
    overwrites what a person has set here.
    """

    def __init__(self, ctx: ToolContext, read: Reading) -> None:
        self._ctx, self._read = ctx, read
        self.agents = NamedAgents(ctx, (each.agent for each in read.people))
        self.new: list[Person] = []
        self.changed: list[tuple[Json, Person, Json]] = []  # As stored, as read, and what changes.
        self.unchanged = 0
        self._noted: dict[int, list[str]] = defaultdict(list)
        for customer_id, text in notes.written(ctx.db):
            self._noted[customer_id].append(text)
        self._set_here = audit.fields_changed(ctx.db, "customers")
        self._stored = dict(self._by_their_keys())
        for person in read.people:
            self._place(person)
        self._lead_ids: list[int] = []
        self.offering = hooks.consequences(ctx, *[Added(len(self.leads), self._lead_ids)] * bool(self.leads))

    @property
    def leads(self) -> list[Person]:
        """An agent's own import has none."""
        if not (self._ctx.user.is_manager and self._ctx.org.lead_channel):
            return []
        return [each for each in self.new if not each.agent and each.details.get("stage", Stage.NEW) == Stage.NEW]

    def apply(self) -> Json:
        """Gives what it overwrote."""
        ctx, db, revision = self._ctx, self._ctx.db, self._ctx.org.revision
        waiting = {each.row for each in self.leads}
        for batch in in_batches(self.new):
            db.insert(Customer, *(self._row(each) for each in batch))
        ids = [each["id"] for each in customers.values(db, ["id"], *customers.those(added_in=revision))]
        overwritten = {}
        for stored, person, values in self.changed:
            values |= {"agent_id": self._agent_id(person)} if "agent_id" in values else {}
            if "stage" in values:
                values["stated_stage"] = values.pop("stage")
            db.update(Customer, Customer.id == stored["id"], **values, changed_in=revision)
            overwritten[str(stored["id"])] = {name: _plain(stored[name]) for name in (*values, "changed_in")}
        noted = [
            *zip(ids, self.new, strict=True),
            *((stored["id"], person) for stored, person, _values in self.changed),
        ]
        for batch in in_batches(noted):
            db.insert(CustomerNote, *(note for each in batch for note in self._notes(*each)))
        self._lead_ids += [its_id for its_id, person in zip(ids, self.new, strict=True) if person.row in waiting]
        self.offering.apply()
        rules.derive_stages(ctx, list(map(int, overwritten)))
        db.touched.clear()
        db.journal.append(
            {"table": "customers", "before": None, "after": {"added": len(ids), "changed": len(overwritten)}}
        )
        return overwritten

    def _by_their_keys(self) -> Iterator[tuple[str, Json]]:
        for stored in customers.values(self._ctx.db, _STORED):
            yield from ((each, stored) for each in (stored["phone"], stored["other_phone"]) if each)
            if stored["email"]:
                yield stored["email"].lower(), stored
            if not stored["phone"] and self._may_know(stored):
                yield key(stored["name"]), stored

    def _may_know(self, stored: Json) -> bool:
        return self._ctx.user.is_manager or (self._ctx.may_see(stored["agent_id"]) and not stored["offered_at"])

    def _place(self, person: Person) -> None:
        email = person.details.get("email", "").lower()
        by_phone = [self._stored[each] for each in person.own_phones if each in self._stored]
        by_email = self._stored.get(email)
        stored = next(iter(by_phone), by_email if by_email and not (person.phones and by_email["phone"]) else None)
        stored = stored or (None if person.phones or email else self._stored.get(key(person.name)))
        if cause := self._obstacle(person, stored, by_phone):
            self._read.unusable.append(Problem(person.row, cause))
        elif not stored:
            self.new.append(person)
        else:
            self._compare(stored, person)

    def _obstacle(self, person: Person, stored: Json | None, by_phone: list[Json]) -> str | None:
        if person.agent and not self._ctx.user.is_manager and not self.agents.is_the_caller(person.agent):
            return _("it is {agent}'s, and only a manager can import a colleague's", agent=person.agent)
        if stored and not self._may_know(stored):
            holder = self._ctx.db.one(Customer, stored["id"]).agent
            return _("its phone is taken, by {agent}", agent=holder.name if holder else _("a lead"))
        if len({each["id"] for each in by_phone}) > 1:
            return _("its two phones belong to two customers")
        return None

    def _compare(self, stored: Json, person: Person) -> None:
        values = {name: value for name, value in person.details.items() if name != "added_at"}
        values["stage"] = max(stored["stage"], values.get("stage", Stage.NEW), key=PROGRESS.index)
        values["source"] = stored["source"] or values.get("source")
        values["needs"] = wishes.updated(stored["needs"], values.get("needs", {}))
        known = filter(None, (stored["phone"], stored["other_phone"], *person.phones))
        values |= zip(("phone", "other_phone"), dict.fromkeys(known), strict=False)
        said = "\n".join([stored["notes"] or "", *self._noted[stored["id"]]])
        person.notes = [(at, text) for at, text in person.notes if text not in said]
        kept = self._set_here.get(stored["id"], set())
        if person.last_contact and person.last_contact > stored["touched_at"]:
            values["touched_at"] = person.last_contact
            kept = kept - {"touched_at", "stage"}  # The sheet has the later news.
        values = {name: value for name, value in values.items() if value != stored[name] and name not in kept}
        if person.agent and not stored["agent_id"] and not stored["offered_at"]:
            values["agent_id"] = None  # Known only when it is applied.
        if values or person.notes:
            self.changed.append((stored, person, values))
        else:
            self.unchanged += 1

    def _row(self, person: Person) -> Json:
        now, revision = self._ctx.db.now, self._ctx.org.revision
        phone, other_phone, *_none = (*person.phones, None, None)
        row: Json = dict.fromkeys(BY_COLUMN) | {"stage": Stage.NEW, "is_hot": False, "needs": {}}
        # One that came with only a dated comment was a customer by then.
        row |= {
            "added_at": min((at for at, _text in person.notes if at), default=person.last_contact or now)
        } | person.details
        row |= {
            "name": str(person.name),
            "sound": rules.sound_of(person.name),
            "phone": phone,
            "other_phone": other_phone,
        }
        row |= {"agent_id": self._agent_id(person)}
        return row | {
            "stated_stage": None if row["stage"] == Stage.NEW else row["stage"],
            "stated_at": now if row["stage"] == Stage.LOST else None,
            "touched_at": person.last_contact or row["added_at"],
            "added_in": revision,
            "changed_in": revision,
        }

    def _agent_id(self, person: Person) -> int | None:
        return self.agents.member(person.agent).id if person.agent else self._ctx.only_agent_id

    def _notes(self, customer_id: int, person: Person) -> Iterator[Json]:
        about = {"customer_id": customer_id, "kind": "note", "revision": self._ctx.org.revision}
        about["author_id"] = self._agent_id(person) or self._ctx.user.id
        for at, text in person.notes:
            yield about | {"at": at or person.details.get("added_at") or self._ctx.db.now, "text": text}


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value
