"""Tenancies as a sheet that imports back: a row for each term."""

from collections.abc import Iterator

from store.brokerage import tenancies
from store.brokerage.tenancies import ChequeState, Tenancy
from store.engine.tables import MILLS, from_mills
from tools.kit.context import ToolContext
from tools.language import numbers
from tools.sheets.writing import Cell
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.sheet.parties import ERASED

HEADERS = [
    *("Ref", "Building", "Unit No", "Address", "District", "City", "Type", "Bedrooms"),
    *("Tenant", "Tenant phone", "Tenant email", "Landlord", "Landlord phone", "Agent"),
    *("Start", "End", "Last day", "Rent", "Currency", "Period", "Yearly rise", "Deposit", "Registration"),
    *("Cheques", "Cheque schedule"),
]


def rows(ctx: ToolContext) -> Iterator[dict[str, Cell]]:
    for tenancy in sorted(tenancies.matching(ctx.db), key=lambda each: each.id):
        contract = Contract.of(tenancy)
        for at, term in enumerate((*contract.earlier_terms, contract)):
            cheques = [each for each in contract.cheques if each.term == at]
            yield _of_its_parties(tenancy) | {
                "Start": term.starts.isoformat(),
                "End": term.ends.isoformat(),
                "Last day": contract.last_day.isoformat() if contract.last_day and term is contract else None,
                "Rent": _amount(term.rent_mills),
                "Currency": contract.currency,
                "Period": term.period,
                "Yearly rise": f"{contract.yearly_rise:g}%" if contract.yearly_rise else None,
                "Deposit": _amount(contract.deposit_mills) if contract.deposit_mills else None,
                "Registration": term.registration,
                "Cheques": sum(each.status != ChequeState.REPLACED for each in cheques),
                "Cheque schedule": "; ".join(map(_in_writing, cheques)),
            }


def _of_its_parties(tenancy: Tenancy) -> dict[str, Cell]:
    home, tenant = tenancy.listing, tenancy.customer
    return {
        "Ref": home.ref,
        "Building": home.compound,
        "Unit No": home.unit_number,
        **{name.title(): getattr(home, name) for name in ("address", "district", "city", "type", "bedrooms")},
        "Tenant": tenant.name if tenant else ERASED,
        "Tenant phone": tenant.phone if tenant else None,
        "Tenant email": tenant.email if tenant else None,
        "Landlord": tenancy.landlord or home.owner_name,
        "Landlord phone": tenancy.landlord_phone or home.owner_phone,
        "Agent": tenancy.agent.name if tenancy.agent else None,
    }


def _in_writing(cheque: ChequeValues) -> str:
    details = (cheque.number and f"#{cheque.number}", cheque.bank and f"({cheque.bank})", cheque.status)
    return " ".join([f"{_amount(cheque.amount_mills)} on {cheque.due}", *filter(None, details)])


def _amount(mills: int) -> int | str:
    return numbers.unambiguous(from_mills(mills)) if mills % MILLS else mills // MILLS
