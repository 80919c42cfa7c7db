"""The built-in reader in Slack."""

import json
from datetime import date
from pathlib import Path

import pytest

from bot.cli import sample
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from store.chat.conversations import Conversation, Item
from store.engine.db import rows
from tests.fakes.model import call
from tests.firm import MONA, for_sale

pytestmark = pytest.mark.only_on("sqlite")

FLATS = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}
ENGLISH = (
    "apartments in Alexandria under 3 million EGP",
    "only 3 bedrooms",
    "which one is the cheapest?",
    "book it for Sara tomorrow at 5",
)
ARABIC = ("عايز شقق في اسكندرية أقل من ٣ مليون جنيه", "تلات أوض بس", "إيه أرخص واحدة؟", "احجزها لسارة بكرة الساعة ٥")


def last_call(world):
    *_, item = (each for row in world.rows(Item) if (each := json.loads(row.body))["type"] == "function_call")
    return item["name"], json.loads(item["arguments"])


@pytest.mark.only_on("sqlite", "postgresql")
@pytest.mark.parametrize("said", [ENGLISH, ARABIC], ids=["en", "ar"])
def test_the_main_job_with_a_restart_before_each_message(world, said):
    thread = world.thread()
    for text, total in zip(said, ("87", "35", "S1183", "S1183"), strict=True):
        world.stop()
        last = thread.say(text)
        assert total in last.shown
    world.press(MONA, last, last.labels[0])
    [viewing] = world.rows(Viewing)
    assert (viewing.listing.ref, viewing.customer.name, viewing.starts_at.hour) == ("S1183", "Sara Nabil", 15)
    assert world.model.requests == []


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("forget the budget", {"city": "Alexandria", "type": "apartment", "bedrooms": 3}),
        ("سيبك من عدد الأوض", FLATS),
        ("make it 2", FLATS | {"bedrooms": 2}),
        ("at least 2 bedrooms", FLATS | {"min_bedrooms": 2}),
        ("over 5m", {"city": "Alexandria", "type": "apartment", "bedrooms": 3, "min_price": 5_000_000}),
        ("what about Smouha?", FLATS | {"bedrooms": 3, "district": "Smouha"}),
        ("what about Maadi?", {"district": "Maadi", "type": "apartment", "max_price": 3_000_000, "bedrooms": 3}),
        ("raise the budget by 500k", FLATS | {"bedrooms": 3, "max_price": 3_500_000}),
        ("anything but Agami", FLATS | {"bedrooms": 3, "exclude": "Agami"}),
        ("anything bigger", FLATS | {"bedrooms": 3, "sort": "size_desc"}),
        ("the cheapest three", FLATS | {"bedrooms": 3, "sort": "price_asc", "limit": 3}),
        ("one more bedroom", FLATS | {"bedrooms": 4}),
        ("more", FLATS | {"bedrooms": 3, "page": 2}),
        ("villas in Cairo", {"city": "Cairo", "type": "villa"}),
    ],
)
def test_a_follow_up_narrows_widens_or_starts_afresh(world, text, arguments):
    thread = world.thread()
    thread.say("3 bedroom apartments in Alexandria under 3 million")
    thread.say(text)
    assert last_call(world) == ("search_properties", arguments)


def test_a_second_question_about_the_documents_is_its_own_query(world):
    thread = world.thread()
    for question in ("what is our resale commission?", "when do we return the keys?"):
        thread.say(question)
        assert last_call(world) == ("search_documents", {"query": question})


def test_a_letting_agents_thread(world):
    world.desk().load(sample.lettings(date(2027, 1, 4)).replace(b"Pets", b"Smoking"), "towers.csv")
    thread, wanted = world.thread(), {"building": "Ibis Tower", "words": "chiller free smoking allowed"}
    for text, name, arguments in (
        ("chiller free, 4 chqs", "search_properties", {"cheques": 4, "words": "chiller free"}),
        ("forget the cheques", "search_properties", {"words": "chiller free"}),
        ("and smoking allowed, in Ibis Tower", "search_properties", wanted),
        ("6 or more cheques", "search_properties", wanted | {"min_cheques": 6}),
        ("cost to move in to L401", "calculate_costs", {"property": "L401"}),
        ("and with 2 cheques?", "calculate_costs", {"property": "L401", "cheques": 2}),
        (
            "شقة مسموح فيها بالحيوانات على شيكين",
            "search_properties",
            {"type": "apartment", "cheques": 2, "words": "pets allowed"},
        ),
        ("landlord update for L401 in Arabic", "write_owner_update", {"property": "L401", "language": "ar"}),
    ):
        thread.say(text)
        assert last_call(world) == (name, arguments), text


