"""Which stored listing each row of a sheet is, and so which source the sheet is from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

from store.brokerage.stock import ListingValues, Stocked
from tools.kit.results import Refusal
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.listings.changes import REF_PREFIX
from tools.listings.headers import MAIN_FIELDS
from tools.places.atlas import place_key

Pair = tuple[Stocked | None, ListingValues]
Likeness = Callable[[ListingValues], Hashable]

_OUR_OWN_REF = re.compile(rf"{REF_PREFIX}\d+")
_FEWEST_COMPARED = 3  # Of a row's fields, if it is to be known by all but one.
_NOT_COMPARED = ("ref", "status", "purpose", "currency", "period", "source", "code", "holder_id")
# A row that differs in one of these is another property.
_IDENTIFYING = ("city", "district", "compound", "building", "address", "unit_number", "url")
_VOLATILE = ("price_mills", "listed", "extra_json", "private_json", "down_payment", "years", "net_mills", "holder")


@dataclass
class Pairing:
    source: str
    pairs: list[Pair]
    missing: list[Stocked]  # The source's listings that the sheet no longer has.


def by_ref(
    stock: Sequence[Stocked], rows: Sequence[ListingValues], name: str, brought_by: Mapping[int, str]
) -> Pairing:
    """For our own export. It has every source's listings, so it is none of those sources, whatever it is called."""
    source = _unused_name(name, {each.source for each in (*rows, *(each.listing for each in stock))})
    unclaimed = {each.listing.ref: each for each in stock}
    pairs = [(unclaimed.pop(row.ref, None), row) for row in rows]
    return Pairing(source, pairs, [each for each in unclaimed.values() if brought_by.get(each.id) == source])


def pair(
    stock: Sequence[Stocked], rows: Sequence[ListingValues], named: str | None, suggested: str, *, are_numbered: bool
) -> Pairing:
    """A source that is `named` is kept to strictly. Otherwise it is the one whose listings these are, if any is."""
    sources: dict[str | None, dict[str, Stocked]] = defaultdict(dict)
    for each in stock:
        sources[each.listing.source][each.listing.code or each.listing.ref] = each
    source: str | None = None
    others: set[str | None] = set()
    if named:
        source = next((name for name in sources if name and key(name) == key(named)), named)
        others = {name for name in sources if name not in (source, None)}
    elif not are_numbered:
        source, others = _identify(sources, rows, suggested)
    unclaimed = {each.listing.ref: each for each in stock if each.listing.source not in others}
    if are_numbered:
        found = _by_more_than_their_numbers(rows, unclaimed)
    else:
        found = _by_id(rows, sources[source] if source else {}, unclaimed)
        _by_likeness(rows, found, unclaimed)
    shared = Counter(each.listing.source for each in found.values() if each.listing.source)
    usual = (name for name, count in shared.most_common() if _is_most_of(count, rows, sources[name]))
    source = source or next(usual, None) or _unused_name(suggested, others)
    if are_numbered:  # A number is good only as a new listing's ref, and only once.
        rows = [
            row._replace(ref="") if at in found or row.ref in sources[source] else row for at, row in enumerate(rows)
        ]
    missing = [each for each in unclaimed.values() if each.listing.source == source]
    return Pairing(source, [(found.get(at), row) for at, row in enumerate(rows)], missing)


def _identify(
    sources: dict[str | None, dict[str, Stocked]], rows: Sequence[ListingValues], suggested: str
) -> tuple[str | None, set[str | None]]:
    """The source that shares the most ids with the sheet, and those that share ids but mean other homes by them."""
    shared: Counter[str] = Counter()
    others: set[str | None] = set()
    for name, listings in sources.items():
        overlap = [(listings[row.ref].listing, row) for row in rows if row.ref in listings]
        if _are_other_homes(overlap):
            others.add(name)
        elif overlap and name and (name == suggested or _is_most_of(len(overlap), rows, listings)):
            shared[name] = len(overlap)
    best = [name for name, overlap in shared.items() if overlap == max(shared.values())]
    if suggested in best or len(best) < 2:
        return suggested if suggested in best else next(iter(best), None), others
    raise Refusal(_("These ids are in several sources: {names}. Say which with source.", names=joined(", ", best)))


def _is_most_of(shared: int, rows: Sized, listings: Sized) -> bool:
    """A sheet that only shares a few listings with a source is not that source, and must not withdraw the rest."""
    return shared >= min(len(rows), len(listings)) / 2


def _are_other_homes(overlap: list[tuple[ListingValues, ListingValues]]) -> bool:
    """One row that differs in its rooms and its size may be a correction. Most of them cannot be."""
    elsewhere = sum(_is_elsewhere(*pair) for pair in overlap)
    unlike = sum(_is_elsewhere(*pair) or _is_unlike(*pair) for pair in overlap)
    return elsewhere > len(overlap) / 2 or unlike > max(1, len(overlap) / 2)


def _is_elsewhere(stored: ListingValues, row: ListingValues) -> bool:
    names = ((stored.compound, row.compound), (stored.developer, row.developer))
    return any(one and other and one != other and place_key(one) != place_key(other) for one, other in names)


def _is_unlike(stored: ListingValues, row: ListingValues) -> bool:
    compared = ("type", "bedrooms", "size", "district", "price_mills")
    pairs = ((getattr(stored, name), getattr(row, name)) for name in compared)
    return sum(one is not None and other is not None and one != other for one, other in pairs) >= 2


