"""A member can be appointed an admin, and a target can be a team's. What was for a manager has a circle."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("members", sa.Column("appointed_as", sa.Text(), nullable=False, server_default="agent"))
    op.execute("UPDATE members SET appointed_as = 'manager' WHERE appointed")
    op.execute("ALTER TABLE members DROP COLUMN appointed")
    op.add_column("targets", sa.Column("is_for_their_team", sa.Boolean(), nullable=False, server_default="0"))
    _name_the_circle("outbox", "post")
    _name_the_circle("inbox", "payload")


def _name_the_circle(name: str, column: str) -> None:
    table = sa.table(name, sa.column("id"), sa.column(column, sa.JSON()))
    marked = sa.cast(table.c[column], sa.Text()).contains('"is_for_a_manager"')
    for row_id, stored in op.get_bind().execute(table.select().where(marked)).all():
        if "is_for_a_manager" in stored:
            stored["private_to"] = "managers" if stored.pop("is_for_a_manager") else None
            op.get_bind().execute(table.update().where(table.c.id == row_id).values({column: stored}))
