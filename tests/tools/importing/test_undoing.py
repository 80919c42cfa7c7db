"""Undoing imports, in any order and among edits by hand."""

import json
from contextlib import closing
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from store.brokerage.customers import Alias, Customer
from store.brokerage.imports import Import
from store.brokerage.listings import Listing
from store.brokerage.notes import CustomerNote
from store.brokerage.prices import PriceChange
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.outbox import OutboxEntry
from store.engine.database import Database, connect
from store.firm.members import Member
from tests.firm import HALA, NORA, Clock, Desk
from tests.store import released
from tests.store.released.fill_0007 import SHEET
from tests.tools.importing.test_merging import ADEL, B_IS_CHEAPER, CLIENTS, HANY, STOCK, VIEWINGS, client, listing, sell

TABLES = (Listing, Customer, Viewing, CustomerNote, Alias, PriceChange, Reminder, Member)


def the_firm(desk):
    def cells(row):
        return {name: getattr(row, name) for name in row.__table__.c.keys()}  # noqa: SIM118

    return {table.__name__: list(map(cells, desk.rows(table))) for table in TABLES}


def undo(desk, import_id):
    done = desk("undo_import", id=import_id)
    assert "error" not in done, done
    return done


def test_an_undo_at_once_leaves_the_rows_as_they_were_and_the_file_can_be_imported_again(boss):
    boss("update_settings", lead_channel="C0LEADS99")
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv"), boss.load(VIEWINGS, "viewings.csv")
    clients = f"""Client,Mobile,Email,Status,Agent,Notes
Hany Lotfy,{HANY},hany@example.com,Contacted,Mona Fathy,Has a cat
Rasha Amin,01550001112,,Lost,Mona Fathy,
Adel Sami,{ADEL},adel@example.com,Hot,Karim Nabil,
Salma Fawzy,01001112223,,Contacted,Somebody Else,Call late
Nour Hassan,01001112224,,,,
"""
    stock = STOCK.replace(*B_IS_CHEAPER).replace("C,villa", "D,villa")
    viewings = f"{VIEWINGS}2027-01-08,17:00,Adel Samy,{ADEL},B,Confirmed\n"
    for name, content in {"clients.csv": clients, "stock.csv": stock, "viewings.csv": viewings}.items():
        before, counts = the_firm(boss), []
        for _again in range(2):
            done = boss.load(content, name, withdraw=True)
            counts.append((done["new"], done["changed"]))
            assert the_firm(boss) != before
            assert undo(boss, done["id"])["kept"] == []
            assert the_firm(boss) == before
        assert counts[0] == counts[1]
    assert "No longer on offer" in str(vars(boss.rows(OutboxEntry)[-1]))


def test_an_undo_leaves_a_client_who_has_a_reminder(boss):
    done = boss.load(CLIENTS, "clients.csv")
    assert "error" not in boss("set_reminder", text="Ring Hany Lotfy", day="friday", time="10:00")
    assert undo(boss, done["id"])["kept"] == ["Hany Lotfy"]
    assert [each.customer_id for each in boss.rows(Reminder)] == [client(boss).id]


def test_an_undo_relists_no_home_whose_deal_stands(boss):
    boss.load(STOCK)
    done = boss.load(STOCK.replace("9000000,Available", "9000000,Reserved"))
    sell(boss, "C")
    undo(boss, done["id"])
    assert listing(boss, "C").status == "sold"


def test_an_undo_gives_back_no_phone_that_is_now_somebody_elses(boss):
    boss.load(CLIENTS, "clients.csv")
    done = boss.load(CLIENTS.replace(HANY, "01550001112"), "clients.csv")
    boss("create_customer", name="Salma Fawzy", phone=HANY)
    assert (undo(boss, done["id"])["kept"], client(boss).phone) == (["Hany Lotfy"], "+201550001112")


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_viewings_and_what_they_are_of_are_undone_in_any_order(boss, order):
    before = the_firm(boss)
    done = [boss.load(STOCK), boss.load(CLIENTS, "clients.csv"), boss.load(VIEWINGS, "viewings.csv")]
    for at in order:
        undo(boss, done[at]["id"])
    assert the_firm(boss) == before


def test_a_sheets_new_address_does_not_keep_an_imported_viewing_from_its_undo(boss):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv")
    diary = boss.load(VIEWINGS, "viewings.csv")
    boss.load(STOCK.replace("2,Maadi", "2,Dokki"))
    assert [each.sequence for each in boss.rows(Viewing)] == [1]
    undo(boss, diary["id"])
    assert not boss.rows(Viewing)


def test_undoing_the_older_import_first_keeps_the_later_ones_word(boss):
    boss.load(STOCK)
    older, later = (boss.load(STOCK.replace("2000000", price))["id"] for price in ("1900000", "1800000"))
    undo(boss, older)
    assert listing(boss, "B").price == 1_800_000
    undo(boss, later)
    assert listing(boss, "B").price == 2_000_000


