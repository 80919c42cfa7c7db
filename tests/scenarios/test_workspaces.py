"""Installing by OAuth, in many workspaces."""

from contextlib import suppress

import pytest

from store.brokerage.viewings import Viewing
from store.firm import orgs
from tests.fakes.slack import token_of
from tests.fakes.slack_events import event
from tests.firm import MONA, RAMY, RIVAL
from tests.world import OAUTH, booking


@pytest.fixture
def world(world):
    world.settings |= OAUTH | {"slack_bot_token": None}
    return world


def sealed_tokens(world):
    with world.database.across_orgs() as across:
        return {org.team_id: org.sealed_token for org in orgs.every(across) if org.sealed_token}


def install_and_book(world):
    for person in (MONA, RAMY):
        assert world.install(person.team) == 200
        world.thread(person).approve("book it", booking(), "Booked.")


def test_two_workspaces_install_chat_and_get_only_their_own_reminders(world):
    install_and_book(world)
    world.stop()
    reminders = {(each.team, each.channel, RIVAL in each.shown) for each in world.wait("2027-01-04 18:00")}
    assert reminders == {("T1", MONA.dm, False), ("T2", RAMY.dm, True)}
    assert [token_of(team) in sealed for team, sealed in sealed_tokens(world).items()] == [False, False]


@pytest.mark.parametrize("ending", [{"type": "app_uninstalled"}, {"type": "tokens_revoked", "tokens": {"bot": ["U"]}}])
def test_uninstalling_drops_the_token_and_stops_reminders_and_reinstalling_keeps_the_data(world, ending):
    install_and_book(world)
    world.send(news := event(ending, "T1", event_time=world.clock().timestamp()))
    assert list(sealed_tokens(world)) == ["T2"]
    assert [each.team for each in world.wait("2027-01-04 18:00")] == ["T2"]

    world.install("T1")
    world.send(news)
    assert len(world.rows(Viewing)) == 1
    assert "Sara Nabil" in world.open_home(MONA).shown


def test_a_redirect_that_no_install_began_is_refused(world):
    status, *_ = world.get("/slack/oauth_redirect?code=code-for-T1&state=made-up")
    assert (status, sealed_tokens(world)) == (400, {})


def test_only_a_listed_workspace_may_install_or_be_served(world):
    assert world.install("T2") == 200
    assert any("SIMSAR_WORKSPACES" in line["event"] for line in world.log)
    world.stop(simsar_workspaces="t1, T7")
    assert (world.install("T1"), world.install("T3") == 200, sorted(sealed_tokens(world))) == (200, False, ["T1", "T2"])
    with suppress(ValueError):  # Bolt's answer to a workspace that it does not know is not JSON.
        world.deliver(world.thread(RAMY).saying("hello", "Hi."))
    world.settle()
    assert world.model.requests == []


def test_with_no_list_no_workspace_may_install(world):
    world.settings["simsar_workspaces"] = None
    assert (world.install("T2") == 200, sealed_tokens(world)) == (False, {})
