"""How the reader finds an import, a sheet's address and a schedule in a message."""

import re
from collections.abc import Iterator

from store.brokerage import imports, links
from tools.imports import rules
from tools.kit import pointers
from tools.kit.finding import Found, Reading
from tools.language import speech
from tools.language.text import key

ONCE = "once"
_URL = re.compile(r"https?://[^\s<>]*[^\s<>.,;:!?)،]")
_FILE = re.compile(r"(?<![\w/.-])([\w-]+)\.(?:csv|tsv|xlsx?|ods|xml|json|vcf)\b", re.IGNORECASE)
_UNITS = {"minutes": "m", "hours": "h", "days": "d"}
BY_NAME = {"hourly": "1h", "daily": "1d", "يوميا": "1d", "never": ONCE, ONCE: ONCE}


def past_imports(reading: Reading) -> Iterator[Found]:
    """By its number or its file, or else the last."""
    yield from pointers.numbered(reading, "import")
    if reading.message.has_any("undo", "import", "sheet"):
        yield from named_files(reading)
    for record in imports.latest(reading.ctx.db, 1):
        said, is_named = reading.message.places_of("last"), "import" in reading.message.terms
        follows_an_import = all("changed" in shown.rows[0] for shown in reading.thread[:1])  # For "undo that".
        if is_named or follows_an_import:
            yield Found(record.id, said, "stated" if said and is_named else "implied")


def named_files(reading: Reading) -> Iterator[Found]:
    """A name with its extension is taken even if no import had it, for the tool to say so."""
    message = reading.message
    known = {name for each in rules.recent(reading.ctx) for name in rules.names_of(each)}
    for words, name in message.phrases(lambda said: key(said) if key(said) in known else None):
        has_an_extension = message.has_an_extension(words)
        if has_an_extension or not all(map(message.term, words)):  # "Undo the stock import" names no file.
            whole = range(words.start, words.stop + 2 * has_an_extension)
            yield Found(message.typed(whole) if has_an_extension else name, whole)
    yield from (Found(match[0], words) for words, match in message.matches(_FILE) if key(match[1]) not in known)


def sheet_addresses(reading: Reading) -> Iterator[Found]:
    for words, match in reading.message.matches(_URL):
        yield Found(match[0], words)


def schedules(reading: Reading) -> Iterator[Found]:
    """As in "every 2 hours" and "daily"."""
    message = reading.message
    for words, every in message.phrases(BY_NAME.get):
        yield Found(every, words)
    for at in message.places_of_words("every", "each", "كل"):
        following = message.key(at + 1)
        count = following if following.isdecimal() else speech.NUMBERS.exactly(following)
        last = at + 1 + bool(count)
        unit = {"ساعه": "h", "يوم": "d"}.get(message.key(last)) or _UNITS.get(message.term(last) or "")
        if unit:
            yield Found(f"{count or 1}{unit}", range(at, last + 1))


def linked_sources(reading: Reading) -> Iterator[Found]:
    if "unlink" in reading.message.terms:
        names = {key(each.source): each.source for each in links.every(reading.ctx.db)}
        yield from (Found(name, words) for words, name in reading.message.phrases(lambda said: names.get(key(said))))
