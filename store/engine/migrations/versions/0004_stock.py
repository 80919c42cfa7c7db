"""Compounds, plans, owners and sources of listings; price history; imports; documents for managers.

What the listings' extra columns hold is moved into the new ones at the next start, as that needs the importer.
"""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0004"
down_revision = "0003"

LISTING_COLUMNS: list[tuple[Any, str]] = [
    (sa.Text(), "source code compound developer phase sale_type finishing delivery more_photos down_payment every"),
    (sa.Text(), "maintenance holder unit_number owner_name owner_phone private_notes private_json"),
    (ID, "floor instalment_mills plan_price_mills paid_mills premium_mills remaining_mills holder_id net_mills"),
    (ID, "down_mills monthly_mills delivery_year added_in changed_in"),
    (sa.Double(), "land_size garden_size years"),
    (sa.Boolean(), "furnished"),
]
SEARCHED = (
    "org_id status purpose currency period price_mills city district type bedrooms compound finishing floor"
    " down_mills monthly_mills years delivery_year developer source holder_id"
)


def upgrade() -> None:
    op.add_column("orgs", sa.Column("size_unit", sa.Text(), nullable=False, server_default="sqm"))
    op.add_column("orgs", sa.Column("private_columns", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("orgs", sa.Column("has_unread_stock", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("documents", sa.Column("for_managers", sa.Boolean(), nullable=False, server_default="0"))
    _widen_listings()
    _create_imports()
    changes = create(
        "price_changes",
        *required(listing_id=ID, at=sa.DateTime()),
        *(sa.Column(name, ID) for name in ("before_mills", "after_mills", "revision")),
        reference("price_changes", "listing_id", "properties", ondelete="CASCADE"),
    )
    op.create_index("ix_price_changes_org_id_listing_id", "price_changes", ["org_id", "listing_id"])
    op.bulk_insert(changes, list(_recorded_price_changes()))
    op.execute("""
        UPDATE properties SET source = 'stock'
        WHERE id NOT IN (SELECT property_id FROM audit WHERE tool = 'create_property' AND property_id IS NOT NULL)
    """)
    op.execute("UPDATE orgs SET has_unread_stock = true WHERE id IN (SELECT org_id FROM properties)")


def _widen_listings() -> None:
    op.drop_index("ix_properties_search", "properties")
    with op.batch_alter_table("properties") as listings:
        for kind, names in LISTING_COLUMNS:
            for name in names.split():
                listings.add_column(sa.Column(name, kind))
        holder = ["org_id", "holder_id"]
        listings.create_foreign_key("fk_properties_org_id_holder_id", "members", holder, ["org_id", "id"])
    op.create_index("ix_properties_search", "properties", SEARCHED.split())
    renamed = sa.text("code <> ref")
    op.create_index(
        "ix_properties_org_id_code", "properties", ["org_id", "code"], sqlite_where=renamed, postgresql_where=renamed
    )


def _create_imports() -> None:
    create(
        "sources",
        *required(kind=sa.Text(), name=sa.Text(), headers=sa.JSON(), corrections=sa.JSON()),
        sa.UniqueConstraint("org_id", "id", name="uq_sources_org_id_id"),
        sa.UniqueConstraint("org_id", "kind", "name", name="uq_sources_org_id_kind_name"),
        sqlite_autoincrement=True,
    )
    create(
        "imports",
        *required(kind=sa.Text(), source=sa.Text(), file=sa.Text(), at=sa.DateTime(), member_id=ID, revision=ID),
        *required(counts=sa.JSON(), before=sa.JSON()),
        sa.Column("undone_at", sa.DateTime()),
        sa.UniqueConstraint("org_id", "id", name="uq_imports_org_id_id"),
        reference("imports", "member_id", "members"),
        sqlite_autoincrement=True,
    )


def _recorded_price_changes() -> Iterator[dict[str, Any]]:
    def read(query: str, **types: Any) -> Any:
        return op.get_bind().execute(sa.text(query).columns(**types))

    by_ref = {(org, ref): row_id for org, ref, row_id in read("SELECT org_id, ref, id FROM properties")}
    for org, at, changes in read("SELECT org_id, at, CAST(changes AS TEXT) FROM audit ORDER BY id", at=sa.DateTime):
        for change in json.loads(changes):
            listing = change.get("id") or by_ref.get((org, change.get("ref")))
            if change["table"] == "properties" and listing and "price_mills" in (change["before"] or ()):
                prices = {f"{when}_mills": change[when]["price_mills"] for when in ("before", "after")}
                yield {"org_id": org, "listing_id": listing, "at": at, **prices}
