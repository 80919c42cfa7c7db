"""From a sheet's rows to what each says of its home, its tenant and its term."""

import re
from dataclasses import dataclass
from datetime import date

from store.brokerage.listings import Listing
from store.brokerage.tenancies import ChequeState
from store.engine.tables import Json, to_mills
from tools.deals.letting import MOST_MONTHS, counted_or_listed
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import dates
from tools.language.phrases import _, cause_of
from tools.language.quantities import MOST_CHEQUES
from tools.listings import adding
from tools.sheets import importing
from tools.sheets.importing import Options
from tools.sheets.problems import Problem
from tools.sheets.reading import RowReader, complaint
from tools.sheets.tables import Table
from tools.tenancies import schedule
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.sheet import columns
from tools.tenancies.sheet.columns import DAYS, FIELDS
from tools.tenancies.sheet.parties import Home, Parties, Tenant

_PLAIN = ("registration", "yearly_rise", "landlord", "landlord_phone")


@dataclass(eq=False)
class Row:
    number: int
    home: Home
    tenant: Tenant
    agent: str | None
    contract: Contract
    cheques: int | list[ChequeValues] | None  # As the sheet gives them.
    has_cheque_amounts: bool = True  # Or only their dates.
    has_a_deposit_by_its_rent: bool = False
    earlier: tuple["Row", ...] = ()  # Those of its earlier terms.


class Reader:
    def __init__(self, ctx: ToolContext, table: Table, options: Options) -> None:
        self._ctx, self._table, self.parties = ctx, table, Parties(ctx)
        self._given = importing.defaults(options.set, lambda name, value: FIELDS[name].read(value))
        self.layout = columns.understand(table, options.map)
        dated = (use.column.at for use in self.layout.uses if use.field in DAYS)
        self._order = self._given.get("dates") or dates.order_of(cell for at in dated for cell in table.cells_at(at))
        self.unusable: list[Problem] = table.problems
        self.unread: list[Problem] = []
        self.assumed: set[str] = set()  # The periods of the rents that had none.

    def read(self) -> list[Row]:
        def gather(name: str, first: list[object], second: list[object]) -> list[object]:
            return first + second if name.startswith("cheque_") else first

        countries, rows = self._ctx.countries, []
        reader = RowReader(self.layout, FIELDS, lambda use: columns.reader_for(use, self._order, countries), gather)
        for number, cells in self._table.numbered():
            try:
                found, unread = reader.read(cells)
                rows.append(self._row(number, self._given | found))
            except ValueError as error:
                self.unusable.append(Problem(number, cause_of(error)))
            else:
                self.unread += [
                    Problem(number, complaint(use.column, cells[use.column.at], why)) for use, why in unread
                ]
        return rows

    def _row(self, number: int, said: Json) -> Row:
        home = self.parties.home(said)
        contract = self._contract(said, home.stored)
        tenant = self.parties.tenant(said, home, contract)
        cheques = self._cheques(said, contract)
        contract = contract.with_cheques(cheques or 0).ending_on(_last_day(said, contract, self._ctx))
        if not re.search("|".join(ChequeState), said.get("schedule", "")):
            contract = with_the_past_cleared(contract, self._ctx)
        if isinstance(deposit := said.get("deposit"), str):
            contract = contract.with_deposit(deposit)
        elif deposit and deposit.amount:
            _require_its_currency(deposit.currency, contract.currency)
            contract = contract.but(deposit_mills=to_mills(deposit.amount))
        has_amounts = "schedule" in said or "cheque_amount" in said
        return Row(number, home, tenant, said.get("agent"), contract, cheques, has_amounts, isinstance(deposit, str))

    def _contract(self, said: Json, listing: Listing | None) -> Contract:
        if "starts" not in said:
            raise ValueError(_("it has no start date"))
        if "ends" not in said and "months" not in said:
            raise ValueError(_("it has no end date"))
        ends = said.get("ends") or schedule.last_day(said["starts"], said["months"])
        if ends <= said["starts"]:
            raise ValueError(_("it ends before it starts"))
        if (months := schedule.months_in(said["starts"], ends)) > MOST_MONTHS:
            raise ValueError(_("its term is over {limit} months", limit=MOST_MONTHS))
        if not (rent := said.get("rent") or said.get("value")) or not rent.amount:
            raise ValueError(_("it has no rent"))
        listed_in = listing.currency if listing else None
        if not (currency := rent.currency or said.get("currency") or listed_in or self._ctx.org.currency):
            raise ValueError(_("its rent has no currency: set currency=AED"))
        if listed_in and listed_in != currency:
            raise ValueError(_("its rent is in {currency}, and its listing in another currency", currency=currency))
        of_the_value = None if "rent" in said else "year" if months == 12 else schedule.WHOLE_TERM
        period = rent.period or said.get("period") or of_the_value or self._usual_period(listing, currency)
        term = {"starts": said["starts"], "ends": ends, "rent_mills": to_mills(rent.amount), "period": period}
        return Contract(**term, currency=currency, **{name: said.get(name) for name in _PLAIN})

    def _usual_period(self, listing: Listing | None, currency: str) -> str:
        try:
            period = (listing and listing.period) or adding.usual_period(self._ctx, currency)
        except Refusal:
            raise ValueError(_("its rent may be for a month or a year: set period=year or period=month")) from None
        self.assumed.add(period)
        return period

    def _cheques(self, said: Json, contract: Contract) -> int | list[ChequeValues] | None:
        if "schedule" in said and isinstance(listed := counted_or_listed(said["schedule"]), list):
            return [ChequeValues.read(each, contract.currency, self._order) for each in listed]
        if "cheque_day" in said or "cheque_amount" in said:
            return _one_by_one(said, contract)
        if "cheques" not in said:
            return None
        how, figure = said["cheques"]
        return int(figure) if how == "count" else min(MOST_CHEQUES, max(1, round(contract.months / figure)))


