"""A firm moves in, and takes a lead all the way to its commission."""

import pytest

from store.brokerage.customers import Customer
from store.brokerage.deals import Deal
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing
from tests.fakes.model import call
from tests.fakes.slack import token_of
from tests.fakes.slack_objects import Person
from tests.firm import CASES, HALA, KARIM, MONA, NORA
from tests.world import booking

MONA3, KARIM3 = Person("UMONA3", "Mona Fathy", "T3"), Person("UKARIM3", "Karim Nabil", "T3")
LEADS = "CLEADS"


def in_channel(messages, channel):
    [message] = [each for each in messages if each.channel == channel and not each.only_for]
    return message


def a_lead(world, **details):
    """Gives its post."""
    world.desk()("update_settings", lead_channel=LEADS, lead_minutes=30)
    world.desk()("create_customer", name="Hany Lotfy", phone="01002003004", agent="nobody", **details)
    world.settle()
    return in_channel(world.slack.messages, LEADS)


def test_from_three_sheets_to_the_months_report(world):
    world.settings |= {"slack_bot_token": token_of(NORA.team), "simsar_messages_per_minute": 100}
    world.slack.people |= {each.id: each for each in (MONA3, KARIM3)}
    office, nora, mona, karim = world.desk(NORA), world.dm(NORA), world.dm(MONA3), world.dm(KARIM3)
    rates = {"commission": "2.5%", "vat": 14, "agent_share": 40, "holder_share": 10}
    office("update_settings", currency="EGP", lead_channel=LEADS, **rates)
    office("set_target", amount=500_000)
    world.settle()

    # Neither agent has written yet: they are known from the directory.
    for name in ("resale_stock.xlsx", "clients_en.xlsx", "viewings.xlsx"):
        world.press(NORA, nora.upload(name, (CASES / name).read_bytes()), "Approve")
    agents = {each.name: each.agent and each.agent.name for each in office.rows(Customer)}
    assert (agents["Laila Example"], agents["Omar Example"], agents["Yasser Example"]) == (
        MONA3.name,
        KARIM3.name,
        None,
    )
    assert (len(office.rows(Viewing)), world.mailbox.received) == (5, [])

    lead = in_channel(world.slack.messages, LEADS)
    assert ("Yasser" in lead.shown, "0000205" in lead.shown) == (True, False)
    assert "+201500000205" in in_channel(world.press(MONA3, lead, "Claim"), MONA3.dm).shown
    assert ("Claimed by Mona Fathy" in lead.shown, lead.labels) == (True, [])

    tour = [
        booking(ref, "Yasser", time=time) for ref, time in (("RS-01", "13:00"), ("RS-04", "15:00"), ("RS-06", "17:00"))
    ]
    world.press(MONA3, mona.say("a tour for Yasser", tour, "All three are booked."), "Approve all")
    assert [each.listing.ref for each in office.rows(Viewing)[5:]] == ["RS-01", "RS-04", "RS-06"]
    assert mona.answers[-1] == "All three are booked."
    [asked] = [each for each in world.wait("2027-01-05 18:30") if "How did" in each.shown and "RS-06" in each.shown]
    world.press(MONA3, asked, "Liked it")
    assert office.rows(Viewing)[-1].outcome == "liked"

    karim.approve("Omar bids", call("create_offer", property="RS-06", customer="Omar", amount=5_000_000), "Noted.")
    bid = mona.approve("he bids", call("create_offer", property="RS-06", customer="Yasser", amount=5_500_000), "Noted.")
    assert ("5,900,000" in bid.shown, "1 other" in bid.shown, "Omar" in bid.shown) == (True, True, False)
    mona.approve("the owner wants 5.7", call("counter_offer", offer="Yasser", amount=5_700_000), "Noted.")
    mona.approve("he agrees", call("accept_offer", offer="Yasser"), "Agreed.")
    signed = mona.approve("he signed", call("close_deal", property="RS-06", customer="Yasser"), "Congratulations.")
    assert ("Mona Fathy EGP 57,000" in signed.shown, "14,250" in signed.shown) == (True, False)
    [deal] = office.rows(Deal)
    amounts = [
        deal.price_mills,
        deal.commission_mills,
        deal.vat_mills,
        deal.agent_mills,
        deal.holder_mills,
        deal.firm_mills,
    ]
    assert [each // 1000 for each in amounts] == [5_700_000, 142_500, 19_950, 57_000, 14_250, 71_250]
    assert (deal.listing.status, deal.customer.stage, deal.holder.name) == ("sold", "won", KARIM3.name)
    assert [each.status for each in office.rows(Offer)] == ["lost", "closed"]
    told = "\n".join(each.shown for each in karim.messages)
    assert ("RS-06" in karim.messages[-1].shown, "Yasser" in told) == (True, False)

    world.change_flags(KARIM3, "deleted")
    [prompt] = [each for each in world.wait(days=1, hours=1) if "has left" in each.shown]
    world.press(NORA, prompt, "Hand over")
    assert world.submit(NORA, to="Mona") is None
    handed = in_channel(world.press(NORA, nora.messages[-1], "Approve"), MONA3.dm)
    assert ("Omar Example" in handed.shown, "clashes" in handed.shown) == (True, True)
    assert {each.agent.name for each in office.rows(Customer)} == {MONA3.name}
    assert {
        each.agent.name for each in office.rows(Viewing) if each.starts_at.year == 2031 and each.status == "booked"
    } == {MONA3.name}
    assert office.rows(Viewing)[1].agent.name == KARIM3.name  # The past stays his.

    nora.approve("it is paid", call("update_deal", deal=deal.id, status="collected"), "Good.")
    report = nora.say("this month?", call("get_report", about="deals"), "Here it is.")
    assert "table" in [each["type"] for each in report.blocks]
    [totals] = office("get_report", about="deals")["totals"]
    assert (
        totals.items() >= {"value": 5_700_000, "commission": 142_500, "collected": 142_500, "target": 500_000}.items()
    )
    assert all(figure in report.shown for figure in ("5,700,000", "142,500", "500,000"))
    assert "57,000" in world.open_home(MONA3).shown


@pytest.mark.only_on("postgresql")
def test_twenty_claims_on_two_replicas_have_one_winner(world):
    rivals = [Person(f"U{number}", f"Agent {number}") for number in range(20)]
    world.slack.people |= {each.id: each for each in rivals}
    lead = a_lead(world)
    world.add_replica()
    answers = world.send(*(world.pressing(each, lead, "Claim") for each in rivals))
    [won] = [each for each in answers if "+201002003004" in each.shown]
    winner = world.rows(Customer)[-1].agent
    assert won.channel == f"D{winner.user_id}"
    assert sum(f"{winner.name} has already claimed" in each.shown for each in answers) == 19
    assert f"Claimed by {winner.name}." in lead.shown


def test_a_lead_that_waits_goes_to_the_managers(world):
    lead = a_lead(world)
    assert "error" in world.desk(KARIM)("get_customer", customer="Hany")
    assert "Nobody has claimed" in in_channel(world.wait(minutes=31), HALA.dm).shown
    world.press(KARIM, lead, "Claim")
    waiting = in_channel(world.wait(minutes=31), HALA.dm)
    assert "Karim Tarek has had this lead for 30 minutes" in waiting.shown
    world.press(HALA, waiting, "Give to an agent")
    world.submit(HALA, agent="Mona")
    told = world.press(HALA, world.slack.messages[-1], "Approve")
    assert "Handed over to you" in in_channel(told, MONA.dm).shown
    assert "Handed over to Mona Adel" in in_channel(told, KARIM.dm).shown


def test_a_lead_that_is_called_in_time_troubles_nobody(world):
    world.press(KARIM, a_lead(world), "Claim")
    world.desk(KARIM)("update_customer", customer="Hany", note="Called: he will come on Friday.")
    assert world.wait(hours=2) == []
    assert world.rows(Customer)[-1].stage == "contacted"


def test_approve_all_applies_none_if_one_cannot_be_done(world):
    tour = [booking("S1001", time="13:00"), booking("S1002", time="15:00")]
    last = world.dm().say("a tour", tour, "Done.")
    world.desk(HALA)("update_property", property="S1002", status="sold")
    [answer] = world.press(MONA, last, "Approve all")
    assert "Nothing was changed, because of card 2" in answer.shown
    assert world.rows(Viewing) == []


def test_only_who_may_approve_each_card_may_approve_all(world):
    last = world.thread().say("a tour", [booking("S1001", time="13:00"), booking("S1002", time="15:00")], "Done.")
    press = world.pressing(MONA, last, "Approve all")
    world.press(KARIM, last, "Approve all")
    assert world.rows(Viewing) == []
    world.send(press, world.pressing(MONA, last, "Approve all"))
    assert len(world.rows(Viewing)) == 2


def test_the_weekly_report_comes_on_sunday(world):
    world.press(HALA, world.open_home(HALA), "Get a weekly report")
    world.desk(MONA)("create_viewing", property="S1001", customer="Sara", day="tomorrow", time="17:00")
    assert not [each for each in world.wait("2027-01-10 07:59") if each.channel == HALA.dm]
    report = in_channel(world.wait("2027-01-10 08:00"), HALA.dm)
    assert ("The firm's week" in report.shown, "Mona Adel" in report.shown) == (True, True)
    assert "The firm's week" in in_channel(world.wait("2027-01-17 08:00"), HALA.dm).shown


@pytest.mark.parametrize(("refusals", "drawn"), [(0, ["table", "data_visualization"]), (1, ["table"]), (2, [])])
def test_what_slack_will_not_draw_of_a_report_falls_back_to_text(world, refusals, drawn):
    home = world.open_home(HALA)
    press = world.pressing(HALA, home, "Report")
    press["actions"][0]["value"] = press["actions"][0]["value"].replace("deals", "pipeline")
    world.slack.fail("chat.postMessage", *["invalid_blocks"] * refusals)
    [report] = world.send(press)
    assert "negotiating" in report.shown
    assert [each["type"] for each in report.blocks if each["type"] in ("table", "data_visualization")] == drawn


def test_the_book_form_keeps_a_new_clients_phone(world):
    found = world.dm().say("S1001?", call("get_property", ref=["S1001"]), "Here.")
    world.press(MONA, found, "Book")
    assert world.submit(MONA, customer="Hany Lotfy", phone="01002003004", day="2027-01-05", time="17:00") is None
    world.press(MONA, world.slack.messages[-1], "Approve")
    assert world.rows(Viewing)[0].customer.phone == "+201002003004"
