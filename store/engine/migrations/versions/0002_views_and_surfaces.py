"""Views on cards and posts, a surface for each member, and keys that do not cascade."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]

# Deleting a member or a listing must not take a firm's business with it.
NO_LONGER_CASCADING = {
    "customers": {"agent_id": "members"},
    "viewings": {"agent_id": "members", "property_id": "properties"},
    "offers": {"agent_id": "members", "property_id": "properties"},
}
OUTCOMES = {"liked": "Liked it", "not_interested": "Not interested", "no_show": "No-show"}
LINKS = {"url": "Listing", "map": "Map", "whatsapp": "WhatsApp"}


def upgrade() -> None:
    for table, keys in NO_LONGER_CASCADING.items():
        with op.batch_alter_table(table) as batch:
            for column, target in keys.items():
                name = f"fk_{table}_org_id_{column}"
                batch.drop_constraint(name, type_="foreignkey")
                batch.create_foreign_key(name, target, ["org_id", column], ["org_id", "id"])
    op.add_column("members", sa.Column("surface", sa.Text(), nullable=False, server_default="slack"))
    op.execute("UPDATE members SET surface = 'terminal' WHERE user_id = 'terminal'")
    op.add_column("conversations", sa.Column("unshown", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("approvals", sa.Column("view", sa.JSON(), nullable=False, server_default="{}"))
    _give_cards_their_views()
    _give_waiting_posts_their_views()
    _wrap_waiting_notes()


def _table(name: str, *json_columns: str, text: tuple[str, ...] = ()) -> sa.TableClause:
    others: list[sa.ColumnClause[Any]] = [sa.column(each) for each in ("id", *text)]
    return sa.table(name, *others, *(sa.column(each, sa.JSON) for each in json_columns))


def _give_cards_their_views() -> None:
    approvals = _table("approvals", "facts", "view", text=("title",))
    for row in op.get_bind().execute(approvals.select()).all():
        view = {"title": row.title, "facts": row.facts, "is_card": True}
        op.execute(approvals.update().where(approvals.c.id == row.id).values(view=view))


def _wrap_waiting_notes() -> None:
    inbox = _table("inbox", "payload", text=("kind", "outcome"))
    for row in op.get_bind().execute(inbox.select().where(inbox.c.kind == "note", inbox.c.outcome.is_(None))).all():
        op.execute(inbox.update().where(inbox.c.id == row.id).values(payload=row.payload | {"news": row.payload}))


def _give_waiting_posts_their_views() -> None:
    """What has been sent is never read again, and stays as it is."""
    outbox = _table("outbox", "post", text=("outcome",))
    for row in op.get_bind().execute(outbox.select().where(outbox.c.outcome.is_(None))).all():
        post = row.post
        if post["kind"] == "notice":
            news = {"you_sent_the_user": post["title"], **post["facts"], "viewing_id": post["viewing_id"]}
            post |= {"view": _notice_view(post), "news": news}
        elif post["kind"] == "reply" and (result := post["search"] or post["result"]):
            post |= {"views": [_result_view(result)]}
        op.execute(outbox.update().where(outbox.c.id == row.id).values(post=post))


def _notice_view(post: Json) -> Json:
    viewing = {"viewing": post["viewing_id"]}
    actions = []
    if post["buttons"] == "change":
        actions.append(_action("Move", "reschedule_viewing", viewing) | {"asks": ["day", "time"]})
        actions.append(_action("Cancel viewing", "cancel_viewing", viewing))
    elif post["buttons"] == "outcome":
        actions = [_action(label, "record_outcome", viewing | {"outcome": name}) for name, label in OUTCOMES.items()]
    return {"title": post["title"], "facts": post["facts"], "links": _links(post), "actions": actions, "is_card": True}


def _result_view(result: Json) -> Json:
    view: Json = {"items": [_item(row) for row in result.get("results") or [result]], "notes": [result.get("note", "")]}
    if "filters" in result:
        view |= {"title": f"{result['total']:,} listings", "text": " · ".join(map(str, result["filters"].values()))}
    if "next_page" in result and "arguments" in result:
        view["actions"] = [_action("More", "search_properties", result["arguments"] | {"page": result["next_page"]})]
    return view


def _item(row: Json) -> Json:
    shown = {name: value for name, value in row.items() if value is not None and name not in (*LINKS, "photo")}
    facts = {name.replace("_", " ").capitalize(): _plain(value) for name, value in shown.items()}
    actions = []
    if "ref" in row:
        actions.append(_action("Details", "get_property", {"ref": [row["ref"]]}))
        actions.append(
            _action("Book", "create_viewing", {"property": row["ref"]}) | {"asks": ["customer", "day", "time"]}
        )
    return {"title": "", "facts": facts, "links": _links(row), "actions": actions}


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(each)}" for name, each in value.items())
    return "\n".join(map(_plain, value)) if isinstance(value, list) else str(value)


def _links(row: Json) -> list[Json]:
    return [{"label": label, "url": row[name]} for name, label in LINKS.items() if row.get(name)]


def _action(label: str, tool: str, arguments: Json) -> Json:
    return {"label": label, "tool": tool, "arguments": arguments}
