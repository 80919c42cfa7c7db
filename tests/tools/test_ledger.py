"""A commission from the handshake to the agent's pocket."""

from collections import Counter
from random import Random

import pytest

from store.brokerage.ledger import Entry, ShareLine
from tests.firm import HALA, Desk
from tests.simulated import accounts
from tests.simulated.firm import NADIA, Firm
from tests.simulated.moves import Moves
from tests.tools.routing_desk import told

STOCK = """Code,Type,District,Purpose,Price,Agent
D1,Flat,Smouha,Sale,EGP 8000000,
D2,Flat,Smouha,Sale,EGP 2000000,Karim
D3,Flat,Smouha,Rent,EGP 20000 per month,
D4,Flat,Smouha,Sale,USD 100000,
"""
EXAMPLE = {"property": "D1", "customer": "Sara", "price": 8_000_000, "commission": "3.5%", "payer": "Palm Hills"}
EXAMPLE |= {"partner": "Nile Homes", "partner_share": "25%", "parts": ["60% on 2027-02-01", "40% on delivery"]}
PLAIN = {"property": "D2", "customer": "Omar", "price": 2_000_000}


@pytest.fixture(autouse=True)
def _stock(hala):
    hala.load(STOCK)
    hala("update_settings", commission="2.5%", vat=14, agent_share=40, holder_share=10)


def shares(row, figure="amount"):
    return {each["agent"]: each.get(figure, 0) for each in row["shares"]}


def deal(desk, ref="D1"):
    return desk("list_deals", property=ref)["results"][0]


def by_month(desk, figure, table=Entry, **equal):
    sums = Counter()
    for row in desk.rows(table):
        if all(getattr(row, name) == value for name, value in equal.items()):
            sums[row.day.month] += getattr(row, figure)
    return {month: mills / 1000 for month, mills in sums.items() if mills}


def test_the_first_part_releases_each_share_in_proportion(hala, mona):
    closed = mona("close_deal", **EXAMPLE)
    assert (closed["commission"], closed["vat"], closed["outstanding"]) == (280_000, 39_200, 280_000)
    assert shares(closed) == {"Nile Homes": 70_000, "Mona Adel": 84_000, "The firm": 126_000}
    assert [each["amount"] for each in closed["parts"]] == [168_000, 112_000]
    after = hala("record_payment", deal="Palm Hills", amount=191_520)
    assert (after["collected"], after["outstanding"], after["status"]) == (168_000, 112_000, "due")
    assert shares(after, "released") == {"Nile Homes": 42_000, "Mona Adel": 50_400, "The firm": 75_600}
    assert hala("update_deal", deal="D1", status="collected")["status"] == "collected"
    assert hala("update_deal", deal="Sara", status="due")["outstanding"] == 112_000


