"""Campaigns: where they come from, what is credited to them, and what they cost."""

import io

import pytest
from python_calamine import CalamineWorkbook

from store.brokerage.enquiries import Enquiry

HEADERS = "id,created_time,ad_name,campaign_id,campaign_name,platform,full_name,phone_number,agent"
HANY, RASHA, DINA = "Hany Lotfy,p:+201002003004", "Rasha Emad,p:+201002003005", "Dina Wagdy,p:+201002003006"


def leads(*rows, agent="Mona"):
    lines = (f"l:1,{at}T10:00:00+02:00,Villas,c:77,{campaign},fb,{who},{agent}" for at, campaign, who in rows)
    return "\n".join([HEADERS, *lines])


def by_name(desk, **asked):
    rows = desk("get_report", about="campaigns", **asked)["results"]
    return {row.pop("campaign", None) or row.pop("source"): row for row in reversed(rows)}


def counts(row):
    return row["leads"], row["viewed_count"], row["viewings"], row["deals"]


def test_a_viewing_and_a_deal_go_to_the_latest_enquiry_before_them(hala, mona, database):
    hala.load(
        leads(
            ("2026-12-01", "Winter Sale", HANY),
            ("2026-12-05", "winter  SALE", HANY),
            ("2026-12-06", "WinterSale", RASHA),
        )
    )
    mona("create_viewing", property="S1001", customer="Hany", day="today", time="10:00")
    mona("create_viewing", property="S1002", customer="Hany", day="today", time="12:00")
    off = mona("create_viewing", property="S1003", customer="Rasha", day="today", time="14:00")
    mona("cancel_viewing", viewing=off["id"])
    database.clock.move(days=2)
    hala.load(leads(("2027-01-05", "Coast", HANY)), "later.csv")
    terms = {"price": 2_000_000, "commission": "2%", "vat": 14}
    mona("close_deal", property="S1001", customer="Hany", partner="Delta", partner_share="25%", **terms)
    fallen = mona("close_deal", property="S1002", customer="Rasha", **terms)
    mona("update_deal", deal=fallen["id"], status="fell_through")

    rows = by_name(hala)
    assert (counts(rows["Winter Sale"]), counts(rows["Coast"])) == ((2, 1, 2, 0), (1, 0, 0, 1))
    assert (rows["Coast"]["commission"], "commission" in rows["Winter Sale"]) == (30_000, False)
    december = by_name(hala, day="2026-12-01", until="2026-12-31")
    assert {name: counts(row) for name, row in december.items()} == {"Winter Sale": (2, 1, 2, 0)}
    assert hala("get_report", about="campaigns", day="2026-12-01", until="2027-01-31")["total"] == 6


def test_what_came_before_a_first_enquiry_stays_with_the_source(hala, mona, database):
    mona("create_customer", name="Hany Lotfy", phone="01002003004", source="Walk-in")
    mona("close_deal", property="S1001", customer="Hany", price=1_000_000, commission="2%")
    database.clock.move(days=2)
    hala.load(leads(("2027-01-05", "Coast", HANY)))
    rows = by_name(hala)
    assert (counts(rows["Walk-in"]), counts(rows["Coast"])) == ((1, 0, 0, 1), (1, 0, 0, 0))


def test_spend_is_apportioned_and_no_currency_is_added_to_another(hala):
    hala.load(leads(("2026-12-20", "Winter", HANY), ("2026-12-21", "Winter", RASHA), ("2026-12-22", "Winter", DINA)))
    hala("record_spend", campaign="WINTER", amount=3000, day="2026-12-22", until="2027-01-20")
    hala("record_spend", campaign="winter", amount="$90", day="2026-12-25")
    hala("record_spend", campaign="Billboard", amount=500, day="2026-12-01")
    report = hala("get_report", about="campaigns", day="2026-12-01", until="2026-12-31")
    nothing = {"viewed_count": 0, "viewings": 0, "deals": 0, "commission": 0, "currency": "EGP"}
    assert report["results"] == [
        {"campaign": "Winter", "leads": 3, "spent": 1000, "cost_per_lead": 333.33, **nothing},
        {"campaign": "Winter", "currency": "USD", "commission": 0, "spent": 90, "cost_per_lead": 30},
        {"campaign": "Billboard", "leads": 0, "spent": 500, **nothing},
    ]
    assert [(each["currency"], each["spent"]) for each in report["totals"]] == [("EGP", 1500), ("USD", 90)]
    assert "apportioned" in report["counts"]
    assert "beyond today" in hala("get_report", about="campaigns")["counts"]
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(hala.result("export_sheet", kind="campaigns").content))
    assert dict(zip(*sheet.get_sheet_by_index(0).to_python()[:2], strict=True))["Cost per lead"] == 466.67


