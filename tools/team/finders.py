"""How the reader finds what is said of a member's role and profile."""

from collections.abc import Iterator

from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues_apart
from tools.kit.people import teams
from tools.language.lead_talk import said


def roles(reading: Reading) -> Iterator[Found]:
    """Not those of "Karim is with the manager", "he is a good manager" and "he is the agent", which appoint nobody."""
    message = reading.message
    for found in reading.found(finders.choices(("manager", "admin", "agent"))):
        before = message.before(found.words[0])
        is_praised = before in said(message, "praise")
        is_of_a_case = found.value == "agent" and not _is_appointed(reading, found)
        if not is_praised and not is_of_a_case and message.term(before) not in ("with", "for"):
            yield found


def _is_appointed(reading: Reading, role: Found) -> bool:
    """Only "an agent" is a role: "the agent" and "her agent" are whoever has some client or listing."""
    message, start = reading.message, role.words[0]
    is_definite = message.key(start - 1) == "the" or message.typed([start]).startswith("ال")
    return not is_definite and message.term(start - 1) not in ("her", "it", "my", "listing")


def teams_asked_about(reading: Reading) -> Iterator[Found]:
    """As in "who is in Karim's team?", but not "who is on target in Karim's team?"."""
    message = reading.message
    if not (cues := said(message, "membership")):
        return
    is_of_a_team = message.key(cues[-1]) not in ("in", "on", "في", "ف", "مع")
    for found in reading.found(teams) or (reading.found(colleagues_apart) if is_of_a_team else ()):
        words = {*cues, *found.words}
        if not any(word.is_telling for at, word in enumerate(message.words) if at not in words):
            yield Found("me" if found.value == "my team" else found.value.removesuffix("'s team"), sorted(words))


def invitation_switches(reading: Reading) -> Iterator[Found]:
    for at in reading.message.places_of("invitations")[:1]:
        yield from reading.found(finders.switches) or [Found(True, [at])]
