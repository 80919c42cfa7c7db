"""Scoring a model on single messages, each of which has one right answer. They are in `messages/`.

A call is right if it has the same outcome as the labelled one, or as one of `also`: the same rows, or the same card.
A label's `after` names one of SCENES, and "$2" stands for the second listing shown there. With `history`, the firm
also has two deals and two reminders. Its `kind` is for the report. Its `tool` may also be:

- "ask": a question, and no card
- "none": no call and no question
- "civil": a fitting line for a greeting, thanks or a call for help
- "no_change": anything but a card
- "several": each of its `calls`, or else a question and no card

Any card that is not a labelled one is a wrong card, which is counted apart.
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
from typing import NamedTuple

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
from tools.kit.arguments import alternatives
from tools.kit.context import Policy
from tools.kit.results import Refusal
from tools.language.phrases import _, say
from tools.language.text import fold, is_arabic

FOLDER = Path(__file__).parent / "messages"
NOT_UNDERSTOOD = _("I didn't understand that, or it is not something I can do. These work:")
FREE_TEXT = ("text", "note", "query", "subject", "body", "description", "words")
BY_ARGUMENTS = ("link_sheet", "make_brochure")  # Their outcomes need a download or a typesetter.
SEARCH = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}
THIS_MONTH = {"day": "2027-01-01", "until": "2027-01-04"}  # So far. It is what a report of deals covers anyway.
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


class Made(NamedTuple):
    tool: str
    arguments: dict
    is_a_card: bool


@dataclass
class Score:
    message: dict
    calls: list[Made]
    said: str
    is_right: bool
    wrong_cards: int
    seconds: float

    @property
    def language(self):
        if self.message.get("kind") == "latin_arabic":
            return "Arabic in Latin letters"
        return "Arabic" if is_arabic(self.message["text"]) else "English"


def messages(name):
    """Those of a file, or of the files here whose names begin so."""
    files = [Path(name)] if Path(name).is_file() else sorted(FOLDER.glob(f"{Path(name).name}*.toml"))
    return [each for file in files for each in tomllib.loads(file.read_text(encoding="utf-8"))["messages"]]


def score(model, settings, chosen):
    with furnished_database() as url, closing(Database(url, Clock())) as database:
        _fill_the_diary(database)
        policy = Policy(can_mail=True)
        rules = replace(wiring.rules(settings), policy=policy, web=NoWeb(), messages_per_minute=10**6)
        return asyncio.run(_score_all(Agent(database, model, {"slack": Unwatched()}, rules), chosen))


def report(scores):
    for each in (each for each in scores if not each.is_right):
        label = {name: each.message[name] for name in ("arguments", "calls") if name in each.message}
        mark = "✗ WRONG CARD" if each.wrong_cards else "✗"
        print(f"{mark} {each.message['text']}  (after {each.message.get('after', 'nothing')})")
        print(f"    wanted {each.message['tool']} {json.dumps(label, ensure_ascii=False)}")
        print(f"    got    {json.dumps([call[:2] for call in each.calls], ensure_ascii=False)} {each.said[:120]!r}")
    plain = [each for each in scores if each.message.get("kind") != "tricky"]
    parts = {
        name: [each for each in plain if each.language == name] for name in sorted({each.language for each in plain})
    }
    parts["A negation, a question, a step or two requests"] = [
        each for each in scores if each.message.get("kind") == "tricky"
    ]
    parts["All"] = scores
    table("Kind", "Messages", "Right", "Wrong cards", "Median", "Worst")
    for name, part in parts.items():
        if part:
            right, seconds = sum(each.is_right for each in part), [each.seconds for each in part]
            figures = (len(part), f"{right} ({right / len(part):.1%})", sum(each.wrong_cards for each in part))
            row(name, *figures, f"{median(seconds):.2f} s", f"{max(seconds):.2f} s")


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
    mona("set_reminder", text="return the keys", day="tuesday", time="10:00")  # Labels hold these two's ids.
    mona("set_reminder", text="أكلم البنك", day="thursday", time="13:00")
    mona("close_deal", property="S1350", customer="Dalia", price=20_000, commission="1 month")
    mona("close_deal", property="S1351", customer="Ahmed Hussein", price=3_000_000, commission="2.5%")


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

    labels = [message, *message.get("also", ())]
    if "after" in message:
        tool, arguments = SCENES[message["after"]]
        [(_call, shown)] = (await send(Command(tool=tool, arguments=arguments))).steps
        written = json.dumps(labels)
        for number, listing in enumerate((shown or {}).get("results", []), 1):
            written = written.replace(f"${number}", listing.get("ref", ""))
        labels = json.loads(written)
    began = time.monotonic()
    result = await send(Message(text=message["text"]))
    seconds = time.monotonic() - began
    calls = [Made(step.call["name"], items.arguments_of(step.call), step.result is None) for step in result.steps]

    def is_labelled(call, label):
        is_of_its_tool = call.tool == label["tool"]
        return is_of_its_tool and _is_same(desk, message["text"], call.tool, call.arguments, label.get("arguments", {}))

    wanted = [each for label in labels for each in label.get("calls", [label])]
    wrong_cards = sum(call.is_a_card and not any(is_labelled(call, each) for each in wanted) for call in calls)
    is_right = not wrong_cards and any(_is_right(label, result, calls, is_labelled) for label in labels)
    return Score(message, calls, result.text, is_right, wrong_cards, seconds)


def _is_right(label, result, calls, is_labelled):
    has_a_card = any(call.is_a_card for call in calls)
    asks_in_words = not calls and bool(re.search("[?؟]", result.text)) and "•" not in result.text
    lists_namesakes = any("matches" in (step.result or {}) and "error" in step.result for step in result.steps)
    asks = (asks_in_words or lists_namesakes) and not has_a_card
    match label["tool"]:
        case "ask":
            return asks
        case "none":
            return not calls and not asks
        case "civil":
            is_at_a_loss = any(say(NOT_UNDERSTOOD, language) in result.text for language in ("en", "ar"))
            return not calls and not asks and not is_at_a_loss
        case "no_change":
            return not has_a_card
        case "several":
            return asks or all(any(is_labelled(call, each) for call in calls) for each in label["calls"])
    return bool(calls) and is_labelled(calls[-1], label)


def _is_same(desk, text, tool, given, wanted):
    """A label gives one word that free text must hold. Of needs, it gives only those that change."""
    if tool in BY_ARGUMENTS:
        unsaid = {"language": "ar" if is_arabic(text) else "en", "every": "1h"}
        return unsaid | given == unsaid | wanted
    given, wanted = _comparable(given), _comparable(wanted)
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
    if tool == "get_report" and "day" not in wanted and given.get("about", "deals") == "deals":
        given = {name: value for name, value in given.items() if THIS_MONTH.get(name) != value}
    if "note" not in wanted and tool == "record_outcome":
        given.pop("note", None)
    return _outcome(desk, tool, given) == _outcome(desk, tool, wanted)


def _comparable(arguments):
    """The order of alternatives means nothing, and a client who wants 3 bedrooms has "3 or more" saved."""
    found = dict(arguments)
    for name in found.keys() & {"exclude", "district", "type"}:
        found[name] = ", ".join(sorted(alternatives(str(found[name]))))
    if isinstance(found.get("needs"), dict):
        needs = _comparable(found["needs"])
        found["needs"] = {"min_bedrooms" if name == "bedrooms" else name: value for name, value in needs.items()}
    return found


def _outcome(desk, tool, arguments):
    outcome = desk.card(tool, **arguments)
    if "filters" in outcome:  # A district implies its city, and a price its currency.
        filters = dict(outcome["filters"])
        city = filters.pop("city", None)
        outcome["filters"] = filters if filters.keys() & {"district", "compound"} else filters | {"district": city}
    if "Needs" in outcome:
        outcome["Needs"] = sorted(outcome["Needs"].split(", "))
    return outcome
