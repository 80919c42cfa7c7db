"""A routed lead in Slack: its message, its buttons, and what is left of it once it is passed on."""

from tests.firm import KARIM, MONA
from tests.tools.routing_desk import arrive

PHONE, REPLY = "+201002003004", "https://portal.example/reply/1"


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
