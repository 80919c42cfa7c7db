"""Enquiries, with their campaigns. A customer from before has none, and is counted by their source alone."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    create(
        "enquiries",
        *required(customer_id=ID, at=sa.DateTime(), answers=sa.JSON()),
        *(sa.Column(name, sa.Text()) for name in ("source", "campaign", "advert", "listing_ref", "reply_link")),
        *(sa.Column(name, ID) for name in ("listing_id", "revision")),
        reference("enquiries", "customer_id", "customers", ondelete="CASCADE"),
        reference("enquiries", "listing_id", "properties"),
        sa.UniqueConstraint("org_id", "id", name="uq_enquiries_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_enquiries_org_id_at", "enquiries", ["org_id", "at"])
    op.create_index("ix_enquiries_org_id_customer_id_at", "enquiries", ["org_id", "customer_id", "at"])
