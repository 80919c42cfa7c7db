"""A sheet is merged: only its news is taken, and what a person has done stands."""

import pytest

from store.brokerage.customers import Customer
from store.brokerage.imports import Import, ImportedRow
from store.brokerage.listings import Listing
from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.engine.database import to_json
from tests.firm import CAIRO
from tests.store.released import contents
from tools.customers.erasure import Erasure
from tools.kit.invoke import Caller
from tools.listings.sheet import export

HANY, RASHA, ADEL = "01002003004", "01112223334", "01225556667"
STOCK = """Code,Type,Bedrooms,District,Price,Status,Agent
A,flat,2,Maadi,EGP 1000000,Available,Mona Fathy
B,flat,3,Maadi,EGP 2000000,Available,Karim Nabil
C,villa,5,Dokki,EGP 9000000,Available,Karim Nabil
"""
CLIENTS = f"""Client,Mobile,Email,Status,Agent
Hany Lotfy,{HANY},hany@example.com,Contacted,Mona Fathy
Rasha Amin,{RASHA},,Contacted,Mona Fathy
Adel Samy,{ADEL},,Contacted,Karim Nabil
"""
VIEWINGS = f"Date,Time,Client,Phone,Unit code,Status\n2027-01-07,17:00,Hany Lotfy,{HANY},A,Confirmed\n"
HANY_IS_LOST = CLIENTS.replace("com,Contacted", "com,Lost")
B_IS_CHEAPER = ("2000000", "1900000")


def listing(desk, ref):
    return next(each for each in desk.rows(Listing) if each.ref == ref)


def client(desk, name="Hany"):
    [found] = (each for each in desk.rows(Customer) if name in each.name)
    return found


def take(desk, **which):
    done = desk("take_from_sheet", id=desk.rows(Import)[-1].id, **which)
    assert "error" not in done, done


def sell(desk, ref):
    desk("create_customer", name="Laila Mansour")
    done = desk("close_deal", property=ref, customer="Laila", price=9_000_000, commission="2%")
    assert "error" not in done, done


def times(desk):
    return [f"{each.starts_at.astimezone(CAIRO):%d %R}" for each in desk.rows(Viewing)]


def test_an_edit_to_another_row_leaves_a_deal_a_hand_over_and_an_approved_price(boss, linked):
    linked(STOCK)
    sell(boss, "C")
    boss("hand_over", member="Mona", to="Karim")
    boss("update_property", property="A", price=950_000)
    [summary] = linked(STOCK.replace(*B_IS_CHEAPER))
    a, b, c = boss.rows(Listing)
    assert (a.price, a.holder, b.price, c.status) == (950_000, "Karim Nabil", 1_900_000, "sold")
    assert "take_from_sheet" not in str(vars(summary))


def test_where_both_have_changed_a_field_theirs_stands_and_is_shown_once_for_a_click(boss):
    boss.load(STOCK)
    boss("update_properties", refs=["A", "B"], price="-5%")
    edited = STOCK.replace("2,Maadi,EGP 1000000", "4,Maadi,USD 30000").replace(*B_IS_CHEAPER).replace("19", "18")
    view = boss.view("import_listings", approved=True, file=boss.upload("stock.csv", edited))
    a = listing(boss, "A")
    assert (a.price, a.currency, a.bedrooms) == (950_000, "EGP", 4)
    assert "differences" not in boss.load(edited)
    [first], [_undo, every] = view.items[0].actions, view.actions
    assert "30,000" in boss.card(first.tool, **first.arguments)["Changes"]
    boss(first.tool, **first.arguments)
    assert [(each.price, each.currency) for each in boss.rows(Listing)[:2]] == [(30_000, "USD"), (1_900_000, "EGP")]
    assert boss(every.tool, **every.arguments) == {"changed": 1}
    assert "no longer differs" in boss(every.tool, **every.arguments)["error"]
    boss.load(edited.replace("1800000", "1700000"))
    assert listing(boss, "B").price == 1_700_000


def test_an_old_button_does_not_take_what_the_sheet_no_longer_says(boss):
    boss.load(STOCK)
    boss("update_property", property="B", price=1_500_000)
    outdated = boss.load(STOCK.replace(*B_IS_CHEAPER))
    boss.load(STOCK.replace("2000000", "1500000"))
    assert "no longer differs" in boss("take_from_sheet", id=outdated["id"])["error"]


def test_a_status_that_a_deal_outweighs_is_a_difference(boss):
    boss.load(STOCK.replace("Available", "Reserved"))
    sell(boss, "C")
    assert boss.load(STOCK)["differences"] == 1
    assert [each.status for each in boss.rows(Listing)] == ["available", "available", "sold"]


