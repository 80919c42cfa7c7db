"""The built-in reader on a change of mind, a forwarded lead, and the filters on the firm's own records."""

import pytest

from bot.agent import items
from bot.model.reader import reader
from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from tests.firm import HALA, MONA
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")


def states(world):
    return [each.status for each in world.rows(Approval)]


@pytest.mark.parametrize("text", ["never mind", "خلاص، سيبك", "withdraw the card"])
def test_never_mind_withdraws_the_card(world, text):
    thread = world.thread()
    card = thread.say("book S1001 for Sara on Wednesday at 5")
    thread.say(text)
    assert (states(world), card.labels) == (["withdrawn"], [])


def test_never_mind_takes_back_only_the_last_request(world):
    thread = world.thread()
    thread.say("book S1001 for Sara on Wednesday at 5")
    thread.say("S1002 is sold")
    thread.say("forget it")
    assert states(world) == ["pending", "withdrawn"]
    assert "?" in thread.say("remind me to call Omar").shown
    thread.say("never mind")
    assert states(world) == ["pending", "withdrawn"]


def test_cancel_it_is_of_the_viewing_on_show_and_not_of_an_older_card(world):
    world.desk(MONA)("create_viewing", property="S1003", customer="Omar", day="friday", time="12:00")
    thread = world.thread()
    thread.say("S1002 is sold")
    thread.say("when is Omar's viewing?")
    assert "Cancel viewing" in thread.say("cancel it").shown
    assert states(world) == ["pending", "pending"]


def test_a_hand_over_to_an_agent_whom_only_a_sheet_has_named_is_explained(world):
    world.desk().load("ref,price,city,agent\nA4,EGP 4000000,Giza,Samy Newman")
    assert "only a sheet has named Samy Newman" in world.dm(HALA).say("hand over everything of Mona's to Samy").shown


@pytest.mark.parametrize("text", ["no, the other one", "لا، التانية"])
def test_the_other_one_is_the_other_of_two_that_were_shown(world, text):
    thread = world.thread(HALA)
    thread.say("compare S1118 and S1024")
    thread.say("delete S1118")
    assert "S1024" in thread.say(text).shown
    assert states(world) == ["replaced", "pending"]


def test_the_other_one_of_no_pair_is_asked_for(world):
    thread = world.thread()
    thread.say("book S1001 for Sara on Wednesday at 5")
    assert "Which listing?" in thread.say("no, the other one").shown
    assert states(world) == ["withdrawn"]
    card = thread.say("S1002")
    assert all(each in card.shown for each in ("S1002", "Sara", "Wednesday"))


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("save this lead and book him for tomorrow at 5", []),
        ("Save this lead and book him for tomorrow", ["5pm"]),
        ("سجل العميل ده واحجزله بكرة الساعة ٥", []),
    ],
)
def test_a_forwarded_lead_is_saved_and_then_booked(world, text, answers):
    forward = {"is_share": True, "author_name": "Desk", "text": "I'm Hany Lotfy, 01009988776. Can I see S1091?"}
    dm = world.dm()
    card = dm.say(text, attachments=[forward])
    world.press(MONA, card, card.labels[0])
    for answer in answers:
        dm.say(answer)
    world.press(MONA, dm.messages[-1], dm.messages[-1].labels[0])
    [viewing] = world.rows(Viewing)
    assert (viewing.customer.name, viewing.listing.ref, viewing.starts_at.day) == ("Hany Lotfy", "S1091", 5)


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("show the listings owned by Nadia Fahmy", "search_properties", {"owner": "Nadia Fahmy"}),
        ("what does Nadia Fahmy own?", "search_properties", {"owner": "Nadia Fahmy"}),
        ("Nadia Fahmy's listings", "search_properties", {"owner": "Nadia Fahmy"}),
        ("stale listings", "search_properties", {"untouched_days": 30}),
        ("وحدات المالك سمير فهمي", "search_properties", {"owner": "سمير فهمي"}),
        ("villas listed more than 3 months ago", "search_properties", {"type": "villa", "min_days_listed": 90}),
        ("listings on the market for over 60 days", "search_properties", {"min_days_listed": 60}),
        ("listings added in the last 10 days", "search_properties", {"max_days_listed": 10}),
        ("الشقق المعروضة من أكتر من شهرين", "search_properties", {"type": "apartment", "min_days_listed": 60}),
        ("listings not updated in 2 weeks", "search_properties", {"untouched_days": 14}),
        ("which listings has nobody touched for a month?", "search_properties", {"untouched_days": 30}),
        ("الوحدات اللي محدش لمسها من شهر", "search_properties", {"untouched_days": 30}),
        ("clients with a budget above 4m", "list_customers", {"min_budget": 4_000_000}),
        ("clients with a budget between 2 and 4 million", "list_customers", {"min_budget": 2e6, "max_budget": 4e6}),
        ("which of my clients want Glim?", "list_customers", {"area": "Glim"}),
        ("عملائي اللي عايزين سموحة", "list_customers", {"area": "Smouha"}),
        ("العملاء اللي ميزانيتهم أقل من ٣ مليون", "list_customers", {"max_budget": 3_000_000}),
        ("show the no-show viewings", "list_viewings", {"outcome": "no_show"}),
        ("who didn't turn up?", "list_viewings", {"outcome": "no_show"}),
        ("viewings that they liked", "list_viewings", {"outcome": "liked"}),
        ("المعاينات اللي عجبت العملاء", "list_viewings", {"outcome": "liked"}),
        ("open offers", "get_offer", {"status": "open"}),
        ("any pending offers on S1002?", "get_offer", {"status": "open", "property": "S1002"}),
        ("ايه العروض المفتوحة؟", "get_offer", {"status": "open"}),
        ("undo the import of east.xlsx", "undo_import", {"id": "east.xlsx"}),
        ("remove Sara's budget", "update_customer", {"customer": "Sara Nabil", "drop_needs": ["budget"]}),
    ],
)
def test_a_plain_sentence_finds_its_filter(ctx, as_manager, text, tool, arguments):
    said = reader.answer(as_manager if tool == "undo_import" else ctx, discover(), text, [], "en")
    assert [
        (each.get("name") or items.text_of(each), items.arguments_of({"arguments": "{}"} | each)) for each in said
    ] == [(tool, arguments)]
