"""Customers are indexed by the outline of their needs."""

from alembic import op

revision = "0026"
down_revision = "0025"

# PostgreSQL reads no value of a document that has a null character, which a sheet could have put there.
_WITHOUT_NULLS = r"replace(CAST(needs AS TEXT), '\u0000', '\u0020')"
_OUTLINED = ("city", "district", "compound", "purpose", "type", "min_bedrooms")


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # After an UPDATE, the rows as they were would be indexed too.
        op.execute(f"ALTER TABLE customers ALTER COLUMN needs TYPE JSON USING CAST({_WITHOUT_NULLS} AS JSON)")
        value_of = "needs ->> '{}'"
    else:
        op.execute(f"UPDATE customers SET needs = {_WITHOUT_NULLS} WHERE needs != {_WITHOUT_NULLS}")
        value_of = "json_extract(needs, '$.{}')"
    values = " || '|' || ".join(f"coalesce({value_of.format(name)}, '')" for name in _OUTLINED)
    op.execute(
        f"CREATE INDEX ix_customers_needs ON customers (org_id, substr({values}, 1, 600), stage, agent_id, offered_at)"
        " WHERE CAST(needs AS TEXT) != '{}'"
    )
