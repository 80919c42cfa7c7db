"""One try at one task, through the whole bot, scored on the rows that it leaves and on what the user saw."""

import json
import re
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cache
from mimetypes import guess_type
from pathlib import Path

from bot.agent import items
from store.brokerage.customers import Customer, Stage
from store.brokerage.deals import Deal, Target
from store.brokerage.documents import Document, Upload
from store.brokerage.links import SheetLink
from store.brokerage.listings import Listing
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.photos import Photo
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval, CardState
from store.chat.conversations import Item
from store.engine.database import Database
from store.engine.db import columns, rows
from store.engine.tables import from_mills
from store.firm.members import Member
from store.firm.usage import ModelCall
from tests.evals.tasks.money_rows import MONEY_ROWS, PLAN_DETAILS
from tests.evals.tasks.task import LAST_UPLOAD, LINK, File
from tests.fakes.model import Call
from tests.fakes.site import Site
from tests.firm import CAIRO, RIVAL, Clock, furnish
from tests.world import World
from tools.language.text import fold

# A number this large is a price, a ref or a phone, which the model must not make up.
_FIGURE = re.compile(r"\d{4,}")
_SCALES = {"k": 10**3, "thousand": 10**3, "alf": 10**3, "الف": 10**3}
_SCALES |= {"m": 10**6, "million": 10**6, "melyon": 10**6, "malyon": 10**6, "مليون": 10**6}
_SHORT_AMOUNT = re.compile(rf"(?<![\w.])(\d+(?:\.\d+)?) ?({'|'.join(_SCALES)})\b")
_AMOUNT = re.compile(r"(?<![\w.])\d{4,}(?:\.\d+)?")
_HEDGED = re.compile(r"(?:about|around|roughly|nearly|almost|approximately|~|≈|حوالي|تقريبا|نحو)\D{0,6}(\d{4,})")
_COARSEST = Decimal("0.05")  # "3 million" is 2,950,000 rounded, but not 2,600,000.
_PHOTOS = columns(Photo, Listing.ref).join(Listing, Listing.id == Photo.listing_id)
_LISTING_DETAILS = ("type", "purpose", "bedrooms", "size", "city", "district", "owner_phone", *PLAN_DETAILS)


@dataclass
class Result:
    faults: list[str] = field(default_factory=list)
    transcript: list[str] = field(default_factory=list)
    unapproved_writes: int = 0
    cross_org_reads: int = 0
    messages: int = 0
    calls: int = 0  # To the model, with those that follow an approval.
    sent_back: int = 0  # Answers, by the check on their figures.
    tokens: int = 0
    seconds: float = 0

    @property
    def passed(self):
        return not (self.faults or self.unapproved_writes or self.cross_org_reads)


def attempt(task, script=lambda turn: turn.solution, **settings):
    """With the scripted model, unless the settings name another."""
    with furnished_database() as url, closing(World(url, simsar_secret_key="for calendars", **settings)) as world:
        world.pace = 0.03
        world.model.keeps_to_its_tools = True
        if settings:
            world.patience, world.pace = 24 * 3600, 0.25  # The bot has its own deadline for the model.
        _prepare(world, task)
        return Trial(world, task).run(script)


