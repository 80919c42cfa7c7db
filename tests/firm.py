"""Two invented firms, and a way to use their tools with no conversation."""

import asyncio
import csv
import io
import re
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from PIL import Image

from bot.cli import sample
from bot.outbound.fetcher import Fetcher
from store.brokerage import documents
from store.chat.posts import Address
from store.engine.db import rows
from store.firm import members, orgs, team
from store.firm.members import Profile
from tests.fakes.slack_objects import Person
from tools.kit.context import Policy
from tools.kit.errands import ErrandNeeded
from tools.kit.invoke import Caller, Consent, invoke
from tools.kit.registry import discover
from tools.kit.results import Proposal, Refusal

CASES = Path(__file__).parent / "sheets"
CAIRO = ZoneInfo("Africa/Cairo")

HALA = Person("UHALA", "Hala Samir", flags=("is_admin",))
MONA = Person("UMONA", "Mona Adel")
KARIM = Person("UKARIM", "Karim Tarek")
NADIA = Person("UNADIA", "Nadia Sherif")  # She and Dina join the firm where a test needs them.
DINA = Person("UDINA", "Dina Fawzy")
GUEST = Person("UGUEST", "Guy Guest", flags=("is_restricted",))
# The other firm has the same refs and the same first names. All that is its own holds the word in RIVAL.
RITA = Person("URITA", "Rita Rivalson", "T2", ("is_admin",))
RAMY = Person("URAMY", "Ramy Rivalson", "T2")
NORA = Person("UNORA", "Nora Fouad", "T3", ("is_owner",))  # Her firm has nothing yet.
PEOPLE = (HALA, MONA, KARIM, GUEST, RITA, RAMY, NORA)
RIVAL = "Rivalson"
RIVAL_STOCK = f"""ref,type,price,bedrooms,size,district,city,description
S1001,apartment,EGP 777777,3,100,Smouha,Alexandria,{RIVAL} tower
S1002,apartment,EGP 888888,3,110,Smouha,Alexandria,{RIVAL} court
R3,villa,EGP 9999999,5,400,{RIVAL} Hills,Cairo,{RIVAL} villa
"""


class Clock:
    """It stands still until it is moved. It starts on Monday 4 January 2027, at 09:00 in Cairo."""

    def __init__(self):
        self.now = datetime(2027, 1, 4, 7, tzinfo=UTC)

    def __call__(self):
        return self.now

    def move(self, **span):
        self.now += timedelta(**span)

    def set(self, local):
        self.now = datetime.fromisoformat(local).replace(tzinfo=CAIRO).astimezone(UTC)


class Desk:
    """One person's tools. A write is approved by them at once; a refusal is a result."""

    def __init__(self, database, person, policy=None, registry=None, channel=None):
        self.database, self.person = database, person
        self.address = channel and Address("slack", channel, "1.0", person.id, is_direct=channel == person.dm)
        self.policy, self.registry = policy or Policy(), registry or discover()
        with database.across_orgs() as across:
            self.org_id = orgs.ensure(across, person.team).id
        with database.transaction(self.org_id) as db:
            if not members.find(db, person.id):
                account_type = "admin" if {"is_admin", "is_owner"} & set(person.flags) else "member"
                team.remember(db, person.id, Profile(person.name, account_type, "slack", CAIRO.key))

    def __call__(self, tool, /, **arguments):
        return self._run(tool, arguments, approved=True).as_json()

    def card(self, tool, /, **arguments):
        """A write's facts, without doing it."""
        outcome = self._run(tool, arguments, approved=False)
        return outcome.facts if isinstance(outcome, Proposal) else outcome.as_json()

    def outcome(self, tool, /, **arguments):
        """A result, a refusal, or a write's proposal."""
        return self._run(tool, arguments, approved=False)

    def view(self, tool, /, *, approved=False, **arguments):
        return self._run(tool, arguments, approved=approved).view()

    def result(self, tool, /, **arguments):
        return self._run(tool, arguments, approved=True)

    def upload(self, name, content):
        with self.database.transaction(self.org_id) as db:
            return documents.keep_upload(db, name, content.encode() if isinstance(content, str) else content)

    def load(self, content, name="stock.csv", **options):
        return self("import_listings", file=self.upload(name, content), **options)

    def load_case(self, name, **options):
        """One of the invented sheets in `tests/sheets`."""
        return self.load((CASES / name).read_bytes(), name, **options)

    def rows(self, table):
        with self.database.transaction(self.org_id) as db:
            return list(db.all(rows(table).order_by(table.id)))

    def _run(self, name, arguments, *, approved):
        caller, consent = Caller(self.person.id, self.policy, address=self.address), Consent() if approved else None
        while True:
            try:
                with self.database.transaction(self.org_id) as db:
                    return invoke(db, caller, self.registry.find(name), arguments, consent)
            except ErrandNeeded as needed:
                asyncio.run(caller.errands.run(needed.errand, Fetcher(self.policy.own_hosts)))
            except Refusal as refusal:
                return refusal


def picture(colour="teal", size=(640, 480), kind="JPEG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def furnish(database):
    """The sample brokerage, whose customers are Mona's, and its rival."""
    hala, mona, _karim, rita, ramy = (Desk(database, person) for person in (HALA, MONA, KARIM, RITA, RAMY))
    done = [
        hala("update_settings", currency="EGP"),
        *(hala.load(content, name) for name, content in sample.sheets().items()),
        hala("add_document", file=hala.upload("handbook.md", sample.HANDBOOK)),
        *(mona("create_customer", **customer) for customer in sample.CUSTOMERS),
        rita.load(RIVAL_STOCK),
        rita("add_document", file=rita.upload(f"{RIVAL}.md", f"The resale commission at {RIVAL} is 9%.")),
        ramy("create_customer", name=f"Sara {RIVAL}", phone="+201223456789", email="sara@rivalson.example"),
    ]
    assert not [result for result in done if "error" in result]


@cache
def stock():
    """The sample's rows, read without the product, to work out what it should answer."""
    found = list(csv.DictReader(io.StringIO(sample.listings_csv().decode())))
    numbers = ("price", "bedrooms", "bathrooms", "size")
    return [row | {name: int(re.sub(r"\D", "", row[name])) for name in numbers} for row in found]


def for_sale(max_price=10**12, **equal):
    """Cheapest first."""
    wanted = {"purpose": "sale", **equal}.items()
    found = (row for row in stock() if row["price"] <= max_price and wanted <= row.items())
    return sorted(found, key=lambda row: row["price"])