def _unused_name(wanted: str, taken: set[str | None]) -> str:
    return next(name for number in count(1) if (name := f"{wanted} {number}".removesuffix(" 1")) not in taken)


def _by_id(rows: Sequence[ListingValues], own: dict[str, Stocked], unclaimed: dict[str, Stocked]) -> dict[int, Stocked]:
    """By the source's own id first. Failing that, a sheet may quote the ref of a listing from anywhere."""
    found = {at: own[row.ref] for at, row in enumerate(rows) if row.ref in own}
    for each in found.values():
        del unclaimed[each.listing.ref]
    for at, row in enumerate(rows) if unclaimed else ():
        if at not in found and row.ref in unclaimed and not _is_elsewhere(unclaimed[row.ref].listing, row):
            found[at] = unclaimed.pop(row.ref)
    return found


def _by_more_than_their_numbers(rows: Sequence[ListingValues], unclaimed: dict[str, Stocked]) -> dict[int, Stocked]:
    """Ids that count the rows may have been dealt again. They only tell apart homes that are alike in the rest."""
    found: dict[int, Stocked] = {}
    numbered = defaultdict(list)
    for each in unclaimed.values():
        numbered[each.listing.code or each.listing.ref].append(each.listing)

    def by_number(fits: Callable[[ListingValues, ListingValues], bool]) -> None:
        for at, row in enumerate(rows):
            fitting = (each.ref for each in numbered[row.ref] if each.ref in unclaimed and fits(each, row))
            if at not in found and (ref := next(fitting, None)):
                found[at] = unclaimed.pop(ref)

    details = next(_likenesses(list(rows)))
    by_number(lambda stored, row: details(stored) == details(row))
    _by_likeness([row._replace(ref="") for row in rows], found, unclaimed)
    by_number(lambda stored, row: not (_is_elsewhere(stored, row) or _is_unlike(stored, row)))
    return found


def _by_likeness(rows: Sequence[ListingValues], found: dict[int, Stocked], unclaimed: dict[str, Stocked]) -> None:
    """For rows that have no id, or that had none when they were stored. The surest likeness is tried first."""
    has_ids = any(row.ref for row in rows)
    gained_ids = has_ids and not found and not any(_OUR_OWN_REF.fullmatch(row.ref) for row in rows)
    waiting = {at: row for at, row in enumerate(rows) if at not in found and (gained_ids or not row.ref)}
    pool = {
        ref: each
        for ref, each in unclaimed.items()
        if not gained_ids or (_OUR_OWN_REF.fullmatch(ref) and each.listing.source and not each.listing.code)
    }
    for at, ref in list(_repriced_together(waiting, pool)) if waiting and pool else ():
        found[at] = unclaimed.pop(ref)
        del waiting[at], pool[ref]
    for likeness in _likenesses(list(waiting.values())) if waiting and pool else ():
        candidates = defaultdict(list)
        for stocked in reversed(pool.values()):
            candidates[likeness(stocked.listing)].append(stocked)
        candidates.pop(None, None)
        for at, row in list(waiting.items()):
            if alike := candidates.get(likeness(row)):
                ref = alike.pop().listing.ref
                found[at] = unclaimed.pop(ref)
                del waiting[at], pool[ref]
        if not waiting or not pool:
            return


def _repriced_together(rows: dict[int, ListingValues], pool: dict[str, Stocked]) -> Iterator[tuple[int, str]]:
    """Homes that differ only in price, and all moved by one step. One's new price may be another's old one."""
    compared = [name for name in _fields_used(list(rows.values())) if name != "price_mills"]
    if len(compared) < _FEWEST_COMPARED:
        return
    details = attrgetter(*compared)
    now, before = defaultdict(list), defaultdict(list)
    for at, row in rows.items():
        now[details(row)].append((row.price_mills or 0, at))
    for ref, each in pool.items():
        before[details(each.listing)].append((each.listing.price_mills or 0, ref))
    for alike in (each for each in now if len(now[each]) == len(before[each]) > 1):
        pairs = list(zip(sorted(before[alike]), sorted(now[alike]), strict=True))
        steps = {new - old for (old, _ref), (new, _at) in pairs}
        ratios = {round(new / (old or 1), 3) for (old, _ref), (new, _at) in pairs}
        if 0 not in steps and 1 in (len(steps), len(ratios)):
            yield from ((at, ref) for (_old, ref), (_new, at) in pairs)


def _fields_used(rows: list[ListingValues]) -> list[str]:
    stated = (name for name in ListingValues._fields if name not in _NOT_COMPARED)
    return [name for name in stated if any(getattr(row, name) is not None for row in rows)]


def _likenesses(rows: list[ListingValues]) -> Iterator[Likeness]:
    used = _fields_used(rows)

    def all_but(*ignored: str) -> Likeness:
        compared = [name for name in used if name not in ignored]
        enough = len(compared) >= (_FEWEST_COMPARED if ignored else 1)
        return attrgetter(*compared) if enough else lambda _listing: None

    yield all_but()
    yield attrgetter("url")
    yield all_but("price_mills")
    for name in (each for each in used if each not in _IDENTIFYING):
        is_also_kept_as_written = name not in MAIN_FIELDS and not name.endswith(("price_mills", "_json"))
        yield all_but(name, "extra_json", "private_json") if is_also_kept_as_written else all_but(name)
    if {"address", "title", "description", "unit_number", "owner_phone"} & set(used):
        yield all_but(*_VOLATILE)
