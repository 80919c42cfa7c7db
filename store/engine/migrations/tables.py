"""For migrations: a table that belongs to an org. Released migrations use these, so what they make must not change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def create(name: str, *others: Any, **options: Any) -> sa.Table:
    return op.create_table(
        name,
        *required(id=ID, org_id=ID),
        *others,
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name=f"fk_{name}_org_id", ondelete="CASCADE"),
        **options,
    )


def required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def reference(table: str, column: str, target: str, **options: Any) -> sa.ForeignKeyConstraint:
    targets = [f"{target}.org_id", f"{target}.id"]
    return sa.ForeignKeyConstraint(["org_id", column], targets, name=f"fk_{table}_org_id_{column}", **options)
