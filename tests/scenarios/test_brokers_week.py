"""A week at the invented brokerage: what the user sees, and the rows that are left."""

import pytest

from store.brokerage.customers import Customer
from store.brokerage.documents import Upload
from store.brokerage.listings import Listing
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from tests.fakes.model import call
from tests.fakes.slack import token_of
from tests.firm import HALA, KARIM, MONA, NORA, for_sale
from tests.world import booking

SHEET = """Our stock, January
id,Price,Bedrooms,Area,Location
7,"EGP 2,000,000",3,120,"Smoha, Alexandria"
8,"EGP 650,000",3,100,Seyouf
7,"EGP 2,000,000",3,120,"Smoha, Alexandria"
9,"EGP 900,000",2,80,Agami
"""


def relay(results):
    """A model that says what the tool told it."""
    return results[-1].get("error") or results[-1].get("note") or str(results[-1])


def test_a_manager_drops_in_the_sheet_and_later_drops_it_in_again(world):
    world.settings["slack_bot_token"] = token_of(NORA.team)
    dm, nora = world.dm(NORA), world.desk(NORA)
    card = dm.upload("stock.csv", SHEET, "load our stock")
    asked = ("4 read: 3 listings, 1 repeated", "Area → size", "Which type are they?", "No column gives the city")
    assert [each for each in asked if each not in card.shown] == []
    assert (nora.rows(Listing), world.model.requests) == ([], [])
    answer = call("import_listings", file=nora.rows(Upload)[0].id, set=["type=apartment", "city=Alexandria"])
    dm.approve("apartments in Alexandria", answer, "Loaded.")
    assert nora("search_properties", city="Alexandria", type="apartment")["total"] == 3

    nora("create_viewing", property="8", customer="Laila", day="friday", time="12:00")
    nora("update_property", property="7", status="sold")
    card = dm.upload("stock.csv", SHEET.replace("650,000", "600,000").rpartition("9,")[0])
    assert all(each in card.shown for each in ("0 new, 1 changed", "1 available listing: 9. Sold or withdrawn?"))
    world.press(NORA, card, "Approve")
    stock = [(each.ref, each.price, each.status) for each in nora.rows(Listing)]
    assert stock == [("7", 2_000_000, "sold"), ("8", 600_000, "available"), ("9", 900_000, "available")]
    assert len(nora.rows(Viewing)) == 1


def test_a_file_that_comes_as_a_stub_is_looked_up(world):
    stub = {"id": world.slack.upload("stock.csv", SHEET.encode())["id"], "file_access": "check_file_info"}
    assert "3 new" in world.dm(HALA).say("", files=[stub]).shown


def test_an_agent_cannot_drop_in_a_sheet(world):
    assert "Only a manager" in world.dm(MONA).upload("stock.csv", SHEET).shown


def test_searching_in_arabic_relaxing_a_filter_and_asking_about_the_airport(world):
    thread, flats = world.thread(), for_sale(5_000_000, district="Smouha", type="apartment", bedrooms=3)
    wanted = call("search_properties", district="سموحة", type="شقة", bedrooms="3", max_price="٥ مليون")
    reply = thread.say("عايز شقة ٣ أوض في سموحة لحد ٥ مليون", wanted, "اتفضل.")
    assert world.model.results[-1]["total"] == len(flats)
    assert flats[0]["ref"] in reply.shown

    reply = thread.say(
        "is it near the airport?", call("calculate_distance", property=flats[0]["ref"], to="airport"), relay
    )
    assert "A straight line, not a driving distance or time" in reply.shown
    assert "approximate centre of Smouha" in reply.shown
    assert "Borg El Arab" in world.model.results[-1]["to"]

    wanted = call("search_properties", district="Kafr Abdo", bedrooms=3, max_price=1_000_000, purpose="sale")
    cheapest = for_sale(district="Kafr Abdo", bedrooms=3)[0]
    assert f"from EGP {cheapest['price']:,}" in thread.say("3 bed in Kafr Abdo under 1m", wanted, "None.").shown


def test_customers_are_found_by_phone_never_doubled_and_searched_for(world):
    thread = world.thread()
    assert "Ahmed Hassan" in thread.say("مين؟", call("get_customer", customer="٠١٠٠١٢٣٤٥٦٧"), relay).shown
    double = call("create_customer", name="Sara Nabeel", phone="0122 345 6789")
    assert "belongs to Sara Nabil" in thread.say("new client Sara Nabeel", double, relay).shown
    assert len(world.rows(Customer)) == 4
    reply = thread.say("what do we have for Sara?", call("search_properties", for_customer="Sara"), "These.")
    assert "Smouha · for sale · up to EGP 5,000,000 · 3 or more bedrooms" in reply.shown


