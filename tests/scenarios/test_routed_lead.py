"""A routed lead in Slack: its message, its buttons, and what is left of it once it is passed on."""

from itertools import product

import pytest

from tests.fakes.model import call
from tests.fakes.slack_objects import Person
from tests.firm import HALA, KARIM, MONA
from tests.lead_sources.setting_up import arrive as post
from tests.tools.routing_desk import arrive

PHONE, REPLY = "+201002003004", "https://portal.example/reply/1"
SARA = "+201223456789"


def test_from_one_agents_dm_to_the_next(world):
    hala = world.desk()
    hala("set_routing", to="Mona, Karim", minutes=15)
    answers = {"When?": "<!channel> <@UHALA> now, see https://evil.example/x"}
    arrive(hala, ref="S1001", phone=PHONE, campaign="Spring", answers=answers, reply_link=REPLY)
    world.settle()
    [first] = world.slack.messages
    assert (first.channel, first.labels) == (MONA.dm, ["WhatsApp", "Reply on the portal", "Reached", "No answer"])
    assert all(each in first.shown for each in (PHONE, "Facebook", "Spring", "S1001", "When?: ", "Matches", "09:15"))
    assert not any(each in str(first.blocks) for each in ("<!channel>", "<@UHALA>", "evil.example"))
    late_click = world.pressing(MONA, first, "Reached")

    brought = {each.channel: each for each in world.wait(minutes=15)}
    assert (PHONE[4:] in f"{first.blocks} {first.text}", first.labels) == (False, [])
    assert (KARIM.name in brought[MONA.dm].shown, PHONE in brought[MONA.dm].shown) == (True, False)
    assert "no longer yours" in world.send(late_click)[-1].shown

    [answer] = world.press(KARIM, brought[KARIM.dm], "Reached")
    assert ("Approve" in answer.labels, world.wait(hours=3)) == (False, [])
    assert hala("get_customer", customer=PHONE).items() >= {"agent": KARIM.name, "stage": "contacted"}.items()


@pytest.mark.parametrize("is_by_hand", [False, True], ids=["passed on", "given away"])
def test_later_enquiries_lose_their_phone_too_when_the_lead_is_taken(world, is_by_hand):
    hala = world.desk()
    hala("set_routing", to="Mona, Karim", minutes=15)
    for message in ("Hello", "Anybody there?"):
        post(hala, {"name": "Hany Lotfy", "phone": PHONE, "message": message})
        world.settle()
    post(hala, {"name": "Sara Nabil", "phone": SARA, "message": "Me again"})
    hala("note_enquiry", phone=PHONE, note="He rang the office")
    world.wait(minutes=1)

    def having(phone):
        return [each.channel for each in world.slack.messages if phone[4:] in f"{each.blocks} {each.text}"]

    assert having(PHONE) == [MONA.dm] * 3
    if is_by_hand:
        hala("update_customer", customer=PHONE, agent="Karim")
    world.wait(minutes=1 if is_by_hand else 15)
    assert (set(having(PHONE)), having(SARA)) == ({KARIM.dm}, [MONA.dm])


@pytest.mark.slow
def test_two_hundred_agents_take_turns(world):
    first = ["Amira", "Bassem", "Dalia", "Emad", "Farida", "Gamal", "Heba", "Ismail", "Jamila", "Khaled"]
    last = ["Abbas", "Badawi", "Darwish", "Ezzat", "Fahmy", "Ghanem", "Hegazy", "Idris", "Kamel", "Labib"]
    last += ["Morsi", "Naguib", "Osman", "Qasim", "Radwan", "Sabry", "Tawfik", "Wahba", "Yassin", "Zaki"]
    agents = [Person(f"UAGENT{at:05}", " ".join(name)) for at, name in enumerate(product(first, last))]
    for each in agents:
        world.desk(each)
    names, mentions = [each.name for each in agents], [f"<@{each.id}>" for each in agents]
    hala, dm = world.desk(), world.dm(HALA)
    assert hala("set_team", leader="Mona", members=mentions)["members"] == names
    assert hala("assign_customers", to=mentions, agent="Mona")["total"]

    dm.approve("route leads to them all", call("set_routing", to=", ".join(names)))
    assert all(name in "".join(each.shown for each in dm.messages) for name in names)
    assert hala("list_routing")["results"][0]["to"] == ", ".join(names)
    rules = dm.say("show the routing rules", call("list_routing"), "Here they are.")
    world.press(HALA, rules, "Change")
    assert not world.submit(HALA, to="Mona", minutes="15")
