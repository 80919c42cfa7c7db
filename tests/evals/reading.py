"""Scoring a model on single messages, each of which has one right call. They are in `messages/`.

A call is right if it has the same outcome as the labelled one: the same rows, or the same card. A label's `tool`
may also be "ask" or "none", its `after` names one of SCENES, and "$2" stands for the second listing shown there.
With `history`, the firm also has two deals and two reminders.
"""

import asyncio
import json
import re
import time
import tomllib
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from bot.agent import items
from bot.agent.loop import Agent
from bot.app import wiring
from store.chat import conversations, inbox
from store.chat.events import Command, Message
from store.engine.database import Database
from tests.benchmarks.report import row, table
from tests.evals.trial import furnished_database
from tests.fakes.unwatched import Unwatched
from tests.firm import HALA, MONA, Clock, Desk
from tools.kit.context import Policy
from tools.kit.results import Refusal
from tools.language.text import fold, is_arabic

SETS = ("tuning", "held_out")
FREE_TEXT = ("text", "note", "query", "subject", "body", "description", "words")
BY_ARGUMENTS = ("link_sheet", "make_brochure")  # Their outcomes need a download or a typesetter.
SEARCH = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}
SCENES = {
    "search": ("search_properties", SEARCH),
    "narrowed": ("search_properties", SEARCH | {"bedrooms": 3}),
    "listing": ("get_property", {"ref": ["S1010"]}),
    "unit": ("get_property", {"ref": ["JP101"]}),
    "customer": ("get_customer", {"customer": "Sara Nabil"}),
    "viewings": ("list_viewings", {}),
    "card": ("create_viewing", {"property": "S1010", "customer": "Sara Nabil", "day": "tomorrow", "time": "17:00"}),
    "offers": ("get_offer", {"property": "S1002"}),
    "deals": ("list_deals", {}),
    "reminders": ("list_reminders", {}),
    "report": ("get_report", {}),
    "payments": ("calculate_payments", {"property": "JP101"}),
    "free": ("get_free_times", {"day": "wednesday"}),
}


class NoWeb:
    """The addresses in the messages are invented."""

    async def get(self, url, **_limits):
        raise Refusal("Nothing is fetched while messages are scored.")


@dataclass
class Score:
    message: dict
    tool: str  # Or "ask", or "none".
    arguments: dict
    said: str
    is_right: bool
    seconds: float

    @property
    def language(self):
        return "ar" if is_arabic(self.message["text"]) else "en"

    @property
    def has_right_tool(self):
        return self.tool == self.message["tool"]


def messages(name):
    files = sorted((Path(__file__).parent / "messages").glob(f"{name}*.toml"))
    return [each for file in files for each in tomllib.loads(file.read_text(encoding="utf-8"))["messages"]]


def score(model, settings, chosen):
    with furnished_database() as url, closing(Database(url, Clock())) as database:
        _fill_the_diary(database)
        policy = Policy(can_mail=True)
        rules = replace(wiring.rules(settings), policy=policy, web=NoWeb(), messages_per_minute=10**6)
        return asyncio.run(_score_all(Agent(database, model, {"slack": Unwatched()}, rules), chosen))


def report(scores):
    for each in (each for each in scores if not each.is_right):
        print(f"✗ {each.message['text']}  (after {each.message.get('after', 'nothing')})")
        print(f"    wanted {each.message['tool']} {json.dumps(each.message.get('arguments', ''), ensure_ascii=False)}")
        print(f"    got    {each.tool} {json.dumps(each.arguments, ensure_ascii=False)} {each.said[:120]!r}")
    table("Language", "Messages", "The right call", "The right tool", "Median", "Worst")
    for language in ("en", "ar"):
        if part := [each for each in scores if each.language == language]:
            right = (sum(each.is_right for each in part), sum(each.has_right_tool for each in part))
            seconds = [each.seconds for each in part]
            shares = (f"{count} ({count / len(part):.0%})" for count in right)
            row(language, len(part), *shares, f"{median(seconds):.1f} s", f"{max(seconds):.1f} s")


