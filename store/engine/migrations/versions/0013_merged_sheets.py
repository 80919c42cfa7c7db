"""A sheet is merged: rows say which fields a person has set, and each import has a log in place of its before-image.

What the sheets said was not kept, so their next import is compared with the rows, and yields to what was set by hand.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from store.engine.migrations.tables import ID, create, reference, required

revision = "0013"
down_revision = "0012"

Json = dict[str, Any]
RowId = tuple[str, int]  # With its table.

_TABLES = {"listings": "properties", "customers": "customers", "viewings": "viewings"}  # By kind of sheet.
_SHEETS_TOOLS = ("import_listings", "import_customers", "link_sheet", "review_sheet", "sync_sheet")
_NOT_BY_HAND = (*_SHEETS_TOOLS, "undo_import", "undo_own_import", "set_column_privacy")
_OF_A_CUSTOMER = {"name", "phone", "other_phone", "email", "is_hot", "source", "language", "needs", "notes", "stage"}
_STAGE_TOOLS = ("update_customer", "merge_customers")  # Any other moved a stage as a consequence.
_CHANGED_SINCE = "(changed since)"  # No cell is so, and so none is put back.


def upgrade() -> None:
    log = _add_tables()
    by_hand, first_times = _read_the_record()
    for (table, row_id), names in by_hand.items():
        _run(f"UPDATE {table} SET set_by_hand = :names WHERE id = :id", names=" ".join(sorted(names)), id=row_id)
    for kind in ("listings", "customers"):
        op.execute(f"""
            INSERT INTO imported_rows (org_id, table_name, row_id, import_id, key, said, is_added)
            SELECT imports.org_id, '{_TABLES[kind]}', added.id, imports.id, '', '{{}}', true
            FROM imports JOIN {_TABLES[kind]} added ON added.org_id = imports.org_id AND added_in = imports.revision
            WHERE imports.kind = '{kind}' ORDER BY added.id
        """)
    op.bulk_insert(log, list(_entries(by_hand, first_times))[::-1])
    dropped = {"imports": ["before"], "properties": ["status_by_person", "changed_in"], "customers": ["changed_in"]}
    for table, columns in dropped.items():
        with op.batch_alter_table(table) as altered:
            for column in columns:
                altered.drop_column(column)


def _add_tables() -> sa.Table:
    for table in _TABLES.values():
        op.add_column(table, sa.Column("set_by_hand", sa.Text(), nullable=False, server_default=""))
    op.add_column("aliases", sa.Column("revision", ID))
    create("exclusions", *required(salt=sa.Text(), digest=sa.Text(), batch=sa.Text()))
    log = create(
        "imported_rows",
        *required(table_name=sa.Text(), row_id=ID, import_id=ID, key=sa.Text(), said=sa.JSON()),
        sa.Column("is_added", sa.Boolean(), nullable=False, server_default="0"),
        *(sa.Column(name, sa.JSON(none_as_null=True)) for name in ("before", "after", "held")),
        reference("imported_rows", "import_id", "imports", ondelete="CASCADE"),
    )
    op.create_index("ix_imported_rows_org_id_import_id", "imported_rows", ["org_id", "import_id"])
    op.create_index("ix_imported_rows_org_id_table_name_row_id", "imported_rows", ["org_id", "table_name", "row_id"])
    return log


def _read_the_record() -> tuple[dict[RowId, set[str]], dict[int, str]]:
    """What was last set by hand in each row, and the time that each moved viewing first had."""
    by_hand: dict[RowId, set[str]] = defaultdict(set)
    first_times: dict[int, str] = {}
    by_ref = {(org_id, ref): row_id for org_id, ref, row_id in _run("SELECT org_id, ref, id FROM properties")}
    record = sa.text("SELECT org_id, tool, changes FROM audit ORDER BY id").columns(changes=sa.JSON())
    for org_id, tool, changes in op.get_bind().execute(record):
        for change in (
            each for each in changes if each["table"] in _TABLES.values() and each["before"] and each["after"]
        ):
            table, row_id = change["table"], change.get("id") or by_ref.get((org_id, change.get("ref")))
            if row_id and tool in _SHEETS_TOOLS:
                by_hand[table, row_id] -= set(change["after"])
            elif row_id and tool not in _NOT_BY_HAND:
                by_hand[table, row_id] |= _set_by(tool, table, set(change["after"]))
            if table == "viewings" and "starts_at" in change["before"]:
                first_times.setdefault(change["id"], change["before"]["starts_at"])
    for (row_id,) in _run("SELECT id FROM properties WHERE status_by_person"):
        by_hand["properties", row_id].add("status")
    merged = "SELECT * FROM customers WHERE id IN (SELECT customer_id FROM audit WHERE tool = 'merge_customers')"
    for row in _run(merged).mappings():
        by_hand["customers", row["id"]] |= {name for name in _OF_A_CUSTOMER if row[name] and row[name] != "{}"}
    return {row: names for row, names in by_hand.items() if names}, first_times


def _set_by(tool: str, table: str, names: set[str]) -> set[str]:
    if table == "customers":
        return names & (_OF_A_CUSTOMER if tool in _STAGE_TOOLS else _OF_A_CUSTOMER - {"stage"})
    return names - {"status", "status_by_person"} if table == "properties" else names


def _entries(by_hand: dict[RowId, set[str]], first_times: dict[int, str]) -> Iterator[Json]:
    """Newest first, since what an import left is what the next one overwrote, or else what is there now."""
    schema, left = sa.MetaData(), dict[RowId, Json]()
    tables = {name: sa.Table(name, schema, autoload_with=op.get_bind()) for name in (*_TABLES.values(), "imports")}
    imports = tables["imports"]
    for record in op.get_bind().execute(imports.select().order_by(imports.c.id.desc())).mappings().all():
        table = tables[_TABLES[record["kind"]]]
        for row_id, image in record["before"].items():
            row = (table.name, int(row_id))
            if not (cells := left.setdefault(row, left.get(row) or _cells(table, int(row_id)))):
                continue
            entry = {"org_id": record["org_id"], "table_name": table.name, "row_id": row[1], "import_id": record["id"]}
            entry |= {"key": "", "said": {}, "is_added": False, "before": None, "after": None}
            if table.name == "viewings":
                starts_at = datetime.fromisoformat(first_times.get(row[1]) or cells["starts_at"]).astimezone(UTC)
                entry |= {"key": f"{cells['property_id']} {starts_at.isoformat()}", "is_added": not image[0]}
            if not entry["is_added"]:
                before = _overwritten(table.name, image)
                is_as_left = cells.get("changed_in", record["revision"]) == record["revision"]
                since = by_hand.get(row, set()) if table.name == "viewings" or not is_as_left else set()
                after = {
                    name: _CHANGED_SINCE if name.removeprefix("stated_") in since else cells[name] for name in before
                }
                cells |= before
                entry |= {"before": _but_its_mark(before), "after": _but_its_mark(after)}
            yield entry


def _overwritten(table: str, image: Any) -> Json:
    if table == "viewings":
        return dict(image[0])
    before = dict(image)
    if table == "properties":
        before = image["values"] | {name: image["marks"][name] for name in ("revision", "was_mills", "changed_in")}
    if "status" in before:
        before["stated_status"] = before.pop("status")
    if stage := before.pop("stage", None):
        before["stated_stage"] = None if stage == "new" else stage
    return before


def _but_its_mark(cells: Json) -> Json:
    return {name: value for name, value in cells.items() if name != "changed_in"}


def _cells(table: sa.Table, row_id: int) -> Json:
    row: Any = op.get_bind().execute(table.select().where(table.c.id == row_id)).mappings().first() or {}
    return {
        name: each.replace(tzinfo=UTC).isoformat() if isinstance(each, datetime) else each for name, each in row.items()
    }


def _run(statement: str, **values: Any) -> Any:
    return op.get_bind().execute(sa.text(statement), values)
