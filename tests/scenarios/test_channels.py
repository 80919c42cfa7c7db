"""A channel never gets a client's phone, email or notes, or a commission. Its asker gets them, in one step."""

import pytest

from store.brokerage.deals import Deal
from store.brokerage.viewings import Viewing
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA, Desk
from tests.markers import found_in
from tests.tools.test_every_tool import OWN_SITE, Firm
from tests.world import booking
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

PHONE = "1223456789"
LOOK_UP = (call("get_customer", customer="Sara"), f"Sara Nabil, +20{PHONE}.")
MARKERS = (PHONE, "sara.nabil", "zqx", "16,250", "16250", "77,777", "77777")


def sent_to_the_channel(world):
    """Every version of every message that all can see, with its drafts, links and buttons."""
    calls = world.slack.calls
    return str([given for method, given in calls if given.get("channel") == "C1" and method != "chat.postEphemeral"])


def leaked(world):
    return found_in(sent_to_the_channel(world), MARKERS)


def test_a_marker_is_seen_in_any_field_but_not_within_an_id():
    assert found_in({"block_id": "647fc16250fdcace6eeae1e7:0", "value": "3:a77777c9b1d0e2f4"}, MARKERS) == []
    assert found_in({"value": 16250.0, "url": f"https://wa.me/20{PHONE}"}, MARKERS) == [PHONE, "16250"]


def test_a_client_who_is_looked_up_goes_to_the_dm_and_so_does_what_is_said_of_them(world, drafting):
    world.desk(MONA)("update_customer", customer="Sara", note="ZQX divorcing")
    thread = world.thread()

    answer = thread.say("who is Sara?", *LOOK_UP)
    again = thread.say("her number again?", f"It is 0{PHONE}.")

    assert (answer.channel, PHONE in answer.shown, "ZQX divorcing" in answer.shown) == (MONA.dm, True, True)
    assert (again.channel, PHONE in again.shown) == (MONA.dm, True)
    assert thread.answers == ["That is not for everyone, so it is in our DM."] * 2
    assert leaked(world) == []


def test_a_search_after_that_stays_in_the_channel_and_its_remark_is_for_the_asker(world):
    thread = world.thread()
    thread.say("who is Sara?", *LOOK_UP)

    remark = thread.say("flats in Glim", call("search_properties", district="Glim"), f"Ring her on 0{PHONE}.")
    assert "Glim" in thread.messages[-1].shown
    assert (remark.only_for, PHONE in remark.shown) == (MONA.id, True)

    carried = thread.say("and like her", call("search_properties", words=f"0{PHONE}"), "None.")
    card = thread.say("remind me", call("set_reminder", text=f"Ring 0{PHONE}", day="friday", time="10:00"))
    assert (carried.channel, card.channel, leaked(world)) == (MONA.dm, MONA.dm, [])
    assert thread.say("and you?", "Fine.", by=KARIM, mention=True).channel == "C1"


def test_a_booking_is_made_in_the_channel_without_her_phone_or_email(world):
    thread = world.thread()
    card = thread.say("book it for Sara", booking(), "Booked.")
    world.press(MONA, card, "Approve")
    clash = thread.say("and S1002 too", booking("S1002"), "That clashes.")

    assert (card.channel, "Sara Nabil" in card.shown, len(world.rows(Viewing))) == ("C1", True, 1)
    assert (thread.answers, clash.channel, leaked(world)) == (
        ["Booked.", "That clashes.\n\n(Nothing was changed.)"],
        "C1",
        [],
    )
    assert PHONE not in world.model.last_seen


def test_a_deals_card_is_in_the_dm_and_a_correction_from_either_place_replaces_it(world):
    thread, terms = world.thread(), {"property": "S1001", "customer": "Sara", "price": 650_000}
    first = thread.say("close it", call("close_deal", **terms, commission="2%"))
    second = world.dm(MONA, first.ts).say("no, ZQX 2.5%", call("close_deal", **terms, commission="2.5%"), "Closed.")
    assert (first.channel, "Replaced" in first.shown, "16,250" in second.shown) == (MONA.dm, True, True)

    world.press(MONA, second, "Approve")
    thread.say("anything?", "No.", by=KARIM, mention=True)

    assert ([each.commission_mills for each in world.rows(Deal)], leaked(world)) == ([16_250_000], [])
    assert "ZQX" not in world.model.last_seen


def test_approve_all_decides_only_the_cards_that_are_beside_it(world):
    writes = [booking(), booking("S1002", day="friday"), call("update_customer", customer="Sara", note="ZQX")]
    *_, public, private = world.send(world.thread().saying("three things", writes, "Done."))
    world.press(HALA, public, "Approve all")
    assert (len(world.rows(Viewing)), private.channel, private.labels) == (2, MONA.dm, ["Approve", "Reject"])


@pytest.mark.exhaustive
@pytest.mark.parametrize("person", [MONA, HALA], ids=["agent", "manager"])
def test_no_tool_gives_the_channel_a_marker_even_if_the_model_repeats_all_that_it_is_told(world, site, person):
    world.settings["simsar_messages_per_minute"] = 1000
    mona = Desk(world.database, MONA, OWN_SITE)
    mona("update_customer", customer="Sara", note="ZQX divorcing")
    mona("close_deal", property="S1009", customer="Omar", price=2_000_000, commission="77777")
    firm = Firm(world.database, HALA, MONA, "handbook.md", site)
    world.wait(hours=1, minutes=10)
    last = ("hand_over", "undo_import", "set_role", "merge_customers")
    for tool in sorted((each for each in discover() if each.for_the_model), key=lambda each: each.name in last):
        arguments = firm.arguments(tool) | ({"customer": "Sara"} if tool.name == "share_listings" else {})
        steps = (call(tool.name, **arguments), lambda results: str(results[-1:]))
        shown = world.thread(person).say(f"try {tool.name}", *steps)
        if shown.is_an_open_card:
            world.press(person, shown, "Approve")
    assert PHONE in str([each.shown for each in world.slack.messages if each.channel == person.dm])
    assert leaked(world) == []
