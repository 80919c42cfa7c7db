"""Why clients are lost, and the report of it."""

import pytest

from store.brokerage.losses import Loss
from tools.customers.losses import reason_in

SHEET = """Client,Phone,Status,Lost reason,Last contact,Source,Agent
Hany Lotfy,01002003004,Lost,Too expensive,2026-11-10,Facebook,Mona
Rasha Emad,01002003005,Wrong number,,2026-11-11,Bayut,Karim
Dina Wagdy,01002003006,Lost,moved to Canada,2026-11-12,Bayut,Karim
Tamer Fawzy,01002003007,Follow up,,2026-11-13,Bayut,Karim"""
NOVEMBER = {"day": "2026-11-01", "until": "2026-11-30"}


def lost(desk, **asked):
    rows = desk("get_report", about="lost", **asked)["results"]
    return [(*(row[name] for name in ("agent", "source") if name in row), row["reason"], row["lost"]) for row in rows]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("Bought elsewhere", "bought_elsewhere"),
        ("the price was too high for him", "price"),
        ("مبيردش", "no_answer"),
        ("he is not serious", "not_serious"),
        ("it was not the price", "other"),
        ("it wasn't the price", "other"),
        ("price and mortgage", "other"),
        ("moved to Canada", "other"),
    ],
)
def test_words_are_read_as_one_reason_or_none(written, reason):
    assert reason_in(written) == reason


def test_a_missing_reason_is_one_click_away_and_a_late_click_loses_nobody(hala, mona):
    asking = mona.view("update_customer", approved=True, customer="Sara", stage="lost")
    assert lost(hala) == [("not given", 1)]
    button = asking.actions[0]
    assert (len(asking.actions), button.is_decision, mona(button.tool, **button.arguments)["lost_reason"]) == (
        9,
        True,
        "price",
    )
    assert lost(hala) == [("price", 1)]
    mona("update_customer", customer="Sara", stage="contacted")
    assert "not marked as lost" in mona(button.tool, **button.arguments)["error"]
    assert "lost_reason" not in mona("get_customer", customer="Sara")


def test_free_words_are_kept_as_a_note(mona):
    done = mona("update_customer", customer="Omar", stage="lost", lost_reason="moved to Canada")
    assert (done["lost_reason"], "moved to Canada" in done["notes"]) == ("other", True)


def test_nothing_done_later_changes_a_past_month(hala, mona, karim, database):
    for name, reason in (
        ("Sara", "price"),
        ("Omar", "price"),
        ("Ahmed Hassan", "financing"),
        ("Ahmed Hussein", "postponed"),
    ):
        mona("update_customer", customer=name, stage="lost", lost_reason=reason)
    january = {"day": "2027-01-01", "until": "2027-01-31"}
    before = [lost(hala, by=by, **january) for by in (None, "agent", "source")]
    assert before[0] == [("price", 2), ("financing", 1), ("postponed", 1)]
    database.clock.move(days=40)
    mona("update_customer", customer="Sara", stage="contacted", source="OLX")
    mona("merge_customers", customer="Sara", other="Ahmed Hassan")
    hala("erase_customer", customer="Ahmed Hussein")
    hala("hand_over", member="Mona", to="Karim")
    karim("update_customer", customer="Sara", stage="lost", lost_reason="no answer")
    assert [lost(hala, by=by, **january) for by in (None, "agent", "source")] == before
    assert (lost(karim), lost(mona)) == ([("no answer", 1)], before[0])


def test_a_sheet_gives_reasons_and_their_days(hala):
    done = hala.load(SHEET, "clients.csv")
    expected = [("Bayut", "another reason", 1), ("Bayut", "wrong number", 1), ("Facebook", "price", 1)]
    assert lost(hala, by="source", **NOVEMBER) == expected
    assert "moved to Canada" in hala("get_customer", customer="Dina")["notes"]
    assert (hala.load(SHEET, "clients.csv")["changed"], len(hala.rows(Loss))) == (0, 3)

    edited = hala.load(
        SHEET.replace("Too expensive", "Mortgage").replace("Follow up,", "Lost,No answer"), "clients.csv"
    )
    assert (lost(hala, day="today"), lost(hala, agent="Mona")) == ([("no answer", 1)], [("financing", 1)])
    hala("undo_import", id=edited["id"])
    assert lost(hala, by="source") == expected
    hala("undo_import", id=done["id"])
    assert hala.rows(Loss) == []


def test_a_sheet_does_not_overwrite_a_persons_reason_and_an_export_has_it(hala, mona):
    hala.load(SHEET, "clients.csv")
    mona("update_customer", customer="Hany", lost_reason="postponed")
    hala.load(SHEET.replace("Too expensive", "Mortgage"), "clients.csv")
    assert lost(mona) == [("postponed", 1)]
    assert hala.load(hala.result("export_sheet", kind="customers").content, "all.xlsx")["changed"] == 0


def test_whoever_is_left_lost_by_undoing_two_imports_can_be_given_a_reason(hala, mona):
    first = hala.load(SHEET, "clients.csv")
    second = hala.load(SHEET.replace("Lost,Too expensive", "Follow up,"), "clients.csv")
    mona("update_customer", customer="Hany", email="hany@example.com")
    for each in (first, second):
        hala("undo_import", id=each["id"])
    assert mona("update_customer", customer="Hany", lost_reason="financing")["lost_reason"] == "financing"
