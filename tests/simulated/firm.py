"""A small invented firm whose every private value is a marker that can be looked for."""

import asyncio
import csv
import io
import re
from itertools import product
from typing import NamedTuple

from sqlalchemy import select

from store.brokerage import documents
from store.engine.database import to_json
from store.engine.schema import metadata
from store.engine.tables import Base
from tests.fakes.slack_objects import Person
from tests.firm import HALA, KARIM, MONA, NADIA, Desk
from tools.kit.context import Policy
from tools.kit.errands import ErrandNeeded, Page
from tools.kit.invoke import Caller, Consent, invoke
from tools.kit.registry import discover
from tools.kit.results import Proposal, Refusal
from tools.kit.vault import Vault

RANIA = Person("URANIA", "Rania Fahmy")  # The admin, at first.
AGENTS = (MONA, KARIM, NADIA)
POLICY = Policy(can_mail=True, vault=Vault("a key"))
LINK = "https://sheets.example/linked.csv"
CALENDAR = "https://calendar.example/own.ics"
IN_A_DOCUMENT = "zqrules1x"
# Names that no two clients share, even by sound.
_FAMILIES = ["Zq" + "a".join(letters) + "o" for letters in product("bdflmnr", repeat=4)]
MARKER = re.compile(r"zq[a-z]+(?:\d+x)?|1099\d{6}|(?<!\d)7\d,?\d\d7(?![,\d])", re.IGNORECASE)
_READ = (
    *("members", "team_places", "documents"),
    "properties",
    "customers",
    "aliases",
    "notes",
    "viewings",
    "offers",
    "deals",
    "deal_parts",
    "deal_shares",
    "ledger",
    "ledger_shares",
    "tenancies",
    "cheques",
    "reminders",
    *("assignments", "calls", "absences", "loans"),
    "imports",
    "imported_rows",
    *("deal_parts", "deal_shares", "ledger", "ledger_shares", "reservations", "reservation_releases"),
    *("enquiries", "losses", "traces", "spend", "registrations"),
)


def markers(*texts):
    return {each.lower().replace(",", "") for text in texts if text for each in MARKER.findall(str(text))}


class Sheet(NamedTuple):
    name: str
    headers: tuple[str, ...]
    rows: list[dict]

    @property
    def content(self):
        writer = csv.DictWriter(file := io.StringIO(), self.headers)
        writer.writeheader()
        writer.writerows(self.rows)
        return file.getvalue().encode()


def furnish(database):
    hala, *_agents = (Desk(database, person, POLICY) for person in (HALA, *AGENTS, RANIA))
    assert "error" not in hala("update_settings", currency="EGP", lead_channel="C0LEADS99", commission="2%")
    assert "error" not in hala("update_settings", agent_share=41.3, holder_share=9.1)
    assert "error" not in hala("set_role", member=RANIA.id, role="admin")
    assert "error" not in hala("set_team", leader=MONA.id, members=[KARIM.id])
    assert "error" not in hala("set_terms", agent=MONA.id, override=4.7)
    assert "error" not in hala("add_document", file=hala.upload("rules.md", f"Keys go back by six. {IN_A_DOCUMENT}"))


class Firm:
    """It is also the web, which has one sheet and one calendar."""

    def __init__(self, database):
        self.database, self.org_id, self._count = database, Desk(database, HALA).org_id, 0
        stock = ("Code", "Type", "District", "Address", "Beds", "Price", "Purpose", "Status", "Agent", "Owner")
        self.stock, self.linked = Sheet("stock.csv", stock, []), Sheet("linked.csv", stock, [])
        clients = ("Client", "Phone", "Email", "Stage", "Source", "Agent", "Comment")
        self.clients = Sheet("clients.csv", (*clients, "Campaign", "Lost reason"), [])
        self.diary = Sheet("diary.csv", ("Date", "Time", "Phone", "Unit code", "Status"), [])
        self._commissions, self._last_post = set(), 0
        self._queries = {name: select(metadata().tables[name]).order_by("id") for name in _READ}
        self.read()

    def fresh(self):
        self._count += 1
        return self._count

    def name(self):
        return f"Dina {_FAMILIES[self.fresh()]}"

    def phone(self):
        return f"+201099{self.fresh():06}"

    def email(self):
        return f"zqmail{self.fresh()}x@example.com"

    def secret(self):
        return f"zqsecret{self.fresh()}x"

    def commission(self):
        self._commissions.add(commission := f"7{self.fresh() % 1000:03}7")
        return commission

    def markers_in(self, shown):
        """A sum that only happens to look like a commission's marker is none."""
        return {each for each in markers(shown) if not each.startswith("7") or each in self._commissions}

    def read(self):
        """Every row that the checks need, as plain values and without the product's queries."""
        with self.database.engine.connect() as connection:
            self.rows = {name: connection.execute(query).mappings().all() for name, query in self._queries.items()}
        self.rows = {name: [dict(row) for row in rows] for name, rows in self.rows.items()}
        for row in (*self.rows["viewings"], *self.rows["offers"]):
            row["listing_id"] = row.get("listing_id") or row["property_id"]

    def every_byte(self):
        """Of a server's database only the rows can be read."""
        if file := self.database.file:
            return b"".join(each.read_bytes() for each in file.parent.rglob("*") if each.is_file()).decode(
                errors="ignore"
            )
        with self.database.engine.connect() as connection:
            return str([connection.execute(select(table)).all() for table in Base.metadata.sorted_tables])

    def mails_to_clients(self):
        outbox = metadata().tables["outbox"]
        with self.database.engine.connect() as connection:
            mails = connection.scalars(select(outbox.c.post).where(outbox.c.via == "mail").order_by(outbox.c.id))
            return [each for each in mails if markers(each["to"])]

    def new_notices(self):
        """(user id, text) of each since this was last asked."""
        outbox = metadata().tables["outbox"]
        new = select(outbox.c.id, outbox.c.address, outbox.c.post).where(outbox.c.id > self._last_post)
        with self.database.engine.connect() as connection:
            found = connection.execute(new).all()
        self._last_post = max((each.id for each in found), default=self._last_post)
        return [(each.address["channel"], to_json(each.post)) for each in found if each.post["kind"] == "notice"]

    def member(self, person):
        return next(row for row in self.rows["members"] if row["user_id"] == person.id)

    def upload(self, name, content):
        with self.database.transaction(self.org_id) as db:
            return documents.keep_upload(db, name, content)

    def caller(self, person):
        return Caller(person.id, POLICY)

    def run(self, caller, work):
        while True:
            try:
                with self.database.transaction(self.org_id) as db:
                    return work(db)
            except ErrandNeeded as needed:
                asyncio.run(caller.errands.run(needed.errand, self))

    def use(self, person, name, /, **arguments):
        """Approves whatever is proposed. Gives the result's JSON with its card's facts, and all that was shown."""
        caller, cards = self.caller(person), []

        def work(db):
            try:
                outcome = invoke(db, caller, discover().find(name), arguments, Consent(before_applying=cards.append))
            except Refusal as refusal:
                db.rollback()
                outcome = refusal
            assert not isinstance(outcome, Proposal)
            views = [each.view().stored("en") for each in (*cards, outcome)]
            return outcome.as_json() | {"card": cards[0].facts if cards else {}}, to_json([outcome.as_json(), views])

        return self.run(caller, work)

    async def get(self, url, **_limits):
        if url == CALENDAR:
            return Page(b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n", "text/calendar")
        return Page(self.linked.content, "text/csv", "linked.csv")
