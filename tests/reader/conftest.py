from dataclasses import replace

import pytest

from store.firm import members
from tests.firm import MONA
from tools.kit.context import Policy
from tools.kit.invoke import Caller


@pytest.fixture
def world(world):
    """With no key and no server, and so with the built-in reader."""
    world.hosted = {name: world.settings.pop(name) for name in ("openai_api_key", "openai_base_url")}
    return world


@pytest.fixture
def ctx(mona):
    """Mona's, who has a viewing and an open offer of Sara's."""
    mona("create_viewing", property="S1002", customer="Sara", day="wednesday", time="16:00")
    mona("create_offer", property="S1002", customer="Sara", amount=2_000_000)
    with mona.database.transaction(mona.org_id) as db:
        yield Caller(MONA.id, Policy()).context(db)


@pytest.fixture
def as_manager(ctx):
    return replace(ctx, user=members.find(ctx.db, "UHALA"))
