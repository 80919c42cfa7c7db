"""Every card has a token, and an event says whether it came from a DM."""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("is_direct", sa.Boolean(), nullable=False, server_default="0"))
    op.execute("UPDATE inbox SET is_direct = true WHERE channel = author OR substr(channel, 1, 1) = 'D'")
    # The buttons in Slack do not carry these, but the Home tab shows an open card again with its own.
    op.execute(f"UPDATE approvals SET token = '{token_hex(8)}' WHERE token IS NULL")
    with op.batch_alter_table("approvals") as approvals:
        approvals.alter_column("token", nullable=False)
