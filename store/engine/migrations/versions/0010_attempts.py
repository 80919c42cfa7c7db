"""Events, reminders and linked sheets count the attempts at them that never ended."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in ("inbox", "reminders", "links"):
        op.add_column(table, sa.Column("open_attempts", ID, nullable=False, server_default="0"))
