"""Sheets of clients and of viewings, lead downloads and phone contacts."""

import pytest

from store.brokerage.customers import Customer
from store.brokerage.listings import Listing
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.outbox import OutboxEntry
from tests.fakes.slack_objects import Person
from tests.firm import CAIRO, CASES, Desk
from tools.imports import exports
from tools.kit.invoke import Caller

META = [
    "id,created_time,ad_name,campaign_name,platform,what_is_your_budget?,full_name,phone_number,email",
    "l:1,2026-12-20T10:00:00+02:00,Villas,Winter,fb,3_-_4_million,Hany Lotfy,p:+201002003004,hany@example.com",
    "l:2,2026-12-21T10:00:00+02:00,Villas,Winter,ig,,رشا مثال,p:+201002003005,",
    "l:3,2026-12-21T11:00:00+02:00,,,fb,,<test lead: dummy data for full_name>,p:<test lead: dummy data>,",
]
CONTACTS = """BEGIN:VCARD
VERSION:3.0
FN:Hany Lotfy
TEL;TYPE=CELL:0100 200 3004
TEL;TYPE=WORK:+971 50 000 0203
END:VCARD
BEGIN:VCARD
VERSION:2.1
FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=D8=B1=D8=B4=D8=A7
TEL;CELL:01002003005
END:VCARD
"""


@pytest.fixture
def firm(nora, database):
    for name in ("Mona Fathy", "Karim Nabil"):
        Desk(database, Person(f"U3{name[0]}", name, "T3"))
    nora("update_settings", currency="EGP")
    return nora


def brief(desk, phone):
    found = desk("get_customer", customer=phone)
    budget = [found.get("needs", {}).get(bound) for bound in ("min_price", "max_price")]
    return found["name"], found.get("other_phone"), *budget, found["stage"], found.get("source"), found.get("agent")


def export(desk, kind, path):
    with desk.database.transaction(desk.org_id) as db:
        exports.write(Caller(desk.person.id, desk.policy).context(db), kind, path)
    return path.read_bytes()


def test_the_english_sheet(firm):
    assert (
        "same person as row 2"
        in firm.card("import_listings", file=firm.upload("c.xlsx", (CASES / "clients_en.xlsx").read_bytes()))[
            "One phone, one customer"
        ]
    )
    done = firm.load_case("clients_en.xlsx")
    assert (done["rows"], done["customers"], firm.rows(Listing)) == (6, 5, [])
    assert [brief(firm, phone) for phone in ("01000000201", "01100000202", "01500000205", "01000000207")] == [
        ("Laila Example", None, 3_500_000, 4_500_000, "contacted", "Facebook", "Mona Fathy"),
        ("Omar Example", "+971500000203", None, 6_000_000, "contacted", "Referral", "Karim Nabil"),
        ("Yasser Example", "+201000000206", None, 25_000, "new", "Walk-in", None),
        ("Heba Example", None, None, None, "lost", "Facebook", "Karim Nabil"),
    ]
    assert firm("get_customer", customer="Omar")["needs"]["district"] == "Sheikh Zayed, 6th of October"
    assert firm("get_customer", customer="Yasser")["needs"].items() >= {"purpose": "rent", "period": "month"}.items()
    assert {"2026-11-03", "2026-11-18"} <= {
        each["at"][:10] for each in firm("get_customer", customer="Laila")["timeline"]
    }


def test_the_arabic_sheet(firm):
    assert firm.load_case("clients_ar.xlsx")["customers"] == 5
    assert [brief(firm, phone)[:5] for phone in ("01100000302", "01500000304", "+966500000305", "01000000307")] == [
        ("حسن مثال", "+201200000303", 3_000_000, 4_000_000, "contacted"),
        ("نهى مثال", None, None, 2_500_000, "viewing"),
        ("وليد مثال", "+201000000306", None, 12_000_000, "contacted"),
        ("أمل مثال", None, None, 15_000, "lost"),
    ]
    assert brief(firm, "01000000301")[-1] == "Mona Fathy"


def test_viewings_that_are_past_send_nothing(firm):
    for name in ("resale_stock.xlsx", "clients_en.xlsx"):
        firm.load_case(name)
    done, seen = firm.load_case("viewings.xlsx"), firm.rows(Viewing)
    assert (done["viewings"], done["upcoming"], done["unusable"], len(firm.rows(Customer))) == (5, 2, 2, 5)
    assert [(f"{each.starts_at.astimezone(CAIRO):%F %R}", each.outcome or each.status) for each in seen] == [
        ("2026-11-09 17:00", "liked"),
        ("2026-11-11 13:00", "no_show"),
        ("2031-03-04 17:30", "booked"),
        ("2031-03-04 18:00", "booked"),
        ("2031-03-13 12:00", "cancelled"),
    ]
    assert {each.viewing_id for each in firm.rows(Reminder)} - {None} == {seen[2].id, seen[3].id}
    assert firm.rows(OutboxEntry) == []


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-16"), (",", "utf-8")])
def test_a_meta_download(firm, separator, encoding):
    assert firm.load("\n".join(META).replace(",", separator).encode(encoding), "leads.csv")["customers"] == 2
    assert brief(firm, "01002003004") == ("Hany Lotfy", None, 3_000_000, 4_000_000, "new", "Facebook", None)
    assert brief(firm, "01002003005")[::5] == ("رشا مثال", "Instagram")


def test_an_agent_imports_their_contacts_and_cannot_take_a_colleagues(karim, mona):
    mona("create_customer", name="Rasha", phone="01002003005")
    done = karim("import_customers", file=karim.upload("phone.vcf", CONTACTS))
    assert (done["new"], done["unusable"]) == (1, 1)
    assert brief(karim, "Hany")[1::5] == ("+971500000203", "Karim Tarek")
    assert brief(mona, "01002003005")[::6] == ("Rasha", "Mona Adel")
    assert (
        "Only a manager"
        in karim("import_customers", file=karim.upload("s.xlsx", (CASES / "resale_stock.xlsx").read_bytes()))["error"]
    )


def test_an_import_is_undone_but_for_those_who_have_a_history_since(firm):
    done = firm.load_case("clients_en.xlsx")
    firm("update_customer", customer="Omar", note="Called")
    assert firm("undo_import", id=done["id"])["kept"] == ["Omar Example"]
    assert [each.name for each in firm.rows(Customer)] == ["Omar Example"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_imports_back_unchanged(firm, tmp_path, suffix):
    assert export(firm, "deals", tmp_path / "none.csv").decode("utf-8-sig").startswith("Id,Closed,Ref")
    for name in ("resale_stock.xlsx", "clients_en.xlsx", "viewings.xlsx"):
        firm.load_case(name)
    for kind in ("customers", "viewings"):
        again = firm.load(export(firm, kind, tmp_path / f"{kind}.{suffix}"), f"{kind}.{suffix}")
        assert (again[kind], again["unchanged"]) == (5, 5)
