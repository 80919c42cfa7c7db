"""Any list as a workbook."""

import io
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from tests.firm import stock
from tests.tools.test_ledger import EXAMPLE, PLAIN, STOCK
from tools.exports import lists


def cells(content):
    return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()


def sheet(desk, kind, **arguments):
    headers, *rows = cells(desk.result("export_sheet", kind=kind, **arguments).attachment.content)
    return [dict(zip(headers, row, strict=True)) for row in rows]


@pytest.fixture
def _money(hala, mona):
    hala.load(STOCK)
    hala("update_settings", commission="2.5%", vat=14, agent_share=40, holder_share=10)
    mona("close_deal", **EXAMPLE)
    mona("close_deal", **PLAIN, day="2026-12-10")
    hala("record_payment", deal="D2", amount=57_000, day="2026-12-20")
    for agent in ("Mona", "Karim"):
        hala("record_payment", kind="paid_out", agent=agent)


def test_a_sheet_has_every_row_that_its_filters_find(mona):
    wanted = {row["ref"] for row in stock() if row["bedrooms"] == 3}
    assert len(wanted) > 30
    assert {row["ref"] for row in sheet(mona, "listings", filters=["bedrooms=3"])} >= wanted
    assert len(sheet(mona, "listings", filters=["bedrooms=3"])) == mona("search_properties", bedrooms=3)["total"]


def test_a_list_that_knows_nothing_of_sheets_is_read_page_by_page(mona):
    for number in range(45):
        mona("set_reminder", text=f"Call number {number}", day="friday", time="10:00")
    assert len(sheet(mona, "reminders")) == 45


@pytest.mark.usefixtures("_money")
def test_every_kind_gives_a_workbook_with_headers_even_when_it_is_empty(hala, nora):
    for kind in lists.sources():
        for desk in (hala, nora):
            assert cells(desk.result("export_sheet", kind=kind).attachment.content)[0], kind


@pytest.mark.usefixtures("_money")
def test_payments_are_dated_and_signed_and_an_agent_gets_only_theirs(hala, mona, karim):
    def moved(desk, **days):
        return {(row["Day"], row["Party"], row["Amount"]) for row in sheet(desk, "payments", **days)}

    receipt, today = (date(2026, 12, 20), "Omar Fathy", 57_000), date(2027, 1, 4)
    assert moved(hala) == {receipt, (today, "Mona Adel", -20_000), (today, "Karim Tarek", -5000)}
    assert moved(hala, day="2026-12-01", until="2026-12-31") == {receipt}
    assert moved(mona) == {receipt, (today, "Mona Adel", -20_000)}
    assert moved(karim) == {(today, "Karim Tarek", -5000)}


@pytest.mark.usefixtures("_money")
def test_no_sheet_holds_what_its_asker_may_not_see(mona, karim):
    mona("update_property", property="S1001", set=["owner=Zaki Owner"])
    mona("create_offer", property="S1001", customer="Ahmed Hassan", amount=600_000)
    mona("create_viewing", property="S1001", customer="Ahmed Hassan", day="friday", time="12:00")
    for kind in lists.sources():
        outcome = karim.result("export_sheet", kind=kind)
        seen = str(cells(outcome.attachment.content) if "file" in outcome.as_json() else outcome.as_json())
        assert not [
            each for each in ("Sara", "Omar", "Ahmed", "Zaki", " 50000.0", " 57000.0", "Palm Hills'") if each in seen
        ], kind


def test_a_users_text_stays_text(mona):
    mona("create_customer", name="Dina Fouad", phone="01001112223", note="=1+1")
    assert "'=1+1" in [row["Notes"] for row in sheet(mona, "clients")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kind": "cars"}, "The lists are"),
        ({"kind": "offers", "day": "yesterday"}, "by date"),
        ({"kind": "deals", "filters": ["colour=red"]}, "colour=red"),
        ({"kind": "deals", "agent": "Karim"}, "Only a manager"),
        ({"kind": "imports"}, "Only a manager"),
    ],
)
def test_a_refusal_names_its_cause(mona, arguments, cause):
    assert cause in mona("export_sheet", **arguments)["error"]
