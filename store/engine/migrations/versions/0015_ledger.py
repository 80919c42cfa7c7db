"""A deal's commission has parts and shares, and its money a ledger. A collected deal gets one receipt, on its day."""

from collections import defaultdict
from datetime import UTC, date, datetime
from decimal import ROUND_UP, Decimal
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0015"
down_revision = "0014"

_CREDITED = ("deals", "price_mills", "commission_mills", "collected_mills")
_OF_A_DEAL = (*_CREDITED, "vat_mills", "collected_vat_mills")
_OF_A_SHARE = (*_CREDITED, "earned_mills", "released_mills", "paid_mills")
_TEXT, _DAY = sa.Text(), sa.Date()
Rows = dict[str, list[dict[str, Any]]]  # By table.


def upgrade() -> None:
    _add_columns()
    tables = [*_create_parts_and_shares(), *_create_the_ledger()]
    _create_terms_and_teams()
    _create_reservations()
    _enter_the_deals(tables)
    with op.batch_alter_table("deals") as deals:
        deals.drop_constraint("fk_deals_org_id_holder_id", type_="foreignkey")
        for column in ("holder_id", "collected_at", "agent_mills", "holder_mills", "firm_mills"):
            deals.drop_column(column)
    _index_some("ix_deals_to_refund", "deals", "to_refund_mills > 0")


def _add_columns() -> None:
    for name, kind, default in (
        *(("kind", _TEXT, "sale"), ("terms", sa.JSON(), "{}")),
        *(("leaves_it_listed", sa.Boolean(), "0"), ("keeps_its_fee", sa.Boolean(), "0")),
        *(("collected_mills", ID, "0"), ("to_refund_mills", ID, "0")),
    ):
        op.add_column("deals", sa.Column(name, kind, nullable=False, server_default=default))
    op.add_column("deals", sa.Column("unit", _TEXT))
    with op.batch_alter_table("reminders") as reminders:
        reminders.add_column(sa.Column("deal_id", ID))
        reminders.create_foreign_key(
            "fk_reminders_org_id_deal_id", "deals", ["org_id", "deal_id"], ["org_id", "id"], ondelete="CASCADE"
        )


def _create_parts_and_shares() -> list[sa.Table]:
    parts = _create_referable(
        "deal_parts",
        *required(deal_id=ID, currency=_TEXT, payer=_TEXT, commission_mills=ID, vat_mills=ID),
        *required(owed_mills=ID, outstanding_mills=ID),
        *_optional(payer_name=_TEXT, due_on=_DAY, condition=_TEXT, ages_from=_DAY),
        reference("deal_parts", "deal_id", "deals", ondelete="CASCADE"),
    )
    _index("deal_parts", "deal_id")
    owed = ("currency", "payer", "payer_name", "ages_from", "due_on", "owed_mills", "outstanding_mills")
    _index_some("ix_deal_parts_owed", "deal_parts", "owed_mills > 0", *owed)
    shares = _create_referable(
        "deal_shares",
        *required(deal_id=ID, currency=_TEXT, role=_TEXT, rate=_TEXT, portion=sa.Double()),
        *required(amount_mills=ID, released_mills=ID, paid_mills=ID),
        *_optional(member_id=ID, partner=_TEXT),
        reference("deal_shares", "deal_id", "deals", ondelete="CASCADE"),
        reference("deal_shares", "member_id", "members"),
    )
    _index("deal_shares", "deal_id")
    _index("deal_shares", "member_id", "deal_id")
    unsettled = ("member_id", "partner", "currency", "released_mills", "paid_mills")
    _index_some(
        "ix_deal_shares_unsettled", "deal_shares", "released_mills <> paid_mills AND role <> 'firm'", *unsettled
    )
    return [parts, shares]


