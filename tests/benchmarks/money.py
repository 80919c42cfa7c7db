"""The reports, as the firm's deals and payments grow tenfold over the same ten years."""

import tempfile
from collections import defaultdict
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from random import Random
from time import perf_counter, process_time

import psycopg
from sqlalchemy import text

from bot.cli import sample
from store.brokerage.customers import Customer
from store.brokerage.deals import Deal, Part, Share
from store.brokerage.ledger import OF_A_DEAL, OF_A_SHARE, Entry, ShareLine
from store.brokerage.listings import Listing
from store.engine.database import Database
from store.firm.members import Member
from tests import postgres
from tests.benchmarks.clients import AGENTS, clients_csv
from tests.benchmarks.report import interleaved, ms, row, table
from tests.firm import HALA, Clock, Desk

COUNTS = (5_000, 50_000)
PAYMENTS_A_DEAL = 4
TODAY, DAYS = date(2027, 1, 28), 3650
DEVELOPERS = [f"Developer {number}" for number in range(25)]
LAST_MONTH = {"day": "2026-12-01", "until": "2026-12-31"}
ASKED = {
    "This month": {},
    "Last month": LAST_MONTH,
    "This month against last": {"against": "2026-12-01"},
    "One agent's month": {"agent": "<@U1>"},
    "Who owes us": {"about": "owed"},
    "Who owes on one agent's deals": {"about": "owed", "agent": "<@U1>"},
    "What to pay each agent": {"about": "payouts"},
    "One agent's statement": {"about": "payouts", "agent": "<@U1>"},
    "VAT for last quarter": {"about": "vat", "day": "2026-10-01", "until": "2026-12-31"},
    "Each agent's week": {"about": "agents"},
    "Last quarter": {"day": "2026-10-01", "until": "2026-12-31"},
    "Last year": {"day": "2026-01-01", "until": "2026-12-31"},
}


class Books:
    """The rows that the tools would have written, made in bulk."""

    def __init__(self, agents, listings, clients):
        self.rows, self.payments = defaultdict(list), 0
        self._chance, self._agents, self._listings, self._clients = Random(1), agents, listings, clients

    def add_a_deal(self, closed_on):
        """It is paid in two or three parts, two months apart, and its agent some days after each. Some never pay."""
        chance = self._chance
        unit, agent = 1000 * chance.randrange(300, 3000), chance.choice(self._agents)  # A 300th of its commission.
        kind, period = chance.choice((("sale", ""), ("sale", ""), ("letting", "month")))
        dated = {"currency": "USD" if chance.random() < 0.05 else "EGP", "period": period}
        price, commission, vat = 12_000 * unit, 300 * unit, 42 * unit
        deal = self._add(Deal, **dated, kind=kind, agent_id=agent, price_mills=price, commission_mills=commission)
        deal |= {"listing_id": chance.choice(self._listings), "customer_id": chance.choice(self._clients)}
        deal |= {"closed_at": datetime.combine(closed_on, time(10), UTC), "vat_mills": vat, "collected_mills": 0}
        whose = {"deal_id": deal["id"], "currency": deal["currency"]}
        dated |= whose | {"deal_kind": kind}
        shares = [
            self._add(Share, **whose, role=role, member_id=member, amount_mills=cut * unit, rate="", portion=100)
            for role, member, cut in (("agent", agent, 120), ("firm", None, 180))
        ]
        for share in shares:
            share |= {"released_mills": 0, "paid_mills": 0}
        credit = {"deals": 1, "price_mills": price, "commission_mills": commission}
        earned = [{"earned_mills": each["amount_mills"]} for each in shares]
        self._enter(dated, closed_on, "closed", credit | {"vat_mills": vat}, shares, [credit | earned[0], earned[1]])
        developer, count = chance.choice((None, chance.choice(DEVELOPERS))), 3 if chance.random() < 0.12 else 2
        payer = {"payer": "developer" if developer else "buyer", "payer_name": developer}
        for number in range(count):
            due_on, net, tax = closed_on + timedelta(60 * number), commission // count, vat // count
            paid_on = due_on + timedelta(chance.randrange(45))
            is_paid = paid_on <= TODAY and chance.random() > 0.01
            left = {"owed_mills": 0 if is_paid else net + tax, "outstanding_mills": 0 if is_paid else net}
            amounts = {"commission_mills": net, "vat_mills": tax, **left}
            self._add(Part, **whose, **payer, **amounts, due_on=due_on, ages_from=due_on)
            if is_paid:
                deal["collected_mills"] += net
                self._pay(dated, paid_on, payer["payer"], net, tax, shares)
        deal["status"] = "collected" if deal["collected_mills"] == commission else "due"

    def _pay(self, dated, day, payer, net, tax, shares):
        cut = net * 2 // 5
        came_in = {"collected_mills": net, "collected_vat_mills": tax, "moved_mills": net + tax, "payer": payer}
        released = [{"collected_mills": net, "released_mills": cut}, {"released_mills": net - cut}]
        self._enter(dated, day, "received", came_in, shares, released)
        if (later := day + timedelta(self._chance.randrange(30))) <= TODAY:
            self._enter(dated, later, "paid_out", {"moved_mills": -cut}, shares[:1], [{"paid_mills": cut}])

    def _enter(self, dated, day, kind, figures, shares, changes):
        nothing = dict.fromkeys((*OF_A_DEAL, "moved_mills"), 0) | {"payer": None}
        entry = self._add(Entry, **dated, day=day, kind=kind, **nothing | figures)
        self.payments += kind != "closed"
        for share, change in zip(shares, changes, strict=True):
            whose = {"share_id": share["id"], "role": share["role"], "member_id": share["member_id"]}
            self._add(
                ShareLine, **dated, **whose, day=day, entry_id=entry["id"], **dict.fromkeys(OF_A_SHARE, 0) | change
            )
            for name in ("released_mills", "paid_mills"):
                share[name] += change.get(name, 0)

    def _add(self, table, **values):
        self.rows[table].append({"id": len(self.rows[table]) + 1, **values})
        return self.rows[table][-1]


