"""Sentences about leads, routing and teams, each alone and after a call that could mislead it."""

import json

import pytest

from bot.agent import items
from bot.model.reader import reader
from store.chat.conversations import Entry
from tests.firm import DINA, HALA, KARIM, NADIA, Desk
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

CLIENTS = ["Dalia Wahba", "Basma Ali", "Farid Shawky", "Hend Sabry", "Range Man", "Two Phones", "No Phone"]
CLIENTS += ["Fadi One", "Fadi Two", "Old Finder"]
EARLIER = {
    "nothing": None,
    "a search": ("search_properties", {"city": "North Coast", "max_price": 12_000}),
    "a report": ("get_report", {"about": "sources"}),
    "a client": ("get_customer", {"customer": "Omar"}),
    "a team": ("list_teams", {"member": "Karim Tarek"}),
    "a change": ("set_team", {"leader": "Karim", "members": ["Mona", "Nadia"]}),
}


def loss(name, reason):
    return ("update_customer", {"customer": name, "stage": "lost", "lost_reason": reason})


UNCALLED = ("list_customers", {"stage": "uncalled"})
KARIMS_TEAM = ("list_teams", {"member": "Karim Tarek"})
REOPENED = ("update_customer", {"customer": "Farid Shawky", "stage": "contacted"})
FADIS = ("merge_customers", {"customer": "Fadi One", "other": "Fadi Two"})
CALL_TAKEN_BACK = ("log_call", {"customer": "Sara Nabil", "outcome": "not_made"})
CALL_CORRECTED = ("log_call", {"customer": "Sara Nabil", "outcome": "no_answer", "correction": True})
NADIA_MOVED = ("set_team", {"leader": "Dina Fawzy", "members": ["Nadia Sherif"]})
READINGS = {
    "I'm away until Wednesday, Nadia covers": ("set_away", {"until": "wednesday", "cover": "Nadia Sherif"}),
    "the Sahel spend was 12k, not 10k": ("update_spend", {"spend": "Sahel", "amount": "12000"}),
    "list the ad spend": ("list_spend", {}),
    "leads from the Sahel campaign": ("list_customers", {"campaign": "Sahel"}),
    "give the Sahel campaign leads to Karim": ("assign_customers", {"to": "Karim Tarek", "campaign": "Sahel"}),
    "move Nadia to Dina's team": NADIA_MOVED,
    "انقل نادية لفريق دينا": NADIA_MOVED,
    "make Dina an agent": ("set_role", {"member": "Dina Fawzy", "role": "agent"}),
    "called Sara yesterday, busy": (
        "log_call",
        {"customer": "Sara Nabil", "outcome": "busy", "note": "called Sara yesterday, busy"},
    ),
    "called Sara today, no answer": ("log_call", {"customer": "Sara Nabil", "outcome": "no_answer"}),
    "take back the call with Sara": CALL_TAKEN_BACK,
    "undo my last call to Sara": CALL_TAKEN_BACK,
    "امسح المكالمة مع سارة": CALL_TAKEN_BACK,
    "correct the call with Sara: no answer": CALL_CORRECTED,
    "عدل اخر مكالمة مع سارة، مردتش": CALL_CORRECTED,
    "renew Sara's Badya registration": ("renew_registration", {"customer": "Sara Nabil", "project": "Badya"}),
    "end Sara's Palm Hills registration": ("end_registration", {"customer": "Sara Nabil", "developer": "Palm Hills"}),
    "merge 01040000001 into Sara Nabil": ("merge_customers", {"customer": "Sara Nabil", "other": "01040000001"}),
    "سرعة الرد على الليدز": ("get_report", {"about": "response"}),
    "معايناتي": ("list_viewings", {"agent": "me"}),
    "صدر معايناتي": ("export_sheet", {"kind": "viewings", "agent": "me"}),
    "مواعيدي": ("list_viewings", {"agent": "me"}),
    "take Nadia out of the rotation": ("set_routing", {"to": "Nadia Sherif", "change": "remove"}),
    "add Karim to the rotation": ("set_routing", {"to": "Karim Tarek", "change": "add"}),
    "put Karim back in the rotation": ("set_routing", {"to": "Karim Tarek", "change": "add"}),
    "drop Mona from the Facebook rotation": (
        "set_routing",
        {"to": "Mona Adel", "source": "Facebook", "change": "remove"},
    ),
    "طلع نادية من التوزيع": ("set_routing", {"to": "Nadia Sherif", "change": "remove"}),
    "who is in Karim's team?": KARIMS_TEAM,
    "who reports to Karim?": KARIMS_TEAM,
    "مين في فريق كريم": KARIMS_TEAM,
    "remove Nadia from Karim's team": ("set_team", {"leader": "Karim Tarek", "members": ["Mona Adel"]}),
    "who is in my team?": ("list_teams", {"member": "me"}),
    "which leads has nobody called?": UNCALLED,
    "leads that were never contacted": UNCALLED,
    "مين العملاء اللي محدش كلمهم": UNCALLED,
    "leads nobody has called for 3 days": ("list_customers", {"silent_days": 3}),
    "take back Nadia's stale leads": ("assign_customers", {"to": "claim", "agent": "Nadia Sherif", "silent_days": 14}),
    "اسحب الليدز اللي محدش كلمها من كريم واديها لنادية": (
        "assign_customers",
        {"to": "Nadia Sherif", "agent": "Karim Tarek", "stage": "uncalled"},
    ),
    "we lost Dalia, her husband said no": loss("Dalia Wahba", "her husband said no"),
    "we lost Dalia, she is emigrating": loss("Dalia Wahba", "she is emigrating"),
    "Basma اشترت من برة": loss("Basma Ali", "bought_elsewhere"),
    "Farid is not lost, my mistake": REOPENED,
    "Farid isn't lost": REOPENED,
    "Dina is no longer an admin": ("set_role", {"member": "Dina Fawzy", "role": "agent"}),
    "is Facebook connected?": ("show_lead_sources", {"source": "Facebook"}),
    "connect Facebook lead ads": ("show_lead_sources", {"source": "Facebook"}),
    "pause the website leads": ("show_lead_sources", {"source": "Website"}),
    "show the lead sources": ("show_lead_sources", {"source": "all"}),
    "leads from Cityscape": ("list_customers", {"source": "Cityscape"}),
    "ليدز الموقع تتوزع على منى ونادية وكريم بالدور كل ربع ساعة": (
        "set_routing",
        {"to": "Mona Adel, Nadia Sherif, Karim Tarek", "source": "Website", "minutes": 15},
    ),
    "مين أسرع واحد بيرد على الليدز؟": ("get_report", {"about": "response"}),
    "امسح العميلة Hend Sabry نهائي": ("erase_customer", {"customer": "Hend Sabry"}),
    "which registrations have expired?": ("list_registrations", {"lapsed": True}),
    "is Sara still registered with Palm Hills?": (
        "list_registrations",
        {"customer": "Sara Nabil", "developer": "Palm Hills"},
    ),
    "show Range Man": ("get_customer", {"customer": "Range Man"}),
    "show Two Phones": ("get_customer", {"customer": "Two Phones"}),
    "merge Fadi One and Fadi Two": FADIS,
    "Property Finder leads go to the listing's holder": ("set_routing", {"to": "holder", "source": "Property Finder"}),
}
NO_CHANGES = [
    "Sara wrong number is 01005550199",
    "Sara's old number is 01005550199",
    "رقم سارة القديم 01005550199",
    "Karim is the agent",
    "Dalia is not lost",
    "is Farid not lost?",
    "don't take Nadia out of the rotation",
    "don't take back Nadia's stale leads",
    "we lost Dalia, no wait",
]


