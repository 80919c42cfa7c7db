"""A card that its asker has taken back, or corrected, cannot be approved."""

import pytest

from store.brokerage.listings import Listing
from store.chat.approvals import Approval
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import booking
from tools.language.second_thoughts import SecondThought, second_thought

pytestmark = pytest.mark.only_on("sqlite")


def states(world):
    return [each.status for each in world.rows(Approval)]


def deleting(ref):
    return call("delete_property", property=ref)


@pytest.mark.only_on("sqlite", "postgresql")
def test_a_withdrawn_card_says_so_and_a_late_click_does_nothing(world):
    thread = world.thread(HALA)
    card = thread.say("delete S1118", deleting("S1118"))
    late = world.pressing(HALA, card, "Approve")
    thread.say("the owner wants to keep it up", call("withdraw_card"), "Fine.")
    assert (card.labels, "Withdrawn, so it can no longer be approved" in card.shown) == ([], True)
    world.send(late)
    assert [each.ref for each in world.rows(Listing) if each.status == "removed"] == []


def test_one_card_is_named_by_what_is_on_it_and_a_new_card_is_spared(world):
    thread = world.thread()
    thread.say("book both", [booking("S1001"), booking("S1002", "Omar", time="12:00")])
    thread.say("leave one", call("withdraw_card", card="viewing"), call("withdraw_card", card="Omar"), "Fine.")
    assert [len(each["matches"]) for each in world.model.results if "matches" in each] == [2]
    assert states(world) == ["pending", "withdrawn"]
    thread.say("start again", [booking("S1003", time="10:00"), call("withdraw_card")])
    assert states(world) == ["withdrawn", "withdrawn", "pending"]


@pytest.mark.parametrize("colleague", [KARIM, HALA], ids=["agent", "manager"])
def test_nobody_withdraws_a_colleagues_card(world, colleague):
    thread = world.thread()
    thread.say("book it", booking())
    steps = [call("withdraw_card"), call("withdraw_card", card=str(world.rows(Approval)[0].id)), "It is Mona's."]
    thread.say("never mind", *steps, by=colleague, mention=True)
    assert states(world) == ["pending"]


@pytest.mark.parametrize(
    ("text", "step", "after"),
    [
        ("never mind", "Fine.", ["withdrawn"]),
        ("خلاص سيبك", "تمام.", ["withdrawn"]),
        ("no, the other one", "Which one?", ["withdrawn"]),
        ("no, the other one", deleting("S1024"), ["replaced", "pending"]),
        ("لا استنى، سيب دي. المتكررة هي S1024", deleting("S1024"), ["replaced", "pending"]),
        ("S1024", deleting("S1024"), ["replaced", "pending"]),
        ("sorry, S9999", deleting("S9999"), ["withdrawn"]),
        ("no, book it for Sara", booking("S1118"), ["replaced", "pending"]),
        ("book it for Sara instead", booking("S1118"), ["replaced", "pending"]),
        ("Sara will see S1001 instead", booking("S1001"), ["pending", "pending"]),
        ("delete S1024", deleting("S1024"), ["pending", "pending"]),
        ("and S1024", deleting("S1024"), ["pending", "pending"]),
        ("sorry, S1024 too", deleting("S1024"), ["pending", "pending"]),
        ("وامسح S1024 كمان", deleting("S1024"), ["pending", "pending"]),
        ("actually, book S1001 for Sara", booking(), ["pending", "pending"]),
        ("no rush, who holds it?", "Nobody.", ["pending"]),
    ],
)
def test_the_words_decide_when_the_model_forgets(world, text, step, after):
    thread = world.thread(HALA)
    thread.say("delete S1118", deleting("S1118"))
    thread.say(text, step, "That cannot be done.")
    assert states(world) == after


def test_a_correction_of_one_card_among_several_leaves_the_others(world):
    thread = world.thread()
    thread.say("book both", [booking("S1001"), booking("S1002", "Omar", time="12:00")])
    thread.say("sorry, S1003 for Omar", booking("S1003", "Omar", time="12:00"))
    assert states(world) == ["pending", "replaced", "pending"]


def test_a_no_that_answers_a_question_or_a_later_request_withdraws_nothing(world):
    thread = world.thread()
    thread.say("book it", ["Shall I email her as well?", booking()])
    thread.say("no", "Fine.")
    thread.say("flats in Glim", call("search_properties", district="Glim"), "Here.")
    thread.say("no, the other one", "Which?")
    assert states(world) == ["pending"]


@pytest.mark.parametrize(
    ("text", "thought"),
    [
        ("Oh, never mind. Thanks!", SecondThought.NEVER_MIND),
        ("لأ بلاش", SecondThought.NEVER_MIND),
        ("لا، التانية", SecondThought.THE_OTHER_ONE),
        ("sorry, I meant the other one", SecondThought.THE_OTHER_ONE),
        ("wrong flat, it's in Glim", SecondThought.DISOWNED),
        ("never mind, mark it sold", SecondThought.DISOWNED),
        ("S1024, not S1118", SecondThought.AMENDED),
        ("too late. make it 4", SecondThought.AMENDED),
        ("never mind the budget", None),
        ("cancel that viewing of Omar's", None),
        ("Omar is not coming", None),
        ("cancel Omar's viewing", None),
        ("don't forget to book Omar", None),
        ("no news from Omar, mark him lost", None),
        ("لا تنسى تحجز لعمر", None),
        ("book Omar for the other flat", None),
        ("tell Omar we are sorry and cancel his viewing", None),
    ],
)
def test_a_second_thought_is_told_from_a_new_request(text, thought):
    assert second_thought(text) is thought


@pytest.mark.parametrize("talk_goes_on", [False, True])
def test_a_colleagues_model_hears_of_a_public_change_and_of_nothing_private(world, talk_goes_on):
    world.desk()("update_property", property="S1001", agent="Mona")
    thread = world.thread()
    private = ["owner_name=Hoda Zaki", "net_price=1111000"]
    card = thread.say("new terms", call("update_property", property="S1001", price=2_345_000, set=private), "Done.")
    if talk_goes_on:
        thread.say("one moment", "Of course.", "Done.")
    world.press(MONA, card, "Approve")
    thread.say("how much is it now?", "Let me see.", by=KARIM, mention=True)
    seen = world.model.last_seen
    assert ("2345000" in seen, "Zaki" in seen, "1111000" in seen) == (True, False, False)
