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
LETS = """\
Ref,Type,Area,Building,Floor,Beds,Size (sqft),Annual Rent (AED),Cheques,Chiller,Pets,Deposit,Listed Date
L101,Apartment,Dubai Marina,Marina Gate 1,12,2,1200,150000,4,Free,Allowed,10%,01/08/2026
L102,Apartment,Dubai Marina,Marina Gate 2,8,1,800,95000,4,Paid by tenant,No,,15/12/2026
L103,Apartment,JVC,Bloom Towers,5,Studio,420,48000,12,Included,Cats only,3000,01/11/2026
L104,Villa,Arabian Ranches,,,4,3500,240000,1,N/A,Allowed,1 month,01/06/2026
L105,Apartment,Business Bay,Executive Towers,21,2,1400,130000,6,Not free,Not allowed,ask,20/12/2026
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
    assert "Not included: the deposit" in dubai("calculate_costs", property="D1", language="en")["text_to_paste"]
    dubai("set_fee", name="Deposit", charge="5%", purpose="rent")
    dubai("create_customer", name="Lina Example", phone="+971501234567", language="ar")
    costs = dubai("calculate_costs", property="D1", customer="Lina")
    assert [each["amount"] for each in costs["costs"]] == [16_667, 5000, 5000, 250]
    assert [(each["count"], each["amount"]) for each in costs["later_cheques"]] == [(4, 16_667), (1, 16_665)]
    assert "26,917 د.إ" in costs["text_to_paste"]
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
    assert NORA.name in nora(arabic.tool, **arabic.arguments)["text_to_paste"]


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
    assert update["feedback"] == {"view": 1}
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


def test_an_owners_update_quotes_no_remark(mona):
    ref = mona("create_property", **HOME, price="45000 a month")["ref"]
    remarks = {
        "Sara": "she is desperate, will go up to one sixty, but finds it expensive and noisy",
        "Omar": "he is going through a divorce and the landlord is greedy. السعر غالي والمطبخ قديم",
    }
    for customer, time in zip(remarks, ("12:00", "15:00"), strict=True):
        mona("create_viewing", property=ref, customer=customer, day="tomorrow", time=time)
    mona.database.clock.move(days=2)
    for customer, note in remarks.items():
        mona("record_outcome", viewing=customer, outcome="liked", note=note)
    update = mona("write_owner_update", property=ref)
    assert update["feedback"] == {"price": 2, "noise": 1, "kitchen": 1}
    assert "Liked it: 2\nPrice: came up in 2 viewings\nNoise: came up in 1 viewing" in update["text"]
    assert not [word for word in ("desperate", "sixty", "divorce", "greedy", "قديم") if word in str(update)]


@pytest.fixture
def lets(nora):
    nora.load(LETS)
    nora("update_settings", vat=5)
    nora("set_fee", name="Deposit", charge="5%", purpose="rent")
    return nora


def deposit(desk, ref, **agreed):
    costs = desk("calculate_costs", property=ref, **agreed)
    return costs.get("error") or sum(each["amount"] for each in costs["costs"] if each["kind"] == "deposit")


def test_a_rentals_own_deposit_comes_before_the_firms(lets):
    assert [deposit(lets, ref) for ref in ("L101", "L102", "L103", "L104")] == [15_000, 4750, 3000, 20_000]
    assert deposit(lets, "L101", deposit="2%") == 3000
    assert "“ask”" in deposit(lets, "L105")


def test_a_rentals_down_payment_is_its_deposit(lets):
    card = lets.card("update_property", property="L103", down_payment="10%")
    assert (list(card), "3,000" in card["Deposit"], "10%" in card["Deposit"]) == (["Property", "Deposit"], True, True)
    lets("update_property", property="L103", down_payment="10%")
    lets.load(LETS)
    assert deposit(lets, "L103") == 4800
    assert lets.view("get_property", ref="L103").items[0].facts["Deposit"] == "10%"
    new = lets.card("create_property", **HOME, price="AED 45000 a year", down_payment="5%")
    assert (new["Deposit"], new.keys() & {"Down payment", "Extra"}) == ("5%", set())


def test_a_customers_costs_are_at_their_accepted_offer(lets):
    for name, phone in (("Lina Example", "+971501234567"), ("Tom Sample", "+971501234568")):
        lets("create_customer", name=name, phone=phone)
    offer = lets("create_offer", property="L101", customer="Lina", amount=147_000)
    assert lets("calculate_costs", property="L101", customer="Lina")["price"] == 150_000
    assert "error" not in lets("accept_offer", offer=offer["id"])
    asked = ({"customer": "Lina"}, {"customer": "Tom"}, {}, {"customer": "Lina", "price": 140_000})
    prices = [lets("calculate_costs", property="L101", **each)["price"] for each in asked]
    assert (prices, deposit(lets, "L101", customer="Lina")) == ([147_000, 150_000, 150_000, 140_000], 14_700)


def test_a_second_listing_of_a_home_is_linked_however_little_is_known_of_it(lets):
    sale = lets("create_property", same_home_as="L104", price=5_000_000)
    assert [sale[name] for name in ("purpose", "currency", "type", "bedrooms")] == ["sale", "AED", "villa", 4]
    lets.load(LETS.replace("240000", "250000"))
    assert [details(lets, ref)["same_home"] for ref in ("L104", sale["ref"])] == [[sale["ref"]], ["L104"]]
    assert "already listed" in lets("create_property", same_home_as="L104", price=6_000_000)["error"]
    assert "L104" in lets.card("update_property", property=sale["ref"], status="sold")["Also to let"]


@pytest.mark.parametrize("argument", ["compound", "building"])
def test_a_home_added_in_a_known_building_is_in_that_building(lets, argument):
    home = {"type": "flat", "bedrooms": 2, "size": "1200 sqft", "set": ["floor=12"], argument: "marina gate 1"}
    sale = lets("create_property", **home, price="AED 2600000")
    assert (sale["building"], sale["district"], sale["same_home"]) == ("Marina Gate 1", "Dubai Marina", ["L101"])


def test_a_sheets_studios_dates_and_refusals_answer_a_search(lets):
    assert (refs(lets, type="studio"), refs(lets, type="apartment")) == ("L103", "L101 L102 L103 L105")
    assert lets.view("get_property", ref="L103").items[0].lines[0].startswith("studio")
    assert refs(lets, min_days_listed=90) == "L101 L104"
    assert (refs(lets, words="no pets allowed"), refs(lets, words="not chiller free")) == ("L102 L105", "L102 L105")
