"""Who may see what, worked out plainly from the firm's rows and without the product's code."""

import re
from decimal import Decimal

from tests.simulated.firm import IN_A_DOCUMENT, markers
from tests.simulated.recount import of_a_client

_SUM = re.compile(r"\d[\d,]*\.\d+")


class Viewer:
    """A member, as the rows now have them."""

    def __init__(self, rows, member):
        self._rows, self._id = rows, member["id"]
        self.role = "manager" if member["standing"] == "admin" else member["appointed_as"]
        self._team = {self._id, *(each["member_id"] for each in rows["team_places"] if each["leader_id"] == self._id)}

    def looks_after(self, agent_id):
        return self.role != "agent" or agent_id in self._team

    def may_reassign(self, giver_id, taker_id):
        return giver_id == self._id or (self.looks_after(giver_id) and self.looks_after(taker_id))

    def clients(self):
        return [
            each
            for each in self._rows["customers"]
            if self.looks_after(each["agent_id"]) or not (each["agent_id"] or each["offered_at"])
        ]

    def names_lent(self):
        """Of their clients who are with a cover. They are told if one will not come back."""
        loans = (
            each for each in self._rows["loans"] if (each["table_name"], each["lender_id"]) == ("customers", self._id)
        )
        lent = {each["row_id"] for each in loans}
        return markers(*(each["name"] for each in self._rows["customers"] if each["id"] in lent))

    def forbidden(self, shown_markers):
        """Those of the markers that are not for them."""
        if self.role == "manager":
            return set()
        is_restricted = any(each["for_managers"] for each in self._rows["documents"])
        of_work = set() if self.role == "admin" else shown_markers - self._of_their_work() - {IN_A_DOCUMENT}
        return of_work | (shown_markers & {IN_A_DOCUMENT} if is_restricted else set())

    def pay(self):
        """Sums that are not for them, and sums that are. The firm's rates are odd, so one with coins is a marker."""
        hidden, own = set(), set()
        for row in (*self._rows["deal_shares"], *self._rows["ledger_shares"]):
            mills = {abs(row.get(f"{name}_mills", 0)) for name in ("amount", "earned", "released", "paid")}
            # What is left when their own share is taken from a commission can be the firm's.
            is_theirs = row["member_id"] == self._id or row["role"] in ("firm", "partner")
            is_seen = self.role == "manager" or (is_theirs and self.role == "agent")
            (own if is_seen else hidden).update(each for each in mills if each % 1000)
        return hidden, own

    def _of_their_work(self):
        rows, seen = self._rows, set()
        for client in self.clients():
            seen |= of_a_client(rows, client)
        for listing in (each for each in rows["properties"] if each["holder_id"] in self._team):
            seen |= markers(listing["owner_name"], listing["private_notes"], listing["private_json"])
        sellers = (each for each in rows["deal_shares"] if each["role"] == "agent" and each["portion"])
        sold = {each["deal_id"] for each in sellers if each["member_id"] in self._team}
        for deal in (each for each in rows["deals"] if each["id"] in sold):
            seen |= markers(deal["commission_mills"] // 1000, *deal["terms"]["rates"].values())
        own = (each for each in rows["reminders"] if (each["member_id"], each["kind"]) == (self._id, "follow_up"))
        return seen | markers(*(each["text"] for each in own))


def check(before, after, shown, shown_markers):
    """Nothing is shown that was not theirs to see either before the step or after it."""
    strange = before.forbidden(shown_markers)
    assert not (strange and strange & after.forbidden(shown_markers)), (strange, shown)
    if sums := {round(1000 * Decimal(each.replace(",", ""))) for each in _SUM.findall(shown)}:
        (hidden, own), (now_hidden, now_own) = before.pay(), after.pay()
        assert not sums & (hidden | now_hidden) - own - now_own, shown
