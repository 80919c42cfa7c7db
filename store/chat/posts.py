"""What can leave through the outbox. Each surface draws these in its own way."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from store.chat.events import Note
from store.engine.tables import Json
from store.firm.members import Member

SHARED_CHANNEL = "outsiders can read its channel"  # Why an announcement is held back.


class Address(NamedTuple):
    surface: str
    channel: str  # A user's id stands for their DM.
    thread_ts: str | None = None
    user: str | None = None  # Whom it is for. It goes to them alone if outsiders can read the channel.
    language: str = "en"
    is_direct: bool = False  # Only one person can read it.

    @classmethod
    def of(cls, member: Member) -> "Address":
        return cls(member.surface, member.user_id, None, member.user_id, member.language, is_direct=True)


class _Post(BaseModel, extra="forbid"):
    """A keyword that was ignored could be the one that keeps a post private."""


class Reply(_Post):
    kind: Literal["reply"] = "reply"
    text: str = ""
    links: list[str] = []  # The only addresses in the text that may be live.
    views: list[Json] = []  # Of the results, in the reader's language.
    stream_ts: str | None = None  # A streamed draft that this replaces.
    status: Literal["active", "suspended"] = "active"  # The thread's, which ending a draft would otherwise reset.
    rated_event: int | None = None


class Card(_Post):
    """Show an approval as it now stands: a new message at first, an edit afterwards."""

    kind: Literal["card"] = "card"
    approval_id: int


class Handout(_Post):
    """A file that a tool made."""

    kind: Literal["handout"] = "handout"
    upload_id: int
    name: str


class PrivateNote(_Post):
    """In the channel, but for one person's eyes."""

    kind: Literal["whisper"] = "whisper"
    text: str


class Status(_Post):
    kind: Literal["status"] = "status"
    status: Literal["active", "suspended"]


class ClearDrafts(_Post):
    """Remove any draft that a crash, or an answer that we never saw, may have left in the thread."""

    kind: Literal["clear_drafts"] = "clear_drafts"
    since: datetime
    status: Literal["active", "suspended"]


class Home(_Post):
    kind: Literal["home"] = "home"


class Notice(_Post):
    """A message that nobody has just asked for, such as a reminder."""

    kind: Literal["notice"] = "notice"
    view: Json
    news: Json  # What the model is told of it, in case the member answers.
    customers: list[int] = []  # Whose details it holds.
    private_to: str | None = None  # Its reader's circle, if it holds more than an agent may see.
    is_an_update: bool = False  # It replaces the earlier one on its topic.

    def note(self) -> Note:
        return Note(news=self.news, customers=self.customers, private_to=self.private_to)


class Announcement(_Post):
    """For a channel, such as a lead that anyone may claim. A later one on its topic replaces it."""

    kind: Literal["announcement"] = "announcement"
    view: Json
    is_an_update: bool = False
    lead_id: int | None = None  # The lead that it offers, who goes to the managers if it cannot be posted.


class ChannelCheck(_Post):
    """Learn whether announcements can be posted in a channel. It posts nothing, and fails as one would."""

    kind: Literal["channel_check"] = "channel_check"


class Invitation(BaseModel):
    uid: str
    sequence: int
    starts_at: datetime
    ends_at: datetime
    location: str
    cancelled: bool
    summary: str = "Property viewing"


class Mail(_Post):
    """Its address in the outbox is where a failure is reported."""

    kind: Literal["mail"] = "mail"
    to: str
    name: str
    subject: str
    body: str
    invitation: Invitation | None = None


Post = Reply | Card | Handout | PrivateNote | Status | ClearDrafts | Home | Notice | Announcement | ChannelCheck | Mail
POSTS: TypeAdapter[Post] = TypeAdapter(Annotated[Post, Field(discriminator="kind")])
