"""What is not for a channel is marked so. Of the items that were private, nothing says which were harmless."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    flags = {"items": "is_confidential", "approvals": "is_confidential", "conversations": "goes_on_in_a_dm"}
    for table, name in flags.items():
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default="0"))
    op.execute("UPDATE items SET is_confidential = true WHERE private_to IS NOT NULL")
