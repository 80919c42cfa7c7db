"""Slow work that a tool needs, such as a download or reading a PDF. No transaction is open while it is done.

A tool asks for an errand's result. The first time, that ends its transaction: the errand is run, then the tool again.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

T = TypeVar("T")


class Page(NamedTuple):
    content: bytes
    content_type: str = ""
    file_name: str = ""  # If the server gave one.
    validators: Mapping[str, str] = {}  # Headers that ask for it again only if it has changed.
    is_unchanged: bool = False  # The answer to those. It has no content.


class Web(Protocol):
    async def get(
        self,
        url: str,
        *,
        most_bytes: int,
        seconds: float,
        validators: Mapping[str, str] = {},
        as_a_browser: bool = False,
    ) -> Page:
        """Raises a `Refusal` that names the cause, and of the address only its host."""


class Errand(ABC, Generic[T]):
    """A frozen dataclass that is equal each time its tool runs, so nothing in it may come from the clock."""

    @abstractmethod
    async def run(self, web: Web) -> T: ...


class ErrandNeeded(Exception):
    def __init__(self, errand: Errand[Any]) -> None:
        super().__init__(type(errand).__name__)
        self.errand = errand


class Errands:
    """Those of one request. Nothing is kept for the next, so a click sees the world as it then is."""

    def __init__(self) -> None:
        self._outcomes: dict[Errand[Any], object] = {}

    def result(self, errand: Errand[T]) -> T:
        """If the errand raised, so does this."""
        if errand not in self._outcomes:
            raise ErrandNeeded(errand)
        if isinstance(outcome := self._outcomes[errand], Exception):
            raise outcome
        return cast("T", outcome)

    async def run(self, errand: Errand[Any], web: Web) -> None:
        try:
            self._outcomes[errand] = await errand.run(web)
        except Exception as error:
            self._outcomes[errand] = error

    async def around(self, transaction: Callable[[], Awaitable[T]], web: Web) -> T:
        """Run a transaction again and again, until it has all that it needs."""
        while True:
            try:
                return await transaction()
            except ErrandNeeded as needed:
                await self.run(needed.errand, web)
