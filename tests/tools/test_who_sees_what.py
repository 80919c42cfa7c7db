"""Each cell of the table in docs/manager.md, by every way that there is of asking."""

import io
import re

import pytest
from python_calamine import CalamineWorkbook

from store.engine.database import to_json
from tests.firm import DINA, HALA, KARIM, MONA, NADIA, Desk
from tools.kit.results import Proposal

# Karim is the agent, Mona leads him, Dina is the admin, and Nadia is in no team.
EVERYONE = (KARIM, MONA, DINA, HALA, NADIA)
WITH_A_PART = {KARIM, MONA, DINA, HALA}
TABLE = {
    "a listing's price and details": (["2345000", "Quartz terrace"], set(EVERYONE)),
    "its owner and private facts": (["Ozzy Owner", "Unit-77", "Keys at the kiosk"], WITH_A_PART),
    "a client": (["Zanzibar", "1005550123", "Prefers dusk"], WITH_A_PART),
    "their viewing, offer and tenancy": (["2027-01-06T13:00", "2111000", "Tina Tenant"], WITH_A_PART),
    "a deal's commission and its receipts": (["87000", "43500"], WITH_A_PART),
    "the agent's share and payout": (["35670", "17835", "12345"], {KARIM, HALA}),
    "the leader's override": (["6090", "3045"], {MONA, HALA}),
    "the share of the listing's holder": (["8700", "4350"], {NADIA, HALA}),
    "the firm's part, from which they could be worked out": (["36540", "18270"], {HALA}),
    "the agent's terms": (["41%"], {KARIM, HALA}),
    "a document for managers": (["Bonus pool"], {HALA}),
}
WHOSE = (None, "me", "Karim", "Mona", "Nadia", "Mona's team")
ASKINGS = [
    *((name, {"agent": agent}) for name in ("list_customers", "list_viewings", "get_offer") for agent in WHOSE),
    *((name, {"agent": agent}) for name in ("list_deals", "list_payments", "list_terms") for agent in WHOSE),
    *((name, {"agent": agent}) for name in ("list_tenancies", "list_cheques") for agent in WHOSE),
    *(("get_report", {"about": about, "agent": agent}) for about in ("deals", "owed", "payouts") for agent in WHOSE),
    *(("export_sheet", {"kind": kind}) for kind in ("deals", "payments", "payouts", "report", "customers", "terms")),
    ("get_property", {"ref": ["K1"]}),
    ("search_properties", {"owner": "Ozzy"}),
    ("get_customer", {"customer": "Zed"}),
    ("get_activity", {}),
    ("search_documents", {"query": "bonus"}),
    ("record_payment", {"deal": 1, "amount": 20_000}),
    ("record_payment", {"deal": 1, "kind": "refunded", "amount": 43_000}),
    ("record_payment", {"kind": "paid_out", "agent": "Karim", "amount": 99_999}),
    ("record_payment", {"kind": "refunded", "agent": "Karim"}),
    *(("reverse_payment", {"payment": payment}) for payment in (2, 3)),
    *(("update_deal", {"deal": 1, "status": status}) for status in ("collected", "fell_through")),
]
STOCK = """ref,type,price,description,agent,owner,unit number,private notes
K1,flat,EGP 2345000,Quartz terrace,Karim Tarek,Ozzy Owner,Unit-77,Keys at the kiosk
N1,flat,EGP 3000000,Plain,Nadia Sherif,,,
"""
TENANCY = "Ref,Tenant,Start,End,Monthly rent,Cheques,Agent\nT1,Tina Tenant,2026-12-01,2027-11-30,EGP 9000,4,Karim Tarek"


@pytest.fixture
def desks(database):
    """Karim has sold Nadia's listing for a commission of 87,000, of which half has come in."""
    made = {person: Desk(database, person) for person in EVERYONE}
    hala, karim = made[HALA], made[KARIM]
    done = [
        hala("set_role", member="Dina", role="admin"),
        hala("set_team", leader="Mona", members=["Karim"]),
        hala("set_terms", agent="Karim", share=41),
        hala("set_terms", agent="Mona", override=7),
        hala("add_document", file=hala.upload("pay.md", "Bonus pool rules."), for_managers=True),
        made[DINA].load(STOCK, "own.csv"),
        made[DINA].load(TENANCY, "tenancies.csv"),
        karim("create_customer", name="Zed Zanzibar", phone="01005550123", note="Prefers dusk"),
        karim("create_viewing", property="K1", customer="Zed", day="wednesday", time="13:00"),
        karim("create_offer", property="K1", customer="Zed", amount=2_111_000),
        karim("close_deal", property="N1", customer="Zed", price=2_900_000, commission="3%"),
        made[DINA]("record_payment", deal=1, amount=43_500),
        hala("record_payment", kind="paid_out", agent="Karim", amount=12_345),
    ]
    assert not [each for each in done if "error" in each]
    return made


def all_that_is_shown(desk):
    shown = []
    for name, arguments in ASKINGS:
        outcome = desk.outcome(name, **arguments)
        shown += [outcome.view().stored("en"), outcome.facts if isinstance(outcome, Proposal) else outcome.as_json()]
        if file := getattr(outcome, "attachment", None):
            shown.append(
                str(CalamineWorkbook.from_filelike(io.BytesIO(file.content)).get_sheet_by_index(0).to_python())
            )
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", to_json(shown))


