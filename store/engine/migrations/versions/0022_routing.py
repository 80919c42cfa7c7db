"""Routing rules, assignments, calls and absences. A lead that was waiting keeps its place and its time."""

from datetime import timedelta

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0022"
down_revision = "0021"

TIME, TEXT = sa.DateTime(), sa.Text()
INDEXES = {
    "assignments": ("customer_id", "given_at"),
    "calls": ("customer_id", "at"),
    "loans": ("absence_id", "table_name row_id"),
}


def upgrade() -> None:
    for name in ("work_days", "work_hours"):
        op.add_column("orgs", sa.Column(name, TEXT))
    _create_rules()
    assignments = _create_assignments()
    _create_absences()
    create(
        "calls",
        *required(customer_id=ID, agent_id=ID, at=TIME, outcome=TEXT),
        sa.Column("note", TEXT),
        reference("calls", "customer_id", "customers", ondelete="CASCADE"),
        reference("calls", "agent_id", "members"),
    )
    for table, indexes in INDEXES.items():
        for names in map(str.split, indexes):
            op.create_index(f"ix_{table}_org_id_{'_'.join(names)}", table, ["org_id", *names])
    waiting = sa.text("outcome IS NULL")
    op.create_index(
        "ix_assignments_waiting", "assignments", ["org_id", "agent_id"], sqlite_where=waiting, postgresql_where=waiting
    )
    _carry_over_waiting_leads(assignments)


def _unique(table: str, *names: str) -> sa.UniqueConstraint:
    return sa.UniqueConstraint("org_id", *names, name=f"uq_{table}_org_id_{'_'.join(names)}")


def _create_rules() -> None:
    create(
        "routing_rules",
        *required(key=TEXT, way=TEXT, manager_id=ID),
        sa.Column("source", TEXT),
        sa.Column("minutes", ID),
        reference("routing_rules", "manager_id", "members"),
        _unique("routing_rules", "id"),
        _unique("routing_rules", "key"),
        sqlite_autoincrement=True,
    )
    create(
        "routing_seats",
        *required(rule_id=ID, member_id=ID, last_turn=ID),
        reference("routing_seats", "rule_id", "routing_rules", ondelete="CASCADE"),
        reference("routing_seats", "member_id", "members", ondelete="CASCADE"),
        _unique("routing_seats", "rule_id", "member_id"),
    )


def _create_assignments() -> sa.Table:
    return create(
        "assignments",
        *required(customer_id=ID, way=TEXT, came_at=TIME, given_at=TIME, is_posted=sa.Boolean()),
        *(sa.Column(name, ID) for name in ("agent_id", "rule_id", "minutes")),
        *(sa.Column(name, TIME) for name in ("due_at", "ended_at")),
        sa.Column("outcome", TEXT),
        sa.Column("minutes_taken", sa.Double()),
        reference("assignments", "customer_id", "customers", ondelete="CASCADE"),
        reference("assignments", "agent_id", "members"),
        reference("assignments", "rule_id", "routing_rules"),
        _unique("assignments", "id"),
        sqlite_autoincrement=True,
    )


def _create_absences() -> None:
    create(
        "absences",
        *required(member_id=ID, starts_at=TIME, ends_at=TIME, has_begun=sa.Boolean()),
        sa.Column("cover_id", ID),
        reference("absences", "member_id", "members", ondelete="CASCADE"),
        reference("absences", "cover_id", "members"),
        _unique("absences", "id"),
        _unique("absences", "member_id"),
        sqlite_autoincrement=True,
    )
    create(
        "loans",
        *required(table_name=TEXT, row_id=ID, absence_id=ID, lender_id=ID, holder_id=ID),
        reference("loans", "absence_id", "absences", ondelete="CASCADE"),
        reference("loans", "lender_id", "members", ondelete="CASCADE"),
        reference("loans", "holder_id", "members", ondelete="CASCADE"),
    )


def _carry_over_waiting_leads(assignments: sa.Table) -> None:
    """The managers' reminders of such a lead stay, as the alarms of its assignment."""
    connection = op.get_bind()
    waiting = sa.text(
        """SELECT customers.org_id, customers.id, agent_id, offered_at, due_at, lead_minutes
        FROM customers JOIN orgs ON orgs.id = customers.org_id
        LEFT JOIN (
            SELECT customer_id, min(due_at) AS due_at FROM reminders
            WHERE kind IN ('unclaimed', 'untouched') GROUP BY customer_id
        ) alarms ON alarms.customer_id = customers.id
        WHERE offered_at IS NOT NULL OR due_at IS NOT NULL ORDER BY customers.id"""
    ).columns(offered_at=TIME, due_at=TIME)
    for org_id, customer_id, agent_id, offered_at, due_at, minutes in connection.execute(waiting).all():
        since = offered_at or due_at - timedelta(minutes=minutes)
        row = {"org_id": org_id, "customer_id": customer_id, "agent_id": agent_id, "came_at": since, "given_at": since}
        row |= {"way": "by_hand" if agent_id else "claim", "is_posted": not agent_id}
        connection.execute(assignments.insert(), row | {"minutes": minutes, "due_at": due_at})