def _create_the_ledger() -> list[sa.Table]:
    dated = {"deal_id": ID, "day": _DAY, "currency": _TEXT, "deal_kind": _TEXT, "period": _TEXT}
    entries = _create_referable(
        "ledger",
        *required(**dated, kind=_TEXT, **dict.fromkeys(_OF_A_DEAL, ID), moved_mills=ID),
        *_optional(payer=_TEXT, reverses_id=ID, revision=ID),
        reference("ledger", "deal_id", "deals", ondelete="CASCADE"),
        reference("ledger", "reverses_id", "ledger"),
        sa.UniqueConstraint("org_id", "reverses_id", name="uq_ledger_org_id_reverses_id"),
    )
    _index("ledger", "deal_id")
    groups = ("currency", "deal_kind", "period")
    op.create_index("ix_ledger_sums", "ledger", ["org_id", "day", *groups, "kind", *_OF_A_DEAL, "moved_mills"])
    owners = {"deal_id": "deals", "entry_id": "ledger", "share_id": "deal_shares"}
    lines = create(
        "ledger_shares",
        *required(**dated, entry_id=ID, share_id=ID, role=_TEXT, **dict.fromkeys(_OF_A_SHARE, ID)),
        *_optional(member_id=ID),
        *(reference("ledger_shares", column, target, ondelete="CASCADE") for column, target in owners.items()),
        reference("ledger_shares", "member_id", "members"),
    )
    for column in owners:
        _index("ledger_shares", column)
    _index("ledger_shares", "member_id", "day")
    op.create_index("ix_ledger_shares_sums", "ledger_shares", ["org_id", "day", "member_id", *groups, *_OF_A_SHARE])
    return [entries, lines]


def _create_terms_and_teams() -> None:
    create(
        "agent_terms",
        *required(member_id=ID, day=_DAY),
        *_optional(share=sa.Double(), per_million_mills=ID, currency=_TEXT, override=sa.Double()),
        reference("agent_terms", "member_id", "members", ondelete="CASCADE"),
    )
    _index("agent_terms", "member_id")
    create(
        "team_places",
        *required(member_id=ID, leader_id=ID),
        *(reference("team_places", column, "members", ondelete="CASCADE") for column in ("member_id", "leader_id")),
    )
    _index("team_places", "member_id")


def _create_reservations() -> None:
    _create_referable(
        "reservations",
        *required(day=_DAY, currency=_TEXT, amount_mills=ID, held_mills=ID),
        *_optional(customer_id=ID, listing_id=ID, project=_TEXT),
        reference("reservations", "customer_id", "customers"),
        reference("reservations", "listing_id", "properties"),
    )
    _index("reservations", "customer_id")
    _index("reservations", "listing_id")
    create(
        "reservation_releases",
        *required(reservation_id=ID, outcome=_TEXT, day=_DAY, amount_mills=ID),
        reference("reservation_releases", "reservation_id", "reservations", ondelete="CASCADE"),
    )
    _index("reservation_releases", "reservation_id")


def _enter_the_deals(tables: list[sa.Table]) -> None:
    """One that fell through was in no report, and so gets no entry."""
    connection = op.get_bind()
    stored = sa.text("""
        SELECT deals.*, orgs.timezone, properties.purpose FROM deals
        JOIN orgs ON orgs.id = deals.org_id JOIN properties ON properties.id = deals.listing_id ORDER BY deals.id
    """).columns(closed_at=sa.DateTime(), collected_at=sa.DateTime())
    deals = sa.table("deals", *map(sa.column, ("id", "kind", "collected_mills")), sa.column("terms", sa.JSON()))
    new: Rows = defaultdict(list)
    for deal in connection.execute(stored).all():
        kind = "letting" if deal.period or deal.purpose == "rent" else "sale"
        collected = deal.commission_mills if deal.status == "collected" else 0
        values = {"kind": kind, "collected_mills": collected, "terms": _terms(deal, kind)}
        connection.execute(deals.update().where(deals.c.id == deal.id).values(values))
        _add_its_part(new, deal)
        shares = _add_its_shares(new, deal)
        if deal.status != "fell_through":
            _add_its_entries(new, deal, kind, shares)
    for table in tables:
        op.bulk_insert(table, new[table.name])
        if connection.dialect.name == "postgresql":
            op.execute(f"SELECT setval(pg_get_serial_sequence('{table.name}', 'id'), max(id)) FROM {table.name}")


