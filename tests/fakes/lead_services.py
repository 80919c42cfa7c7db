"""Meta's Graph API and Property Finder's, on loopback, so a `simsar serve` in any process can poll them.

Both page, and refuse what the real ones refuse. Each can be made to repeat rows, list a lead late, limit the rate,
expire its tokens and answer with a web page: once with `fail`, or now and then with `misbehave`.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from secrets import token_hex

from aiohttp import web
from sqlalchemy import update

from store.brokerage.lead_sources import LeadSource

USER_TOKEN, PAGE_TOKEN = "EAAuser-s3cret-token", "EAApage-s3cret-token"
API_KEY, API_SECRET = "pf-s3cret-key", "pf-s3cret-secret"
TROUBLES = ("rate_limit", "html", "error", "expiry")


def make_polls_due(database):
    """For a server on the real clock, which would wait a minute. It polls at its next tick, within a second."""
    with database.engine.begin() as connection:
        due = update(LeadSource).where(LeadSource.due_at.is_not(None)).values(due_at=datetime.fromtimestamp(0, UTC))
        connection.execute(due)


class Service:
    most_a_page = 100

    def __init__(self, clock):
        self.clock, self.requests = clock, []
        self.newest_first, self.repeats, self.is_down = True, False, False
        self.after_a_page = lambda: None
        self._ids, self._troubles, self._chance, self._share = count(1001), deque(), Random(0), 0

    def fail(self, *troubles):
        """The next requests for leads, in turn. None lets one through."""
        self._troubles.extend(troubles)

    def misbehave(self, share, seed=0):
        """That share of the requests for leads meets some trouble."""
        self._chance, self._share = Random(seed), share

    def _trouble(self):
        if self.is_down:
            return "html"
        if self._troubles:
            return self._troubles.popleft()
        return self._chance.choice(TROUBLES) if self._chance.random() < self._share else None

    def _listed(self, leads, since):
        """Each is (when it was made, from when it is listed, its row)."""
        now = self.clock()
        found = sorted((each for each in list(leads) if each[0] >= since and each[1] <= now), key=lambda each: each[0])
        return [row for _at, _listed_at, row in (found[::-1] if self.newest_first else found)]

    def _slice(self, rows, start, size):
        page = rows[max(0, start - self.repeats) : start + size]
        self.after_a_page()
        return page

    def _entry(self, row, at, late):
        return at, self.clock() + (late or timedelta()), row


def _web_page(status):
    return web.Response(
        status=status, text="<html><h1>The request could not be satisfied</h1>", content_type="text/html"
    )


class FakeMeta(Service):
    _FIELDS = {"id", "created_time", "field_data", "form_id", "ad_id", "ad_name", "adset_id", "campaign_id"}
    _FIELDS |= {"campaign_name", "is_organic", "platform"}

    def __init__(self, background, clock=lambda: datetime.now(UTC)):
        super().__init__(clock)
        self.user_tokens, self.page_tokens = {USER_TOKEN}, {"77": PAGE_TOKEN}
        self.forms, self.withheld_pages = {}, set()
        self.add_form("501")
        self.url = background.serve([web.get("/v27.0/{path:.*}", self._serve)]) + "/v27.0"
        self.next_origin = self.url

    def add_form(self, form_id, page="77", **questions):
        self.page_tokens.setdefault(page, f"{PAGE_TOKEN}-{page}")
        self.forms[form_id] = {"page": page, "questions": questions, "leads": []}

    def add(self, name, phone, *, form="501", at=None, late=None, campaign="Winter", row=None, **answers):
        at = (at or self.clock()).replace(microsecond=0)
        said = {"full_name": name, "phone_number": phone, **answers}
        lead = {
            "id": str(next(self._ids)),
            "created_time": at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S+0000"),
            "field_data": [{"name": key, "values": [value]} for key, value in said.items() if value],
            "form_id": form,
            "platform": "fb",
        }
        if campaign:
            lead |= {"campaign_id": "9001", "campaign_name": campaign, "ad_id": "8001", "ad_name": "Sea view video"}
        self.forms[form]["leads"].append(self._entry(lead | (row or {}), at, late))

    async def _serve(self, request):
        self.requests.append(request.url)
        token, (node, _slash, edge) = request.query.get("access_token"), request.match_info["path"].partition("/")
        page = next((page for page, its_token in self.page_tokens.items() if its_token == token), None)
        if not page and token not in self.user_tokens:
            return self._error(190, f"Error validating access token {token}")
        if (node, edge) == ("me", ""):
            return web.json_response({"id": page or "1"})
        if (node, edge) == ("me", "accounts") and not page:
            return self._page(request, [{"id": page, "access_token": its} for page, its in self.page_tokens.items()])
        if edge == "leadgen_forms" and node in self.page_tokens:
            return self._forms(request, node) if node == page else self._error(190, "It needs a Page access token")
        if edge == "leads" and node in self.forms:
            return self._leads(request, self.forms[node], page)
        return self._error(100, "Tried accessing a nonexisting field")

    def _forms(self, request, page):
        forms = [
            {"id": form_id, "name": f"Form {form_id}"}
            | {
                "questions": [
                    {"key": key, "label": label, "type": "CUSTOM"} for key, label in form["questions"].items()
                ]
            }
            for form_id, form in self.forms.items()
            if form["page"] == page
        ]
        return self._page(request, forms)

    def _leads(self, request, form, page):
        match self._trouble():
            case "rate_limit":
                return self._error(4, "Application request limit reached", 403)
            case "html":
                return _web_page(502)
            case "error" | "expiry":  # A Page's token does not lapse and come back.
                return self._error(2, "Service temporarily unavailable", 500)
        if page != form["page"] or page in self.withheld_pages:
            return self._error(200, "Requires leads_retrieval permission", 403)
        fields = set(request.query.get("fields", "id,created_time,field_data").split(","))
        since = self.clock() - timedelta(days=90)  # It ignores "since", as Meta does.
        for rule in json.loads(request.query.get("filtering", "[]")):
            if (rule["field"], rule["operator"], type(rule["value"])) != ("time_created", "GREATER_THAN", int):
                return self._error(100, "That filter is not supported")
            since = max(since, datetime.fromtimestamp(rule["value"] + 1, UTC))
        if not fields <= self._FIELDS:
            return self._error(100, "Tried accessing a nonexisting field")
        rows = self._listed(form["leads"], since)
        return self._page(request, rows, fields)

    def _page(self, request, rows, fields=None):
        """A cursor is the id of the row before the page."""
        ids, after = [row["id"] for row in rows], urlsafe_b64decode(request.query.get("after", "")).decode()
        if after and after not in ids:
            return self._error(100, "The cursor is not valid")
        start, size = ids.index(after) + 1 if after else 0, min(int(request.query.get("limit", 25)), self.most_a_page)
        page = self._slice(rows, start, size) if fields else rows[start : start + size]
        answer = {"data": [{name: row[name] for name in row if name in (fields or row)} for row in page]}
        if page:
            cursor = urlsafe_b64encode(page[-1]["id"].encode()).decode()
            answer["paging"] = {"cursors": {"after": cursor}}
            if start + size < len(rows):
                query = request.rel_url.update_query(after=cursor).raw_query_string
                answer["paging"]["next"] = f"{self.next_origin}/{request.match_info['path']}?{query}"
        return web.json_response(answer)

    def _error(self, code, message, status=400):
        return web.json_response({"error": {"code": code, "message": message, "type": "OAuthException"}}, status=status)


class FakePropertyFinder(Service):
    most_a_page = 50
    CALLS_A_MINUTE = {"token": 60, "leads": 650}

    def __init__(self, background, clock=lambda: datetime.now(UTC)):
        super().__init__(clock)
        self.keys, self.tokens, self.sign_ins, self.leads = {(API_KEY, API_SECRET)}, {}, 0, []
        self._calls = {"token": deque(), "leads": deque()}
        self.url = background.serve([web.post("/v1/auth/token", self._sign_in), web.get("/v1/leads", self._leads)])

    def add(self, name, phone, *, at=None, late=None, ref=None, email=None, row=None):
        at, lead_id = (at or self.clock()).replace(microsecond=0), f"lead_{next(self._ids)}"
        contacts = [{"type": kind, "value": value} for kind, value in (("phone", phone), ("email", email)) if value]
        lead = {
            "id": lead_id,
            "createdAt": at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "channel": "whatsapp",
            "status": "sent",
            "entityType": "listing" if ref else "company",
            "tags": [],
            "sender": {"contacts": contacts} | ({"name": name} if name else {}),
            "publicProfile": {"id": 1012345678},
            "responseLink": f"https://www.propertyfinder.eg/leads/{lead_id}/reply?to=1&by=2",
        }
        lead |= {"listing": {"id": "L1", "reference": ref}} if ref else {}
        self.leads.append(self._entry(lead | (row or {}), at, late))

    async def _sign_in(self, request):
        if refusal := self._at_the_gate(request, "token"):
            return refusal
        given = await request.json()
        if (given.get("apiKey"), given.get("apiSecret")) not in self.keys:
            return self._error(401, f"Unknown key {given.get('apiKey')}")
        self.sign_ins += 1
        self.tokens[token := f"s3cret-{token_hex(8)}"] = self.clock() + timedelta(seconds=1800)
        return web.json_response({"accessToken": token, "expiresIn": 1800, "tokenType": "Bearer"})

    async def _leads(self, request):
        if refusal := self._at_the_gate(request, "leads"):
            return refusal
        match self._trouble():
            case "rate_limit":
                return self._error(429, "Too many requests")
            case "html":
                return _web_page(403)
            case "error":
                return self._error(500, "Internal error")
            case "expiry":
                self.tokens.clear()
        token, now = request.headers.get("Authorization", "").removeprefix("Bearer "), self.clock()
        if self.tokens.get(token, now) <= now:
            return self._error(401, "The token has expired")
        number, size = int(request.query.get("page", 1)), int(request.query.get("perPage", 50))
        since = datetime.fromisoformat(request.query.get("createdAtFrom") or (now - timedelta(days=89)).isoformat())
        if number < 1 or size > 50 or not since.tzinfo or since < now - timedelta(days=89):
            return self._error(400, "Invalid page, perPage or createdAtFrom")
        rows, size = self._listed(self.leads, since), min(size, self.most_a_page)
        pages = -(-len(rows) // size)
        paging = {"page": number, "perPage": size, "total": len(rows), "totalPages": pages}
        paging["nextPage"] = number + 1 if number < pages else None
        return web.json_response({"data": self._slice(rows, (number - 1) * size, size), "pagination": paging})

    def _at_the_gate(self, request, kind):
        """The CDN turns away a client that does not name itself."""
        self.requests.append(request.url)
        if request.headers.get("User-Agent", "Python").startswith("Python"):
            return _web_page(403)
        calls = self._calls[kind]
        while calls and calls[0] <= self.clock() - timedelta(minutes=1):
            calls.popleft()
        if len(calls) >= self.CALLS_A_MINUTE[kind]:
            return self._error(429, "Too many requests")
        calls.append(self.clock())
        return None

    def _error(self, status, detail):
        return web.json_response({"title": "Error", "detail": detail}, status=status)
