"""The homes and tenants that a sheet of tenancies names. Those that are not on record are made when it is applied."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from store.brokerage import customers, listings, stock, tenancies
from store.brokerage.customers import Customer, Stage
from store.brokerage.exclusions import Exclusions
from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from store.brokerage.tenancies import Tenancy
from store.engine.tables import Json
from store.firm.members import Member
from tools.customers import rules as people
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.language import names
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import changes as stock_changes
from tools.listings import rules as homes
from tools.tenancies.contract import Contract
from tools.tenancies.schedule import WHOLE_TERM

_LIKE_A_REF = re.compile(r"[A-Za-z]+[-/]?\d[\w/-]*")
ERASED = "erased"  # What an export has in place of the name.


@dataclass(eq=False)
class Home:
    key: str
    stored: Listing | None
    said: Json
    tenancies: list[Tenancy] = field(default_factory=list)

    @property
    def name(self) -> str:
        written = " ".join(self.said[each] for each in ("building", "address", "unit") if each in self.said)
        return self.stored.ref if self.stored else self.said.get("ref") or written


@dataclass(eq=False)
class Tenant:
    name: str | None  # None for one who has been erased.
    stored: Customer | None = None
    phone: str | None = None
    email: str | None = None


class Parties:
    """Each home and each tenant is one object, in however many rows it is."""

    def __init__(self, ctx: ToolContext) -> None:
        self._ctx, self._erased = ctx, Exclusions(ctx.db)
        self._homes: dict[str | int, Home] = {}
        self._tenants: dict[object, Tenant] = {}
        self._tenancies: dict[int, list[Tenancy]] = defaultdict(list)
        for tenancy in tenancies.matching(ctx.db):
            self._tenancies[tenancy.listing_id].append(tenancy)
        self._by_place: dict[str, list[int]] = defaultdict(list)
        for row_id, _marks, each in stock.everything(ctx.db, Listing.purpose == "rent", Listing.status != "removed"):
            if each.unit_number or row_id in self._tenancies:
                self._by_place[_place(each.compound or each.address, each.unit_number)].append(row_id)

    def home(self, said: Json) -> Home:
        """By its ref, or else by its building and its unit's number."""
        where, unit = said.get("building") or said.get("address"), said.get("unit")
        if "ref" not in said and not (where and unit):
            alone = unit or where or ""
            said = said | {"ref": alone} if _LIKE_A_REF.fullmatch(alone) or self._with_ref(alone) else said
        if not (its_key := key(said.get("ref", "")) or _place(where, unit)):
            raise ValueError(_("it names no home"))
        stored = self._with_ref(said["ref"]) if "ref" in said else None
        if not stored and ("ref" not in said or (where and unit)):
            if len(there := self._by_place.get(_place(where, unit), [])) > 1:
                raise ValueError(_("several listings could be its home"))
            stored = self._ctx.db.get(Listing, there[0]) if there else None
        if stored and (stored.purpose != "rent" or stored.status == "removed"):
            raise ValueError(_("{ref} is not a listing to let", ref=stored.ref))
        its_own = self._tenancies[stored.id] if stored else []
        return self._homes.setdefault(stored.id if stored else its_key, Home(its_key, stored, said, its_own))

    def tenant(self, said: Json, home: Home, contract: Contract) -> Tenant:
        """One who has rented that home; or else whoever has that phone; or else the one who has that full name."""
        name, phone = said.get("tenant") or said.get("name"), said.get("phone")
        has_been_erased = any(
            not each.customer and Contract.of(each).shares_a_day_with(contract) for each in home.tenancies
        )
        if has_been_erased or name == ERASED:
            return self._tenants.setdefault(home, Tenant(None))
        if not name:
            raise ValueError(_("it has no tenant"))
        found = list(customers.with_phone(self._ctx.db, phone)) if phone else []
        former = [each.customer for each in home.tenancies if each.customer]
        found = [each for each in former if each in found or _is_called(each, name)] or found
        if not found and phone and self._erased and phone in self._erased:
            return self._tenants.setdefault(home, Tenant(None))
        if not found and len(names.parts(name)) > 1:
            namesakes = (each for each in people.matching(self._ctx, name) if key(each.name) == key(name))
            found = [each for each in namesakes if not (phone and each.phone)]
            if len(found) > 1:
                raise ValueError(_("several customers have that name"))
        if found:
            return self._tenants.setdefault(found[0], Tenant(found[0].name, found[0]))
        alone = self._tenants.get((home, key(name)))  # In another row of theirs, with or without the phone.
        tenant = self._tenants.setdefault(
            phone or (home, key(name)), alone or Tenant(name, None, phone, said.get("email"))
        )
        return self._tenants.setdefault((home, key(name)), tenant)

    def add_homes(self, new: Iterable[tuple[Home, Contract, Member | None]]) -> list[int]:
        """Each with its latest tenancy, and its agent. Gives their ids."""
        ctx, wanted = self._ctx, list(new)
        taken = {home.said.get("ref") for home, _contract, _agent in wanted}
        first = stock_changes.next_ref_number(ctx.db)
        spare = (f"{stock_changes.REF_PREFIX}{number}" for number in range(first, first + 2 * len(wanted)))
        refs = (ref for ref in spare if ref not in taken)
        values = [self._listing(home.said.get("ref") or next(refs), home.said, its, by) for home, its, by in wanted]
        if values:
            stock_changes.save(ctx, new=values)
        for (home, _contract, _agent), each in zip(wanted, values, strict=True):
            home.stored = listings.find(ctx.db, each.ref)
        return [home.stored.id for home, _contract, _agent in wanted if home.stored]

    def add_tenant(self, tenant: Tenant, contract: Contract, agent: Member | None) -> Customer:
        """They have been a client since they moved in, and are no lead."""
        ctx, since = self._ctx, min(self._ctx.db.now, clock.midnight(contract.moved_in, self._ctx.zone))
        details = {"phone": tenant.phone, "email": tenant.email, "agent_id": agent and agent.id}
        tenant.stored = people.add(ctx, tenant.name or "", **details, stage=Stage.WON)
        ctx.db.change(tenant.stored, set_by_hand="", added_at=since, touched_at=since, stated_at=since)
        return tenant.stored

    def _with_ref(self, ref: str) -> Listing | None:
        return listings.find(self._ctx.db, ref) if ref else None

    def _listing(self, ref: str, said: Json, contract: Contract, agent: Member | None) -> ListingValues:
        """One whose tenant left long ago is not put on the market by that."""
        city, district, _compound = homes.locate(self._ctx.db, said.get("city"), said.get("district"))
        has_a_price = contract.period != WHOLE_TERM
        return ListingValues(
            ref=ref,
            purpose="rent",
            status="off_market" if contract.last_day and contract.last_day <= self._ctx.today else "rented",
            currency=contract.currency,
            period=contract.period if has_a_price else "",
            price_mills=contract.rent_mills if has_a_price else None,
            city=city,
            district=district,
            compound=said.get("building"),
            unit_number=None if said.get("unit") == ref else said.get("unit"),
            **{name: said.get(name) for name in ("address", "type", "bedrooms")},
            owner_name=contract.landlord,
            owner_phone=contract.landlord_phone,
            holder=agent and agent.name,
            holder_id=agent and agent.id,
        )


def _place(building: str | None, unit: str | None) -> str:
    return key(f"{building or ''} {unit or ''}")


def _is_called(customer: Customer, name: str) -> bool:
    return names.is_heard_in(name, customer.name) or names.is_heard_in(customer.name, name)
