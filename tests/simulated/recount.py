"""What must hold of the firm's rows, worked out plainly and without the product's code."""

from collections import Counter, defaultdict

from tests.firm import CAIRO
from tests.simulated.firm import markers

CLOSED = ("won", "lost")
LIVE = ("open", "accepted")
_ERASED_WORK = {"customer": "new_customers", "note": "notes", "booking": "viewings", "offer": "offers"}


def by(column, rows):
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[column]].append(row)
    return grouped


def standing(rows):
    return [deal for deal in rows["deals"] if deal["status"] != "fell_through"]


def check_statuses(rows):
    deals, offers = by("listing_id", standing(rows)), by("listing_id", rows["offers"])
    for listing in rows["properties"]:
        live = [offer["status"] for offer in offers[listing["id"]] if offer["status"] in LIVE]
        taking = [deal["id"] for deal in deals[listing["id"]] if not deal["leaves_it_listed"]]
        is_let = any(each["listing_id"] == listing["id"] and not each["is_over"] for each in rows["tenancies"])
        if is_let or max(taking, default=0) > listing["stated_after_deal"]:
            expected = "sold" if listing["purpose"] == "sale" else "rented"
        else:
            expected = "under_offer" if "accepted" in live else listing["stated_status"]
        assert listing["status"] == expected, listing["ref"]
        assert live.count("accepted") <= 1, listing["ref"]
        assert not live or expected in ("available", "under_offer") or listing["vacant_from"], listing["ref"]
        bidders = [offer["customer_id"] for offer in offers[listing["id"]] if offer["status"] in LIVE]
        assert len(bidders) == len(set(bidders)), listing["ref"]


def check_stages(rows, now):
    calls = by("customer_id", rows["calls"])
    deals, offers, viewings, notes = (
        by("customer_id", rows[name]) for name in ("deals", "offers", "viewings", "notes")
    )
    for client in rows["customers"]:
        its, said, said_at = client["id"], client["stated_stage"], client["stated_at"]
        visits = [each["starts_at"] for each in viewings[its] if each["status"] != "cancelled"]
        is_bidding = any(offer["status"] in LIVE for offer in offers[its])
        was_spoken_to = any(note["kind"] in ("note", "mail") and not note["revision"] for note in notes[its])
        was_spoken_to |= any(call["outcome"] in ("reached", "call_back") for call in calls[its])
        if said == "won" or any(deal["status"] != "fell_through" for deal in deals[its]):
            expected = "won"
        elif is_bidding or said == "negotiating":
            expected = "negotiating"
        elif any(not said_at or at > said_at for at in visits):
            expected = "viewing"
        else:
            expected = said or ("contacted" if was_spoken_to or viewings[its] or offers[its] or deals[its] else "new")
        assert client["stage"] == expected, client
        assert not (expected == "lost" and any(at > now for at in visits)), client
        assert not (client["offered_at"] and client["agent_id"]), client


class Credit:
    """Whose work each row was, from watching the rows and not from what they say of it."""

    def __init__(self):
        self.first, self.last, self._ended = {}, {}, set()

    def watch(self, rows, *, after_sharing_out):
        """An agent is not credited with a lead that they let pass, or that was shared out before they touched it."""
        ended = [each for each in rows["assignments"] if each["outcome"] and each["id"] not in self._ended]
        self._ended = {each["id"] for each in rows["assignments"] if each["outcome"]}
        for each in ended:
            is_lost = each["outcome"] in ("passed", "away") or (after_sharing_out and each["agent_id"])
            if is_lost and self.first.get(key := ("customers", each["customer_id"])) == each["agent_id"]:
                self.first.pop(key, None)
        for table in ("customers", "offers"):
            for row in rows[table]:
                key = table, row["id"]
                is_held = row["agent_id"] or row.get("first_agent_id")  # Or it has been taken back, to be claimed.
                self.first[key] = is_held and (self.first.get(key) or row["agent_id"])
        for client in rows["customers"]:
            is_closed = client["stage"] in CLOSED and client["agent_id"]
            self.last[client["id"]] = (self.last.get(client["id"]) or client["agent_id"]) if is_closed else None

    def of_a_client(self, client, *, as_they_came):
        if client["stage"] in CLOSED:
            return self.last[client["id"]]
        return self.first["customers", client["id"]] if as_they_came else client["agent_id"]


def reports(rows, credit, agent_id, first_day, last_day):
    """The figures of each report on clients and work over those days, for one agent or for the firm."""

    def is_within(moment):
        return first_day <= moment.astimezone(CAIRO).date() <= last_day

    def is_theirs(whose):
        return agent_id in (None, whose)

    came = [each for each in rows["customers"] if is_within(each["added_at"])]
    theirs = [each for each in came if is_theirs(credit.of_a_client(each, as_they_came=True))]
    work = Counter(
        [
            *((credit.first["customers", each["id"]], "new_customers") for each in came),
            *(
                (each["author_id"], "notes")
                for each in rows["notes"]
                if each["kind"] == "note" and is_within(each["at"])
            ),
            *((credit.first["offers", each["id"]], "offers") for each in rows["offers"] if is_within(each["made_at"])),
            *(
                (each["agent_id"], "viewings")
                for each in rows["viewings"]
                if each["status"] != "cancelled" and is_within(each["starts_at"])
            ),
        ]
    )
    for line in (each for each in rows["ledger_shares"] if first_day <= each["day"] <= last_day):
        work[line["member_id"], "deals"] += line["deals"]
    for each in rows["traces"]:
        if each["kind"] in _ERASED_WORK and is_within(each["at"]):
            work[each["agent_id"], _ERASED_WORK[each["kind"]]] += 1
            theirs += [each] * (each["kind"] == "customer" and is_theirs(each["credited_id"]))
    names = {member["id"]: member["name"] for member in rows["members"]}
    return {
        "pipeline": Counter(each["stage"] for each in theirs),
        "sources": Counter((each["source"] or "not recorded", kind) for each in theirs for kind in _counted_as(each)),
        "agents": Counter({(names[who], kind): n for (who, kind), n in work.items() if who and is_theirs(who)}),
    }


def _counted_as(client):
    further = ["viewing_or_further"] if client["stage"] in ("viewing", "negotiating", "won") else []
    return ["customers", *further, *[client["stage"]] * (client["stage"] in CLOSED)]


def as_reported(about, report):
    """A report's JSON, in the form that `reports` gives."""
    figures = Counter()
    if about == "pipeline":
        figures.update({each["stage"]: each["customers"] for each in report["results"]})
    else:
        label = "source" if about == "sources" else "agent"
        for row in report["results"]:
            figures.update({(row[label], name): n for name, n in row.items() if name not in (label, "conversion")})
    return Counter({name: count for name, count in figures.items() if count})


def of_a_client(rows, client):
    """Their markers, past and present."""
    aliases = [each["value"] for each in rows["aliases"] if each["customer_id"] == client["id"]]
    notes = [each["text"] for each in rows["notes"] if each["customer_id"] == client["id"]]
    answers = [each["answers"] for each in rows["enquiries"] if each["customer_id"] == client["id"]]
    return markers(client["name"], client["phone"], client["other_phone"], client["email"], *aliases, *notes, *answers)