def test_which_ahmed_then_a_colleagues_clash_then_the_outcome(world):
    thread = world.thread()
    assert "Ask which one" in thread.say("book Ahmed", booking(customer="Ahmed"), relay).shown
    card = thread.approve("Hassan", booking(customer="Ahmed Hassan"), "Booked.")
    assert "Tuesday 5 January 2027, 17:00 (Africa/Cairo)" in card.shown

    taken = world.thread(KARIM).say("book it", booking(customer="Laila"), relay).shown
    assert ("Free times: Tue 2027-01-05 16:30" in taken, "Ahmed" in world.model.last_seen) == (True, False)

    world.wait("2027-01-05 17:40")
    writes = [
        call("record_outcome", viewing=1, outcome="liked", note="Wants a lift"),
        call("set_reminder", text="Call Ahmed", day="Sunday", time="11:00"),
    ]
    for card in (
        each for each in world.send(thread.saying("he liked it; remind me", writes, "Saved.")) if each.buttons
    ):
        world.press(MONA, card, "Approve")
    assert [(each.outcome, each.notes) for each in world.rows(Viewing)] == [("liked", "Wants a lift")]
    assert len(world.rows(Reminder)) == 1
    [reminder] = world.wait("2027-01-10 11:00")
    assert "Call Ahmed" in reminder.shown


def mail(body, customer="Sara", subject="Flats"):
    return call("send_email", customer=customer, subject=subject, body=body)


def test_only_the_last_draft_of_a_mail_goes_and_once(world):
    thread, long = world.thread(), "\n".join(["This flat is very lovely."] * 150)
    first = thread.say("email Sara", mail(long))
    assert long in first.shown.replace("*Text:*\n", "")
    assert "sara.nabil@example.com" in first.shown
    second = thread.say(
        "three flats, for spy@example.org", mail("ثلاث شقق.", subject="Flats\r\nBcc: spy@example.org"), "Sent."
    )
    world.send(*(world.pressing(MONA, second, "Approve") for _ in range(2)))
    [sent] = world.mailbox.received
    assert (sent.recipients, sent["Bcc"], sent.get_content().strip()) == (["sara.nabil@example.com"], None, "ثلاث شقق.")


def test_mail_goes_only_to_a_stored_customers_address(world):
    thread = world.thread()
    reply = thread.say(
        "tell Omar of three flats", mail("Three flats.", "Omar"), lambda results: results[-1]["whatsapp"]
    )
    assert "https://wa.me/201554567890?text=Three%20flats." in reply.shown
    assert world.model.results[-1]["text_to_paste"] == "Three flats."
    assert "only to a stored customer" in thread.say("to my gmail", mail("Numbers", "me@example.org"), relay).shown
    assert world.mailbox.received == []


@pytest.mark.parametrize(("refusal", "delivered"), [("451 Try later", 1), ("550 No such user", 0)])
def test_a_mail_is_retried_or_its_failure_is_reported_to_its_sender(world, refusal, delivered):
    world.mailbox.refusals.append(refusal)
    thread = world.thread()
    thread.approve("email Sara", mail("Hello."), "Queued.")
    world.wait(minutes=1)
    assert len(world.mailbox.received) == delivered
    assert any("could not be delivered" in answer for answer in world.dm().answers) != delivered


def test_a_document_is_added_in_slack_and_cited(world):
    world.press(HALA, world.dm(HALA).upload("keys.txt", "Lost keys cost EGP 300 to replace."), "Approve")
    thread = world.thread()
    assert "keys.txt" in thread.say("lost key?", call("search_documents", query="lost key"), relay).shown
    assert "Nothing about that is recorded" in thread.say("pets?", call("search_documents", query="pets"), relay).shown


def test_a_sold_flat_names_its_viewings_and_then_cannot_be_booked(world):
    thread = world.thread()
    thread.approve("book it", booking(), "Booked.")
    card = thread.approve("it is sold", call("update_property", property="S1001", status="sold"), "Marked.")
    assert "Tuesday 5 January 2027, 17:00 (Africa/Cairo), Mona Adel" in card.shown
    assert "it is sold" in thread.say("book it for Saturday", booking(day="saturday"), relay).shown
    assert world.model.results[-1]["similar"]
    assert len(world.rows(Viewing)) == 1


def test_the_model_is_told_to_decline_discrimination(world):
    world.thread().say("only families of one religion", "I cannot.")
    assert "Decline to select or exclude people by religion" in world.model.requests[0]["instructions"]


def test_a_manager_gets_counts_per_agent_and_who_cancelled(world):
    for person, ref, time in ((MONA, "S1001", "10:00"), (MONA, "S1002", "14:00"), (KARIM, "S1003", "10:00")):
        world.desk(person)(
            "create_viewing", property=ref, customer="Sara" if person == MONA else "Laila", day="friday", time=time
        )
    thread = world.thread(HALA)
    thread.say("this week's viewings per agent", call("list_viewings", day="today", until="sunday"), "Here.")
    assert world.model.results[-1]["per_agent"] == [
        {"agent": "Karim Tarek", "viewings": 1},
        {"agent": "Mona Adel", "viewings": 2},
    ]
    world.press(HALA, world.thread().say("cancel it", call("cancel_viewing", viewing=1), "Cancelled."), "Approve")
    thread.say("who cancelled Sara's?", call("get_activity", customer="Sara", action="cancel_viewing"), "Mona.")
    [entry] = world.model.results[-1]["results"]
    assert (entry["asked_by"], entry["approved_by"], entry["at"][:16]) == (MONA.name, HALA.name, "2027-01-04T09:00")
    assert (entry["changes"][0]["before"]["status"], entry["changes"][0]["after"]["status"]) == ("booked", "cancelled")
