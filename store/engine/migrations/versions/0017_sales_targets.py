"""A target is in commission or in sales. The reports get the indexes that they need."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("targets", sa.Column("measure", sa.Text(), nullable=False, server_default="commission"))
    for table, column in (("customers", "added_at"), ("notes", "at"), ("offers", "made_at")):
        op.create_index(f"ix_{table}_org_id_{column}", table, ["org_id", column])
    owed = ["currency", "payer", "payer_name", "ages_from", "due_on", "owed_mills", "outstanding_mills", "deal_id"]
    _replace_index("ix_deal_parts_owed", "deal_parts", owed, "owed_mills > 0")
    unsettled = ["member_id", "partner", "currency", "released_mills", "paid_mills", "role", "deal_id"]
    _replace_index(
        "ix_deal_shares_unsettled", "deal_shares", unsettled, "released_mills <> paid_mills AND role <> 'firm'"
    )


def _replace_index(name: str, table: str, columns: list[str], where: str) -> None:
    op.drop_index(name, table)
    op.create_index(name, table, ["org_id", *columns], sqlite_where=sa.text(where), postgresql_where=sa.text(where))
