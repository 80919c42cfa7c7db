"""An erasure changes no report's count or sum, but for what is in hand today. It is Monday 4 January, 09:00."""

from contextlib import closing

import pytest

from store.brokerage.customers import Customer
from store.brokerage.traces import Trace
from store.engine import backup
from store.engine.database import Database, connect
from tests.firm import HALA, MONA, Desk
from tests.simulated.erasing import REPORTS
from tests.tools.routing_desk import arrive

DAYS = {"day": "2026-12-01", "until": "2027-01-31"}


def reports(database, **days):
    desks = {"firm": Desk(database, HALA), "Mona": Desk(database, MONA)}
    found = {(who, about): desks[who]("get_report", about=about, **days) for who in desks for about in REPORTS}
    for row in (*found["firm", "owed"]["results"], *found["Mona", "owed"]["results"]):
        del row["payer"]
    return found


def by_stage(report):
    return {each["stage"]: each["customers"] for each in report["results"] if each["customers"]}


def do(desk, tool, **arguments):
    assert "error" not in (result := desk(tool, **arguments)), result


@pytest.fixture
def amr(hala, mona, database):
    """He is Mona's, and is negotiating."""
    do(hala, "set_routing", to="Mona", minutes=15)
    amr = str(arrive(hala, "Amr Zaki", campaign="Winter"))
    do(mona, "log_call", customer=amr, outcome="reached")
    do(mona, "update_customer", customer=amr, note="A secret")
    do(mona, "create_viewing", property="S1001", customer=amr, day="today", time="17:00")
    database.clock.move(hours=10)
    do(mona, "create_offer", property="S1001", customer=amr, amount="2m")
    return amr


def test_an_open_client_leaves_todays_pipeline_and_no_other_figure(hala, database, amr):
    dated, present = reports(database, **DAYS), reports(database)
    [work] = dated["Mona", "agents"]["results"]
    assert all(work[each] for each in ("new_customers", "notes", "viewings", "offers"))
    assert "go on counting" in hala.card("erase_customer", customer=amr)["What stays"]
    do(hala, "erase_customer", customer=amr)
    assert reports(database, **DAYS) == dated
    after = reports(database)
    for who in ("firm", "Mona"):
        was, now = by_stage(present.pop((who, "pipeline"))), by_stage(after.pop((who, "pipeline")))
        assert (was.pop("negotiating"), was) == (1, now)
    assert after == present
    assert [each for each in ("secret", "Amr") if each in str([vars(row) for row in hala.rows(Trace)])] == []


def test_a_lost_client_stays_lost_for_who_lost_them(hala, mona, database, amr):
    do(mona, "update_customer", customer=amr, stage="lost", lost_reason="price")
    do(hala, "hand_over", member="Mona", to="Karim")
    before = reports(database), reports(database, **DAYS)
    do(hala, "erase_customer", customer=amr)
    assert (reports(database), reports(database, **DAYS)) == before
    assert by_stage(before[0]["Mona", "pipeline"]) == {"lost": 1}


def test_a_buyer_of_two_homes_is_still_one_debtor_and_a_backdated_deal_keeps_its_campaign(hala, mona, database, amr):
    terms = {"customer": amr, "price": "2m", "commission": "2%", "payer": "buyer"}
    do(mona, "close_deal", property="S1001", **terms)
    do(mona, "close_deal", property="S1002", day="2026-12-20", **terms)
    before = reports(database), reports(database, **DAYS)
    do(hala, "erase_customer", customer=amr)
    assert (reports(database), reports(database, **DAYS)) == before
    assert (before[0]["firm", "owed"]["total"], by_stage(before[0]["firm", "pipeline"])["won"]) == (1, 1)


def test_a_client_from_before_days_were_kept_stays_out_of_every_period(hala, mona, database):
    with database.transaction(hala.org_id) as db:
        db.update(Customer, Customer.name == "Sara Nabil", added_at=None)
    do(mona, "close_deal", property="S1001", customer="Sara", price="2m", commission="2%")
    before = reports(database), reports(database, **DAYS)
    do(hala, "erase_customer", customer="Sara")
    assert (reports(database), reports(database, **DAYS)) == before


def test_a_source_that_names_them_is_counted_without_the_name(hala):
    amr = arrive(hala, "Amr Zaki", source="Friends of Amr Zaki")
    do(hala, "erase_customer", customer=str(amr))
    sources = {each["source"]: each["customers"] for each in hala("get_report", about="sources")["results"]}
    assert sources["Friends of erased"] == 1


def test_a_backup_keeps_what_is_counted_of_them(hala, database, amr, new_database, tmp_path):
    before, file = reports(database, **DAYS), tmp_path / "firm.backup"
    do(hala, "erase_customer", customer=amr)
    backup.write(database.engine, file, database.clock(), lambda _fraction: None)
    with new_database(furnished=False) as url, backup.checked(file, tmp_path) as copy:
        backup.restore(copy.engine, engine := connect(url), tmp_path, lambda _fraction: None)
        engine.dispose()
        with closing(Database(url, database.clock)) as restored:
            assert reports(restored, **DAYS) == before
