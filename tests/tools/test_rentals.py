"""A rental listing: its cheques, building, permit and own columns, and what its tenant and landlord are sent."""

import pytest

from store.brokerage.reminders import Reminder
from tests.firm import KARIM, MONA, NORA, Desk
from tools.listings.sheet import export

TOWERS = """\
Ref,Type,Beds,BUA,Building,Floor,Community,Annual Rent,Cheques,Chiller,Pets,Parking,Smoking,Permit No,Permit Expiry
D1,Apartment,2,120,Marina Gate 1,12,Dubai Marina,AED 100000,6,Free,Allowed,Paid,Allowed,7112345678,15/03/2027
D2,Apartment,1,70,Marina Gate 2,4,Dubai Marina,AED 80000,4 cheques,Paid,Not allowed,Free,No,7112345679,01/04/2027
D3,Studio,0,40,Bay Square,14,Business Bay,AED 55000,"1, 2 or 4",Included,Yes,,Not allowed,,
D4,Apartment,3,180,Bay Square,4,Business Bay,AED 190000,12,Not free,No,Free,,,
"""
OTHERS = """\
ref,purpose,price,city,description,Chiller free,Pet friendly,DEWA included,Landlord pays chiller
E1,rent,AED 90000 a year,Dubai,,Yes,No,Yes,
E2,rent,AED 91000 a year,Dubai,Chiller free last year,No,,No,
E3,rent,AED 92000 a year,Dubai,"Free parking, district chiller. Pets are not allowed. 14 cheques",,,,Yes
E4,rent,AED 93000 a year,Dubai,"Chiller-free, pets allowed, 4 chqs",,,,
"""
ARABIC = """\
الكود,الإيجار السنوي,المدينة,البناية,عدد الشيكات,التكييف,الحيوانات الأليفة,رقم التصريح,انتهاء التصريح
A1,70000 درهم,دبي,برج النخيل,٤,مجاني,مسموح,7100000001,2027-05-01
A2,71000 درهم,دبي,برج النخيل,شيكين,على المستأجر,غير مسموح,7100000002,2027-05-02
"""
HOME = {"type": "flat", "district": "Zamalek", "building": "Ibis Tower", "bedrooms": 2, "size": 130}


def refs(desk, **wanted):
    return " ".join(sorted(each["ref"] for each in desk("search_properties", limit=20, **wanted)["results"]))


def details(desk, ref):
    return desk("get_property", ref=ref)["results"][0]


@pytest.fixture
def dubai(nora):
    for name, sheet in (("towers.csv", TOWERS), ("others.csv", OTHERS), ("arabic.csv", ARABIC)):
        assert nora.load(sheet, name)["unusable"] == 0
    return nora


def test_a_sheet_gives_the_fields_in_either_language_and_an_export_keeps_them(dubai, tmp_path):
    names = ("cheques", "building", "permit", "permit_expiry")
    assert [details(dubai, "D2")[name] for name in names] == [4, "Marina Gate 2", "7112345679", "2027-04-01"]
    assert [details(dubai, "A2")[name] for name in names] == [2, "برج النخيل", "7100000002", "2027-05-02"]
    with dubai.database.transaction(dubai.org_id) as db:
        export.write(db, tmp_path / "out.csv", with_secrets=True)
    assert "6,Marina Gate 1,7112345678,2027-03-15" in (tmp_path / "out.csv").read_text()
    assert dubai.load((tmp_path / "out.csv").read_bytes(), "out.csv")["changed"] == 0


def test_a_lone_tower_is_the_building_and_a_lone_expiry_is_no_permits(nora):
    nora.load("ref,price,city,Tower,Expiry\nT1,AED 900000,Dubai,Palm Tower,2027-05-01")
    assert (refs(nora, building="Palm Tower"), refs(nora, compound="Palm Tower")) == ("T1", "T1")
    assert "permit_expiry" not in details(nora, "T1")


