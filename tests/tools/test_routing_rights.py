"""What admins and leaders may do with leads. Mona leads Karim, Dina is the admin, and Nadia is in no team."""

import pytest

from tests.firm import DINA, HALA, KARIM, MONA, NADIA, Desk
from tests.tools.routing_desk import agent_of, arrive, told, wait

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture(autouse=True)
def dina(database, hala):
    dina, _nadia = Desk(database, DINA), Desk(database, NADIA)
    hala("set_role", member="Dina", role="admin")
    hala("set_team", leader="Mona", members=["Karim"])
    return dina


def test_an_admin_routes_and_hears_of_a_lead_that_waits(dina):
    lead = arrive(dina)
    assert {reader for reader, _view in told(dina)} == {HALA.id, DINA.id}
    assert dina("assign_customers", to="Nadia", agent="nobody")["total"] == 1
    assert "error" not in dina("set_away", agent="Nadia", until="friday", cover="Karim")
    assert (agent_of(dina, lead), dina("list_routing")["away"][0]["agent"]) == ("Karim", NADIA.name)


def test_an_admin_is_given_no_lead(hala, dina):
    refused = [
        hala("set_routing", to="Dina"),
        hala("assign_customers", to="Dina", agent="Mona"),
        hala("set_away", agent="Mona", until="friday", cover="Dina"),
    ]
    assert ["is an admin" in each["error"] for each in refused] == [True] * 3
    dina("set_routing", to="Nadia, Karim", minutes=15)
    hala("set_role", member="Nadia", role="admin")
    lead = arrive(hala)
    assert (agent_of(hala, lead), hala("list_routing")["results"][0]["to"]) == ("Karim", KARIM.name)
    wait(hala, minutes=15)
    assert agent_of(hala, lead) == "Hala"


def test_a_leader_shares_out_only_the_teams_clients_and_only_within_it(hala, mona):
    held = arrive(hala)
    theirs = {
        agent: hala("create_customer", name=f"Client {n}", phone=f"0109876543{n}", agent=agent, source="Facebook")["id"]
        for n, agent in enumerate(("nobody", "Nadia", "Karim"))
    }
    hala("update_settings", lead_channel="C0LEADS99")
    for to, agent in (("Nadia", "Karim"), ("Mona, Nadia", "Karim"), ("claim", "Karim"), ("Karim", "nobody")):
        assert "within their team" in mona("assign_customers", to=to, agent=agent)["error"]
    assert "error" in mona("assign_customers", to="Karim", agent="Nadia")
    mona("assign_customers", to="Mona", source="Facebook")
    assert [agent_of(hala, each) for each in (held, *theirs.values())] == [None, None, "Nadia", "Mona"]


def test_a_leader_marks_only_the_team_as_away_and_lends_within_it(mona):
    assert "Only a manager" in mona("set_away", agent="Nadia", until="friday")["error"]
    assert "within their team" in mona("set_away", agent="Karim", until="friday", cover="Nadia")["error"]
    assert mona("set_away", agent="Karim", until="friday", cover="me")["cover"] == MONA.name
    assert mona("end_away", agent="Karim") == {"back": KARIM.name}


def test_a_leader_has_the_teams_reports_and_no_spend(hala, mona, dina):
    hala("set_routing", to="Karim, Nadia")
    for lead in [arrive(hala, campaign="Winter") for _each in range(2)]:
        hala("update_customer", customer=str(lead), stage="lost", lost_reason="price")
    dina("record_spend", campaign="Winter", amount=9000)
    for desk, agents, spent in ((mona, [KARIM.name], None), (dina, [KARIM.name, NADIA.name], 9000)):
        for about in ("response", "lost"):
            assert [each["agent"] for each in desk("get_report", about=about, by="agent")["results"]] == agents
        winter = desk("get_report", about="campaigns")["results"][0]
        assert (winter["leads"], winter.get("spent")) == (len(agents), spent)
