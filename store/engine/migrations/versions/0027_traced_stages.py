"""A trace keeps an erased customer's stage. A customer's notes, calls and registrations are indexed in their order."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("traces", sa.Column("stage", sa.Text()))
    op.create_index("ix_traces_org_id_deal_id", "traces", ["org_id", "deal_id"])
    for table, time in (("notes", "at"), ("calls", "at"), ("registrations", "until")):
        op.drop_index(f"ix_{table}_org_id_customer_id", table)
        op.create_index(f"ix_{table}_org_id_customer_id_{time}", table, ["org_id", "customer_id", time])