def test_a_sheets_own_columns_answer_a_search(dubai):
    for wanted, found in (
        ({"cheques": 4}, "A1 D2 D3"),
        ({"min_cheques": 6}, "D1 D4"),
        ({"building": "Marina Gate"}, "D1 D2"),
        ({"district": "Bay Square"}, "D3 D4"),
        ({"permit_expiry_by": "2027-04-01"}, "D1 D2"),
        ({"words": "4 cheques"}, "A1 D2 D3 E4"),
        ({"words": "٤ شيكات"}, "A1 D2 D3 E4"),
        ({"words": "chiller free"}, "A1 D1 D3 E1 E4"),
        ({"words": "تكييف مجاني"}, "A1 D1 D3 E1 E4"),
        ({"words": "pets allowed"}, "A1 D1 D3 E4"),
        ({"words": "مسموح بالحيوانات"}, "A1 D1 D3 E4"),
        ({"words": "no pets"}, "A2 D2 D4 E1 E3"),
        ({"words": "four cheques, free chiller and pet-friendly"}, "A1 D3 E4"),
        ({"words": "smoking allowed"}, "D1"),
        ({"words": "DEWA included"}, "E1"),
        ({"words": "landlord pays chiller"}, ""),
    ):
        assert refs(dubai, **wanted) == found, wanted


def test_a_private_column_answers_no_search(dubai):
    for column in ("Pets", "Cheques", "Smoking"):
        dubai("set_column_privacy", column=column, private=True)
    for _twice in range(2):
        found = [refs(dubai, **each) for each in ({"words": "pets allowed"}, {"cheques": 4}, {"words": "smoking"})]
        assert found == ["A1 E4", "A1", ""]
        dubai.load(TOWERS, "towers.csv")


def test_what_a_person_says_replaces_what_the_sheet_said(dubai):
    dubai("update_property", property="D1", cheques=2, set=["chiller_free=no"])
    assert (refs(dubai, words="2 cheques"), refs(dubai, words="chiller free")) == ("A2 D1", "A1 D3 E1 E4")
    assert "from 1 to 12" in dubai("update_property", property="D1", set=["cheques=40"])["error"]


def test_a_permits_holder_is_reminded_once_and_again_of_a_new_date(world):
    mona = world.desk(MONA)
    first, second = (mona("create_property", **HOME, permit_expiry="2027-02-01")["ref"] for _each in range(2))
    world.settle()
    assert world.wait(days=13) == []
    [told] = world.wait(days=1, minutes=1)
    assert (told.channel, first in told.shown, second in told.shown) == (MONA.dm, True, True)
    mona("update_property", property=first, price=9_000_000)
    mona("update_property", property=second, permit_expiry="2027-02-20")
    mona("update_property", property=second, permit_expiry="2027-03-01")
    assert world.wait(days=27) == []
    [again] = world.wait(days=1)
    assert ("1 March 2027" in again.shown, first in again.shown, world.wait(days=60)) == (True, False, [])
    assert details(mona, first)["warning"] == "Its permit has expired."


def test_a_permits_reminder_follows_its_listing(hala, mona):
    ref = mona("create_property", **HOME, permit_expiry="2027-02-01")["ref"]
    hala("update_property", property=ref, agent="Karim")
    assert [each.member.user_id for each in hala.rows(Reminder) if each.kind == "permit"] == [KARIM.id]
    hala("update_property", property=ref, status="off_market")
    assert not [each for each in hala.rows(Reminder) if each.kind == "permit"]


@pytest.mark.parametrize("by_a_deal", [True, False])
def test_selling_a_home_that_is_also_to_let_asks_about_the_other(world, by_a_deal):
    mona = world.desk(MONA)
    sale = mona("create_property", **HOME, price=9_000_000, set=["unit_number=903"])["ref"]
    letting = HOME | {"purpose": "rent", "price": 45_000}
    assert "Warning" not in mona.card("create_property", **letting, set=["unit_number=903"])
    let, next_door = (mona("create_property", **letting, set=[f"unit_number={each}"])["ref"] for each in (903, 904))
    assert [details(mona, each).get("same_home") for each in (sale, let, next_door)] == [[let], [sale], None]
    world.settle()
    if by_a_deal:
        mona("close_deal", property=sale, customer="Sara", price=9_000_000, commission="2%")
    else:
        mona("update_property", property=sale, status="sold")
    [asked] = world.wait(seconds=1)
    assert (asked.channel, let in asked.shown, details(mona, let)["status"]) == (MONA.dm, True, "available")
    [card] = world.press(MONA, asked, "Take it off the market")
    world.press(MONA, card, "Approve")
    assert details(mona, let)["status"] == "off_market"


def test_a_colleague_cannot_learn_a_unit_number_by_listing_the_same_home(mona):
    karim = Desk(mona.database, KARIM)
    sale = mona("create_property", **HOME, price=9_000_000, set=["unit_number=903", "floor=9"])["ref"]
    letting = HOME | {"purpose": "rent", "price": 45_000}
    assert "Also for sale" not in karim.card("create_property", **letting, set=["unit_number=903"])
    assert sale in karim.card("create_property", **letting, set=["floor=9"])["Also for sale"]


