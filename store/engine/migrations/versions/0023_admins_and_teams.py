"""A member can be appointed an admin, and a target can be a team's."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("members", sa.Column("appointed_as", sa.Text(), nullable=False, server_default="agent"))
    op.execute("UPDATE members SET appointed_as = 'manager' WHERE appointed")
    op.execute("ALTER TABLE members DROP COLUMN appointed")
    op.add_column("targets", sa.Column("is_for_their_team", sa.Boolean(), nullable=False, server_default="0"))
