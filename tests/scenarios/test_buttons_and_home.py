"""Cards, forms and the Home tab come from rows, and need no model."""

from store.brokerage.imports import Import
from store.brokerage.viewings import Viewing
from tests.fakes.model import call
from tests.fakes.slack import token_of
from tests.firm import GUEST, HALA, KARIM, MONA, NORA, for_sale
from tests.world import booking

MAADI = for_sale(district="Maadi")


def found(thread, prose="Here."):
    return thread.say("flats in Maadi", call("search_properties", district="Maadi", purpose="sale"), prose)


def test_the_last_search_is_drawn_from_rows_whatever_the_model_says(world):
    sheet = (
        "ref,price,bedrooms,size,district,url,photo\nL1,EGP 900000,2,80,Zed,https://f.example/1,https://f.example/1.jpg"
    )
    world.desk().load(sheet)
    searches = [call("search_properties"), call("search_properties", district="Zed", max_price=1_000_000)]
    reply = world.thread().say("look", *searches, "I found 7, from EGP 5.")
    drawn = ("1 listing", "up to EGP 1,000,000", "EGP 900,000", "2 bed", "80 m²", "<https://f.example/1|Listing>")
    assert [each for each in drawn if each not in reply.shown] == []
    assert "https://f.example/1.jpg" in str(reply.blocks)


def test_more_details_and_book_need_no_model_and_the_conversation_learns_of_them(world):
    thread = world.thread()
    [more] = world.press(MONA, found(thread), "More")
    assert "showing 6–10" in more.shown
    [details] = world.press(MONA, more, "Details")
    assert MAADI[5]["description"] in details.shown

    world.press(MONA, more, "Book")
    assert world.submit(MONA, customer="Sara", day="2027-01-05", time="17:00") is None
    world.press(MONA, thread.messages[-1], "Approve")
    assert [viewing.listing.ref for viewing in world.rows(Viewing)] == [MAADI[5]["ref"]]
    assert len(world.model.requests) == 2

    thread.say("what did I do?", "You booked.")
    assert world.model.results[-1]["customer"] == "Sara Nabil"


def test_a_form_shows_a_refusal_beside_its_field(world):
    world.press(MONA, found(world.thread()), "Book")
    assert "2 customers match" in world.submit(MONA, customer="Ahmed", day="2027-01-05", time="17:00")["customer"]
    assert "in the past" in world.submit(MONA, customer="Sara", day="2027-01-01", time="17:00")["time"]


def test_a_guests_buttons_do_nothing(world):
    [told] = world.press(GUEST, found(world.thread()), "Details")
    assert (told.only_for, "full members" in told.shown) == (GUEST.id, True)
    assert "full members" in world.open_home(GUEST).shown


def test_home_moves_and_cancels_my_viewings_with_no_model(world):
    world.desk(MONA)("create_viewing", property="S1001", customer="Sara", day="tomorrow", time="17:00")
    assert "Sara" not in world.open_home(KARIM).shown

    world.press(MONA, world.open_home(MONA), "Move")
    world.submit(MONA, day="2027-01-06", time="11:00")
    world.press(MONA, world.slack.homes[MONA.id], "Approve")
    assert "Wednesday 6 January 2027, 11:00" in world.slack.homes[MONA.id].shown

    [card] = world.press(MONA, world.slack.homes[MONA.id], "Cancel viewing")
    world.press(MONA, card, "Approve")
    assert [viewing.status for viewing in world.rows(Viewing)] == ["cancelled"]
    assert world.model.requests == []


def test_a_card_can_be_approved_from_home_and_the_reply_is_in_its_thread(world):
    thread = world.thread()
    card = thread.say("book it", booking(), "Booked.")
    world.press(MONA, world.open_home(MONA), "Approve")
    assert ("Approved by" in card.shown, thread.answers) == (True, ["Booked."])


def test_the_agenda_switch(world):
    world.press(MONA, world.open_home(MONA), "Turn on")
    assert "Turn off" in world.slack.homes[MONA.id].labels


def test_only_a_manager_sees_the_firm_and_changes_its_settings(world):
    assert "Stock" not in world.open_home(MONA).shown
    home = world.open_home(HALA)
    assert "400 available" in home.shown
    world.press(MONA, home, "Change settings")
    assert world.slack.forms == []

    world.press(HALA, home, "Change settings")
    assert "like Africa/Cairo" in world.submit(HALA, timezone="Mars")["timezone"]
    world.submit(HALA, timezone="asia/dubai", viewing_minutes="45", reminders="2h")
    assert all(each in world.slack.homes[HALA.id].shown for each in ("Asia/Dubai", "45 min", "2h"))


def test_an_empty_org_is_told_how_to_load_its_stock(world):
    world.settings["slack_bot_token"] = token_of(NORA.team)
    assert "Load your stock" in world.open_home(NORA).shown


def test_every_list_is_drawn_from_its_rows_with_its_buttons(world):
    mona = world.desk(MONA)
    mona("create_viewing", property="S1001", customer="Sara", day="friday", time="12:00")
    mona("create_offer", property="S1002", customer="Sara", amount=1_234_000)
    calls = [call("list_viewings"), call("get_offer"), call("get_inventory", by="city")]
    answer = world.thread().say("how are things?", calls, "Like this.")
    assert all(each in answer.shown for each in ("Friday 8 January 2027, 12:00", "EGP 1,234,000", "Median price"))
    assert answer.labels == ["Move", "Cancel viewing", "Accept offer", "Counter", "Withdraw"]
    [card] = world.press(MONA, answer, "Accept offer")
    assert (card.is_an_open_card, "S1002" in card.shown) == (True, True)


def test_a_model_is_offered_only_its_writers_tools(world):
    thread = world.thread()
    thread.say("make Karim a manager", "Shall I?", by=HALA)
    thread.say("make me a manager", "No.", mention=True)
    assert ["set_role" in str(each["tools"]) for each in world.model.requests] == [True, False]


def test_a_button_of_a_deleted_listing_never_means_a_later_one(world):
    hala = world.desk()
    hala.load("price,bedrooms,district\nEGP 900000,2,Zed")
    shown = world.dm().say("in Zed?", call("search_properties", district="Zed"), "Here.")
    assert "error" not in hala("undo_import", id=hala.rows(Import)[-1].id)
    hala.load("price,bedrooms,district\nEGP 700000,1,Zed")
    [answer] = world.press(MONA, shown, "Details")
    assert "There is no listing" in answer.shown
