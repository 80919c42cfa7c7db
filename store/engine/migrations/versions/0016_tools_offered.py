"""A conversation keeps the names of the tools that its model is offered, beyond the daily ones."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("tools_offered", sa.JSON(), nullable=False, server_default="[]"))
