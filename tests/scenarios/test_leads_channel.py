"""A leads channel that Simsar cannot post in swallows no lead."""

import pytest

from tests.firm import HALA, MONA

LEADS = "CLEADS"
OBSTACLES = [
    ("not_in_channel", "invite Simsar"),
    ("channel_not_found", "invite Simsar"),
    ("is_archived", "It is archived"),
    ("shared", "People outside the firm"),
]


def close_the_channel(world, obstacle):
    if obstacle == "shared":
        world.slack.shared_channels.add(LEADS)
    else:
        world.slack.closed_channels[LEADS] = obstacle


def add_a_lead(world):
    world.desk()("create_customer", name="Hany Lotfy", phone="01002003004", agent="nobody")
    world.settle()


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(("obstacle", "mend"), OBSTACLES)
def test_the_channel_is_checked_when_it_is_chosen(world, obstacle, mend):
    close_the_channel(world, obstacle)
    world.press(HALA, world.open_home(HALA), "Leads")
    world.submit(HALA, lead_channel=LEADS)
    [warning] = (each for each in world.slack.messages if "cannot post" in each.shown)
    assert (warning.channel, mend in warning.shown) == (HALA.dm, True)


@pytest.mark.only_on("sqlite")
def test_a_good_channel_is_checked_in_silence(world):
    world.desk()("update_settings", lead_channel=LEADS)
    world.settle()
    assert (len(world.slack.called("conversations.info")), world.slack.messages) == (1, [])


@pytest.mark.parametrize(("obstacle", "mend"), [*OBSTACLES, ("restricted_action", "restricted_action")])
def test_a_lead_whose_post_is_refused_reaches_the_managers_at_once(world, obstacle, mend):
    world.desk()("update_settings", lead_channel=LEADS)
    world.settle()
    close_the_channel(world, obstacle)
    add_a_lead(world)
    [notice] = world.slack.messages
    assert (notice.channel, mend in notice.shown, "Hany Lotfy" in notice.shown) == (HALA.dm, True, True)
    assert world.wait(hours=2) == []  # Nobody is blamed for not claiming it.

    world.press(HALA, notice, "Give to an agent")
    assert not world.submit(HALA, agent=MONA.name)
    world.press(HALA, world.slack.messages[-1], "Approve")
    assert "Hany Lotfy" in str(world.desk(MONA)("list_customers"))
