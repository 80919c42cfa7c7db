"""Changing listings: prices, many at once, their viewings, sources and undoing an import."""

import pytest

from store.brokerage.listings import Listing
from store.brokerage.stock import ListingValues
from store.brokerage.viewings import Viewing
from tests.firm import CASES, HALA, MONA
from tests.world import booking

FIRST = "ref,type,price,beds,size\nA,flat,EGP 1000000,2,90\nB,flat,EGP 2000000,3,140\nC,villa,EGP 9000000,5,400"


def details(desk, ref):
    return desk("get_property", ref=ref)["results"][0]


def stored(desk):
    return [ListingValues.of(row) for row in desk.rows(Listing)]


@pytest.mark.parametrize(
    ("price", "now"),
    [("+5%", 1_050_000), ("-200k", 800_000), (-200_000, 800_000), ("+٢٫٥٪", 1_025_000), ("1.1m", 1_100_000)],
)
def test_a_price_may_be_relative(nora, price, now):
    nora.load(FIRST)
    assert "Warning" not in nora.card("update_property", property="A", price=price)
    changed = nora("update_property", property="A", price=price)
    assert changed["price_history"] == [{"on": "2027-01-04", "before": 1_000_000, "after": now}]


def test_a_doubtful_price_is_refused_and_a_wild_one_is_pointed_out(nora):
    nora.load(FIRST)
    for price, cause in (("5%", "+5% for a rise"), ("-2m", "no usable price"), ("+$500", "Nothing is converted")):
        assert cause in nora("update_property", property="A", price=price)["error"]
    assert "A +900%" in nora.card("update_property", property="A", price="10m")["Warning"]


def test_many_change_on_one_card_and_what_is_sold_keeps_its_price(nora):
    nora.load_case("developer_a.xlsx")
    nora.load_case("developer_b.xlsx")
    facts = nora.card("update_properties", compound="palm court", price="+5%")
    assert facts["Their prices in all"] == "EGP 38,600,000 → EGP 40,530,000"
    assert nora("update_properties", compound="palm court", price="+5%") == {"changed": 5}
    assert [details(nora, ref)["price"] for ref in ("A-101", "V-01", "WY-A-101")] == [6_300_000, 18_000_000, 4_000_000]
    assert details(nora, "A-101")["down_payment"] == 630_000
    assert nora("update_properties", source="West Yard", phase="Phase 2", status="off_market") == {"changed": 2}
    assert "Say which listings" in nora("update_properties", price="+5%")["error"]


def test_details_are_set_and_emptied_and_the_sheets_own_words_go_with_them(hala):
    changed = hala("update_property", property="R201", set=["floor=ground", "lift=no", "delivery=", "furnished=yes"])
    assert (changed["floor"], changed["amenities"], changed["furnished"]) == (0, {"lift": False}, True)
    assert {"Floor", "Elevator", "Delivery"}.isdisjoint(changed["other"]) and "delivery" not in changed
    assert "not a floor" in hala("update_property", property="R201", set=["floor=high"])["error"]


def test_a_likely_duplicate_is_pointed_out(mona, karim):
    flat = {"type": "flat", "district": "Dokki", "bedrooms": 3, "size": 150}
    mona("create_property", **flat, price="4m", owner_phone="01001112223")
    assert "held by Mona Adel" in karim.card("create_property", **flat | {"size": 152}, price="4.2m")["Warning"]
    assert "Warning" in mona.card("create_property", **flat, price="5m", owner_phone="+201001112223")
    assert "Warning" not in karim.card("create_property", **flat | {"bedrooms": 2}, price="4m")


@pytest.mark.only_on("sqlite")
def test_a_new_address_and_then_a_sale_reach_a_viewing_its_customer_and_its_agent(world):
    world.thread().approve("book it", booking(), "Booked.")
    hala = world.desk(HALA)
    for change, label, told in (
        ({"address": "9 Corniche Road"}, "Viewings that get the new address", "has a new address"),
        ({"status": "sold"}, "Viewings that will be cancelled", "Viewing cancelled"),
    ):
        assert "Sara Nabil" in hala.card("update_property", property="S1001", **change)[label]
        hala("update_property", property="S1001", **change)
        [notice] = world.wait(seconds=1)
        assert (notice.channel, told in notice.shown) == (MONA.dm, True)
    _booked, moved, cancelled = (each.as_string().replace("=\n", "") for each in world.mailbox.received)
    assert "9 Corniche Road" in moved
    assert "cancelled" in cancelled
    assert [(each.status, each.sequence) for each in world.rows(Viewing)] == [("cancelled", 2)]
    assert world.wait("2027-01-05 16:00") == []


def test_a_named_source_keeps_its_ids_apart_and_can_withdraw_what_it_no_longer_lists(nora):
    nora.load(FIRST, source="Lotus")
    assert nora.load(FIRST, source="Sand Line")["renamed"] == {"A": "SL-A", "B": "SL-B", "C": "SL-C"}
    shorter = FIRST.rpartition("\n")[0]
    assert "several sources" in nora.load(shorter)["error"]
    assert nora.load(shorter, source="sand line", withdraw=True)["withdrawn"] == 1
    assert [nora("search_properties", source=each)["total"] for each in ("lotus", "Sand Line")] == [3, 2]
    assert nora.load(FIRST, source="Sand Line", withdraw=True)["changed"] == 1


