"""Emptying the outbox, one lane at a time and in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple, Protocol

from structlog.contextvars import bound_contextvars

from bot.phrases import say
from bot.telemetry import POSTS, log, report
from store import conversations, inbox, outbox
from store.database import Database, is_outage
from store.db import Db, Stale
from store.posts import Card, Mail, Notice, Reply
from store.tables import Approval, Parcel

MAX_PAUSE = 60
MAIL_ATTEMPTS = 5
# A mail cannot be looked for afterwards, so while one process sends it, no other takes it.
MAIL_HOLD = timedelta(seconds=45)


class Receipt(NamedTuple):
    channel: str
    ts: str
    is_private: bool = False  # It went to the top level of the user's DM.


class Later(Exception):
    """Worth trying again. `in_doubt` is for a send that may have arrived all the same."""

    def __init__(self, cause: str, wait: float = 0, *, in_doubt: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.in_doubt = wait, in_doubt


class Undeliverable(Exception):
    """No retry would help. The message is a code, fit for the log."""


class Sender(Protocol):
    async def send(self, parcel: Parcel, *, in_doubt: bool) -> Receipt | None: ...


@dataclass
class Courier:
    database: Database
    senders: Mapping[str, Sender]

    async def deliver(self, org_id: int, lane: str) -> None:
        run = self.database.run
        with bound_contextvars(org=org_id, lane=lane):
            try:
                claimed = await run(org_id, _claim, lane)
                while claimed:
                    claimed = await run(org_id, _settle, claimed[0], await self._send(*claimed))
            except Stale:
                log.info("overtaken")

    async def _send(self, parcel: Parcel, in_doubt: bool) -> Receipt | Later | Undeliverable | None:
        if parcel.expires_at <= self.database.clock():
            return Undeliverable("too late")
        if parcel.via not in self.senders:
            return Undeliverable(f"{parcel.via} is not set up")
        try:
            return await self.senders[parcel.via].send(parcel, in_doubt=in_doubt)
        except Later as later:
            later.in_doubt |= in_doubt
            return Undeliverable(str(later)) if parcel.via == "mail" and parcel.attempts >= MAIL_ATTEMPTS else later
        except Undeliverable as failure:
            return failure
        except Exception as error:
            if isinstance(error, Stale) or is_outage(error):
                raise
            cause = f"fault {report('sending failed', error)}"
            return Later(cause, in_doubt=True) if parcel.attempts < 3 else Undeliverable(cause)


def _claim(db: Db, lane: str) -> tuple[Parcel, bool] | None:
    """The lane's next parcel, and whether an earlier attempt at it may have arrived."""
    parcel = outbox.next_in(db, lane)
    if not parcel or parcel.due_at > db.now:
        return None
    in_doubt, due_at = parcel.in_doubt, db.now + MAIL_HOLD if parcel.via == "mail" else parcel.due_at
    db.change(parcel, expecting="attempts", attempts=parcel.attempts + 1, in_doubt=True, due_at=due_at)
    return parcel, in_doubt


def _settle(db: Db, parcel: Parcel, outcome: Receipt | Later | Undeliverable | None) -> tuple[Parcel, bool] | None:
    POSTS.labels(parcel.via, type(outcome).__name__.lower() if isinstance(outcome, Exception) else "sent").inc()
    if isinstance(outcome, Later):
        pause = timedelta(seconds=outcome.wait or min(MAX_PAUSE, 2 ** min(parcel.attempts, 10) / 4))
        log.info("will send later", cause=str(outcome), seconds=pause.total_seconds())
        db.change(parcel, expecting="attempts", due_at=db.now + pause, in_doubt=outcome.in_doubt)
        return None
    failed = isinstance(outcome, Undeliverable)
    db.change(parcel, expecting="attempts", outcome="failed" if failed else "sent")
    if isinstance(outcome, Undeliverable):
        _after_failure(db, parcel, str(outcome))
    elif outcome:
        _after_sending(db, parcel, outcome)
    return _claim(db, parcel.lane)


def _after_sending(db: Db, parcel: Parcel, receipt: Receipt) -> None:
    address, post = outbox.unpack(parcel)
    if isinstance(post, Card):
        db.update(Approval, Approval.id == post.approval_id, card_channel=receipt.channel, card_ts=receipt.ts)
    if not (receipt.is_private and address.user):
        return
    if isinstance(post, Notice):
        # The answer to a reminder may come in its thread, or beneath it.
        news = {"you_sent_the_user": post.title, **post.facts} | (
            {"viewing_id": post.viewing_id} if post.viewing_id else {}
        )
        for each in (conversations.in_thread(db, address.user, receipt.ts), conversations.in_dm(db, address.user)):
            inbox.put(db, each, "note", news)
    elif parcel.conversation_id and not conversations.find(db, address.user, receipt.ts):
        conversations.attach(db, address.user, receipt.ts, parcel.conversation_id)


def _after_failure(db: Db, parcel: Parcel, cause: str) -> None:
    address, post = outbox.unpack(parcel)
    log.warning("undeliverable", kind=post.kind, cause=cause, conversation=parcel.conversation_id)
    if isinstance(post, Mail):
        failure = "The email to {name}, “{subject}”, could not be delivered: {cause}."
        outbox.put(
            db, address, Reply(text=say(address.language, failure, name=post.name, subject=post.subject, cause=cause))
        )
    elif isinstance(post, Card) and (approval := db.get(Approval, post.approval_id)) and approval.status == "pending":
        inbox.put(db, approval.conversation_id, "withdrawal", {"approval": approval.id, "ending": "withdrawn"})
