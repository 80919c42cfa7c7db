"""A reservation or an EOI is a client's money."""

import pytest

from store.brokerage.ledger import Entry

pytestmark = pytest.mark.only_on("sqlite")


def test_it_is_held_and_refunded_and_is_never_revenue(hala, mona, karim):
    held = hala("record_reservation", customer="Sara", amount=50_000, property="Badya")
    assert (held["project"], held["held"], held["currency"]) == ("Badya", 50_000, "EGP")
    assert "already recorded" in hala("record_reservation", customer="Sara", amount=50_000, property="Badya")["error"]
    assert (mona("list_reservations")["totals"], karim("list_reservations")["total"]) == (
        [{"amount": 50_000, "currency": "EGP"}],
        0,
    )
    assert (
        "more than is held"
        in hala("release_reservation", reservation="Sara", outcome="refunded", amount=50_001)["error"]
    )
    assert hala("release_reservation", reservation="Sara", outcome="refunded", amount=20_000)["held"] == 30_000
    assert hala("release_reservation", reservation=held["id"], outcome="passed_on")["held"] == 0
    assert (hala("list_reservations")["total"], hala.rows(Entry), hala("get_report")["total"]) == (0, [], 0)


def test_closing_a_deal_says_what_is_held_and_who_else_has_reserved(hala, mona):
    hala("record_reservation", customer="Sara", amount=50_000, property="S1001")
    terms = {"property": "S1001", "price": 900_000, "commission": "2%"}
    assert mona.card("close_deal", customer="Sara", **terms)["Still held for them"] == "EGP 50,000"
    assert "Another customer has paid to reserve it" in mona.card("close_deal", customer="Omar", **terms)["Warning"]
    assert (
        "Nothing is converted" in hala("record_reservation", customer="Omar", amount="$500", property="S1001")["error"]
    )
