"""What people ask of the tools for routing, calls and cover, and what must hold of those."""

from collections import Counter

ALARMS = ("unclaimed", "untouched")


class RoutingMoves:
    """A part of `Moves`."""

    def _takers(self, *others):
        return self._one_of(self._colleague(), f"{self._colleague()}, {self._colleague()}", "claim", *others)

    def _routed_source(self):
        return self._one_of({}, {"source": "Facebook"})

    def set_routing(self):
        return {"to": self._takers("holder"), "minutes": self._one_of(15, 600), **self._routed_source()}

    def remove_routing(self):
        return self._routed_source()

    def set_working_hours(self):
        return self._one_of({"days": "all"}, {"days": "sat-thu"}, {"opens": "16:00", "closes": "02:00"})

    def assign_customers(self):
        which = ({"agent": "nobody"}, {"agent": self._colleague(), "stage": "new"}, {"silent_days": 1})
        return {"to": self._takers(), **self._one_of(*which)}

    def log_call(self):
        outcome = self._one_of("reached", "no_answer", "busy", "wrong_number", "call_back")
        if (last := self._row("calls", lambda row: row["agent_id"] == self._me)).get("at") and self._one_of(
            True, False
        ):
            slip = self._one_of({"outcome": "not_made"}, {"outcome": outcome, "correction": True})
            return {"customer": str(last["customer_id"]), **slip}
        return {"customer": self._client(), "outcome": outcome, **self._one_of({}, self._when())}

    def set_away(self):
        cover = self._one_of({}, {"cover": self._colleague()}, {"cover": self._colleague()})
        return {"until": self._day(1), **cover, **self._absentee(), **self._one_of({}, {}, {"day": self._day(1)})}

    def end_away(self):
        return self._absentee()

    def _absentee(self):
        return self._one_of({}, {"agent": self._colleague()})


def a_manager_has_a_lead(rows):
    """Its credit goes to whomever they hand it to."""
    return any(each["way"] == "manager" and not each["outcome"] for each in rows["assignments"])


def check(rows):
    clients = {each["id"]: each for each in rows["customers"]}
    waiting = [each for each in rows["assignments"] if not each["outcome"]]
    alarms = {(each["customer_id"], each["due_at"]) for each in rows["reminders"] if each["kind"] in ALARMS}
    assert set(Counter(each["customer_id"] for each in waiting).values()) <= {1}
    for each in (each for each in waiting if each["due_at"]):
        assert (each["customer_id"], each["due_at"]) in alarms, each
        assert clients[each["customer_id"]]["agent_id"] == each["agent_id"], each
    assert {each["absence_id"] for each in rows["loans"]} <= {each["id"] for each in rows["absences"]}
