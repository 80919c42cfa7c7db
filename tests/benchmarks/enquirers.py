"""Numbered leads, and a firm that gives them to its agents in turn."""

import asyncio
import re
from collections import defaultdict

import aiohttp

from tests.benchmarks.stage import AGENTS
from tests.firm import Desk

# At 20 leads a second each gets one in 1.8 s. Slack takes about one message a second in a channel.
IN_TURN = AGENTS[40:76]
_AREAS = ("Smouha", "Maadi", "New Cairo", "Sheikh Zayed")
_EMAIL = re.compile(r"lead(\d+)@example\.com")


def name(number):
    return f"{('Basma', 'Shady', 'Engy')[number % 3]} {('Adel', 'Samir', 'Nabil', 'Fouad')[number % 4]}"


def phone(number):
    return f"+2015{50_000_000 + number}"


def email(number):
    return f"lead{number}@example.com"


def listing_ref(number):
    return f"S{1001 + number % 360}"


def wishes(number):
    return {"area": _AREAS[number % 4], "budget": f"{3 + number % 20} million", "bedrooms": str(1 + number % 3)}


def form(number):
    """What a website posts."""
    who = {"name": name(number), "phone": phone(number), "email": email(number)}
    return who | wishes(number) | {"message": "Please ring me after five.", "utm_campaign": "Winter"}


def route_in_turn(stage):
    """With so long to answer that no lead is passed on."""
    for agent in IN_TURN:
        Desk(stage.database, agent)
    rule = stage.manager()("set_routing", to=", ".join(f"<@{each.id}>" for each in IN_TURN), minutes=600)
    assert "error" not in rule, rule


def add_webhook(stage):
    """Gives its path."""
    url = stage.manager().result("add_lead_source", kind="webhook", name="Website").url
    return f"/leads/{url.rpartition('/')[2]}"


async def post(stage, path, body, replica):
    """Whether it was answered with 200."""
    try:
        async with stage.http.post(stage.servers[replica % len(stage.servers)].url + path, json=body) as answer:
            return answer.status == 200
    except (aiohttp.ClientError, TimeoutError):
        return False


class Messages:
    """The messages that have named each lead, by its number."""

    def __init__(self, slack):
        self._slack, self._seen, self._about = slack, 0, defaultdict(list)

    def so_far(self):
        for message in self._slack.messages[self._seen :]:
            self._seen += 1
            if named := _EMAIL.search(message.shown):
                self._about[int(named[1])].append(message)
        return self._about

    async def wait_for(self, count, patience):
        """Until that many leads have one, or no more has for `patience` seconds."""
        quiet = 0
        while (before := len(self.so_far())) < count and quiet < patience:
            await asyncio.sleep(1)
            quiet = quiet + 1 if len(self.so_far()) == before else 0
