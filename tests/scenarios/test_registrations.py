"""A client is registered with a developer, and their agent hears before that lapses."""

import pytest

from store.brokerage.customers import Customer
from store.brokerage.registrations import Registration
from tests.firm import HALA, KARIM, MONA

LAPSING = "A registration is about to lapse"


def register(desk, customer="Sara", **others):
    return desk("register_customer", customer=customer, developer="Palm Hills", days=30, **others)


def reminded(world, until):
    return [each for each in world.wait(until) if LAPSING in each.shown]


def test_the_agent_is_reminded_a_week_before_and_renews_with_a_click(world):
    mona = world.desk(MONA)
    assert register(mona, project="Badya", reference="PH-77")["until"] == "2027-02-03"
    assert "already registered" in register(mona, project="badya")["error"]
    assert reminded(world, "2027-01-27 08:00") == []
    [notice] = reminded(world, "2027-01-27 09:00")
    assert (notice.channel, "PH-77" in notice.shown) == (MONA.dm, True)
    world.press(MONA, world.press(MONA, notice, "Renew")[-1], "Approve")
    record = mona("get_customer", customer="Sara")
    assert record["also"] == {"Registered with": "Palm Hills · Badya · until 5 March 2027 · PH-77"}
    assert [each["what"] for each in record["timeline"][:2]] == [
        "Registration renewed with Palm Hills · Badya",
        "Registered with Palm Hills · Badya",
    ]
    assert len(reminded(world, "2027-02-26 09:00")) == 1


def test_only_the_present_agent_of_a_client_who_still_needs_it_is_reminded(world):
    mona, karim = world.desk(MONA), world.desk(KARIM)
    for name in ("Hany Lotfy", "Rasha Emad"):
        mona("create_customer", name=name)
    for name in ("Sara", "Omar", "Ahmed Hassan", "Ahmed Hussein", "Hany", "Rasha"):
        register(mona, name)
    mona("update_customer", customer="Sara", agent="Karim")
    mona("update_customer", customer="Omar", stage="lost")
    mona("close_deal", property="S1001", customer="Ahmed Hassan", price=1_000_000, commission="2%")
    mona("renew_registration", customer="Ahmed Hussein", days=60)
    mona("end_registration", customer="Hany")
    karims = next(each.agent_id for each in karim.rows(Customer) if "Sara" in each.name)
    with world.database.transaction(mona.org_id) as db:  # As a claim or an import gives one, with no hand-over.
        db.update(Customer, Customer.name == "Rasha Emad", agent_id=karims)
    told = reminded(world, "2027-01-28 09:00")
    assert sorted((each.channel, "Sara" in each.shown) for each in told) == [(KARIM.dm, False), (KARIM.dm, True)]


def test_a_colleague_learns_nothing_by_it(mona, karim, hala):
    karim("create_customer", name="Hany Lotfy")
    tools = ("renew_registration", "end_registration", "list_registrations")

    def seen():
        tried = [karim.card(each, customer="+201223456789") for each in tools]
        own = karim.card("register_customer", customer="Hany", developer="Palm Hills", days=30, reference="PH-77")
        return tried, own, karim("list_registrations", developer="Palm Hills")

    before = seen()
    register(mona, reference="PH-77")
    assert (seen(), hala("list_registrations", developer="palm hills", ending_within=30)["total"]) == (before, 1)


def test_it_follows_a_merge_keeps_an_imported_client_and_goes_with_an_erasure(world):
    mona, hala = world.desk(MONA), world.desk(HALA)
    imported = hala.load("Client,Phone,Agent\nHany Lotfy,01002003004,Mona", "clients.csv")
    register(mona, "Hany")
    assert hala("undo_import", id=imported["id"])["kept"] == ["Hany Lotfy"]
    register(mona, "Omar")
    mona("merge_customers", customer="Omar", other="Hany")
    assert len(reminded(world, "2027-01-28 09:00")) == 1
    mona("end_registration", customer="Omar")
    assert mona("list_registrations")["total"] == 0
    hala("erase_customer", customer="Omar")
    assert hala.rows(Registration) == []


@pytest.mark.parametrize("term", [{}, {"until": "yesterday"}, {"days": 0}, {"days": 30, "until": "tomorrow"}])
def test_a_term_that_makes_no_sense_is_refused(mona, term):
    assert "error" in mona("register_customer", customer="Sara", developer="Ora", **term)
