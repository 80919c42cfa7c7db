"""How the reader finds what is said of a member's profile."""

from collections.abc import Iterator

from tools.kit import finders
from tools.kit.finding import Found, Reading


def invitation_switches(reading: Reading) -> Iterator[Found]:
    for at in reading.message.places_of("invitations")[:1]:
        yield from reading.found(finders.switches) or [Found(True, [at])]
