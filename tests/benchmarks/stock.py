"""Import and search as the stock grows, beside bare csv and hand-written SQL."""

import csv
import multiprocessing
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from store.engine.database import Database
from tests.benchmarks.report import interleaved, ms, row, table
from tests.benchmarks.stage import peak_megabytes
from tests.firm import HALA, Desk
from tools.firm import sample

BARE_INSERT = """INSERT INTO properties
(ref, type, purpose, price_mills, bedrooms, bathrooms, size, district, city, description, listed, extra_json,
 org_id, status, currency, period, words, revision)
VALUES (?,?,?,?,?,?,?,?,?,?,?,?, 1, 'available', 'EGP', '', '', 0)"""
MATCHING = """FROM properties WHERE org_id = 1 AND status = 'available' AND purpose = 'sale' AND currency = 'EGP'
AND period = '' AND price_mills <= 3000000000 AND city = 'Alexandria' AND type = 'apartment' AND bedrooms = 3"""


def main():
    table("Listings", "Import", "Bare csv", "Ratio", "Import's memory", "Search", "Hand-written SQL", "Ratio")
    for count in (10_000, 100_000, 500_000):
        with tempfile.TemporaryDirectory() as folder:
            sheet, ours, bare = (Path(folder, name) for name in ("stock.csv", "simsar.db", "bare.db"))
            sheet.write_bytes(sample.listings_csv(count))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
                imported, memory = apart.submit(import_sheet, sheet, ours).result()
            floor, (searched, by_hand) = import_bare(sheet, bare), search(ours)
            row(
                *(count, f"{imported:.2f} s", f"{floor:.2f} s", f"{imported / floor:.1f}", f"{memory} MB"),
                *(ms(searched), ms(by_hand), f"{searched / by_hand:.1f}"),
            )


def import_sheet(sheet, file):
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


def search(file):
    with closing(Database(f"sqlite:///{file}")) as database, closing(sqlite3.connect(file)) as connection:
        desk = Desk(database, HALA)

        def by_tool():
            found = desk(
                "search_properties",
                city="Alexandria",
                type="apartment",
                bedrooms=3,
                max_price=3_000_000,
                purpose="sale",
            )
            return found["total"], [each["price"] * 1000 for each in found["results"]]

        def by_hand():
            [(total,)] = connection.execute(f"SELECT count(*) {MATCHING}")
            page = connection.execute(f"SELECT price_mills, * {MATCHING} ORDER BY price_mills LIMIT 5")
            return total, [each[0] for each in page]

        assert by_tool() == by_hand()
        return interleaved(by_tool, by_hand)
