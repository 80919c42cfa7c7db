"""Sheets of running tenancies."""

from datetime import date, timedelta

import pytest

from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.brokerage.reminders import Reminder
from store.brokerage.tenancies import Tenancy
from tests.fakes.slack_objects import Person
from tests.firm import Desk
from tools.customers.erasure import Erasure
from tools.imports import exports
from tools.kit.invoke import Caller
from tools.team import directory
from tools.tenancies.contract import Contract

SHEET = """Building,Unit,Tenant,Mobile,Landlord,Start Date,End Date,Annual Rent,Cheques,Agent
Marina Gate,1204,Priya Nair,+971501110001,Layla Haddad,2026-03-01,2027-02-28,100000,4,Mona Fathy
Marina Gate,905,John Carter,+971501110002,Layla Haddad,2026-09-15,2027-09-14,80000,2,Karim Nabil
"""


@pytest.fixture(autouse=True)
def _dubai(boss):
    boss("update_settings", currency="AED", timezone="Asia/Dubai")


def sixty():
    lines = [
        "كشف عقود الإيجار السارية",
        "",
        "المبنى,رقم الوحدة,اسم المستأجر,جوال المستأجر,المالك,بداية العقد,نهاية العقد,"
        "الإيجار السنوي,عدد الشيكات,التأمين,رقم إيجاري",
    ]
    spellings = ("{:%Y-%m-%d}", "{:%d/%m/%Y}", "{:%d %b %Y}")
    for at in range(60):
        starts = date(2026, 2, 1) + timedelta(5 * at)
        days = [
            spellings[(at + shift) % 3].format(each)
            for shift, each in enumerate((starts, starts.replace(2027) - timedelta(1)))
        ]
        people = (f"مستأجر {'ابجدهوزحطي'[at % 10]}{'كلمنسع'[at // 10]}", f"05011100{at:02}", "ليلى حداد")
        figures = (f'"{60_000 + 1001 * at:,}"', (1, 2, 4, 6, 12)[at % 5], 5000, f"01202600{at:02}")
        lines.append(",".join(map(str, (f"برج {'الندى' if at % 2 else 'الريم'}", 101 + at, *people, *days, *figures))))
    return "\n".join(lines)


def exported(desk, path):
    with desk.database.transaction(desk.org_id) as db:
        exports.write(Caller(desk.person.id, desk.policy).context(db), "tenancies", path)
    return path.read_bytes()


def contracts(desk):
    return [(each.listing.ref, each.customer.phone, Contract.of(each).cells()) for each in desk.rows(Tenancy)]


