"""POST /leads/SECRET. A lead is stored, and then its sender gets 200. A job makes a customer of it."""

import asyncio
import hmac
import time
from collections import defaultdict
from datetime import timedelta

from aiohttp import web

from bot.app.telemetry import report
from store.brokerage import arrivals, lead_sources
from store.brokerage.arrivals import ArrivalState
from store.brokerage.lead_sources import LeadSource
from store.engine.database import Database
from store.engine.db import Db
from tools.lead_sources import addresses, bodies
from tools.lead_sources.bodies import Delivery

MOST_BYTES = 256 * 1024
SECONDS_TO_SEND = 10
LEADS_A_SECOND = 50
LEADS_AT_ONCE = 1000
RETRIED_WITHIN = timedelta(hours=6)  # After this, the same body with no id is a new enquiry.


class Allowance:
    """How many more leads an address may bring just now. It is each replica's own."""

    def __init__(self) -> None:
        self._left, self._counted_at = float(LEADS_AT_ONCE), time.monotonic()

    def require(self) -> None:
        now = time.monotonic()
        self._left = min(LEADS_AT_ONCE, self._left + (now - self._counted_at) * LEADS_A_SECOND)
        self._counted_at = now
        if self._left < 1:
            limit = f"The limit is {LEADS_A_SECOND} leads a second, after the first {LEADS_AT_ONCE}."
            raise web.HTTPTooManyRequests(text=limit, headers={"Retry-After": "5"})

    def spend(self, leads: int) -> None:
        self._left -= leads


class Webhook:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._allowances: dict[str, Allowance] = defaultdict(Allowance)  # By the digest of an address that exists.
        self._guesses = Allowance()  # Wrong addresses share one, so that they cannot keep the database busy.

    @property
    def route(self) -> web.RouteDef:
        return web.post(addresses.PATH + "{secret}", self._answer)

    async def _answer(self, request: web.Request) -> web.Response:
        try:
            await self._receive(request, request.match_info["secret"])
        except bodies.PastALimit as limit:
            return web.Response(status=413, text=str(limit))
        except web.HTTPException:
            raise
        except Exception as error:
            return web.Response(status=503, text=f"Not stored: send it again. {report('webhook failed', error)}")
        return web.json_response({})

    async def _receive(self, request: web.Request, secret: str) -> None:
        digest = addresses.digest(secret)
        self._allowances.get(digest, self._guesses).require()
        if not (found := await self._database.survey(lead_sources.with_address, digest)):
            self._allowances.pop(digest, None)
            self._guesses.spend(1)
            raise web.HTTPNotFound
        allowance, (org_id, source_id) = self._allowances[digest], found
        allowance.require()
        allowance.spend(1)
        content = (await _content(request)).replace(secret.encode(), b"")  # A relay may echo the address.
        delivered = await asyncio.to_thread(bodies.deliveries, content, request.headers.get("Content-Type", ""))
        allowance.spend(len(delivered) - 1)
        await self._database.step(org_id, _store, source_id, secret, delivered)


async def _content(request: web.Request) -> bytes:
    if (request.content_length or 0) > MOST_BYTES:
        raise web.HTTPRequestEntityTooLarge(MOST_BYTES, request.content_length or 0)
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            return await request.clone(client_max_size=MOST_BYTES).read()
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


def _store(db: Db, source_id: int, secret: str, delivered: list[Delivery]) -> None:
    """A key is made with the secret, so that nobody can test it against a guessed phone."""
    arrivals.lock(db)
    source = db.one(LeadSource, source_id)
    arrivals.forget_expired(db)
    for lead, identity, has_its_own_id in delivered:
        arrivals.put(
            db,
            source=source.name,
            key=hmac.new(secret.encode(), identity.encode(), "sha256").hexdigest(),
            state=ArrivalState.HELD if source.is_paused else ArrivalState.WAITING,
            lead=lead.stored(),
            at=db.now,
            expires_at=None if has_its_own_id else db.now + RETRIED_WITHIN,
        )
