"""The invented brokerage's last few months: three agents, their clients, viewings, deals and money, all made up."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from random import Random
from typing import NamedTuple

from store.engine.tables import Json

AGENTS = ("Nadine Sample", "Wael Sample", "Ghada Sample")
DAYS = 120
DEALS = 14
RATES: Json = {"commission": "2.5%", "vat": 14}
_NAMES = [
    f"{first} {last}"
    for last, first in product(
        ("Example", "Specimen", "Placeholder", "Standin", "Mockup"),
        ("Basma", "Shady", "Engy", "Ramy", "Yara", "Mazen", "Abeer", "Fady"),
    )
]
_SOURCES = ("Facebook", "Facebook", "Facebook", "Property Finder", "Property Finder", "Referral", "Walk-in")
_AREAS = ("Sheikh Zayed", "6th of October", "Sheikh Zayed / 6th of October")
_COMMENTS = ("Call back after the weekend", "Wants a lift", "Comparing with another broker", "Prefers instalments")
_DEVELOPER = "Meridian Developments"
# By the deal's number. The others are on the firm's usual terms.
_TERMS: dict[int, Json] = {
    3: {"commission": "3.5%", "payer": _DEVELOPER, "parts": ["60% after 10 days", "40% after 60 days"]},
    5: {"commission": "1.5%", "seller_commission": "1%"},
    8: {"partner": "Delta Sample", "partner_share": "25%"},
    9: {"commission": "3%", "payer": _DEVELOPER, "parts": ["half after 10 days", "the rest on delivery"]},
    11: {"with_agent": AGENTS[1]},
    14: {"parts": ["half after 30 days", "the rest after 60 days"]},
}
_PARTLY_PAID = (3, 9)
_PAID_OUT = 6  # The agents of the first deals have had their shares.


class Client(NamedTuple):
    name: str
    phone: str
    agent: str
    bought: str | None
    last_seen: date


def sheets(today: date) -> dict[str, bytes]:
    chance, clients = Random(5), _clients(today)
    homes = ["Code,Type,District,Beds,BUA,Price,Status"]
    people = ["Client,Phone,Budget,Wanted areas,Request,Stage,Source,Agent,Last comment,Comment date,Date added"]
    visits = ["Date,Time,Client,Phone,Unit code,Agent,Status"]
    for client in clients:
        stage = chance.choice(("New", "Follow up", "Follow up", "Hot", "Hot", "Negotiating", "Not interested"))
        wishes = (f"{chance.randint(6, 12)}M", chance.choice(_AREAS), f"Apartment {chance.randint(2, 3)} beds")
        dates = (client.last_seen, client.last_seen - timedelta(chance.randint(0, 20)))
        record = (stage, chance.choice(_SOURCES), client.agent, chance.choice(_COMMENTS), *dates)
        people.append(",".join(map(str, (client.name, client.phone, *wishes, *record))))
        if client.bought:
            homes.append(f"{client.bought},Apartment,Sheikh Zayed,3,160,{_price(client)},Sold")
        if client.bought or stage == "Hot":
            visit = (client.last_seen - timedelta(1), "17:00", client.name, client.phone, client.bought or "R201")
            visits.append(",".join(map(str, (*visit, client.agent, "Liked"))))
    named = {"sold.csv": homes, "clients.csv": people, "viewings.csv": visits}
    return {name: "\n".join(lines).encode() for name, lines in named.items()}


def writes(today: date) -> Iterator[tuple[str, Json]]:
    """To follow the sheets. Deals are numbered as they are closed."""
    first_month = (today - timedelta(DAYS)).isoformat()
    yield "set_target", {"amount": 750_000, "day": first_month}
    yield from (("set_target", {"amount": 250_000, "agent": agent, "day": first_month}) for agent in AGENTS)
    leader, *led = AGENTS
    yield "set_team", {"leader": leader, "members": led}
    yield "set_terms", {"agent": leader, "share": 50, "override": 5, "day": first_month}
    yield "set_terms", {"agent": led[0], "per_million": 9000, "day": first_month}
    buyers = [each for each in reversed(_clients(today)) if each.bought]
    for number, client in enumerate(buyers, 1):
        sale = {"property": client.bought, "customer": client.phone, "price": _price(client) - 200_000}
        yield "close_deal", {**sale, "day": client.last_seen.isoformat(), **_TERMS.get(number, {})}
        paid_on = min(client.last_seen + timedelta(10), today).isoformat()
        if number in _PARTLY_PAID:
            yield "record_payment", {"deal": number, "day": paid_on}
        elif number <= DEALS - 2:
            yield "update_deal", {"deal": number, "status": "collected", "day": paid_on}
        if number <= _PAID_OUT:
            yield "record_payment", {"deal": number, "kind": "paid_out", "agent": client.agent, "day": paid_on}
    yield "record_payment", {"deal": _PARTLY_PAID[-1], "kind": "withheld", "amount": 5000}
    yield "record_reservation", {"customer": _clients(today)[DEALS].phone, "amount": 50_000, "property": "Juniper Park"}


def _clients(today: date) -> list[Client]:
    """The three latest deals are in this month, whatever the day."""
    ages = [min(3 * number, today.day - 1) if number < 3 else DAYS * number // DEALS for number in range(DEALS)]
    ages += [number * number // 12 for number in range(len(_NAMES) - DEALS)]
    return [
        Client(
            name, f"+2010000005{at:02}", AGENTS[at % 3], f"H{301 + at}" if at < DEALS else None, today - timedelta(age)
        )
        for at, (name, age) in enumerate(zip(_NAMES, ages, strict=True))
    ]


def _price(client: Client) -> int:
    return Random(client.name).randrange(6_000_000, 13_000_000, 100_000)
