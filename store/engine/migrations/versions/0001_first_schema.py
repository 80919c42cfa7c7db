"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INT = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _tables()
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE INDEX passages_fts ON passages USING gin (to_tsvector('simple', terms))")
    else:
        _sqlite_extras()


def _sqlite_extras() -> None:
    op.execute("CREATE VIRTUAL TABLE passages_fts USING fts5(terms, content=passages, content_rowid=id)")
    op.execute(
        "CREATE TRIGGER passages_fts_insert AFTER INSERT ON passages BEGIN "
        "INSERT INTO passages_fts (rowid, terms) VALUES (new.id, new.terms); END"
    )
    op.execute(
        "CREATE TRIGGER passages_fts_delete AFTER DELETE ON passages BEGIN "
        "INSERT INTO passages_fts (passages_fts, rowid, terms) VALUES ('delete', old.id, old.terms); END"
    )


def _tables() -> None:
    op.create_table(
        "install_states",
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("value", name="pk_install_states"),
    )
    op.create_table(
        "orgs",
        sa.Column("id", INT, nullable=False),
        sa.Column("team_id", sa.Text(), nullable=False),
        sa.Column("bot_user_id", sa.Text()),
        sa.Column("sealed_token", sa.Text()),
        sa.Column("installed_at", sa.DateTime()),
        sa.Column("timezone", sa.Text()),
        sa.Column("currency", sa.Text()),
        sa.Column("viewing_minutes", INT, nullable=False),
        sa.Column("travel_minutes", INT, nullable=False),
        sa.Column("reminders", sa.Text()),
        sa.Column("markets", sa.JSON(), nullable=False),
        sa.Column("revision", INT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_orgs"),
        sa.UniqueConstraint("team_id", name="uq_orgs_team_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "remote_copies",
        sa.Column("id", INT, nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("remote_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_remote_copies"),
    )
    op.create_table(
        "audit",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("asked_by", sa.Text(), nullable=False),
        sa.Column("approved_by", sa.Text(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("customer_id", INT),
        sa.Column("property_id", INT),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_audit_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
    )
    op.create_index("ix_audit_org_id_at", "audit", ["org_id", "at"])
    op.create_table(
        "conversations",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("surface", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("active_at", sa.DateTime(), nullable=False),
        sa.Column("version", INT, nullable=False),
        sa.Column("stopped_through", INT, nullable=False),
        sa.Column("window_start", INT, nullable=False),
        sa.Column("shrunk_until", INT, nullable=False),
        sa.Column("recap", sa.JSON(), nullable=False),
        sa.Column("memory", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_conversations_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_conversations"),
        sa.UniqueConstraint("org_id", "id", name="uq_conversations_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_conversations_active_at", "conversations", ["active_at"])
    op.create_table(
        "documents",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_documents_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
        sa.UniqueConstraint("org_id", "id", name="uq_documents_org_id_id"),
        sa.UniqueConstraint("org_id", "name", name="uq_documents_org_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "members",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("appointed", sa.Boolean(), nullable=False),
        sa.Column("timezone", sa.Text()),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("agenda", sa.Boolean(), nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_members_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_members"),
        sa.UniqueConstraint("org_id", "id", name="uq_members_org_id_id"),
        sa.UniqueConstraint("org_id", "user_id", name="uq_members_org_id_user_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "model_calls",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.Column("event_id", INT, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("input_tokens", INT, nullable=False),
        sa.Column("cached_tokens", INT, nullable=False),
        sa.Column("output_tokens", INT, nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_model_calls_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_model_calls"),
    )
    op.create_index("ix_model_calls_org_id_at", "model_calls", ["org_id", "at"])
    op.create_index("ix_model_calls_org_id_conversation_id", "model_calls", ["org_id", "conversation_id"])
    op.create_table(
        "places",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("medians", sa.JSON(), nullable=False),
        sa.Column("taught", sa.Boolean(), nullable=False),
        sa.Column("within", sa.Text()),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("latitude", sa.Double()),
        sa.Column("longitude", sa.Double()),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_places_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_places"),
        sa.UniqueConstraint("org_id", "name", name="uq_places_org_id_name"),
    )
    op.create_index("ix_places_org_id_key", "places", ["org_id", "key"])
    op.create_table(
        "properties",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("period", sa.Text(), nullable=False),
        sa.Column("price_mills", INT),
        sa.Column("type", sa.Text()),
        sa.Column("bedrooms", INT),
        sa.Column("bathrooms", sa.Double()),
        sa.Column("size", sa.Double()),
        sa.Column("city", sa.Text()),
        sa.Column("district", sa.Text()),
        sa.Column("address", sa.Text()),
        sa.Column("latitude", sa.Double()),
        sa.Column("longitude", sa.Double()),
        sa.Column("title", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("photo", sa.Text()),
        sa.Column("listed", sa.Text()),
        sa.Column("extra_json", sa.Text()),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("revision", INT, nullable=False),
        sa.Column("was_mills", INT),
        sa.Column("status_by_person", sa.Boolean(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_properties_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_properties"),
        sa.UniqueConstraint("org_id", "id", name="uq_properties_org_id_id"),
        sa.UniqueConstraint("org_id", "ref", name="uq_properties_org_id_ref"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_properties_search",
        "properties",
        ["org_id", "status", "purpose", "currency", "period", "price_mills", "city", "district", "type", "bedrooms"],
    )
    op.create_table(
        "uploads",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_uploads_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_uploads"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "approvals",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.Column("origin_id", INT, nullable=False),
        sa.Column("batch", INT, nullable=False),
        sa.Column("position", INT, nullable=False),
        sa.Column("call_id", sa.Text(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("arguments", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("requester_id", INT, nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("decided_by", sa.Text()),
        sa.Column("decided_at", sa.DateTime()),
        sa.Column("detail", sa.Text()),
        sa.Column("card_channel", sa.Text()),
        sa.Column("card_ts", sa.Text()),
        sa.ForeignKeyConstraint(
            ["org_id", "conversation_id"],
            ["conversations.org_id", "conversations.id"],
            name="fk_approvals_org_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "requester_id"],
            ["members.org_id", "members.id"],
            name="fk_approvals_org_id_requester_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_approvals_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_approvals"),
        sa.UniqueConstraint("org_id", "id", name="uq_approvals_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_approvals_org_id_conversation_id_status", "approvals", ["org_id", "conversation_id", "status"])
    op.create_index("ix_approvals_status_expires_at", "approvals", ["status", "expires_at"])
    op.create_table(
        "customers",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sound", sa.Text(), nullable=False),
        sa.Column("phone", sa.Text()),
        sa.Column("email", sa.Text()),
        sa.Column("notes", sa.Text()),
        sa.Column("needs", sa.JSON(), nullable=False),
        sa.Column("agent_id", INT),
        sa.ForeignKeyConstraint(
            ["org_id", "agent_id"],
            ["members.org_id", "members.id"],
            name="fk_customers_org_id_agent_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_customers_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_customers"),
        sa.UniqueConstraint("org_id", "id", name="uq_customers_org_id_id"),
        sa.UniqueConstraint("org_id", "phone", name="uq_customers_org_id_phone"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "inbox",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("channel", sa.Text()),
        sa.Column("thread_ts", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("started", sa.Boolean(), nullable=False),
        sa.Column("steps", INT, nullable=False),
        sa.Column("failures", INT, nullable=False),
        sa.Column("stream_ts", sa.Text()),
        sa.Column("outcome", sa.Text()),
        sa.ForeignKeyConstraint(
            ["org_id", "conversation_id"],
            ["conversations.org_id", "conversations.id"],
            name="fk_inbox_org_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_inbox_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_inbox"),
        sa.UniqueConstraint("org_id", "id", name="uq_inbox_org_id_id"),
        sa.UniqueConstraint("org_id", "key", name="uq_inbox_org_id_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_inbox_org_id_author_received_at", "inbox", ["org_id", "author", "received_at"])
    op.create_index("ix_inbox_org_id_conversation_id", "inbox", ["org_id", "conversation_id"])
    op.create_index(
        "ix_inbox_unfinished",
        "inbox",
        ["conversation_id"],
        sqlite_where=sa.text("outcome IS NULL"),
        postgresql_where=sa.text("outcome IS NULL"),
    )
    op.create_table(
        "items",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.Column("position", INT, nullable=False),
        sa.Column("event_id", INT, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["org_id", "conversation_id"],
            ["conversations.org_id", "conversations.id"],
            name="fk_items_org_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_items_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_items"),
        sa.UniqueConstraint("org_id", "conversation_id", "position", name="uq_items_org_id_conversation_id_position"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("via", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("conversation_id", INT),
        sa.Column("address", sa.JSON(), nullable=False),
        sa.Column("post", sa.JSON(), nullable=False),
        sa.Column("topic", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", INT, nullable=False),
        sa.Column("in_doubt", sa.Boolean(), nullable=False),
        sa.Column("parts_sent", INT, nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.ForeignKeyConstraint(
            ["org_id", "conversation_id"],
            ["conversations.org_id", "conversations.id"],
            name="fk_outbox_org_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_outbox_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
        sa.UniqueConstraint("org_id", "id", name="uq_outbox_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_org_id_conversation_id", "outbox", ["org_id", "conversation_id"])
    op.create_index(
        "ix_outbox_unfinished",
        "outbox",
        ["org_id", "lane"],
        sqlite_where=sa.text("outcome IS NULL"),
        postgresql_where=sa.text("outcome IS NULL"),
    )
    op.create_table(
        "passages",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("document_id", INT, nullable=False),
        sa.Column("page", INT),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["org_id", "document_id"],
            ["documents.org_id", "documents.id"],
            name="fk_passages_org_id_document_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_passages_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_passages"),
    )
    op.create_index("ix_passages_org_id_document_id", "passages", ["org_id", "document_id"])
    op.create_table(
        "threads",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("ts", sa.Text(), nullable=False),
        sa.Column("conversation_id", INT, nullable=False),
        sa.ForeignKeyConstraint(
            ["org_id", "conversation_id"],
            ["conversations.org_id", "conversations.id"],
            name="fk_threads_org_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_threads_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_threads"),
        sa.UniqueConstraint("org_id", "channel", "ts", name="uq_threads_org_id_channel_ts"),
    )
    op.create_index("ix_threads_org_id_conversation_id", "threads", ["org_id", "conversation_id"])
    op.create_table(
        "feedback",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("event_id", INT, nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("good", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["org_id", "event_id"], ["inbox.org_id", "inbox.id"], name="fk_feedback_org_id_event_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_feedback_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_feedback"),
        sa.UniqueConstraint("org_id", "event_id", "user_id", name="uq_feedback_org_id_event_id_user_id"),
    )
    op.create_table(
        "offers",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("amount_mills", INT, nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("property_id", INT, nullable=False),
        sa.Column("customer_id", INT, nullable=False),
        sa.Column("agent_id", INT, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("notes", sa.Text()),
        sa.ForeignKeyConstraint(
            ["org_id", "agent_id"],
            ["members.org_id", "members.id"],
            name="fk_offers_org_id_agent_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "customer_id"],
            ["customers.org_id", "customers.id"],
            name="fk_offers_org_id_customer_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "property_id"],
            ["properties.org_id", "properties.id"],
            name="fk_offers_org_id_property_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_offers_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_offers"),
        sa.UniqueConstraint("org_id", "id", name="uq_offers_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_offers_org_id_customer_id", "offers", ["org_id", "customer_id"])
    op.create_index("ix_offers_org_id_property_id", "offers", ["org_id", "property_id"])
    op.create_table(
        "viewings",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("starts_at", sa.DateTime(), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("calendar_uid", sa.Text(), nullable=False),
        sa.Column("sequence", INT, nullable=False),
        sa.Column("property_id", INT, nullable=False),
        sa.Column("customer_id", INT, nullable=False),
        sa.Column("agent_id", INT, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("notes", sa.Text()),
        sa.ForeignKeyConstraint(
            ["org_id", "agent_id"],
            ["members.org_id", "members.id"],
            name="fk_viewings_org_id_agent_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "customer_id"],
            ["customers.org_id", "customers.id"],
            name="fk_viewings_org_id_customer_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "property_id"],
            ["properties.org_id", "properties.id"],
            name="fk_viewings_org_id_property_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_viewings_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_viewings"),
        sa.UniqueConstraint("org_id", "id", name="uq_viewings_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_viewings_org_id_customer_id", "viewings", ["org_id", "customer_id"])
    op.create_index("ix_viewings_org_id_property_id", "viewings", ["org_id", "property_id"])
    op.create_index("ix_viewings_org_id_starts_at", "viewings", ["org_id", "starts_at"])
    op.create_table(
        "reminders",
        sa.Column("id", INT, nullable=False),
        sa.Column("org_id", INT, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("surface", sa.Text(), nullable=False),
        sa.Column("member_id", INT, nullable=False),
        sa.Column("viewing_id", INT),
        sa.Column("text", sa.Text()),
        sa.Column("revision", INT),
        sa.ForeignKeyConstraint(
            ["org_id", "member_id"],
            ["members.org_id", "members.id"],
            name="fk_reminders_org_id_member_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["org_id", "viewing_id"],
            ["viewings.org_id", "viewings.id"],
            name="fk_reminders_org_id_viewing_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["org_id"], ["orgs.id"], name="fk_reminders_org_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_reminders"),
        sa.UniqueConstraint("org_id", "id", name="uq_reminders_org_id_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_reminders_org_id_viewing_id", "reminders", ["org_id", "viewing_id"])
    op.create_index("ix_reminders_surface_due_at", "reminders", ["surface", "due_at"])
