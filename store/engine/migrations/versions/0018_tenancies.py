"""Tenancies and their cheques. A letting that was closed before has none, and keeps its listing rented by its deal."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0018"
down_revision = "0017"

_TEXT, _DAY = sa.Text(), sa.Date()


def upgrade() -> None:
    create(
        "tenancies",
        *required(listing_id=ID, starts=_DAY, ends=_DAY, rent_mills=ID, period=_TEXT, currency=_TEXT),
        *required(earlier_terms=sa.JSON(), is_over=sa.Boolean()),
        *(sa.Column(name, ID) for name in ("customer_id", "agent_id", "deal_id", "deposit_mills")),
        *(sa.Column(name, _TEXT) for name in ("registration", "landlord", "landlord_phone")),
        sa.Column("yearly_rise", sa.Double()),
        sa.Column("last_day", _DAY),
        sa.Column("set_by_hand", _TEXT, nullable=False, server_default=""),
        reference("tenancies", "listing_id", "properties"),
        reference("tenancies", "customer_id", "customers"),
        reference("tenancies", "agent_id", "members"),
        reference("tenancies", "deal_id", "deals", ondelete="CASCADE"),
        sa.UniqueConstraint("org_id", "id", name="uq_tenancies_org_id_id"),
        sqlite_autoincrement=True,
    )
    create(
        "cheques",
        *required(tenancy_id=ID, term=ID, due=_DAY, amount_mills=ID, status=_TEXT),
        *(sa.Column(name, _TEXT) for name in ("number", "bank")),
        reference("cheques", "tenancy_id", "tenancies", ondelete="CASCADE"),
        sa.UniqueConstraint("org_id", "id", name="uq_cheques_org_id_id"),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("reminders", table_kwargs={"sqlite_autoincrement": True}) as reminders:
        reminders.add_column(sa.Column("tenancy_id", ID))
        reminders.create_foreign_key(
            "fk_reminders_org_id_tenancy_id",
            "tenancies",
            ["org_id", "tenancy_id"],
            ["org_id", "id"],
            ondelete="CASCADE",
        )
    for table, column in (
        *(("tenancies", "listing_id"), ("tenancies", "customer_id")),
        *(("cheques", "tenancy_id"), ("cheques", "due"), ("reminders", "tenancy_id")),
    ):
        op.create_index(f"ix_{table}_org_id_{column}", table, ["org_id", column])
    op.add_column("properties", sa.Column("vacant_from", _DAY))
    op.add_column("orgs", sa.Column("renewal_days", _TEXT, nullable=False, server_default="120,100"))
    op.add_column("orgs", sa.Column("cheque_days", _TEXT, nullable=False, server_default="3"))
    op.add_column("orgs", sa.Column("notice_days", ID))
