"""Deals that were stored before there was a ledger."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest
from sqlalchemy import text

from store.brokerage.ledger import Entry, ShareLine
from store.engine import backup
from store.engine.database import Database, connect
from tests.firm import HALA, MONA, Clock, Desk
from tests.store import released

COLLECTED = "UPDATE deals SET status = 'collected', collected_at = '2027-02-28 22:30:00.000000'"  # 1 March in Cairo.


@pytest.fixture
def url(new_database):
    with new_database(furnished=False) as made:
        yield made


def opened(url):
    clock = Clock()
    clock.set("2027-04-01 10:00")
    return closing(Database(url, clock))


def second_release(url, folder, statement):
    released.fill_as_the_second(url, folder)
    with (engine := connect(url)).begin() as connection:
        connection.execute(text(statement))
    engine.dispose()


def restored(url, folder, file):
    with backup.checked(file, folder) as copy:
        backup.restore(copy.engine, engine := connect(url), folder, lambda _fraction: None)
    engine.dispose()


@pytest.mark.parametrize("is_a_backup", [False, True])
def test_a_collected_deal_has_one_receipt_on_its_day_and_keeps_its_shares(url, tmp_path, is_a_backup):
    file = released.second_backup(tmp_path)
    [old] = released.contents(f"sqlite:///{file}")["deals"]
    if is_a_backup:
        with closing(sqlite3.connect(file)) as raw, raw:
            raw.execute(COLLECTED)
            raw.execute("UPDATE backup_seal SET checksum = ?", [backup._checksum(raw)])
        restored(url, tmp_path, file)
    else:
        second_release(url, tmp_path, COLLECTED)
    with opened(url) as database:
        hala = Desk(database, HALA)
        closed, receipt = hala.rows(Entry)
        assert (closed.deals, closed.commission_mills) == (1, old["commission_mills"])
        assert (receipt.day, receipt.moved_mills) == (date(2027, 3, 1), old["commission_mills"] + old["vat_mills"])
        [deal] = hala("list_deals")["results"]
        assert (deal["status"], deal["collected"], deal["outstanding"]) == ("collected", deal["commission"], 0)
        stored = [old[name] / 1000 for name in ("agent_mills", "holder_mills", "firm_mills") if old[name]]
        assert [each["amount"] for each in deal["shares"]] == [each["released"] for each in deal["shares"]] == stored
        assert hala("record_payment", kind="paid_out", agent=MONA.name)["amount"] == old["agent_mills"] / 1000
        payout = hala.rows(Entry)[-1]
        assert (payout.commission_mills, payout.collected_mills, payout.deals) == (0, 0, 0)
        assert [each.earned_mills for each in hala.rows(ShareLine) if each.entry_id == payout.id] == [0]


def test_a_deal_that_was_due_is_corrected_on_the_terms_that_it_had(url, tmp_path):
    second_release(url, tmp_path, "UPDATE orgs SET agent_share = 1, vat = 1")
    with opened(url) as database:
        hala = Desk(database, HALA)
        [before] = hala("list_deals")["results"]
        after = hala("update_deal", deal=before["id"], price=2 * before["price"])
        assert (after["outstanding"], after["vat"]) == (2 * before["commission"], 2 * before["vat"])
        assert [each["amount"] for each in after["shares"]] == [2 * each["amount"] for each in before["shares"]]


def test_a_deal_that_fell_through_is_in_no_month(url, tmp_path):
    second_release(url, tmp_path, "UPDATE deals SET status = 'fell_through'")
    with opened(url) as database:
        hala = Desk(database, HALA)
        assert (hala.rows(Entry), hala("list_deals")["results"][0]["outstanding"]) == ([], 0)


def test_the_first_releases_database_takes_a_deal_and_its_money(url):
    released.fill(url)
    with opened(url) as database:
        hala = Desk(database, HALA)
        deal = hala("close_deal", property="S1003", customer="Sara", price=2_000_000, commission="2%")
        assert hala("record_payment", deal=deal["id"], amount=10_000)["outstanding"] == 30_000
