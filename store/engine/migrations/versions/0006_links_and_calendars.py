"""Linked sheets, dropped photos, agents' calendars and contacts, and the firm's name."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    texts = {"orgs": ["firm_name"], "members": ["phone", "email", "sealed_calendar"], "uploads": ["surface_id"]}
    for table, names in texts.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text()))
    op.add_column("members", sa.Column("invitations", sa.Boolean(), nullable=False, server_default="0"))
    create(
        "photos",
        *required(listing_id=ID, digest=sa.Text(), jpeg=sa.LargeBinary()),
        sa.Column("surface_id", sa.Text()),
        reference("photos", "listing_id", "properties", ondelete="CASCADE"),
    )
    op.create_index("ix_photos_org_id_listing_id", "photos", ["org_id", "listing_id"])
    create(
        "links",
        *required(source=sa.Text(), url=sa.Text(), options=sa.JSON(), seconds=ID, member_id=ID, columns=sa.JSON()),
        *required(fingerprint=sa.Text(), validators=sa.JSON(), due_at=sa.DateTime()),
        sa.Column("trouble", sa.Text()),
        reference("links", "member_id", "members"),
        sa.UniqueConstraint("org_id", "id", name="uq_links_org_id_id"),
        sa.UniqueConstraint("org_id", "source", name="uq_links_org_id_source"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_links_due_at", "links", ["due_at"])
