"""Emptying the outbox, one lane at a time and in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple, Protocol

from structlog.contextvars import bound_contextvars

from bot.app.telemetry import POSTS, log, report
from store.chat import conversations, inbox, outbox
from store.chat.approvals import Approval, CardState
from store.chat.events import Withdrawal
from store.chat.outbox import OutboxEntry
from store.chat.posts import Announcement, Card, ChannelCheck, Handout, Mail, Notice, Reply
from store.engine.database import Database
from store.engine.db import Db, Stale
from store.engine.failures import is_outage
from tools.language.phrases import _, in_english_or, say
from tools.leads import channel, escalation

MAX_PAUSE = 15  # Seconds. After an outage, an answer is this late at most, and as much again for each further fault.
FAULTS_ALLOWED = 3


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


class Patience(NamedTuple):
    attempts: int | None = None  # None: until the post expires.
    hold: timedelta = timedelta(0)  # For what cannot be looked for afterwards: no other process takes it meanwhile.


class Courier(Protocol):
    """A surface, or mail."""

    @property
    def patience(self) -> Patience: ...
    async def send(self, entry: OutboxEntry, *, in_doubt: bool) -> Receipt | None: ...


class Claim(NamedTuple):
    entry: OutboxEntry
    in_doubt: bool  # An earlier attempt may have arrived.
    is_the_last: bool  # Of its lane. A post that comes later wakes the lane again.


Attempt = Receipt | Later | Undeliverable | None


@dataclass
class Delivery:
    database: Database
    couriers: Mapping[str, Courier]

    async def deliver(self, org_id: int, lane: str) -> None:
        with bound_contextvars(org=org_id, lane=lane):
            try:
                claim = await self.database.step(org_id, self._claim_next, lane)
                while claim:
                    attempt = await self._send(claim.entry, claim.in_doubt)
                    claim = await self.database.step(org_id, self._settle, claim, attempt)
            except Stale:
                log.info("overtaken")

    async def _send(self, entry: OutboxEntry, in_doubt: bool) -> Attempt:
        if entry.expires_at <= self.database.clock():
            return Undeliverable("too late")
        if not (courier := self.couriers.get(entry.via)):
            return Undeliverable(f"{entry.via} is not set up")
        try:
            return await courier.send(entry, in_doubt=in_doubt)
        except Later as later:
            later.in_doubt |= in_doubt
            most = courier.patience.attempts
            return Undeliverable(str(later)) if most and entry.attempts >= most else later
        except Undeliverable as failure:
            return failure
        except Exception as error:
            if isinstance(error, Stale) or is_outage(error):
                raise
            cause = f"fault {report('sending failed', error)}"
            return Later(cause, in_doubt=True) if entry.attempts < FAULTS_ALLOWED else Undeliverable(cause)

    def _claim_next(self, db: Db, lane: str) -> Claim | None:
        waiting = outbox.first_two_in(db, lane)
        if not waiting or waiting[0].due_at > db.now:
            return None
        entry, *behind = waiting
        claim, courier = Claim(entry, entry.in_doubt, is_the_last=not behind), self.couriers.get(entry.via)
        due_at = db.now + courier.patience.hold if courier and courier.patience.hold else entry.due_at
        db.change_alone(entry, expecting="attempts", attempts=entry.attempts + 1, in_doubt=True, due_at=due_at)
        return claim

    def _settle(self, db: Db, claim: Claim, attempt: Attempt) -> Claim | None:
        entry = claim.entry
        POSTS.labels(entry.via, type(attempt).__name__.lower() if isinstance(attempt, Exception) else "sent").inc()
        if isinstance(attempt, Later):
            seconds = attempt.wait or min(MAX_PAUSE, 2 ** min(entry.attempts, 10) / 4)
            log.info("will send later", cause=str(attempt), seconds=seconds)
            due_at = db.now + timedelta(seconds=seconds)
            db.change(entry, expecting="attempts", due_at=due_at, in_doubt=attempt.in_doubt)
            return None
        if isinstance(attempt, Undeliverable):
            db.change(entry, expecting="attempts", outcome="failed")
            _after_failure(db, entry, str(attempt))
            return self._claim_next(db, entry.lane)
        if attempt:
            _after_sending(db, entry, attempt)
        db.change_alone(entry, expecting="attempts", outcome="sent")  # It joins whatever that has written.
        return None if claim.is_the_last else self._claim_next(db, entry.lane)


def _after_sending(db: Db, entry: OutboxEntry, receipt: Receipt) -> None:
    address, post = outbox.unpack(entry)
    if isinstance(post, Card):
        db.update(Approval, Approval.id == post.approval_id, card_channel=receipt.channel, card_ts=receipt.ts)
    if isinstance(post, Announcement) or (isinstance(post, Notice) and (entry.topic or post.customers)):
        db.change(entry, posted_as=receipt.ts)
    if not (receipt.is_private and address.user):
        return
    if isinstance(post, Notice):
        # The answer to a reminder may come in its thread, or beneath it.
        in_its_thread = conversations.in_thread(db, address.surface, address.user, receipt.ts)
        for conversation_id in (in_its_thread, conversations.in_dm(db, address.surface, address.user)):
            inbox.put(db, conversation_id, post.note())
    elif entry.conversation_id and not conversations.find(db, address.user, receipt.ts):
        conversations.attach(db, address.user, receipt.ts, entry.conversation_id)


def _after_failure(db: Db, entry: OutboxEntry, cause: str) -> None:
    address, post = outbox.unpack(entry)
    log.warning("undeliverable", kind=post.kind, cause=cause, conversation=entry.conversation_id)
    if isinstance(post, Mail):
        about = {"name": post.name, "subject": post.subject, "cause": in_english_or(cause, _("the mail server failed"))}
        failure = _("The email to {name}, “{subject}”, could not be delivered: {cause}.", **about)
        outbox.put(db, address, Reply(text=say(failure, address.language)))
    elif isinstance(post, Handout):
        failure = _("I could not hand you {file} ({cause}).", file=post.name, cause=cause)
        outbox.put(db, address, Reply(text=say(failure, address.language)), entry.conversation_id)
    elif isinstance(post, Announcement) and post.lead_id:
        escalation.after_a_refused_post(db, post.lead_id, cause)
    elif isinstance(post, ChannelCheck) and address.channel == db.org.lead_channel:
        channel.warn_of_channel(db, cause)
    elif isinstance(post, Card):
        approval = db.get(Approval, post.approval_id)
        if approval and approval.status == CardState.PENDING:
            inbox.put(db, approval.conversation_id, Withdrawal(approval=approval.id, ending="withdrawn"))
