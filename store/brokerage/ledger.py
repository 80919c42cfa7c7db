"""The ledger: a dated row for each thing that has happened to a deal's money. No row is ever changed.

Each figure in a row is the change that it made. So any period's figure is a sum over that period's rows, and a
correction, a cancellation or a reversal counts on its own day.
"""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column

from store.brokerage.deals import DealKind, Payer, Role
from store.engine.db import Db, columns, having, rows
from store.engine.tables import UNAUDITED, Owned, State, referable, within_org

# A deal's figures. Its selling agents are credited with the first four, each for their portion.
CREDITED = ("deals", "price_mills", "commission_mills", "collected_mills")
OF_A_DEAL = (*CREDITED, "vat_mills", "collected_vat_mills")
OF_A_SHARE = (*CREDITED, "earned_mills", "released_mills", "paid_mills")


class EntryKind(StrEnum):
    CLOSED = "closed"
    CORRECTED = "corrected"
    CANCELLED = "cancelled"
    RECEIVED = "received"
    WITHHELD = "withheld"  # Tax that the payer kept back. It settles as much as money would.
    REFUNDED = "refunded"
    PAID_OUT = "paid_out"
    REPAID = "repaid"  # A payout that came back, or was set against a later one.


WITH_A_PAYER = (EntryKind.RECEIVED, EntryKind.WITHHELD, EntryKind.REFUNDED)
WITH_A_PAYEE = (EntryKind.PAID_OUT, EntryKind.REPAID)
PAYMENTS = (*WITH_A_PAYER, *WITH_A_PAYEE)


class Dated:
    """What an entry and its lines both have, so that a sum needs no join."""

    deal_id: Mapped[int]
    day: Mapped[date]  # In the firm's zone.
    currency: Mapped[str]
    deal_kind: Mapped[DealKind] = mapped_column(State(DealKind))
    period: Mapped[str]  # Of a rent.
    deals: Mapped[int]  # 1 when it closes, and -1 when it falls through. Never for a renewal, and nor is a price.
    price_mills: Mapped[int]
    commission_mills: Mapped[int]  # This and the next are before VAT.
    collected_mills: Mapped[int]


class Entry(Dated, Owned):
    __tablename__ = "ledger"
    __table_args__ = referable(
        within_org("deal_id", "deals", cascades=True),
        within_org("reverses_id", "ledger", cascades=False),
        UniqueConstraint("org_id", "reverses_id"),
        Index(None, "org_id", "deal_id"),
        Index("ix_ledger_sums", "org_id", "day", "currency", "deal_kind", "period", "kind", *OF_A_DEAL, "moved_mills"),
    )
    audited = True

    kind: Mapped[EntryKind] = mapped_column(State(EntryKind))
    vat_mills: Mapped[int]
    collected_vat_mills: Mapped[int]
    moved_mills: Mapped[int]  # The money itself, with any VAT: above zero if it came in, and below if it went out.
    payer: Mapped[Payer | None] = mapped_column(State(Payer))
    reverses_id: Mapped[int | None]  # A reversal has the kind of what it reverses, and the opposite amount.
    # The org's. One payout over several deals has one, and is reversed as one.
    revision: Mapped[int | None] = mapped_column(info=UNAUDITED)


class ShareLine(Dated, Owned):
    """What an entry did to one share. Only a selling agent's lines have the `CREDITED` figures."""

    __tablename__ = "ledger_shares"
    __table_args__ = (
        within_org("deal_id", "deals", cascades=True),
        within_org("entry_id", "ledger", cascades=True),
        within_org("share_id", "deal_shares", cascades=True),
        within_org("member_id", "members", cascades=False),
        Index(None, "org_id", "deal_id"),
        Index(None, "org_id", "entry_id"),
        Index(None, "org_id", "share_id"),
        Index(None, "org_id", "member_id", "day"),
        Index("ix_ledger_shares_sums", "org_id", "day", "member_id", "currency", "deal_kind", "period", *OF_A_SHARE),
    )

    entry_id: Mapped[int]
    share_id: Mapped[int]
    role: Mapped[Role] = mapped_column(State(Role))
    member_id: Mapped[int | None]
    earned_mills: Mapped[int]
    released_mills: Mapped[int]
    paid_mills: Mapped[int]


def entries(db: Db, **values: Any) -> Sequence[Entry]:
    return db.all(rows(Entry).where(*having(Entry, values)).order_by(Entry.id))


def payments(db: Db, deal_id: int) -> list[Entry]:
    """Those of a deal that stand: none that has been reversed, and no reversal."""
    found = entries(db, deal_id=deal_id, kind=PAYMENTS)
    reversed_ids = {each.reverses_id for each in found}
    return [each for each in found if not each.reverses_id and each.id not in reversed_ids]


def lines(db: Db, **values: Any) -> Sequence[ShareLine]:
    return db.all(rows(ShareLine).where(*having(ShareLine, values)).order_by(ShareLine.id))


def sums_by_share(db: Db, deal_id: int) -> dict[int, dict[str, int]]:
    sums = (func.sum(getattr(ShareLine, name)) for name in OF_A_SHARE)
    query = columns(ShareLine, ShareLine.share_id, *sums).where(ShareLine.deal_id == deal_id)
    found = db.execute(query.group_by(ShareLine.share_id))
    return {share_id: dict(zip(OF_A_SHARE, map(int, figures), strict=True)) for share_id, *figures in found}