def own_rows(desk):
    return [len(desk.rows(table)) for table in (Tenancy, Listing, Customer)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.slow
def test_sixty_import_export_and_import_back_the_same(boss, database, tmp_path, suffix):
    done = boss.load(sixty(), "عقود.csv")
    assert (done["tenancies"], done["unusable"], own_rows(boss)) == (60, 0, [60, 60, 60])
    assert ({each.status for each in boss.rows(Listing)}, {each.stage for each in boss.rows(Customer)}) == (
        {"rented"},
        {"won"},
    )
    assert [(each.starts, each.rent_mills) for each in boss.rows(Tenancy)] == [
        (date(2026, 2, 1) + timedelta(5 * at), (60_000 + 1001 * at) * 1000) for at in range(60)
    ]
    boss("renew_tenancy", tenancy=2, rent="70000.50")
    boss("end_tenancy", tenancy=60, day="2027-05-31")
    boss("update_cheque", cheque=boss("list_cheques")["results"][0]["id"], status="replaced", number="007", bank="ADCB")
    before, file = contracts(boss), exported(boss, tmp_path / f"out.{suffix}")

    again = boss.load(file, f"out.{suffix}")
    assert (again["new"], again["changed"], again.get("differences"), contracts(boss)) == (0, 0, None, before)
    other = Desk(database, Person("UOTHER", "Olga Other", "T4", ("is_admin",)))
    other.load(file, f"out.{suffix}")
    assert contracts(other) == before


def test_a_bad_row_is_named_and_costs_only_itself(boss):
    bad = [
        "Marina Gate,1,Ann Lee,,,2026-02-30,2027-02-28,90000,4,",
        "Marina Gate,2,Bo Chen,,,2026-03-01,2026-02-28,90000,4,",
        "Marina Gate,3,Cy Young,,,2026-03-01,2027-02-28,,4,",
        "Marina Gate,905,Di Ross,,,2026-03-01,2027-02-28,90000,4,",
    ]
    content = SHEET + "\n".join(bad)
    named = boss.card("import_listings", file=boss.upload("t.csv", content))["Unusable rows"].splitlines()
    causes = ("no such date", "ends before it starts", "no rent", "another tenancy")
    assert [(line[:5], cause in line) for line, cause in zip(named, causes, strict=True)] == [
        (f"Row {at}", True) for at in range(4, 8)
    ]
    assert (boss.load(content)["unusable"], own_rows(boss)) == (4, [2, 2, 2])


def test_an_undo_takes_what_was_made_and_leaves_what_was_there(boss):
    boss.load(
        "Code,Compound,Unit No,Type,Purpose,Price\nA1,Marina Gate,1204,Flat,Rent,AED 100000 per year", "stock.csv"
    )
    boss("create_customer", name="Priya N", phone="+971501110001")
    done = boss.load(SHEET)
    assert (own_rows(boss), boss.rows(Listing)[0].status) == ([2, 2, 2], "rented")
    boss("undo_import", id=done["id"])
    assert (own_rows(boss), boss.rows(Listing)[0].status) == ([0, 1, 1], "available")


def test_an_undo_keeps_a_tenancy_that_has_been_worked_on(boss):
    done = boss.load(SHEET)
    boss("update_cheque", cheque="John", status="bounced")
    assert (boss("undo_import", id=done["id"])["kept"], own_rows(boss)) == (["P2"], [1, 1, 1])


@pytest.mark.parametrize(
    ("old", "new", "terms"),
    [
        ("100000,4", "96000,6", [(0, 96_000, None)]),
        ("2026-03-01,2027-02-28,100000", "2027-03-01,2028-02-29,105000", [(1, 105_000, None)]),
        (
            "Priya Nair,+971501110001,Layla Haddad,2026-03-01,2027-02-28",
            "Ann Lee,,Layla Haddad,2027-03-10,2028-03-09",
            [(0, 100_000, date(2027, 2, 28)), (0, 100_000, None)],
        ),
    ],
    ids=["a correction", "a renewal", "a new tenant"],
)
def test_an_edited_sheet_is_merged_and_undone(boss, old, new, terms):
    boss.load(SHEET)
    before, done = contracts(boss), boss.load(SHEET.replace(old, new))
    of_the_home = [each for each in boss.rows(Tenancy) if each.listing.unit_number == "1204"]
    assert [(len(each.earlier_terms), each.rent_mills / 1000, each.last_day) for each in of_the_home] == terms
    assert (done["changed"], boss.load(SHEET.replace(old, new))["changed"]) == (1, 0)
    boss("undo_import", id=done["id"])
    assert (contracts(boss), own_rows(boss)) == (before, [2, 2, 2])


def test_a_sheet_overwrites_no_persons_change(boss):
    boss.load(SHEET)
    boss("renew_tenancy", tenancy="Priya", rent=105_000)
    boss("update_tenancy", tenancy="John", rent=82_000)
    before, done = contracts(boss), boss.load(SHEET.replace("100000", "99000").replace("80000", "84000"))
    assert (done["changed"], done["differences"], contracts(boss)) == (0, 2, before)
    boss("take_from_sheet", id=done["id"])
    assert [each["amount"] for each in boss("list_cheques", tenancy="John")["results"]] == [40_000, 44_000]
    [priya] = boss("list_tenancies", tenancy="Priya")["results"]
    assert (priya["earlier_terms"][0]["rent"], priya["rent"]) == (99_000, 105_000)


def test_cheques_in_columns_of_their_own(boss):
    boss.load(
        "Unit,Tenant,From,To,Contract Value,Cheque 1 Date,Cheque 1 Amount,Cheque 2 Date,Cheque 2 Amount\n"
        "T-7,Ann Lee,15/12/2026,14/06/2027,54000,15/12/2026,30000,01/03/2027,24000"
    )
    [row] = boss("list_tenancies")["results"]
    assert (row["ref"], row["rent"], row["period"]) == ("T-7", 54_000, "term")
    assert [(each["due"], each["amount"], each["status"]) for each in row["cheques"]] == [
        ("2026-12-15", 30_000, "cleared"),
        ("2027-03-01", 24_000, "due"),
    ]


def test_a_sheet_of_homes_to_let_is_still_one(boss):
    content = "Ref,Building,Type,Rent,Cheques,Available from,Listing expiry,Status\n"
    content += "A1,Marina Gate,Flat,90000,4,2027-02-01,2027-05-01,Available"
    assert boss.load(content)["listings"] == 1


def test_an_agent_who_joins_later_is_reminded_of_their_tenancies(boss, database):
    boss.load(SHEET.replace("Karim Nabil", "Tarek Late"))
    tarek = Desk(database, Person("U3T", "Tarek Late", "T3"))
    with database.transaction(boss.org_id) as db:
        directory.take_in(db, {})
    theirs = [each for each in boss.rows(Reminder) if each.tenancy_id and each.member.user_id == "U3T"]
    assert (tarek("list_tenancies")["total"], [each.surface for each in theirs]) == (1, ["slack"] * 4)


def test_an_erased_tenant_does_not_come_back(boss, database, tmp_path):
    boss.load(SHEET)
    with database.transaction(boss.org_id) as db:
        Erasure(Caller(boss.person.id, boss.policy).context(db), db.one(Customer, boss.rows(Customer)[0].id)).apply()
    assert (boss.load(SHEET)["new"], own_rows(boss), boss.rows(Listing)[0].status) == (0, [2, 2, 1], "rented")
    assert b"Priya" not in exported(boss, tmp_path / "out.csv")


def test_a_corrected_rent_leaves_the_cleared_cheques_and_shows_the_others(boss):
    boss.load(SHEET)
    edited = SHEET.replace("80000", "84000").replace("100000", "101000")
    priya, john = boss.card("import_listings", file=boss.upload("stock.csv", edited))["Changes"].splitlines()
    assert "come to AED 100,000, and the rent to AED 101,000" in priya and "AED 40,000 → AED 44,000" in john
    boss.load(edited)
    assert [[cheque.amount_mills // 1000 for cheque in each.cheques] for each in boss.rows(Tenancy)] == [
        [25_000] * 4,
        [40_000, 44_000],
    ]


def test_the_next_tenant_may_follow_an_early_ending(boss):
    boss.load(SHEET)
    boss("end_tenancy", tenancy="John", day="2027-01-31")
    done = boss.load(SHEET + "Marina Gate,905,Grace Okoro,,,2027-02-15,2028-02-14,86000,4,")
    assert (done["new"], done["changed"], done["unusable"], done.get("differences")) == (1, 0, 0, None)


def test_a_deposit_that_is_a_share_of_the_rent_waits_with_it(boss):
    sheet = "Unit,Tenant,Start,Months,Annual rent,Deposit\nT-1,Ann Lee,2026-07-05,12,96000,5%\n"
    boss.load(sheet + "T-2,Bo Chen,2026-07-05,12,96000,2 months")
    boss("update_tenancy", tenancy="Ann", rent=97_000)
    done = boss.load(sheet.replace("96000", "98000"))
    assert (done["changed"], [each.deposit_mills // 1000 for each in boss.rows(Tenancy)]) == (0, [4800, 16_000])
    boss("take_from_sheet", id=done["id"])
    assert boss.rows(Tenancy)[0].deposit_mills == 4_900_000


def test_an_untouched_export_changes_nothing(boss, tmp_path):
    boss.load("Code,Type,Purpose,Price,Owner,Owner phone\nA1,Flat,Rent,AED 90000 per year,Ali Saeed,+971501110004")
    boss.load(SHEET, "t.csv")
    for name in ("Ann Lee", "Bo Chen"):
        boss("create_customer", name=name)
    boss("close_deal", property="A1", customer="Ann", price=90_000, commission="5%", cheques=4)
    boss("end_tenancy", tenancy="Ann")
    boss("close_deal", property="A1", customer="Bo", price=95_000, commission="5%")
    boss("update_tenancy", tenancy="Ann", staying=True)
    boss("renew_tenancy", tenancy="Priya", rent=105_000)
    before, file = contracts(boss), exported(boss, tmp_path / "out.csv")
    done = boss.load(file, "out.csv")
    assert [done.get(each) for each in ("new", "changed", "repeated", "differences")] == [0, 0, 0, None]
    assert contracts(boss) == before
    assert boss.load(file.replace(b",100000,", b",99000,"), "out.csv")["differences"] == 1


def test_a_renewals_fee_is_its_agents_even_before_they_join(boss):
    boss.load(SHEET.replace("Karim Nabil", "Tarek Late"))
    boss("renew_tenancy", tenancy="John", fee=1000)
    assert boss("list_deals")["results"][0]["agent"] == "Tarek Late"
