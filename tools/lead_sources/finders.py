"""How the reader finds that a message is about the connection to a source of leads."""

from collections.abc import Iterator

from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language.lead_talk import said
from tools.language.vocabulary import LEAD_SOURCES


def connections(reading: Reading) -> Iterator[Found]:
    """As in "is Facebook connected?" and "show the lead sources", but not "which of our lead sources is best?"."""
    message = reading.message
    if message.has_any("remind", "note") or said(message, "from_now_on"):
        return
    named = list(finders.in_lexicon(LEAD_SOURCES, reading))
    services = [*said(message, "lead_services"), *(at for each in named for at in each.words)]
    if services and (cues := said(message, "connecting")):
        words = sorted({*cues, *services, *said(message, "leads", "connections")})
        yield Found(named[0].value if named else "all", words)
    elif cues := said(message, "connections"):
        rest = (word for at, word in enumerate(message.words) if at not in cues and not word.is_break)
        if all(word.kind == "small" or word.term in ("show", "what", "please") for word in rest):
            yield Found("all", cues)
