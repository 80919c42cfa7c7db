"""How the reader finds what is said of a member's role and profile."""

from collections.abc import Iterator

from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language.lead_talk import said


def roles(reading: Reading) -> Iterator[Found]:
    """Not those of "Karim is with the manager" and "Karim is a good manager", which appoint nobody."""
    message = reading.message
    for found in reading.found(finders.choices(("manager", "admin", "agent"))):
        before = message.before(found.words[0])
        is_praised = before in said(message, "praise")
        if not is_praised and message.term(before) not in ("with", "for"):
            yield found


def invitation_switches(reading: Reading) -> Iterator[Found]:
    for at in reading.message.places_of("invitations")[:1]:
        yield from reading.found(finders.switches) or [Found(True, [at])]
