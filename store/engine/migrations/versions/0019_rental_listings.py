"""A listing has its cheques, building and permit, and its former plans. A firm has its sheets' features.

Stored listings gain these at the next start, as that needs the tools.
"""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("properties", sa.Column("cheques", ID))
    for name in ("building", "permit", "permit_expiry"):
        op.add_column("properties", sa.Column(name, sa.Text()))
    create(
        "former_plans",
        *required(listing_id=ID),
        *(sa.Column(name, ID) for name in ("price_mills", "down_mills", "monthly_mills")),
        sa.Column("years", sa.Double()),
        reference("former_plans", "listing_id", "properties", ondelete="CASCADE"),
    )
    op.create_index("ix_former_plans_org_id_listing_id", "former_plans", ["org_id", "listing_id"])
    op.add_column("orgs", sa.Column("features", sa.JSON(), nullable=False, server_default="[]"))
    op.execute("ALTER TABLE orgs RENAME COLUMN has_unread_plans TO has_unread_columns")
    op.execute("UPDATE orgs SET has_unread_columns = true WHERE id IN (SELECT org_id FROM properties)")