@pytest.mark.parametrize(
    ("terms", "commission", "vat", "payer"),
    [
        ({}, 50_000, 7000, "the buyer"),
        ({"payer": "seller"}, 50_000, 7000, "the seller"),
        ({"payer": "both", "commission": "1%"}, 40_000, 5600, "the buyer, the seller"),
        ({"commission": "2%", "seller_commission": "15000"}, 55_000, 7700, "the buyer, the seller"),
        ({"commission": "1%", "minimum_fee": 30_000}, 30_000, 4200, "the buyer"),
        ({"commission": "57000 including VAT"}, 50_000, 7000, "the buyer"),
        ({"commission": "50000", "includes_vat": True}, 43_859.65, 6140.35, "the buyer"),
        (
            {"property": "D3", "price": 20_000, "commission": "0.5 months", "payer": "landlord"},
            10_000,
            1400,
            "the landlord",
        ),
    ],
)
def test_who_pays_and_how_much(mona, terms, commission, vat, payer):
    closed = mona("close_deal", **PLAIN | terms)
    assert (closed["commission"], closed["vat"], closed["payer"]) == (commission, vat, payer)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("half now, the rest after 2 months", [(25_000, "2027-01-04"), (25_000, "2027-03-04")]),
        ("20,000 on 1 June, EGP 30,000 in February", [(30_000, "2027-02-28"), (20_000, "2027-06-01")]),
        (
            ["22800 on 1/2/2027", "34200 30 days after handover"],
            [(20_000, "2027-02-01"), (30_000, "30 days after handover")],
        ),
        ("٦٠٪ يوم ١ فبراير، الباقي عند الاستلام", [(30_000, "2027-02-01"), (20_000, "عند الاستلام")]),
    ],
)
def test_parts_are_read_as_people_write_them(mona, parts, expected):
    closed = mona("close_deal", **PLAIN, parts=parts)
    assert [(each["amount"], each.get("due") or each["condition"]) for each in closed["parts"]] == expected


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"parts": ["60% on 2027-02-01", "30% on delivery"]}, "add up to 90%"),
        ({"parts": ["20000 now", "20000 on delivery"]}, "add up to EGP 40,000, and the commission is EGP 50,000"),
        ({"parts": ["100% on 2027-02-30"]}, "no such date"),
        ({"parts": ["100% on 2026-02-01"]}, "before the deal closed"),
        ({"parts": ["$50000 now"]}, "Nothing is converted"),
        ({"parts": ["some of it soon"]}, "cannot read the part"),
        ({"partner": "Nile Homes", "partner_share": "120%"}, "over 100%"),
        ({"partner": "Nile Homes", "partner_share": "60000"}, "more than the whole"),
        ({"partner": "Nile Homes"}, "What is the share of Nile Homes"),
        ({"partner_share": "25%"}, "Which agency"),
        ({"with_agent": "Mona"}, "already the deal's agent"),
    ],
)
def test_terms_that_cannot_stand_are_refused_with_the_cause(hala, mona, terms, cause):
    assert cause in mona("close_deal", **PLAIN | terms)["error"]
    assert not hala.rows(Entry)


@pytest.mark.parametrize(
    ("payment", "cause"),
    [
        ({"amount": 319_200.01}, "more than is outstanding, which is EGP 319,200"),
        ({"amount": "USD 100"}, "in USD, and what is owed is in EGP"),
        ({"amount": 0}, "above zero"),
        ({"amount": 100.005}, "decimals"),
        ({"amount": 100, "day": "2027-02-01"}, "still to come"),
        ({"amount": 100, "day": "2026-12-01"}, "before the deal closed"),
        ({"amount": 100, "payer": "seller"}, "paid by Palm Hills"),
        ({"amount": 100, "kind": "refunded"}, "more than has come in"),
        ({"amount": 100, "kind": "paid_out", "agent": "Mona"}, "released as its money comes in"),
    ],
)
def test_a_bad_payment_is_refused_with_the_cause(hala, mona, payment, cause):
    mona("close_deal", **EXAMPLE)
    assert cause in hala("record_payment", deal="D1", **payment)["error"]
    assert len(hala.rows(Entry)) == 1


def test_only_a_manager_records_money_or_changes_a_deal_that_has_some(hala, mona):
    mona("close_deal", **EXAMPLE)
    assert "manager" in mona("record_payment", deal="D1", amount=1000)["error"]
    assert mona("update_deal", deal="D1", price=7_000_000)["commission"] == 245_000
    hala("record_payment", deal="D1", amount=1000)
    assert all(
        "manager" in mona("update_deal", deal="D1", **each)["error"]
        for each in ({"price": 1}, {"status": "fell_through"})
    )


def test_the_same_payment_twice_is_queried(hala, mona):
    mona("close_deal", **EXAMPLE)
    for payment in ({"deal": "D1", "amount": 57_000}, {"kind": "paid_out", "agent": "Mona", "amount": 1000}):
        hala("record_payment", **payment)
        assert "Is this a second one?" in hala("record_payment", **payment)["error"]
        [again] = hala.view("record_payment", **payment).actions
        assert "error" not in hala(again.tool, **again.arguments)
    assert (deal(hala)["collected"], shares(deal(hala), "paid")["Mona Adel"]) == (100_000, 2000)


