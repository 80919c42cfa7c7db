"""Sources of leads, and the leads that have arrived from them."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    create(
        "lead_sources",
        *required(kind=sa.Text(), name=sa.Text(), member_id=ID, connected_at=sa.DateTime()),
        *required(is_paused=sa.Boolean(), cursor=sa.JSON(), version=ID),
        *(sa.Column(name, sa.Text()) for name in ("sealed_token", "sealed_secret", "address_digest", "ailment")),
        *(sa.Column(name, sa.DateTime()) for name in ("due_at", "read_at", "failing_since")),
        reference("lead_sources", "member_id", "members"),
        sa.UniqueConstraint("org_id", "id", name="uq_lead_sources_org_id_id"),
        sa.UniqueConstraint("org_id", "name", name="uq_lead_sources_org_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_lead_sources_address_digest", "lead_sources", ["address_digest"])
    op.create_index("ix_lead_sources_due_at", "lead_sources", ["due_at"])
    create(
        "arrivals",
        *required(source=sa.Text(), key=sa.Text(), state=sa.Text(), lead=sa.JSON()),
        *required(at=sa.DateTime(), is_old=sa.Boolean()),
        sa.Column("expires_at", sa.DateTime()),
        sa.UniqueConstraint("org_id", "id", name="uq_arrivals_org_id_id"),
        sa.UniqueConstraint("org_id", "source", "key", name="uq_arrivals_org_id_source_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_arrivals_state_org_id_expires_at", "arrivals", ["state", "org_id", "expires_at"])
    op.add_column("exclusions", sa.Column("added_at", sa.DateTime()))
    op.execute("CREATE INDEX ix_customers_email ON customers (org_id, lower(email))")