def test_what_is_undone_of_a_linked_sheet_stays_so_until_it_is_edited_again(boss, linked):
    def prices():
        return {each.ref: each.price // 1000 for each in boss.rows(Listing)}

    linked(STOCK)
    edited = STOCK.replace(*B_IS_CHEAPER) + "D,flat,1,Maadi,EGP 700000,Available,\n"
    linked(edited)
    undo(boss, boss.rows(Import)[-1].id)
    linked(edited := edited.replace("1000000", "990000"))
    assert prices() == {"A": 990, "B": 2000, "C": 9000}
    linked(edited.replace("1900000", "1950000").replace("700000", "710000"))
    assert prices() == {"A": 990, "B": 1950, "C": 9000, "D": 710}


_REPRICED = {"table": "properties", "ref": "S1006", "before": {"price_mills": 6e9}, "after": {"price_mills": 5.5e9}}
_A_PRICE_ON_RECORD = """INSERT INTO audit (org_id, at, tool, asked_by, approved_by, facts, changes)
    SELECT org_id, at, 'update_property', asked_by, asked_by, facts, :changes FROM audit ORDER BY id DESC LIMIT 1"""


@pytest.fixture
def upgraded(new_database, tmp_path):
    """The second release's firm. Its second import lowered S1007, and it has since sold S1005 and repriced S1006."""
    with new_database(furnished=False) as url:
        released.fill_as_the_second(url, tmp_path)
        engine = connect(url)
        with engine.begin() as connection:
            connection.execute(text("UPDATE properties SET price_mills = 5500000000 WHERE ref = 'S1006'"))
            connection.execute(text(_A_PRICE_ON_RECORD), {"changes": json.dumps([_REPRICED])})
        engine.dispose()
        with closing(Database(url, Clock())) as database:
            yield Desk(database, HALA)


def test_a_releases_imports_can_be_undone(upgraded):
    first, second, _linked = upgraded.rows(Import)
    assert undo(upgraded, first.id)["kept"] == ["S1001", "S1003", "S1004", "S1005", "S1006", "S1007"]
    assert undo(upgraded, second.id)["removed"] == 1


def test_a_releases_change_can_be_undone(upgraded):
    assert undo(upgraded, upgraded.rows(Import)[1].id)["restored"] == 1
    assert listing(upgraded, "S1007").price == 7_000_000


def test_a_releases_sheet_merges_rightly(upgraded):
    done = upgraded.load(SHEET.replace("EGP 7000000", "EGP 6900000").replace("EGP 2000000", "EGP 1900000"))
    assert (done["new"], done["changed"], listing(upgraded, "S1005").status) == (0, 1, "sold")
    assert (done["differences"], listing(upgraded, "S1006").price) == (1, 5_500_000)


_PHONES = {"Hany Lotfy": HANY, "Adel Samy": ADEL}
_sheets = st.dictionaries(st.sampled_from([0, 1]), st.sampled_from([1, 2, 3]), min_size=1)
_steps = st.one_of(
    st.tuples(st.sampled_from(["stock", "clients"]), _sheets, st.sampled_from(["a", "b"])),
    st.tuples(st.just("edit"), st.sampled_from(["stock", "clients"]), st.sampled_from([0, 1])),
    st.tuples(st.just("undo"), st.integers(0, 5), st.none()),
)


def _sheet(kind, rows):
    if kind == "stock":
        return "\n".join(["Code,Type,Price", *(f"L{at},flat,EGP {n}000000" for at, n in rows.items())])
    people, stages = list(_PHONES.items()), ("", "Contacted", "Lost", "Won")
    lines = (f"{','.join(people[at])},c{at}{n}@example.com,{stages[n]},Note {n}" for at, n in rows.items())
    return "\n".join(["Client,Mobile,Email,Status,Notes", *lines])


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
@settings(max_examples=40)
@given(steps=st.lists(_steps, min_size=3, max_size=9), order=st.randoms(use_true_random=False))
def test_imports_edits_and_undos_in_any_order(new_database, steps, order):
    """What a person has set always stands, a repeated import does nothing, and in the end only their work is left."""
    with new_database() as url, closing(Database(url, Clock())) as database:
        desk = Desk(database, NORA)
        desk.load(_sheet("stock", {0: 9})), desk.load(_sheet("clients", {0: 1}), "first.csv")
        start, standing, by_hand = the_firm(desk), [], set()

        def values():
            prices = {("stock", int(each.ref[1])): each.price for each in desk.rows(Listing)}
            return prices | {("clients", list(_PHONES).index(each.name)): each.email for each in desk.rows(Customer)}

        def edited():
            return {(kind, at): 555_000 if kind == "stock" else f"own{at}@example.com" for kind, at in by_hand}

        first_values = values()
        for action, what, which in steps:
            if action == "undo" and standing:
                undo(desk, standing.pop(what % len(standing)))
            elif action == "edit" and (what, which) in values():
                by_hand.add((what, which))
                if what == "stock":
                    desk("update_property", property=f"L{which}", price=555_000)
                else:
                    desk("update_customer", customer=list(_PHONES)[which], email=f"own{which}@example.com")
            elif action in ("stock", "clients"):
                standing.append(desk.load(_sheet(action, what), f"{action}-{which}.csv")["id"])
                once, again = the_firm(desk), desk.load(_sheet(action, what), f"{action}-{which}.csv")
                assert (the_firm(desk), again.get("differences")) == (once, None)
            assert values().items() >= edited().items()
        order.shuffle(standing)
        for each in standing:
            undo(desk, each)
        assert values() == first_values | edited()
        assert by_hand or the_firm(desk) == start
