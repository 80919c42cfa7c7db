"""Each report on money, worked out plainly from the firm's rows. Amounts are mills."""

from collections import Counter

from tests.firm import CAIRO

DATED = ("deals", "payouts", "vat")
_AGES = ((91, "over_90_days"), (61, "up_to_90_days"), (31, "up_to_60_days"), (0, "up_to_30_days"))
_FROM = {"sale": "sales_commission", "letting": "rents_commission", "renewal": "renewal_fees"}
_COUNTS = ("deals", "sales")
_NOT_RECOUNTED = ("deal", "fell_through")


def recounted(about, rows, agent_id, first_day, last_day, today):
    """By (row, currency, figure). The totals' row is None."""
    count = {"deals": _deals, "owed": _owed, "payouts": _payouts, "vat": _vat}[about]
    figures = Counter()
    for row, currency, name, amount in count(rows, agent_id, first_day, last_day, today):
        figures[row, currency, name] += amount
    return {key: amount for key, amount in figures.items() if amount}


def as_reported(report):
    """A report's JSON, in the form that `recounted` gives. Payers can change their names, so they are added up."""
    figures = Counter()
    labelled = [
        (each.get("agent") or each.get("deal") or each.get("month") or "payers", each) for each in report["results"]
    ]
    for label, row in (*((None, each) for each in report["totals"]), *labelled):
        rents = {f"rent {each.get('period', '')}": each["value"] for each in row.get("rents", ())}
        for name, value in (row | rents).items():
            if isinstance(value, int | float) and name not in _NOT_RECOUNTED and "target" not in name:
                figures[label, row["currency"], name] += value if name in _COUNTS else round(1000 * value)
    return {key: amount for key, amount in figures.items() if amount}


def _within(lines, first_day, last_day):
    return [each for each in lines if first_day <= each["day"] <= last_day]


def _deals(rows, agent_id, first_day, last_day, _today):
    names = {each["id"]: each["name"] for each in rows["members"]}
    lines = [each for each in rows["ledger_shares"] if each["member_id"] and agent_id in (None, each["member_id"])]
    whole = lines if agent_id else rows["ledger"]
    for label, theirs in ((lambda _line: None, whole), (lambda line: names[line["member_id"]], lines)):
        for each in _within(theirs, first_day, last_day):
            where, is_a_sale = (label(each), each["currency"]), each["deal_kind"] == "sale"
            yield *where, "deals", each["deals"]
            yield *where, "sales", each["deals"] * is_a_sale
            yield *where, "value" if is_a_sale else f"rent {each['period']}", each["price_mills"]
            yield *where, "commission", each["commission_mills"]
            yield *where, _FROM[each["deal_kind"]], each["commission_mills"]
            yield *where, "collected", each["collected_mills"]
    for each in _within(lines, first_day, last_day) if agent_id else ():
        yield None, each["currency"], "earned", each["earned_mills"]
    for deal in rows["deals"]:
        if first_day <= deal["closed_at"].astimezone(CAIRO).date() <= last_day:
            its = (each for each in whole if each["deal_id"] == deal["id"] and each["day"] <= last_day)
            due = sum(each["commission_mills"] - each["collected_mills"] for each in its)
            yield None, deal["currency"], "due", max(0, due)


def _owed(rows, agent_id, _first_day, _last_day, today):
    sellers = (each for each in rows["deal_shares"] if each["role"] == "agent" and each["portion"])
    sold = {each["deal_id"] for each in sellers if agent_id in (None, each["member_id"])}
    for part in (each for each in rows["deal_parts"] if each["deal_id"] in sold):
        days = (today - part["ages_from"]).days if part["ages_from"] else -1
        age = next((name for least, name in _AGES if days >= least), "not_yet_due")
        is_overdue = bool(part["due_on"]) and part["due_on"] < today
        for row in (None, "payers"):
            yield row, part["currency"], "owed", part["owed_mills"]
            yield row, part["currency"], age, part["owed_mills"]
            yield row, part["currency"], "overdue", part["owed_mills"] * is_overdue
            yield row, part["currency"], "outstanding", part["outstanding_mills"]
    for deal in (each for each in rows["deals"] if each["id"] in sold):
        yield None, deal["currency"], "to_refund", deal["to_refund_mills"]


def _payouts(rows, agent_id, first_day, last_day, today):
    """From the first line on, where the product counts back from today's balances."""
    names = {each["id"]: each["name"] for each in rows["members"]}
    shares = {each["id"]: each for each in rows["deal_shares"] if agent_id in (None, each["member_id"])}
    balances = Counter()
    for line in rows["ledger_shares"]:
        if line["share_id"] not in shares or line["role"] == "firm" or line["day"] > last_day:
            continue
        label = line["deal_id"] if agent_id else names.get(line["member_id"]) or shares[line["share_id"]]["partner"]
        change = line["released_mills"] - line["paid_mills"]
        balances[label, line["currency"]] += change
        if agent_id:
            balances[None, line["currency"]] += change
        moved = {name: line[f"{name}_mills"] for name in ("earned", "released", "paid")}
        for name, mills in (moved if line["day"] >= first_day else {"brought_forward": change}).items():
            yield from ((row, line["currency"], name, mills) for row in (None, label))
    for (label, currency), mills in balances.items():
        for row in (label,) if agent_id else (None, label):
            yield row, currency, "to_pay" if mills > 0 else "owed_back", abs(mills)
    earning = {each["id"] for each in rows["deals"] if each["status"] != "fell_through" or each["keeps_its_fee"]}
    for share in shares.values() if agent_id and last_day >= today else ():
        waiting = share["amount_mills"] - share["released_mills"]
        for row in (None, share["deal_id"]):
            yield row, share["currency"], "not_yet_released", waiting * (share["deal_id"] in earning)


def _vat(rows, _agent_id, first_day, last_day, _today):
    for each in _within(rows["ledger"], first_day, last_day):
        for row in (None, each["day"].replace(day=1).isoformat()):
            for name in ("commission", "vat", "collected", "collected_vat"):
                yield row, each["currency"], name, each[f"{name}_mills"]
            yield row, each["currency"], "withheld", each["moved_mills"] * (each["kind"] == "withheld")
