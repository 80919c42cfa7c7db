"""A listing has lump sums and further plans, and a firm has a list of fees.

The plans of what is stored are worked out at the next start, as that needs the tools.
"""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for name in ("lump_sums", "more_plans"):
        op.add_column("properties", sa.Column(name, sa.Text()))
    create(
        "listing_plans",
        *required(listing_id=ID),
        *(sa.Column(name, ID) for name in ("price_mills", "down_mills", "monthly_mills")),
        sa.Column("years", sa.Double()),
        reference("listing_plans", "listing_id", "properties", ondelete="CASCADE"),
    )
    op.create_index("ix_listing_plans_org_id_listing_id", "listing_plans", ["org_id", "listing_id"])
    create("fees", *required(name=sa.Text(), purpose=sa.Text(), charge=sa.Text(), currency=sa.Text()))
    op.create_index("ix_fees_org_id", "fees", ["org_id"])
    op.add_column("orgs", sa.Column("has_unread_plans", sa.Boolean(), nullable=False, server_default="0"))
    op.execute("UPDATE orgs SET has_unread_plans = true WHERE id IN (SELECT org_id FROM properties)")
