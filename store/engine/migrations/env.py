from alembic import context

from store.engine.migrations import is_ours
from store.engine.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata(),
    include_name=is_ours,
    render_as_batch=True,
)
context.run_migrations()
