"""How a sheet's viewings are identified and written."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from uuid import uuid4

from store.brokerage import imports, viewings
from store.brokerage.listings import Listing
from store.brokerage.viewings import Viewing, ViewingState
from store.engine import references
from store.engine.tables import Json
from tools.customers import mail
from tools.customers import rules as people
from tools.customers.results import VIEWING_WORDS
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.wording import some
from tools.sheets.agents import NamedAgents
from tools.sheets.memory import Memory
from tools.sheets.merging import Changes, Records, Sheet
from tools.viewings import invitations, rules
from tools.viewings.slots import Slot

_STORED = ("id", "set_by_hand", "listing_id", "customer_id", "agent_id", "starts_at", "status", "outcome", "notes")


class ViewingRecords(Records):
    """Beside its columns, a change may have an `agent` by name."""

    table = Viewing
    groups = ({"starts_at", "status", "outcome"},)

    def stored(self, ids: Collection[int] | None = None) -> Iterator[Json]:
        return imports.cells(self.ctx.db, Viewing, _STORED, ids)

    def name(self, stored: Json) -> str:
        return f"#{stored['id']}"

    def describe(self, stored: Json, values: Json) -> str:
        pair = (stored, stored | values)
        times = [wording.moment(datetime.fromisoformat(each["starts_at"]), self.ctx.zone) for each in pair]
        states = [VIEWING_WORDS[each["outcome"] or each["status"]] for each in pair]
        said = [
            self.name(stored),
            self.ctx.db.one(Listing, stored["listing_id"]).ref,
            wording.change(*times) if "starts_at" in values else times[0],
            wording.change(*states) if states[0] != states[1] else None,
            joined(" ", [_("Agent"), values["agent"]]) if "agent" in values else None,
            _("Notes") if "notes" in values else None,
        ]
        return joined(" · ", said)

    def outweighed(self, changed: Changes) -> Iterator[tuple[int, str]]:
        """People have arranged their day by a viewing, so only a person moves it, gives it away or books it again."""
        for row_id, values in changed.items():
            yield from ((row_id, name) for name in values.keys() & {"starts_at", "agent"})
            if values.get("status") == ViewingState.BOOKED:
                yield row_id, "status"

    def consequences(self, changed: Changes) -> Consequence:
        cancelled = [row_id for row_id, values in changed.items() if values.get("status") == ViewingState.CANCELLED]
        facts = {
            _("Viewings that will be cancelled"): some([f"#{row_id}" for row_id in cancelled], 20),
            **self._about_invitations(changed),
        }
        return Consequence(filled(facts), final_for=cancelled)

    def taking(self, row_id: int, values: Json) -> Consequence:
        ctx, viewing = self.ctx, self.ctx.db.one(Viewing, row_id)
        former, columns = viewing.agent, imports.as_columns(Viewing, values)
        agent = NamedAgents(ctx, [values["agent"]]).staff(values["agent"]) if "agent" in values else former
        slot = Slot(ctx, viewing.listing, agent, columns.get("starts_at", viewing.starts_at), moving=viewing)
        is_ahead = slot.starts_at > ctx.db.now
        if is_ahead and columns.get("status", viewing.status) == ViewingState.BOOKED:
            slot.check()
        columns |= (slot.span if "starts_at" in columns else {}) | ({"agent_id": agent.id} if "agent" in values else {})
        is_told = values.keys() != {"notes"} and (is_ahead or viewing.starts_at > ctx.db.now)

        def apply() -> None:
            viewings.change(ctx.db, viewing, **columns, sequence=viewing.sequence + is_told)
            ctx.db.read_afresh()
            if is_told and agent is not former:
                invitations.to_an_agent(ctx, viewing, former, is_taken_back=True)
            self._follow(viewing, is_told=is_told)

        return Consequence(rules.invitation_facts(ctx, viewing.customer) if is_told else {}, apply)

    def undoing(self, revision: int, removed: Collection[int], restored: Changes) -> Consequence:
        def apply() -> None:
            visitors = {each["customer_id"] for each in self.stored(removed)}
            references.erase(self.ctx.db, {Viewing: removed})
            people.derive_stages(self.ctx, visitors)
            self.update(restored)

        return Consequence(self._about_invitations(restored), apply)

    def update(self, changed: Changes) -> None:
        told = self._to_be_told(changed)
        for viewing in viewings.with_ids(self.ctx.db, [row_id for row_id, values in changed.items() if values]):
            # A calendar ignores an event unless its sequence has risen.
            is_in_a_calendar = viewing in told and (
                viewing.agent.invitations or mail.address_of(self.ctx, viewing.customer)
            )
            sequence = viewing.sequence + bool(is_in_a_calendar)
            self.ctx.db.change(viewing, **imports.as_columns(Viewing, changed[viewing.id]), sequence=sequence)
            self._follow(viewing, is_told=viewing in told)

    def _follow(self, viewing: Viewing, *, is_told: bool) -> None:
        if is_told:
            is_cancelled = viewing.status == ViewingState.CANCELLED
            rules.announce(self.ctx, viewing, "cancelled" if is_cancelled else "moved" if viewing.set_by_hand else None)
            return
        if viewing.status != ViewingState.BOOKED or viewing.ends_at > self.ctx.db.now:
            rules.plan_reminders(self.ctx, viewing)
        people.derive_stages(self.ctx, [viewing.customer_id])

    def _to_be_told(self, changed: Changes) -> list[Viewing]:
        """Those that are still to come, and are cancelled or booked again."""
        found = viewings.with_ids(self.ctx.db, [row_id for row_id, values in changed.items() if "status" in values])
        return [
            each for each in found if each.starts_at > self.ctx.db.now and each.status != changed[each.id]["status"]
        ]

    def _about_invitations(self, changed: Changes) -> dict[str, str]:
        mailed = sum(bool(mail.address_of(self.ctx, each.customer)) for each in self._to_be_told(changed))
        return {_("Calendar invitations"): _("{count:,} will be updated by email.", count=mailed)} if mailed else {}


class ViewingSheet(Sheet[Json]):
    """A row has a viewing's columns, its `agent` by name, and the `state` that the sheet gives it, if any."""

    records: ViewingRecords

    def __init__(self, ctx: ToolContext, rows: Sequence[Json], agent_of: dict[int, int | None], source: str) -> None:
        self._ctx, self._rows, self._agent_of, self.source = ctx, rows, agent_of, source
        self.records, self.memory = ViewingRecords(ctx), Memory(ctx.db, Viewing)
        self.agents = NamedAgents(ctx, (each["agent"] for each in rows))

    def identified(self) -> Iterable[tuple[Json, Json | None]]:
        """By its time here, or by one that a sheet has had for it. Failing that, the sheet may have moved it."""
        stored = {each["id"]: each for each in self.records.stored()}
        known = {(saying.key, stored[row_id]["customer_id"]): stored[row_id] for row_id, saying in self.memory}
        known |= {(_key(each["listing_id"], each["starts_at"]), each["customer_id"]): each for each in stored.values()}
        found = [known.get((self.says(row)[0], row["customer_id"])) for row in self._rows]
        claimed = {each["id"] for each in found if each}
        left_behind, unlisted = self.memory.left_behind(claimed), defaultdict(list)
        for each in (each for each in stored.values() if each["id"] not in claimed and self.memory.of(each["id"])):
            unlisted[each["listing_id"], each["customer_id"]].append(each)
        for row, same in zip(self._rows, found, strict=True):
            theirs = [] if same else unlisted[row["listing_id"], row["customer_id"]]
            moved = next((each for each in theirs if self._has_moved(each, row, left_behind)), None)
            if moved:
                theirs.remove(moved)
            yield row, same or moved

    def says(self, row: Json) -> tuple[str, Json]:
        starts_at = row["starts_at"].isoformat()
        cells = {name: row[name] for name in ("customer_id", "outcome", "notes", "agent")}
        return _key(row["listing_id"], starts_at), filled(cells | {"starts_at": starts_at, "status": row["state"]})

    def wanted(self, row: Json, stored: Json, news: Json, last: Json) -> Json:
        wanted = {name: value for name, value in news.items() if name in ("starts_at", "status", "outcome", "notes")}
        if wanted.get("status") == ViewingState.BOOKED and row["status"] != ViewingState.BOOKED:
            del wanted["status"]  # Nobody has brought that cell up to date.
        if wanted.get("status", ViewingState.DONE) != ViewingState.DONE:
            wanted["outcome"] = None
        if (agent := news.get("agent")) and not self.agents.is_member(agent, stored["agent_id"]):
            wanted["agent"] = agent
        return wanted

    def write(self, new: Sequence[Json], changed: Changes) -> Sequence[int]:
        db, last_id = self._ctx.db, viewings.last_id(self._ctx.db)
        db.insert(Viewing, *map(self._row, new))
        ids = viewings.ids_after(db, last_id)
        booked = [its_id for its_id, row in zip(ids, new, strict=True) if row["status"] == ViewingState.BOOKED]
        for viewing in viewings.with_ids(db, booked):
            rules.plan_reminders(self._ctx, viewing)
        people.derive_stages(self._ctx, {each["customer_id"] for each in new})
        self.records.update(changed)
        return ids

    def _has_moved(self, stored: Json, row: Json, left_behind: set[int]) -> bool:
        """A second viewing of the same home is no move, so the first must be still to come, or gone from this sheet."""
        is_ahead = datetime.fromisoformat(stored["starts_at"]) > self._ctx.db.now
        are_both_booked = is_ahead and stored["status"] == row["status"] == ViewingState.BOOKED
        return are_both_booked or (
            stored["id"] in left_behind and stored["status"] in (ViewingState.BOOKED, row["status"])
        )

    def _row(self, viewing: Json) -> Json:
        named = viewing["agent"] and self.agents.member(viewing["agent"]).id
        row = {name: value for name, value in viewing.items() if name not in ("agent", "state")}
        row["agent_id"] = named or self._agent_of[viewing["customer_id"]] or self._ctx.user.id
        ends_at = viewing["starts_at"] + timedelta(minutes=self._ctx.org.viewing_minutes)
        return row | {"ends_at": ends_at, "calendar_uid": f"{uuid4()}@simsar", "sequence": 0}


def _key(listing_id: int, starts_at: str) -> str:
    """Without its customer, who may yet be merged into another."""
    return f"{listing_id} {starts_at}"
