"""What can leave through the outbox. Each surface draws these in its own way."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from store.tables import Json, Member


class Address(NamedTuple):
    surface: str
    channel: str  # A user's id stands for their DM.
    thread_ts: str | None = None
    user: str | None = None  # Whom it is for. It goes to them alone if outsiders can read the channel.
    language: str = "en"

    @classmethod
    def of(cls, member: Member) -> "Address":
        return cls(member.surface, member.user_id, None, member.user_id, member.language)


class Reply(BaseModel):
    kind: Literal["reply"] = "reply"
    text: str = ""
    links: list[str] = []  # The only addresses in the text that may be live.
    search: Json | None = None  # The arguments and result of the turn's last search.
    result: Json | None = None  # What a tool gave, when no model was there to word it.
    stream_ts: str | None = None  # A streamed draft that this replaces.
    rated_event: int | None = None


class Card(BaseModel):
    """Show an approval as it now stands: a new message at first, an edit afterwards."""

    kind: Literal["card"] = "card"
    approval_id: int


class Whisper(BaseModel):
    kind: Literal["whisper"] = "whisper"
    text: str


class Status(BaseModel):
    kind: Literal["status"] = "status"
    status: Literal["active", "suspended"]


class Home(BaseModel):
    kind: Literal["home"] = "home"


class Notice(BaseModel):
    """A message that nobody has just asked for, such as a reminder."""

    kind: Literal["notice"] = "notice"
    title: str
    facts: dict[str, str]
    map: str | None = None
    viewing_id: int | None = None
    buttons: Literal["change", "outcome"] | None = None


class Invitation(BaseModel):
    uid: str
    sequence: int
    starts_at: datetime
    ends_at: datetime
    location: str
    cancelled: bool


class Mail(BaseModel):
    """Its address in the outbox is where a failure is reported."""

    kind: Literal["mail"] = "mail"
    to: str
    name: str
    subject: str
    body: str
    invitation: Invitation | None = None


Post = Reply | Card | Whisper | Status | Home | Notice | Mail
POSTS: TypeAdapter[Post] = TypeAdapter(Annotated[Post, Field(discriminator="kind")])