def test_pointing_at_what_was_shown(world):
    thread, flats = world.thread(), for_sale(**FLATS)
    thread.say(ENGLISH[0])
    assert "Which listing?" in thread.say("book it for Sara tomorrow at 5").shown
    assert flats[1]["ref"] in thread.say("the second").shown
    biggest = max(flats, key=lambda row: row["size"])
    assert biggest["ref"] in thread.say("book the biggest for Omar on Friday at 2").shown


def test_a_correction_replaces_the_open_card_even_with_another_listing(world):
    thread = world.thread()
    thread.say("book S1001 for Sara on Wednesday at 5")
    assert "Tuesday 5 January 2027, 17:00" in thread.say("no, Tuesday").shown
    assert "Tuesday 5 January 2027, 17:00" in thread.say("sorry, S1002").shown
    assert [each.status for each in world.rows(Approval)] == ["replaced", "replaced", "pending"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("an hour earlier", "Wednesday 6 January 2027, 16:00"),
        ("أخرها نص ساعة", "17:30"),
        ("push it back a day", "Thursday 7 January 2027, 17:00"),
    ],
)
def test_a_step_of_time_is_counted_from_the_open_card(world, text, moment):
    thread = world.thread()
    thread.say("book S1001 for Sara on Wednesday at 5")
    assert moment in thread.say(text).shown


def test_a_step_of_time_is_counted_from_a_booked_viewing(world):
    world.press(MONA, world.thread().say("book S1001 for Sara on Wednesday at 5"), "Approve")
    world.thread().say("move Sara's viewing two hours earlier")
    assert last_call(world) == ("reschedule_viewing", {"viewing": 1, "day": "2027-01-06", "time": "15:00"})


def test_a_rejected_card_can_be_corrected_and_lends_nothing_to_a_new_request(world):
    thread = world.thread()
    world.press(MONA, thread.say("change the price of S1001 to 2.4m"), "Reject")
    card = thread.say("S1002 is sold")
    assert last_call(world) == ("update_property", {"property": "S1002", "status": "sold"})
    world.press(MONA, card, "Reject")
    world.press(MONA, thread.say("book S1001 for Sara on Wednesday at 5"), "Reject")
    card = thread.say("no, Tuesday")
    assert "Tuesday 5 January 2027, 17:00" in card.shown
    world.press(MONA, card, "Reject")
    assert "For which customer? Which day?" in thread.say("book S1003 at 4").shown


def test_a_comparison_keeps_the_listing_that_it_points_at(world):
    thread = world.thread()
    thread.say("S1010")
    thread.say("compare it with S1016")
    assert last_call(world) == ("get_property", {"ref": ["S1010", "S1016"]})


def test_what_is_missing_is_asked_for_by_name_and_the_answer_outlives_a_restart(world):
    thread = world.thread()
    thread.say("book S1001 for Ahmed")
    world.stop()
    thread.say("thursday")
    assert thread.answers == ["Which day? At what time?", "At what time?"]
    assert "Ahmed Hussein" in thread.say("4").shown
    card = thread.say("Hussein")
    assert all(each in card.shown for each in ("Book viewing", "Ahmed Hussein", "Thursday 7 January 2027, 16:00"))


