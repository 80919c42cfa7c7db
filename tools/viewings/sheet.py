"""Sheets of viewings. They add no customer and no listing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain
from typing import Any

from store.brokerage import customers, listings
from store.brokerage.exclusions import Exclusions
from store.brokerage.listings import Listing
from store.brokerage.viewings import ViewingState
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
from tools.sheets.importing import Imported, Kind, Options, Prepared
from tools.sheets.layout import Use
from tools.sheets.merging import Merge
from tools.sheets.problems import Problem
from tools.sheets.reading import RowReader, remembered
from tools.sheets.tables import Table
from tools.viewings import columns, rules
from tools.viewings.columns import FIELDS, OUTCOMES
from tools.viewings.merging import ViewingRecords, ViewingSheet

HEADERS = Headers(vocabulary.load("headers")["viewings"])
EXAMPLES = 3


class ViewingsImported(Imported):
    viewings: int
    upcoming: int


class Reader:
    def __init__(self, ctx: ToolContext, table: Table, options: Options) -> None:
        self._ctx, self._table = ctx, table
        self._given = importing.defaults(options.set, lambda name, value: FIELDS[name].read(value))
        self.layout = layout.assign(layout.profile(table), HEADERS, FIELDS, options.map, lambda *bid: bid[-1])
        self._listing_id, self._named = remembered(self._find_listing), remembered(partial(people.matching, ctx))
        known = list(customers.values(ctx.db, ("id", "phone", "other_phone", "agent_id")))
        aliases = sorted(customers.aliases(ctx.db, kind="phone"), key=lambda each: not each.is_current)
        present = ((each[name], each["id"]) for each in known for name in ("phone", "other_phone") if each[name])
        self._by_phone: dict[str, list[int]] = defaultdict(list)  # All who have had it, its present holder first.
        for phone, customer_id in chain(present, ((each.value, each.customer_id) for each in aliases)):
            self._by_phone[phone].append(customer_id)
        self._erased = Exclusions(ctx.db)
        self.agent_of = {each["id"]: each["agent_id"] for each in known}
        self.unusable = table.problems

    def read(self) -> list[Json]:
        reader, read = RowReader(self.layout, FIELDS, self._reader_for), []
        for number, row in self._table.numbered():
            try:
                read.append(self._viewing(self._given | reader.read(row).found))
            except ValueError as error:
                self.unusable.append(Problem(number, cause_of(error)))
        self.unusable.sort()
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
            "state": "booked" if state == "booked" and not outcome else (state or outcome) and status,
        }
        return who | {"starts_at": starts_at, "status": status, "outcome": outcome, "notes": said.get("notes")}

    def _find_listing(self, ref: str) -> int:
        if not (listing := listings.find(self._ctx.db, ref)):
            raise ValueError(_("there is no listing {ref}", ref=ref))
        return listing.id

    def _customer_id(self, said: Json) -> int:
        for phone in said.get("phone", ()):
            holders = self._by_phone.get(phone, [])
            has_changed_hands = len(set(holders)) > 1 or (self._erased and phone in self._erased)
            if has_changed_hands and "customer" in said:
                holders = [each.id for each in self._named(said["customer"]) if each.id in holders]
            if holders:
                return holders[0]
        named = self._named(said["customer"]) if "customer" in said else []
        named = [each for each in named if not (each.phone and "phone" in said)]
        if len(named) != 1:
            raise ValueError(_("several customers have that name") if named else _("its customer is not on record"))
        return named[0].id

    def _reader_for(self, use: Use) -> Callable[[str], Any]:
        if use.field == "day":
            return partial(
                columns.day, self._given.get("dates") or cells.date_order(self._table.cells_at(use.column.at))
            )
        return partial(phones.all_in, self._ctx.countries) if use.field == "phone" else FIELDS[use.field].read


def prepare(ctx: ToolContext, table: Table, options: Options) -> Prepared:
    reader = Reader(ctx, table, options)
    read = reader.read()
    distinct = list({(each["listing_id"], each["customer_id"], each["starts_at"]): each for each in read}.values())
    if not distinct:
        raise importing.nothing_usable(options.file, reader.unusable)
    sheet = ViewingSheet(ctx, distinct, reader.agent_of, options.source or options.stem)
    merge = Merge(sheet, is_unattended=options.is_unattended)
    changed, booked = merge.changes, [each for each in merge.new if each["status"] == ViewingState.BOOKED]
    counts = ViewingsImported(
        rows=len(read) + len(reader.unusable),
        viewings=len(distinct),
        things=plural("{n} viewing", "{n} viewings", len(distinct)),
        upcoming=len(booked),
        new=len(merge.new),
        changed=len(changed),
        unchanged=len(distinct) - len(merge.new) - len(changed),
        repeated=len(read) - len(distinct),
        unusable=len(reader.unusable),
    )
    ahead = _("{count:,}, whose agents will be reminded. No customer is mailed.", count=counts.upcoming)
    summary: dict[str, str] = {
        _("Changes"): sheet.records.listed(changed),
        _("Unusable rows"): problems.listed(reader.unusable),
    }
    doubts = [sheet.agents.doubt(), _about_clashes(ctx, booked), *_about_calendars(ctx, booked, sheet.agents, reader)]
    facts: dict[str, str | None] = {
        **counts.facts(_("Viewings")),
        _("Columns"): importing.columns_in_words(reader.layout),
        _("As they will be stored"): joined("\n", [_example(ctx, each) for each in merge.new[:EXAMPLES]]),
        _("Future viewings"): ahead if counts.upcoming else None,
        _("Time zone"): wording.zone_name(ctx.zone),
        _("Please check"): joined("\n", doubts),
        **summary,
        **sheet.records.consequences(changed).facts,
    }
    return Prepared(merge, counts, filled(facts), filled(summary))


def _example(ctx: ToolContext, viewing: Json) -> str:
    ref, when = ctx.db.one(Listing, viewing["listing_id"]).ref, wording.moment(viewing["starts_at"], ctx.zone)
    return joined(" · ", [ref, when, VIEWING_WORDS[viewing["outcome"] or viewing["status"]]])


def _about_clashes(ctx: ToolContext, booked: list[Json]) -> str | None:
    """They are imported all the same, since they have been agreed."""
    taken = Counter((each.listing_id, each.starts_at) for each in rules.upcoming(ctx))
    taken.update((each[name], each["starts_at"]) for each in booked for name in ("listing_id", "agent") if each[name])
    count = sum(any(taken[each[name], each["starts_at"]] > 1 for name in ("listing_id", "agent")) for each in booked)
    return _("{count:,} of the future viewings share their time with another.", count=count) if count else None


def _about_calendars(ctx: ToolContext, booked: list[Json], agents: NamedAgents, reader: Reader) -> Iterator[str]:
    """Of the new viewings that fall when their agents' own calendars are busy."""
    length = timedelta(minutes=ctx.org.viewing_minutes)
    wanted: dict[Member, list[Span]] = {}
    for each in booked:
        usual_id = reader.agent_of[each["customer_id"]] or ctx.user.id
        if agent := agents.known(each["agent"]) if each["agent"] else ctx.db.one(Member, usual_id):
            wanted.setdefault(agent, []).append(Span(each["starts_at"], each["starts_at"] + length))
    for agent, spans in wanted.items():
        diary = busy.diary_of(ctx, agent, *spans)
        if count := sum(bool(diary.clash_with(span)) for span in spans):
            yield _(
                "{count:,} of the future viewings clash with {agent}'s own calendar.", count=count, agent=agent.name
            )
        yield diary.warning


def _signs(fields_named: set[str]) -> int:
    has_all = {"day", "ref"} <= fields_named and not fields_named.isdisjoint(("customer", "phone"))
    return has_all * (5 if "time" in fields_named else 2)


VIEWINGS = Kind(
    "viewings", _("Import viewings"), HEADERS, ("agent", "status", "dates"), _signs, prepare, ViewingRecords
)
