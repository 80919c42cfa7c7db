import pytest

from bot.model.embedded import runtime
from tests.fakes.completions import ScriptedCompletions


@pytest.fixture
def weights(monkeypatch):
    scripted = ScriptedCompletions()
    monkeypatch.setattr(runtime, "Runtime", lambda *_: scripted)
    return scripted


@pytest.fixture
def world(world, weights):
    world.hosted = {name: world.settings.pop(name) for name in ("openai_api_key", "openai_base_url")}
    return world
