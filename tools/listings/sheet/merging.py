"""How a sheet's listings are identified and written."""

import json
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import count

from store.brokerage import imports, stock
from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues, Marks, Stocked
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import cards, changes
from tools.listings.changes import REF_PREFIX, Change
from tools.listings.fields import FREE_TEXT
from tools.listings.headers import HEADERS, stored_as
from tools.listings.plans import carrying
from tools.listings.sheet import numbering, pairing
from tools.listings.sheet.rows import ListingReader, Reading
from tools.sheets.importing import Options
from tools.sheets.memory import Memory
from tools.sheets.merging import Changes, Records, Sheet
from tools.sheets.problems import Problem

_OWN_COLUMNS = ("extra_json", "private_json")
_NEVER_EMPTIED = ("status", "purpose", "currency", "period", "source", "code")


class ListingRecords(Records):
    table = Listing
    groups = (
        {"price_mills", "currency", "period", "purpose"},
        {"holder", "holder_id"},
        {"status", "stated_status"},
        {"revision", "was_mills"},
    )
    marks = ("revision", "was_mills")
    carried = carrying.CARRIED
    derived = ("status",)

    def __init__(self, ctx: ToolContext, in_hand: Iterable[Stocked] = ()) -> None:
        super().__init__(ctx)
        self.in_hand = {each.id: each for each in in_hand}
        self.spoken_for: set[str] = set()  # The cells that the sheet in hand has columns for.

    def stored(self, ids: Collection[int]) -> Iterator[Json]:
        return map(_cells, stock.with_ids(self.ctx.db, ids))

    def name(self, stored: Json) -> str:
        return str(stored["ref"])

    def describe(self, stored: Json, values: Json) -> str:
        return cards.change_in_words(self._change(_stocked(stored), values))

    def outweighed(self, changed: Changes) -> Iterable[tuple[int, str]]:
        wanted = self.as_changes({row_id: values for row_id, values in changed.items() if "status" in values})
        pairs = zip(wanted, changes.as_they_would_stand(self.ctx.db, wanted), strict=True)
        return [(each.stocked.id, "status") for each, standing in pairs if each.after.status != standing.after.status]

    def consequences(self, changed: Changes) -> Consequence:
        return changes.consequences(self.ctx, self.as_changes(changed))

    def taking(self, row_id: int, values: Json) -> Consequence:
        [change] = self.as_changes({row_id: values})

        def apply() -> None:
            changes.change(self.ctx, self.ctx.db.one(Listing, row_id), **change.after.differing_from(change.before))

        return Consequence(self.consequences({row_id: values}).facts, apply)

    def undoing(self, revision: int, removed: Collection[int], restored: Changes) -> Consequence:
        as_they_were = [_stocked(each | restored[each["id"]]) for each in self.stored(restored)]
        return changes.undoing(self.ctx, revision, stock.with_ids(self.ctx.db, removed), as_they_were)

    def as_changes(self, wanted: Changes) -> list[Change]:
        self.in_hand |= {each.id: each for each in stock.with_ids(self.ctx.db, wanted.keys() - self.in_hand.keys())}
        return [self._change(self.in_hand[row_id], values) for row_id, values in wanted.items()]

    def _change(self, stocked: Stocked, values: Json) -> Change:
        """A new price moves those of a plan's figures that the sheet does not give."""
        after = stocked.listing._replace(**values)
        given = self.spoken_for.difference(stocked.marks.set_by_hand.split())
        return Change(stocked, carrying.carried_through(stocked.listing, after, but_not=given))