def with_the_past_cleared(contract: Contract, ctx: ToolContext, but: Contract | None = None) -> Contract:
    """A sheet of running tenancies seldom says so, and its old cheques would otherwise all be overdue."""
    known = {each.due for each in but.cheques} if but else set()

    def is_past(cheque: ChequeValues) -> bool:
        return cheque.status == ChequeState.DUE and cheque.due < ctx.today and cheque.due not in known

    cheques = (each.but(status=ChequeState.CLEARED) if is_past(each) else each for each in contract.cheques)
    return contract.but(cheques=tuple(cheques))


def _one_by_one(said: Json, contract: Contract) -> list[ChequeValues]:
    """Dates alone are of equal cheques, and amounts alone of evenly spaced ones."""
    days, sums, numbers = (said.get(f"cheque_{part}", []) for part in ("day", "amount", "number"))
    sums = [each for each in sums if each.amount]
    if days and sums and len(days) != len(sums):
        raise ValueError(_("one of its cheques lacks a date or an amount"))
    cheques = list(contract.with_cheques(len(days or sums)).cheques)
    for at, cheque in enumerate(cheques):
        if sums:
            _require_its_currency(sums[at].currency, contract.currency)
        cheques[at] = cheque.but(
            due=days[at] if days else cheque.due,
            amount_mills=to_mills(sums[at].amount) if sums else cheque.amount_mills,
            number=numbers[at] if len(numbers) == len(cheques) else None,
        )
    return cheques


def _last_day(said: Json, contract: Contract, ctx: ToolContext) -> date | None:
    if "last_day" in said:
        last_day: date = said["last_day"]
        return last_day
    if said.get("status") == "left" and contract.ends > ctx.today:
        raise ValueError(_("its tenant has left before its end, and it does not say on which day"))
    return contract.ends if said.get("status") in ("leaving", "left") else None


def _require_its_currency(written: str | None, currency: str) -> None:
    if written not in (None, currency):
        raise ValueError(_("its amounts are in two currencies"))
