"""What the fake Slack holds: its people and their messages."""

import html
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.fakes import block_kit


class Person(NamedTuple):
    id: str
    name: str
    team: str = "T1"
    flags: tuple[str, ...] = ()

    @property
    def dm(self):
        return f"D{self.id}"

    def as_user(self):
        """Of someone who is deactivated, Slack says little more than that."""
        if "deleted" in self.flags:
            return {"id": self.id, "team_id": self.team, "deleted": True, "profile": {"real_name": self.name}}
        about = {"id": self.id, "team_id": self.team, "real_name": self.name, "tz": "Africa/Cairo"}
        return about | dict.fromkeys(self.flags, True)


@dataclass
class Message:
    team: str
    channel: str
    ts: str
    thread_ts: str | None
    text: str = ""
    blocks: list = field(default_factory=list)
    metadata: dict = field(default_factory=dict)
    only_for: str | None = None
    is_streaming: bool = False
    steps: list = field(default_factory=list)
    is_deleted: bool = False
    files: list = field(default_factory=list)

    @property
    def shown(self):
        """The words on the screen."""
        return "\n".join(block_kit.shown(self.blocks)) if self.blocks else html.unescape(self.text)

    @property
    def buttons(self):
        return [node for node in block_kit.nodes(self.blocks) if node.get("type") == "button"]

    @property
    def is_an_open_card(self):
        return any(button["action_id"] == "approve" for button in self.buttons)

    @property
    def labels(self):
        return [button["text"]["text"] for button in self.buttons]