def open_firm(stack, url, deals):
    clock = Clock()
    clock.set(f"{TODAY}T09:00")
    database = stack.enter_context(closing(Database(url, clock)))
    desk, *_agents = (Desk(database, person) for person in (HALA, *AGENTS))
    desk("update_settings", currency="EGP")
    desk.load(sample.listings_csv())
    desk.load(clients_csv(deals // 5), "clients.csv")
    desk("set_target", amount=10_000_000, day="2017-01-01")
    books = Books(*([each.id for each in desk.rows(table)] for table in (Member, Listing, Customer)))
    for number in range(deals):
        books.add_a_deal(TODAY - timedelta((deals - 1 - number) * DAYS // deals))
    assert books.payments >= PAYMENTS_A_DEAL * deals
    with database.transaction(desk.org_id) as db:
        db.allow_slow_work()
        db.update(Customer, added_at=Customer.touched_at)  # Or they would all have come this week.
        if db.is_postgres:  # To check each foreign key would take minutes.
            db.execute(text("SET LOCAL session_replication_role = replica"))
        for each in (Deal, Share, Part, Entry, ShareLine):
            db.insert(each, *books.rows[each])
    if not database.file:  # As autovacuum would have by then.
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
    return desk


def measure(engine, desks, clock):
    table(f"On {engine}", *(f"{count:,} deals" for count in COUNTS), "Ratio")
    for label, arguments in ASKED.items():
        asks = [partial(desk, "get_report", **arguments) for desk in desks]
        assert all(ask()["results"] for ask in asks)
        few, many = interleaved(*asks, rounds=30, pick=min, clock=clock)
        row(label, ms(few), ms(many), f"{many / few:.1f}")


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        measure("SQLite", [open_firm(stack, f"sqlite:///{folder}/{count}.db", count) for count in COUNTS], process_time)
    with ExitStack() as stack:
        urls = [stack.enter_context(postgres.cluster(durable=False)).url for _count in COUNTS]
        measure(
            "PostgreSQL", [open_firm(stack, url, count) for url, count in zip(urls, COUNTS, strict=True)], perf_counter
        )