def test_tax_that_is_withheld_settles_a_part_and_is_not_refunded(hala, mona):
    mona("close_deal", **EXAMPLE)
    hala("record_payment", deal="D1", amount=183_120)
    assert hala("record_payment", deal="D1", amount=8400, kind="withheld")["collected"] == 168_000
    assert hala("update_deal", deal="D1", status="fell_through")["to_refund"] == 183_120


def test_of_two_payers_the_money_must_tell_whose_it_is(hala, mona):
    mona("close_deal", **PLAIN, commission="2%", seller_commission="1%")
    assert "Whose money" in hala("record_payment", deal="D2", amount=1000)["error"]
    after = hala("record_payment", deal="D2", amount=22_800)
    assert [(each["payer"], each["outstanding"]) for each in after["parts"]] == [
        ("the buyer", 40_000),
        ("the seller", 0),
    ]


def test_a_clawback_is_owed_back_and_set_against_the_next_payout(database, hala, mona):
    mona("close_deal", **EXAMPLE)
    hala("record_payment", deal="D1")
    assert (
        "more than is released"
        in hala("record_payment", deal="D1", kind="paid_out", agent="Mona", amount=50_401)["error"]
    )
    assert hala("record_payment", deal="D1", kind="paid_out", agent="Mona", amount=5000)["left"] == 45_400
    database.clock.set("2027-02-10 10:00")
    assert "Mona Adel will owe back EGP 5,000" in hala.card("update_deal", deal="D1", status="fell_through")["Warning"]
    fallen = hala("update_deal", deal="D1", status="fell_through")
    assert (fallen["to_refund"], fallen["outstanding"], shares(fallen, "owed_back")) == (
        191_520,
        0,
        {"Mona Adel": 5000},
    )
    assert hala("record_payment", deal="D1", kind="refunded")["collected"] == 0
    mona("close_deal", **PLAIN)
    hala("update_deal", deal="D2", status="collected")
    payout = hala("record_payment", kind="paid_out", agent="Mona")
    assert (payout["amount"], [each["amount"] for each in payout["deals"]]) == (15_000, [-5000, 20_000])
    assert by_month(hala, "commission_mills") == {1: 280_000, 2: 50_000 - 280_000}
    hala("reverse_payment", payment=payout["payment"])
    assert by_month(hala, "paid_mills", ShareLine) == {1: 5000}
    assert hala("record_payment", deal="D1", kind="refunded", agent="Mona", amount=5000)["kind"] == "repaid"


def test_a_correction_and_a_reversal_count_on_their_own_day_and_edit_no_row(database, hala, mona):
    mona("close_deal", **EXAMPLE)
    [receipt] = hala("record_payment", deal="D1", amount=191_520)["payments"]
    january = [vars(each) | {"_sa_instance_state": None} for each in hala.rows(Entry)]
    database.clock.set("2027-02-10 10:00")
    hala("update_settings", vat=10, agent_share=10)
    corrected = hala("update_deal", deal="Sara", price=9_000_000)
    assert (corrected["commission"], corrected["vat"], corrected["status"]) == (315_000, 44_100, "due")
    assert (shares(corrected)["Mona Adel"], corrected["overdue"]) == (94_500, 21_000)
    assert hala("reverse_payment", payment=receipt["payment"])["collected"] == 0
    assert "already been reversed" in hala("reverse_payment", payment=receipt["payment"])["error"]
    assert [vars(each) | {"_sa_instance_state": None} for each in hala.rows(Entry)[:2]] == january
    assert by_month(hala, "commission_mills") == {1: 280_000, 2: 35_000}
    assert by_month(hala, "collected_mills") == {1: 168_000, 2: -168_000}
    assert by_month(hala, "deals") == {1: 0.001}