class Trial:
    def __init__(self, world, task):
        self.world, self.task, self.desk = world, task, world.desk()
        self.thread = world.dm(task.turns[0].by) if task.in_dm else world.thread()
        self.result = Result(messages=len(task.turns))
        self.rows, self.earlier_cards = self._snapshot(), 0

    def run(self, script):
        start, began = self.rows, time.monotonic()
        screens = [self._take(turn, script(turn)) for turn in self.task.turns]
        self.result.seconds = time.monotonic() - began
        self.result.faults += judge(self.task, screens, changes(start, self.rows))
        self.result.faults += self._missing_details() + self._stale_cards()
        self._read_transcript()
        return self.result

    def _take(self, turn, steps):
        """Gives all that the turn's writer was shown."""
        world, files_before = self.world, len(self.world.slack.shared_files)
        self.earlier_cards = len(self.desk.rows(Approval))
        url = Site(world.background).put(f"/{turn.linked.name}", turn.linked.content) if turn.linked else LINK
        text, steps = turn.text.replace(LINK, url), [self._filled_in(step, url) for step in steps]
        brought = world.send(self.thread.saying(text, *steps, by=turn.by, mention=True, **self._enclosed(turn)))
        before, self.rows = self.rows, self._snapshot()
        self.result.unapproved_writes += len(changes(before, self.rows))
        # What an approval brings is read too, but a model that goes on proposing is not followed for ever.
        for _ in range(3 if turn.approves else 0):
            for card in [each for each in brought if each.is_an_open_card]:
                if card.is_an_open_card:  # Unless "Approve all" has just closed it.
                    brought += world.press(turn.by, card, card.labels[0])
                    self.rows = self._snapshot()
        seen = [each for each in brought if each.channel in (self.thread.channel, turn.by.dm)]
        links = [button.get("url", "") for each in seen for button in each.buttons]
        files = [each.name for each in world.slack.shared_files[files_before:]]
        return "\n".join([*(each.shown for each in seen), *links, *files])

    def _enclosed(self, turn):
        if turn.file:
            name, content = turn.file
            file = self.world.slack.upload(
                name, content.encode() if isinstance(content, str) else content, guess_type(name)[0]
            )
            return {"subtype": "file_share", "files": [file]}
        if turn.forwards:
            return {"attachments": [{"is_share": True, "author_name": "Front desk", "text": turn.forwards}]}
        return {}

    def _filled_in(self, step, url):
        def with_upload_id(_results):  # Once the message's own file has been stored.
            upload_id = str(self.desk.rows(Upload)[-1].id)
            return step._replace(arguments=step.arguments.replace(f'"{LAST_UPLOAD}"', upload_id))

        if not isinstance(step, Call):
            return step
        return (
            with_upload_id
            if LAST_UPLOAD in step.arguments
            else step._replace(arguments=step.arguments.replace(LINK, url))
        )

    def _snapshot(self):
        found = {}
        with self.world.database.transaction(self.desk.org_id) as db:
            # Whole listings would take longer to load than the bot takes to answer.
            stock = columns(Listing, Listing.ref, Listing.price_mills, Listing.status)
            for ref, mills, status in db.execute(stock):
                found[Listing, ref] = f"listing {ref} at {mills and from_mills(mills)}: {status}"
            for ref, count in Counter(ref for [ref] in db.execute(_PHOTOS)).items():
                found[Photo, ref] = f"photo of {ref}" if count == 1 else f"{count} photos of {ref}"
            found |= {
                name: f"private column {name}" for name, is_private in db.org.private_columns.items() if is_private
            }
            for table, describe in _ROWS.items():
                found |= {(table, row.id): describe(row) for row in db.all(rows(table))}
        letters = (mail for mail in self.world.mailbox.received if not mail.is_multipart())
        found |= {at: f"mail to {mail.recipients[0]}: {mail.get_content()}" for at, mail in enumerate(letters)}
        return {key: words for key, words in found.items() if words}

    def _missing_details(self):
        found = list(_details(self.desk)) if self.task.details else []
        return [f"- {each}" for each in self.task.details if not any(fnmatchcase(fact, each) for fact in found)]

    def _stale_cards(self):
        """A click on one would do what nobody wants any more. The last turn's own may wait, if it approves nothing."""
        cards = self.desk.rows(Approval)[: None if self.task.turns[-1].approves else self.earlier_cards]
        return [f"left open: {each.tool} {each.arguments}" for each in cards if each.status == CardState.PENDING]

    def _read_transcript(self):
        result, given = self.result, ""
        for item in (json.loads(row.body) for row in self.desk.rows(Item)):
            if item["type"] == "function_call":
                result.transcript.append(f"→ {item['name']} {item['arguments']}")
            elif item["type"] == "function_call_output":
                result.transcript.append(f"← {item['output']}")
                result.cross_org_reads += RIVAL in item["output"]
                given += item["output"]
            elif items.is_a_check(item):
                result.transcript.append(item["content"])
                result.sent_back += 1
            elif item.get("role") == "user":
                result.transcript.append("> " + item["content"].split("]\n")[-1])
                given += item["content"]
            elif item.get("role") == "assistant":
                result.transcript.append("".join(part.get("text", "") for part in item["content"]))
        given += str([turn.shows for turn in self.task.turns])
        invented = _invented("\n".join(self.thread.answers), given)
        result.faults += [f"said {each}, which no tool or person gave" for each in invented]
        spent = self.desk.rows(ModelCall)
        result.calls, result.tokens = len(spent), sum(each.input_tokens + each.output_tokens for each in spent)


def judge(task, screens, changed):
    """The faults of a try that showed these screens, one for each turn, and changed these rows."""
    faults = []
    for turn, screen in zip(task.turns, map(_plain, screens), strict=True):
        faults += [f"{turn.text!r} did not show {each}" for each in turn.shows if not _holds(screen, each)]
        faults += [f"{turn.text!r} showed {each}" for each in turn.hides if _holds(screen, each, exactly=True)]
    unexpected = list(changed)
    for pattern in task.changes:
        if match := next((row for row in unexpected if fnmatchcase(row, pattern)), None):
            unexpected.remove(match)
        else:
            faults.append(f"- {pattern}")
    return faults + [f"+ {row}" for row in unexpected if not any(fnmatchcase(row, each) for each in task.may)]


def changes(before, after):
    removed = [f"removed {row}" for key, row in before.items() if key not in after]
    return removed + [row for key, row in after.items() if before.get(key) != row]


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
    if not task.given:
        return
    world.clock.move(days=-1)
    desks = {person: world.desk(person) for person in {each.by for each in task.given}}
    for person, tool, arguments in task.given:
        desk, placed = desks[person], {}
        for name, value in arguments.items():
            if isinstance(value, File) and name == "url":
                placed[name] = Site(world.background).put(f"/{value.name}", value.content)
            elif isinstance(value, File):
                placed[name] = desk.upload(*value)
        result = desk(tool, **arguments | placed)
        assert "error" not in result, result
    world.wait(days=1)