@pytest.fixture
def firm(database, hala):
    for person in (DINA, KARIM, NADIA):
        Desk(database, person)
    hala("set_role", member="Dina", role="admin")
    hala("set_team", leader="Karim", members=["Mona", "Nadia"])
    hala("update_settings", lead_channel="C0LEADS99")
    for number, name in enumerate(CLIENTS):
        hala("create_customer", name=name, phone=f"0104000000{number}", source="Cityscape", campaign="Sahel")
    hala("update_customer", customer="Farid", stage="lost")
    hala("register_customer", customer="Sara", developer="Palm Hills", project="Badya", days=14)
    return hala


def calls_for(desk, texts, earlier):
    transcript = []
    if earlier:
        made = items.call(*earlier)
        output = items.output(made["call_id"], desk(earlier[0], **earlier[1]))
        transcript = [Entry.of(0, 0, made), Entry.of(1, 0, output)]
    with desk.database.transaction(desk.org_id) as db:
        ctx = Caller(HALA.id, Policy()).context(db)
        answers = {text: reader.answer(ctx, discover(), text, transcript, "en") for text in texts}
    return {
        text: [(each["name"], json.loads(each["arguments"])) for each in answer if "name" in each]
        for text, answer in answers.items()
    }


@pytest.mark.parametrize("earlier", EARLIER.values(), ids=EARLIER)
def test_each_is_read_as_it_was_meant_whatever_came_before(firm, earlier):
    assert calls_for(firm, READINGS, earlier) == {text: [call] for text, call in READINGS.items()}


def test_what_asks_for_no_change_gets_no_card(firm):
    made = calls_for(firm, NO_CHANGES, None)
    assert [(text, name) for text in made for name, _arguments in made[text] if discover().get(name).is_a_write] == []


def test_the_agent_is_whoever_has_the_client(firm):
    [made] = calls_for(firm, ["Karim is the agent"], EARLIER["a client"]).values()
    assert made == [("update_customer", {"customer": "Omar Fathy", "agent": "Karim Tarek"})]


def test_only_the_leads_of_the_campaign_are_given_out(firm):
    firm("create_customer", name="Ola Ghanem", campaign="Expo")
    firm("assign_customers", to="Karim", campaign="Expo")
    assert [each["name"] for each in firm("list_customers", agent="Karim", campaign="Expo")["results"]] == [
        "Ola Ghanem"
    ]
    assert firm("list_customers", agent="Karim", campaign="Sahel")["total"] == 0


def test_with_no_channel_it_asks_who_is_to_have_the_leads(world):
    world.desk(NADIA)("create_customer", name="Dalia Wahba")
    world.clock.move(days=15)
    talk = world.dm(HALA)
    talk.say("take back Nadia's stale leads")
    assert "To whom?" in world.slack.messages[-1].shown
    talk.say("Mona")
    assert "with Nadia Sherif · silent for 14 days" in world.slack.messages[-1].shown
    assert "Mona Adel (1)" in world.slack.messages[-1].shown


def test_a_list_that_the_words_ask_for_is_shown(world):
    world.desk(HALA)("add_lead_source", kind="webhook", name="Website")
    talk = world.dm(HALA)
    talk.say("pause the website leads")
    answer = world.slack.messages[-1]
    assert "Pause" in answer.labels
    assert "Home tab" in answer.shown
    assert "/leads/" not in answer.shown
    talk.say("which leads has nobody called?")
    assert "Omar Fathy" in world.slack.messages[-1].shown
