"""What a sheet would change in the stock, and changing it."""

import json
from collections.abc import Collection, Hashable, Iterator
from itertools import count

from store.brokerage import stock
from store.brokerage.stock import ListingValues, Stocked
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import changes
from tools.listings.changes import REF_PREFIX, Change
from tools.listings.fields import FREE_TEXT
from tools.listings.headers import HEADERS, stored_as
from tools.listings.sheet import pairing
from tools.listings.sheet.rows import ListingReader, Reading
from tools.sheets.importing import Options
from tools.sheets.problems import Problem

# No empty cell erases these.
_ALWAYS_KEPT = ("ref", "status", "purpose", "currency", "period", "source", "code", "extra_json", "private_json")


class Plan:
    def __init__(self, ctx: ToolContext, reader: ListingReader, reading: Reading, options: Options) -> None:
        self._ctx, self._withdraws, self._own_headers = ctx, options.withdraw, reader.cells.headers()
        self.new: list[ListingValues] = []
        self.changed: list[Change] = []
        self.unchanged = self.repeated = 0
        self.conflicts: list[Problem] = []
        self.held: list[str] = []  # Taken off the market here, though the file still offers them.
        self.renamed: dict[str, str] = {}  # Once it is applied: the refs of those whose ids were taken.
        spoken_for = reader.layout.fields | self._withheld(reader)
        stated = {name for field in spoken_for for name in stored_as(field)}.difference(_ALWAYS_KEPT)
        self._erasable = [name in stated for name in ListingValues._fields]
        self.assumed_currency = self._usual_currency(reader)

        stocked, rows = list(stock.everything(ctx.db)), self._distinct(reading)
        self._refs = {each.listing.ref for each in stocked}
        if reader.is_our_export:
            paired = pairing.by_ref(stocked, rows, options.stem)
        else:
            suggested = reader.from_titles.get("compound") or reader.from_titles.get("developer") or options.stem
            paired = pairing.pair(stocked, rows, options.source, suggested)
        self.source = paired.source
        for stored, row in paired.pairs:
            if stored:
                self._compare(stored, row)
            else:
                self.new.append(self._completed(row, None if reader.is_our_export else self.source))
        self.missing: list[Stocked] = []
        self.unreadable: list[str] = []  # On the market, and still in the file, but in a row that cannot be used.
        for each in (each for each in paired.missing if each.listing.status == "available"):
            if (each.listing.code or each.listing.ref) in reading.unusable_ids:
                self.unreadable.append(each.listing.ref)
            else:
                self.missing.append(each)

    @property
    def withdrawals(self) -> list[Change]:
        return [Change(each, each.listing._replace(status="off_market")) for each in self.missing if self._withdraws]

    def apply(self) -> Json:
        """Gives what it overwrote."""
        self._ctx.db.allow_slow_work()
        changed = [*self.changed, *self.withdrawals]
        changes.save(self._ctx, list(self._with_refs()), changed)
        return {
            str(each.stocked.id): {
                "values": each.before.differing_from(each.after),
                "marks": each.stocked.marks._asdict(),
            }
            for each in changed
        }

    def _withheld(self, reader: ListingReader) -> set[str]:
        """The texts that were read from a column before a manager made it private."""
        headers = (each.header for each in reader.cells.private_columns)
        made_private = (header for header in headers if self._ctx.org.private_columns.get(key(header)))
        return {field for header in made_private for field in HEADERS.evidence(header) if field in FREE_TEXT}

    def _usual_currency(self, reader: ListingReader) -> str:
        """A firm whose prices have never had a currency does not get two markets now."""
        org = self._ctx.org
        has_none = any(not currency for _purpose, currency, _period in org.markets)
        return org.currency or (not has_none and not reader.is_our_export and reader.countrys_currency) or ""

    def _distinct(self, reading: Reading) -> list[ListingValues]:
        first: dict[Hashable, tuple[int, ListingValues]] = {}
        for number, listing in zip(reading.numbers, reading.listings, strict=True):
            earlier, kept = first.setdefault(listing.ref or listing, (number, listing))
            self.repeated += earlier != number
            if kept is not listing and kept != listing:
                cause = _("it repeats {ref} with other details; row {row} is used", ref=listing.ref, row=earlier)
                self.conflicts.append(Problem(number, cause))
        return [listing for _number, listing in first.values()]

    def _completed(self, row: ListingValues, source: str | None) -> ListingValues:
        return row._replace(
            status=row.status or "available",
            purpose=row.purpose or "sale",
            currency=row.currency or self.assumed_currency,
            period=row.period or "" if row.purpose == "rent" else "",
            source=source or row.source,
        )

    def _compare(self, stocked: Stocked, row: ListingValues) -> None:
        old, by_person = stocked.listing, stocked.marks.status_by_person
        cells = zip(old, row, self._erasable, strict=True)
        merged = ListingValues._make(before if now is None and not erasable else now for before, now, erasable in cells)
        mended: Json = {"ref": old.ref} if row.ref != old.ref else {}
        if row.ref and row.ref != old.ref:
            mended["code"] = row.ref
        if by_person and (merged.status == "available" or old.status == "removed"):
            mended["status"] = old.status
        elif self._withdraws and not row.status and not by_person and old.status == "off_market":
            mended["status"] = "available"  # The sheet is the whole stock, and has it again.
        if merged.purpose == "sale" and merged.period:
            mended["period"] = ""
        if row.holder and not row.holder_id:
            mended["holder_id"] = old.holder_id if row.holder == old.holder else None
        for name in ("extra_json", "private_json"):
            if getattr(old, name) != getattr(row, name):
                mended[name] = _overlaid(getattr(old, name), getattr(row, name), self._own_headers)
        merged = merged._replace(**mended) if mended else merged
        is_kept_off = merged.status != "available" and (by_person or old.status == "off_market")
        if is_kept_off and row.status in (None, "available"):
            self.held.append(old.ref)
        if merged == old:
            self.unchanged += 1
        else:
            self.changed.append(Change(stocked, merged))

    def _with_refs(self) -> Iterator[ListingValues]:
        """A listing's ref is its id, unless it has none, or another source has that already."""
        taken = self._refs | {each.ref for each in self.new}
        first_free = changes.next_ref_number(self._ctx.db)
        ours = (ref for number in count(first_free) if (ref := f"{REF_PREFIX}{number}") not in taken)
        initials = "".join(word[0] for word in self.source.upper().replace("_", " ").split() if word.isascii())
        prefix = "".join(filter(str.isalpha, initials))[:3] or "B"
        for each in self.new:
            if not each.ref:
                yield each._replace(ref=next(ours))
            elif each.ref in self._refs:
                tries = (f"{prefix}{number if number > 1 else ''}-{each.ref}" for number in count(1))
                self.renamed[each.ref] = ref = next(ref for ref in tries if ref not in taken)
                taken.add(ref)
                yield each._replace(ref=ref, code=each.ref)
            else:
                yield each


def _overlaid(stored: str | None, read: str | None, spoken_for: Collection[str]) -> str | None:
    """A listing keeps the columns that came from other files."""
    before = json.loads(stored or "{}")
    after = {header: text for header, text in before.items() if header not in spoken_for} | json.loads(read or "{}")
    return stored if after == before else to_json(after) if after else None
