"""Seeing that a replica can read the secrets that the others have stored."""

from bot.app.config import SetupError
from store.brokerage import lead_sources
from store.engine.database import Database
from store.engine.tables import Owned
from store.firm import members, orgs
from tools.kit.vault import Vault

_SHARE_ONE = (
    "Give every replica the same SIMSAR_SECRET_KEY. To keep calendars and sources of leads, use the text of"
    " secret.key in the first replica's SIMSAR_HOME. With any other, they must be connected again."
)
OTHER_KEY = f"A replica with another secret key is using this database. {_SHARE_ONE}"


def check_seals(database: Database, vault: Vault) -> None:
    """Refuse a key that nobody chose and that cannot read them. Move those of `secret.key` to a key that is set."""
    with database.across_orgs() as across:
        org_ids = [org.id for org in orgs.every(across)]
    for org_id in org_ids:
        with database.transaction(org_id) as db:
            seals: list[tuple[Owned, str]] = [(member, "sealed_calendar") for member in members.every(db)]
            seals += [(each, name) for each in lead_sources.every(db) for name in ("sealed_token", "sealed_secret")]
            for row, column in seals:
                if not (sealed := getattr(row, column)):
                    continue
                secret = vault.open(sealed)
                if not (secret or vault.key):
                    raise SetupError(f"This database's secrets were sealed with another secret key. {_SHARE_ONE}")
                if secret and vault.key and not Vault(vault.key).open(sealed):
                    db.change(row, **{column: vault.seal(secret)})
