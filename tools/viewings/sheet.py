"""Sheets of viewings. They add no customer and no listing, and mail nobody."""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from uuid import uuid4
from zlib import crc32

from store.brokerage import customers, listings, viewings
from store.brokerage.imports import Import
from store.brokerage.listings import Listing
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.tables import Json
from store.firm.members import Member
from tools.calendars import busy
from tools.calendars.busy import Span
from tools.customers import rules as people
from tools.customers.results import VIEWING_WORDS
from tools.kit.context import ToolContext
from tools.kit.views import filled
from tools.language import phones, vocabulary, wording
from tools.language.phrases import _, cause_of, joined, plural
from tools.sheets import cells, importing, layout, problems
from tools.sheets.agents import NamedAgents
from tools.sheets.headers import Headers
from tools.sheets.importing import Imported, Kind, Options, Prepared, Undoing
from tools.sheets.layout import Use
from tools.sheets.problems import Problem
from tools.sheets.reading import RowReader, remembered
from tools.sheets.tables import Table
from tools.viewings import columns, rules
from tools.viewings.columns import FIELDS, OUTCOMES

HEADERS = Headers(vocabulary.load("headers")["viewings"])
EXAMPLES = 3
_STATED = ("status", "outcome", "notes")
_FINGERPRINT = (*_STATED, "starts_at", "sequence")


class ViewingsImported(Imported):
    viewings: int
    upcoming: int


