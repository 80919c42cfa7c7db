"""A letting from its deal to the day on which the home is vacant."""

from calendar import isleap
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.brokerage.customers import Customer
from store.brokerage.ledger import Entry
from store.brokerage.reminders import Reminder
from store.brokerage.tenancies import Cheque, Tenancy
from tools.customers.erasure import Erasure
from tools.kit.invoke import Caller
from tools.tenancies import schedule
from tools.tenancies.contract import Contract

STOCK = """Code,Type,District,Purpose,Price,Agent,Owner,Unit No
M1,Flat,Dubai Marina,Rent,AED 100000 per year,Karim,Layla Haddad,1204
M2,Flat,Dubai Marina,Rent,AED 9000 per month,,,
M3,Flat,Dubai Marina,Sale,AED 2000000,,,
"""
EXAMPLE = {"property": "M1", "customer": "Sara", "price": 100_000, "commission": "5%"}
EXAMPLE |= {"starts": "2027-03-01", "months": 12, "cheques": 6, "deposit": "5%"}
MONTHLY = {"property": "M2", "customer": "Omar", "price": 9000, "commission": 3000}


@pytest.fixture(autouse=True)
def _stock(hala):
    hala.load(STOCK)
    hala("update_settings", currency="AED", vat=5)


@pytest.fixture
def let(mona):
    return mona("close_deal", **EXAMPLE)


@pytest.fixture
def clock(database):
    return database.clock


def tenancy(desk, which="M1"):
    return desk("list_tenancies", tenancy=which)["results"][0]


def cheques(desk, which="M1", field="status"):
    return [each[field] for each in desk("list_cheques", tenancy=which)["results"]]


def status(desk, ref="M1"):
    return desk("get_property", ref=[ref])["results"][0].get("status", "available")


def on_offer(desk, **filters):
    return [
        each["ref"] for each in desk("search_properties", district="Dubai Marina", period="year", **filters)["results"]
    ]


def test_the_worked_example(mona, let):
    row = tenancy(mona)
    assert (let["commission"], let["outstanding_with_vat"], let["tenancy"]) == (5000, 5250, row["id"])
    assert (row["starts"], row["ends"], row["notice_by"]) == ("2027-03-01", "2028-02-29", "2027-12-01")
    assert (row["rent"], row["period"], row["deposit"], status(mona)) == (100_000, "year", 5000, "rented")
    assert cheques(mona, field="amount") == [16_667] * 5 + [16_665]
    assert cheques(mona, field="due") == [
        f"{each}-01" for each in ("2027-03", "2027-05", "2027-07", "2027-09", "2027-11", "2028-01")
    ]
    rise = mona("calculate_rent_rise", tenancy="M1", index=130_000)
    assert (rise["percent_below"], rise["most_rise"], rise["most_rent"]) == (23.1, 10, 110_000)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    starts=st.dates(date(2026, 1, 1), date(2033, 1, 1))
    | st.builds(
        lambda year, month, back: date(year, month, 1) - timedelta(back),
        st.integers(2027, 2032),
        st.integers(1, 12),
        st.integers(1, 3),
    ),
    months=st.integers(1, 36),
    count=st.integers(1, 12),
    rent=st.integers(500, 900_000),
    rise=st.sampled_from([None, 7.5, 10]),
)
def test_cheques_add_up_and_lie_in_a_term_that_is_as_long_as_it_says(starts, months, count, rent, rise):
    ends = schedule.last_day(starts, months)
    term = Contract(starts=starts, ends=ends, rent_mills=rent * 1000, period="month", currency="AED", yearly_rise=rise)
    made = term.with_cheques(count).cheques
    days, amounts = [each.due for each in made], [each.amount_mills for each in made]
    following = ends + timedelta(1)
    months_on = (following.year - starts.year) * 12 + following.month - starts.month
    assert (following.day, months_on) in ((starts.day, months), (1, months + 1))
    assert (term.months, len(made), sum(amounts)) == (months, count, term.total_mills)
    assert days == sorted(set(days)) and days[0] == starts and days[-1] <= ends and min(amounts) > 0
    if not rise:
        assert (sum(amounts), len(set(amounts[:-1])) <= 1) == (rent * 1000 * months, True)
    if months % count == 0:  # A short month does not move the later ones.
        assert all(each.day == starts.day or (each + timedelta(1)).day == 1 for each in days)
    if (starts.month, starts.day, months) == (3, 1, 12):
        assert ends.day == 28 + isleap(ends.year)


