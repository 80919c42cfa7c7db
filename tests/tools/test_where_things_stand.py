"""A listing's status and a customer's stage follow from the rows, whichever tool changed those."""

import pytest

from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat.outbox import OutboxEntry

TO_LET = "ref,purpose,price,period,city\nL1,rent,9000,monthly,Cairo"


def stage(desk, name="Sara"):
    return desk("get_customer", customer=name)["stage"]


def status(desk, ref="S1001"):
    return desk("get_property", ref=ref)["results"][0]["status"]


def bid(desk, name="Sara", ref="S1001"):
    return desk("create_offer", property=ref, customer=name, amount=9000)["id"]


def states(desk, table=Offer):
    return [each.status for each in desk.rows(table)]


def test_a_client_negotiates_only_while_an_offer_is_live(mona):
    first, second = bid(mona), bid(mona, ref="S1002")
    mona("cancel_offer", offer=first)
    assert stage(mona) == "negotiating"
    mona("cancel_offer", offer=second)
    assert stage(mona) == "contacted"


def test_a_rival_who_loses_goes_back_to_viewing(mona):
    mona("create_viewing", property="S1002", customer="Omar", day="friday", time="12:00")
    bid(mona, "Omar")
    mona("close_deal", property="S1001", customer="Sara", price=900_000, commission="2%")
    assert (stage(mona, "Omar"), stage(mona)) == ("viewing", "won")


@pytest.mark.parametrize("gone", ["rented", "off_market"])
def test_offers_end_when_a_flat_is_let_elsewhere_and_their_agent_is_told(hala, mona, gone):
    hala.load(TO_LET)
    bid(mona, ref="L1")
    assert hala.card("update_property", property="L1", status=gone)["Offers"] == "1 offer will end"
    hala("update_property", property="L1", status=gone)
    assert (states(mona), stage(mona)) == (["lost"], "contacted")
    assert [each.member.name for each in mona.rows(Reminder) if each.kind == "outbid"] == ["Mona Adel"]


def test_a_lost_client_takes_their_offers_and_viewings_along_and_the_flat_comes_back(mona):
    mona("create_viewing", property="S1002", customer="Sara", day="friday", time="12:00")
    mona("accept_offer", offer=bid(mona))

    card = mona.card("update_customer", customer="Sara", stage="lost")
    mona("update_customer", customer="Sara", stage="lost")

    assert card["Offers that will be withdrawn"] == "S1001 · under offer → available"
    assert "Friday 8 January" in card["Viewings that will be cancelled"]
    assert (stage(mona), status(mona), states(mona), states(mona, Viewing)) == (
        "lost",
        "available",
        *[["cancelled"]] * 2,
    )


def test_two_offers_are_never_accepted_at_once(mona):
    first, second = bid(mona), bid(mona, "Omar")
    mona("accept_offer", offer=first)
    assert "under offer" in mona("accept_offer", offer=second)["error"]
    mona("update_property", property="S1001", status="available")
    mona("accept_offer", offer=second)
    assert (states(mona), status(mona)) == (["cancelled", "accepted"], "under_offer")


def test_a_buyer_who_views_again_is_still_a_win(hala, mona):
    mona("close_deal", property="S1001", customer="Sara", price=900_000, commission="2%")
    mona("create_viewing", property="S1002", customer="Sara", day="friday", time="12:00")
    assert (stage(mona), sum(each["won"] for each in hala("get_report", about="sources")["results"])) == ("won", 1)
    assert "deal stands" in mona("update_customer", customer="Sara", stage="lost")["error"]


def test_a_persons_word_holds_until_something_happens(database, mona):
    mona("create_viewing", property="S1002", customer="Sara", day="today", time="12:00")
    assert "viewing booked" in mona("update_customer", customer="Sara", stage="contacted")["error"]
    database.clock.move(days=30)
    assert mona("update_customer", customer="Sara", stage="lost")["stage"] == "lost"
    assert mona("update_customer", customer="Sara", note="Rang, no answer")["stage"] == "lost"
    mona("create_viewing", property="S1003", customer="Sara", day="friday", time="12:00")
    assert stage(mona) == "viewing"


def test_a_home_is_let_again_once_a_person_puts_it_back(hala, mona):
    hala.load(TO_LET)
    terms = {"property": "L1", "price": 9000, "commission": "1 month"}
    first = mona("close_deal", customer="Sara", **terms)["id"]
    hala("update_property", property="L1", status="available")
    second = mona("close_deal", customer="Omar", **terms)["id"]
    mona("update_deal", deal=first, status="fell_through")
    assert status(mona, "L1") == "rented"
    assert (
        mona("update_deal", deal=second, status="fell_through")["listing_status"] == status(mona, "L1") == "available"
    )


def test_a_lost_client_who_enquires_again_is_reopened_and_their_agent_is_told(hala, mona, karim):
    phone = mona("update_customer", customer="Sara", stage="lost")["phone"]
    assert hala("create_customer", name="Sara N", phone=phone, note="Saw our advert")["stage"] == "new"

    mona("update_customer", customer="Sara", stage="lost")
    [button] = karim.view("create_customer", name="Sara N", phone=phone).actions
    card = karim.card(button.tool, **button.arguments)
    karim(button.tool, **button.arguments)

    assert (card, stage(mona)) == ({"Customer": "a customer of Mona Adel", "To be told": "Mona Adel"}, "new")
    told = [each.address["user"] for each in mona.rows(OutboxEntry) if "They have enquired again" in str(each.post)]
    assert told == [mona.person.id] * 2


def test_a_lost_client_who_is_added_again_for_another_agent_goes_to_that_agent(hala, mona, karim):
    phone = mona("update_customer", customer="Sara", stage="lost")["phone"]
    again = {"name": "Sara", "phone": phone, "agent": "Karim"}
    card = hala.card("create_customer", **again)
    assert (card["Agent"], card.get("To be told")) == (karim.person.name, None)
    hala("create_customer", **again)
    assert stage(karim) == "new"
    assert "error" in mona("get_customer", customer=phone)
    told = [each.address["user"] for each in mona.rows(OutboxEntry) if "They have enquired again" in str(each.post)]
    assert told == [karim.person.id]


def test_what_a_returning_client_now_wants_is_saved(mona):
    phone = mona("update_customer", customer="Sara", stage="lost")["phone"]
    again = {"name": "Sara", "phone": phone, "needs": {"district": "Smouha", "max_price": 4_000_000}}
    assert "4,000,000" in mona.card("create_customer", **again)["Needs"]
    assert mona("create_customer", **again)["needs"]["max_price"] == 4_000_000


def test_the_seller_can_come_down_to_the_buyers_bid_after_countering(mona):
    offer = mona("create_offer", property="S1001", customer="Omar", amount=800_000)["id"]
    mona("counter_offer", offer=offer, amount=900_000)
    assert "counter" in mona("accept_offer", offer=offer, amount=850_000)["error"]
    assert mona("accept_offer", offer=offer, amount=800_000)["amount"] == 800_000


def test_a_private_note_earns_no_holders_share(hala, mona, karim):
    karim("update_property", property="S1001", set=["private_notes=The porter has the key"])
    deal = mona("close_deal", property="S1001", customer="Sara", price=900_000, commission="2%")
    assert [share["agent"] for share in deal["shares"]] == ["Mona Adel", "The firm"]
    assert hala("get_property", ref="S1001")["results"][0]["private_notes"] == "The porter has the key"
