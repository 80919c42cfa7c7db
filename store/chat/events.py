"""What can happen to a conversation. An inbox row keeps the tag in its `kind`, and the rest in its `payload`."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from store.engine.tables import Json


class Transcript(NamedTuple):
    """What a surface has made of a recording."""

    words: str = ""
    language: str | None = None  # That it took the speech for.
    is_pending: bool = False


class File(BaseModel):
    """In a shared channel a file may be a stub, with an id and nothing else."""

    id: str | None = None
    name: str = ""
    size: int | None = None
    url: str | None = None
    is_audio: bool = False
    transcript: str | None = None  # The surface's own, if it is whole.
    transcript_language: str | None = None
    is_a_voice_note: bool = False  # Recorded there and then, and so its sender's own words.


Rows = list[list[str]]


class Quotation(BaseModel):
    """Someone else's message."""

    how: Literal["forwarded", "earlier in this thread"]
    author: str = ""  # A user's id, or a name.
    text: str = ""
    files: list[File] = []
    tables: list[Rows] = []

    @property
    def words(self) -> str:
        """All that it says, as text."""
        heard = (each.transcript for each in self.files)
        lines = (" | ".join(row) for table in self.tables for row in table)
        return "\n".join(filter(None, [self.text, *heard, *lines]))


class ThreadPlace(BaseModel):
    channel: str
    thread_ts: str
    ts: str


class Message(BaseModel):
    kind: Literal["message"] = "message"
    text: str
    team: str | None = None  # The writer's workspace, as the event gave it.
    files: list[File] = []
    tables: list[Rows] = []
    quotations: list[Quotation] = []
    joins: ThreadPlace | None = None  # It is the first that we hear of a thread that was under way.
    manual: bool = False  # Its files said which tools are meant, so no model is asked.
    superseded: bool = False  # A fuller copy of it has come since.

    @property
    def has_enclosures(self) -> bool:
        return bool(self.files or self.tables or self.quotations)


class Press(BaseModel):
    team: str | None = None
    home: bool = False  # It was on the Home tab, which is then drawn again.


class Command(Press):
    """A button, a form or a /TOOL line: one call, made without the model."""

    kind: Literal["command"] = "command"
    tool: str
    arguments: Json
    confirmed: bool = False  # The press was itself the decision, so there is no card.


class Click(Press):
    kind: Literal["click"] = "click"
    approval: int
    approve: bool
    all: bool = False  # Of the cards that the same message brought.
    # Filled in by the step that decides it.
    ending: str | None = None
    result: Json | None = None
    has_erased: bool = False  # Then the files are scrubbed before the outcome is told.


class Withdrawal(BaseModel):
    """A card has expired, or could not be shown."""

    kind: Literal["withdrawal"] = "withdrawal"
    approval: int
    ending: Literal["expired", "withdrawn"]


class Note(BaseModel):
    """Something that the model should know of, such as a reminder that was sent."""

    kind: Literal["note"] = "note"
    news: Json
    customers: list[int] = []  # Whose details it holds.
    private_to: str | None = None


Happening = Message | Command | Click | Withdrawal | Note
HAPPENINGS: TypeAdapter[Happening] = TypeAdapter(Annotated[Happening, Field(discriminator="kind")])