@pytest.mark.parametrize(
    ("index", "most", "otherwise"),
    [(90, 90, None), (100, 90, None), (100.5, 90, 94.5), (112.5, 94.5, None), (150, 103.5, None), (151, 108, None)],
)
def test_the_bands_at_their_edges(mona, index, most, otherwise):
    rise = mona("calculate_rent_rise", rent=90_000, index=index * 1000)
    assert (rise["most_rent"], rise.get("next_bands_rent")) == (most * 1000, otherwise and otherwise * 1000)


@pytest.mark.parametrize("ref", ["M1", "M2"])
def test_six_months_at_a_monthly_rent_is_no_yearly_rent(mona, ref):
    arguments = MONTHLY | {"property": ref, "price": "9000 a month", "months": 6, "cheques": 2}
    card = mona.card("close_deal", **arguments)
    assert (card["Price"], card["Rent for the term"], "Warning" in card) == ("AED 9,000 a month", "AED 54,000", False)
    mona("close_deal", **arguments)
    assert (tenancy(mona, ref)["ends"], cheques(mona, ref, "amount")) == ("2027-07-03", [27_000, 27_000])


def test_a_yearly_rise_compounds_within_a_term_and_into_the_next(mona):
    mona("close_deal", **MONTHLY | {"price": 20_000, "months": 24, "cheques": 4, "yearly_rise": "10%"})
    assert cheques(mona, "M2", "amount") == [120_000, 120_000, 132_000, 132_000]
    assert [mona("renew_tenancy", tenancy="M2", months=6)["rent"] for _term in range(3)] == [24_200, 24_200, 26_620]


def test_cheques_may_be_given_one_by_one(mona):
    listed = ["60,000 on 2027-03-01 #000123", "30k on 1 September 2027"]
    assert (
        "come to AED 90,000, and the rent to AED 100,000"
        in mona.card("close_deal", **EXAMPLE | {"cheques": listed})["Warning"]
    )
    assert "has no date" in mona("close_deal", **EXAMPLE | {"cheques": ["60,000"]})["error"]
    mona("close_deal", **EXAMPLE | {"cheques": "; ".join(listed)})
    assert (cheques(mona, field="amount"), cheques(mona, field="due")) == (
        [60_000, 30_000],
        ["2027-03-01", "2027-09-01"],
    )
    assert mona("update_cheque", cheque="000123", status="cleared")["amount"] == 60_000


def test_a_sale_has_no_term(mona):
    assert "Only the letting" in mona("close_deal", **EXAMPLE | {"property": "M3", "price": 2_000_000})["error"]


def test_a_cheque_bounces_and_is_replaced(mona, let, clock):
    clock.set("2027-03-03 10:00")
    assert mona("update_cheque", cheque="Sara", status="bounced")["due"] == "2027-03-01"
    new = mona("update_cheque", cheque="M1", status="replaced", day="2027-03-10")["replacement"]
    week = mona("list_cheques", day="2027-03-06", until="2027-03-12")
    assert ([each["id"] for each in week["results"]], week["unpaid"]) == (
        [new["id"]],
        [{"amount": 16_667, "currency": "AED"}],
    )
    assert "is replaced" in mona("update_cheque", cheque=1, status="replaced")["error"]
    mona("update_cheque", cheque=new["id"], status="cleared")
    assert cheques(mona) == ["replaced", "cleared", *["due"] * 5]


def test_a_renewal_is_a_new_term_whose_fee_is_no_sale(hala, mona, let, clock):
    clock.set("2027-11-10 10:00")
    arguments = {"tenancy": "M1", "rent": 115_000, "cheques": 4, "fee": 1000}
    assert "above what the bands allow" in mona.card("renew_tenancy", **arguments, index=130_000)["Warning"]
    row = mona("renew_tenancy", **arguments)
    assert (row["id"], row["starts"], row["ends"], row["earlier_terms"][0]["rent"]) == (
        1,
        "2028-03-01",
        "2029-02-28",
        100_000,
    )
    assert cheques(mona, field="amount")[5:] == [16_665, *[28_750] * 4]
    [entry] = [each for each in hala.rows(Entry) if each.deal_id == row["fee_deal"]]
    assert (entry.deals, entry.price_mills, entry.commission_mills, entry.vat_mills) == (0, 0, 1_000_000, 50_000)
    mona("update_deal", deal=row["fee_deal"], status="fell_through")
    assert (tenancy(mona)["ends"], status(mona), len(cheques(mona))) == ("2028-02-29", "rented", 6)