class Plan:
    def __init__(self, ctx: ToolContext, table: Table, options: Options) -> None:
        self._ctx, self._table = ctx, table
        self._given = importing.defaults(options.set, lambda name, value: FIELDS[name].read(value))
        self.layout = layout.assign(layout.profile(table), HEADERS, FIELDS, options.map, lambda *bid: bid[-1])
        self._listing_id, self._named = remembered(self._find_listing), remembered(partial(people.matching, ctx))
        known = list(customers.values(ctx.db, ("id", "phone", "other_phone", "agent_id")))
        self._by_phone = {each[name]: each["id"] for each in known for name in ("phone", "other_phone")}
        self._agent_of = {each["id"]: each["agent_id"] for each in known}
        stored = {
            _key(each): each
            for each in viewings.values(ctx.db, ("id", "listing_id", "customer_id", "starts_at", *_STATED))
        }
        self.unusable = table.problems
        read = self._read()
        self.unusable.sort()
        distinct = {_key(each): each for each in read}
        self.rows, self.repeated = len(read) + len(self.unusable), len(read) - len(distinct)
        self.new = [each for key, each in distinct.items() if key not in stored]
        again = ((stored[key], each) for key, each in distinct.items() if key in stored)
        self.changed = [(old, now) for old, now in again if _has_news(old, now)]
        self.unchanged = len(distinct) - len(self.new) - len(self.changed)
        self.agents = NamedAgents(ctx, (each["agent"] for each in self.new))

    def apply(self) -> Json:
        """Gives each viewing as it was, if it was, and as this has left it."""
        ctx, db = self._ctx, self._ctx.db
        first_new = viewings.last_id(db) + 1
        db.insert(Viewing, *map(self._row, self.new))
        for old, now in self.changed:
            db.update(Viewing, Viewing.id == old["id"], **{name: now[name] or old[name] for name in _STATED})
        was = {old["id"]: {name: old[name] for name in _STATED} for old, _now in self.changed}
        written = [
            each for each in viewings.values(db, ("id", *_FINGERPRINT)) if each["id"] >= first_new or each["id"] in was
        ]
        ahead = [each["id"] for each in written if each["starts_at"] > db.now]
        for viewing in viewings.with_ids(db, ahead):
            rules.plan_reminders(ctx, viewing)
        people.derive_stages(ctx, {each["customer_id"] for each in (*self.new, *(now for _old, now in self.changed))})
        db.journal.append({"table": "viewings", "before": None, "after": {"added": len(self.new), "changed": len(was)}})
        return {str(each["id"]): [was.get(each["id"]), _fingerprint(each)] for each in written}

    def calendar_warnings(self) -> list[str]:
        """Of the new viewings that fall when their agents' own calendars are busy."""
        ctx, length = self._ctx, timedelta(minutes=self._ctx.org.viewing_minutes)
        wanted: dict[Member, list[Span]] = {}
        for each in (each for each in self.new if each["status"] == ViewingState.BOOKED):
            usual_id = self._agent_of[each["customer_id"]] or ctx.user.id
            if agent := self.agents.known(each["agent"]) if each["agent"] else ctx.db.one(Member, usual_id):
                wanted.setdefault(agent, []).append(Span(each["starts_at"], each["starts_at"] + length))
        warnings: list[str] = []
        for agent, spans in wanted.items():
            diary = busy.diary_of(ctx, agent, *spans)
            if count := sum(bool(diary.clash_with(span)) for span in spans):
                about = {"count": count, "agent": agent.name}
                warnings.append(_("{count:,} of the future viewings clash with {agent}'s own calendar.", **about))
            warnings.append(diary.warning)
        return warnings

    def _read(self) -> list[Json]:
        reader, read = RowReader(self.layout, FIELDS, self._reader_for), []
        for number, row in self._table.numbered():
            try:
                read.append(self._viewing(self._given | reader.read(row).found))
            except ValueError as error:
                self.unusable.append(Problem(number, cause_of(error)))
        return read

    def _viewing(self, said: Json) -> Json:
        for name, cause in (
            ("day", _("it has no date")),
            ("time", _("it has no time")),
            ("ref", _("it has no listing")),
        ):
            if name not in said:
                raise ValueError(cause)
        starts_at = datetime.combine(said["day"], said["time"], self._ctx.zone).astimezone(UTC)
        state, is_past = said.get("status"), starts_at <= self._ctx.db.now
        outcome = state if state in OUTCOMES else said.get("outcome")
        if state == "cancelled":
            status, outcome = ViewingState.CANCELLED, None
        elif is_past:
            status = ViewingState.DONE
        elif state in (None, "booked"):
            status, outcome = ViewingState.BOOKED, None
        else:
            raise ValueError(_("it is marked as over, but its date is still to come"))
        who = {
            "listing_id": self._listing_id(said["ref"]),
            "customer_id": self._customer_id(said),
            "agent": said.get("agent"),
        }
        return who | {"starts_at": starts_at, "status": status, "outcome": outcome, "notes": said.get("notes")}

    def _find_listing(self, ref: str) -> int:
        if not (listing := listings.find(self._ctx.db, ref)):
            raise ValueError(_("there is no listing {ref}", ref=ref))
        return listing.id

    def _customer_id(self, said: Json) -> int:
        if by_phone := [self._by_phone[each] for each in said.get("phone", ()) if each in self._by_phone]:
            return int(by_phone[0])
        named = self._named(said["customer"]) if "customer" in said else []
        named = [each for each in named if not (each.phone and "phone" in said)]
        if len(named) != 1:
            raise ValueError(_("several customers have that name") if named else _("its customer is not on record"))
        return named[0].id

    def _row(self, viewing: Json) -> Json:
        named = viewing["agent"] and self.agents.member(viewing["agent"]).id
        row = {name: value for name, value in viewing.items() if name != "agent"}
        row["agent_id"] = named or self._agent_of[viewing["customer_id"]] or self._ctx.user.id
        ends_at = viewing["starts_at"] + timedelta(minutes=self._ctx.org.viewing_minutes)
        return row | {"ends_at": ends_at, "calendar_uid": f"{uuid4()}@simsar", "sequence": 0}

    def _reader_for(self, use: Use) -> Callable[[str], Any]:
        if use.field == "day":
            return partial(
                columns.day, self._given.get("dates") or cells.date_order(self._table.cells_at(use.column.at))
            )
        return partial(phones.all_in, self._ctx.countries) if use.field == "phone" else FIELDS[use.field].read


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    plan = Plan(ctx, table, options)
    if not (distinct := len(plan.new) + len(plan.changed) + plan.unchanged):
        raise importing.nothing_usable(options.file, plan.unusable)
    counts = ViewingsImported(
        rows=plan.rows,
        viewings=distinct,
        things=plural("{n} viewing", "{n} viewings", distinct),
        upcoming=sum(each["status"] == ViewingState.BOOKED for each in plan.new),
        new=len(plan.new),
        changed=len(plan.changed),
        unchanged=plan.unchanged,
        repeated=plan.repeated,
        unusable=len(plan.unusable),
    )
    ahead = _("{count:,}, whose agents will be reminded. No customer is mailed.", count=counts.upcoming)
    facts = {
        **counts.facts(_("Viewings")),
        _("Columns"): importing.columns_in_words(plan.layout),
        _("As they will be stored"): joined("\n", [_example(ctx, each) for each in plan.new[:EXAMPLES]]),
        _("Future viewings"): ahead if counts.upcoming else None,
        _("Time zone"): wording.zone_name(ctx.zone),
        _("Please check"): joined(
            "\n", [plan.agents.doubt(), _about_clashes(ctx, plan.new), *plan.calendar_warnings()]
        ),
        _("Unusable rows"): problems.listed(plan.unusable),
    }
    return Prepared(options.source or options.stem, counts, filled(facts), plan.apply)


