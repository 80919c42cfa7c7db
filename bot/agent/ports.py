"""What the loop needs from a model, and from the place where people talk to it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, NamedTuple, Protocol, TypeVar

from store.chat.conversations import Entry
from store.chat.events import File, Quotation, ThreadPlace, Transcript
from store.chat.inbox import Event
from store.chat.posts import Address
from store.engine.tables import Json
from store.firm.members import Profile
from tools.kit.context import Policy, ToolContext
from tools.kit.errands import Web
from tools.kit.registry import Registry
from tools.kit.views import View

T = TypeVar("T")

Trouble = Literal[
    "timeout",
    "busy",
    "down",
    "no_credit",
    "wrong_key",
    "rejected",
    "no_model",
    "no_route",
    "too_long",
    "failed",
    "incomplete",
    "refused",
]


@dataclass(frozen=True)
class Rules:
    registry: Registry
    policy: Policy
    web: Web
    max_steps: int
    context_tokens: int
    daily_tokens: int
    messages_per_minute: int
    card_expiry: timedelta


class Usage(NamedTuple):
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def total(cls, usages: Sequence["Usage"]) -> "Usage":
        return cls(*map(sum, zip(*usages, strict=True)))


@dataclass(frozen=True)
class Request:
    instructions: str
    tools: list[Json]
    window: Sequence[Entry]
    epoch: str  # Within an epoch the window only grows at its end.
    note: Json  # The model client's own, from its last answer.
    remember: Callable[[Json], Awaitable[None]]
    note_copy: Callable[[str, str], Awaitable[None]]  # The kind and id of something that the server now keeps.
    on_text: Callable[[str], None]
    cache_key: str
    speaker: str
    # For a model that runs here, and has no budget but cannot be handed rows: all of the transcript, and the firm.
    transcript: Sequence[Entry]
    consult: "Consult"
    language: str


class Consult(Protocol):
    async def __call__(self, work: Callable[[ToolContext], T], /) -> T:
        """Read the firm's rows as the writer may see them."""


class Answer(NamedTuple):
    items: list[Json]  # Empty, from a model that writes no prose, once a tool has answered.
    usage: Usage
    note: Json


class ModelError(Exception):
    def __init__(self, trouble: Trouble, detail: str = "", *, wait: float = 0) -> None:
        super().__init__(trouble)
        self.trouble, self.detail, self.wait = trouble, detail, wait
        self.usage: Usage | None = None  # What the failed attempts cost.
        self.servers_words = ""  # For the operator's own check, and never for the log: they may quote the request.
        self.parameter = ""  # The one that the server blames, if it says.


class Model(Protocol):
    name: str
    writes_prose: bool
    left_out: frozenset[str]  # The optional parts of a request that its server has refused.

    async def start(self) -> None:
        """Get ready, if that takes time. Raises `ModelError`."""

    async def likely_tools(self, text: str) -> Mapping[str, float]:
        """The chance that it will want each tool for a message, as far as that can be told at once."""

    async def respond(self, request: Request) -> Answer: ...
    async def transcribe(self, name: str, audio: bytes) -> str:
        """Raises `ModelError`."""

    async def erase(self, kind: str, remote_id: str) -> None: ...
    async def close(self) -> None: ...


class Unreachable(Exception):
    """A surface is down for now. The event waits, and that does not count against it."""


class Attachment(NamedTuple):
    name: str
    content: bytes = b""
    problem: str | None = None
    surface_id: str | None = None
    is_audio: bool = False
    heard: str = ""  # What it says, if it is audio.
    transcript: Transcript | None = None  # The surface's own, which may or may not be taken for what it says.


class Live(Protocol):
    """Progress, shown while a turn runs. It may be lost: the answer itself goes through the outbox."""

    def step(self, call: Json, result: Json | None) -> None: ...
    def text(self, delta: str, shown: Callable[[str], str | None]) -> None:
        """More of the answer. `shown` gives the words for all of it so far, or None if no more may be shown."""

    def rows(self, view: Callable[[], View]) -> None:
        """A result that all who can see the thread may see, in the reader's language. Most are never drawn."""

    async def settle(self) -> bool:
        """False if a draft may have been left that the event does not know of."""


class Surface(Protocol):
    async def identify(self, org_id: int, user_id: str, team_id: str | None) -> Profile: ...
    async def fetch(self, org_id: int, file: File) -> Attachment: ...
    async def thread_before(self, org_id: int, message: ThreadPlace) -> list[Quotation] | None:
        """Oldest first. None if it cannot all be read now."""

    async def tell_at_once(self, org_id: int, address: Address, text: str) -> None:
        """Past the outbox, for when nothing can be stored."""

    def watch(self, event: Event, address: Address, *, quiet: bool) -> Live: ...
