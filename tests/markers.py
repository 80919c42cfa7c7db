"""Looking for a planted secret in all that somebody was sent."""

import re

RANDOM_ID = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]{8}){2,}(?![0-9a-f])")


def found_in(seen, markers):
    """Ids are left out: among a few hundred, one holds any five digits now and then."""
    text = RANDOM_ID.sub("#", str(seen).lower())
    return [marker for marker in markers if marker in text]
