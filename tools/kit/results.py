"""What a tool gives back: a result, a proposal to write, or a refusal."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from store.engine.tables import Json
from tools.kit.views import View, filled
from tools.language.phrases import _

Number = int | float
Moment = Annotated[datetime, PlainSerializer(lambda at: at.isoformat(timespec="seconds"))]

WARNING = _("Warning")


def for_the_view(default: Any = None) -> Any:
    """A field that people are shown, and that the model and the JSON do without."""
    return Field(default, exclude=True)


class Record(BaseModel):
    """A part of a result. A field that is left at its default stays out of the JSON."""

    model_config = ConfigDict(serialize_by_alias=True, arbitrary_types_allowed=True)

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)


class File(NamedTuple):
    name: str
    content: bytes


class Result(Record, ABC):
    """Its JSON is what the model and `simsar tool` get. Its view is what a person gets."""

    is_public: ClassVar[bool] = False  # After a write in a channel, colleagues' models may be sent it too.

    @abstractmethod
    def view(self) -> View: ...

    def with_secrets(self) -> Json:
        """What `simsar tool` prints. It may hold what no conversation may keep, such as a webhook's address."""
        return self.as_json()

    @property
    def asks_for_a_click(self) -> bool:
        """Then its view is shown after a write, even where a model tells of that."""
        return False

    @property
    def attachment(self) -> File | None:
        """What a person is handed beside the view."""
        return None


@dataclass(frozen=True)
class Proposal:
    """A write, checked and described but not done."""

    title: str
    facts: dict[str, str]  # All that is being approved. On Approve, a new or different fact needs a new card.
    subject: str  # A later proposal on the same subject replaces this one.
    apply: Callable[[], Result]
    expires_at: datetime | None = None
    off_the_record: dict[str, str] = field(default_factory=dict)  # Shown in place of some facts, and never kept.
    # What a channel is shown in place of some facts. Without it, a card that names a client goes to its asker alone.
    in_a_channel: dict[str, str] | None = None
    # For an erasure: whether a text holds what it erases. The conversation that asked is emptied, and files scrubbed.
    erases: Callable[[str], bool] | None = None

    def view(self, *, in_a_channel: bool = False) -> View:
        shown = self.facts | self.off_the_record
        if in_a_channel:
            shown |= self.in_a_channel or {}
        facts = {label: fact for label, fact in shown.items() if label != WARNING}
        return View(self.title, facts=facts, warning=self.facts.get(WARNING, ""), is_card=True)


class Refusal(Exception):
    """Why a call cannot be done.

    The reason is for everyone. `hint` tells a model how to put it right, `details` join its JSON, and `shown` is what
    a person sees beside the reason.
    """

    def __init__(self, reason: str, *, hint: str = "", shown: View | None = None, **details: Any) -> None:
        super().__init__(reason)
        self.reason, self._hint, self._shown, self._details = reason, hint, shown or View(), details
        self.shows_more_than_its_reason = shown is not None

    def as_json(self) -> Json:
        return {"error": f"{self.reason} {self._hint}".strip(), **filled(self._details)}

    def view(self) -> View:
        return replace(self._shown, text=self.reason)
