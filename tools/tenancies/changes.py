"""The only way to change tenancies, so that their homes' statuses and their reminders always follow."""

from collections.abc import Collection, Iterable
from typing import Any

from store.brokerage import tenancies
from store.brokerage.by_hand import including
from store.brokerage.listings import Listing
from store.brokerage.tenancies import Cheque, Tenancy, holds_its_home
from store.engine import references
from tools.kit import hooks
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence
from tools.listings import changes as listings
from tools.listings.events import LeftTheMarket
from tools.tenancies import notices
from tools.tenancies.contract import ChequeValues, Contract
from tools.tenancies.schedule import A_DAY


def add(ctx: ToolContext, contract: Contract, **parties: Any) -> Tenancy:
    """`parties` are the ids of its listing, its customer, its agent and its deal. Then call `follow`."""
    tenancy = ctx.db.add(Tenancy(**_columns(ctx, contract), **parties))
    ctx.db.insert(Cheque, *(dict(each) | {"tenancy_id": tenancy.id} for each in contract.cheques))
    notices.plan(ctx, tenancy, contract)
    return tenancy


def save(ctx: ToolContext, tenancy: Tenancy, contract: Contract, *, by_person: bool = True) -> None:
    """No sheet overwrites what is set `by_person`."""
    was_over = tenancy.is_over
    store(ctx, tenancy, contract, by_person=by_person)
    listings.follow_dealings(ctx, tenancy.listing, is_given_up=tenancy.is_over and not was_over)


def store(ctx: ToolContext, tenancy: Tenancy, contract: Contract, *, by_person: bool = True) -> None:
    """Like `save`, where its home's status is being set by the caller."""
    columns = _columns(ctx, contract)
    changed = {name: value for name, value in columns.items() if getattr(tenancy, name) != value}
    if by_person:
        by_hand = list(changed)
        if Contract.of(tenancy).cells()["cheques"] != contract.cells()["cheques"]:
            by_hand.append("cheques")
        changed["set_by_hand"] = including(tenancy.set_by_hand, by_hand)
    if changed:
        ctx.db.change(tenancy, **changed)
    _save_cheques(ctx, tenancy, contract.cheques)
    notices.plan(ctx, tenancy, contract)
    ctx.db.read_afresh()
    _date_its_vacancy(ctx, tenancy.listing)


def remove(ctx: ToolContext, ids: Collection[int]) -> None:
    homes = {each.listing for each in tenancies.among(ctx.db, "id", ids)}
    references.erase(ctx.db, {Tenancy: ids})
    for home in homes:
        follow(ctx, home)


def follow(ctx: ToolContext, home: Listing) -> None:
    """Bring a home's status, and the day from which it is vacant, into line with its tenancies."""
    _date_its_vacancy(ctx, home)
    listings.follow_dealings(ctx, home)


def withdrawal(ctx: ToolContext, home: Listing, tenant_id: int | None = None) -> Consequence:
    """What follows when a home that was on offer ahead of its tenant's leaving is no longer so."""
    if not home.vacant_from:
        return Consequence()
    return hooks.consequences(ctx, LeftTheMarket({home.id: "rented"}, tenant_id))


def taking(ctx: ToolContext, homes: Collection[Listing]) -> Consequence:
    """What it would do to other nouns if those homes had tenants who are staying."""
    let = listings.consequences(ctx, [listings.Change.of(each, status="rented") for each in homes])
    return hooks.together([let, *(withdrawal(ctx, each) for each in homes)])


def is_over(ctx: ToolContext, contract: Contract) -> bool:
    return contract.last_day is not None and contract.last_day <= ctx.today


def _date_its_vacancy(ctx: ToolContext, home: Listing) -> None:
    last_days = [each.last_day for each in tenancies.matching(ctx.db, holds_its_home(), listing_id=home.id)]
    is_staying = None in last_days
    vacant_from = None if is_staying or not last_days else max(filter(None, last_days)) + A_DAY
    if vacant_from != home.vacant_from:
        following = withdrawal(ctx, home) if is_staying else Consequence()
        ctx.db.change(home, vacant_from=vacant_from)
        following.apply()


def _columns(ctx: ToolContext, contract: Contract) -> dict[str, Any]:
    plain = contract.model_dump(exclude={"cheques", "earlier_terms"})
    earlier = [each.model_dump(mode="json") for each in contract.earlier_terms]
    return plain | {"earlier_terms": earlier, "is_over": is_over(ctx, contract)}


def _save_cheques(ctx: ToolContext, tenancy: Tenancy, cheques: Iterable[ChequeValues]) -> None:
    """A cheque keeps its id through a correction, as buttons hold it."""
    wanted, outdated = list(cheques), []
    for row in tenancy.cheques:
        if (stored := ChequeValues.model_validate(row)) in wanted:
            wanted.remove(stored)
        else:
            outdated.append(row)
    for row in outdated:
        if wanted:
            ctx.db.change(row, **{name: value for name, value in wanted.pop(0) if getattr(row, name) != value})
        else:
            ctx.db.remove(row)
    ctx.db.insert(Cheque, *(dict(each) | {"tenancy_id": tenancy.id} for each in wanted))