def test_a_deal_that_fell_through_may_keep_some_of_its_fee(hala, mona):
    mona("close_deal", **PLAIN)
    hala("update_deal", deal="D2", status="collected")
    kept = hala("update_deal", deal="D2", status="fell_through", commission="10000")
    assert (kept["to_refund"], shares(kept, "released")["Mona Adel"]) == (45_600, 4000)
    assert (by_month(hala, "commission_mills"), by_month(hala, "price_mills")) == ({1: 10_000}, {})


def test_a_wrong_day_or_agent_is_corrected(hala, mona, karim):
    mona("close_deal", **PLAIN)
    assert "changes that month's figures" in hala.card("update_deal", deal="D2", day="2026-12-30")["Warning"]
    assert hala("update_deal", deal="D2", day="2026-12-30")["closed_on"] == "2026-12-30"
    assert by_month(hala, "price_mills") == by_month(hala, "price_mills", ShareLine) == {12: 2_000_000}
    assert shares(hala("update_deal", deal="D2", agent="Karim")) == {"Karim Tarek": 25_000, "The firm": 25_000}
    assert (mona("list_deals")["total"], deal(karim, "D2")["commission"]) == (0, 50_000)


def test_a_deal_keeps_the_terms_of_the_day_that_it_closed(hala, mona):
    hala("set_terms", agent="Mona", share="50%", day="2027-01-02")
    hala("set_terms", agent="Mona", per_million=6000, day="2027-01-04")
    assert shares(mona("close_deal", **PLAIN, day="2027-01-01"))["Mona Adel"] == 20_000
    assert shares(mona("close_deal", **PLAIN | {"property": "D1"}))["Mona Adel"] == 12_000
    assert (
        shares(mona("close_deal", property="D3", customer="Sara", price=20_000, commission="1 month"))["Mona Adel"]
        == 10_000
    )
    hala("set_terms", agent="Mona", share=70, day="2026-12-01")
    assert shares(hala("update_deal", deal="D2", commission="3%"))["Mona Adel"] == 24_000
    assert "more than the whole" in hala("set_terms", agent="Mona", share=95)["error"]
    assert [each["agent"] for each in mona("list_terms")["results"]] == ["Mona Adel"]


def test_two_colleagues_and_a_leader_each_see_only_their_own(hala, mona, karim):
    hala("set_team", leader="Hala", members=["Mona"])
    hala("set_terms", agent="Hala", override=5)
    hala("set_terms", agent="Karim", share=50)
    mona("close_deal", **EXAMPLE, with_agent="Karim")
    everyones = {"Nile Homes": 70_000, "Mona Adel": 42_000, "Karim Tarek": 52_500, "Hala Samir": 5250}
    assert shares(deal(hala)) == everyones | {"The firm": 110_250}
    hala("update_deal", deal="D1", status="collected")
    hala("record_payment", kind="paid_out", agent="Mona")
    hala("record_payment", kind="paid_out", agent="nile homes")
    seen = deal(karim)
    assert shares(seen) == {"Nile Homes": 70_000, "Karim Tarek": 52_500, "The firm and others": 157_500}
    assert ([each["kind"] for each in seen["payments"]], "42000" in str(seen)) == (["received"], False)
    credited = Counter()
    for line in hala.rows(ShareLine):
        credited[line.member_id] += line.price_mills // 1000
    assert sorted((+credited).values()) == [4_000_000, 4_000_000]


def test_a_developers_unit_that_was_never_listed_can_be_sold_once(hala, mona):
    sale = {"property": "Badya", "payer": "Palm Hills", "unit": "B-12", "price": 5_000_000}
    closed = mona("close_deal", customer="Sara", **sale)
    assert (closed["listing_status"], closed["payer"], closed["unit"]) == ("sold", "Palm Hills", "B-12")
    assert "was sold in deal" in mona("close_deal", customer="Omar", **sale)["error"]
    assert "no listing" in mona("close_deal", customer="Omar", **sale | {"property": "S99999"})["error"]
    assert mona("update_deal", deal=closed["property"], status="fell_through")["listing_status"] == "off_market"