def test_moving_in_takes_the_listings_cheques_and_has_a_text_for_the_tenant(dubai):
    dubai("update_settings", vat=5)
    dubai("set_fee", name="Commission", charge="5%", purpose="rent")
    assert "Not included: the deposit" in dubai("calculate_costs", property="D1")["text"]
    dubai("set_fee", name="Deposit", charge="5%", purpose="rent")
    dubai("create_customer", name="Lina Example", phone="+971501234567", language="ar")
    costs = dubai("calculate_costs", property="D1", customer="Lina")
    assert [each["amount"] for each in costs["costs"]] == [16_667, 5000, 5000, 250]
    assert [(each["count"], each["amount"]) for each in costs["later_cheques"]] == [(4, 16_667), (1, 16_665)]
    assert "26,917 د.إ" in costs["text"]
    assert costs["whatsapp"].startswith("https://wa.me/971501234567?text=")
    assert dubai("calculate_costs", property="D1", cheques=1)["cash_needed"] == 110_250


def test_moving_in_to_an_egyptian_flat(nora):
    nora("update_settings", vat=14)
    ref = nora("create_property", **HOME, price="EGP 20000 a month")["ref"]
    terms = {"property": ref, "deposit": "2 months", "commission": "1 month"}
    assert [nora("calculate_costs", **terms, **more)["cash_needed"] for more in ({}, {"cheques": 4})] == [
        82_800,
        122_800,
    ]
    [_english, arabic] = nora.view("calculate_costs", **terms).actions
    assert NORA.name in nora(arabic.tool, **arabic.arguments)["text"]


def test_an_owners_update_counts_colleagues_clients_and_names_none(hala, mona):
    karim = Desk(mona.database, KARIM)
    ref = karim("create_property", **HOME, price="45000 a month", owner="هدى سمير", owner_phone="01000000105")["ref"]
    for customer, day in (("Sara", "today"), ("Omar", "tomorrow"), ("Ahmed Hassan", "friday")):
        mona("create_viewing", property=ref, customer=customer, day=day, time="12:00")
    mona("update_customer", customer="Sara", note=f"Is getting divorced, so wants {ref}")
    mona("update_customer", customer="Ahmed Hussein", note=f"Rang about {ref}")
    mona.database.clock.move(days=2)
    said = "Sara and her husband Rajesh love the view, can go to 50k, call 01223456789"
    mona("record_outcome", viewing="Sara", outcome="liked", note=said)
    mona("record_outcome", viewing="Omar", outcome="no_show")
    mona("create_offer", property=ref, customer="Sara", amount=43_000)

    update = karim("write_owner_update", property=ref)
    assert [update[f"{name}_count"] for name in ("enquiries", "viewings", "upcoming_viewings", "offers")] == [
        4,
        1,
        1,
        1,
    ]
    assert update["feedback"] == ["and her husband … love the view, can go to …, call …"]
    assert not [word for word in ("Sara", "Omar", "Ahmed", "divorced", "43", "3456789") if word in str(update)]
    assert ("المعاينات: 1" in update["text"], "wa.me/201000000105" in update["whatsapp"]) == (True, True)
    assert hala("write_owner_update", property=ref, day="2026-12-01", until="2026-12-31")["enquiries_count"] == 0
    assert "Ask Karim" in mona("write_owner_update", property=ref)["error"]
    assert [details(mona, ref)[name] for name in ("viewings_count", "offers_count")] == [2, 1]
    for tool in ("list_viewings", "get_offer"):
        assert "2 viewings, 1 offer" in karim(tool, property=ref)["colleagues"]


def test_a_new_plan_is_news_only_to_those_whom_it_brings_within_reach(world):
    mona = world.desk(MONA)
    ref = mona("create_property", **HOME, price=9_000_000, down_payment="30%", years=4)["ref"]
    world.settle()
    for name, needs in (("Little", {"max_down_payment": 1e6}), ("Much", {"max_down_payment": 3e6}), ("Cash", {})):
        mona("create_customer", name=f"{name} Example", needs=needs | {"district": "Zamalek", "max_price": 1e7})
    mona("add_plan", property=ref, down_payment="10%", years=8, every="quarter")
    [alert] = world.wait(seconds=1)
    assert [name in alert.shown for name in (ref, "Little", "Much", "Cash")] == [True, True, False, False]
    mona("update_plan", property=ref, plan="2", down_payment="5%")
    assert world.wait(seconds=1) == []