class ListingSheet(Sheet[ListingValues | None]):
    """A row that is None has left the sheet, which says that its listing is off the market."""

    records: ListingRecords
    merged_in_parts = _OWN_COLUMNS

    def __init__(self, ctx: ToolContext, reader: ListingReader, reading: Reading, options: Options) -> None:
        self._ctx, self._reader, self._withdraws = ctx, reader, options.withdraw
        self.records, self.memory = ListingRecords(ctx, stock.everything(ctx.db)), Memory(ctx.db, Listing)
        spoken_for = {name for field in reader.layout.fields | self._withheld() for name in stored_as(field)}
        self.records.spoken_for = spoken_for
        self._emptiable = spoken_for.difference(_NEVER_EMPTIED).union(_OWN_COLUMNS)
        self._own_headers = reader.cells.headers()
        self.assumed_currency = self._usual_currency()
        self.conflicts: list[Problem] = []
        self.rows = self._distinct(reading)
        self._paired = self._pair(options)
        self.source = self._paired.source
        lacking = [each for each in self._paired.missing if self.records.in_hand[each.id].listing.status == "available"]
        # These are still in the file, but in a row that cannot be used.
        self.unreadable = [each for each in lacking if (each.listing.code or each.listing.ref) in reading.unusable_ids]
        unreadable = {each.id for each in self.unreadable}
        self.missing = [each for each in lacking if each.id not in unreadable]

    def identified(self) -> Iterator[tuple[ListingValues | None, Json | None]]:
        for found, row in self._paired.pairs:
            if not found:
                yield self._completed(row), None
                continue
            stocked = self.records.in_hand[found.id]
            is_back = not row.status and self._has_withdrawn(stocked)
            yield row._replace(status="available") if is_back else row, _cells(stocked)
        for each in self.missing if self._withdraws else ():
            yield None, _cells(self.records.in_hand[each.id])

    def says(self, row: ListingValues | None) -> tuple[str, Json]:
        if not row:
            return "", {"status": "off_market"}
        emptiable = self._emptiable
        cells = {
            name: value for name, value in zip(row._fields, row, strict=True) if value is not None or name in emptiable
        }
        if (code := cells.pop("ref")) and not self._reader.is_our_export:
            cells["code"] = code
        return "", cells

    def wanted(self, row: ListingValues | None, stored: Json, news: Json, last: Json) -> Json:
        wanted = news | {name: self._overlaid(name, stored, news, last) for name in _OWN_COLUMNS if name in news}
        if news.get("code") == stored["ref"]:
            del wanted["code"]
        if (stored | news)["purpose"] == "sale":
            wanted["period"] = ""
        if stored["holder"] and news.get("holder") == stored["holder"] and not news.get("holder_id"):
            wanted["holder_id"] = stored["holder_id"]
        return wanted

    def write(self, new: Sequence[ListingValues | None], changed: Changes) -> Sequence[int]:
        changes.save(self._ctx, list(self._with_refs(list(filter(None, new)))), self.records.as_changes(changed))
        return stock.added_in(self._ctx.db, self._ctx.org.revision) if new else []

    def renamed(self, new: Sequence[ListingValues]) -> dict[str, str]:
        """The refs of those whose ids another source has."""
        stored = {each.listing.ref for each in self.records.in_hand.values()}
        taken, refs = stored | {each.ref for each in new}, {}
        initials = "".join(word[0] for word in self.source.upper().replace("_", " ").split() if word.isascii())
        prefix = "".join(filter(str.isalpha, initials))[:3] or "B"
        for code in (each.ref for each in new if each.ref in stored):
            tries = (f"{prefix}{number if number > 1 else ''}-{code}" for number in count(1))
            refs[code] = next(ref for ref in tries if ref not in taken)
            taken.add(refs[code])
        return refs

    def _completed(self, row: ListingValues) -> ListingValues:
        return row._replace(
            status=row.status or "available",
            purpose=row.purpose or "sale",
            currency=row.currency or self.assumed_currency,
            period=row.period or "" if row.purpose == "rent" else "",
            source=row.source if self._reader.is_our_export else self.source,
        )

    def _with_refs(self, new: Sequence[ListingValues]) -> Iterator[ListingValues]:
        renamed, taken = self.renamed(new), {each.ref for each in new}
        numbered = (f"{REF_PREFIX}{number}" for number in count(changes.next_ref_number(self._ctx.db)))
        ours = (ref for ref in numbered if ref not in taken)
        for each in new:
            if each.ref in renamed:
                yield each._replace(ref=renamed[each.ref], code=each.ref)
            else:
                yield each if each.ref else each._replace(ref=next(ours))

    def _pair(self, options: Options) -> pairing.Pairing:
        reader, stocked = self._reader, list(self.records.in_hand.values())
        if reader.is_our_export:
            brought = {each.row_id: each.source for each in imports.additions(self._ctx.db, Listing)}
            return pairing.by_ref(stocked, self.rows, options.source or options.stem, brought)
        suggested = reader.from_titles.get("compound") or reader.from_titles.get("developer") or options.stem
        has_ids = all(row.ref for row in self.rows)
        known = [
            self._as_its_source_has_it(each) if each.marks.set_by_hand or not has_ids else each for each in stocked
        ]
        ids = None if "ref" in options.map else reader.layout.column_of("ref")
        are_numbered = bool(ids and numbering.counts_the_rows(reader.table, ids.at))
        return pairing.pair(known, self.rows, options.source, suggested, are_numbered=are_numbered)

    def _as_its_source_has_it(self, stocked: Stocked) -> Stocked:
        """What was changed here must not make a row look like another home."""
        last = self.memory.last(stocked.id, stocked.listing.source, "")
        if not (said := last.cells if last else {}):
            return stocked
        unsaid = dict.fromkeys(stocked.marks.set_by_hand.split())
        return _stocked(_cells(stocked) | unsaid | said | {"code": stocked.listing.code})

    def _has_withdrawn(self, stocked: Stocked) -> bool:
        """Whether a sheet that is the whole stock took it off the market, by not listing it."""
        if not self._withdraws:
            return False
        last = self.memory.last(stocked.id, self.source, "")
        is_off_by_no_hand = stocked.listing.status == "off_market" and "status" not in stocked.marks.set_by_hand.split()
        return is_off_by_no_hand or bool(last and last.cells.get("status") == "off_market")

    def _overlaid(self, name: str, stored: Json, news: Json, last: Json) -> str | None:
        """Its own columns are merged one by one, and a listing keeps those that came from other files."""
        here, now, then = (json.loads(each.get(name) or "{}") for each in (stored, news, last))
        headers = [*now, *(self._own_headers & here.keys())]
        if last:
            headers = [each for each in headers if now.get(each) != then.get(each)]
        if last and name in stored["set_by_hand"].split():
            headers = [each for each in headers if here.get(each) == then.get(each)]
        after = {header: text for header, text in (here | {each: now.get(each) for each in headers}).items() if text}
        return stored[name] if after == here else to_json(after) if after else None

    def _withheld(self) -> set[str]:
        """The texts that were read from a column before a manager made it private."""
        headers = (each.header for each in self._reader.cells.private_columns)
        made_private = (header for header in headers if self._ctx.org.private_columns.get(key(header)))
        return {field for header in made_private for field in HEADERS.evidence(header) if field in FREE_TEXT}

    def _usual_currency(self) -> str:
        """A firm whose prices have never had a currency does not get two markets now."""
        org, reader = self._ctx.org, self._reader
        has_none = any(not currency for _purpose, currency, _period in org.markets)
        return org.currency or (not has_none and not reader.is_our_export and reader.countrys_currency) or ""

    def _distinct(self, reading: Reading) -> list[ListingValues]:
        first: dict[Hashable, tuple[int, ListingValues]] = {}
        for number, listing in zip(reading.numbers, reading.listings, strict=True):
            earlier, kept = first.setdefault(listing.ref or listing, (number, listing))
            if kept is not listing and kept != listing:
                cause = _("it repeats {ref} with other details; row {row} is used", ref=listing.ref, row=earlier)
                self.conflicts.append(Problem(number, cause))
        return [listing for _number, listing in first.values()]


def _cells(stocked: Stocked) -> Json:
    return {"id": stocked.id, **stocked.marks._asdict(), **stocked.listing._asdict()}


def _stocked(cells: Json) -> Stocked:
    marks, values = (map(cells.__getitem__, part._fields) for part in (Marks, ListingValues))
    return Stocked(cells["id"], Marks._make(marks), ListingValues._make(values))
