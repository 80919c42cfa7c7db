"""Seeing that a replica can read the secrets that the others have stored."""

from bot.app.config import SetupError
from store.engine.database import Database
from store.firm import members, orgs
from tools.kit.vault import Vault

_SHARE_ONE = (
    "Give every replica the same SIMSAR_SECRET_KEY. To keep the calendars that are connected, use the text of"
    " secret.key in the first replica's SIMSAR_HOME. With any other, agents must connect theirs again."
)
OTHER_KEY = f"A replica with another secret key is using this database. {_SHARE_ONE}"


def check_calendars(database: Database, vault: Vault) -> None:
    """Refuse a key that nobody chose and that cannot read them. Move those of `secret.key` to a key that is set."""
    with database.across_orgs() as across:
        org_ids = [org.id for org in orgs.every(across)]
    for org_id in org_ids:
        with database.transaction(org_id) as db:
            for member in members.every(db):
                if not member.sealed_calendar:
                    continue
                address = vault.open(member.sealed_calendar)
                if not (address or vault.key):
                    raise SetupError(f"This database's calendars were sealed with another secret key. {_SHARE_ONE}")
                if address and vault.key and not Vault(vault.key).open(member.sealed_calendar):
                    db.change(member, sealed_calendar=vault.seal(address))
