"""Changing a rotation by one agent, and asking about teams, uncalled leads, lapsed registrations and sources."""

import pytest

from tests.firm import DINA, Desk


@pytest.fixture
def dina(database):
    return Desk(database, DINA)


def test_an_agent_joins_or_leaves_the_only_rule_and_the_rest_stays(hala, mona, karim, dina):
    hala("set_routing", source="Website", to="holder, Mona, Karim", minutes=15)
    joined = hala("set_routing", to="Dina", change="add")
    assert joined == {"source": "Website", "to": "holder, Mona Adel, Karim Tarek, Dina Fawzy", "minutes": 15}
    assert hala("set_routing", to="Mona", change="remove")["to"] == "holder, Karim Tarek, Dina Fawzy"


def test_a_change_of_turns_that_is_unclear_or_empty_is_refused(hala, mona, karim, dina):
    hala("set_routing", to="Mona, Karim")
    hala("set_routing", source="Bayut", to="Mona")
    assert hala("set_routing", to="Dina", change="add")["error"] == "In which rule?"
    assert hala("set_routing", to="Dina", change="remove")["error"] == "That would change no routing rule."
    assert "no agent" in hala("set_routing", to="Mona", source="Bayut", change="remove")["error"]
    assert hala("set_routing", to="Dina", source="bayut", change="add")["to"] == "Mona Adel, Dina Fawzy"


def test_a_team_is_found_by_its_leader_or_by_a_member(hala, mona, karim, dina):
    hala("set_team", leader="Karim", members=["Mona"])
    team = [{"leader": "Karim Tarek", "members": ["Mona Adel"]}]
    assert [mona("list_teams", member=each)["results"] for each in ("Karim", "me", "Dina")] == [team, team, []]
    assert hala("list_teams")["results"] == team


def test_the_uncalled_are_new_and_have_not_even_been_tried(hala, mona):
    for name in ("Dalia Wahba", "Basma Ali", "Emad Riad"):
        mona("create_customer", name=name, source="Cityscape")
    mona("log_call", customer="Dalia", outcome="no_answer")
    mona("log_call", customer="Basma", outcome="reached")
    uncalled = mona("list_customers", stage="uncalled", source="Cityscape")["results"]
    assert [each["name"] for each in uncalled] == ["Emad Riad"]
    assert hala("assign_customers", to="Hala", stage="uncalled", source="Cityscape")["total"] == 1


def test_a_lapsed_registration_is_shown_when_asked_for_or_by_its_client(mona):
    mona("register_customer", customer="Sara", developer="Palm Hills", days=14)
    mona("register_customer", customer="Omar", developer="Palm Hills", days=60)
    mona.database.clock.move(days=15)

    def listed(**asked):
        return [(each["customer"], each["status"]) for each in mona("list_registrations", **asked)["results"]]

    assert listed(lapsed=True) == listed(customer="Sara") == [("Sara Nabil", "lapsed")]
    assert listed() == [("Omar Fathy", "registered")]
