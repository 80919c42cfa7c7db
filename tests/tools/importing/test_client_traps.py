"""Sheets of clients and viewings that could be misread, or undo someone's work, without a sign of it."""

from datetime import time

import pytest

from tools.sheets.cells import clock_time

pytestmark = pytest.mark.only_on("sqlite")

PHONE = "01002003004"


def client(desk):
    return desk("get_customer", customer=PHONE)


def load(desk, headers, cells):
    return desk.load(f"Client,Mobile,{headers}\nHany Lotfy,{PHONE},{cells}", "clients.csv")


@pytest.mark.parametrize(
    ("headers", "cells", "needs"),
    [
        ("Budget From,Budget To", "3000000,4000000", {"min_price": 3_000_000, "max_price": 4_000_000}),
        ("Budget (USD)", "200000", {"max_price": 200_000, "currency": "USD"}),
        ("Budget (M)", "3.5", {"max_price": 3_500_000}),
        ("Budget", "3\u00a0000\u00a0000 - 3 500 000", {"min_price": 3_000_000, "max_price": 3_500_000}),
        ("Budget", "3.5E+06", {"max_price": 3_500_000}),
        ("Budget,Currency", "900k,AED", {"max_price": 900_000, "currency": "AED"}),
        ("Area", "Any", {}),
        ("Area", "120 sqm", {}),
        ("Area", "not Maadi", {}),
        ("Area", "المعادي والزمالك", {"district": "Maadi, Zamalek"}),
        ("City", "Cairo", {}),
        ("Request", "wants to sell his villa", {}),
        ("Request", "flat with up to 2 bedrooms", {"type": "apartment", "max_bedrooms": 2}),
    ],
)
def test_needs(hala, headers, cells, needs):
    load(hala, headers, cells)
    assert client(hala).get("needs", {}) == needs


def test_a_sheet_adds_to_needs_and_leaves_what_a_person_has_set(hala):
    load(hala, "Email,Area,Budget,Status", "old@example.com,Maadi,2-3M,New")
    load(hala, "Budget", "5M")
    assert client(hala)["needs"] == {"district": "Maadi", "max_price": 5_000_000}
    hala("update_customer", customer=PHONE, email="new@example.com", stage="viewing")
    assert load(hala, "Email,Status", "old@example.com,Not interested")["unchanged"] == 1
    assert (client(hala)["email"], client(hala)["stage"]) == ("new@example.com", "viewing")


@pytest.mark.parametrize("day", ["2026-11-25", "25/11/2026", "11/25/2026"])
def test_a_last_contact_counts_without_a_comment(hala, day):
    load(hala, "Last contact,Agent", f"{day},Unassigned")
    [cold] = hala("list_customers", silent_days=30, agent="nobody")["results"]
    assert cold["name"] == "Hany Lotfy"


def test_names_with_budgets_are_clients_even_without_phones(hala):
    assert hala.load("Name,Budget,Area\nHany Lotfy,3M,Maadi\nRasha Amin,4M,Dokki")["customers"] == 2


def test_colleagues_who_share_a_landline_stay_two_people(hala):
    rows = f"Client,Phone\nHany Lotfy,0223456789 / {PHONE} / ext 4\nRasha Amin,0223456789 ::: 01002003005"
    assert hala.load(rows)["new"] == 2
    assert (client(hala)["phone"], client(hala)["other_phone"]) == ("+201002003004", "+20223456789")


def test_an_androids_contacts_with_a_fax_and_a_label_and_their_undo(mona):
    lines = ["VERSION:2.1", "FN:Hany Lotfy", "TEL;WORK;FAX:0223456789", f"TEL;X-CUSTOM(CHARSET=UTF-8,Car):{PHONE}"]
    file = mona.upload("phone.vcf", "\n".join(["BEGIN:VCARD", *lines, "END:VCARD"]))
    [undo] = mona.view("import_customers", approved=True, file=file).actions
    assert (client(mona)["phone"], client(mona).get("other_phone")) == ("+201002003004", None)
    assert mona(undo.tool, **undo.arguments)["removed"] == 1


@pytest.mark.parametrize(
    ("cell", "start"),
    [
        ("17:00-18:00", time(17)),
        ("4 to 5", time(16)),
        ("5 15", time(17, 15)),
        ("9-10 pm", time(21)),
        ("11 - 1 pm", time(11)),
        ("2027-01-05 10:30", time(10, 30)),
        ("5/1/2027 4:30 PM", time(16, 30)),
        ("٥:٣٠ م", time(17, 30)),
    ],
)
def test_a_viewings_time(cell, start):
    assert clock_time(cell) == start


def test_the_preview_shows_viewings_as_they_will_be_and_counts_clashes(hala):
    rows = ["Date,Time,Client,Unit code,Feedback", "2027-01-07,5-6,Sara,S1001,", "2027-01-07,17:00,Omar,S1001,"]
    rows.append("2027-01-02,11,Sara,S1002,Cancelled by the owner")
    facts = hala.card("import_listings", file=hala.upload("viewings.csv", "\n".join(rows)))
    first, _second, third = facts["As they will be stored"].splitlines()
    assert ("17:00" in first, "cancelled" in third) == (True, True)
    assert facts["Please check"] == "2 of the future viewings share their time with another."
