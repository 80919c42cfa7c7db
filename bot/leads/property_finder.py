"""Property Finder, which has one list of leads. Its key and secret buy a token that lasts half an hour."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.leads.services import LeadPage, LeadService, Trouble, identified, part
from store.engine.tables import Json
from tools.language.phrases import _
from tools.lead_sources.labels import answers_in
from tools.lead_sources.leads import Lead

ROWS_A_PAGE = 50  # Its manual allows 100, but some have been refused more than this.
FURTHEST_BACK = timedelta(days=88, hours=23)  # It allows three months, and the shortest three have 89 days.
RENEWED_BEFORE = timedelta(minutes=1)
_OWN_LINK = re.compile(
    r"https://(?:[a-z0-9-]+\.)*propertyfinder\.(?:com|ae|eg|qa|bh|sa)(?:[/?][!-;=?-\[\]-{}~]{0,1000})?"
)


class PropertyFinder(LeadService):
    name = "Property Finder"
    history = timedelta(days=88)
    _token = ""
    _renew_at = datetime.min.replace(tzinfo=UTC)

    async def lists(self) -> list[str | Trouble]:
        return ["leads"]

    async def page(self, list_id: str, since: datetime, position: Json, now: datetime) -> LeadPage:
        """Leads that arrive meanwhile can only push a row on to a later page, in either order. So none is missed."""
        number, since = position.get("page", 1), max(since, now - FURTHEST_BACK).astimezone(UTC)
        query = {"page": number, "perPage": ROWS_A_PAGE, "createdAtFrom": f"{since:%Y-%m-%dT%H:%M:%SZ}"}
        answer = await self._get(query, now)
        rows, paging = self._rows_of(answer), answer.get("pagination")
        has_more = bool(part(paging, "nextPage")) or number < (part(paging, "totalPages") or 0)
        return LeadPage(list(map(_lead, rows)), {"page": number + 1} if rows and has_more else None)

    async def _get(self, query: Json, now: datetime) -> Json:
        url = (self._base / "v1/leads").with_query(query)
        if now < self._renew_at:
            try:
                return await self._call(url, {"Authorization": f"Bearer {self._token}"})
            except Trouble as trouble:
                if trouble.kind != "dead_key":  # A token may lapse early, while the key is good.
                    raise
        await self._sign_in(now)
        return await self._call(url, {"Authorization": f"Bearer {self._token}"})

    async def _sign_in(self, now: datetime) -> None:
        keys = {"apiKey": self._keys.token, "apiSecret": self._keys.secret}
        answer = await self._call(self._base / "v1/auth/token", body=keys)
        self._token = answer["accessToken"]
        self._renew_at = now + timedelta(seconds=float(answer["expiresIn"])) - RENEWED_BEFORE

    def _trouble_with(self, status: int, body: Json) -> Trouble | None:
        cause = _("Property Finder refuses the key: it is mistyped, has expired, or lacks leads:read. Give a new one.")
        return Trouble("dead_key", cause) if status in (401, 403) else None


def _lead(row: Any) -> Lead:
    said = {name: part(row, name) for name in ("sender", "channel", "tags")}
    said["listing reference"] = part(row, "listing", "reference")
    lead = Lead.of(answers_in(said if isinstance(row, dict) else row))
    if isinstance(link := part(row, "responseLink"), str) and _OWN_LINK.fullmatch(link):
        lead.reply_link = link
    return identified(lead, row, "createdAt")
