"""Where a file that Simsar made is put, for whoever is at the terminal."""

from hashlib import sha256
from pathlib import Path, PurePath


def save(home: Path, name: str, content: bytes) -> Path:
    """Its name shows its content, so that it never replaces another."""
    given = PurePath(name)
    path = home.resolve() / "files" / f"{given.stem}-{sha256(content).hexdigest()[:6]}{given.suffix}"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path
