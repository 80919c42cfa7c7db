from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from store.engine.migrations import is_ours
from store.engine.schema import metadata


def _as_it_is_stored(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A drafted migration names the database's type for one of ours, as it must outlive our code."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata(),
    include_name=is_ours,
    render_as_batch=True,
    render_item=_as_it_is_stored,
)
context.run_migrations()
