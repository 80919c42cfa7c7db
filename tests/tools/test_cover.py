"""Being away. The firm's four customers are Mona's, and it is Monday."""

import pytest

from store.brokerage.absences import Loan
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.firm import members
from tests.firm import HALA, KARIM, MONA, Desk
from tests.tools.routing_desk import DINA, agent_of, arrive, leave_the_firm, wait
from tools.kit.context import Policy
from tools.kit.vault import Vault


@pytest.fixture
def dina(database):
    return Desk(database, DINA)


def held(desk):
    """The customers' first names, by their agent's."""
    found = {}
    for each in desk.rows(Customer):
        found.setdefault(each.agent.name.split()[0], []).append(each.name.split()[0])
    return {agent: " ".join(sorted(names)) for agent, names in found.items()}


def test_only_what_was_lent_goes_back(hala, mona, karim, dina):
    mona("update_customer", customer="Ahmed Hussein", stage="lost")
    for day in ("tuesday", "sunday"):
        mona("create_viewing", property="S1001", customer="Sara", day=day, time="12:00")
    mona("set_reminder", text="Fetch the keys", day="sunday", time="10:00")
    karim("create_customer", name="Laila Mansour")
    past = hala("get_report", about="sources", agent="Mona", day="today")
    assert mona("set_away", until="thursday", cover="Karim")["until"] == "2027-01-07"
    assert held(hala) == {"Karim": "Ahmed Laila Omar Sara", "Mona": "Ahmed"}
    assert (karim("list_reminders")["total"], hala("get_report", about="sources", agent="Mona", day="today")) == (
        1,
        past,
    )

    sale = {"property": "S1003", "customer": "Omar", "price": 2_000_000, "commission": "2%"}
    assert "only lent to Karim" in hala.card("close_deal", **sale)["Warning"]
    hala("update_customer", customer="Omar", agent="Dina")
    hala("update_customer", customer="Omar", agent="Karim")
    for name, time in (("Sara", "15:00"), ("Laila", "17:00")):
        karim("create_viewing", property="S1002", customer=name, day="sunday", time=time)
    wait(hala, "2027-01-07 23:59")
    assert wait(hala, minutes=1) == [(KARIM.id, "Given back to Mona Adel"), (MONA.id, "Given back to you")]
    assert held(hala) == {"Karim": "Laila Omar", "Mona": "Ahmed Ahmed Sara"}
    assert [each.agent.user_id for each in hala.rows(Viewing)] == [KARIM.id, MONA.id, MONA.id, KARIM.id]
    assert (mona("list_reminders")["total"], hala.rows(Loan)) == (1, [])


@pytest.mark.parametrize("first_back", ["Mona", "Karim"])
def test_a_cover_may_go_away_too(hala, mona, karim, dina, first_back):
    karim("create_customer", name="Laila Mansour")
    before = held(hala)
    mona("set_away", until="thursday", cover="Karim")
    assert "away then too" in karim("set_away", until="thursday", cover="Mona")["error"]
    karim("set_away", until="thursday", cover="Dina")
    hala("end_away", agent=first_back)
    midway = {"Mona": {"Mona": before["Mona"], "Dina": "Laila"}, "Karim": {"Karim": "Ahmed Ahmed Laila Omar Sara"}}
    assert held(hala) == midway[first_back]
    wait(hala, days=4)
    assert held(hala) == before


@pytest.mark.parametrize("is_handed_over", [True, False])
def test_it_goes_back_though_the_cover_has_left(hala, mona, karim, dina, is_handed_over):
    karim("create_customer", name="Laila Mansour")
    mona("set_away", until="thursday", cover="Karim")
    leave_the_firm(karim)
    if is_handed_over:
        hala("hand_over", member="Karim", to="Dina")
    wait(hala, days=4)
    assert held(hala) == {"Mona": "Ahmed Ahmed Omar Sara", "Dina" if is_handed_over else "Karim": "Laila"}


def test_it_goes_to_whoever_has_taken_over_from_the_lender(hala, mona, dina):
    mona("set_away", until="thursday", cover="Karim")
    leave_the_firm(mona)
    hala("hand_over", member="Mona", to="Dina")
    wait(hala, days=4)
    assert list(held(hala)) == ["Dina"]


def test_after_a_merge_the_record_that_is_kept_says_whose_they_are(hala, mona, karim):
    for name in ("Laila Mansour", "Nadia Fouad"):
        karim("create_customer", name=name)
    hala("create_customer", name="Rania Fahmy", agent="nobody")
    mona("set_away", until="thursday", cover="Karim")
    for kept, other in (("Sara", "Laila"), ("Nadia", "Omar"), ("Rania", "Ahmed Hassan")):
        assert "error" not in hala("merge_customers", customer=kept, other=other)
    mona("end_away")
    assert held(hala) == {"Mona": "Ahmed Rania Sara", "Karim": "Nadia"}


def test_an_absence_can_be_planned_extended_and_given_another_cover(hala, mona, dina):
    mona("set_away", day="wednesday", until="thursday", cover="Karim")
    assert list(held(hala)) == ["Mona"]
    assert wait(hala, "2027-01-06 00:00") == [(KARIM.id, "You are covering for a colleague")]
    assert mona("set_away", until="sunday") == {
        "agent": MONA.name,
        "day": "2027-01-06",
        "until": "2027-01-10",
        "cover": KARIM.name,
    }
    assert wait(hala, "2027-01-09 12:00") == []
    mona("set_away", until="sunday", cover="Dina")
    assert list(held(hala)) == ["Dina"]
    wait(hala, days=2)
    assert list(held(hala)) == ["Mona"]


def test_waiting_leads_move_on_and_do_not_come_back(hala, mona, karim, dina):
    hala("set_routing", to="Mona, Dina")
    lead = arrive(hala)
    assert "Only a manager" in karim("set_away", until="today", agent="Mona")["error"]
    hala("set_away", until="today", agent="Mona", cover="Karim")
    dina("log_call", customer=lead, outcome="reached")
    dina("set_away", until="today")
    assert agent_of(hala, arrive(hala)) == HALA.name.split()[0]
    wait(hala, days=1)
    assert agent_of(hala, lead) == "Dina"


def test_the_clock_gives_back_without_waiting_for_a_calendar(hala, mona):
    mona("create_viewing", property="S1001", customer="Sara", day="sunday", time="12:00")
    mona("set_away", until="today", cover="Karim")
    hala.policy = Policy(vault=Vault("a key"))
    with hala.database.transaction(hala.org_id) as db:
        db.change(members.find(db, MONA.id), sealed_calendar=hala.policy.vault.seal("http://127.0.0.1:9/a.ics"))
    wait(hala, days=1)
    assert hala.rows(Viewing)[0].agent.name == MONA.name