def _terms(deal: Any, kind: str) -> dict[str, Any]:
    """A sale's commission that is a round percentage of its price is taken to have been agreed as one."""
    is_a_percentage = kind == "sale" and deal.commission_mills * 2000 % max(deal.price_mills, 1) == 0
    amount = f"{Decimal(deal.commission_mills) / 1000:f}"
    rate = f"{_percent(deal.commission_mills, deal.price_mills)}%" if is_a_percentage else amount
    return {"rates": {"buyer": rate}, "vat": round(100 * deal.vat_mills / max(deal.commission_mills, 1), 2)}


def _add_its_part(new: Rows, deal: Any) -> None:
    is_due = deal.status == "due"
    amounts = {"commission_mills": deal.commission_mills, "vat_mills": deal.vat_mills}
    left = {"owed_mills": sum(amounts.values()) * is_due, "outstanding_mills": deal.commission_mills * is_due}
    _add(new["deal_parts"], deal, payer="buyer", ages_from=_day(deal, deal.closed_at), **amounts, **left)


def _add_its_shares(new: Rows, deal: Any) -> list[dict[str, Any]]:
    holders = [("holder", deal.holder_id, deal.holder_mills)] if deal.holder_id or deal.holder_mills else []
    return [
        _add(
            new["deal_shares"],
            deal,
            role=role,
            member_id=member_id,
            rate=f"{_percent(mills, deal.commission_mills)}%",
            portion=100,
            amount_mills=mills,
            released_mills=mills * (deal.status == "collected"),
            paid_mills=0,
        )
        for role, member_id, mills in (
            ("agent", deal.agent_id, deal.agent_mills),
            *holders,
            ("firm", None, deal.firm_mills),
        )
    ]


def _add_its_entries(new: Rows, deal: Any, deal_kind: str, shares: list[dict[str, Any]]) -> None:
    def enter(kind: str, at: datetime, of_each_share: str, figures: dict[str, int], **payment: Any) -> None:
        dated = {"day": _day(deal, at), "deal_kind": deal_kind, "period": deal.period}
        entry = _add(new["ledger"], deal, kind=kind, **dated, **dict.fromkeys(_OF_A_DEAL, 0) | figures, **payment)
        for share in shares:
            credited = {name: entry[name] for name in _CREDITED if share["role"] == "agent"}
            own = dict.fromkeys(_OF_A_SHARE, 0) | credited | {of_each_share: share["amount_mills"]}
            whose = {"share_id": share["id"], "role": share["role"], "member_id": share["member_id"]}
            _add(new["ledger_shares"], deal, entry_id=entry["id"], **dated, **whose, **own)

    net, vat = deal.commission_mills, deal.vat_mills
    closed = {"deals": 1, "price_mills": deal.price_mills, "commission_mills": net, "vat_mills": vat}
    enter("closed", deal.closed_at, "earned_mills", closed, payer=None, moved_mills=0)
    if deal.status == "collected":
        received, at = {"collected_mills": net, "collected_vat_mills": vat}, deal.collected_at or deal.closed_at
        enter("received", at, "released_mills", received, payer="buyer", moved_mills=net + vat)


def _add(rows: list[dict[str, Any]], deal: Any, **values: Any) -> dict[str, Any]:
    rows.append({"id": len(rows) + 1, "org_id": deal.org_id, "deal_id": deal.id, "currency": deal.currency, **values})
    return rows[-1]


def _percent(part: int, whole: int) -> str:
    """Rounded up, as a share is rounded down."""
    return f"{(Decimal(100) * part / max(whole, 1)).quantize(Decimal('1e-9'), ROUND_UP).normalize():f}"


def _day(deal: Any, at: datetime) -> date:
    return at.replace(tzinfo=UTC).astimezone(ZoneInfo(deal.timezone or "UTC")).date()


def _create_referable(name: str, *others: Any) -> sa.Table:
    unique = sa.UniqueConstraint("org_id", "id", name=f"uq_{name}_org_id_id")
    return create(name, *others, unique, sqlite_autoincrement=True)


def _optional(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in kinds.items()]


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_org_id_{'_'.join(columns)}", table, ["org_id", *columns])


def _index_some(name: str, table: str, where: str, *columns: str) -> None:
    op.create_index(name, table, ["org_id", *columns], sqlite_where=sa.text(where), postgresql_where=sa.text(where))