def test_a_change_to_one_need_keeps_the_others(world):
    world.press(MONA, world.thread().say("Sara's budget is now 6 million"), "Approve")
    assert world.rows(Customer)[2].needs == {
        "district": "Smouha",
        "purpose": "sale",
        "max_price": 6e6,
        "min_bedrooms": 3,
    }


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("flats in Maadi with a view", "I didn't use: with a view"),
        ("flats in Narnia", "I didn't use: in Narnia"),
        ("flats in Alexandria but not on a main road", "not on a main road"),
        ("flats in Smouha near a school", "I didn't use: near a school"),
        ("flats in Maadi at 30000 per metre", "30000 per metre"),
        ("apartmnts in Maadi", "I read “apartmnts” as “apartments”."),
        ("شقة في المعادي قريبة من المترو", "لم أستخدم: قريبة من المترو"),
    ],
)
def test_words_that_were_not_used_are_named_beside_the_results(world, text, note):
    assert note in world.thread().say(text).shown
    assert last_call(world)[1].keys() <= {"type", "city", "district"}


def test_a_request_for_no_tool_or_for_two_gets_an_honest_answer(world):
    thread = world.thread()
    assert "• apartments in Alexandria" in thread.say("will it rain on Sunday?").shown
    assert "one thing at a time" in thread.say("find villas in Cairo and book the cheapest for Sara at 5").shown
    assert "one thing at a time" in thread.say("S1001 and S1002 are sold").shown
    assert world.rows(Approval) == []


def test_a_thread_moves_between_the_reader_and_a_hosted_model(world):
    thread = world.thread()
    thread.say("flats in Maadi with a view")
    thread.say("book the first")
    world.stop(**world.hosted)
    thread.say("and villas?", call("search_properties", city="Cairo", type="villa", bedrooms=None), "Here.")
    assert all(each in world.model.last_seen for each in ("flats in Maadi", "For which customer?"))
    assert "awaits" not in world.model.last_seen

    world.stop(simsar_model="embedded")
    thread.say("only 5 bedrooms")
    assert last_call(world) == ("search_properties", {"city": "Cairo", "type": "villa", "bedrooms": 5})


def test_exclusions_add_up_last_through_more_and_end_when_their_place_is_asked_for(world):
    thread = world.thread()
    for text in ("apartments in Alexandria under 3 million", "not Agami", "no ground floor", "more"):
        shown = thread.say(text).shown
    assert "not Agami or ground floor" in shown
    assert last_call(world)[1] == FLATS | {"exclude": "Agami, ground floor", "page": 2}
    thread.say("what about Agami?")
    assert last_call(world)[1] == FLATS | {"district": "Agami", "exclude": "ground floor"}


def test_a_yes_goes_ahead_without_the_unused_words_and_a_no_does_not(world):
    thread = world.thread()
    for reply in ("no", "yes please"):
        assert "I didn't use: with the drone" in thread.say("book S1001 for Sara tomorrow at 5 with the drone").shown
        assert world.rows(Approval) == []
        card = thread.say(reply)
    assert all(each in card.shown for each in ("Book viewing", "S1001", "Tuesday 5 January 2027, 17:00"))


def test_a_thread_that_was_begun_with_the_language_model_of_an_earlier_release_carries_on(world):
    """Its items and its note are as commit 5e6fca1 stored them. The last is a question that awaits its answer."""
    stored, thread = json.loads((Path(__file__).parent / "earlier_thread.json").read_text()), world.thread()
    thread.say("hello")
    world.stop()
    [conversation], first = world.rows(Conversation), world.rows(Item)[0]
    with world.database.transaction(first.org_id) as db:
        for each in db.all(rows(Item)):
            db.remove(each)
        db.change(db.one(Conversation, conversation.id), memory=stored["memory"])
    with world.database.transaction(first.org_id) as db:
        for position, item in enumerate(stored["items"]):
            db.add(
                Item(conversation_id=conversation.id, position=position, event_id=first.event_id, body=json.dumps(item))
            )
    assert all(each in thread.say("tomorrow at 5").shown for each in ("S1183", "Sara Nabil", "5 January 2027, 17:00"))
    thread.say("only Smouha")
    assert last_call(world) == ("search_properties", FLATS | {"currency": "EGP", "bedrooms": 3, "district": "Smouha"})


def test_a_long_message_is_refused_before_it_is_read(world):
    assert "the limit is 1,000 characters" in world.thread().say("flats " * 200).shown
