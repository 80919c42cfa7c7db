"""Address books, as phones, Google and Outlook export them."""

import pytest

from store.brokerage.customers import Customer
from store.engine.database import to_json
from tests.firm import CASES

pytestmark = pytest.mark.only_on("sqlite")

OUTLOOK = """Title,First Name,Middle Name,Last Name,Company,Home City,Assistant's Phone,Business Fax,Business Phone,\
Mobile Phone,Anniversary,Assistant's Name,E-mail Address,E-mail Type,E-mail Display Name,Gender,Notes,Priority,Private,\
Sensitivity,Spouse
,Ahmed,Ali,Ahmed,Acme,Maadi,01000000491,0223456789,,01000000421,0/0/00,Mona Sample,a@example.com,SMTP,\
Ahmed (a@example.com),Unspecified,Wants a villa,Normal,False,Normal,Sara
,Hoda,,Sample,,Zamalek,,,01000000422,,0/0/00,,,,,Unspecified,,Normal,False,Normal,Omar
"""
GOOGLE = """First Name,Middle Name,Last Name,Phonetic First Name,Nickname,File As,Organization Name,Notes,Labels,\
E-mail 1 - Label,E-mail 1 - Value,Phone 1 - Label,Phone 1 - Value,Address 1 - City
أحمد,علي,مثال,,Hamada,,,,* myContacts,* Home,a@example.com ::: b@example.com,Mobile,+20 100 000 0421,Maadi
Hoda,,,,Dina,,Acme,,* myContacts,,,جوال,0100 000 0422,Zamalek
"""
IPHONE = """BEGIN:VCARD
VERSION:3.0
N:Sample;Ahmed;Ali;;
FN:
item1.EMAIL;type=INTERNET;type=pref:a@example.com
item2.TEL;type=pref:\u202a+20\u00a0100\u00a0000\u00a00421\u202c
item2.X-ABLabel:_$!<Mobile>!$_
NOTE:Wants three beds, in Maadi\\; a gar
 den\\nCall late
PHOTO;ENCODING=b;TYPE=JPEG:/9j/4AAQ
 SkZ
END:VCARD
"""


def people(desk):
    return [(each.name, each.phone, each.other_phone) for each in desk.rows(Customer)]


def vcard(name, phone, *more, end="END:VCARD\r\n"):
    return "\r\n".join(["BEGIN:VCARD", "VERSION:2.1", f"FN:{name}", f"TEL;CELL:{phone}", *more, end])


@pytest.mark.parametrize("name", ["damaged_photo.vcf", "stray_byte.vcf"])
def test_damage_to_what_is_not_needed_costs_nothing(nora, name):
    assert nora.load_case(name)["unusable"] == 0
    assert [each[:2] for each in people(nora)] == [
        ("Hala Example", "+201000000411"),
        ("Samir Example", "+201000000412"),
        ("Rana Example", "+201000000413"),
    ]


def test_googles_older_export(nora):
    file = nora.upload("contacts.csv", (CASES / "google_contacts.csv").read_bytes())
    assert "Cells kept as text" not in nora.card("import_listings", file=file)
    nora.load_case("google_contacts.csv")
    assert people(nora) == [
        ("Laila Example", "+201000000401", None),
        ("Omar Said Sample", "+201100000402", "+201200000403"),
        ("Dina", "+201000000404", "+201500000405"),
    ]


@pytest.mark.parametrize(
    ("sheet", "names"),
    [
        (OUTLOOK, ["Ahmed Ali Ahmed", "Hoda Sample"]),
        (GOOGLE, ["أحمد علي مثال", "Hoda"]),
        ("Name,Surname,Mobile\nAhmed,Ali,01000000421\nHoda Sample,Sample,01000000422", ["Ahmed Ali", "Hoda Sample"]),
        (
            "الاسم الأول,الاسم الأخير,نوع الهاتف,الهاتف\nأحمد,علي,جوال,01000000421\nهدى,,عمل,01000000422",
            ["أحمد علي", "هدى"],
        ),
    ],
    ids=["Outlook", "Google", "name and surname", "Arabic"],
)
def test_other_address_books(nora, sheet, names):
    assert "Cells kept as text" not in nora.card("import_listings", file=nora.upload("contacts.csv", sheet))
    nora.load(sheet, "contacts.csv")
    assert people(nora) == [(names[0], "+201000000421", None), (names[1], "+201000000422", None)]
    shown = to_json(nora("get_customer", customer="01000000421"))
    assert [each for each in ("SMTP", "0/0/00", "Normal", "myContacts", '"needs"') if each in shown] == []


def test_the_first_phone_is_first_wherever_its_column_stands(nora):
    nora.load("Name,Phone 2 - Value,Phone 1 - Value\nDina,01500000405,01000000404")
    assert people(nora) == [("Dina", "+201000000404", "+201500000405")]


def test_an_iphones_card(nora):
    nora.load(IPHONE, "contacts.vcf")
    found = nora("get_customer", customer="01000000421")
    assert (found["name"], found["email"]) == ("Ahmed Ali Sample", "a@example.com")
    assert "Wants three beds, in Maadi; a garden Call late" in to_json(found)


@pytest.mark.parametrize(
    "line",
    [
        b"a line with no label",
        b"NOTE;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=D9=85=\r\n=D8=AB=D8",
        b"ORG:\xd9\x85\xd8",
        b"BDAY:never",
        b"PHOTO;ENCODING=BASE64;JPEG:AAAA\r\nAAAB\r\n",
    ],
)
def test_other_damage_to_a_card(nora, line):
    content = vcard("رشا مثال", "01000000421", "HERE") + vcard("Hoda", "01000000422")
    nora.load(content.encode().replace(b"HERE", line), "phone.vcf")
    assert [each[0] for each in people(nora)] == ["رشا مثال", "Hoda"]


def test_a_card_that_is_cut_off_is_named_and_costs_only_itself(nora):
    content = vcard("Ali", "01000000421", end="") + vcard("Hoda", "01000000422") + vcard("Omar", "0100", end="")
    unusable = nora.card("import_listings", file=nora.upload("phone.vcf", content))["Unusable rows"]
    assert unusable == "Row 1: its card is cut off.\nRow 3: its card is cut off."
    assert nora.load(content, "phone.vcf").items() >= {"rows": 3, "new": 1, "unusable": 2}.items()
