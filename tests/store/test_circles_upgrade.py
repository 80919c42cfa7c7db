"""Notices that a release had marked as for a manager."""

import pytest
import sqlalchemy as sa
from pydantic import ValidationError

from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.chat.posts import POSTS, Notice
from store.engine.database import connect
from tests.firm import HALA, Desk
from tests.store import released
from tests.store.test_ledger_upgrade import opened, url  # noqa: F401


@pytest.mark.parametrize(("was", "circle"), [(True, "managers"), (False, None)])
def test_one_that_is_unsent_or_unread_stays_as_private_as_it_was(url, tmp_path, was, circle):  # noqa: F811
    released.fill_as_the_second(url, tmp_path)
    note = {"news": {}, "customers": [1], "is_for_a_manager": was}
    outbox = sa.table("outbox", sa.column("post", sa.JSON()), sa.column("outcome"))
    inbox = sa.table("inbox", sa.column("payload", sa.JSON()), sa.column("kind"), sa.column("outcome"))
    with (engine := connect(url)).begin() as connection:
        connection.execute(outbox.update().values(post=note | {"kind": "notice", "view": {}}, outcome=None))
        connection.execute(inbox.update().values(payload=note, kind="note", outcome=None))
    engine.dispose()
    with opened(url) as database:
        hala = Desk(database, HALA)
        assert {POSTS.validate_python(each.post).private_to for each in hala.rows(OutboxEntry)} == {circle}
        assert {each.what.private_to for each in hala.rows(Event)} == {circle}


def test_a_new_post_takes_no_unknown_keyword():
    with pytest.raises(ValidationError, match="is_for_a_manager"):
        Notice(view={}, news={}, is_for_a_manager=True)
