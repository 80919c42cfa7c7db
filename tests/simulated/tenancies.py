"""What people ask of the tools for tenancies, and what must hold of those."""

from datetime import date, timedelta
from itertools import combinations


class TenancyMoves:
    """A part of `Moves`."""

    def _tenancy(self):
        return str(self._row("tenancies", self._is_mine, lambda row: not row["is_over"])["id"])

    def of_a_letting(self, parties):
        is_to_let = any(
            row["ref"] == parties["property"] and row["purpose"] == "rent" for row in self._firm.rows["properties"]
        )
        return self._terms_of_a_tenancy(starts=lambda: self._day(-4)) if is_to_let else {}

    def _terms_of_a_tenancy(self, **others):
        return self._some(months=lambda: self._one_of(1, 6, 12), cheques=lambda: self._one_of(1, 4, 5), **others)

    def renew_tenancy(self):
        return {"tenancy": self._tenancy(), **self._terms_of_a_tenancy(rent=self._price, fee=self._firm.commission)}

    def end_tenancy(self):
        return {"tenancy": self._tenancy(), **self._one_of({}, {"day": self._day(-1)}, {"day": self._day()})}

    def update_tenancy(self):
        terms = self._terms_of_a_tenancy(rent=self._price, starts=lambda: self._day(-40), staying=lambda: True)
        return {"tenancy": str(self._row("tenancies", self._is_mine)["id"]), **terms}

    def update_cheque(self):
        return {
            "cheque": str(self._row("cheques")["id"]),
            "status": self._one_of("cleared", "bounced", "replaced", "due"),
        }

    def sheet_of_tenancies(self):
        """Its homes are on record or not, and its terms may clash with those that are."""
        lines = ["Ref,Tenant,Phone,Start,Months,Monthly rent,Cheques,Agent"]
        for _row in range(2):
            listed = self._row("properties", lambda row: row["purpose"] == "rent")["ref"]
            ref = self._one_of(listed, f"T{self._chance.randint(1, 3)}")
            starts = date(2026, 1, 1) + timedelta(self._one_of(0, 184, 365))
            terms = (starts, self._one_of(6, 12), self._price(), self._one_of(1, 4), self._colleague())
            lines.append(",".join(map(str, (ref, self._firm.name(), self._known_phone(), *terms))))
        return "\n".join(lines).encode()


def check(rows):
    for one, other in combinations(rows["tenancies"], 2):
        if one["listing_id"] == other["listing_id"]:
            firsts, lasts = zip(_days(one), _days(other), strict=True)
            assert max(firsts) > min(lasts), (one, other)
    fallen = {deal["id"] for deal in rows["deals"] if deal["status"] == "fell_through"}
    last_days = {each["id"]: each["last_day"] or date.max for each in rows["tenancies"]}
    assert fallen.isdisjoint(each["deal_id"] for each in rows["tenancies"])
    for cheque in rows["cheques"]:
        assert cheque["status"] != "cancelled" or cheque["due"] > last_days[cheque["tenancy_id"]], cheque
    for listing in rows["properties"]:
        holding = [each for each in rows["tenancies"] if each["listing_id"] == listing["id"] and not each["is_over"]]
        until = max((last_days[each["id"]] for each in holding), default=date.max)
        assert listing["vacant_from"] == (None if until == date.max else until + timedelta(1)), listing["ref"]


def _days(tenancy):
    first = date.fromisoformat(tenancy["earlier_terms"][0]["starts"]) if tenancy["earlier_terms"] else tenancy["starts"]
    return first, tenancy["last_day"] or tenancy["ends"]
