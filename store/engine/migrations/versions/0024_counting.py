"""Losses, what campaigns cost, registrations, and traces of the erased. A loss from before has no reason."""

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0024"
down_revision = "0023"

# Each time that a person marked someone as lost, and then whoever else is lost, as a sheet may have said.
_PAST_LOSSES = (
    """
    SELECT c.org_id, c.id, n.at, COALESCE(c.last_agent_id, c.agent_id), c.source
    FROM notes n JOIN customers c ON c.id = n.customer_id WHERE n.kind = 'stage' AND n.text = 'lost' ORDER BY n.id
    """,
    """
    SELECT org_id, id, COALESCE(touched_at, added_at), COALESCE(last_agent_id, agent_id), source
    FROM customers WHERE stage = 'lost' AND id NOT IN (SELECT customer_id FROM losses) ORDER BY id
    """,
)


def upgrade() -> None:
    create(
        "losses",
        *(sa.Column(name, ID) for name in ("customer_id", "agent_id", "revision")),
        *(sa.Column(name, sa.Text()) for name in ("reason", "source")),
        sa.Column("at", sa.DateTime()),
        reference("losses", "customer_id", "customers"),
        reference("losses", "agent_id", "members"),
    )
    create(
        "spend",
        *required(campaign=sa.Text(), amount_mills=ID, currency=sa.Text(), first_day=sa.Date(), last_day=sa.Date()),
        sa.UniqueConstraint("org_id", "id", name="uq_spend_org_id_id"),
        sqlite_autoincrement=True,
    )
    create(
        "registrations",
        *required(customer_id=ID, developer=sa.Text(), until=sa.Date(), term_days=ID, registered_at=sa.DateTime()),
        *(sa.Column(name, sa.Text()) for name in ("project", "reference")),
        *(sa.Column(name, sa.DateTime()) for name in ("renewed_at", "ended_at")),
        reference("registrations", "customer_id", "customers", ondelete="CASCADE"),
        sa.UniqueConstraint("org_id", "id", name="uq_registrations_org_id_id"),
        sqlite_autoincrement=True,
    )
    create(
        "traces",
        *required(kind=sa.Text(), person=ID),
        *(sa.Column(name, ID) for name in ("credited_id", "agent_id", "deal_id")),
        *(sa.Column(name, sa.Text()) for name in ("campaign", "source", "outcome")),
        sa.Column("at", sa.DateTime()),
        sa.Column("minutes_taken", sa.Double()),
        reference("traces", "agent_id", "members"),
        reference("traces", "credited_id", "members"),
        reference("traces", "deal_id", "deals", ondelete="CASCADE"),
    )
    op.create_index("ix_traces_org_id_kind_at", "traces", ["org_id", "kind", "at"])
    indexed = {"losses": ("customer_id", "at"), "spend": ("last_day",), "registrations": ("customer_id", "until")}
    for table, names in indexed.items():
        for name in names:
            op.create_index(f"ix_{table}_org_id_{name}", table, ["org_id", name])
    for past in _PAST_LOSSES:
        op.execute(f"INSERT INTO losses (org_id, customer_id, at, agent_id, source) {past}")