def test_a_linked_sheet_holds_what_would_cancel_a_viewing_or_end_an_offer(boss, linked):
    linked(STOCK)
    boss("create_viewing", property="A", customer="Laila", day="friday", time="12:00")
    boss("create_offer", property="B", customer="Laila", amount=1_800_000)
    edited = STOCK.replace("1000000,Available", "990000,Sold").replace("2000000,Available", "2000000,Sold")
    linked(edited)
    assert [(each.status, each.price) for each in boss.rows(Listing)[:2]] == [
        ("available", 990_000),
        ("available", 2e6),
    ]
    assert (boss.rows(Viewing)[0].status, boss.rows(Offer)[0].status) == ("booked", "open")
    assert "Viewings that will be cancelled" in boss.card("take_from_sheet", id=boss.rows(Import)[-1].id)
    take(boss)
    assert (boss.rows(Viewing)[0].status, boss.rows(Offer)[0].status) == ("cancelled", "lost")


def test_a_linked_sheet_neither_loses_nor_mails_a_client_who_has_a_viewing(boss, linked):
    boss.load(STOCK)
    linked(CLIENTS)
    for name, time in (("Hany", "12:00"), ("Rasha", "15:00")):
        boss("create_viewing", property="A", customer=name, day="friday", time=time)
    edited = HANY_IS_LOST.replace(f"{RASHA},", f"{RASHA},r@example.com").replace("Contacted,Karim", "Lost,Karim")
    assert len(linked(edited)) == 1
    assert [(each.stage, each.email) for each in boss.rows(Customer)[1:]] == [("viewing", None), ("lost", None)]
    take(boss)
    assert ([each.status for each in boss.rows(Viewing)], client(boss).stage) == (["cancelled", "booked"], "lost")


def test_a_manual_imports_card_lists_what_is_final_and_is_the_click(boss):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv")
    boss("create_viewing", property="A", customer="Hany", day="friday", time="12:00")
    card = boss.card("import_listings", file=boss.upload("clients.csv", HANY_IS_LOST))
    assert "Hany" in card["Viewings that will be cancelled"]
    boss.load(HANY_IS_LOST, "clients.csv")
    assert (client(boss).stage, boss.rows(Viewing)[0].status) == ("lost", "cancelled")


def test_a_viewing_that_a_linked_sheet_cancels_waits_for_a_click(boss, linked):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv")
    linked(VIEWINGS)
    linked(VIEWINGS.replace("Confirmed", "Cancelled"))
    assert boss.rows(Viewing)[0].status == "booked"
    take(boss)
    assert (boss.rows(Viewing)[0].status, client(boss).stage) == ("cancelled", "contacted")


def test_another_agent_and_an_outweighed_stage_are_differences(boss):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv")
    boss("create_offer", property="A", customer="Rasha", amount=900_000)
    edited = CLIENTS.replace("com,Contacted,Mona Fathy", "com,Contacted,Karim Nabil").replace(
        ",,Contacted,M", ",,New,M"
    )
    assert boss.load(edited, "clients.csv")["differences"] == 2
    assert (client(boss).agent.name, client(boss, "Rasha").stage) == ("Mona Fathy", "negotiating")
    assert "live offer" in boss.card("take_from_sheet", id=boss.rows(Import)[-1].id)["Cannot be taken"]
    take(boss)
    assert (client(boss).agent.name, client(boss, "Rasha").stage) == ("Karim Nabil", "negotiating")


def test_what_is_taken_for_two_rows_of_one_merged_client_is_what_was_shown(boss):
    sheet = f"Client,Mobile,Agent\nRasha Amin,{RASHA},{{}}\nAdel Samy,{ADEL},{{}}\n"
    boss.load(sheet.format("Mona Fathy", "Mona Fathy"), "clients.csv")
    boss("merge_customers", customer="Rasha", other="Adel")
    edited = boss.upload("clients.csv", sheet.format("Karim Nabil", boss.person.name))
    [shown] = boss.result("import_listings", file=edited).first_differences.values()
    take(boss)
    assert (shown, client(boss, "Rasha").agent.name) == ("Rasha Amin: Agent Karim Nabil", "Karim Nabil")


@pytest.mark.parametrize("name", ["clients.csv", "March.csv"])
def test_a_second_import_brings_back_no_corrected_phone_moved_viewing_or_merged_client(boss, name):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv"), boss.load(VIEWINGS, "v-clients.csv")
    boss("update_customer", customer="Hany", phone="01099988877")
    boss("reschedule_viewing", viewing="Hany", day="friday", time="12:00")
    assert "error" not in boss("merge_customers", customer="Rasha", other="Adel")
    before = [(each.name, each.phone, each.other_phone, each.agent_id) for each in boss.rows(Customer)]
    for again in (boss.load(CLIENTS, name), boss.load(VIEWINGS, f"v-{name}")):
        assert (again["new"], again["changed"], again["unusable"], again.get("differences")) == (0, 0, 0, None)
    assert [(each.name, each.phone, each.other_phone, each.agent_id) for each in boss.rows(Customer)] == before
    assert times(boss) == ["08 12:00"]


