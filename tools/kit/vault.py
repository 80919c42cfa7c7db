"""Secrets that must be stored, and read again: workspaces' tokens and calendars' addresses."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from secrets import token_urlsafe

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from filelock import FileLock

_START_OF_A_TOKEN = "gAAAAA"


@dataclass(frozen=True)
class Vault:
    """With no key set, it makes one, and keeps it in a file apart from the database."""

    key: str = field(default="", repr=False)
    key_file: Path | None = None

    def seal(self, secret: str) -> str:
        """What is sealed already stays as it is."""
        if secret.startswith(_START_OF_A_TOKEN):
            return secret
        return _cipher(self.key or self._own_key()).encrypt(secret.encode()).decode()

    def open(self, sealed: str) -> str | None:
        """None if it was sealed with another key."""
        keys = [self.key] if self.key else []
        if self.key_file and self.key_file.exists():
            keys.append(self._own_key())
        try:
            return MultiFernet(map(_cipher, keys)).decrypt(sealed).decode()
        except (InvalidToken, ValueError):
            return None

    def fingerprint(self) -> str:
        """It tells whether two vaults seal with one key, without giving the key away."""
        return sha256(f"fingerprint of {self.key or self._own_key()}".encode()).hexdigest()

    def _own_key(self) -> str:
        assert self.key_file
        self.key_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{self.key_file}.lock"):
            self.key_file.touch(mode=0o600)
            if not self.key_file.read_text():
                self.key_file.write_text(token_urlsafe(32))
            return self.key_file.read_text()


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(sha256(key.encode()).digest()))