def test_an_ending_cancels_later_cheques_and_offers_the_home_from_its_day(mona, karim, let, clock):
    clock.set("2027-06-01 10:00")
    card = mona.card("end_tenancy", tenancy="Sara", day="2027-08-31")
    assert card["Cheques that will be cancelled"].count("AED") == 3
    mona("end_tenancy", tenancy="Sara", day="2027-08-31")
    assert (cheques(mona), status(mona)) == (["due"] * 3 + ["cancelled"] * 3, "rented")
    assert [on_offer(karim, **each) for each in ({}, {"vacant_by": "2027-08-31"}, {"vacant_by": "2027-09-01"})] == [
        [],
        [],
        ["M1"],
    ]
    assert "error" not in karim("create_viewing", property="M1", customer="Nabil Aziz", day="tomorrow", time="17:00")

    assert "Viewings that will be cancelled" in mona.card("update_tenancy", tenancy="M1", staying=True)
    mona("update_tenancy", tenancy="M1", staying=True)
    assert (set(cheques(mona)), on_offer(karim, vacant_by="2030-01-01")) == ({"due"}, [])
    assert karim("list_viewings")["total"] == 0


def test_the_next_tenant_starts_when_the_home_is_vacant_and_no_sooner(mona, let):
    following = MONTHLY | {"property": "M1", "price": 110_000}
    assert "it is rented" in mona("close_deal", **following)["error"]
    mona("end_tenancy", tenancy="M1")
    assert "has another tenancy" in mona("close_deal", **following, starts="2028-02-29")["error"]
    deal = mona("close_deal", **following)
    assert (tenancy(mona, "Omar")["starts"], on_offer(mona, vacant_by="2030-01-01")) == ("2028-03-01", [])
    assert "has another tenancy" in mona("renew_tenancy", tenancy="Sara")["error"]
    assert "2 tenancies could be meant" in mona("end_tenancy", tenancy="M1")["error"]
    mona("update_deal", deal=deal["id"], status="fell_through")
    assert (status(mona), on_offer(mona, vacant_by="2028-03-01")) == ("rented", ["M1"])


def test_an_offer_on_a_home_that_is_being_vacated_waits_for_it(mona, karim, let, clock):
    mona("end_tenancy", tenancy="M1", day="2027-08-31")
    offer = karim("create_offer", property="M1", customer="Nabil Aziz", amount=105_000)["id"]
    assert "stays rented until" in karim.card("accept_offer", offer=offer)["Note"]
    karim("accept_offer", offer=offer)
    assert (status(mona), tenancy(mona)["ends"]) == ("rented", "2027-08-31")
    clock.set("2027-08-20 10:00")
    mona("end_tenancy", tenancy="M1", day="today")
    assert status(mona) == "under_offer"
    karim("close_deal", property="M1", customer="Nabil", commission="5%")
    assert (status(mona), tenancy(karim)["starts"]) == ("rented", "2027-08-21")


def test_a_tenant_who_has_left_frees_the_home_at_once(mona, let, clock):
    clock.set("2027-06-01 10:00")
    assert mona("end_tenancy", tenancy="M1", day="yesterday")["status"] == "ended"
    assert (on_offer(mona), mona("list_tenancies")["total"]) == (["M1"], 0)


def test_a_deal_takes_its_tenancy_along(hala, mona, let):
    mona("update_deal", deal=let["id"], price=120_000)
    assert cheques(mona, field="amount") == [20_000] * 6
    assert mona.card("update_deal", deal=let["id"], status="fell_through")["Status"] == "rented → available"
    mona("update_deal", deal=let["id"], status="fell_through")
    assert (status(mona), hala.rows(Tenancy), hala.rows(Cheque)) == ("available", [], [])
    assert not [each for each in hala.rows(Reminder) if each.kind in ("cheque", "renewal")]


def test_saying_that_it_is_available_ends_its_tenancy_but_no_sheet_does(hala, karim, let, clock):
    clock.set("2027-06-01 10:00")
    hala.load("Code,Price,Status\nM1,AED 100000 per year,Off market")
    assert status(hala) == "rented"
    assert "Only Mona Adel or a manager" in karim("update_property", property="M1", status="available")["error"]
    assert "Cheques that will be cancelled" in hala.card("update_property", property="M1", status="available")
    hala("update_property", property="M1", status="available")
    assert (status(hala), tenancy(hala)["ends"]) == ("available", "2027-06-01")


