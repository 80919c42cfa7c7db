"""How a sheet's tenancies are identified and written."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from store.brokerage import tenancies
from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.brokerage.tenancies import Tenancy
from store.engine.tables import Json
from store.firm.members import Member
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, together
from tools.kit.views import filled
from tools.language.phrases import _, joined
from tools.sheets.agents import NamedAgents
from tools.sheets.memory import Memory
from tools.sheets.merging import Changes, Records, Sheet
from tools.sheets.problems import Problem
from tools.tenancies import changes, correcting, dealings, ending, rules
from tools.tenancies.cards import differences, term_in_words
from tools.tenancies.contract import Contract, Term
from tools.tenancies.sheet.parties import Home, Parties, Tenant
from tools.tenancies.sheet.rows import Row, with_the_past_cleared

LONGEST_GAP = timedelta(31)  # Between two terms of one tenancy.
_OF_ITS_TERM = {"starts", "ends", "rent_mills", "period", "yearly_rise", "cheques", "earlier_terms", "last_day"}
_DETAILS = ("deposit_mills", "landlord", "landlord_phone")


class TenancyRecords(Records):
    table = Tenancy
    groups = (_OF_ITS_TERM,)

    def __init__(self, ctx: ToolContext) -> None:
        super().__init__(ctx)
        self.resting_on_the_term: set[int] = set()  # Those whose new deposits are held back if their terms are.

    def stored(self, ids: Collection[int]) -> Iterator[Json]:
        return map(cells_of, tenancies.among(self.ctx.db, "id", ids))

    def name(self, stored: Json) -> str:
        return str(stored["ref"])

    def describe(self, stored: Json, values: Json) -> str:
        before, after = Contract.model_validate(stored), Contract.model_validate(stored | values)
        said: list[str | None] = [self.name(stored)]
        for term in range(min(len(before.terms), len(after.terms)) - 1):
            old, new = before.as_of(term), after.as_of(term)
            if changed := self._in_words(old, old.but(**dict(new.terms[-1]), cheques=new.cheques)):
                said += [_("In the term {term}", term=term_in_words(old)), *changed]
        said += [*self._in_words(before, after), *correcting.forgotten(before, after)]
        if not values.keys().isdisjoint(("landlord", "landlord_phone")):
            said.append(_("Landlord"))
        left_behind = dealings.left_behind(self.ctx, self.ctx.db.one(Tenancy, stored["id"]), after)
        return joined(" · ", [*said, *map(dealings.keeps_its_price, left_behind)])

    def outweighed(self, changed: Changes) -> Iterator[tuple[int, str]]:
        for tenancy, after in self._as_they_would_be(changed):
            is_free = self._is_free(tenancy, after, changed)
            if not is_free:
                yield tenancy.id, "starts"
            if tenancy.id in self.resting_on_the_term and (not is_free or _OF_ITS_TERM.isdisjoint(changed[tenancy.id])):
                yield tenancy.id, "deposit_mills"

    def consequences(self, changed: Changes) -> Consequence:
        """Putting a home on the market tells clients of it, so only a person does."""
        leaving = [(each, after) for each, after in self._as_they_would_be(changed) if after.last_day != each.last_day]
        parts = [
            Consequence(ending.of_its_cheques(Contract.of(each), Contract.of(each).ending_on(after.last_day)))
            for each, after in leaving
        ]
        return together([*parts, Consequence(final_for=[each.id for each, _after in leaving])])

    def taking(self, row_id: int, values: Json) -> Consequence:
        [(tenancy, after)] = self._as_they_would_be({row_id: values})
        rules.require_the_home_free(self.ctx, tenancy.listing, after, tenancy)
        return Consequence(apply=lambda: changes.save(self.ctx, tenancy, after))

    def undoing(self, revision: int, removed: Collection[int], restored: Changes) -> Consequence:
        def apply() -> None:
            changes.remove(self.ctx, removed)
            self.update(restored)

        made = _("Those that it added go too, unless they have been changed or used.")
        return Consequence({_("Listings and tenants"): made} if removed else {}, apply)

    def can_restore(self, row_id: int, values: Json) -> bool:
        return all(self._is_free(*each, {}) for each in self._as_they_would_be({row_id: values}))

    def update(self, changed: Changes) -> None:
        for tenancy, after in self._as_they_would_be(changed):
            changes.save(self.ctx, tenancy, after, by_person=False)

    def _in_words(self, before: Contract, after: Contract) -> list[str]:
        said: list[str] = [
            _("{label}: {value}", label=label, value=fact)
            for label, fact in differences(self.ctx, before, after, between="; ").items()
            if label not in (_("Last day for notice"), _("Rent for the term"))
        ]
        return [*said, *rules.doubts(after)] if said and not after.adds_up else said

    def _as_they_would_be(self, changed: Changes) -> list[tuple[Tenancy, Contract]]:
        found = tenancies.among(self.ctx.db, "id", [row_id for row_id, values in changed.items() if values])
        return [(each, Contract.model_validate(cells_of(each) | changed[each.id])) for each in found]

    def _is_free(self, tenancy: Tenancy, after: Contract, changed: Changes) -> bool:
        """Of its own other terms, and of the home's other tenancies, both as they are and as they would be."""
        if any(later.starts <= earlier.ends for earlier, later in pairwise(after.terms)):
            return False
        others = [
            each for each in tenancies.matching(self.ctx.db, listing_id=tenancy.listing_id) if each is not tenancy
        ]
        would_be = (Contract.model_validate(cells_of(each) | changed.get(each.id, {})) for each in others)
        return not any(after.shares_a_day_with(each) for each in (*map(Contract.of, others), *would_be))


