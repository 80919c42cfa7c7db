import json

import pytest

from bot.leads import services
from tests.bot.conftest import configured, simsar  # noqa: F401
from tests.fakes.lead_services import FakeMeta, FakePropertyFinder


@pytest.fixture
def meta(world, monkeypatch):
    monkeypatch.setattr(services, "PAUSES", (0,))
    made = FakeMeta(world.background, world.clock)
    world.settings["simsar_meta_url"] = made.url
    return made


@pytest.fixture
def finder(world, monkeypatch):
    monkeypatch.setattr(services, "PAUSES", (0,))
    made = FakePropertyFinder(world.background, world.clock)
    world.settings["simsar_property_finder_url"] = made.url
    return made


class Hook:
    def __init__(self, world):
        self._world = world
        self.secret = world.desk().result("add_lead_source", kind="webhook", name="Website").url.rpartition("/")[2]

    async def request(self, body, bot, secret=None, **options):
        data = body if isinstance(body, bytes | str) or hasattr(body, "add_field") else json.dumps(body)
        async with self._world.http.post(f"{bot.url}/leads/{secret or self.secret}", data=data, **options) as answer:
            return answer.status, await answer.text()

    def post(self, body, **options):
        return self._world.background.run(self.request(body, self._world.bot, **options))

    def send(self, *bodies):
        """Gives the messages that they brought."""
        seen = len(self._world.slack.messages)
        assert [self.post(each) for each in bodies] == [(200, "{}")] * len(bodies)
        self._world.settle()
        return self._world.slack.messages[seen:]


@pytest.fixture
def hook(world):
    return Hook(world)