def test_a_correction_keeps_what_has_become_of_the_cheques(mona, let):
    mona("update_cheque", cheque=1, status="cleared")
    row = mona("update_tenancy", tenancy=1, starts="2027-01-31", rent=96_000, registration="0120270001")
    assert (row["ends"], row["registration"], cheques(mona, field="id")) == (
        "2028-01-30",
        "0120270001",
        [1, 2, 3, 4, 5, 6],
    )
    assert [(each["due"][5:], each["amount"], each["status"]) for each in row["cheques"][:2]] == [
        ("01-31", 16_667, "cleared"),
        ("03-31", 15_867, "due"),
    ]
    assert "cannot end before" in mona("update_tenancy", tenancy=1, ends="2027-01-01")["error"]


def test_it_is_its_agents_and_its_landlord_is_the_holders(hala, mona, karim, let):
    assert (karim("list_tenancies")["total"], karim("list_cheques")["total"]) == (0, 0)
    for tool, arguments in (("end_tenancy", {"tenancy": "M1"}), ("update_cheque", {"cheque": 1, "status": "cleared"})):
        assert "of yours matches" in karim(tool, **arguments)["error"]
    shown = str(mona.view("list_tenancies").stored("en"))
    assert ("Layla" in shown, "1204" in shown, tenancy(hala)["landlord"]) == (False, False, "Layla Haddad")


def test_it_follows_a_merge_and_a_hand_over_with_its_reminders(hala, mona, karim, let):
    mona("merge_customers", customer="Omar", other="Sara")
    hala("update_customer", customer="Omar", agent="Karim")
    assert (tenancy(karim)["tenant"], mona("list_tenancies")["total"]) == ("Omar Fathy", 0)
    planned = [each.member.name for each in hala.rows(Reminder) if each.tenancy_id]
    assert planned == ["Karim Tarek"] * 9


def test_the_firm_sets_its_own_days(hala, let):
    hala("update_settings", renewal_days="60", cheque_days="none", notice_days=60)
    assert [each.due_at.date().isoformat() for each in hala.rows(Reminder) if each.tenancy_id] == [
        "2027-12-31",
        "2028-03-01",
    ]
    assert tenancy(hala)["notice_by"] == "2027-12-31"


def correct_its_rent(desk, how, rent):
    tool, arguments = (how, {"deal": 1, "price": rent}) if how == "update_deal" else (how, {"tenancy": 1, "rent": rent})
    card = desk.card(tool, **arguments)
    desk(tool, **arguments)
    return card


@pytest.mark.parametrize("how", ["update_deal", "update_tenancy"])
def test_a_corrected_rent_falls_on_the_cheques_that_are_due_and_on_the_deal(mona, how):
    mona("close_deal", **EXAMPLE | {"cheques": 4})
    mona("update_cheque", cheque=1, status="cleared")
    mona("update_cheque", cheque=2, status="bounced")
    card = correct_its_rent(mona, how, 110_000)
    assert cheques(mona, field="amount") == [25_000, 25_000, 30_000, 30_000]
    assert (card["Cheques"].count("AED 25,000 → AED 30,000"), "AED 5,500" in card["Commission"]) == (2, True)
    [deal] = mona("list_deals")["results"]
    assert (deal["price"], deal["commission"], tenancy(mona)["rent"]) == (110_000, 5500, 110_000)

    for cheque in (3, 4):
        mona("update_cheque", cheque=cheque, status="cleared")
    assert "come to AED 110,000, and the rent to AED 112,000" in correct_its_rent(mona, how, 112_000)["Warning"]
    assert cheques(mona, field="amount") == [25_000, 25_000, 30_000, 30_000]


def test_uneven_cheques_keep_their_days_and_their_proportions(mona):
    mona("close_deal", **EXAMPLE | {"cheques": "60000 on 2027-03-01; 40000 on 2027-08-15"})
    mona("update_tenancy", tenancy=1, rent=110_000, cheques=2)
    assert (cheques(mona, field="amount"), cheques(mona, field="due")[1]) == ([66_000, 44_000], "2027-08-15")


def test_a_deal_that_they_may_not_change_is_said_to_stay(hala, mona, let):
    hala("record_payment", deal=let["id"], amount=1000)
    assert "Deal 1 keeps its price" in correct_its_rent(mona, "update_tenancy", 110_000)["Warning"]
    assert mona("list_deals")["results"][0]["price"] == 100_000


