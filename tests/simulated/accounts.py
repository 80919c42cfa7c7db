"""What must hold of the firm's money, worked out plainly and without the product's code."""

from collections import Counter

from tests.simulated.recount import by

TABLES = ("deal_parts", "deal_shares", "ledger", "ledger_shares", "reservations", "reservation_releases")
WITH_A_PAYER = ("received", "withheld", "refunded")


def total(rows, column):
    return sum(row[column] for row in rows)


def check(rows):
    parts, shares, entries, lines = (by("deal_id", rows[name]) for name in TABLES[:4])
    for deal in rows["deals"]:
        its = deal["id"]
        _check_its_parts(deal, parts[its], entries[its])
        _check_its_shares(deal, shares[its], entries[its], lines[its])
        _check_its_entries(deal, entries[its], lines[its])
    releases = by("reservation_id", rows["reservation_releases"])
    for held in rows["reservations"]:
        assert 0 <= held["held_mills"] == held["amount_mills"] - total(releases[held["id"]], "amount_mills"), held


def _earns(deal):
    return deal["status"] != "fell_through" or deal["keeps_its_fee"]


def _came_in(entries):
    return total([each for each in entries if each["kind"] in WITH_A_PAYER], "moved_mills")


def _check_its_parts(deal, parts, entries):
    assert (total(parts, "commission_mills"), total(parts, "vat_mills")) == (
        deal["commission_mills"],
        deal["vat_mills"],
    )
    assert all(0 <= part["owed_mills"] <= part["commission_mills"] + part["vat_mills"] for part in parts), parts
    billed, owed = (deal["commission_mills"] + deal["vat_mills"]) * _earns(deal), total(parts, "owed_mills")
    withheld = total([each for each in entries if each["kind"] == "withheld"], "moved_mills")
    overpaid = _came_in(entries) + owed - billed  # Tax that was withheld is not ours to refund.
    assert 0 <= deal["to_refund_mills"] <= overpaid <= deal["to_refund_mills"] + withheld, deal
    assert deal["status"] in ("fell_through", "due" if owed else "collected"), deal


def _check_its_shares(deal, shares, entries, lines):
    assert total(shares, "amount_mills") == deal["commission_mills"], shares
    assert total(shares, "released_mills") <= deal["collected_mills"] <= _came_in(entries), deal
    of_each = by("share_id", lines)
    for share in shares:
        its_lines = of_each[share["id"]]
        assert share["role"] == "firm" or 0 <= share["released_mills"] <= share["amount_mills"] * _earns(deal), share
        assert share["paid_mills"] == total(its_lines, "paid_mills") >= 0, share
        assert share["released_mills"] == total(its_lines, "released_mills"), share
        assert share["amount_mills"] * _earns(deal) == total(its_lines, "earned_mills"), share


def _check_its_entries(deal, entries, lines):
    is_counted = deal["status"] != "fell_through" and deal["kind"] != "renewal"
    assert (total(entries, "deals"), total(entries, "price_mills")) == (is_counted, deal["price_mills"] * is_counted)
    assert total(entries, "commission_mills") == deal["commission_mills"] * _earns(deal), deal
    assert total(entries, "collected_mills") == deal["collected_mills"], deal
    assert total(entries, "collected_vat_mills") + deal["collected_mills"] == _came_in(entries), deal
    assert max(Counter(each["reverses_id"] for each in entries if each["reverses_id"]).values(), default=1) == 1
    of_each = by("entry_id", lines)
    for entry in entries:
        its_lines = of_each[entry["id"]]
        assert total(its_lines, "earned_mills") == entry["commission_mills"], entry
        assert all(
            total(its_lines, name) == entry[name] for name in ("price_mills", "commission_mills", "collected_mills")
        )
        assert total(its_lines, "paid_mills") == (0 if entry["kind"] in WITH_A_PAYER else -entry["moved_mills"]), entry
