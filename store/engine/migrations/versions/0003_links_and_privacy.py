"""Tokens on cards, whose each item is, which conversations are about which customers, and stray replies."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("approvals", sa.Column("token", sa.Text()))
    op.add_column("items", sa.Column("private_to", sa.Text()))
    op.add_column("inbox", sa.Column("not_before", sa.DateTime()))
    op.add_column("outbox", sa.Column("lookup_cursor", sa.Text()))
    _create(
        "strays",
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("event", sa.JSON(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
    )
    op.create_index("ix_strays_org_id_thread", "strays", ["org_id", "thread"])
    mentions = _create("mentions", *_reference("customer"), *_reference("conversation"))
    for column in ("customer_id", "conversation_id"):
        op.create_index(f"ix_mentions_org_id_{column}", "mentions", ["org_id", column])
    _keep_old_items_to_their_askers()
    names = ("org_id", "customer_id", "conversation_id")
    op.bulk_insert(mentions, [dict(zip(names, each, strict=True)) for each in sorted(set(_old_mentions()))])


def _create(name: str, *others: Any) -> sa.Table:
    return op.create_table(
        name,
        sa.Column("id", ID, nullable=False),
        sa.Column("org_id", ID, nullable=False),
        *others,
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name=f"fk_{name}_org_id", ondelete="CASCADE"),
    )


def _reference(noun: str) -> tuple[Any, ...]:
    column, targets = f"{noun}_id", [f"{noun}s.org_id", f"{noun}s.id"]
    key = sa.ForeignKeyConstraint(["org_id", column], targets, name=f"fk_mentions_org_id_{column}", ondelete="CASCADE")
    return sa.Column(column, ID, nullable=False), key


def _keep_old_items_to_their_askers() -> None:
    """Nothing says which of them hold a customer's details, so all are taken to."""
    op.execute("""
        UPDATE items SET private_to = (
            SELECT CASE WHEN members.standing = 'admin' OR members.appointed THEN 'managers' ELSE members.user_id END
            FROM inbox JOIN members ON members.org_id = inbox.org_id AND members.user_id = inbox.author
            WHERE inbox.id = items.event_id
        )
    """)


def _old_mentions() -> Iterator[tuple[int, int, int]]:
    """From the ids in tools' results, and from the names on cards."""

    def read(query: str) -> Any:
        return op.get_bind().execute(sa.text(query))

    customers = read("SELECT org_id, id, name, phone FROM customers").all()
    owners = {("name", org, customer): customer for org, customer, _name, _phone in customers}
    for telling_key, table in (("starts_at", "viewings"), ("amount", "offers")):
        rows = read(f"SELECT org_id, id, customer_id FROM {table}")
        owners |= {(telling_key, org, row_id): customer for org, row_id, customer in rows}
    for org, conversation, body in read("SELECT org_id, conversation_id, body FROM items"):
        for telling_key, row_id in _ids_in(body):
            if customer := owners.get((telling_key, org, row_id)):
                yield org, customer, conversation
    on_cards = {(org, ", ".join(filter(None, details))): customer for org, customer, *details in customers}
    for org, conversation, facts in read("SELECT org_id, conversation_id, CAST(facts AS TEXT) FROM approvals"):
        if customer := on_cards.get((org, json.loads(facts).get("Customer"))):
            yield org, customer, conversation


def _ids_in(value: Any) -> Iterator[tuple[str, int]]:
    """Each with a key that tells what kind of row it is of. An item holds its result as JSON within JSON."""
    if isinstance(value, str) and value.startswith(("{", "[data] {")):
        try:
            value = json.loads(value.removeprefix("[data] "))
        except (ValueError, RecursionError):
            return
    if isinstance(value, dict):
        if isinstance(value.get("id"), int):
            yield from ((key, value["id"]) for key in ("name", "starts_at", "amount") if key in value)
        if isinstance(value.get("viewing_id"), int):
            yield "starts_at", value["viewing_id"]
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _ids_in(each)