class TenancySheet(Sheet[Row]):
    """An empty cell erases nothing. Rows that follow one another for one home and one tenant are one tenancy."""

    records: TenancyRecords

    def __init__(self, ctx: ToolContext, rows: Sequence[Row], parties: Parties, source: str) -> None:
        self._ctx, self._parties, self.source = ctx, parties, source
        self.records, self.memory = TenancyRecords(ctx), Memory(ctx.db, Tenancy)
        self.agents = NamedAgents(ctx, (each.agent for each in rows))
        self.clashes: list[Problem] = []
        self.rows: dict[Row, Tenancy | None] = {}
        self._followed: dict[Row, Tenancy] = {}  # Those that are not in the sheet, and whose homes have a later tenant.
        by_home = defaultdict(list)
        for row in rows:
            by_home[row.home].append(row)
        self.repeated = len(rows)
        for home, its_rows in by_home.items():
            self._place(home, joined_up := self._joined(its_rows))
            self.repeated -= sum(1 + len(each.earlier) for each in joined_up)
        self.rows = dict(sorted(self.rows.items(), key=lambda each: each[0].number))

    def identified(self) -> Iterable[tuple[Row, Json | None]]:
        return ((row, cells_of(same) if same else None) for row, same in (self.rows | self._followed).items())

    def says(self, row: Row) -> tuple[str, Json]:
        cells = row.contract.model_dump(mode="json", exclude={"cheques", "earlier_terms"})
        given = [each.model_dump(mode="json") for each in row.cheques] if isinstance(row.cheques, list) else row.cheques
        earlier = [self.says(each)[1] for each in row.earlier] or None
        return f"{row.home.key} {row.contract.moved_in}", filled(cells | {"cheques": given, "earlier_terms": earlier})

    def wanted(self, row: Row, stored: Json, news: Json, last: Json) -> Json:
        before = after = Contract.model_validate(stored)
        if news.keys() & _OF_ITS_TERM:
            for each in (*(each for each in row.earlier if each.contract.ends >= before.moved_in), row):
                after = _updated(self._ctx, after, each)
        term = _term_meant(after, row)
        if "registration" in news:
            after = after.going_on_from(after.as_of(term).but(registration=news["registration"]))
        is_outdated = term < len(after.earlier_terms)  # The sheet has not yet heard of a renewal.
        if (is_outdated or row.has_a_deposit_by_its_rent) and after.terms != before.terms:
            self.records.resting_on_the_term.add(stored["id"])
        home = row.home.stored
        owner = {"landlord": home.owner_name, "landlord_phone": home.owner_phone} if home else {}
        known = {name: stored[name] or owner.get(name) for name in _DETAILS}
        return after.cells() | {name: news[name] for name in _DETAILS if name in news and news[name] != known[name]}

    def write(self, new: Sequence[Row], changed: Changes) -> Sequence[int]:
        self.records.update(changed)
        latest = {row.home: row for row in sorted(new, key=lambda row: row.contract.starts)}
        lacking = [(home, row.contract, self._agent(row)) for home, row in latest.items() if not home.stored]
        tenants = {row.tenant: row for row in new if row.tenant.name and not row.tenant.stored}
        self.also_added = {
            Listing: self._parties.add_homes(lacking),
            Customer: [
                self._parties.add_tenant(each, row.contract, self._agent(row)).id for each, row in tenants.items()
            ],
        }
        ids = [self._add(row).id for row in new]
        for listing in filter(None, (home.stored for home in latest)):
            changes.follow(self._ctx, listing)
        return ids

    def has_an_agent(self, row: Row) -> bool:
        return bool(row.agent or self._usual_agent_id(row))

    def _joined(self, rows: Sequence[Row]) -> list[Row]:
        """In order of time. Of two rows for one term, the later stands."""
        joined_up: list[Row] = []
        for row in sorted({(each.tenant, each.contract.starts): each for each in rows}.values(), key=_start):
            last = joined_up[-1] if joined_up else None
            if last and last.tenant is row.tenant and _follows(row.contract, last.contract):
                joined_up[-1] = replace(
                    row,
                    contract=_renewed(last.contract, row.contract),
                    earlier=(*last.earlier, replace(last, earlier=())),
                )
            else:
                joined_up.append(row)
        return joined_up

    def _place(self, home: Home, rows: Sequence[Row]) -> None:
        """Find each row's tenancy, and keep the home from having two on any day."""
        standing = {each: Contract.of(each) for each in home.tenancies}
        placed: dict[Row, Tenancy | None] = {}
        for row in sorted(rows, key=lambda each: each.number):
            same = next((each for each, its in standing.items() if _is_the_same(row, each, its, placed)), None)
            others = [] if same else list(standing.values())
            others += [_stay(*each) for each in placed.items()]
            if any(_stay(row, same).shares_a_day_with(each) for each in others):
                self.clashes.append(Problem(row.number, _("its home has another tenancy on some of those days")))
            else:
                placed[row] = same
        starts = [row.contract.moved_in for row, same in placed.items() if not same]
        for row, same in placed.items():
            on_record = [] if same else [each.moved_in for each in standing.values()]
            is_followed = any(day > row.contract.ends for day in (*starts, *on_record))
            is_history = row.contract.ends < self._ctx.today and home.stored and home.stored.status != "rented"
            if not _stay(row, same).last_day and (is_followed or (is_history and not same)):
                row.contract = row.contract.ending_on(row.contract.ends)
        for tenancy, its in standing.items():
            if tenancy not in placed.values() and not its.last_day and max(starts, default=its.ends) > its.ends:
                tenant = Tenant(None, tenancy.customer)
                self._followed[Row(0, home, tenant, None, its.ending_on(its.ends), None)] = tenancy
        self.rows |= placed

    def _usual_agent_id(self, row: Row) -> int | None:
        tenant, home = row.tenant.stored, row.home.stored
        return (tenant.agent_id if tenant else None) or (home.holder_id if home else None)

    def _agent(self, row: Row) -> Member | None:
        return self.agents.member(row.agent) if row.agent else self._ctx.db.get(Member, self._usual_agent_id(row) or 0)

    def _add(self, row: Row) -> Tenancy:
        parties = {"listing_id": row.home.stored, "customer_id": row.tenant.stored, "agent_id": self._agent(row)}
        return changes.add(self._ctx, row.contract, **{name: each and each.id for name, each in parties.items()})


