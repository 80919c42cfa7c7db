"""A conversation's rows, as one worker read them, and the one way to commit a step on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.agent import items, privacy
from bot.agent.history import Window
from bot.agent.ports import Rules, Usage
from store.brokerage import documents, mentions
from store.chat import approvals, conversations, outbox, upcoming
from store.chat.approvals import Approval
from store.chat.conversations import Conversation, Entry
from store.chat.events import Click, Command, Message, Withdrawal
from store.chat.inbox import Event
from store.chat.posts import Address, Card, Post
from store.engine.db import Db
from store.engine.tables import Json, Org
from store.firm import access, members
from store.firm.access import NOBODY, Access
from store.firm.members import Member
from store.firm.usage import ModelCall
from tools.kit.errands import Errands
from tools.kit.invoke import Caller
from tools.kit.results import Refusal, Result
from tools.kit.views import View


@dataclass
class Turn:
    rules: Rules
    conversation: Conversation
    event: Event
    origin: Event  # The message or command being answered: for a click, the one that led to the card.
    approval: Approval | None  # The card that the event is about.
    author: Member | None
    requester: Member | None
    entries: list[Entry]
    pending: list[Approval]
    org: Org
    access: Access = NOBODY  # The requester's.
    may_have_lost_a_draft: bool = False
    is_resumed: bool = False  # An earlier attempt began it.
    is_the_last: bool = False  # No other event was waiting. One that comes later wakes the conversation again.
    checked_words: str | None = None  # The model's answer with its references written out, once it is final.
    erased: Callable[[str], bool] | None = None  # Whether a text holds what this turn has erased.
    errands: Errands = field(default_factory=Errands)
    _unsaved: list[Entry] = field(default_factory=list)
    _changes: dict[str, Any] = field(default_factory=dict)
    _changes_to_the_event: dict[str, Any] = field(default_factory=dict)
    _model_calls: list[Json] = field(default_factory=list)
    _customers_shown: set[int] = field(default_factory=set)

    @classmethod
    def load(cls, db: Db, conversation_id: int, rules: Rules) -> "Turn | None":
        # The version is read before all that depends on it, so that a step can commit only on what is current.
        if not (found := upcoming.next_in(db, conversation_id)):
            return None
        event, conversation, author = found.event, found.conversation, found.author
        if event.not_before and event.not_before > db.now:
            return None
        approval = db.one(Approval, event.what.approval) if isinstance(event.what, Click | Withdrawal) else None
        origin = db.one(Event, approval.origin_id) if approval else event
        requester = author if origin.author == event.author else members.find(db, origin.author or "")
        is_new = not conversation.version
        entries = [] if is_new else conversations.entries(db, conversation_id, conversation.window_start)
        pending = list(approvals.pending_in(db, conversation_id)) if found.has_open_cards else []
        turn = cls(rules, conversation, event, origin, approval, author, requester, entries, pending, found.org)
        turn.access = access.of(db, requester, may_lead=requester is not author or found.author_leads_a_team)
        turn.is_resumed = turn.may_have_lost_a_draft = event.started
        turn.is_the_last = not found.has_more_events
        return turn

    def save(self, db: Db) -> None:
        """Raises `Stale` if anyone else has taken a step, or pressed Stop, since this turn was loaded."""
        version = self.conversation.version + 1
        db.change(self.conversation, expecting="version", version=version, active_at=db.now, **self._changes)
        if self._changes_to_the_event:
            db.change(self.event, **self._changes_to_the_event)
        conversations.append(db, self.conversation.id, self._unsaved)
        about = {"conversation_id": self.conversation.id, "event_id": self.event.id, "at": db.now}
        db.insert(ModelCall, *(about | each for each in self._model_calls))
        mentions.add(db, self.conversation.id, self._customers_shown | db.customers_shown)
        self._unsaved, self._changes, self._changes_to_the_event = [], {}, {}
        self._model_calls, self._customers_shown = [], set()

    def save_if_it_wrote(self, db: Db) -> None:
        """What was only read can wait for the next commit, which is shared with other conversations."""
        self._customers_shown |= db.customers_shown
        if db.may_have_written:
            self.save(db)

    def change(self, **values: Any) -> None:
        self._changes |= values

    def change_the_event(self, **values: Any) -> None:
        self._changes_to_the_event |= values
        for name, value in values.items():
            setattr(self.event, name, value)

    def count(self, usage: Usage, seconds: float) -> None:
        self._model_calls.append(usage._asdict() | {"seconds": seconds})

    def append(self, *new: Json, private: bool = False, confidential: bool = False, circle: str | None = None) -> None:
        """What is private is kept from colleagues' models. What is confidential is kept from the channel too."""
        confidential |= self.conversation.goes_on_in_a_dm and self.address.is_direct
        for item in new:
            if items.begins_turn(item):
                self.answer_open_calls(items.AWAITING)
            position = self.entries[-1].position + 1 if self.entries else self.conversation.window_start
            entry = Entry.of(position, self.event.id, item)
            if circle or private or confidential or self.is_a_write(item):
                entry = entry._replace(private_to=circle or self.access.circle, is_confidential=confidential)
            self.entries.append(entry)
            self._unsaved.append(entry)

    def is_a_write(self, item: Json) -> bool:
        tool = self.rules.registry.get(item["name"]) if item.get("type") == items.CALL else None
        return bool(tool and tool.is_a_write)

    def visible(self, entries: Sequence[Entry]) -> list[Entry]:
        return privacy.without(self.hidden, entries, self.rules.registry)

    def answer_open_calls(self, result: Json) -> None:
        self.append(*(items.output(call.item["call_id"], result) for call in items.unanswered(self.entries)))

    def keep_for_the_reply(self, db: Db, tool: str, outcome: Result | Refusal, *, confidential: bool = False) -> None:
        """Drawn now, from the rows that the model is told of, and stored, since the reply is a later step."""
        is_a_read = isinstance(outcome, Result) and not self.rules.registry.find(tool).is_a_write
        is_a_read |= isinstance(outcome, Result) and outcome.asks_for_a_click
        kept = {"tool": tool, "view": outcome.view().stored(self.language), "is_a_read": is_a_read}
        if confidential:
            kept["is_confidential"] = True
        if isinstance(outcome, Result) and (file := outcome.attachment):
            kept["handout"] = {"upload_id": documents.keep_upload(db, *file), "name": file.name}
        self.change(unshown=[*self.unshown, kept])

    def show_with_the_reply(self, view: View) -> None:
        kept = {"tool": f"#{len(self.unshown)}", "view": view.stored(self.language), "is_a_read": True}
        self.change(unshown=[*self.unshown, kept])

    def post(self, db: Db, post: Post, address: Address | None = None) -> None:
        outbox.put(db, address or self.address, post, self.conversation.id)

    def post_to_the_asker(self, db: Db, post: Post) -> None:
        """In their DM, where a reply to it carries this conversation on."""
        if not self.conversation.goes_on_in_a_dm:
            self.change(goes_on_in_a_dm=True)
        asker = self.origin.author or ""
        self.post(db, post, self.address._replace(channel=asker, thread_ts=None, user=asker, is_direct=True))

    def post_card(self, db: Db, approval: Approval) -> None:
        if approval.is_confidential:
            self.post_to_the_asker(db, Card(approval_id=approval.id))
        else:
            self.post(db, Card(approval_id=approval.id))

    def address_of(self, event: Event, member: Member | None) -> Address:
        user = member.user_id if member and member.is_staff else None
        language = member.language if member else "en"
        return Address(self.conversation.surface, event.channel or "", event.thread_ts, user, language, event.is_direct)

    @property
    def is_saved(self) -> bool:
        return not (self._unsaved or self._changes or self._changes_to_the_event)

    @property
    def address(self) -> Address:
        return self.address_of(self.origin, self.requester)

    @property
    def language(self) -> str:
        return self.requester.language if self.requester else "en"

    @property
    def caller(self) -> Caller:
        who = (self.origin.author or "", self.rules.policy, self.origin.at, self.address)
        return Caller(*who, errands=self.errands, open_cards=self.open_cards)

    @property
    def unshown(self) -> list[Json]:
        return list(self._changes.get("unshown", self.conversation.unshown))

    @property
    def tools_offered(self) -> list[str]:
        return list(self._changes.get("tools_offered", self.conversation.tools_offered))

    @property
    def window(self) -> Window:
        names = ("window_start", "shrunk_until", "recap")
        return Window(*(self._changes.get(name, getattr(self.conversation, name)) for name in names))

    @property
    def hidden(self) -> list[int]:
        """The positions of the items that the requester may not see."""
        return privacy.hidden_from(self.access, self.entries)

    @property
    def has_read_secrets(self) -> bool:
        return any(each.private_to for each in self.visible(self.entries))

    @property
    def is_in_a_channel(self) -> bool:
        return not self.address.is_direct

    @property
    def model_knows_too_much(self) -> bool:
        """Whether the model has read what this channel may not be told. Anything that it writes could repeat that."""
        if not (self.is_in_a_channel and self.uses_model):
            return False
        recalls_a_card = "open_cards" in self.window.recap and any(each.is_confidential for each in self.pending)
        return recalls_a_card or any(each.is_confidential for each in self.visible(self.entries))

    @property
    def own_entries(self) -> Sequence[Entry]:
        """What has been written while handling this event."""
        start = len(self.entries)
        while start and self.entries[start - 1].event_id == self.event.id:
            start -= 1
        return self.entries[start:]

    @property
    def next_call(self) -> Entry | None:
        proposed = {approval.position for approval in self.pending}
        return next((call for call in items.unanswered(self.entries) if call.position not in proposed), None)

    @property
    def proposed(self) -> list[Approval]:
        return [approval for approval in self.pending if approval.batch == self.event.id]

    @property
    def open_cards(self) -> list[Approval]:
        """The requester's own, from before this event. The oldest is first."""
        theirs = (each for each in self.pending if self.requester and each.requester_id == self.requester.id)
        return [each for each in theirs if each.batch != self.event.id]

    @property
    def uses_model(self) -> bool:
        return isinstance(self.origin.what, Message) and not self.origin.what.manual

    @property
    def is_decided_already(self) -> bool:
        """Whether it is a switch or a form, which the click that sent it has approved."""
        return isinstance(self.event.what, Command) and self.event.what.confirmed

    @property
    def is_shown_at_home(self) -> bool:
        """Whether it was decided on the Home tab, which is drawn again and so needs no reply."""
        return isinstance(self.event.what, Command) and self.event.what.confirmed and self.event.what.home

    @property
    def is_answered(self) -> bool:
        """Whether the model has had the last word."""
        last = self.entries[-1].item
        return not (last.get("type") == items.OUTPUT or last.get("role") == "user" or items.unanswered(self.entries))

    @property
    def was_sent_back(self) -> bool:
        """Whether the model has had its one chance to correct an answer."""
        return any(items.is_a_check(entry.item) for entry in self.own_entries)

    @property
    def last_words(self) -> str:
        """What the model said before an earlier round of calls was only a preamble. What was sent back is void."""
        own = [entry.item for entry in self.own_entries]
        checks = [at for at, item in enumerate(own[:-1]) if items.is_a_check(item)]
        own = own[checks[-1] :] if checks else own
        for at in reversed(range(len(own))):
            if own[at].get("type") == items.OUTPUT and (text := items.spoken(own[at:])):
                return text
        return items.spoken(own)

    @property
    def is_superseded(self) -> bool:
        return isinstance(self.event.what, Message) and self.event.what.superseded

    @property
    def shows_status(self) -> bool:
        return isinstance(self.origin.what, Message) and bool(self.address.thread_ts)

    @property
    def is_stopped(self) -> bool:
        return self.event.id <= self.conversation.stopped_through
