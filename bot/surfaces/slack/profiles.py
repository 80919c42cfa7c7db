"""What Slack says of a user, as what we keep of a member."""

from contextlib import suppress

from bot.surfaces.slack.api import SLACK
from store.engine.tables import Json
from store.firm.members import Profile
from tools.kit import clock
from tools.language import phones
from tools.language.text import one_line, shorten, storable

SLACKBOT = "USLACKBOT"  # Slack does not mark it as a bot.


def of(user_id: str, user: Json, own_team: str) -> Profile:
    profile = user.get("profile") or {}
    names = (user.get("real_name"), profile.get("real_name"), profile.get("display_name"), user.get("name"), user_id)
    name = shorten(one_line(storable(next(filter(None, names)))), 80)
    zone = None
    with suppress(ValueError):
        zone = clock.known_zone(user["tz"]) if user.get("tz") else None
    phone = phones.international(str(profile.get("phone") or "+")[:40], [phones.country_of(zone or "")])
    return Profile(name, account_type(user, own_team), SLACK, zone, phone)


def account_type(user: Json, own_team: str) -> str:
    def has(*flags: str) -> bool:
        return any(user.get(flag) for flag in flags)

    teams = (user.get("team_id", own_team), *(user.get("enterprise_user") or {}).get("teams", ()))
    if own_team not in teams or user.get("id") == SLACKBOT or has("is_stranger", "is_bot", "deleted"):
        return "outsider"
    if has("is_restricted", "is_ultra_restricted"):
        return "guest"
    return "admin" if has("is_admin", "is_owner", "is_primary_owner") else "member"
