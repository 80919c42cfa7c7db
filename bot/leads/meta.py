"""Meta Lead Ads, through the Graph API. Each form of each Page is a list of leads."""

import hmac
import json
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from yarl import URL

from bot.leads.services import LeadPage, LeadService, Trouble, identified, part
from store.engine.tables import Json
from tools.language.phrases import _
from tools.lead_sources.labels import answers_in
from tools.lead_sources.leads import Lead

ROWS_A_PAGE = 100
MOST_PAGES_OF_FORMS = 50
CALLS_A_DAY_FOR_EACH_LEAD = 4800  # Of the last 90 days.
_LEAD_FIELDS = "id,created_time,field_data,ad_id,ad_name,campaign_id,campaign_name,platform"
_DEAD_TOKEN = (102, 190)
_NO_PERMISSION = (10, *range(200, 300))
_RATE_LIMITS = (4, 17, 32, 613, *range(80000, 80015))
_POSITIONS = ("after", "offset")


class Form(NamedTuple):
    name: Any
    questions: Json  # Each one's label, by its key.
    token: str  # Its Page's.


class Meta(LeadService):
    name = "Meta"
    history = timedelta(days=90)
    _forms: dict[str, Form]

    async def lists(self) -> list[str | Trouble]:
        """They are listed at every poll, since a new campaign brings new ones."""
        self._forms, troubles = {}, []
        for page_id, token in (await self._pages()).items():
            try:
                forms = await self._all(f"{page_id}/leadgen_forms", token, "id,name,questions")
            except Trouble as trouble:
                if trouble.kind == "rate_limit":
                    raise
                troubles.append(trouble)
                continue
            for form in forms:
                labels = {str(part(each, "key")): part(each, "label") for each in form.get("questions") or ()}
                self._forms[str(form["id"])] = Form(form.get("name"), labels, token)
        return [*self._forms, *troubles]

    async def page(self, list_id: str, since: datetime, position: Json, now: datetime) -> LeadPage:
        form = self._forms[list_id]
        # Meta ignores "since", and says nothing.
        newer = [{"field": "time_created", "operator": "GREATER_THAN", "value": int(since.timestamp())}]
        query = {"fields": _LEAD_FIELDS, "filtering": json.dumps(newer), "limit": ROWS_A_PAGE, **position}
        answer = await self._get(f"{list_id}/leads", form.token, query)
        return LeadPage([_lead(row, form) for row in self._rows_of(answer)], self._next(answer))

    def least_pause(self, lists: int, recent_leads: int) -> timedelta:
        return timedelta(days=1) * lists / (CALLS_A_DAY_FOR_EACH_LEAD * max(recent_leads, 1))

    async def _pages(self) -> dict[str, str]:
        """Each Page's token, by its id. A user's token has Pages, and a Page's own is refused that question."""
        token = self._keys.token
        try:
            pages = await self._all("me/accounts", token, "id,access_token")
        except Trouble as trouble:
            if trouble.kind != "refused":
                raise
            return {str((await self._get("me", token, {"fields": "id"}))["id"]): token}
        if not pages:
            raise Trouble("dead_key", _("That token reaches no Page. Make one that has the Page of your adverts."))
        return {str(page["id"]): page.get("access_token") or token for page in pages}

    async def _all(self, path: str, token: str, fields: str) -> list[Any]:
        found: list[Any] = []
        position: Json = {}
        for _page in range(MOST_PAGES_OF_FORMS):
            answer = await self._get(path, token, {"fields": fields, "limit": ROWS_A_PAGE, **position})
            found += self._rows_of(answer)
            if not (position := self._next(answer) or {}):
                return found
        raise self._unexpected()

    async def _get(self, path: str, token: str, query: Json) -> Json:
        signed = {"access_token": token}
        if app_secret := self._keys.secret:
            signed["appsecret_proof"] = hmac.new(app_secret.encode(), token.encode(), "sha256").hexdigest()
        return await self._call((self._base / path).with_query(query | signed))

    def _next(self, answer: Json) -> Json | None:
        """Only the position is taken from the address that Meta gives, so the token goes to no other host."""
        if not (address := part(answer, "paging", "next")):
            return None
        if after := part(answer, "paging", "cursors", "after"):
            return {"after": after}
        if position := {name: value for name, value in URL(address).query.items() if name in _POSITIONS}:
            return position
        raise self._unexpected()

    def _trouble_with(self, status: int, body: Json) -> Trouble | None:
        code = part(body, "error", "code")
        if code in _DEAD_TOKEN:
            return Trouble(
                "dead_key", _("Meta refuses the token: it is mistyped, expired or withdrawn. Give a new one.")
            )
        if code in _NO_PERMISSION:
            cause = _("Meta does not let the token read a Page's leads. Check its permissions, and Leads Access.")
            return Trouble("dead_key", cause)
        return self._rate_limit() if code in _RATE_LIMITS else None


def _lead(row: Any, form: Form) -> Lead:
    given = part(row, "field_data")
    if not isinstance(given, list):
        return identified(Lead.of(answers_in(row)), row, "created_time")
    titled = [
        each | {"title": form.questions.get(str(each.get("name"))), "values": each.get("values")}
        for each in given
        if isinstance(each, dict)
    ]
    about = {name: row.get(name) for name in ("campaign_name", "campaign_id", "ad_name", "ad_id", "platform")}
    return identified(Lead.of(answers_in({"answers": titled, "form": form.name, **about})), row, "created_time")
