"""The manifest asks for what the code uses, and for nothing more."""

import re
from pathlib import Path

import yaml

from bot.surfaces.slack import manifest
from bot.surfaces.slack.listeners import Listeners
from tests.fakes.slack import SCOPES

# What each event needs, by Slack's reference.
EVENT_SCOPES = {
    "agent_session_stopped": {"assistant:write"},
    "app_home_opened": set(),
    "app_mention": {"app_mentions:read"},
    "app_uninstalled": set(),
    "team_join": {"users:read"},
    "message.channels": {"channels:history"},
    "message.groups": {"groups:history"},
    "message.im": {"im:history"},
    "tokens_revoked": set(),
    "user_change": {"users:read"},
}
EVENTS = manifest.load()["settings"]["event_subscriptions"]["bot_events"]


def test_it_subscribes_to_the_events_that_we_listen_to():
    assert {event.partition(".")[0] for event in EVENTS} == set(Listeners(None, None, None).events())


def test_its_scopes_are_those_of_our_events_and_methods():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(manifest.__file__).parent.glob("*.py"))
    methods = set(re.findall(r'"([a-z]+(?:\.[a-zA-Z]+)+)"', source)) - {"manifest.yml", "test.png"}
    needed = [*(SCOPES[method] for method in methods), *(EVENT_SCOPES[event] for event in EVENTS)]
    assert set(manifest.scopes()) == set().union(*needed, {"commands"})  # For the shortcut.


def test_it_has_no_tasks_tab_which_would_stay_empty():
    assert manifest.load()["features"]["app_home"]["agent_tasks_enabled"] is False


def test_for_http_it_names_our_routes():
    rendered = yaml.safe_load(manifest.render("https://simsar.example/"))
    settings = rendered["settings"]
    assert settings["socket_mode_enabled"] is False
    urls = {settings[part]["request_url"] for part in ("event_subscriptions", "interactivity")}
    assert urls == {"https://simsar.example/slack/events"}
    assert rendered["oauth_config"]["redirect_urls"] == ["https://simsar.example/slack/oauth_redirect"]