@pytest.mark.parametrize("name", ["clients.csv", "March.csv"])
def test_a_phone_that_is_corrected_in_the_sheet_is_the_same_client(boss, name):
    boss.load(CLIENTS, "clients.csv")
    assert boss.load(CLIENTS.replace(RASHA, "01550001112"), name)["new"] == 0
    assert (client(boss, "Rasha").phone, client(boss, "Rasha").other_phone) == ("+201550001112", None)
    boss.load(CLIENTS, name)
    assert (client(boss, "Rasha").phone, client(boss, "Rasha").other_phone) == ("+201112223334", None)


def test_a_namesake_in_next_weeks_leads_is_somebody_else(boss):
    for phone in (HANY, RASHA):
        assert boss.load(f"Client,Mobile\nAhmed Ali,{phone}", "leads.csv")["new"] == 1


def test_the_true_owner_of_a_mistyped_phone_is_somebody_else(boss):
    boss.load(CLIENTS, "clients.csv")
    boss("update_customer", customer="Hany", phone="01099988877")
    assert boss.load(f"Client,Mobile\nSalma Fawzy,{HANY}", "leads.csv")["new"] == 1


def test_a_contact_cards_uid_is_its_id(boss):
    card = "BEGIN:VCARD\nVERSION:3.0\nUID:7f3a\nFN:{}\nTEL:{}\nEND:VCARD\n"
    boss.load(card.format("Hany", HANY), "phone.vcf")
    assert boss.load(card.format("Hany Lotfy", RASHA), "phone.vcf")["new"] == 0
    assert (client(boss).name, client(boss).phone, client(boss).other_phone) == ("Hany Lotfy", "+201112223334", None)
    assert "7f3a" not in to_json(boss("get_customer", customer="Hany"))


def test_a_viewing_that_the_sheet_has_moved_is_a_difference_and_a_second_one_is_new(boss):
    boss.load(STOCK), boss.load(CLIENTS, "clients.csv"), boss.load(VIEWINGS, "viewings.csv")
    moved = VIEWINGS.replace("17:00", "19:00")
    assert (boss.load(moved, "viewings.csv")["differences"], times(boss)) == (1, ["07 17:00"])
    take(boss)
    boss.load(moved + VIEWINGS.splitlines()[1].replace("-07", "-09"), "viewings.csv")
    assert times(boss) == ["07 19:00", "09 17:00"]


@pytest.mark.parametrize("header", ["#", "No.", "Serial", "ID", "م"])
def test_a_column_of_row_numbers_is_no_id(boss, header):
    def numbered(*rows):
        return "\n".join([f"{header},Type,Bedrooms,District,Price", *(f"{n},{row}" for n, row in enumerate(rows, 1))])

    flat, villa, shop = "flat,2,Maadi,1000000", "villa,5,Dokki,9000000", "duplex,3,Zamalek,4000000"
    boss.load(numbered(flat, villa))
    boss.load(numbered(shop, villa.replace("90", "85"), flat))
    found = [(each.type, each.price) for each in boss.rows(Listing)]
    assert found == [("apartment", 1_000_000), ("villa", 8_500_000), ("duplex", 4_000_000)]


def test_ids_that_count_the_rows_still_tell_identical_units_apart(boss):
    boss.load("ID,Type,Bedrooms,Price\n1,flat,2,1000000\n2,flat,2,1000000\n3,flat,2,1000000")
    boss.load("ID,Type,Bedrooms,Price\n1,flat,2,900000\n2,flat,2,1000000\n3,flat,2,1000000")
    boss.load("ID,Status\n2,Sold")
    found = [(each.ref, each.price, each.status) for each in boss.rows(Listing)]
    assert found == [("1", 900_000, "available"), ("2", 1_000_000, "sold"), ("3", 1_000_000, "available")]


def test_a_listing_with_no_id_is_known_again_however_it_was_corrected(boss):
    sheet = "Type,Bedrooms,Size,District,Price\nflat,2,90,Maadi,1000000"
    boss.load(sheet)
    boss("update_property", property="P1", price=900_000, bedrooms=3, district="Dokki")
    assert boss.load(sheet)["unchanged"] == 1


