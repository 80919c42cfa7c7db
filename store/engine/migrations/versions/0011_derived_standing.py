"""A status and a stage are derived from the rows, so each keeps what was stated, and the rows are made to agree."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0011"
down_revision = "0010"

_STANDING_DEALS = "deals WHERE deals.status <> 'fell_through'"
_LIVE_OFFERS = "offers WHERE offers.status IN ('open', 'accepted')"
_CONTACTS = {"phone": "phone", "other_phone": "phone", "email": "email", "name": "name"}


def upgrade() -> None:
    _add_columns()
    _link_the_record()
    _keep_former_contacts()
    _give_each_offer_its_first_round()
    _settle_listings()
    _settle_customers()


def _add_columns() -> None:
    op.add_column("properties", sa.Column("stated_status", sa.Text(), nullable=False, server_default="available"))
    op.add_column("properties", sa.Column("stated_after_deal", ID, nullable=False, server_default="0"))
    op.add_column("customers", sa.Column("stated_stage", sa.Text()))
    op.add_column("customers", sa.Column("stated_at", sa.DateTime()))
    for table, credits in (("customers", ("first_agent_id", "last_agent_id")), ("offers", ("first_agent_id",))):
        with op.batch_alter_table(table) as altered:
            for column in credits:
                altered.add_column(sa.Column(column, ID))
                altered.create_foreign_key(
                    f"fk_{table}_org_id_{column}", "members", ["org_id", column], ["org_id", "id"]
                )


def _link_the_record() -> None:
    targets = {"customer_id": "customers", "property_id": "properties"}
    for column, target in targets.items():
        op.execute(f"UPDATE audit SET {column} = NULL WHERE {column} NOT IN (SELECT id FROM {target})")
    with op.batch_alter_table("audit") as audit:
        for column, target in targets.items():
            audit.create_foreign_key(f"fk_audit_org_id_{column}", target, ["org_id", column], ["org_id", "id"])
            audit.create_index(f"ix_audit_org_id_{column}", ["org_id", column])


def _keep_former_contacts() -> None:
    aliases = create(
        "aliases",
        *required(customer_id=ID, kind=sa.Text(), value=sa.Text(), is_current=sa.Boolean()),
        reference("aliases", "customer_id", "customers", ondelete="CASCADE"),
    )
    op.create_index("ix_aliases_org_id_customer_id", "aliases", ["org_id", "customer_id"])
    op.create_index("ix_aliases_org_id_value", "aliases", ["org_id", "value"])
    names = ("org_id", "customer_id", "kind", "value", "is_current")
    op.bulk_insert(aliases, [dict(zip(names, each, strict=True)) for each in dict.fromkeys(_contacts_on_record())])


def _contacts_on_record() -> Iterator[tuple[Any, ...]]:
    """What a change replaced, and what a merge removed. A merge's record is about the customer who was kept."""
    about_customers = sa.text("SELECT org_id, customer_id, changes FROM audit WHERE customer_id IS NOT NULL")
    for org_id, customer_id, changes in op.get_bind().execute(about_customers.columns(changes=sa.JSON())).all():
        for change in (each for each in changes if each.get("table") == "customers" and each.get("before")):
            for column, kind in _CONTACTS.items():
                if value := change["before"].get(column):
                    yield org_id, customer_id, kind, value.lower() if kind == "email" else value, not change["after"]


def _give_each_offer_its_first_round() -> None:
    unhaggled = sa.text("SELECT id, amount_mills, made_at FROM offers WHERE CAST(rounds AS text) = '[]'")
    offers = sa.table("offers", sa.column("id"), sa.column("rounds", sa.JSON()))
    for offer_id, mills, made_at in op.get_bind().execute(unhaggled.columns(made_at=sa.DateTime())).all():
        first = {"by": "buyer", "mills": mills, "at": f"{made_at.isoformat()}+00:00"}
        op.get_bind().execute(offers.update().where(offers.c.id == offer_id).values(rounds=[first]))


def _settle_listings() -> None:
    """Each keeps its status. Offers on one that has gone end, and of two accepted offers the later stands."""
    latest_deal = f"(SELECT max(id) FROM {_STANDING_DEALS} AND deals.listing_id = properties.id)"
    has_a_deal = f"id IN (SELECT listing_id FROM {_STANDING_DEALS})"
    taken = "CASE purpose WHEN 'sale' THEN 'sold' ELSE 'rented' END"
    op.execute(f"UPDATE properties SET stated_status = status WHERE status <> 'available' AND NOT {has_a_deal}")
    op.execute(f"""
        UPDATE properties SET stated_status = status, stated_after_deal = {latest_deal}
        WHERE {has_a_deal} AND status <> {taken}
    """)
    gone = "SELECT id FROM properties WHERE status NOT IN ('available', 'under_offer')"
    op.execute(f"UPDATE offers SET status = 'lost' WHERE status IN ('open', 'accepted') AND property_id IN ({gone})")
    latest_accepted = "SELECT max(id) FROM offers WHERE status = 'accepted' GROUP BY property_id"
    op.execute(f"UPDATE offers SET status = 'open' WHERE status = 'accepted' AND id NOT IN ({latest_accepted})")
    op.execute("""
        UPDATE properties SET stated_status = 'available', status = 'under_offer'
        WHERE id IN (SELECT property_id FROM offers WHERE status = 'accepted')
    """)


def _settle_customers() -> None:
    """A stage that their rows account for was not stated. Any other was, after all of their viewings."""
    op.execute("""
        UPDATE offers SET status = 'cancelled'
        WHERE status = 'open' AND customer_id IN (SELECT id FROM customers WHERE stage = 'lost')
    """)
    viewings = "viewings WHERE viewings.status <> 'cancelled' AND viewings.customer_id = customers.id"
    op.execute(f"""
        UPDATE customers SET stated_stage = stage, stated_at = (SELECT max(starts_at) FROM {viewings})
        WHERE NOT (stage = 'negotiating' AND id IN (SELECT customer_id FROM offers))
          AND NOT (stage = 'viewing' AND id IN (SELECT customer_id FROM viewings))
          AND NOT EXISTS (SELECT 1 FROM {_STANDING_DEALS} AND deals.customer_id = customers.id)
    """)
    op.execute(f"""
        UPDATE customers SET stage = CASE
            WHEN EXISTS (SELECT 1 FROM {_STANDING_DEALS} AND deals.customer_id = customers.id) THEN 'won'
            WHEN stated_stage = 'won' THEN 'won'
            WHEN id IN (SELECT customer_id FROM {_LIVE_OFFERS}) THEN 'negotiating'
            WHEN stated_stage IS NOT NULL THEN stated_stage
            WHEN EXISTS (SELECT 1 FROM {viewings}) THEN 'viewing'
            ELSE 'contacted'
        END
    """)
