"""Import and search as the stock grows, beside bare csv and hand-written SQL."""

import csv
import multiprocessing
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

from bot.cli import sample
from bot.cli.main import collect_garbage_seldom
from store.engine.database import Database
from tests.benchmarks.report import interleaved, ms, row, table
from tests.benchmarks.stage import peak_megabytes
from tests.firm import HALA, Desk

BARE_INSERT = """INSERT INTO properties
(ref, type, purpose, price_mills, bedrooms, bathrooms, size, district, city, description, listed, floor,
 compound, down_payment, years, delivery, org_id, status, currency, period, words, revision)
VALUES (?,?,?,?,?,?,?,?,?,?,?,?, ?,?,?,?, 1, 'available', 'EGP', '', '', 0)"""
FOR_SALE = "org_id = 1 AND status = 'available' AND purpose = 'sale' AND currency = 'EGP' AND period = ''"
SEARCHES = [
    (
        {"city": "Alexandria", "type": "apartment", "bedrooms": 3, "max_price": 3_000_000},
        "price_mills <= 3000000000 AND city = 'Alexandria' AND type = 'apartment' AND bedrooms = 3",
    ),
    (
        {"bedrooms": 3, "max_down_payment": 500_000, "max_monthly": 50_000, "delivery_by": 2028, "max_floor": 6},
        "bedrooms = 3 AND down_mills <= 5e8 AND monthly_mills <= 5e7 AND delivery_year <= 2028 AND floor <= 6",
    ),
]


def with_plans(sheet):
    """Two listings in three get a compound and a plan."""
    header, *rows = sheet.decode().splitlines()
    chance = Random(3)

    def terms():
        plan = f"{chance.choice((5, 10, 20))}%,{chance.randint(5, 10)}"
        return f"Court {chance.randrange(50)},{plan},{chance.randint(2027, 2030)}"

    rows = [f"{row},{terms() if at % 3 else ',,,'}" for at, row in enumerate(rows)]
    return "\n".join([f"{header},Compound,Down payment,Years,Delivery", *rows]).encode()


def main():
    table(
        "Listings",
        "Import",
        "Bare csv",
        "Ratio",
        "Import's memory",
        "Search",
        "Hand-written SQL",
        "Ratio",
        "By plan",
        "SQL",
        "Ratio",
    )
    for count in (10_000, 100_000, 500_000):
        with tempfile.TemporaryDirectory() as folder:
            sheet, ours, bare = (Path(folder, name) for name in ("stock.csv", "simsar.db", "bare.db"))
            sheet.write_bytes(with_plans(sample.listings_csv(count)))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
                imported, memory = apart.submit(import_sheet, sheet, ours).result()
            floor, searches = import_bare(sheet, bare), [search(ours, *each) for each in SEARCHES]
            row(
                *(count, f"{imported:.2f} s", f"{floor:.2f} s", f"{imported / floor:.1f}", f"{memory} MB"),
                *(cell for ours, by_hand in searches for cell in (ms(ours), ms(by_hand), f"{ours / by_hand:.1f}")),
            )


def import_sheet(sheet, file):
    collect_garbage_seldom()  # As every command does.
    with closing(Database(f"sqlite:///{file}")) as database:
        desk, began = Desk(database, HALA), time.perf_counter()
        assert desk.load(sheet.read_bytes())["unusable"] == 0
        return time.perf_counter() - began, peak_megabytes("self")


def import_bare(sheet, file):
    with closing(Database(f"sqlite:///{file}")) as database:
        Desk(database, HALA)
    began = time.perf_counter()
    with sheet.open(newline="") as text, closing(sqlite3.connect(file)) as connection, connection:
        next(rows := csv.reader(text))
        connection.executemany(BARE_INSERT, rows)
    return time.perf_counter() - began


def search(file, wanted, conditions):
    matching = f"FROM properties WHERE {FOR_SALE} AND {conditions}"
    with closing(Database(f"sqlite:///{file}")) as database, closing(sqlite3.connect(file)) as connection:
        desk = Desk(database, HALA)

        def by_tool():
            found = desk("search_properties", **wanted, purpose="sale")
            return found["total"], [each["price"] * 1000 for each in found["results"]]

        def by_hand():
            [(total,)] = connection.execute(f"SELECT count(*) {matching}")
            page = connection.execute(f"SELECT price_mills, * {matching} ORDER BY price_mills LIMIT 5")
            return total, [each[0] for each in page]

        assert by_tool() == by_hand()
        return interleaved(by_tool, by_hand)
