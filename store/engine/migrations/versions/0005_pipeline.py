"""Customers' stages and notes, leads, counter-offers, deals and targets."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0005"
down_revision = "0004"

# For each table: its new columns, each with its type and its default, if it must have a value.
COLUMNS: dict[str, list[tuple[str, Any, str | None]]] = {
    "orgs": [
        *(("lead_channel", sa.Text(), None), ("lead_minutes", ID, "60"), ("commission", sa.Text(), None)),
        *(("vat", sa.Double(), "0"), ("agent_share", sa.Double(), "40"), ("holder_share", sa.Double(), "10")),
        ("directory_read_at", sa.DateTime(), None),
    ],
    "members": [("weekly_report", sa.Boolean(), "0")],
    "customers": [
        *((name, sa.Text(), None) for name in ("other_phone", "source", "language")),
        *((name, sa.DateTime(), None) for name in ("added_at", "touched_at", "offered_at")),
        *(("stage", sa.Text(), "new"), ("is_hot", sa.Boolean(), "0"), ("added_in", ID, None), ("changed_in", ID, None)),
    ],
    "offers": [("rounds", sa.JSON(), "[]")],
    "approvals": [("batch_size", ID, "1")],
    "outbox": [("posted_as", sa.Text(), None)],
}
INDEXES = {
    "ix_customers_org_id_other_phone": "customers org_id other_phone",
    "ix_customers_org_id_touched_at": "customers org_id touched_at",
    "ix_customers_names": "customers org_id sound name agent_id offered_at",
    "ix_customers_pipeline": "customers org_id stage agent_id touched_at offered_at is_hot",
    "ix_customers_sources": "customers org_id source stage agent_id added_at",
    "ix_reminders_org_id_customer_id": "reminders org_id customer_id",
    "ix_notes_org_id_customer_id": "notes org_id customer_id",
    "ix_deals_org_id_closed_at": "deals org_id closed_at",
    "ix_deals_org_id_customer_id_closed_at": "deals org_id customer_id closed_at",
    "ix_deals_org_id_listing_id_closed_at": "deals org_id listing_id closed_at",
    "ix_viewings_org_id_customer_id_starts_at": "viewings org_id customer_id starts_at",
    "ix_viewings_org_id_property_id_starts_at": "viewings org_id property_id starts_at",
    "ix_targets_org_id_month": "targets org_id month",
}


def upgrade() -> None:
    for table, columns in COLUMNS.items():
        for name, kind, default in columns:
            op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))
    with op.batch_alter_table("reminders") as reminders:
        reminders.add_column(sa.Column("customer_id", ID))
        keys = (["org_id", "customer_id"], ["org_id", "id"])
        reminders.create_foreign_key("fk_reminders_org_id_customer_id", "customers", *keys, ondelete="CASCADE")
    _create_tables()
    for name, definition in INDEXES.items():
        table, *indexed = definition.split()
        op.create_index(name, table, indexed)
    for narrower in ("ix_viewings_org_id_customer_id", "ix_viewings_org_id_property_id"):
        op.drop_index(narrower, "viewings")
    announced = sa.text("posted_as IS NOT NULL")
    op.create_index(
        "ix_outbox_org_id_lane", "outbox", ["org_id", "lane"], sqlite_where=announced, postgresql_where=announced
    )
    _place_customers_by_their_past()


def _create_tables() -> None:
    create(
        "notes",
        *required(customer_id=ID, author_id=ID, at=sa.DateTime(), kind=sa.Text(), text=sa.Text()),
        sa.Column("revision", ID),
        reference("notes", "customer_id", "customers", ondelete="CASCADE"),
        reference("notes", "author_id", "members"),
    )
    amounts = {f"{name}_mills": ID for name in ("price", "commission", "vat", "agent", "holder", "firm")}
    targets = {"listing_id": "properties", "customer_id": "customers", "agent_id": "members", "holder_id": "members"}
    create(
        "deals",
        *required(listing_id=ID, agent_id=ID, status=sa.Text(), closed_at=sa.DateTime()),
        *required(currency=sa.Text(), period=sa.Text(), **amounts),
        *(sa.Column("customer_id", ID), sa.Column("holder_id", ID), sa.Column("collected_at", sa.DateTime())),
        *(reference("deals", column, target) for column, target in targets.items()),
        sa.UniqueConstraint("org_id", "id", name="uq_deals_org_id_id"),
        sqlite_autoincrement=True,
    )
    create(
        "targets",
        sa.Column("member_id", ID),
        *required(month=sa.Text(), amount_mills=ID, currency=sa.Text()),
        reference("targets", "member_id", "members", ondelete="CASCADE"),
    )


def _place_customers_by_their_past() -> None:
    op.execute("UPDATE customers SET stage = 'contacted' WHERE notes IS NOT NULL")
    for stage, table in (("viewing", "viewings"), ("negotiating", "offers")):
        theirs = f"SELECT customer_id FROM {table} WHERE status <> 'cancelled'"
        op.execute(f"UPDATE customers SET stage = '{stage}' WHERE id IN ({theirs})")
    op.execute("""
        UPDATE customers SET added_at = seen.first, touched_at = seen.last
        FROM (SELECT customer_id, min(at) AS first, max(at) AS last FROM audit GROUP BY customer_id) AS seen
        WHERE seen.customer_id = customers.id
    """)
    op.execute("UPDATE customers SET touched_at = (SELECT min(checked_at) FROM members) WHERE touched_at IS NULL")
