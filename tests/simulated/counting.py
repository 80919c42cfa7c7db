"""What people ask of the tools for campaigns, losses and registrations, and a plain recount of their two reports."""

from collections import Counter, defaultdict
from datetime import timedelta

from tests.firm import CAIRO

CAMPAIGNS = ("Winter Sale", "winter  sale", "WINTERSALE", "Coast", "coast")
REASONS = ("price", "no answer", "financing")


class CountingMoves:
    """A part of `Moves`."""

    def a_campaign(self):
        return self._one_of(*CAMPAIGNS)

    def how_they_came_or_went(self):
        why = {"lost_reason": self._one_of(*REASONS)}
        return self._one_of({"campaign": self.a_campaign()}, why, why | {"stage": "lost"})

    def cells_of_their_history(self):
        return self._one_of("", self.a_campaign()), self._one_of("", "", *REASONS)

    def _days_of_spending(self):
        return dict(zip(("day", "until"), sorted((self._day(-40), self._day(-4))), strict=True))

    def _a_sum_spent(self):
        return f"{self._chance.randrange(100, 9000, 100)} {self._one_of('EGP', 'EGP', 'USD')}"

    def record_spend(self):
        return {
            "campaign": self._one_of(*CAMPAIGNS, "Billboard"),
            "amount": self._a_sum_spent(),
            **self._days_of_spending(),
        }

    def update_spend(self):
        changes = ({"amount": self._a_sum_spent()}, {"campaign": self.a_campaign()}, self._days_of_spending())
        return {"spend": str(self._row("spend")["id"]), **self._one_of(*changes)}

    def remove_spend(self):
        return {"spend": str(self._row("spend")["id"])}

    def register_customer(self):
        term = self._one_of({"days": self._one_of(3, 9)}, {"until": self._day()})
        return {"customer": self._client(), "developer": self._one_of("Ora", "Sodic"), **term}

    def _a_registration(self):
        row = self._row("registrations", lambda row: not row["ended_at"])
        return {"customer": str(row.get("customer_id", 999)), "developer": row.get("developer")}

    def renew_registration(self):
        return self._a_registration() | self._one_of({}, {"days": 9})

    def end_registration(self):
        return self._a_registration()

    def erase_customer(self):
        return {"customer": self._client()}


def as_reported(about, report):
    figures = Counter()
    for row in report["results"]:
        if about == "lost":
            figures[row["source"], row["reason"]] = row["lost"]
            continue
        name = _name(row.get("campaign"), row.get("source"))
        figures.update({(name, each): row.get(each, 0) for each in ("leads", "viewed_count", "viewings", "deals")})
        figures.update({(name, each, row["currency"]): row[each] for each in ("commission", "spent") if each in row})
    return +figures


def lost(rows, agent_id, first_day, last_day):
    theirs = (each for each in rows["losses"] if agent_id in (None, each["agent_id"]))
    return Counter(
        (each["source"] or "not recorded", (each["reason"] or "not given").replace("_", " "))
        for each in theirs
        if first_day <= _day(each["at"]) <= last_day
    )


def campaigns(rows, credit, agent_id, first_day, last_day, now):
    figures = Counter()
    for client in rows["customers"]:
        theirs = _of_a_client(rows, client, agent_id, lambda at: first_day <= _day(at) <= last_day, now)
        is_their_lead = agent_id in (None, credit.of_a_client(client, as_they_came=True))
        figures.update({key: figure for key, figure in theirs.items() if is_their_lead or key[1] != "leads"})
    figures += _of_the_erased(rows, agent_id, lambda at: first_day <= _day(at) <= last_day)
    for each in [] if agent_id else rows["spend"]:
        days = [each["first_day"] + timedelta(n) for n in range((each["last_day"] - each["first_day"]).days + 1)]
        within = sum(first_day <= day <= last_day for day in days)
        figures[_name(each["campaign"], None), "spent", each["currency"]] += (
            each["amount_mills"] / 1000 * within / len(days)
        )
    return +figures


def _of_a_client(rows, client, agent_id, is_within, now):
    own = defaultdict(list)
    for table in ("enquiries", "viewings", "deals"):
        own[table] = [each for each in rows[table] if each["customer_id"] == client["id"]]
    asked = [(each["at"], _name(each["campaign"], each["source"])) for each in own["enquiries"]]
    came_unasked = all(at > client["added_at"] for at, _name_ in asked)
    first = [(client["added_at"], _name(None, client["source"]))] * came_unasked
    asked.sort(key=lambda each: each[0])

    def credited(moment):
        at, name = [*reversed([each for each in asked if each[0] <= moment]), *first, *asked][0]
        return name if is_within(at) else None

    figures = Counter({(name, "leads"): 1 for at, name in first + asked if is_within(at)})
    for each in own["viewings"]:
        if (
            each["status"] != "cancelled"
            and agent_id in (None, each["agent_id"])
            and (name := credited(each["starts_at"]))
        ):
            figures[name, "viewings"] += 1
            figures[name, "viewed_count"] |= each["starts_at"] <= now and each["outcome"] != "no_show"
    for deal in own["deals"]:
        if name := credited(deal["closed_at"]):
            figures += _of_a_deal(rows, deal, name, agent_id)
    return figures


def _of_a_deal(rows, deal, name, agent_id):
    shares = [each for each in rows["deal_shares"] if each["deal_id"] == deal["id"]]
    sold = sum(each["portion"] for each in shares if (each["role"], each["member_id"]) == ("agent", agent_id))
    if deal["status"] == "fell_through" or (agent_id and not sold):
        return Counter()
    kept = sum(each["amount_mills"] for each in shares if each["role"] != "partner")
    commission = kept / 1000 * (sold / 100 if agent_id else 1)
    return Counter({(name, "deals"): deal["kind"] != "renewal", (name, "commission", deal["currency"]): commission})


def _of_the_erased(rows, agent_id, is_within):
    figures, people = Counter(), set()
    for each in rows["traces"]:
        if each["at"] and is_within(each["at"]):
            name = _name(each["campaign"], each["source"])
            if each["kind"] == "enquiry" and agent_id in (None, each["credited_id"]):
                people.add((name, "leads", each["person"]))
            elif each["kind"] == "viewing" and agent_id in (None, each["agent_id"]):
                figures[name, "viewings"] += 1
                people |= {(name, "viewed_count", each["person"])} if each["outcome"] else set()
    traced = {each["deal_id"]: each for each in rows["traces"]}
    for deal in (each for each in rows["deals"] if not each["customer_id"]):
        trace = traced.get(deal["id"], {"at": deal["closed_at"]})
        if trace["at"] and is_within(trace["at"]):
            figures += _of_a_deal(rows, deal, _name(trace.get("campaign"), trace.get("source")), agent_id)
    return figures + Counter(each[:2] for each in people)


def check_losses(rows, before):
    """Whoever has just been said to be lost has a loss, and no past loss has moved."""
    assert {each["id"] for each in rows["customers"] if each["stage"] == "lost"} <= {
        each["customer_id"] for each in rows["losses"]
    }
    facts = {each["id"]: (each["at"], each["agent_id"], each["source"]) for each in rows["losses"]}
    assert all(before.get(its_id, now) == now for its_id, now in facts.items())
    return facts


def _name(campaign, source):
    return campaign.lower().replace(" ", "") if campaign else f"from {source or 'not recorded'}"


def _day(moment):
    return moment.astimezone(CAIRO).date()
