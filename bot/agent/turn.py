"""A conversation's rows, as one worker read them, and the one way to commit a step on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.agent import items
from bot.agent.history import Window
from bot.agent.ports import Rules
from store import approvals, conversations, inbox, members, outbox
from store.conversations import Entry
from store.db import Db
from store.posts import Address, Post
from store.tables import Approval, Conversation, Event, Json, Member


@dataclass
class Turn:
    rules: Rules
    conversation: Conversation
    event: Event
    origin: Event  # The message or command being answered: for a click, the one that led to the card.
    author: Member | None
    requester: Member | None
    entries: list[Entry]
    pending: list[Approval]
    _unsaved: list[Entry] = field(default_factory=list)
    _changes: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, db: Db, conversation_id: int, rules: Rules) -> "Turn | None":
        # The version is read before all that depends on it, so that a step can commit only on what is current.
        conversation = db.get(Conversation, conversation_id)
        if not conversation or not (event := inbox.next_for(db, conversation_id)):
            return None
        approval_id = event.payload.get("approval")
        origin = db.one(Event, db.one(Approval, approval_id).origin_id) if approval_id else event
        author = members.find(db, event.author) if event.author else None
        requester = author if origin is event else members.find(db, origin.author or "")
        entries = conversations.entries(db, conversation_id, conversation.window_start)
        pending = list(approvals.pending_in(db, conversation_id))
        return cls(rules, conversation, event, origin, author, requester, entries, pending)

    def save(self, db: Db) -> None:
        """Raises `Stale` if anyone else has taken a step, or pressed Stop, since this turn was loaded."""
        version = self.conversation.version + 1
        db.change(self.conversation, expecting="version", version=version, active_at=db.now, **self._changes)
        conversations.append(db, self.conversation.id, self._unsaved)
        self._unsaved, self._changes = [], {}

    def change(self, **values: Any) -> None:
        self._changes |= values

    def append(self, *new: Json) -> None:
        for item in new:
            if items.begins_turn(item):
                self.answer_open_calls(items.AWAITING)
            entry = Entry.of(self.entries[-1].position + 1 if self.entries else 0, self.event.id, item)
            self.entries.append(entry)
            self._unsaved.append(entry)

    def answer_open_calls(self, result: Json) -> None:
        self.append(*(items.output(call.item["call_id"], result) for call in items.unanswered(self.entries)))

    def post(self, db: Db, post: Post, address: Address | None = None) -> None:
        outbox.put(db, address or self.address, post, self.conversation.id)

    def address_of(self, event: Event, member: Member | None) -> Address:
        user = member.user_id if member and member.is_staff else None
        language = member.language if member else "en"
        return Address(self.conversation.surface, event.channel or "", event.thread_ts, user, language)

    @property
    def address(self) -> Address:
        return self.address_of(self.origin, self.requester)

    @property
    def window(self) -> Window:
        return Window(self.conversation.window_start, self.conversation.shrunk_until, self.conversation.recap)

    @property
    def own_entries(self) -> Sequence[Entry]:
        """What has been written while handling this event."""
        others = (at for at in range(len(self.entries), 0, -1) if self.entries[at - 1].event_id != self.event.id)
        return self.entries[next(others, 0) :]

    @property
    def next_call(self) -> Entry | None:
        proposed = {approval.position for approval in self.pending}
        return next((call for call in items.unanswered(self.entries) if call.position not in proposed), None)

    @property
    def proposed(self) -> list[Approval]:
        return [approval for approval in self.pending if approval.batch == self.event.id]

    @property
    def uses_model(self) -> bool:
        return self.origin.kind == "message" and not self.origin.payload.get("manual")

    @property
    def is_answered(self) -> bool:
        """Whether the model has had the last word."""
        last = self.entries[-1].item
        return not (last.get("type") == items.OUTPUT or items.begins_turn(last) or items.unanswered(self.entries))

    @property
    def is_stopped(self) -> bool:
        return self.event.id <= self.conversation.stopped_through