def test_the_same_ids_for_other_homes_are_another_source_even_unnamed(nora):
    nora.load(FIRST)
    other = "ref,type,price,beds,size\nA,chalet,EGP 5000000,1,60\nB,chalet,EGP 6000000,2,85"
    assert nora.load(other).items() >= {"new": 2, "changed": 0, "not_in_file": 0, "source": "stock 2"}.items()
    assert nora.load(FIRST.replace("1000000", "950000"), "stock (1).csv").items() >= {"changed": 1, "new": 0}.items()


def test_an_import_is_undone_but_for_what_has_changed_since(nora):
    nora.load(FIRST)
    before = stored(nora)
    second = FIRST.replace("000000,", "100000,") + "\nD,flat,EGP 800000,1,50\nE,flat,EGP 700000,1,45"
    done = nora.load(second)
    nora("update_property", property="B", bathrooms=2)
    nora("create_viewing", property="E", customer="Laila", day="friday", time="12:00")
    assert [row["id"] for row in nora("list_imports")["results"]] == [done["id"], done["id"] - 1]
    undone = nora("undo_import", id=done["id"])
    assert (undone["removed"], undone["restored"], sorted(undone["kept"])) == (1, 3, ["E"])
    after = stored(nora)
    assert ([each.ref for each in after], after[0], after[2]) == (list("ABCE"), before[0], before[2])
    assert "price_history" not in details(nora, "A")
    assert "already been undone" in nora("undo_import", id=done["id"])["error"]
    assert nora("undo_import", id=done["id"] - 1)["kept"] == ["B"]


def test_a_correction_is_remembered_for_its_source_alone(nora):
    sheet = "Key,Figure,Other figure,Rooms\nA,900000,5000,2\nB,800000,4000,3"
    nora.load(sheet, map=["ref=Key", "price=2"], set=["city=Giza", "status=sold"])
    again = nora.card("import_listings", file=nora.upload("march.csv", f"{sheet}\nC,700000,3000,1"))
    assert again["Remembered from last time"] == "city=Giza, ref=Key, price=Figure"
    nora.load(sheet.replace("A,", "X,").replace("B,", "Y,"), "another.csv")
    assert [(row.price, row.city, row.status) for row in nora.rows(Listing)[1:3]] == [
        (800_000, "Giza", "sold"),
        (900_000, None, "available"),
    ]


@pytest.mark.only_on("sqlite")
def test_two_sheets_in_one_message_need_one_approval_each(world):
    names = ("developer_a.xlsx", "developer_b.xlsx")
    files = [world.slack.upload(name, (CASES / name).read_bytes()) for name in names]
    thread = world.dm(HALA)
    cards = [each for each in world.send(thread.saying("", subtype="file_share", files=files)) if each.is_an_open_card]
    for card in cards:
        world.press(HALA, card, "Approve")
    assert ["Approved by" in each.shown for each in cards] == [True, True]
    assert len(world.rows(Listing)) == 412


def test_a_wrong_currency_or_purpose_is_corrected_and_its_market_goes(nora):
    nora.load(FIRST)
    nora("create_property", type="flat", district="Maadi", price="$30000")
    assert nora.card("update_property", property="P1", set=["currency=egp"])["Currency"] == "USD → EGP"
    changed = nora("update_property", property="P1", set=["currency=egp", "purpose=for rent"])
    assert [changed[name] for name in ("price", "currency", "purpose", "period")] == [30_000, "EGP", "rent", "month"]
    assert nora("create_property", type="villa", district="Maadi", price="9m")["currency"] == "EGP"

    assert nora("update_property", property="A", set=["purpose=rent"], price="90k a year")["period"] == "year"
    nora("update_property", property="A", status="rented")
    changed = nora("update_property", property="A", set=["purpose=sale"])
    assert (changed["status"], changed.get("period")) == ("sold", None)
    assert "not emptied" in nora("update_property", property="B", set=["currency="])["error"]


def test_a_currency_or_purpose_stays_under_a_live_offer_or_a_standing_deal(mona):
    mona("create_offer", property="S1001", customer="Sara", amount="2m")
    mona("close_deal", property="S1002", customer="Omar", price="2m", commission="2%")
    for ref in ("S1001", "S1002"):
        for pair in ("currency=USD", "purpose=rent"):
            assert "live offer or a standing deal" in mona("update_property", property=ref, set=[pair])["error"]


def test_what_is_set_is_read_by_its_own_field_and_no_phone_is_lost(nora):
    nora.load(FIRST)
    changed = nora("update_property", property="A", set=["title=Call 01001234567", "instalment=50k quarterly"])
    assert "1001234567" not in changed["title"] and "1001234567" in str(changed["private_other"])
    assert changed["every"] == "quarter"
    assert "not one of" in nora("update_property", property="A", set=["sale_type=sold"])["error"]