def test_a_sheet_withdraws_only_what_it_brought(boss, tmp_path):
    boss.load(STOCK)
    with boss.database.transaction(boss.org_id) as db:
        export.write(db, file := tmp_path / "stock.csv")
    boss("create_property", type="flat", price="EGP 500000", city="Giza")
    other = "\n".join([*STOCK.splitlines()[:2], *(f"X{n},shop,,Smouha,EGP 70000{n},Available," for n in range(3))])
    assert "withdrawn" not in boss.load(other, "other.csv", withdraw=True)
    assert "withdrawn" not in boss.load("\n".join(file.read_text().splitlines()[:-1]), withdraw=True)
    assert boss.load("\n".join(STOCK.splitlines()[:-1]), withdraw=True)["withdrawn"] == 1
    assert [each.ref for each in boss.rows(Listing) if each.status != "available"] == ["C"]


def test_importing_the_same_sheets_again_writes_nothing(boss):
    sheets = {"stock.csv": STOCK, "clients.csv": CLIENTS, "viewings.csv": VIEWINGS}
    for _again in range(2):
        assert all("error" not in boss.load(content, name) for name, content in sheets.items())
        assert len(boss.rows(ImportedRow)) == 7


def test_an_erased_client_is_skipped_until_a_person_adds_her(boss, linked, url):
    linked(CLIENTS)
    boss("update_customer", customer="Hany", phone="01099988877")
    with boss.database.transaction(boss.org_id) as db:
        Erasure(Caller(boss.person.id, boss.policy).context(db), db.one(Customer, client(boss).id)).apply()
    [summary] = linked(CLIENTS.replace("Contacted,Karim", "Lost,Karim"))
    assert "Row 2: it is a customer who was erased" in str(vars(summary))
    stored = str(contents(url))
    assert [each for each in ("Hany", HANY[1:], "1099988877", "hany@") if each in stored] == []
    assert "erased" in boss.load("Client,Email\nH. L.,HANY@example.com", "leads.csv")["error"]
    boss("create_customer", name="Hany Lotfy", phone=HANY)
    assert boss.load("Client,Email\nH. L.,HANY@example.com", "leads.csv")["new"] == 1


@pytest.mark.parametrize(("day", "stage"), [("2027-01-20", "new"), ("2027-01-02", "lost")])
def test_a_lost_client_who_is_in_later_leads_is_reopened_and_her_agent_told(boss, day, stage):
    boss.load(CLIENTS, "clients.csv")
    boss("update_customer", customer="Hany", stage="lost")
    boss.database.clock.move(days=30)
    leads = f"created_time,platform,full_name,phone_number\n{day}T10:00:00+02:00,fb,Hany Lotfy,{HANY}"
    done = boss.load(leads, "leads.csv")
    told = [each.member.name for each in boss.rows(Reminder) if each.kind == "enquiry"]
    assert (client(boss).stage, told) == (stage, ["Mona Fathy"] * (stage == "new"))
    boss("undo_import", id=done["id"])
    assert (client(boss).stage, boss.rows(Reminder)) == ("lost", [])


def test_a_row_stays_hers_when_its_mistyped_phone_proves_to_be_anothers(boss):
    sheet = f"Client,Mobile,Notes\nHany Lotfy,{HANY},wants a lift\n"
    boss.load(STOCK, "stock.csv")
    boss.load(sheet, "clients.csv")
    boss("update_customer", customer="Hany", phone="01099988877")
    boss.load(f"Client,Mobile\nMostafa Ali,{HANY}\n", "leads.csv")

    boss.load(sheet.replace("wants a lift", "needs a mortgage"), "clients.csv")
    boss.load(VIEWINGS, "viewings.csv")
    assert "mortgage" in str(boss("get_customer", customer="Hany"))
    assert [each.customer.name for each in boss.rows(Viewing)] == ["Hany Lotfy"]

    with boss.database.transaction(boss.org_id) as db:
        Erasure(Caller(boss.person.id, boss.policy).context(db), db.one(Customer, client(boss).id)).apply()
    assert "erased" in boss.load(sheet.replace("wants a lift", "is in debt"), "clients.csv")["error"]
    assert "not on record" in boss.load(VIEWINGS, "viewings.csv")["error"]
    assert boss.load(f"Client,Mobile,Notes\nMostafa Ali,{HANY},pays cash\n", "leads.csv")["changed"] == 1


def test_twins_without_ids_that_rise_together_each_keep_their_own_price(boss):
    sheet = "Type,District,Bedrooms,Size,Price\nflat,Maadi,3,150,EGP {}\nflat,Maadi,3,150,EGP {}\n"
    boss.load(sheet.format(5_000_000, 5_200_000), "twins.csv")
    assert boss.load(sheet.format(5_200_000, 5_400_000), "twins.csv")["changed"] == 2
    assert [listing(boss, ref).price for ref in ("P1", "P2")] == [5_200_000, 5_400_000]