def test_spend_on_a_portal_is_set_against_its_leads(hala, mona):
    mona("create_customer", name="Hany Lotfy", source="Property Finder")
    hala("record_spend", campaign="propertyfinder", amount=700)
    assert by_name(hala)["Property Finder"]["cost_per_lead"] == 700


def test_spend_is_corrected_and_removed_and_never_doubled(hala):
    first = hala("record_spend", campaign="Winter", amount=3000, day="2026-12-01", until="2026-12-31")
    assert (
        "already" in hala("record_spend", campaign="winter", amount=3000, day="2026-12-01", until="2026-12-31")["error"]
    )
    assert "EGP 3,000" in hala.card("record_spend", campaign="Winter", amount=100, day="2026-12-31")["Warning"]
    assert hala("update_spend", spend="winter", amount=2500) == first | {"amount": 2500}
    hala("record_spend", campaign="Winter", amount=100)
    assert len(hala("remove_spend", spend="Winter")["matches"]) == 2
    assert "No spend" in hala("remove_spend", spend="Winter", day="2026-11-01")["error"]
    hala("remove_spend", spend=str(first["id"]))
    assert [each["amount"] for each in hala("list_spend")["results"]] == [100]


@pytest.mark.parametrize("wrong", [{"amount": 0}, {"amount": "900 a month"}, {"day": "today", "until": "yesterday"}])
def test_spend_that_makes_no_sense_is_refused(hala, wrong):
    assert "error" in hala("record_spend", **{"campaign": "Winter", "amount": 5} | wrong)


def test_an_agent_sees_their_own_part_and_no_spend(hala, mona, karim):
    hala.load(leads(("2026-12-20", "Winter", HANY), ("2026-12-21", "Winter", RASHA)))
    hala("record_spend", campaign="Winter", amount=3000)
    hala("record_spend", campaign="Billboard", amount=500)
    terms = {"price": 1_000_000, "commission": "2%"}
    mona("close_deal", property="S1001", customer="Hany", with_agent="Karim", **terms)
    mona("update_customer", customer="Rasha", agent="Karim")
    karim("close_deal", property="S1002", customer="Rasha", **terms)
    mine = by_name(mona)
    assert (mine["Winter"]["deals"], mine["Winter"]["commission"]) == (1, 10_000)
    assert ("spent" in str(mine), "Billboard" in mine) == (False, False)
    assert "error" in mona("get_report", about="campaigns", agent="Karim")


def test_a_second_import_adds_no_enquiry_and_an_undo_takes_its_own_back(hala, mona):
    mona("create_customer", name="Hany Lotfy", phone="01002003004")
    rows = [("2026-12-20", "Winter", HANY), ("2026-12-21", "Winter", RASHA)]
    first = hala.load(leads(*rows))
    assert [(each.campaign, each.advert, each.source, each.at.hour) for each in hala.rows(Enquiry)] == [
        ("Winter", "Villas", "Facebook", 8)
    ] * 2
    assert hala.load(leads(*rows))["changed"] == hala.load(leads(*rows), "renamed.csv")["changed"] == 0
    longer = hala.load(leads(*rows, ("2026-12-28", "Coast", RASHA)))
    assert (longer["changed"], len(hala.rows(Enquiry))) == (1, 3)
    hala("undo_import", id=longer["id"])
    assert len(hala.rows(Enquiry)) == 2
    hala("undo_import", id=first["id"])
    assert hala.rows(Enquiry) == []


