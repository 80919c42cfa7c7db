"""simsar conversations and simsar usage"""

from collections import defaultdict
from datetime import timedelta

from bot.agent import cards, items, sources
from bot.app import config, wiring
from bot.app.config import SetupError
from bot.cli import session
from bot.figures import references
from bot.surfaces.terminal import console
from store.chat import approvals, inbox
from store.chat import conversations as stored
from store.chat.approvals import CardState
from store.chat.conversations import Conversation
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import orgs
from store.firm import usage as spending
from tools.language.text import shorten

LONGEST_RESULT = 600


def conversations(conversation_id: int | None, team_id: str | None, limit: int) -> None:
    with session.opened(team_id, if_missing="stand in") as opened, opened.database.transaction(opened.org_id) as db:
        if conversation_id is None:
            rows = [
                (str(each.id), f"{each.active_at:%Y-%m-%d %H:%M}", each.surface, each.title)
                for each in stored.latest(db, limit)
            ]
            console.table(("Id", "Last active (UTC)", "Where", "Began with"), rows)
        elif db.get(Conversation, conversation_id):
            _show(db, conversation_id)
        else:
            raise SetupError(f"There is no conversation {conversation_id} in this org.")


def usage(team_id: str | None, days: int) -> None:
    settings = config.load()
    session.say_if_absent(settings)
    with wiring.database(settings, if_missing="stand in") as database:
        with database.across_orgs() as across:
            chosen = [org for org in orgs.every(across) if team_id in (None, org.team_id)]
        if team_id and not chosen:
            raise SetupError(f"There is no org {team_id}.")
        rows = []
        for org in chosen:
            with database.transaction(org.id) as db:
                since = db.now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days - 1)
                rows += [(org.team_id, *day) for day in spending.by_day(db, since)]
    console.table(("Org", "Day (UTC)", "Calls", "Input tokens", "Of which cached", "Output tokens"), rows)


def _show(db: Db, conversation_id: int) -> None:
    lines: dict[int, list[str]] = defaultdict(list)
    entries = stored.entries(db, conversation_id)
    for at, entry in enumerate(entries):
        line = _line(entry.item)
        if line and entry.item.get("role") == "assistant" and "{" in line:
            line = references.write(line, sources.records_of((each.item for each in entries[:at]), db.now), "en").text
        lines[entry.event_id] += filter(None, [line])
    for each in approvals.all_in(db, conversation_id):
        state = "Waiting." if each.status == CardState.PENDING else cards.ending_of(each)
        lines[each.batch].append(f"card {each.id}, {each.title}: {state}")
    for call in spending.calls_in(db, conversation_id):
        tokens = f"{call.input_tokens:,} tokens in ({call.cached_tokens:,} cached), {call.output_tokens:,} out"
        lines[call.event_id].append(f"model call: {call.seconds:.1f} s, {tokens}")
    for event in inbox.all_in(db, conversation_id):
        ratings = "".join(f", rated {'good' if good else 'bad'}" for good in inbox.ratings(db, event.id))
        by = f" by {event.author}" if event.author else ""
        console.say(
            f"{event.at:%Y-%m-%d %H:%M:%S} UTC {event.kind}{by}: {event.outcome or 'unfinished'}{ratings}", "bold"
        )
        for line in lines[event.id]:
            console.say("  " + line.replace("\n", "\n    "))


def _line(item: Json) -> str | None:
    if item.get("type") == items.CALL:
        return f"→ {item['name']} {item['arguments']}"
    if item.get("type") == items.OUTPUT:
        return f"← {shorten(item['output'], LONGEST_RESULT)}"
    return f"{item['role']}: {items.text_of(item)}" if "role" in item else None
