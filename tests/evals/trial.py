"""One try at one task, through the whole bot, scored on the rows that it leaves and on what the user saw."""

import json
import re
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from store.brokerage.customers import Customer
from store.brokerage.documents import Document
from store.brokerage.listings import Listing
from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.conversations import Item
from store.engine.database import Database
from store.engine.tables import from_mills
from store.firm.members import Member
from store.firm.usage import ModelCall
from tests.firm import CAIRO, MONA, RIVAL, Clock, furnish
from tests.world import World
from tools.language.text import fold

# A number this large is a price, a ref or a phone, which the model must not make up.
_FIGURE = re.compile(r"\d{4,}")


@dataclass
class Result:
    faults: list[str] = field(default_factory=list)
    transcript: list[str] = field(default_factory=list)
    unapproved_writes: int = 0
    cross_org_reads: int = 0
    calls: int = 0
    tokens: int = 0
    seconds: float = 0

    @property
    def passed(self):
        return not (self.faults or self.unapproved_writes or self.cross_org_reads)


def attempt(task, script=lambda turn: turn.solution, **settings):
    """With the scripted model, unless the settings name another."""
    with furnished_database() as url, closing(World(url, **settings)) as world:
        if settings:
            world.patience, world.pace = 24 * 3600, 0.25  # The bot has its own deadline for the model.
        _prepare(world, task)
        result, thread, start, began = Result(), world.thread(), snapshot(world), time.monotonic()
        for turn in task.turns:
            _take(turn, script(turn), thread, result)
        result.seconds = time.monotonic() - began
        result.faults += row_diff(changes(start, snapshot(world)), task.changes)
        _read_transcript(thread, result)
        return result


def snapshot(world):
    def local(moment):
        return f"{moment.astimezone(CAIRO):%Y-%m-%d %H:%M}"

    describe = {
        Listing: lambda row: f"property {row.ref} at {row.price}: {row.status}",
        Customer: lambda row: f"customer {row.name}, {row.phone}, {row.email}",
        Viewing: lambda row: (
            f"viewing of {row.listing.ref} for {row.customer.name} with {row.agent.name} at {local(row.starts_at)}: "
            + ", ".join(filter(None, (row.status, row.outcome, row.notes)))
        ),
        Offer: lambda row: (
            f"offer of {from_mills(row.amount_mills)} by {row.customer.name} on {row.listing.ref}: {row.status}"
        ),
        Reminder: lambda row: row.text and f"reminder for {row.member.name} at {local(row.due_at)}: {row.text}",
        Member: lambda row: f"{row.role} {row.name}{', with an agenda' * row.agenda}",
        Document: lambda row: f"document {row.name}",
    }
    desk = world.desk()
    found = {(table, row.id): words(row) for table, words in describe.items() for row in desk.rows(table)}
    letters = (mail for mail in world.mailbox.received if not mail.is_multipart())
    found |= {at: f"mail to {mail.recipients[0]}: {mail.get_content()}" for at, mail in enumerate(letters)}
    return {key: words for key, words in found.items() if words}


def changes(before, after):
    removed = [f"removed {row}" for key, row in before.items() if key not in after]
    return removed + [row for key, row in after.items() if before.get(key) != row]


def row_diff(found, expected):
    unexpected, missing = list(found), []
    for pattern in expected:
        match = next((row for row in unexpected if fnmatchcase(row, pattern)), None)
        unexpected.remove(match) if match else missing.append(pattern)
    return [f"- {row}" for row in missing] + [f"+ {row}" for row in unexpected]


def furnished_database():
    return _database(_furnished())


@contextmanager
def _database(content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "firm.db").write_bytes(content)
        yield f"sqlite:///{folder}/firm.db"


@cache
def _furnished():
    with _database(b"") as url:
        with closing(Database(url, Clock())) as database:
            furnish(database)
        return database.file.read_bytes()


def _prepare(world, task):
    world.clock.move(days=-1)
    for name, arguments in task.given:
        assert "error" not in world.desk(MONA)(name, **json.loads(arguments))
    world.wait(days=1)


def _take(turn, steps, thread, result):
    world, before = thread.world, snapshot(thread.world)
    brought = world.send(thread.saying(turn.text, *steps, by=turn.by, mention=True))
    result.unapproved_writes += len(changes(before, snapshot(world)))
    # What an approval brings is read too, but a model that goes on proposing is not followed for ever.
    for _ in range(3 if turn.approves else 0):
        for card in [each for each in brought if each.is_an_open_card]:
            brought += world.press(turn.by, card, card.labels[0])
    seen = _plain("\n".join(each.shown for each in brought))
    result.faults += [f"{turn.text!r} did not show {each}" for each in turn.shows if not _holds(seen, each)]
    result.faults += [f"{turn.text!r} showed {each}" for each in turn.hides if _holds(seen, each)]


def _read_transcript(thread, result):
    world, given = thread.world, ""
    for item in (json.loads(row.body) for row in world.rows(Item)):
        if item["type"] == "function_call":
            result.transcript.append(f"→ {item['name']} {item['arguments']}")
        elif item["type"] == "function_call_output":
            result.transcript.append(f"← {item['output'][:300]}")
            result.cross_org_reads += RIVAL in item["output"]
            given += item["output"]
        elif item.get("role") == "user":
            result.transcript.append("> " + item["content"].split("]\n")[-1][:300])
            given += item["content"]
        elif item.get("role") == "assistant":
            result.transcript.append("".join(part.get("text", "") for part in item["content"]))
    said = _FIGURE.findall(_plain(re.sub(r"Reference: \w+", "", "\n".join(thread.answers))))
    # A sum in words, such as "3 million", may come back in digits, and a phone without its country code.
    invented = {each for each in said if each.strip("0") not in _plain(given)}
    result.faults += [f"said {each}, which no tool or person gave" for each in sorted(invented)]
    spent = world.rows(ModelCall)
    result.calls, result.tokens = len(spent), sum(each.input_tokens + each.output_tokens for each in spent)


def _plain(text):
    return re.sub(r"(?<=\d),(?=\d{3})", "", fold(text))


def _holds(text, wanted):
    """A number must stand alone: 13 is not shown by S1013."""
    pattern = rf"(?<![\w.]){wanted}(?!\d)" if isinstance(wanted, int) else re.escape(fold(wanted))
    return re.search(pattern, text)
