"""Deciding what becomes of the work that a backup has waiting, before the backup is put in place.

The Simsar that was backed up may have stopped there, or gone on for days, and only Slack knows which. What Slack shows
undone is left to do, and what it shows done is skipped. Where it cannot be known, the person is told instead.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.app.config import Settings, reveal
from bot.outbound.delivery import Later, Undeliverable
from bot.surfaces.slack.api import SLACK, Slack, request
from bot.surfaces.slack.later_posts import LaterPosts
from store import catching_up
from store.brokerage.reminders import Reminder
from store.chat import outbox
from store.chat.inbox import Event
from store.chat.outbox import OutboxEntry
from store.chat.posts import Address, Handout, Mail, Notice, Post, Reply
from store.engine.database import Database
from store.engine.db import Db
from store.firm import members, orgs
from tools.kit.views import View
from tools.language.phrases import _, say


class Fate(StrEnum):
    """In the words of the restore's report."""

    TO_DO = "will be answered or sent when simsar serve starts"
    DONE = "had been answered or sent since, as Slack shows"
    UNKNOWN = "may have been answered or sent since, so each person will be told instead"


@dataclass
class Waiting:
    """One org's, by where each would be posted."""

    events: dict[Address, list[Event]]
    reminders: dict[Address, list[Reminder]]

    @classmethod
    def of(cls, db: Db) -> "Waiting":
        waiting = cls(defaultdict(list), defaultdict(list))
        for event in catching_up.unanswered(db, SLACK):
            author = members.find(db, event.author or "")
            language = author.language if author else "en"
            waiting.events[Address(SLACK, event.channel or "", event.thread_ts, event.author, language)].append(event)
        for reminder in catching_up.due_reminders(db, SLACK):
            waiting.reminders[Address.of(reminder.member)].append(reminder)
        return waiting


async def resume(settings: Settings, backup: Database, backed_up_at: datetime | None) -> Counter[Fate]:
    """Gives how many messages, reminders, mails and files meet each fate."""
    with backup.across_orgs() as across:
        catching_up.note_restore(across, backed_up_at, backup.clock())
        org_ids = [org.id for org in orgs.every(across)]
    fates: Counter[Fate] = Counter()
    slack = Slack(settings, backup)
    async with slack.session:
        for org_id in org_ids:
            with backup.transaction(org_id) as db:
                fates.update(filter(None, [_settle_post(db, entry) for entry in catching_up.unsent(db)]))
                waiting, later_posts = Waiting.of(db), LaterPosts(slack, db)
            if waiting.events or waiting.reminders:
                await _identify(slack, settings)
            for address, events in waiting.events.items():
                times = await later_posts.times(address, events[0].at)
                fates.update(await backup.run(org_id, _settle_events, address, events, times))
            for address, reminders in waiting.reminders.items():
                times = await later_posts.times(address, reminders[0].due_at)
                fates.update(await backup.run(org_id, _settle_reminders, address, reminders, times))
    return fates


async def _identify(slack: Slack, settings: Settings) -> None:
    """Learn whose SLACK_BOT_TOKEN is. Failing that, Slack cannot be asked about that workspace."""
    if settings.slack_bot_token and not slack.own_team:
        with suppress(Later, Undeliverable):
            slack.own_team = (await request(slack.client(reveal(settings.slack_bot_token)), "auth.test"))["team_id"]


def _settle_events(db: Db, address: Address, events: list[Event], later_posts: list[float] | None) -> list[Fate]:
    if later_posts == []:
        return [Fate.TO_DO] * len(events)
    for event in events:
        catching_up.skip(db, event)
    if later_posts and len(later_posts) >= len(events):
        return [Fate.DONE] * len(events)
    doubt = _("I was restored from a backup, and cannot tell whether I answered you here. If I did not, ask again.")
    _tell(db, address, Reply(text=say(doubt, address.language)))
    return [Fate.UNKNOWN] * len(events)


def _settle_reminders(
    db: Db, address: Address, reminders: list[Reminder], later_posts: list[float] | None
) -> list[Fate]:
    if later_posts is not None:
        # A Simsar that was posting in this DM after a reminder came due had sent the reminder.
        sent = [each for each in reminders if each.due_at.timestamp() <= max(later_posts, default=0)]
        for reminder in sent:
            catching_up.skip(db, reminder)
        return [Fate.DONE] * len(sent) + [Fate.TO_DO] * (len(reminders) - len(sent))
    for reminder in reminders:
        catching_up.skip(db, reminder)
    title = _("You may have missed a reminder")
    doubt = _("I was restored from a backup, and cannot tell whether I sent what came due. Check my Home tab.")
    own_notes = [each.text for each in reminders if each.kind == "follow_up" and each.text]
    view = View(title, doubt, notes=own_notes, is_card=True)
    _tell(db, address, Notice(view=view.stored(address.language), news={"you_sent_the_user": title}))
    return [Fate.UNKNOWN] * len(reminders)


def _settle_post(db: Db, entry: OutboxEntry) -> Fate | None:
    """A post is looked for when its turn comes. A mail or a file cannot be."""
    address, post = outbox.unpack(entry)
    if isinstance(post, Mail):
        doubt = _(
            "I was restored from a backup, and cannot tell whether the email to {name}, “{subject}”, was sent.",
            name=post.name,
            subject=post.subject,
        )
    elif isinstance(post, Handout):
        doubt = _("I was restored from a backup. If {file} has not reached you, ask for it again.", file=post.name)
    else:
        catching_up.send_unless_found(db, entry)
        return None
    catching_up.skip(db, entry)
    _tell(db, address, Reply(text=say(doubt, address.language)))
    return Fate.UNKNOWN


def _tell(db: Db, address: Address, post: Post) -> None:
    outbox.put(db, address, post, expires_at=db.now + catching_up.KEPT_FOR_THE_START)