def cells_of(tenancy: Tenancy) -> Json:
    return Contract.of(tenancy).cells() | {
        "id": tenancy.id,
        "set_by_hand": tenancy.set_by_hand,
        "ref": tenancy.listing.ref,
    }


def _start(row: Row) -> date:
    return row.contract.starts


def _stay(row: Row, same: Tenancy | None) -> Contract:
    """A last day that is on record holds, unless the row has its own or is of a later term."""
    if not same or row.contract.last_day or row.contract.starts > same.ends:
        return row.contract
    return row.contract.but(last_day=same.last_day)


def _term_meant(contract: Contract, row: Row) -> int:
    gaps = [abs(each.starts - row.contract.starts) for each in contract.terms]
    return gaps.index(min(gaps))


def _follows(later: Contract, earlier: Contract) -> bool:
    return not earlier.last_day and earlier.ends < later.starts <= earlier.ends + LONGEST_GAP


def _is_the_same(row: Row, tenancy: Tenancy, contract: Contract, placed: dict[Row, Tenancy | None]) -> bool:
    if tenancy.customer is not row.tenant.stored or (row.tenant.name and not tenancy.customer):
        return False
    is_near = row.contract.shares_a_day_with(contract.but(last_day=None)) or _follows(row.contract, contract)
    return (is_near or row.contract.starts == contract.starts) and tenancy not in placed.values()


def _renewed(earlier: Contract, later: Contract) -> Contract:
    own = [each for each in later.cheques if each.term == len(later.earlier_terms)]
    renewed = earlier.renewed(Term.model_validate(later.model_dump())).with_cheques(own).ending_on(later.last_day)
    return renewed.but(**filled({name: getattr(later, name) for name in (*_DETAILS, "yearly_rise")}))


def _updated(ctx: ToolContext, whole: Contract, row: Row) -> Contract:
    """A later term is a renewal, and anything else a correction of the term that starts nearest to it."""
    said = row.contract
    if said.starts > whole.ends:
        return _renewed(whole, said)
    before = whole.as_of(_term_meant(whole, row))
    term = {name: getattr(said, name) for name in ("starts", "ends", "rent_mills", "period")}
    after = before.but(**term, yearly_rise=said.yearly_rise or before.yearly_rise).following(before)
    cheques, fitted = row.cheques, after.own_cheques
    if isinstance(cheques, list) and not row.has_cheque_amounts and len(cheques) == len(fitted):
        cheques = [each.but(amount_mills=its.amount_mills) for each, its in zip(cheques, fitted, strict=True)]
    if cheques is not None and cheques != len(fitted):
        after = after.with_cheques(cheques)
    last_day = said.last_day
    if len(before.terms) < len(whole.terms):
        after, last_day = after.but(registration=said.registration or after.registration), None
    return whole.going_on_from(with_the_past_cleared(after, ctx, but=before)).ending_on(last_day or whole.last_day)