def test_selling_one_unit_of_a_type_leaves_it_on_offer(hala, mona):
    hala("update_property", property="D1", set=["sale_type=primary", "developer=Ora"])
    mona("create_viewing", property="D1", customer="Omar", day="tomorrow", time="17:00")
    first = mona("close_deal", property="D1", customer="Sara", price=8_000_000)
    assert (first["listing_status"], first["payer"], "viewings_cancelled" in first) == ("available", "Ora", False)
    assert "already bought one" in mona("close_deal", property="D1", customer="Sara", price=8_000_000)["error"]
    assert "error" not in mona("close_deal", property="D1", customer="Omar", price=8_000_000)
    assert "2 deals could be meant" in hala("record_payment", deal="Ora", amount=1000)["error"]
    last = mona("close_deal", property="D1", customer="Sara", price=8_000_000, unit="7", stays_listed=False)
    assert last["listing_status"] == "sold"


def test_deals_are_listed_by_date_and_by_payer(mona):
    mona("close_deal", **EXAMPLE)
    mona("close_deal", **PLAIN, day="2026-12-20")

    def refs(**wanted):
        return [each["property"] for each in mona("list_deals", **wanted)["results"]]

    assert (refs(day="2026-12-01", until="2026-12-31"), refs(day="today"), refs(payer="palm hills")) == (
        ["D2"],
        ["D1"],
        ["D1"],
    )


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_accounts_add_up_whatever_is_done_and_no_entry_is_ever_edited(database, hala, seed):
    Desk(database, NADIA)
    firm, chance, done = Firm(database), Random(seed), Counter()
    often = {
        "record_payment": 10,
        "update_deal": 4,
        "reverse_payment": 2,
        "close_deal": 3,
        "set_terms": 1,
        "set_team": 1,
    }
    for _step in range(80):
        [name], before = chance.choices(list(often), list(often.values())), firm.rows
        done[name] += "error" not in hala(name, **getattr(Moves(firm, HALA, chance), name)())
        firm.read()
        accounts.check(firm.rows)
        assert all(firm.rows[table][: len(before[table])] == before[table] for table in ("ledger", "ledger_shares"))
    assert done["record_payment"] and done["update_deal"]


def test_a_developer_keeps_one_name_however_it_is_written(mona):
    mona("close_deal", **EXAMPLE)
    closed = mona("close_deal", **PLAIN, payer="palm", partner="NILE HOMES", partner_share="10%")
    assert (closed["payer"], closed["shares"][0]["agent"]) == ("Palm Hills", "Nile Homes")


def test_no_refusal_gives_away_a_colleagues_rate_and_the_managers_hear_of_a_shortfall(hala, mona):
    hala("set_terms", agent="Karim", per_million=30_000)
    shared = PLAIN | {"with_agent": "Karim"}
    cards = [mona.card("close_deal", **shared, commission=each) for each in ("1000", "20000", "90000")]
    assert ["error" in each for each in cards] == [False] * 3
    assert "more than the whole" in hala.card("close_deal", **shared, agent="Mona", commission="20000")["error"]

    assert shares(mona("close_deal", **shared, commission="20000")) == {
        "Mona Adel": 4000,
        "The firm and others": 16_000,
    }
    [(reader, view)] = told(hala)
    assert (reader, "16,000" in str(view)) == (HALA.id, True)
    assert shares(hala("update_deal", deal="D2", commission="30000"))["The firm"] == -9000
    paid_in = hala("record_payment", deal="D2", amount=34_200)
    assert shares(paid_in, "released") == {"Mona Adel": 6000, "Karim Tarek": 33_000, "The firm": -9000}


def test_ones_own_rate_must_fit_in_the_commission(hala, mona):
    hala("set_terms", agent="Mona", per_million=30_000)
    assert "more than the whole" in mona("close_deal", **PLAIN)["error"]
