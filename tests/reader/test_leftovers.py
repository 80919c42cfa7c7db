"""Nothing of one request reaches the card of another: neither its client nor the values that it was left with."""

import json

import pytest

from bot.agent import items
from bot.model.reader import reader
from bot.model.reader.thread import AWAITS
from store.chat.conversations import Entry
from tests.firm import DINA, KARIM, NADIA, Desk
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

OMAR = {"customer": "Omar Fathy"}
SODIC = OMAR | {"developer": "Sodic"}
REFUSED = "register Omar with Sodic for Eastown until yesterday"
UNCONFIRMED = "Omar's budget is 3m xyzzy"

# Dina's clients are Adel, Sherif, Karim and Bassem. The first three are also names of colleagues.
OF_SOMEBODY_ELSE = [
    ("give Omar to Dina", "give Adel to Mona"),
    ("give Omar to Nadia", "give Adel to Karim"),
    ("show Omar", "give Adel to Mona"),
    ("show Omar", "ادي عادل لمنى"),
    ("show Omar", "give Nadia to Nadia"),
    ("show Omar", "give zoltan to nadia"),
    ("show Omar", "we lost Sherif"),
    ("show Omar", "we lost Karim"),
    ("show Omar", "Adel is hot"),
    ("show Omar", "Bassem called, he is hot"),
    ("show Omar", "note that Bassem wants a garden"),
    ("show Omar", "add a note for Bassem: wants a garden"),
    ("show Omar", "book S1001 for Adel tomorrow at 5"),
    ("called Omar, no answer", "called Bassem, no answer"),
    ("when is Omar's viewing?", "cancel Adel's viewing"),
    ("when is Omar's viewing?", "move Bassem's viewing to 6pm"),
    ("show Omar's offer", "Adel withdrew"),
]
STILL_OF_OMAR = {
    ("show Omar", "assign to Nadia"): OMAR | {"agent": "Nadia Sherif"},
    ("show Omar", "Nadia will take him"): OMAR | {"agent": "Nadia Sherif"},
    ("show Omar", "note that his wife Heba wants a garden"): OMAR | {"note": "his wife Heba wants a garden"},
    ("give Bassem to Nadia", "Omar"): OMAR | {"agent": "Nadia Sherif"},
}
BEGUN_AFRESH = {
    (UNCONFIRMED, "we lost Omar"): OMAR | {"stage": "lost"},
    (UNCONFIRMED, "we lost him"): OMAR | {"stage": "lost"},
    (UNCONFIRMED, "عمر اشترى من برة"): OMAR | {"stage": "lost", "lost_reason": "bought_elsewhere"},
    ("show Sara", UNCONFIRMED, "no", "he is hot"): OMAR | {"hot": True},
    ("give Sara to Dina", "and Omar is hot"): OMAR | {"hot": True},
    ("give Omar to Dina", "Omar is hot"): OMAR | {"hot": True},
    (REFUSED, "never mind", "register Omar with Sodic", "30 days"): SODIC | {"days": 30},
    (REFUSED, "register Omar with Sodic", "30"): SODIC | {"days": 30},
    ("register Omar with Emaar for Marassi", "register Omar with Sodic for 30 days"): SODIC | {"days": 30},
    (REFUSED, "never mind", "until 5 March"): None,
    ("book S1001 for Omar tomorrow", "book S1001 for Sara at 5"): None,
    ("remind me to call Omar", "remind me tomorrow at 5 to send the contract"): {
        "text": "send the contract",
        "day": "tomorrow",
        "time": "17:00",
    },
}
CARRIED_ON = {
    (UNCONFIRMED, "make it 4m"): OMAR | {"needs": {"max_price": 4_000_000}},
    ("give Omar to Dina", "Nadia"): OMAR | {"agent": "Nadia Sherif"},
    (REFUSED, "until 5 March"): SODIC | {"project": "Eastown", "until": "2027-03-05"},
    ("remind me to call Omar", "remind me tomorrow at 5"): {"text": "call Omar", "day": "tomorrow", "time": "17:00"},
}


@pytest.fixture
def karim(database, hala, mona):
    """He leads Mona and Nadia, and so cannot see Dina's clients."""
    leader, dina, _nadia = (Desk(database, person) for person in (KARIM, DINA, NADIA))
    hala("set_team", leader="Karim", members=["Mona", "Nadia"])
    for name in ("Adel Imam", "Sherif Mounir", "Karim Kassem", "Bassem Samra"):
        dina("create_customer", name=name)
    mona("create_viewing", property="S1002", customer="Omar", day="wednesday", time="16:00")
    mona("create_offer", property="S1002", customer="Omar", amount=2_000_000)
    return leader


def last_answer(desk, texts):
    """No card is decided."""
    transcript = []
    for text in texts:
        with desk.database.transaction(desk.org_id) as db:
            entries = [Entry.of(at, 0, item) for at, item in enumerate(transcript)]
            answer = reader.answer(Caller(desk.person.id, Policy()).context(db), discover(), text, entries, "en")
        transcript += answer
        for call in (each for each in answer if "name" in each):
            result = desk.card(call["name"], **json.loads(call["arguments"]))
            transcript.append(
                items.output(call["call_id"], items.AWAITING if is_a_write(call) and "error" not in result else result)
            )
    return answer


def is_a_write(item):
    return "name" in item and discover().get(item["name"]).is_a_write


def change_in(answer):
    return next((json.loads(each["arguments"]) for each in answer if is_a_write(each)), None)


def test_a_name_that_is_no_client_of_theirs_is_never_the_last_client(karim):
    for texts in OF_SOMEBODY_ELSE:
        answer = last_answer(karim, texts)
        assert change_in(answer) is None, texts
        assert answer[-1].get(AWAITS, {}).get("arguments", {}).keys().isdisjoint(("customer", "viewing", "offer")), (
            texts
        )


def test_it_asks_who_is_meant_and_a_pronoun_is_then_of_that_name(karim):
    texts = ("show Omar", "give Bassem to Nadia")
    assert items.spoken(last_answer(karim, texts)) == "I didn't use: Bassem\nFor which customer?"
    assert change_in(last_answer(karim, (*texts, "he bought elsewhere")))["customer"] == "Bassem"


@pytest.mark.parametrize(
    "changes", [STILL_OF_OMAR, BEGUN_AFRESH, CARRIED_ON], ids=["same client", "afresh", "carried on"]
)
def test_a_card_has_what_its_own_request_said(karim, changes):
    assert {texts: change_in(last_answer(karim, texts)) for texts in changes} == changes
