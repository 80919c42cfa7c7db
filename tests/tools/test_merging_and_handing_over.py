"""All that refers to a customer or a member follows them, and the past stays with who did it."""

from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing

PHONES = ("01000000991", "01000000992", "01000000993")


def figures(hala, agent):
    span = {"day": "2027-01-01", "until": "2027-01-04", "agent": agent}
    return [hala("get_report", about=about, **span) for about in ("deals", "pipeline", "sources", "agents")]


def test_clients_can_be_imported_after_a_hand_over(hala):
    hala("hand_over", member="Mona", to="Karim")
    assert hala.load(f"Client,Phone\nLaila Example,{PHONES[0]}")["new"] == 1


def test_a_hand_over_changes_no_past_figure(database, hala, mona, karim):
    mona("create_offer", property="S1001", customer="Sara", amount=900_000)
    mona("close_deal", property="S1002", customer="Omar", price=900_000, commission="2%")
    database.clock.move(days=1)
    before = figures(hala, "Mona"), figures(hala, "Karim")

    hala("hand_over", member="Mona", to="Karim")

    assert (figures(hala, "Mona"), figures(hala, "Karim")) == before
    now = {each["stage"]: each["customers"] for each in karim("get_report", about="pipeline")["results"]}
    assert (now["negotiating"], now["won"], karim("get_offer")["total"]) == (1, 0, 1)


def test_two_agents_records_are_merged_and_one_agent_has_the_work(hala, mona, karim):
    karim("create_customer", name="S Nabil", phone=PHONES[0])
    karim("create_viewing", property="S1002", customer=PHONES[0], day="friday", time="12:00")
    for desk, who in ((karim, PHONES[0]), (mona, "Sara")):
        desk("create_offer", property="S1001", customer=who, amount=900_000)

    merged = hala("merge_customers", customer="Sara Nabil", other=PHONES[0])

    assert (merged["agent"], [each.agent.name for each in hala.rows(Viewing)]) == ("Mona Adel", ["Mona Adel"])
    assert [(each.status, each.customer_id) for each in hala.rows(Offer)] == [
        ("cancelled", merged["id"]),
        ("open", merged["id"]),
    ]


def test_a_merge_with_a_lost_record_keeps_a_live_client_and_all_their_phones(database, mona):
    old = mona("create_customer", name="Laila Example", phone=PHONES[0], other_phone=PHONES[1], stage="lost")
    database.clock.move(days=365)
    new = mona("create_customer", name="Laila E", phone=PHONES[2], note="Wants a villa")

    merged = mona("merge_customers", customer=str(old["id"]), other=str(new["id"]))

    assert merged["stage"] == "new"
    assert {mona("get_customer", customer=phone)["id"] for phone in PHONES} == {old["id"]}
    assert "already a customer" in mona("create_customer", name="Another", phone=PHONES[2])["error"]


def test_a_phone_that_was_corrected_finds_nobody(mona):
    mona("create_customer", name="Laila Example", phone=PHONES[0])
    mona("update_customer", customer=PHONES[0], phone=PHONES[1])
    assert "No customer" in mona("get_customer", customer=PHONES[0])["error"]
    assert mona("create_customer", name="Its Owner", phone=PHONES[0])["name"] == "Its Owner"
