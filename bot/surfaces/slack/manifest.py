"""The app's manifest, for either transport."""

from pathlib import Path

import yaml

from store.engine.tables import Json

# An app that was installed without these works, but for one feature each.
OPTIONAL_SCOPES = {"commands": "the Save as lead shortcut", "files:write": "brochures"}
_HERE = Path(__file__).parent


def load() -> Json:
    # A wheel carries a copy here; a checkout has the original at its top.
    packaged = _HERE / "manifest.yml"
    path = packaged if packaged.exists() else _HERE.parents[2] / "manifest.yml"
    return dict(yaml.safe_load(path.read_text(encoding="utf-8")))


def scopes() -> list[str]:
    return list(load()["oauth_config"]["scopes"]["bot"])


def render(address: str | None) -> str:
    """For Socket Mode, or for HTTP at an address."""
    manifest = load()
    if address:
        settings, base = manifest["settings"], address.rstrip("/").removesuffix("/slack/events")
        settings["socket_mode_enabled"] = False
        for section in ("event_subscriptions", "interactivity"):
            settings[section]["request_url"] = f"{base}/slack/events"
        manifest["oauth_config"]["redirect_urls"] = [f"{base}/slack/oauth_redirect"]
    return yaml.safe_dump(manifest, allow_unicode=True, sort_keys=False, width=200)