def _fill_the_diary(database):
    mona = Desk(database, MONA)
    database.clock.move(days=-1)
    for ref, customer, day, hour in (
        ("S1001", "Ahmed Hassan", "today", "17:00"),
        ("S1002", "Sara", "wednesday", "16:00"),
        ("S1003", "Omar", "thursday", "12:00"),
    ):
        mona("create_viewing", property=ref, customer=customer, day=day, time=hour)
    database.clock.move(days=1)
    mona("create_offer", property="S1002", customer="Sara", amount=2_000_000)
    mona("create_offer", property="S1003", customer="Omar", amount=1_500_000)


def _add_history(database):
    mona = Desk(database, MONA)
    mona("create_customer", name="Dalia Fouad", phone="+201009998887")
    mona("close_deal", property="S1350", customer="Dalia", price=20_000, commission="1 month")
    mona("close_deal", property="S1351", customer="Ahmed Hussein", price=3_000_000, commission="2.5%")
    mona("set_reminder", text="return the keys", day="tuesday", time="10:00")
    mona("set_reminder", text="أكلم البنك", day="thursday", time="13:00")


async def _score_all(agent, chosen):
    try:
        await agent.model.start()
        scores = [await _score(agent, message) for message in chosen if not message.get("history")]
        _add_history(agent.database)
        return scores + [await _score(agent, message) for message in chosen if message.get("history")]
    finally:
        await agent.model.close()


async def _score(agent, message):
    desk = Desk(agent.database, HALA if message.get("manager") else MONA, agent.rules.policy)
    conversation = await agent.database.run(desk.org_id, conversations.start, "slack")

    async def send(what):
        await agent.database.run(desk.org_id, inbox.put, conversation, what, author=desk.person.id)
        [result] = await agent.advance(desk.org_id, conversation)
        return result

    wanted = json.dumps(message.get("arguments", {}))
    if "after" in message:
        tool, arguments = SCENES[message["after"]]
        [(_, shown)] = (await send(Command(tool=tool, arguments=arguments))).steps
        for number, listing in enumerate((shown or {}).get("results", []), 1):
            wanted = wanted.replace(f"${number}", listing.get("ref", ""))
    began = time.monotonic()
    result = await send(Message(text=message["text"]))
    seconds = time.monotonic() - began
    if not result.steps:
        tool = "ask" if re.search("[?؟]", result.text) and "•" not in result.text else "none"
        return Score(message, tool, {}, result.text, tool == message["tool"], seconds)
    call = result.steps[-1].call
    tool, arguments = call["name"], items.arguments_of(call)
    if tool in BY_ARGUMENTS:
        unsaid = {"language": "ar" if is_arabic(message["text"]) else "en", "every": "1h"}
        is_right = tool == message["tool"] and unsaid | arguments == unsaid | json.loads(wanted)
    else:
        is_right = tool == message["tool"] and _is_same(desk, tool, arguments, json.loads(wanted))
    return Score(message, tool, arguments, result.text, is_right, seconds)


def _is_same(desk, tool, given, wanted):
    """A label gives one word that free text must hold. Of needs, it gives only those that change."""
    given = dict(given)
    for name in (each for each in FREE_TEXT if each in wanted):
        if fold(wanted[name]) not in fold(given.get(name, "")):
            return False
        given[name] = wanted[name]
    if tool == "update_customer" and "needs" in wanted:
        wanted["needs"] = desk("get_customer", customer=wanted["customer"]).get("needs", {}) | wanted["needs"]
    if given.get("limit") == 1 and "limit" not in wanted:  # "Which is the cheapest?" may show just that one.
        del given["limit"]
    if given.get("sort") == "price_asc" and "sort" not in wanted:  # That is the order anyway.
        del given["sort"]
    if tool == "search_properties" and given.get("status") == "available" and "status" not in wanted:  # So is that.
        del given["status"]
    if "note" not in wanted and tool == "record_outcome":
        given.pop("note", None)
    return _outcome(desk, tool, given) == _outcome(desk, tool, wanted)


def _outcome(desk, tool, arguments):
    outcome = desk.card(tool, **arguments)
    if "filters" in outcome:  # A district implies its city, and a price its currency.
        outcome["filters"] = {name: value for name, value in outcome["filters"].items() if name != "city"}
    if "Needs" in outcome:
        outcome["Needs"] = sorted(outcome["Needs"].split(", "))
    return outcome
