"""Teams have a history. Those that there are count as having always been."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    create(
        "team_moves",
        *required(member_id=ID, day=sa.Date()),
        sa.Column("leader_id", ID),
        *(reference("team_moves", column, "members", ondelete="CASCADE") for column in ("member_id", "leader_id")),
    )
    op.create_index("ix_team_moves_org_id_member_id", "team_moves", ["org_id", "member_id"])
    op.execute(
        "INSERT INTO team_moves (org_id, member_id, leader_id, day)"
        " SELECT org_id, member_id, leader_id, '1970-01-01' FROM team_places"
    )