def test_each_term_is_in_step_with_its_own_deal(mona, let):
    fee = mona("renew_tenancy", tenancy=1, rent=110_000, cheques=2, fee="1%")["fee_deal"]
    mona("update_deal", deal=fee, price=108_000)
    mona("update_deal", deal=let["id"], price=96_000)
    assert (tenancy(mona)["rent"], tenancy(mona)["earlier_terms"][0]["rent"]) == (108_000, 96_000)
    assert cheques(mona, field="amount") == [16_000] * 6 + [54_000] * 2
    mona("update_tenancy", tenancy=1, rent=106_000)
    assert [(each["price"], each["commission"]) for each in mona("list_deals")["results"]] == [
        (106_000, 1060),
        (96_000, 4800),
    ]


def test_a_renewal_that_falls_through_says_what_becomes_of_its_term(mona, let):
    falling = {"deal": mona("renew_tenancy", tenancy=1, fee=1000)["fee_deal"], "status": "fell_through"}
    assert "2029" in mona.card("update_deal", **falling)["Term that goes, with its cheques"]
    mona("update_cheque", cheque=7, status="cleared")
    assert "The renewed term stays" in mona.card("update_deal", **falling)["Warning"]
    mona("update_deal", **falling)
    assert tenancy(mona)["ends"] == "2029-02-28"


def test_one_who_stays_after_all_is_warned_of_the_next_tenant(mona, let):
    mona("end_tenancy", tenancy="M1")
    mona("close_deal", **MONTHLY | {"property": "M1", "price": 110_000})
    assert "M1 is let to Omar Fathy from" in mona.card("update_tenancy", tenancy="Sara", staying=True)["Warning"]


@pytest.mark.parametrize(("given", "deposit"), [({}, 5400), ({"deposit": "2 months"}, 18_000), ({"deposit": 0}, None)])
def test_the_deposit_is_the_one_that_was_quoted(hala, mona, given, deposit):
    hala("set_fee", name="deposit", charge="5%", purpose="rent")
    quoted = {each["kind"]: each["amount"] for each in mona("calculate_costs", property="M2", **given)["costs"]}
    mona("close_deal", **MONTHLY, months=6, **given)
    assert (tenancy(mona, "M2").get("deposit"), quoted.get("deposit")) == (deposit, deposit)


def test_a_smaller_replacement_is_flagged(mona, let):
    card = mona.card("update_cheque", cheque=1, status="replaced", amount=12_667)
    assert card["Warning"] == "The new cheque is AED 4,000 less than the one that it replaces."


def test_a_list_names_its_filters(mona, let):
    assert mona.view("list_tenancies", tenancy="Sara", status="ending").title == (
        "0 tenancies · Sara · the tenant is leaving"
    )
    assert mona.view("list_cheques", tenancy="1", status="due").title == "6 cheques · tenancy 1 · due"


def test_an_erasure_tells_of_the_tenancy_and_its_unpaid_cheques(hala, let, database):
    with database.transaction(hala.org_id) as db:
        tenant = db.one(Customer, db.one(Tenancy, 1).customer_id)
        facts = Erasure(Caller(hala.person.id, hala.policy).context(db), tenant).preview().facts
    assert "unpaid cheques: 6, for AED 100,000" in facts["Tenancies and cheques, which stay with no tenant to ask"]


@pytest.mark.parametrize(("months", "amounts"), [(12, [25_000] * 4), (24, [25_000] * 8), (6, [])])
def test_a_letting_has_the_cheques_that_its_listing_asks_for(hala, months, amounts):
    hala("update_property", property="M1", set=["cheques=4"])
    hala("close_deal", property="M1", customer="Sara", price=100_000, commission="5%", months=months)
    assert [each["amount"] for each in hala("list_cheques", tenancy="M1")["results"]] == amounts


def test_a_letting_has_the_deposit_that_its_tenant_was_quoted(hala):
    hala("set_fee", name="Deposit", charge="5%", purpose="rent")
    hala.load("Code,Type,District,Purpose,Price,Deposit\nM9,Flat,Dubai Marina,Rent,AED 100000 per year,10%", "m9.csv")
    hala("close_deal", property="M9", customer="Sara", price=100_000, commission="5%")
    assert [each["deposit"] for each in hala("list_tenancies", tenancy="M9")["results"]] == [10_000]


def test_a_home_still_comes_back_if_its_reminders_are_planned_again_on_the_last_day(hala, mona, let, clock):
    mona("end_tenancy", tenancy="M1", day="2027-08-31")
    clock.set("2027-08-31T12:00")
    hala("update_settings", cheque_days="5")
    assert {each.due_at.date() for each in hala.rows(Reminder) if each.kind == "vacant"} == {date(2027, 9, 1)}
