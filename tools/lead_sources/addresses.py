"""A webhook's secret address. The secret is stored sealed, and a request finds its source by a digest of it."""

from hashlib import sha256
from secrets import token_urlsafe

from store.brokerage.lead_sources import WEBHOOK, LeadSource
from store.engine.tables import Json
from tools.kit.context import Policy

PATH = "/leads/"


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def new(policy: Policy) -> Json:
    """The columns of a source that has a new address."""
    secret = token_urlsafe(24)
    return {"sealed_secret": policy.vault.seal(secret), "address_digest": digest(secret)}


def of(source: LeadSource, policy: Policy) -> str | None:
    """None for another kind of source, and for one that was sealed with another key."""
    secret = policy.vault.open(source.sealed_secret or "") if source.kind == WEBHOOK else None
    return secret and f"{policy.public_url}{PATH}{secret}"
