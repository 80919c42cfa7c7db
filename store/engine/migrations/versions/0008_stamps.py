"""Buttons carry a stamp, a deleted listing's ref is not given out again, and replicas compare their keys."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations import tables

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    tables.create(
        "stamps",
        *tables.required(value=sa.Text),
        sa.UniqueConstraint("org_id", "value", name="uq_stamps_org_id_value"),
    )
    op.execute("INSERT INTO stamps (org_id, value) SELECT DISTINCT org_id, key FROM outbox WHERE outcome IS NULL")
    op.create_table(
        "restores",
        *tables.required(id=tables.ID, backed_up_at=sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_restores"),
    )
    op.add_column("orgs", sa.Column("last_ref_number", tables.ID, nullable=False, server_default="0"))
    if op.get_bind().dialect.name == "postgresql":
        op.add_column("replicas", sa.Column("key_fingerprint", sa.Text))
