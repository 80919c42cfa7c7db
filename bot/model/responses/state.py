"""The three ways to keep state differ only here: in what a request carries of the window.

Our transcript is always the record. Whenever a server's copy cannot be trusted, the whole window is sent again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.agent import items
from store.chat.conversations import Entry
from store.engine.tables import Json


@dataclass(frozen=True)
class State:
    mode: str = ""
    model: str = ""
    epoch: str = ""
    remote_id: str | None = None  # The conversation, or the last response.
    known_until: int = 0  # The server holds the items before this position.
    plain_until: int = 0  # Items before this came from another model or mode, or were refused: they go as plain text.
    in_flight: bool = False  # A request may have added to the remote conversation without our storing its answer.

    @classmethod
    def resume(cls, note: Json, mode: str, model: str, epoch: str, end: int) -> "State":
        state = cls(**note)
        if (state.mode, state.model) != (mode, model):
            return cls(mode, model, epoch, plain_until=end)
        return state if state.epoch == epoch and not state.in_flight else replace(state, epoch=epoch).unlinked()

    def unlinked(self) -> "State":
        return replace(self, remote_id=None, known_until=0, in_flight=False)

    def carries(self, window: Sequence[Entry]) -> Json:
        """The request's `input`, `store` and state parameter."""
        if self.mode == "local":
            sent = (items.plain(each.item) if each.position < self.plain_until else each.item for each in window)
            return {"input": list(filter(None, sent)), "store": False}
        # An item's id names it in the state that it was made in, so a rebuilt state gets none.
        new = [items.plain(each.item) for each in window if not self.known_until or each.position >= self.known_until]
        link = {"conversation" if self.mode == "conversation" else "previous_response_id": self.remote_id}
        return {"input": list(filter(None, new)), "store": True} | (link if self.remote_id else {})

    def is_echoed_by(self, response: Json) -> bool:
        """A server that keeps state names it in its answer. One that does not has lost the history."""
        if self.mode == "local" or not self.remote_id:
            return True
        return bool(response.get("conversation" if self.mode == "conversation" else "previous_response_id"))

    def after(self, response: Json, end: int) -> "State":
        if self.mode == "local":
            return self
        remote_id = self.remote_id if self.mode == "conversation" else response["id"]
        return replace(self, remote_id=remote_id, known_until=end, in_flight=False)
