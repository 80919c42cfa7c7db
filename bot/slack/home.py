"""The Home tab."""

from bot.phrases import say
from bot.slack import blocks, messages
from bot.slack.blocks import DIVIDER, actions, button, context, header, sections
from bot.slack.text import pieces, safe
from store import approvals, dealings, properties, usage
from store.db import Db
from store.tables import Json, Member
from tools import listings
from tools.kit import clock
from tools.kit.context import Policy
from tools.language.text import shorten

MOST_VIEWINGS = 15
MOST_APPROVALS = 8
# A card that is longer than this must be read, and approved, in its thread.
WHOLE_CARD = 1500


def view(db: Db, member: Member, policy: Policy) -> Json:
    if not member.is_staff:
        return {"type": "home", "blocks": sections("Simsar works only with full members of this workspace.")}
    parts = (
        [] if db.org.markets else _first_steps(member.language),
        _viewings(db, member, policy),
        _approvals(db, member),
        _agenda(member),
        _firm(db, member, policy) if member.is_manager else [],
    )
    return {"type": "home", "blocks": [block for part in parts if part for block in (DIVIDER, *part)][1:]}


def settings_of(db: Db, member: Member, policy: Policy) -> dict[str, str]:
    org = db.org
    return {
        "timezone": policy.zone(org, member).key,
        "currency": org.currency or "",
        "viewing_minutes": str(org.viewing_minutes),
        "travel_minutes": str(org.travel_minutes),
        "reminders": org.reminders or policy.reminders,
    }


def _first_steps(language: str) -> list[Json]:
    steps = (
        "1. A manager sends me the firm's sheet of listings, as it is: CSV, Excel or JSON.",
        "2. I show how I have read it. Press Approve.",
        "3. Ask me for a flat, in English or Arabic.",
    )
    return [header(say(language, "Load your stock")), *sections("\n".join(say(language, step) for step in steps))]


def _viewings(db: Db, member: Member, policy: Policy) -> list[Json]:
    language, zone = member.language, policy.zone(db.org, member)
    ahead = dealings.viewings(db, db.now, limit=MOST_VIEWINGS + 1, agent_id=member.id, status="booked")
    drawn = [header(say(language, "My upcoming viewings"))]
    for each in ahead[:MOST_VIEWINGS]:
        who = ", ".join(filter(None, (each.customer.name, each.customer.phone)))
        lines = (
            f"*{say(language, clock.spoken(each.starts_at, zone))}*",
            safe(who),
            safe(shorten(listings.describe(each.property), 200)),
        )
        drawn += sections("\n".join(lines))[:1] + messages.change_buttons(each.id, language)
    more = say(language, "There are more: ask me for them.") if len(ahead) > MOST_VIEWINGS else ""
    return drawn + context(more if ahead else say(language, "None booked."))


def _approvals(db: Db, member: Member) -> list[Json]:
    language, waiting = member.language, approvals.pending_of(db, member)
    drawn = [header(say(language, "Waiting for my approval"))]
    for each in waiting[:MOST_APPROVALS]:
        title = f"*{safe(say(language, each.title))}*"
        body = "\n".join(block["text"]["text"] for block in blocks.facts(each.facts, language))
        if len(body) <= WHOLE_CARD:
            drawn += sections(f"{title}\n{body}") + messages.decision_buttons(each)
        else:
            drawn += sections(f"{title}\n{next(pieces(body, 200))} …") + context(
                say(language, "Read and decide it in its thread.")
            )
    more = say(language, "There are more in their threads.") if len(waiting) > MOST_APPROVALS else ""
    return drawn + context(more if waiting else say(language, "Nothing."))


def _agenda(member: Member) -> list[Json]:
    language = member.language
    state = "On: I send you the day's viewings at 08:00." if member.agenda else "Off."
    switch = button(
        say(language, "Turn off" if member.agenda else "Turn on"), "agenda", "off" if member.agenda else "on"
    )
    return [header(say(language, "Morning agenda")), sections(say(language, state))[0] | {"accessory": switch}]


def _firm(db: Db, member: Member, policy: Policy) -> list[Json]:
    stock = (f"{count:,} {status.replace('_', ' ')}" for status, count in properties.count_by_status(db).items())
    settings = settings_of(db, member, policy)
    figures = {
        "Stock": ", ".join(stock) or "No listings yet",
        "Usage today": f"{usage.tokens_today(db):,} tokens",
        "Time zone": settings["timezone"],
        "Currency": settings["currency"] or "Not set",
        "Viewings": f"{settings['viewing_minutes']} min, with {settings['travel_minutes']} min to travel",
        "Reminders": settings["reminders"],
    }
    edit = button(say(member.language, "Change settings"), "settings")
    return [
        header(say(member.language, "The firm")),
        *blocks.facts(figures, member.language),
        *actions(edit),
    ]