@pytest.mark.parametrize("person", EVERYONE, ids=lambda person: person.name)
def test_each_sees_their_column_of_the_table_and_no_more(desks, person):
    shown = all_that_is_shown(desks[person])
    seen = {row: [each for each in its if re.search(rf"{each}(?!\d)", shown)] for row, (its, _who) in TABLE.items()}
    assert seen == {row: its if person in who else [] for row, (its, who) in TABLE.items()}


def test_a_leader_who_loses_an_agent_keeps_only_their_own_override(desks):
    desks[HALA]("set_team", leader="Nadia", members=["Karim"])
    shown = all_that_is_shown(desks[MONA])
    assert [each for each in ("Zanzibar", "Ozzy Owner", "87000", "Tina", "6090") if each in shown] == ["6090"]
    assert desks[NADIA]("get_customer", customer="Zed")["name"] == "Zed Zanzibar"


def test_a_leader_sees_no_deal_of_another_teams_through_a_holders_share(desks):
    desks[NADIA]("close_deal", property="K1", customer=a_client_of(desks[NADIA]), price=2_000_000, commission="2%")
    assert [desks[each]("list_deals", agent="Karim")["total"] for each in (KARIM, MONA, DINA)] == [2, 1, 1]


def a_client_of(desk):
    return desk("create_customer", name="Yara Young")["id"]


@pytest.mark.parametrize(
    ("asker", "customer", "taker", "is_allowed"),
    [
        (MONA, "Zed", "Mona", True),
        (MONA, "Sara", "Karim", True),
        (MONA, "Zed", "Nadia", False),
        (MONA, "Yara", "Karim", False),
        (KARIM, "Sara", "Karim", False),
        (DINA, "Yara", "Karim", True),
    ],
)
def test_a_leader_reassigns_only_within_the_team(desks, asker, customer, taker, is_allowed):
    a_client_of(desks[NADIA])
    assert ("error" not in desks[asker]("update_customer", customer=customer, agent=taker)) == is_allowed


def test_nor_does_work_leave_the_team_with_a_listing_or_all_at_once(desks):
    mona = desks[MONA]
    refused = [
        mona("update_property", property="K1", agent="Nadia"),
        mona("hand_over", member="Karim", to="Nadia"),
        mona("hand_over", member="Nadia", to="Karim"),
    ]
    assert {each["error"] for each in refused} == {"A leader can hand over only within their team. Ask a manager."}
    assert mona("hand_over", member="Karim", to="me")["customers"] == 2


def test_a_leader_sees_their_own_team_and_not_the_teams_below_it(desks):
    hala, nadia = desks[HALA], desks[NADIA]
    hala("set_team", leader="Nadia", members=["Mona"])
    assert ["error" in nadia("get_customer", customer=each) for each in ("Sara", "Zed")] == [False, True]
    assert "Only a manager" in nadia("get_report", agent="Mona's team")["error"]
    assert "cannot lead them" in hala("set_team", leader="Karim", members=["Nadia"])["error"]


def test_a_teams_report_counts_a_shared_sale_once_against_the_teams_own_target(desks):
    hala, mona = desks[HALA], desks[MONA]
    for agent, target in ((None, 900_000), ("Mona", 50_000), ("Mona's team", 200_000)):
        hala("set_target", amount=target, agent=agent)
    desks[NADIA]("close_deal", property="S1001", customer=a_client_of(desks[NADIA]), price=1_000_000, commission="2%")
    mona("close_deal", property="S1002", customer="Sara", price=1_000_000, commission="1%")
    mona("update_deal", deal=3, with_agent="Karim")

    def figures(desk, agent=None):
        [totals] = desk("get_report", agent=agent)["totals"]
        return totals["deals"], totals["commission"], totals["target"]

    assert figures(mona) == figures(mona, "my team") == figures(hala, "Mona's team") == (2, 97_000, 200_000)
    assert (figures(mona, "me"), figures(hala)) == ((1, 5000, 50_000), (3, 117_000, 900_000))
    assert [each["agent"] for each in mona("get_report", about="agents")["results"]] == ["Karim Tarek", "Mona Adel"]
    assert mona("get_report", about="pipeline")["total"] == mona("list_customers", agent="my team")["total"]
    assert [each["agent"] for each in hala("get_report", about="payouts", agent="Mona's team")["results"]] == [
        "Karim Tarek",
        "Mona Adel",
    ]


def test_a_colleagues_deal_is_corrected_only_by_a_manager(desks):
    desks[KARIM]("close_deal", property="S1001", customer="Zed", price=1_000_000, commission="2%")
    for person in (MONA, DINA):
        assert (
            desks[person]("update_deal", deal=2, agent="me")["error"]
            == "Only its agent or a manager can correct a deal."
        )


def test_an_admin_closes_a_deal_for_its_agent_and_is_shown_no_share(desks):
    terms = {"price": 1_000_000, "commission": "2%", "partner": "Delta Realty", "partner_share": "25%"}
    card = desks[DINA].card("close_deal", property="S1001", customer="Zed", **terms)
    assert (card["Agent"], card["Outside agency"], "Shares" in card) == ("Karim Tarek", "Delta Realty 25%", False)
    assert desks[DINA]("close_deal", property="S1001", customer="Zed", **terms)["shares"] == []


def test_an_admin_of_the_workspace_stays_a_manager(desks):
    assert "always a manager" in desks[HALA]("set_role", member="Hala", role="admin")["error"]
