"""Clients who were lost before losses were kept."""

from tests.firm import HALA, Desk
from tests.store.test_ledger_upgrade import opened, second_release, url  # noqa: F401


def test_each_is_one_loss_with_no_reason_until_one_is_given(url, tmp_path):  # noqa: F811
    second_release(url, tmp_path, "UPDATE customers SET stage = 'lost'")
    with opened(url) as database:
        hala = Desk(database, HALA)
        lost = hala("list_customers", stage="lost")
        report = hala("get_report", about="lost", day="2026-01-01", until="2027-03-31")
        assert report["results"] == [{"reason": "not given", "lost": lost["total"], "percent": 100}]
        hala("update_customer", customer=str(lost["results"][0]["id"]), lost_reason="price")
        assert ("price", 1) in [(each["reason"], each["lost"]) for each in hala("get_report", about="lost")["results"]]
