"""Look-ups, lists and reports as the firm's clients and viewings grow tenfold."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from datetime import date, timedelta
from functools import partial
from itertools import product
from random import Random

from bot.cli import sample
from store.engine.database import Database
from tests.benchmarks.report import interleaved, ms, row, table
from tests.benchmarks.stage import peak_megabytes
from tests.fakes.slack_objects import Person
from tests.firm import HALA, Clock, Desk

COUNTS = (5_000, 50_000)
FIRST_NAMES = ("Basma", "Shady", "Engy", "Ramy", "Yara", "Mazen", "Abeer", "Fady")
LAST_NAMES = ("Adel", "Samir", "Nabil", "Fouad", "Zaki")
AGENTS = [Person(f"U{number}", " ".join(name)) for number, name in enumerate(product(FIRST_NAMES, LAST_NAMES))]
ASKED = {
    "A client by phone": ("get_customer", {"customer": "01010000042"}),
    "A client by name": ("get_customer", {"customer": "Hany Lotfy"}),
    "Hot clients": ("list_customers", {"stage": "hot"}),
    "An agent's silent clients": ("list_customers", {"silent_days": 14, "agent": "<@U1>"}),
    "Who would want a flat": ("list_customers", {"for_property": "S1001"}),
    "Who would want a flat that a sixth of them do": ("list_customers", {"for_property": "S1049"}),
    "A day's viewings": ("list_viewings", {"day": "2026-12-20"}),
    **{f"Report: {about}": ("get_report", {"about": about}) for about in ("pipeline", "sources", "agents")},
}


def clients_csv(count):
    chance = Random(1)
    lines = ["Client,Phone,Budget,Areas,Request,Stage,Source,Agent,Last comment,Comment date"]
    for number in range(count):
        name = f"{chance.choice(FIRST_NAMES)} {chance.choice(LAST_NAMES)}" if number else "Hany Lotfy"
        areas = chance.choice(("Smouha", "Maadi / New Cairo", "Zayed"))
        wishes = f"{chance.randint(2, 30)}M,{areas},{chance.randint(1, 4)} beds"
        stage = chance.choice(("New", "Hot", "Follow up", "Lost"))
        source = chance.choice(("Facebook", "OLX", "Referral"))
        called = date(2027, 1, 3) - timedelta(chance.randrange(700))
        lines.append(
            f"{name},010{10_000_000 + number},{wishes},{stage},{source},{chance.choice(AGENTS).name},Called,{called}"
        )
    return "\n".join(lines)


def viewings_csv(clients):
    """Two each, over two years."""
    chance, lines = Random(2), ["Date,Time,Phone,Client,Unit code,Agent,Status"]
    for number in range(2 * clients):
        day = date(2027, 1, 3) - timedelta(chance.randrange(700))
        who = f"010{10_000_000 + number // 2},,S{1001 + chance.randrange(360)},{chance.choice(AGENTS).name}"
        lines.append(f"{day},{chance.randint(13, 19)}:00,{who},Done")
    return "\n".join(lines)


def import_clients(url, count):
    with closing(Database(url, Clock())) as database:
        desk, *_ = (Desk(database, person) for person in (HALA, *AGENTS))
        desk.load(sample.listings_csv())
        sheet, began = clients_csv(count), time.perf_counter()
        assert desk.load(sheet, "clients.csv")["new"] == count
        return time.perf_counter() - began, peak_megabytes("self")


def main():
    with ExitStack() as stack:
        folder, desks = stack.enter_context(tempfile.TemporaryDirectory()), []
        table("Clients", "Import", "Its memory", "Viewings", "Import")
        for count in COUNTS:
            url = f"sqlite:///{folder}/{count}.db"
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
                seconds, memory = apart.submit(import_clients, url, count).result()
            desks.append(Desk(stack.enter_context(closing(Database(url, Clock()))), HALA))
            began = time.perf_counter()
            viewings = desks[-1].load(viewings_csv(count), "viewings.csv")["new"]
            row(count, f"{seconds:.1f} s", f"{memory} MB", viewings, f"{time.perf_counter() - began:.1f} s")
        table("A manager asks for", *(f"{count:,} clients" for count in COUNTS), "Ratio")
        for label, (tool, arguments) in ASKED.items():
            asks = [partial(desk, tool, **arguments) for desk in desks]
            assert not [answer for ask in asks if "error" in (answer := ask())]
            few, many = interleaved(*asks, rounds=30)
            row(label, ms(few), ms(many), f"{many / few:.1f}")