def test_a_campaign_is_typed_corrected_and_listed(hala, mona, karim, database):
    mona("create_customer", name="Hany Lotfy", phone="01002003004", campaign="Winter Sale", advert="Villas")
    database.clock.move(days=1)
    mona("update_customer", customer="Sara", campaign="Coast")
    assert mona.card("update_customer", customer="Sara", campaign="winter sale")["Campaign"] == "Coast → winter sale"
    mona("update_customer", customer="Sara", campaign="winter sale")
    assert (
        mona("list_customers", campaign="WINTERSALE")["total"],
        karim("list_customers", campaign="Winter Sale")["total"],
    ) == (2, 0)
    assert (by_name(hala)["Winter Sale"]["leads"], by_name(hala, day="today")) == (2, {})
    mona("update_customer", customer="Sara", clear=["campaign"])
    mona("update_customer", customer="Hany", stage="lost")
    mona("create_customer", name="Hany", phone="01002003004", campaign="Coast")
    assert {name: row["leads"] for name, row in by_name(hala).items() if name[0] in "WC" and name != "Walk-in"} == {
        "Winter Sale": 1,
        "Coast": 1,
    }


def test_a_deal_that_is_dated_before_its_lead_came_counts_for_the_way_they_came(hala, mona):
    mona("create_customer", name="Hany Lotfy", phone="01002003004", source="Facebook", campaign="Coast")
    mona("close_deal", property="S1001", customer="Hany", price="2m", commission="2%", day="2026-12-28")
    coast = by_name(hala)["Coast"]
    assert (counts(coast), coast["commission"]) == ((1, 0, 0, 1), 40_000)


def test_each_agents_report_has_their_part_of_a_deal_with_a_colleagues_lead(hala, mona, karim):
    hala.load(leads(("2027-01-02", "Coast", HANY)))
    mona("close_deal", property="S1001", customer="Hany", price="2m", commission="2%", with_agent="Karim")
    for _before_and_after in range(2):
        parts = [(row["leads"], row["commission"]) for row in (by_name(each)["Coast"] for each in (mona, karim, hala))]
        assert parts == [(1, 20_000), (0, 20_000), (1, 40_000)]
        hala("erase_customer", customer="Hany")


def test_a_campaign_that_is_corrected_in_its_sheet_is_one_enquiry(hala, mona):
    def campaigns():
        return [each.campaign for each in hala.rows(Enquiry)]

    hala.load(leads(("2027-01-02", "Summer", HANY)))
    assert hala.load(leads(("2027-01-02", "Coast", HANY)))["changed"] == 1
    assert campaigns() == ["Coast"]
    hala("undo_import", id="last")
    assert campaigns() == ["Summer"]
    hala.load(leads(("2027-01-02", "Coast", HANY), ("2027-01-03", "Winter", HANY)))
    assert campaigns() == ["Coast", "Winter"]
    hala.load(leads(("2027-01-03", "Spring", HANY)), "another.csv")
    assert campaigns() == ["Coast", "Winter", "Spring"]


@pytest.mark.parametrize("again", ["leads.csv", "leads (1).csv"])
def test_what_was_undone_can_be_imported_again_though_a_copy_was_imported_too(hala, mona, database, again):
    mona("create_customer", name="Hany Lotfy", phone="01002003004")
    mona("update_customer", customer="Hany", stage="lost", lost_reason="price")
    database.clock.move(days=2)
    sheet = leads(("2027-01-05", "Winter", HANY))
    hala.load(sheet, "leads.csv")
    hala.load(sheet, "leads (1).csv")
    hala("undo_import", id="leads.csv")
    assert (hala("get_customer", customer="Hany")["stage"], "Winter" in by_name(hala)) == ("lost", False)
    hala.load(sheet, again)
    assert (hala("get_customer", customer="Hany")["stage"], by_name(hala)["Winter"]["leads"]) == ("new", 1)