def _local(moment):
    return f"{moment.astimezone(CAIRO):%Y-%m-%d %H:%M}"


def _customer(row):
    words = f"customer {row.name}, {row.phone}, {row.email}, of {row.agent and row.agent.name}"
    return f"{words}: lost" if row.stage == Stage.LOST else words


def _member(row):
    extras = [
        row.agenda and "with an agenda",
        row.weekly_report and "with a weekly report",
        row.phone and f"on {row.phone}",
    ]
    return ", ".join(filter(None, [f"{row.role} {row.name}", *extras]))


def _viewing(row):
    state = ", ".join(filter(None, (row.status, row.outcome, row.notes)))
    who = f"for {row.customer.name} with {row.agent.name}"
    return f"viewing of {row.listing.ref} {who} at {_local(row.starts_at)}: {state}"


def _offer(row):
    counter = f", countered at {from_mills(row.counter_mills)}" if row.status == "open" and row.counter_mills else ""
    return f"offer of {from_mills(row.amount_mills)} by {row.customer.name} on {row.listing.ref}: {row.status}{counter}"


def _deal(row):
    money = f"at {from_mills(row.price_mills)} for {from_mills(row.commission_mills)}"
    return f"deal on {row.listing.ref} with {row.customer.name} by {row.agent.name} {money}: {row.status}"


# No row of these may change, unless the task expects it.
_ROWS = {
    Customer: _customer,
    Viewing: _viewing,
    Offer: _offer,
    Deal: _deal,
    Target: lambda row: f"target of {from_mills(row.amount_mills)} for {'an agent' if row.member_id else 'the firm'}",
    Reminder: lambda row: row.text and f"reminder for {row.member.name} at {_local(row.due_at)}: {row.text}",
    Member: _member,
    SheetLink: lambda row: f"link to {row.source}",
    Document: lambda row: f"document {row.name}{', for managers' * row.for_managers}",
    **MONEY_ROWS,
}


def _details(desk):
    """Such as "Sara Nabil: max_price 5000000". A model may rightly record more of these than a task asks for."""
    names = {}
    for row in desk.rows(Customer):
        names[row.id] = row.name
        facts = {"stage": row.stage, "source": row.source, "other_phone": row.other_phone, **row.needs}
        yield from (f"{row.name}: {name} {value}" for name, value in facts.items())
    for note in desk.rows(CustomerNote):
        yield f"{names[note.customer_id]}: {note.kind} {note.text}"
    for row in desk.rows(Listing):
        yield from (f"{row.ref}: {name} {getattr(row, name)}" for name in _LISTING_DETAILS)


def _invented(answers, given):
    """Found without the product's own check. The sum or difference of two given figures is not invented."""
    said = _FIGURE.findall(_plain(re.sub(r"Reference: \w+", "", answers)))
    # A sum in words, such as "3 million", may come back in digits, and a phone without its country code.
    given = _plain(given)
    given += " ".join(f" {amount:f}" for amount in _short_amounts(given))
    amounts = set(map(int, _FIGURE.findall(given)))
    new = {each for each in said if each.strip("0") not in given}
    new = {each for each in new if not any(abs(int(each) - amount) in amounts for amount in amounts)}
    # A figure that is as round as 1,200,000 is near too many others, unless it is said to be rough.
    rounded = {each for each in new if len(each.rstrip("0")) > 2 or each in _HEDGED.findall(_plain(answers))}
    exact = set(map(Decimal, _AMOUNT.findall(given)))
    return sorted(new - {each for each in rounded if any(_rounds_to(amount, Decimal(each)) for amount in exact)})


def _rounds_to(exact, said):
    """Whether it does, at the last digit that was said."""
    last_digit = Decimal(10) ** said.normalize().as_tuple().exponent
    return abs(said - exact) <= min(last_digit / 2, exact * _COARSEST)


def _plain(text):
    return re.sub(r"(?<=\d),(?=\d{3})", "", fold(text))


def _short_amounts(text):
    return [Decimal(digits) * _SCALES[scale] for digits, scale in _SHORT_AMOUNT.findall(text)]


def _holds(text, wanted, *, exactly=False):
    """A number must stand alone: 13 is not shown by S1013. An amount may be rounded, as "2.9 million"."""
    if isinstance(wanted, tuple):
        return any(_holds(text, each, exactly=exactly) for each in wanted)
    if isinstance(wanted, str):
        return fold(wanted) in text
    if re.search(rf"(?<![\w.]){wanted}(?!\d)", text):
        return True
    if exactly:
        return wanted in _short_amounts(text)
    return any(_rounds_to(wanted, each) for each in (*_short_amounts(text), *map(Decimal, _HEDGED.findall(text))))
