"""Draft the next migration from the difference between the tables and the last one."""

import sys
from tempfile import TemporaryDirectory

from alembic import command

from store.engine.database import Database
from store.engine.migrations import LATEST, alembic_config

with TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/draft.db").engine.begin() as connection:
    command.revision(alembic_config(connection), sys.argv[1], autogenerate=True, rev_id=f"{int(LATEST) + 1:04}")