def undo(ctx: ToolContext, record: Import) -> Undoing:
    db = ctx.db
    present = [each for each in viewings.values(db, ("id", *_FINGERPRINT)) if str(each["id"]) in record.before]
    as_left = {
        each["id"]: record.before[str(each["id"])][0]
        for each in present
        if record.before[str(each["id"])][1] == _fingerprint(each)
    }
    added = [viewing_id for viewing_id, was in as_left.items() if not was]
    restored = {viewing_id: was for viewing_id, was in as_left.items() if was}

    def apply() -> None:
        visitors = {each.customer_id for each in viewings.with_ids(db, list(as_left))}
        viewings.delete(db, added)
        for viewing in viewings.with_ids(db, list(restored)):
            db.change(viewing, **restored[viewing.id])
            if viewing.starts_at > db.now:
                rules.plan_reminders(ctx, viewing)
        people.derive_stages(ctx, visitors)
        db.journal.append({"table": "viewings", "before": None, "after": {"removed": len(added)}})

    return Undoing(
        len(added), len(restored), [f"#{each['id']}" for each in present if each["id"] not in as_left], {}, apply
    )


def _example(ctx: ToolContext, viewing: Json) -> str:
    ref, when = ctx.db.one(Listing, viewing["listing_id"]).ref, wording.moment(viewing["starts_at"], ctx.zone)
    return joined(" · ", [ref, when, VIEWING_WORDS[viewing["outcome"] or viewing["status"]]])


def _about_clashes(ctx: ToolContext, new: list[Json]) -> str | None:
    """They are imported all the same, since they have been agreed."""
    booked = [each for each in new if each["status"] == ViewingState.BOOKED]
    taken = Counter((each.listing_id, each.starts_at) for each in rules.upcoming(ctx))
    taken.update((each[name], each["starts_at"]) for each in booked for name in ("listing_id", "agent") if each[name])
    count = sum(any(taken[each[name], each["starts_at"]] > 1 for name in ("listing_id", "agent")) for each in booked)
    return _("{count:,} of the future viewings share their time with another.", count=count) if count else None


def _key(viewing: Json) -> tuple[int, int, datetime]:
    return viewing["listing_id"], viewing["customer_id"], viewing["starts_at"]


def _has_news(stored: Json, read: Json) -> bool:
    """A sheet that is out of date undoes nothing that has been recorded here."""
    if stored["status"] == ViewingState.BOOKED:
        return bool(read["status"] == ViewingState.CANCELLED or read["outcome"])
    return bool(stored["status"] == ViewingState.DONE and read["outcome"] and not stored["outcome"])


def _fingerprint(viewing: Json) -> str:
    return f"{crc32(repr([str(viewing[name]) for name in _FINGERPRINT]).encode()):x}"


def _signs(fields_named: set[str]) -> int:
    has_all = {"day", "ref"} <= fields_named and not fields_named.isdisjoint(("customer", "phone"))
    return has_all * (5 if "time" in fields_named else 2)


VIEWINGS = Kind("viewings", _("Import viewings"), HEADERS, ("agent", "status", "dates"), _signs, prepare, undo)
